//! Obstacles as a swerve meets them.

use super::course::Bearing;
use race_api::Obstacle;
use race_api::math::sin_cos;

/// An obstacle, ready to be tested against.
#[derive(Clone, Copy, Debug)]
pub(super) struct Solid {
    centre: [f64; 2],
    /// The unit vector along its length.
    direction: [f64; 2],
    size: [f64; 2],
}

impl Solid {
    pub fn of(obstacle: &Obstacle) -> Solid {
        let (sin, cos) = sin_cos(obstacle.heading);
        Solid {
            centre: [obstacle.x, obstacle.y],
            direction: [cos, sin],
            size: [obstacle.length, obstacle.width],
        }
    }

    /// How far a car of some length and width reaches into the box, m; negative if it is clear.
    pub fn depth(&self, car: &Bearing, [length, width]: [f64; 2]) -> f64 {
        let own = Bearing { position: self.centre, direction: self.direction, ..*car };
        let (apart, [cos, sin]) =
            (own.relative(car.position), own.resolve(car.direction).map(f64::abs));
        let reach = [length * cos + width * sin, length * sin + width * cos];
        let [along, across] =
            [0, 1].map(|axis| (self.size[axis] + reach[axis]) / 2.0 - apart[axis].abs());
        along.min(across)
    }
}
