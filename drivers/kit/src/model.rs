//! The car models that the toolbox can drive.

use race_api::Car;
use race_api::abi::{MODEL_ENGINE_CAR, MODEL_POINT_MASS};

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
