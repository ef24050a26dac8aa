//! Steering: the direction of each wheel.

use super::{ChassisSpec, STEP, WHEELS};
use crate::engine_car::EngineCar;
use crate::lanes::Column;
use crate::plane::length;
use race_api::math::{Real, sin_cos};

#[derive(Clone, Debug)]
#[repr(C, align(32))]
pub(super) struct Steering {
    /// The cosine and the sine of each wheel's angle to the body.
    pub directions: [Column; 2],
    /// The angle of the inner front wheel, rad, and what it is turning towards.
    pub angle: f64,
    target: f64,
    lock: f64,
    /// The most that it turns in a step, rad.
    reach: f64,
    /// The mean width of the axles over the wheelbase.
    squareness: f64,
    /// The sine and the cosine of each wheel's toe.
    toes: [(f64, f64); WHEELS],
}

impl Steering {
    pub fn new(car: &EngineCar, chassis: &ChassisSpec) -> Steering {
        let ([front, rear], toes) =
            (chassis.axle_widths(), chassis.wheels().map(|wheel| sin_cos(wheel.toe)));
        Steering {
            directions: [toes.map(|(_, cos)| cos), toes.map(|(sin, _)| sin)],
            angle: 0.0,
            target: 0.0,
            lock: car.body.steer_lock_deg.to_radians(),
            reach: car.body.steer_rate_deg.to_radians() * STEP,
            squareness: (front + rear) / 2.0 / car.wheelbase(),
            toes,
        }
    }

    /// `steer` is from -1 to 1.
    #[inline]
    pub fn aim(&mut self, steer: f64) {
        self.target = steer * self.lock;
    }

    #[inline(always)]
    pub fn step(&mut self) {
        if self.angle != self.target {
            self.turn_to(
                self.target.at_most(self.angle + self.reach).at_least(self.angle - self.reach),
            );
        }
    }

    /// The outer wheel turns less than the inner, so that both roll round one point.
    #[inline(always)]
    pub fn turn_to(&mut self, angle: f64) {
        self.angle = angle;
        let (sin, cos) = sin_cos(angle);
        let outer = [cos + self.squareness * sin.abs(), sin];
        let scale = 1.0 / length(outer);
        let (inner, outer) = ([cos, sin], [outer[0] * scale, outer[1] * scale]);
        let wheels = if angle > 0.0 { [outer, inner] } else { [inner, outer] };
        for (wheel, [cos, sin]) in wheels.into_iter().enumerate() {
            let (toe_sin, toe_cos) = self.toes[wheel];
            self.directions[0][wheel] = cos * toe_cos - sin * toe_sin;
            self.directions[1][wheel] = sin * toe_cos + cos * toe_sin;
        }
    }
}
