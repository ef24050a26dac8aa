//! The car's constants.

/// Model: RARS's point mass, driven by `alpha` and `vc`.
pub const MODEL_POINT_MASS: u32 = 0;
/// Model: a car with engine, gearbox and tyres, driven by pedals and a wheel.
pub const MODEL_ENGINE_CAR: u32 = 1;

/// Chassis: one wheel stands for each axle. The point mass has this value too.
pub const CHASSIS_SINGLE_TRACK: u32 = 0;
/// Chassis: four wheels on springs, under a body that rolls and pitches.
pub const CHASSIS_FOUR_WHEEL: u32 = 1;

/// The number of wheels of the four-wheel chassis.
pub const WHEELS: usize = 4;
/// Index of a wheel: front right.
pub const WHEEL_FRONT_RIGHT: usize = 0;
/// Index of a wheel: front left.
pub const WHEEL_FRONT_LEFT: usize = 1;
/// Index of a wheel: rear right.
pub const WHEEL_REAR_RIGHT: usize = 2;
/// Index of a wheel: rear left.
pub const WHEEL_REAR_LEFT: usize = 3;

/// The most forward gears that a car can have.
pub const MAX_GEARS: usize = 10;
/// The number of points at which the torque curve is given.
pub const TORQUE_POINTS: usize = 33;

/// What never changes about a car. Fields of the other model are zero. In a pair, the front axle
/// comes first.
#[repr(C)]
#[cfg_attr(feature = "layout", derive(abi_stable::StableAbi))]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Car {
    /// The size of this struct, bytes.
    pub size: u32,
    /// One of the `MODEL_` values.
    pub model: u32,
    /// The length of the body, m.
    pub length: f64,
    /// The width of the body, m.
    pub width: f64,
    /// The mass without fuel, kg.
    pub mass: f64,
    /// The most fuel that it carries, kg.
    pub tank: f64,
    /// Fuel burnt for the work done, kg/J.
    pub fuel_per_joule: f64,
    /// The engine's greatest power, W.
    pub power: f64,
    /// Air drag over speed squared, N/(m/s)², undamaged and out of any slipstream.
    pub drag: f64,
    /// The acceleration of gravity, m/s².
    pub gravity: f64,
    /// The tyres' peak friction coefficient on a road whose `friction` is 1; for an engine car, that
    /// of the weaker axle when cornering under its own weight.
    pub grip: f64,
    /// The most damage points that it can carry and still race.
    pub max_damage: f64,
    /// Point mass: the limit on `alpha` either way, rad.
    pub max_alpha: f64,
    /// Point mass: the limit on the change of `alpha`, rad/s.
    pub max_alpha_rate: f64,
    /// Engine car: the angle of the front wheels at full `steer`, rad.
    pub steer_lock: f64,
    /// Engine car: from the centre of gravity to each axle, m, both positive.
    pub axle_distance: [f64; 2],
    /// Engine car: the height of the centre of gravity, m.
    pub centre_of_gravity_height: f64,
    /// Engine car: the moment of inertia about the vertical, kg m².
    pub yaw_inertia: f64,
    /// Engine car: downforce over speed squared on each axle, N/(m/s)².
    pub downforce: [f64; 2],
    /// Engine car: each axle's peak friction coefficient when cornering under the car's own weight.
    pub axle_grip: [f64; 2],
    /// Engine car: the share of that grip which each axle loses when its load doubles. The loss
    /// is linear in the load, and stops at a half.
    pub load_sensitivity: [f64; 2],
    /// Engine car: each axle's side force over its slip angle under the car's own weight, N/rad.
    pub cornering_stiffness: [f64; 2],
    /// Engine car: the radius of each axle's wheels, m.
    pub wheel_radius: [f64; 2],
    /// Engine car: the brake torque on each axle at full pedal, N m.
    pub brake_torque: [f64; 2],
    /// Engine car: each axle's share of the drive; the two add up to 1.
    pub drive_share: [f64; 2],
    /// Engine car: rolling resistance as a share of the load.
    pub rolling_resistance: f64,
    /// Engine car: the idle speed, rpm.
    pub idle_rpm: f64,
    /// Engine car: where the rev limiter cuts in, rpm.
    pub max_rpm: f64,
    /// Engine car: torque at full throttle, N m, at even steps from 0 to `max_rpm`.
    pub torque: [f64; TORQUE_POINTS],
    /// Engine car: turns of the engine for one of the wheels in each forward gear, final drive included.
    pub gear_ratios: [f64; MAX_GEARS],
    /// Engine car: the same in reverse; negative.
    pub reverse_ratio: f64,
    /// Engine car: the time that a shift up takes, s.
    pub shift_time: f64,
    /// Engine car: the number of forward gears.
    pub gear_count: u32,
    /// Engine car: the number of cylinders.
    pub cylinders: u32,
    /// Engine car: like `axle_grip`, for driving and braking. A tyre's force stays within the ellipse
    /// of the two.
    pub axle_traction: [f64; 2],
    /// Engine car: like `load_sensitivity`, for driving and braking.
    pub traction_sensitivity: [f64; 2],
    /// Engine car: each axle's force over its slip ratio under the car's own weight, N.
    pub slip_stiffness: [f64; 2],
    /// Engine car: Pacejka's C for each axle. Force over its peak is sin(C atan(u - E (u - atan u))),
    /// where u is slip times stiffness over C times that peak.
    pub tyre_shape: [f64; 2],
    /// Engine car: Pacejka's E for each axle.
    pub tyre_curvature: [f64; 2],
    /// Engine car: the inertia of each axle's wheels and of the shafts that drive them, kg m².
    pub axle_inertia: [f64; 2],
    /// Engine car: the inertia of the engine's rotating parts, kg m².
    pub engine_inertia: f64,
    /// Engine car: engine braking with the throttle shut, N m, positive: at `idle_rpm`, then at `max_rpm`.
    pub braking_torque: [f64; 2],
    /// Engine car: each forward gear's m, with which the pedal p opens the throttle by m p + (1 - m) p³.
    pub engine_maps: [f64; MAX_GEARS],
    /// Engine car: the fastest that the front wheels turn, rad/s.
    pub steer_rate: f64,
    /// Engine car: one of the `CHASSIS_` values. Both take the same controls, and the fields above
    /// describe either.
    pub chassis: u32,
    /// Zero.
    pub reserved: u32,
    /// Four wheels: from the left wheel to the right one on each axle, m.
    pub axle_width: [f64; 2],
    /// The share of `drag` that each damage point adds.
    pub damage_drag: f64,
    /// How fast a pit stop adds fuel, kg/s. Fuel, repairs and tyres are done at the same time, so
    /// the car stands for the longest of the three.
    pub refuel_rate: f64,
    /// The time that a pit stop takes to repair one damage point, s.
    pub repair_time: f64,
    /// The time that new tyres take, s; 0 if tyres do not wear. Every stop renews all four.
    pub tyre_change_time: f64,
    /// What a tyre's wear grows by for the work of its sliding, 1/J; 0 if tyres do not wear. That
    /// work is its force times the speed at which its tread slips, summed over time.
    pub wear_per_joule: f64,
    /// The share of its grip that a tyre has lost at a wear of 1. The loss is linear in the wear.
    pub worn_grip_loss: f64,
    /// Point mass: the slip over which friction builds up, m/s. At a slip s, friction is
    /// `grip` s / (`slip_scale` + s) on `SURFACE_LOOSE`, and else `grip` (1 - exp(-s / `slip_scale`)).
    pub slip_scale: f64,
    /// Point mass: the slip beyond which friction drops by `breakaway_loss`, m/s.
    pub breakaway_slip: f64,
    /// Point mass: what the friction coefficient loses in such a slide; 0 but on `SURFACE_RACING`.
    pub breakaway_loss: f64,
    /// Except on four wheels: the least gap between two cars' centres that gives a slipstream, m.
    /// A car at speed v, a gap g ahead and d to the side, takes away the share
    /// (1 - g / (v `wake_time`)) (1 - d / `wake_width`) of the drag, while both factors are positive.
    pub wake_start: f64,
    /// Except on four wheels: how long a slipstream lasts after a car has passed, s.
    pub wake_time: f64,
    /// Except on four wheels: how far to each side a slipstream reaches, m.
    pub wake_width: f64,
    /// Four wheels: the length of this car's slipstream over its speed v, s. A car that follows a gap
    /// g behind it, within 10°, keeps the share (1 - exp(-2 g / (v `wake_size`)))² of its body's drag.
    pub wake_size: f64,
}

impl Default for Car {
    /// All zero but for the size.
    fn default() -> Car {
        // SAFETY: the struct holds only numbers, for which zero bytes are a value.
        #[allow(unsafe_code)]
        let zero = unsafe { std::mem::zeroed() };
        Car { size: size_of::<Car>() as u32, ..zero }
    }
}
