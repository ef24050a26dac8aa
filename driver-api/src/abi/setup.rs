//! What a driver learns before the start.

use super::{Car, Host, List, Track};
use std::ffi::c_char;

/// Stage: a race.
pub const STAGE_RACE: u32 = 0;
/// Stage: practice, in which nothing damages a car.
pub const STAGE_PRACTICE: u32 = 1;
/// Stage: qualifying, alone on the track.
pub const STAGE_QUALIFYING: u32 = 2;

/// Friction law of the point-mass car: loose ground.
pub const SURFACE_LOOSE: u32 = 0;
/// Friction law of the point-mass car: a hard road.
pub const SURFACE_HARD: u32 = 1;
/// Friction law of the point-mass car: racing tyres, which lose some grip in a slide.
pub const SURFACE_RACING: u32 = 2;

/// The value of a parameter, or a private value from the driver's car setup.
#[repr(C)]
#[cfg_attr(feature = "layout", derive(abi_stable::StableAbi))]
#[derive(Clone, Copy, Debug)]
pub struct Value {
    /// The name.
    pub name: *const c_char,
    /// The value of a text or the name of a file; empty for a number. Never null.
    pub text: *const c_char,
    /// The value of a number, in the parameter's own unit; else 0.
    pub number: f64,
}

/// State of a rival: on the track.
pub const RIVAL_RUNNING: u32 = 0;
/// State of a rival: out of the race.
pub const RIVAL_RETIRED: u32 = 1;
/// State of a rival: standing in its pit.
pub const RIVAL_PARKED: u32 = 2;

/// What everybody may know about a car.
#[repr(C)]
#[cfg_attr(feature = "layout", derive(abi_stable::StableAbi))]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rival {
    /// Position of its centre, m.
    pub x: f64,
    /// Position of its centre, m.
    pub y: f64,
    /// Velocity along x, m/s.
    pub vx: f64,
    /// Velocity along y, m/s.
    pub vy: f64,
    /// Lap distance, m, from 0 up to the track's length.
    pub distance: f64,
    /// From the centre line, m, positive to the left.
    pub offset: f64,
    /// Acceleration along its path, m/s², negative when slowing.
    pub forward_acceleration: f64,
    /// Acceleration across its path, m/s², positive to the left.
    pub lateral_acceleration: f64,
    /// Fuel on board, kg.
    pub fuel: f64,
    /// Its latest lap time, s; 0 before the first.
    pub last_lap: f64,
    /// Its best lap time, s; 0 before the first.
    pub best_lap: f64,
    /// The race time at which it last crossed the line, s; 0 before the first crossing.
    pub crossed_at: f64,
    /// Laps completed; -1 until it first crosses the line.
    pub laps_done: i32,
    /// Its rank; 0 leads.
    pub position: u32,
    /// Index of the segment that it is in.
    pub segment: u32,
    /// Damage points.
    pub damage: u32,
    /// One of the `RIVAL_` states.
    pub state: u32,
    /// One of the `PIT_` phases.
    pub pit_phase: u32,
    /// 1 while it is in the pit lane, else 0.
    pub in_pit_lane: u32,
    /// 1 while it is about to rejoin from the pits, else 0.
    pub rejoining: u32,
    /// The direction of its nose, rad, anticlockwise from x, within ±π.
    pub yaw: f64,
    /// The length of its body, m.
    pub length: f64,
    /// The width of its body, m.
    pub width: f64,
}

/// The race that a car is entered for.
#[repr(C)]
#[cfg_attr(feature = "layout", derive(abi_stable::StableAbi))]
#[derive(Clone, Copy, Debug)]
pub struct Setup {
    /// The size of this struct, bytes.
    pub size: u32,
    /// One of the `STAGE_` values.
    pub stage: u32,
    /// This car's index, which is also its grid slot; 0 is pole.
    pub car_index: u32,
    /// The number of cars in the race.
    pub car_count: u32,
    /// The race distance, laps.
    pub laps: u32,
    /// The friction law of the point-mass car: one of the `SURFACE_` values.
    pub surface: u32,
    /// 1 if the point-mass car's grip varies at random from tick to tick, else 0.
    pub noise: u32,
    /// 1 if the host lends power to cars that trail and takes some from the leaders, else 0.
    pub rubber_band: u32,
    /// The seed for this car's random choices. Other sources make a race unrepeatable.
    pub seed: u64,
    /// The time from one call of `drive` to the next, s. Under TORCS's rules some ticks of a
    /// four-wheel car are a tenth longer.
    pub tick_length: f64,
    /// The fuel that everybody starts with, kg; 0 if each driver chooses.
    pub fixed_fuel: f64,
    /// How much road ahead is revealed, m; 0 if the whole track is.
    pub visibility: f64,
    /// The share by which boost raises the engine's power; 0 in a race without boost.
    pub boost_gain: f64,
    /// The track; null in a dragster race.
    pub track: *const Track,
    /// The car, with this driver's setup merged in; null in a dragster race.
    pub car: *const Car,
    /// The name of the car. Never null.
    pub car_name: *const c_char,
    /// The host's services. Never null.
    pub host: *const Host,
    /// `Value`s: one for each declared parameter, in their order, then the private ones of the setup.
    pub values: List,
    /// A `Rival` for each car by index, this one included, as of the tick in hand. Empty unless the
    /// driver has the flag `WATCHES_FIELD`.
    pub field: List,
    /// The folder of the driver's data files, to be read only; null if it has none.
    pub data_folder: *const c_char,
    /// An empty folder that the driver may write in, gone after the race; null if there is none.
    pub scratch_folder: *const c_char,
}
