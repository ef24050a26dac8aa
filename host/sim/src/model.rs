//! The car models, and which of a driver's controls each one uses.

use race_api::Controls;

/// How a car is simulated. All cars in a race are of one model.
///
/// Always `match` on it, with an arm for each model and no `_`. Then the compiler shows every place
/// that a new model must fill in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Model {
    /// RARS's car: one tyre, driven by a slip angle and a wheel speed.
    PointMass,
    /// A car with an engine, a gearbox and two axles, driven by pedals and a steering wheel.
    Engine,
    /// The same car on four sprung wheels, which moves as TORCS's does.
    FourWheel,
}

impl Model {
    /// The name and the value of the first control that this model uses and that is not finite.
    #[inline]
    pub(crate) fn non_finite_control(self, reply: &Controls) -> Option<(&'static str, f64)> {
        let Controls { alpha, vc, throttle, brake, clutch, steer, .. } = *reply;
        let first = |used: &[(&'static str, f64)]| {
            used.iter().copied().find(|(_, value)| !value.is_finite())
        };
        match self {
            Model::PointMass => first(&[("alpha", alpha), ("vc", vc)]),
            Model::Engine | Model::FourWheel => first(&[
                ("throttle", throttle),
                ("brake", brake),
                ("clutch", clutch),
                ("steer", steer),
            ]),
        }
    }

    /// A reply with the model's own controls as it takes them. A value that is not finite is kept,
    /// because it retires the car.
    pub(crate) fn accept(self, reply: &Controls) -> Controls {
        match self {
            // Its limits depend on the state of the car, and are applied when it moves.
            Model::PointMass => *reply,
            Model::Engine | Model::FourWheel => {
                let limited = limit_pedals(reply);
                let choose = |given: f64, limited| if given.is_finite() { limited } else { given };
                Controls {
                    throttle: choose(reply.throttle, limited.throttle),
                    brake: choose(reply.brake, limited.brake),
                    clutch: choose(reply.clutch, limited.clutch),
                    steer: choose(reply.steer, limited.steer),
                    ..limited
                }
            }
        }
    }
}

/// A reply with the pedals and the steering within their ranges, and rounded to single precision so
/// that a replay can store them in four bytes each.
#[inline]
pub(crate) fn limit_pedals(reply: &Controls) -> Controls {
    let limit = |value: f64, low: f64| f64::from(value.clamp(low, 1.0) as f32);
    Controls {
        throttle: limit(reply.throttle, 0.0),
        brake: limit(reply.brake, 0.0),
        clutch: limit(reply.clutch, 0.0),
        steer: limit(reply.steer, -1.0),
        ..*reply
    }
}
