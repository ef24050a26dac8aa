//! Tyre wear. A tyre wears by the work of its sliding, and loses grip in proportion.

use super::chassis::Wheels;
use super::{Chassis, STEP, WHEELS};
use crate::engine_car::GRAVITY;
use crate::lanes::Width;
use race_api::math::Real;

/// At the usual rate, a tyre is worn out by as much work as it takes to lift its car this far, m. So a
/// heavy car's tyres last about as long as a light car's.
const TYRE_LIFE: f64 = 800.0;
/// The share of its grip that a worn-out tyre has lost.
pub(crate) const WORN_GRIP_LOSS: f64 = 0.2;

/// What a tyre's wear grows by for the work of its sliding, 1/J, at this multiple of the usual rate
/// and on a car of this mass, kg.
#[inline]
pub(crate) fn wear_per_joule(rate: f64, mass: f64) -> f64 {
    rate / (mass * GRAVITY * TYRE_LIFE)
}

impl Wheels {
    /// Wears the tyres for a step. `force`, N, and `sliding`, m/s, are along and across each wheel.
    #[inline(always)]
    pub fn wear_by<W: Width>(
        &mut self,
        w: W,
        force: [W::Real; 2],
        sliding: [W::Real; 2],
        per_joule: f64,
    ) {
        let power = force[0] * sliding[0] + force[1] * sliding[1];
        let wear = (w.get(&self.wear) + power * (STEP * per_joule)).at_most(power.like(1.0));
        w.set(&mut self.wear, wear);
        w.set(&mut self.grip, wear * -WORN_GRIP_LOSS + 1.0);
    }
}

impl Chassis {
    /// [`wear_per_joule`] for this car.
    #[inline]
    pub fn wear_per_joule(&self, rate: f64) -> f64 {
        wear_per_joule(rate, self.design.mass)
    }

    pub fn renew_tyres(&mut self) {
        (self.wheels.wear, self.wheels.grip) = ([0.0; WHEELS], [1.0; WHEELS]);
    }
}
