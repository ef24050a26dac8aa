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
    fn of(obstacle: &Obstacle) -> Solid {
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

/// A track's obstacles in the order of their lap distances.
#[derive(Clone, Debug)]
pub(super) struct Solids {
    /// Each with its lap distance, m, from 0 up to `lap`.
    sorted: Vec<(f64, Solid)>,
    lap: f64,
    /// The furthest that any reaches from its centre, m.
    radius: f64,
}

impl Solids {
    /// For a lap of this length, m.
    pub fn of(obstacles: &[Obstacle], lap: f64) -> Solids {
        let mut sorted: Vec<_> =
            obstacles.iter().map(|it| (it.distance.rem_euclid(lap), Solid::of(it))).collect();
        sorted.sort_by(|a, b| a.0.total_cmp(&b.0));
        let radius = obstacles.iter().map(|it| (it.length + it.width) / 2.0).fold(0.0, f64::max);
        Solids { sorted, lap, radius }
    }

    /// Those that may reach the road between two lap distances, m.
    pub fn between(&self, from: f64, to: f64) -> impl Iterator<Item = Solid> {
        let (start, length) =
            ((from - self.radius).rem_euclid(self.lap), to - from + 2.0 * self.radius);
        let (before, after) = self.sorted.split_at(self.sorted.partition_point(|it| it.0 < start));
        let near = move |it: &&(f64, Solid)| (it.0 - start).rem_euclid(self.lap) <= length;
        after.iter().chain(before).take_while(near).map(|it| it.1)
    }
}
