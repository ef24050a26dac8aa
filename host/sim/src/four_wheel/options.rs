//! The table `chassis` of a car file: what a car that is not TORCS's may say about its four wheels.
//! A value that is left out is chosen to suit the car, in [`ChassisSpec::usual`](super::ChassisSpec::usual).

use super::{AxleSpec, ChassisSpec, Differential};
use crate::engine_car::EngineCar;
use crate::rulebook::is_default;
use serde::{Deserialize, Serialize};

/// The body, the suspension and the differential.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ChassisOptions {
    /// The moment of inertia about the length, kg m².
    #[serde(skip_serializing_if = "is_default")]
    pub roll_inertia: Option<f64>,
    /// The moment of inertia about the width, kg m².
    #[serde(skip_serializing_if = "is_default")]
    pub pitch_inertia: Option<f64>,
    /// The front axle.
    #[serde(skip_serializing_if = "is_default")]
    pub front: AxleOptions,
    /// The rear axle.
    #[serde(skip_serializing_if = "is_default")]
    pub rear: AxleOptions,
    /// The differential of each driven axle.
    #[serde(skip_serializing_if = "is_default")]
    pub differential: DifferentialOptions,
}

/// An axle's suspension. Rates are those of one wheel, measured at the wheel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct AxleOptions {
    /// From wheel to wheel, m.
    #[serde(skip_serializing_if = "is_default")]
    pub width: Option<f64>,
    /// How far a wheel can rise from its place at rest before the car bottoms, m.
    #[serde(skip_serializing_if = "is_default")]
    pub ride_height: Option<f64>,
    /// N/m.
    #[serde(skip_serializing_if = "is_default")]
    pub spring: Option<f64>,
    /// The damper as it is compressed, N s/m.
    #[serde(skip_serializing_if = "is_default")]
    pub bump: Option<f64>,
    /// The damper as it extends, N s/m.
    #[serde(skip_serializing_if = "is_default")]
    pub rebound: Option<f64>,
    /// The force on each wheel over the difference of the two wheels' heights, N/m.
    #[serde(skip_serializing_if = "is_default")]
    pub anti_roll: Option<f64>,
    /// How far each wheel points inwards.
    #[serde(skip_serializing_if = "is_default")]
    pub toe_in_deg: Option<f64>,
}

/// The values of a [`Differential::Plated`](super::Differential::Plated).
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct DifferentialOptions {
    /// N m.
    #[serde(skip_serializing_if = "is_default")]
    pub preload: Option<f64>,
    /// From 0 to 1.
    #[serde(skip_serializing_if = "is_default")]
    pub power_lock: Option<f64>,
    /// From 0 to 1.
    #[serde(skip_serializing_if = "is_default")]
    pub coast_lock: Option<f64>,
    /// N m s/rad.
    #[serde(skip_serializing_if = "is_default")]
    pub viscosity: Option<f64>,
}

impl AxleOptions {
    fn in_force(axle: &AxleSpec) -> AxleOptions {
        let (wheel, spring) = (axle.right, axle.right.spring);
        let at_wheel = |rate: f64| Some(rate * spring.bellcrank * spring.bellcrank);
        AxleOptions {
            width: Some(axle.left.offset - wheel.offset),
            ride_height: Some(wheel.ride_height),
            spring: at_wheel(spring.rate),
            bump: at_wheel(spring.bump.slow),
            rebound: at_wheel(spring.rebound.slow),
            anti_roll: Some(axle.anti_roll * spring.bellcrank),
            toe_in_deg: Some(wheel.toe.to_degrees()),
        }
    }
}

impl ChassisOptions {
    /// The values that a car has on four wheels, whether it states them or not. For a car of TORCS's
    /// they are those of its right wheels, and its differentials are left out.
    pub fn in_force(car: &EngineCar) -> ChassisOptions {
        let chassis = ChassisSpec::of(car);
        let plated = |axle: &AxleSpec| match axle.differential {
            Differential::Plated { preload, power_lock, coast_lock, viscosity } => {
                let [preload, power_lock, coast_lock, viscosity] =
                    [preload, power_lock, coast_lock, viscosity].map(Some);
                Some(DifferentialOptions { preload, power_lock, coast_lock, viscosity })
            }
            _ => None,
        };
        ChassisOptions {
            roll_inertia: Some(chassis.roll_inertia),
            pitch_inertia: Some(chassis.pitch_inertia),
            front: AxleOptions::in_force(&chassis.front),
            rear: AxleOptions::in_force(&chassis.rear),
            differential: chassis.axles().into_iter().find_map(plated).unwrap_or_default(),
        }
    }

    /// The front axle and the rear.
    pub fn axles(&self) -> [&AxleOptions; 2] {
        [&self.front, &self.rear]
    }

    /// Whether a dotted name, such as `chassis.front.spring`, is in this table.
    pub fn has_key(key: &str) -> bool {
        key.starts_with("chassis.")
    }

    /// Every value, stated or not, with its dotted name and its least and greatest.
    pub fn values_mut(&mut self) -> Vec<(String, &mut Option<f64>, [f64; 2])> {
        let ChassisOptions { roll_inertia, pitch_inertia, front, rear, differential } = self;
        let key = |name: &str| format!("chassis.{name}");
        let mut values = vec![
            (key("roll_inertia"), roll_inertia, [0.1, 1e7]),
            (key("pitch_inertia"), pitch_inertia, [0.1, 1e7]),
        ];
        for (end, axle) in [("front", front), ("rear", rear)] {
            let key = |name: &str| format!("chassis.{end}.{name}");
            values.extend([
                (key("width"), &mut axle.width, [0.2, 5.0]),
                (key("ride_height"), &mut axle.ride_height, [0.01, 1.0]),
                (key("spring"), &mut axle.spring, [100.0, 1e8]),
                (key("bump"), &mut axle.bump, [0.0, 1e7]),
                (key("rebound"), &mut axle.rebound, [0.0, 1e7]),
                (key("anti_roll"), &mut axle.anti_roll, [0.0, 1e8]),
                (key("toe_in_deg"), &mut axle.toe_in_deg, [-10.0, 10.0]),
            ]);
        }
        values.extend([
            (key("differential.preload"), &mut differential.preload, [0.0, 1e6]),
            (key("differential.power_lock"), &mut differential.power_lock, [0.0, 1.0]),
            (key("differential.coast_lock"), &mut differential.coast_lock, [0.0, 1.0]),
            (key("differential.viscosity"), &mut differential.viscosity, [0.0, 1e6]),
        ]);
        values
    }
}
