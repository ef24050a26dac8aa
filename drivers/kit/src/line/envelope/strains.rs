//! How much of each of a car's limits a motion takes, in a form that the planner can differentiate.

use super::{Axle, Envelope, Ground, agility};
use crate::line::jet::Number;
use race_api::math::Real;
use race_api::tyre::{SLIP_SCALE, Surface};

/// How fast an engine car is planned to change its sideways acceleration, m/s³.
const JERK: f64 = 25.0;

/// How a car moves at an instant: its accelerations are along its path and to the left of it.
#[derive(Clone, Copy)]
pub(in crate::line) struct Motion<N> {
    pub speed_squared: N,
    pub forward: N,
    pub lateral: N,
}

impl Envelope {
    /// How much of a point mass's grip and power a motion takes; 1 is all.
    #[inline(always)]
    pub(in crate::line) fn point_mass_strains<N: Number>(
        &self,
        ground: &Ground,
        m: Motion<N>,
    ) -> [N; 2] {
        let peak = self.axles[0].friction * ground.friction * self.gravity;
        let push = m.forward + m.speed_squared * self.drag;
        let used_squared = (push.squared() + m.lateral.squared()) / (peak * peak) + 1e-9;
        let used = used_squared.root();
        let (share, steep) = (used.value().at_most(self.grip), 1.0 / (1.0 - used.value()));
        // Racing tyres slip as hard ones do for the same share of their peak.
        let (slip, slope, bend) = match self.surface == Some(Surface::Loose) {
            true => (Surface::Loose.slip_for(share), SLIP_SCALE * steep * steep, 2.0 * steep),
            false => {
                (Surface::Hard.slip_for(share * Surface::Hard.peak()), SLIP_SCALE * steep, steep)
            }
        };
        let slip = used.map(slip, slope, slope * bend);
        let power = push * m.speed_squared.root() + used * slip * peak;
        [used_squared / (agility(m.speed_squared) * self.grip).squared(), power / self.power]
    }

    /// How much of an engine car's ability to change its turn a slope of the curvature, 1/m², takes;
    /// 1 is all.
    #[inline(always)]
    pub(in crate::line) fn steering_strain<N: Number>(&self, speed: N, curvature_slope: N) -> N {
        let body = (speed.squared() / JERK).squared();
        (speed * curvature_slope).squared() * (body + 1.0 / (self.steering * self.steering))
    }

    /// How much a motion takes of an engine car's front grip, rear grip, power and brakes; 1 is all.
    #[inline(always)]
    pub(in crate::line) fn engine_car_strains<N: Number>(
        &self,
        ground: &Ground,
        m: Motion<N>,
    ) -> [N; 4] {
        let push = m.forward + self.resistance(ground, m.speed_squared);
        let (load, side) = self.load_and_side(ground, m.lateral);
        let loads = (load, m.speed_squared, agility(m.speed_squared));
        let front = self.axle_strain(&self.axles[0], ground, [push, side], loads);
        let rear = self.axle_strain(&self.axles[1], ground, [push, side], loads);
        [front, rear, push * m.speed_squared.root() / self.power, push / -self.brakes]
    }

    #[inline(always)]
    fn axle_strain<N: Number>(
        &self,
        axle: &Axle,
        ground: &Ground,
        [push, side]: [N; 2],
        (load, speed_squared, agility): (N, N, N),
    ) -> N {
        let load = load + speed_squared * (axle.downforce - ground.crest);
        let (friction, driving) =
            (self.friction(axle, ground.friction, load) * agility, push.value() > 0.0);
        let along = match self.axle_width {
            Some(_) => push * Envelope::four_wheel_share(axle, driving, side, friction * load),
            None => push * if driving { axle.shares[1] } else { axle.shares[0] },
        };
        let hold = friction * (load + push * axle.transfer);
        ((along.squared() + side.squared() + 0.01).root() - hold) / self.gravity + 1.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use race_api::Car;
    use race_api::abi::MODEL_ENGINE_CAR;
    use race_api::math::Random;

    #[test]
    fn at_its_corner_speed_an_engine_car_takes_all_the_grip_of_one_axle() {
        let mut random = Random::new(1);
        for _ in 0..200 {
            let mut between = |low: f64, high: f64| random.between(low, high);
            let car = Car {
                model: MODEL_ENGINE_CAR,
                mass: 1000.0,
                gravity: 9.81,
                axle_distance: [1.2, 1.4],
                axle_grip: [between(0.9, 1.8), between(0.9, 1.8)],
                axle_traction: [1.5; 2],
                load_sensitivity: [between(0.0, 0.2), between(0.0, 0.2)],
                downforce: [between(0.0, 2.0), between(0.0, 2.0)],
                wheel_radius: [0.3; 2],
                max_rpm: 9000.0,
                gear_ratios: std::array::from_fn(|_| 2.0),
                ..Car::default()
            };
            let ground =
                Ground { friction: between(0.8, 1.1), banking: between(-0.1, 0.1), ..Ground::FLAT };
            let (envelope, curvature) = (Envelope::new(&car, Surface::Hard), between(0.006, 0.012));
            let speed_squared = envelope.corner_speed(&ground, curvature).powi(2);
            let motion = Motion { speed_squared, forward: 0.0, lateral: speed_squared * curvature };
            let [front, rear, ..] = envelope.engine_car_strains(&ground, motion);
            assert!((front.max(rear) - 1.0).abs() < 0.002, "{front}, {rear}");
        }
    }
}
