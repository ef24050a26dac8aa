//! What version 1 of the ABI gained in the second release: the structs that grew, whole, and the new
//! constants. Never edit this file after that release.

use crate::v1::{MAX_GEARS, Span, Stretch, TORQUE_POINTS};
use abi_stable::StableAbi;

pub const CHASSIS_SINGLE_TRACK: u32 = 0;
pub const CHASSIS_FOUR_WHEEL: u32 = 1;
pub const WHEELS: usize = 4;
pub const WHEEL_FRONT_RIGHT: usize = 0;
pub const WHEEL_FRONT_LEFT: usize = 1;
pub const WHEEL_REAR_RIGHT: usize = 2;
pub const WHEEL_REAR_LEFT: usize = 3;
pub const SURFACE_LOOSE: u32 = 0;
pub const SURFACE_HARD: u32 = 1;
pub const SURFACE_RACING: u32 = 2;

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
    pub chassis: u32,
    pub reserved: u32,
    pub axle_width: [f64; 2],
    pub damage_drag: f64,
    pub refuel_rate: f64,
    pub repair_time: f64,
    pub tyre_change_time: f64,
    pub wear_per_joule: f64,
    pub worn_grip_loss: f64,
    pub slip_scale: f64,
    pub breakaway_slip: f64,
    pub breakaway_loss: f64,
    pub wake_start: f64,
    pub wake_time: f64,
    pub wake_width: f64,
    pub wake_size: f64,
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
    pub yaw: f64,
    pub length: f64,
    pub width: f64,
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
    pub yaw: f64,
    pub length: f64,
    pub width: f64,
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
    pub slipstream: f64,
    pub roll: f64,
    pub pitch: f64,
    pub wheel_speeds: [f64; WHEELS],
    pub wheel_loads: [f64; WHEELS],
    pub tyre_wear: [f64; WHEELS],
}

crate::compare_structs! { Car, Nearby, Rival, Situation }

crate::compare_constants! {
    CHASSIS_SINGLE_TRACK, CHASSIS_FOUR_WHEEL, WHEELS, WHEEL_FRONT_RIGHT, WHEEL_FRONT_LEFT,
    WHEEL_REAR_RIGHT, WHEEL_REAR_LEFT, SURFACE_LOOSE, SURFACE_HARD, SURFACE_RACING
}
