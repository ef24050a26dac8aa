//! An engine car as plain data, which is also the layout of our car files.
//!
//! Units are SI, but for values whose name ends in `_rpm` or `_deg`.

use super::EngineSpec;
use crate::four_wheel::{ChassisOptions, TorcsParts};
use crate::rulebook::is_default;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The density of air, kg/m³.
pub const AIR_DENSITY: f64 = 1.225;
/// The acceleration of gravity, m/s².
pub const GRAVITY: f64 = 9.80665;

/// A car with engine, gearbox and tyres. It must pass [`EngineCar::check`] before any other use.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct EngineCar {
    /// What it is called.
    pub name: String,
    /// A line about it.
    #[serde(default)]
    pub description: String,
    /// Its mass, outline, drag and steering.
    pub body: Body,
    /// The front axle.
    pub front: Axle,
    /// The rear axle.
    pub rear: Axle,
    /// The brakes.
    pub brakes: Brakes,
    /// The engine.
    pub engine: EngineSpec,
    /// The clutch, the gears and the final drive.
    pub gearbox: GearboxSpec,
    /// Its wings.
    #[serde(default)]
    pub wings: Vec<Wing>,
    /// Its suspension and differential, which only four wheels use.
    #[serde(default, skip_serializing_if = "is_default")]
    pub chassis: ChassisOptions,
    /// The values that a setup may change, by dotted name: `brakes.balance`, `wings.2.angle_deg`,
    /// `gearbox.gears.1.ratio`. Lists count from 1.
    #[serde(default)]
    pub tunable: BTreeMap<String, Range>,
    /// What a car of TORCS's has for four wheels.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub torcs: Option<Box<TorcsParts>>,
}

/// The limits of a value, both allowed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Range {
    /// The lowest.
    pub min: f64,
    /// The highest.
    pub max: f64,
}

impl Range {
    /// Whether `value` is within it. NaN never is.
    pub fn contains(&self, value: f64) -> bool {
        (self.min..=self.max).contains(&value)
    }
}

/// The car as a whole.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Body {
    /// The mass of everything but the engine and the fuel, kg.
    pub mass: f64,
    /// The whole car's moment of inertia about the vertical, kg m².
    pub yaw_inertia: f64,
    /// Length, m.
    pub length: f64,
    /// Width, m.
    pub width: f64,
    /// The height of the centre of gravity, m.
    pub centre_of_gravity_height: f64,
    /// The drag coefficient times the frontal area, m².
    pub drag_area: f64,
    /// The most fuel that it carries, kg.
    pub tank: f64,
    /// The angle of the front wheels at full steering.
    pub steer_lock_deg: f64,
    /// The most that the front wheels turn in a second.
    #[serde(default = "Body::usual_steer_rate")]
    pub steer_rate_deg: f64,
    /// The torque that rolls the body by a radian, N m. Only the single-track chassis uses it, for
    /// the roll that it shows.
    #[serde(default = "Body::usual_roll_stiffness")]
    pub roll_stiffness: f64,
}

impl Body {
    /// The `steer_rate_deg` of a car that states none.
    pub fn usual_steer_rate() -> f64 {
        360.0
    }

    /// The `roll_stiffness` of a car that states none.
    pub fn usual_roll_stiffness() -> f64 {
        120_000.0
    }
}

/// Two wheels taken as one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Axle {
    /// From the centre of gravity, m, positive.
    pub distance: f64,
    /// The radius of its wheels, m.
    pub wheel_radius: f64,
    /// The inertia of both wheels together, kg m².
    pub wheel_inertia: f64,
    /// Rolling resistance as a share of the load.
    pub rolling_resistance: f64,
    /// The body's downforce on it over speed squared, N/(m/s)², without the wings.
    #[serde(default)]
    pub downforce: f64,
    /// Its tyres when cornering.
    pub sideways: Grip,
    /// Its tyres when driving and braking.
    pub lengthways: Grip,
    /// Pacejka's C: a sliding tyre keeps sin(C π/2) of its peak force.
    pub shape: f64,
    /// Pacejka's E: towards 1, the peak comes later and is broader.
    #[serde(default)]
    pub curvature: f64,
}

/// A tyre in one direction, under its share of the weight of the car without fuel.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Grip {
    /// The peak force over the load.
    pub grip: f64,
    /// The slope of force over load against slip, at no slip: per radian, or per unit of slip ratio.
    pub stiffness: f64,
    /// The share of both that is lost with each further such load, until half is left.
    #[serde(default)]
    pub load_sensitivity: f64,
}

/// The brakes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Brakes {
    /// The torque on all wheels together at full pedal, N m.
    pub torque: f64,
    /// The front axle's share of it.
    pub balance: f64,
}

/// Everything between the engine and the wheels.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GearboxSpec {
    /// The most torque that the clutch passes, N m.
    pub clutch_torque: f64,
    /// Turns of the gearbox's output for one of the wheels.
    pub final_drive: f64,
    /// The front axle's share of the drive: 0 for rear-wheel drive and 1 for front-wheel drive.
    pub front_share: f64,
    /// The inertia of the gears and shafts, at the gearbox's output, kg m².
    #[serde(default)]
    pub inertia: f64,
    /// A shift to a higher gear.
    pub shift_up: Shift,
    /// A shift to a lower gear.
    pub shift_down: Shift,
    /// Reverse, whose ratio is negative.
    pub reverse: Gear,
    /// The forward gears, from first up.
    pub gears: Vec<Gear>,
}

/// One gear.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Gear {
    /// Turns of the engine for one of the gearbox's output.
    pub ratio: f64,
    /// How the throttle follows the pedal: 1 in proportion, 0 by its cube, above 1 more sharply.
    #[serde(default = "Gear::linear_map")]
    pub engine_map: f64,
}

impl Gear {
    /// A gear in which the throttle follows the pedal in proportion.
    pub fn new(ratio: f64) -> Gear {
        Gear { ratio, engine_map: Gear::linear_map() }
    }

    fn linear_map() -> f64 {
        1.0
    }

    /// The throttle that `pedal` asks for in this gear.
    #[inline]
    pub fn throttle(&self, pedal: f64) -> f64 {
        (self.engine_map * pedal + (1.0 - self.engine_map) * pedal * pedal * pedal).clamp(0.0, 1.0)
    }
}

/// The three phases of a shift, s.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Shift {
    /// The clutch opens.
    pub declutch: f64,
    /// No gear is engaged.
    pub neutral: f64,
    /// The clutch closes.
    pub clutch: f64,
}

impl Shift {
    /// The time that it takes in all, s.
    pub fn duration(&self) -> f64 {
        self.declutch + self.neutral + self.clutch
    }
}

/// A wing. Each of its forces is air density × area × coefficient × angle in radians × speed².
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Wing {
    /// How far it is ahead of the centre of gravity, m.
    pub position: f64,
    /// Its area, m².
    pub area: f64,
    /// Its angle of attack.
    pub angle_deg: f64,
    /// The coefficient of downforce.
    pub downforce: f64,
    /// The coefficient of drag.
    pub drag: f64,
}

impl Wing {
    /// Downforce and drag over speed squared, N/(m/s)².
    pub fn forces(&self) -> (f64, f64) {
        let air = AIR_DENSITY * self.area * self.angle_deg.to_radians();
        (air * self.downforce, (air * self.drag).abs())
    }
}
