//! Version 1 of the ABI, as released drivers were built against it. Never edit this file.

use abi_stable::StableAbi;
use std::ffi::{c_char, c_void};

pub const MODEL_POINT_MASS: u32 = 0;
pub const MODEL_ENGINE_CAR: u32 = 1;
pub const MAX_GEARS: usize = 10;
pub const TORQUE_POINTS: usize = 33;
pub const GESTURE_NONE: u32 = 0;
pub const GESTURE_WAVE: u32 = 1;
pub const GESTURE_FIST: u32 = 2;
pub const GESTURE_TAUNT: u32 = 3;
pub const GESTURE_SORRY: u32 = 4;
pub const GESTURE_CHEER: u32 = 5;
pub const GESTURE_NO_WAY: u32 = 6;
pub const OK: i32 = 0;
pub const FAILED: i32 = 1;
pub const REFUSED: i32 = 2;
pub const DRIVES_POINT_MASS: u32 = 1;
pub const DRIVES_ENGINE_CAR: u32 = 2;
pub const SHARES_LIBRARY: u32 = 4;
pub const DRIVES_ON_SIGHT: u32 = 8;
pub const WATCHES_FIELD: u32 = 16;
pub const IGNORES_TRAFFIC: u32 = 32;
pub const PARAMETER_NUMBER: u32 = 0;
pub const PARAMETER_TEXT: u32 = 1;
pub const PARAMETER_FILE: u32 = 2;
pub const SHAPE_LINE: u32 = 0;
pub const SHAPE_CIRCLE: u32 = 1;
pub const SHAPE_TEXT: u32 = 2;
pub const SHAPE_PLOT: u32 = 3;
pub const STAGE_RACE: u32 = 0;
pub const STAGE_PRACTICE: u32 = 1;
pub const STAGE_QUALIFYING: u32 = 2;
pub const RIVAL_RUNNING: u32 = 0;
pub const RIVAL_RETIRED: u32 = 1;
pub const RIVAL_PARKED: u32 = 2;
pub const MAX_NEARBY: usize = 5;
pub const RANGE_FINDERS: usize = 19;
pub const RANGE_LIMIT: f64 = 200.0;
pub const ROAD_POINTS: usize = 49;
pub const PIT_NONE: u32 = 0;
pub const PIT_IN: u32 = 1;
pub const PIT_OUT: u32 = 2;

#[repr(C)]
#[derive(StableAbi)]
pub struct Car {
    pub size: u32,
    pub model: u32,
    pub length: f64,
    pub width: f64,
    pub mass: f64,
    pub tank: f64,
    pub fuel_per_joule: f64,
    pub power: f64,
    pub drag: f64,
    pub gravity: f64,
    pub grip: f64,
    pub max_damage: f64,
    pub max_alpha: f64,
    pub max_alpha_rate: f64,
    pub steer_lock: f64,
    pub axle_distance: [f64; 2],
    pub centre_of_gravity_height: f64,
    pub yaw_inertia: f64,
    pub downforce: [f64; 2],
    pub axle_grip: [f64; 2],
    pub load_sensitivity: [f64; 2],
    pub cornering_stiffness: [f64; 2],
    pub wheel_radius: [f64; 2],
    pub brake_torque: [f64; 2],
    pub drive_share: [f64; 2],
    pub rolling_resistance: f64,
    pub idle_rpm: f64,
    pub max_rpm: f64,
    pub torque: [f64; TORQUE_POINTS],
    pub gear_ratios: [f64; MAX_GEARS],
    pub reverse_ratio: f64,
    pub shift_time: f64,
    pub gear_count: u32,
    pub cylinders: u32,
    pub axle_traction: [f64; 2],
    pub traction_sensitivity: [f64; 2],
    pub slip_stiffness: [f64; 2],
    pub tyre_shape: [f64; 2],
    pub tyre_curvature: [f64; 2],
    pub axle_inertia: [f64; 2],
    pub engine_inertia: f64,
    pub braking_torque: [f64; 2],
    pub engine_maps: [f64; MAX_GEARS],
    pub steer_rate: f64,
}

#[repr(C)]
#[derive(StableAbi)]
pub struct Controls {
    pub size: u32,
    pub request_pit: u32,
    pub alpha: f64,
    pub vc: f64,
    pub fuel: f64,
    pub repair: u32,
    pub side_vision: u32,
    pub boost: u32,
    pub gesture: u32,
    pub range_finders: u32,
    pub gear: i32,
    pub throttle: f64,
    pub brake: f64,
    pub clutch: f64,
    pub steer: f64,
    pub starter: u32,
    pub pit_limiter: u32,
    pub auto_clutch: u32,
    pub auto_gearbox: u32,
}

#[repr(C)]
#[derive(StableAbi)]
pub struct DragsterSituation {
    pub size: u32,
    pub step: i32,
    pub offset: u32,
    pub phase: u32,
    pub clutch: u32,
    pub gear: u32,
    pub engine_speed: u32,
    pub speed: u32,
    pub distance: u32,
}

#[repr(C)]
#[derive(StableAbi)]
pub struct DragsterControls {
    pub size: u32,
    pub throttle: u32,
    pub clutch: u32,
}

#[repr(C)]
#[derive(StableAbi)]
pub struct Dragster {
    pub size: u32,
    pub reserved: u32,
    pub step: Option<
        unsafe extern "C" fn(
            state: *mut c_void,
            situation: *const DragsterSituation,
            controls: *mut DragsterControls,
        ) -> i32,
    >,
}

#[repr(C)]
#[derive(StableAbi)]
pub struct Parameter {
    pub name: *const c_char,
    pub help: *const c_char,
    pub preset: f64,
    pub min: f64,
    pub max: f64,
    pub kind: u32,
    pub reserved: u32,
}

#[repr(C)]
#[derive(StableAbi)]
pub struct Driver {
    pub size: u32,
    pub abi_version: u32,
    pub name: *const c_char,
    pub author: *const c_char,
    pub description: *const c_char,
    pub flags: u32,
    pub colour: u32,
    pub parameters: List,
    pub create: Option<unsafe extern "C" fn(setup: *const Setup, state: *mut *mut c_void) -> i32>,
    pub drive: Option<
        unsafe extern "C" fn(
            state: *mut c_void,
            situation: *const Situation,
            controls: *mut Controls,
        ) -> i32,
    >,
    pub destroy: Option<unsafe extern "C" fn(state: *mut c_void)>,
    pub get_extension: Option<unsafe extern "C" fn(id: *const c_char) -> *const c_void>,
}

#[repr(C)]
#[derive(StableAbi)]
pub struct Shape {
    pub size: u32,
    pub kind: u32,
    pub layer: *const c_char,
    pub text: *const c_char,
    pub x: f64,
    pub y: f64,
    pub x2: f64,
    pub y2: f64,
    pub value: f64,
    pub colour: u32,
    pub lasting: u32,
}

#[repr(C)]
#[derive(StableAbi)]
pub struct Host {
    pub size: u32,
    pub watching: u32,
    pub context: *mut c_void,
    pub log: unsafe extern "C" fn(context: *mut c_void, text: *const c_char),
    pub explain: unsafe extern "C" fn(context: *mut c_void, text: *const c_char),
    pub draw: unsafe extern "C" fn(context: *mut c_void, shape: *const Shape),
    pub read_data: unsafe extern "C" fn(
        context: *mut c_void,
        name: *const c_char,
        length: *mut u64,
    ) -> *const u8,
    pub recall: unsafe extern "C" fn(
        context: *mut c_void,
        key: *const c_char,
        length: *mut u64,
    ) -> *const u8,
    pub store: unsafe extern "C" fn(
        context: *mut c_void,
        key: *const c_char,
        bytes: *const u8,
        length: u64,
    ) -> i32,
}

#[repr(C)]
#[derive(StableAbi)]
pub struct List {
    pub items: *const c_void,
    pub count: u32,
    pub stride: u32,
}

#[repr(C)]
#[derive(StableAbi)]
pub struct Span {
    pub count: u32,
    pub stride: u32,
    pub offset: u64,
}

#[repr(C)]
#[derive(StableAbi)]
pub struct Value {
    pub name: *const c_char,
    pub text: *const c_char,
    pub number: f64,
}

#[repr(C)]
#[derive(StableAbi)]
pub struct Rival {
    pub x: f64,
    pub y: f64,
    pub vx: f64,
    pub vy: f64,
    pub distance: f64,
    pub offset: f64,
    pub forward_acceleration: f64,
    pub lateral_acceleration: f64,
    pub fuel: f64,
    pub last_lap: f64,
    pub best_lap: f64,
    pub crossed_at: f64,
    pub laps_done: i32,
    pub position: u32,
    pub segment: u32,
    pub damage: u32,
    pub state: u32,
    pub pit_phase: u32,
    pub in_pit_lane: u32,
    pub rejoining: u32,
}

#[repr(C)]
#[derive(StableAbi)]
pub struct Setup {
    pub size: u32,
    pub stage: u32,
    pub car_index: u32,
    pub car_count: u32,
    pub laps: u32,
    pub surface: u32,
    pub noise: u32,
    pub rubber_band: u32,
    pub seed: u64,
    pub tick_length: f64,
    pub fixed_fuel: f64,
    pub visibility: f64,
    pub boost_gain: f64,
    pub track: *const Track,
    pub car: *const Car,
    pub car_name: *const c_char,
    pub host: *const Host,
    pub values: List,
    pub field: List,
    pub data_folder: *const c_char,
    pub scratch_folder: *const c_char,
}

#[repr(C)]
#[derive(StableAbi)]
pub struct Stretch {
    pub length: f64,
    pub curvature: f64,
}

#[repr(C)]
#[derive(StableAbi)]
pub struct Nearby {
    pub ahead: f64,
    pub left: f64,
    pub ahead_speed: f64,
    pub left_speed: f64,
    pub speed: f64,
    pub lateral_speed: f64,
    pub to_left: f64,
    pub to_right: f64,
    pub alpha: f64,
    pub distance: f64,
    pub car: u32,
    pub laps_done: i32,
    pub braking: u32,
    pub rejoining: u32,
}

#[repr(C)]
#[derive(StableAbi)]
pub struct RoadPoint {
    pub ahead: f64,
    pub x: f64,
    pub y: f64,
    pub z: f64,
    pub heading: f64,
    pub curvature: f64,
    pub banking: f64,
    pub friction: f64,
    pub to_left: f64,
    pub to_right: f64,
    pub verge: [f64; 2],
    pub verge_friction: [f64; 2],
    pub blocked: [f64; 2],
    pub opening: [f64; 2],
}

#[repr(C)]
#[derive(StableAbi)]
pub struct Situation {
    pub size: u32,
    pub segment: u32,
    pub tick: u64,
    pub time: f64,
    pub x: f64,
    pub y: f64,
    pub vx: f64,
    pub vy: f64,
    pub heading: f64,
    pub speed: f64,
    pub lateral_speed: f64,
    pub forward_speed: f64,
    pub offset: f64,
    pub to_left: f64,
    pub to_right: f64,
    pub to_end: f64,
    pub distance: f64,
    pub alpha: f64,
    pub vc: f64,
    pub forward_acceleration: f64,
    pub lateral_acceleration: f64,
    pub power_request: f64,
    pub power: f64,
    pub fuel: f64,
    pub damage: f64,
    pub ahead: [Stretch; 4],
    pub last_lap: f64,
    pub best_lap: f64,
    pub start_time: f64,
    pub fuel_mileage: f64,
    pub behind_leader: f64,
    pub boost: f64,
    pub laps_done: i32,
    pub laps_to_go: i32,
    pub new_lap: u32,
    pub position: u32,
    pub pit_phase: u32,
    pub dead_ahead: u32,
    pub contacts: u32,
    pub contact_with: i32,
    pub was_hit: u32,
    pub gear: i32,
    pub shift_warning: u32,
    pub stalled: u32,
    pub rpm: f64,
    pub wheel_speed: [f64; 2],
    pub yaw_rate: f64,
    pub nearby: Span,
    pub ranges: Span,
    pub road: Span,
}

#[repr(C)]
#[derive(StableAbi)]
pub struct Side {
    pub width: [f64; 2],
    pub verge: [f64; 2],
    pub verge_friction: f64,
    pub barrier: [f64; 2],
}

#[repr(C)]
#[derive(StableAbi)]
pub struct Segment {
    pub x: f64,
    pub y: f64,
    pub heading: f64,
    pub length: f64,
    pub curvature: f64,
    pub distance: f64,
    pub span: f64,
    pub left: Side,
    pub right: Side,
    pub friction: f64,
    pub rolling_resistance: f64,
    pub height: [f64; 2],
    pub banking: [f64; 2],
    pub next: u32,
    pub previous: u32,
    pub route: u32,
    pub reserved: u32,
}

#[repr(C)]
#[derive(StableAbi)]
pub struct Route {
    pub fork: u32,
    pub rejoin: u32,
    pub first: u32,
    pub count: u32,
}

#[repr(C)]
#[derive(StableAbi)]
pub struct Obstacle {
    pub x: f64,
    pub y: f64,
    pub heading: f64,
    pub length: f64,
    pub width: f64,
    pub distance: f64,
    pub offset: f64,
    pub segment: u32,
    pub route: u32,
}

#[repr(C)]
#[derive(StableAbi)]
pub struct Pits {
    pub entry: f64,
    pub lane_start: f64,
    pub lane_end: f64,
    pub exit: f64,
    pub speed: f64,
    pub side: f64,
    pub lane_offset: f64,
}

#[repr(C)]
#[derive(StableAbi)]
pub struct Track {
    pub size: u32,
    pub main_count: u32,
    pub name: *const c_char,
    pub file_name: *const c_char,
    pub length: f64,
    pub segments: List,
    pub routes: List,
    pub obstacles: List,
    pub pits: Pits,
}

crate::compare_structs! {
    Car, Controls, Dragster, DragsterControls, DragsterSituation, Driver, Host, List, Nearby,
    Obstacle, Parameter, Pits, Rival, RoadPoint, Route, Segment, Setup, Shape, Side, Situation,
    Span, Stretch, Track, Value
}

crate::compare_constants! {
    MODEL_POINT_MASS, MODEL_ENGINE_CAR, MAX_GEARS, TORQUE_POINTS, GESTURE_NONE, GESTURE_WAVE,
    GESTURE_FIST, GESTURE_TAUNT, GESTURE_SORRY, GESTURE_CHEER, GESTURE_NO_WAY, OK, FAILED,
    REFUSED, DRIVES_POINT_MASS, DRIVES_ENGINE_CAR, SHARES_LIBRARY, DRIVES_ON_SIGHT,
    WATCHES_FIELD, IGNORES_TRAFFIC, PARAMETER_NUMBER, PARAMETER_TEXT, PARAMETER_FILE,
    SHAPE_LINE, SHAPE_CIRCLE, SHAPE_TEXT, SHAPE_PLOT, STAGE_RACE, STAGE_PRACTICE,
    STAGE_QUALIFYING, RIVAL_RUNNING, RIVAL_RETIRED, RIVAL_PARKED, MAX_NEARBY, RANGE_FINDERS,
    RANGE_LIMIT, ROAD_POINTS, PIT_NONE, PIT_IN, PIT_OUT
}
