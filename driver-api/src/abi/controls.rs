//! A driver's reply.

/// Gesture: none.
pub const GESTURE_NONE: u32 = 0;
/// Gesture: a friendly wave, as when letting somebody by.
pub const GESTURE_WAVE: u32 = 1;
/// Gesture: a shaken fist.
pub const GESTURE_FIST: u32 = 2;
/// Gesture: a taunt.
pub const GESTURE_TAUNT: u32 = 3;
/// Gesture: an apology.
pub const GESTURE_SORRY: u32 = 4;
/// Gesture: a cheer.
pub const GESTURE_CHEER: u32 = 5;
/// Gesture: a wagged finger, as when shutting the door on somebody.
pub const GESTURE_NO_WAY: u32 = 6;

/// What the driver asks of the car for one tick. The host limits each value to its range and ignores
/// those of the other car model. NaN or infinity in a value that it uses retires the car. A switch
/// is on when it is not zero.
#[repr(C)]
#[cfg_attr(feature = "layout", derive(abi_stable::StableAbi))]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Controls {
    /// The size of this struct, bytes, set by the host.
    pub size: u32,
    /// Switch: asks for a pit stop. It counts while the car passes the pit entry; from there the host
    /// drives the car in and out.
    pub request_pit: u32,
    /// Point mass: the angle from the velocity to the nose, rad, positive to the left.
    pub alpha: f64,
    /// Point mass: the speed of the tyres' tread, m/s. Above the car's speed it drives and below it
    /// brakes. Negative is reverse, which engages at 6.096 m/s and below.
    pub vc: f64,
    /// In the first tick, the fuel to start with, kg; anything under 0.453 kg or beyond the tank means
    /// a full tank. With `request_pit`, the fuel to add, kg.
    pub fuel: f64,
    /// With `request_pit`, the damage points to repair.
    pub repair: u32,
    /// Switch: from now on `nearby` also holds cars alongside, up to 6.096 m behind.
    pub side_vision: u32,
    /// Switch: spends the reserve of extra power, in a race with boost.
    pub boost: u32,
    /// One of the `GESTURE_` values, for viewers to show. It never affects the race.
    pub gesture: u32,
    /// Switch: from now on the situation holds `ranges`.
    pub range_finders: u32,
    /// Engine car: -1 is reverse, 0 neutral and 1 first. With `auto_gearbox` only the sign counts.
    pub gear: i32,
    /// Engine car: from 0 to 1. Like the next three, it is rounded to single precision.
    pub throttle: f64,
    /// Engine car: from 0 to 1.
    pub brake: f64,
    /// Engine car: the pedal, from 0 (released, so that the clutch grips) to 1 (pressed).
    pub clutch: f64,
    /// Engine car: from -1 (full right) to 1 (full left), as a share of the car's `steer_lock`.
    pub steer: f64,
    /// Engine car, switch: turns the starter motor.
    pub starter: u32,
    /// Engine car, switch: cuts the throttle above the speed limiter's speed.
    pub pit_limiter: u32,
    /// Engine car, switch: the car works the clutch when pulling away and stopping.
    pub auto_clutch: u32,
    /// Engine car, switch: the car chooses the forward gear.
    pub auto_gearbox: u32,
}

impl Controls {
    /// Nothing asked for: what a driver is handed to fill in.
    ///
    /// cbindgen:ignore
    pub const NONE: Controls = Controls {
        size: size_of::<Controls>() as u32,
        request_pit: 0,
        alpha: 0.0,
        vc: 0.0,
        fuel: 0.0,
        repair: 0,
        side_vision: 0,
        boost: 0,
        gesture: GESTURE_NONE,
        range_finders: 0,
        gear: 0,
        throttle: 0.0,
        brake: 0.0,
        clutch: 0.0,
        steer: 0.0,
        starter: 0,
        pit_limiter: 0,
        auto_clutch: 0,
        auto_gearbox: 0,
    };

    /// Controls for the point-mass car.
    #[inline]
    pub fn point_mass(alpha: f64, vc: f64) -> Controls {
        Controls { alpha, vc, ..Controls::NONE }
    }

    /// Controls for an engine car going forward with both assists. The starter is held, which only
    /// affects a stalled engine.
    #[inline]
    pub fn pedals(steer: f64, throttle: f64, brake: f64) -> Controls {
        let assisted =
            Controls { gear: 1, starter: 1, auto_clutch: 1, auto_gearbox: 1, ..Controls::NONE };
        Controls { steer, throttle, brake, ..assisted }
    }
}

impl Default for Controls {
    fn default() -> Controls {
        Controls::NONE
    }
}
