//! The car models that the toolbox can drive.

use race_api::abi::{MODEL_ENGINE_CAR, MODEL_POINT_MASS};
use race_api::math::Real;
use race_api::{Car, Situation};

/// On four wheels a turn unloads the inner ones, which the brakes then lock. Braking takes more of an
/// axle's grip by this times side² / (side² + hold²), where it gives `side` of the `hold` that it has.
pub(crate) const INNER_WHEEL_LOCKING: f64 = 1.2;

/// The ABI's number for a model as an enum, so that the compiler checks every choice between them.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Model {
    PointMass,
    Engine,
}

impl Model {
    /// # Panics
    /// If the model is unknown. The host gives a driver only the models that its flags declare.
    pub fn of(car: &Car) -> Model {
        match car.model {
            MODEL_POINT_MASS => Model::PointMass,
            MODEL_ENGINE_CAR => Model::Engine,
            other => panic!("this version of race-kit cannot drive car model {other}; update it"),
        }
    }
}

/// The wear of the tyres of the front (0) or the rear (1) axle. In a turn the outer one does most of
/// the work, and which that is changes, so the more worn one counts.
pub(crate) fn axle_wear(now: &Situation, end: usize) -> f64 {
    now.tyre_wear[2 * end].at_least(now.tyre_wear[2 * end + 1])
}

/// The wear of the axle that limits the car.
pub(crate) fn worst_wear(now: &Situation) -> f64 {
    axle_wear(now, 0).at_least(axle_wear(now, 1))
}
