//! What four wheels need to know beyond an [`EngineCar`], as plain data in SI units.

use super::{Differential, WHEELS};
use crate::engine_car::EngineCar;
use serde::{Deserialize, Serialize};

/// What a TORCS car has that only the four-wheel chassis uses. That takes its tyres from here, and
/// not from the car's axles.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TorcsParts {
    /// The fuel that it starts with under TORCS's rules, kg.
    pub initial_fuel: f64,
    /// The factor from [`ground_effect`](super::ground_effect) with which the axles' `downforce` is
    /// stated.
    pub ground_effect: f64,
    /// The height at which each wing's drag acts, m above the centre of gravity.
    pub wing_heights: [f64; 2],
    /// The engine and the gears.
    pub drive: TorcsDrive,
    /// The wheels and their suspension.
    pub chassis: ChassisSpec,
}

/// What TORCS's engine and gearbox have beyond ours.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TorcsDrive {
    /// The speed beyond which the wheels cannot drag the engine.
    pub top_rpm: f64,
    /// Engine braking at that speed, as a share of the full torque. It is 0 at idle.
    pub braking: f64,
    /// The factor on the car's `final_drive`. With four driven wheels that includes the ratio of an
    /// axle's differential, which TORCS leaves out of the gearing.
    pub final_drive_factor: f64,
    /// The inertia of each gear, kg m², at the engine: reverse, and then from first up.
    pub gear_inertia: Vec<f64>,
    /// The efficiency of each, in the same order. It only adds to the wheels' inertia.
    pub gear_efficiency: Vec<f64>,
    /// What the differential of each axle adds to the inertia that the central one turns, kg m².
    pub axle_inertia: [f64; 2],
    /// The efficiency of each axle's differential, which likewise only adds to that inertia.
    pub axle_efficiency: [f64; 2],
}

/// The body and all that it stands on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ChassisSpec {
    /// The width of the box that meets cars and inner walls, m. Barriers meet the car's full width.
    pub body_width: f64,
    /// The height of that box, m.
    pub body_height: f64,
    /// From the centre of gravity to the middle of that box, m: forward and to the left.
    pub body_offset: [f64; 2],
    /// The moment of inertia about the length, kg m².
    pub roll_inertia: f64,
    /// The moment of inertia about the width, kg m².
    pub pitch_inertia: f64,
    /// The differential between the axles, if both are driven.
    pub centre: Differential,
    /// The front axle.
    pub front: AxleSpec,
    /// The rear axle.
    pub rear: AxleSpec,
}

/// Two wheels and what joins them.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AxleSpec {
    /// The lever with which its tyres' side force rolls the body, m.
    pub roll_lever: f64,
    /// The anti-roll bar: the force on each wheel over the difference of the springs' lengths, N/m.
    pub anti_roll: f64,
    /// The differential, if the axle is driven.
    pub differential: Differential,
    /// A spring that both wheels share. It carries nothing at its full length, its `course`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub third_spring: Option<Spring>,
    /// The right wheel.
    pub right: WheelSpec,
    /// The left wheel.
    pub left: WheelSpec,
}

/// One wheel.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WheelSpec {
    /// How far it is to the left of the centre of gravity, m.
    pub offset: f64,
    /// Its share of the axle's load at rest.
    pub load_share: f64,
    /// Its share of the axle's brake torque.
    pub brake_share: f64,
    /// m.
    pub radius: f64,
    /// Its moment of inertia, with half that of the axle, kg m².
    pub inertia: f64,
    /// The mass with which it drops when it leaves the ground, kg. It is part of the car's mass.
    pub mass: f64,
    /// From the floor to the ground here, with the car at rest and without fuel, m.
    pub ride_height: f64,
    /// The angle that is added to its steering, rad, positive to the left on either side.
    pub toe: f64,
    /// Its tyre.
    pub tyre: Tyre,
    /// Its spring and damper.
    pub spring: Spring,
}

/// A tyre, with one curve for its slip in both directions together.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tyre {
    /// The peak side force over the load, at the `operating_load`.
    pub grip: f64,
    /// The slope of the curve at no slip, over its peak.
    pub stiffness: f64,
    /// Pacejka's C.
    pub shape: f64,
    /// Pacejka's E.
    pub curvature: f64,
    /// The peak force when driving and braking, over the peak side force.
    pub traction_ratio: f64,
    /// The factor on slip along the wheel, before the curve.
    pub slip_ratio: f64,
    /// The factor on grip under an endless load, below 1, and under none, at least 1. Between them
    /// it falls exponentially.
    pub load_factors: [f64; 2],
    /// The load at which that factor is 1, N.
    pub operating_load: f64,
}

/// A spring with its damper.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Spring {
    /// N/m.
    pub rate: f64,
    /// How far the spring moves for each metre of the wheel.
    pub bellcrank: f64,
    /// Its greatest length, m. At 0 the floor would be on the ground.
    pub course: f64,
    /// The least gap between the floor and the ground, at which the car bottoms, m.
    pub packers: f64,
    /// The damper as it is compressed.
    pub bump: Damper,
    /// The damper as it extends.
    pub rebound: Damper,
}

/// A damper in one direction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Damper {
    /// Its force over its speed up to the threshold, N s/m.
    pub slow: f64,
    /// The same for the speed beyond that.
    pub fast: f64,
    /// m/s.
    pub threshold: f64,
}

impl ChassisSpec {
    /// The chassis of a car that has passed its own check.
    pub fn of(car: &EngineCar) -> ChassisSpec {
        car.torcs.as_ref().map_or_else(|| ChassisSpec::usual(car), |torcs| torcs.chassis.clone())
    }

    /// The front axle and the rear.
    pub fn axles(&self) -> [&AxleSpec; 2] {
        [&self.front, &self.rear]
    }

    /// The wheels in their order.
    pub fn wheels(&self) -> [&WheelSpec; WHEELS] {
        [&self.front.right, &self.front.left, &self.rear.right, &self.rear.left]
    }

    /// The distance between the wheels of each axle, m.
    pub fn axle_widths(&self) -> [f64; 2] {
        self.axles().map(|axle| axle.left.offset - axle.right.offset)
    }

    /// Each wheel's load at rest without fuel, N.
    pub fn static_loads(&self, car: &EngineCar) -> [f64; WHEELS] {
        std::array::from_fn(|wheel| car.static_load()[wheel / 2] * self.wheels()[wheel].load_share)
    }

    /// The height of the centre of gravity above the floor, m. That is what a TORCS car states; any
    /// other states its height above the ground.
    pub fn centre_above_floor(&self, car: &EngineCar) -> f64 {
        let stated = car.body.centre_of_gravity_height;
        if car.torcs.is_some() { stated } else { stated - self.ride_height() }
    }

    /// The mean of the wheels' ride heights, m.
    pub fn ride_height(&self) -> f64 {
        self.wheels().iter().map(|wheel| wheel.ride_height).sum::<f64>() / WHEELS as f64
    }
}
