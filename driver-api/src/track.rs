//! The geometry of a track, shared by the simulation and the drivers.

use crate::math::{atan2, hypot, sin_cos, wrap_angle};
use crate::{Obstacle, Pits, Route, Segment, Side};

/// A place in the world and a direction.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Pose {
    /// Position, m.
    pub x: f64,
    /// Position, m.
    pub y: f64,
    /// Direction, rad, anticlockwise from x.
    pub heading: f64,
}

impl Pose {
    /// The position as a pair.
    pub fn point(self) -> [f64; 2] {
        [self.x, self.y]
    }

    /// The pose moved `ahead` and to the `left`, m, without turning.
    pub fn shifted(self, ahead: f64, left: f64) -> Pose {
        let (sin, cos) = sin_cos(self.heading);
        Pose { x: self.x + ahead * cos - left * sin, y: self.y + ahead * sin + left * cos, ..self }
    }

    /// How far a point is ahead of the pose and to its left, m.
    pub fn relative(self, [x, y]: [f64; 2]) -> [f64; 2] {
        let (sin, cos) = sin_cos(self.heading);
        let (dx, dy) = (x - self.x, y - self.y);
        [dx * cos + dy * sin, dy * cos - dx * sin]
    }

    /// The pose after `length` metres on a path of constant `curvature`.
    pub fn advanced(self, length: f64, curvature: f64) -> Pose {
        let turn = length * curvature;
        // The chord points half-way round the turn. This avoids the turn's centre, which is far
        // away when the radius is large.
        let chord = if turn == 0.0 { length } else { 2.0 * sin_cos(turn / 2.0).0 / curvature };
        let end = Pose { heading: self.heading + turn / 2.0, ..self }.shifted(chord, 0.0);
        Pose { heading: self.heading + turn, ..end }
    }
}

impl Side {
    /// A side that is only road, of constant width.
    pub fn road(width: f64) -> Side {
        Side { width: [width; 2], verge: [0.0; 2], verge_friction: 1.0, barrier: [0.0; 2] }
    }

    /// Whether a barrier stands on this side.
    pub fn has_barrier(&self) -> bool {
        self.barrier != [0.0; 2]
    }
}

impl Segment {
    /// The pose at the start of the centre line.
    pub fn start(&self) -> Pose {
        Pose { x: self.x, y: self.y, heading: self.heading }
    }

    /// The pose `along` the centre line and `offset` to the left of it, m.
    pub fn pose_at(&self, along: f64, offset: f64) -> Pose {
        self.start().advanced(along, self.curvature).shifted(0.0, offset)
    }

    /// The value `along` the segment, m, of a pair such as `left.width`. Beyond an end it is the end's.
    pub fn value_at(&self, [start, end]: [f64; 2], along: f64) -> f64 {
        start + (end - start) * (along / self.length).clamp(0.0, 1.0)
    }

    /// The number of chords that keep within `sag` of a line `offset` metres from the centre line.
    pub fn chords(&self, offset: f64, sag: f64) -> usize {
        let k = self.curvature.abs();
        (self.length * (k * (1.0 + k * offset) / (8.0 * sag)).sqrt()) as usize + 1
    }

    /// The lap distance `along` the segment, m; negative before the line in segment 0.
    pub fn distance_at(&self, along: f64) -> f64 {
        self.distance + along * (self.span / self.length)
    }

    /// How far a point is along the centre line and to the left of it, m, with the line extended
    /// beyond both ends. A turn passes a point once in every circle; this is the pass closest to `near`.
    pub fn project(&self, point: [f64; 2], near: f64) -> [f64; 2] {
        let [ahead, left] = self.start().relative(point);
        let k = self.curvature;
        if k == 0.0 {
            return [ahead, left];
        }
        let (sin, cos) = (ahead * k, 1.0 - left * k);
        let along = near + wrap_angle(atan2(sin, cos) - near * k) / k;
        // (1 − hypot) / k, rearranged so that nothing cancels when the radius is huge.
        let offset = (left * (1.0 + cos) - ahead * sin) / (1.0 + hypot(sin, cos));
        [along, offset]
    }
}

impl Obstacle {
    /// Its corners, anticlockwise.
    pub fn corners(&self) -> [[f64; 2]; 4] {
        let centre = Pose { x: self.x, y: self.y, heading: self.heading };
        [[0.5, -0.5], [0.5, 0.5], [-0.5, 0.5], [-0.5, -0.5]]
            .map(|[ahead, left]| centre.shifted(ahead * self.length, left * self.width).point())
    }
}

/// A whole track. [`abi::Track`](crate::abi::Track) says what its parts mean.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Track {
    /// The name, such as "brands".
    pub name: String,
    /// The length of a lap, m.
    pub length: f64,
    /// The number of segments on the main route, which come first in `segments`.
    pub main_count: usize,
    /// The segments of all routes.
    pub segments: Vec<Segment>,
    /// The alternative routes.
    pub routes: Vec<Route>,
    /// The obstacles.
    pub obstacles: Vec<Obstacle>,
    /// The pits, if there are any.
    pub pits: Option<Pits>,
}

impl Track {
    /// The segments of the main route.
    pub fn main(&self) -> &[Segment] {
        &self.segments[..self.main_count.min(self.segments.len())]
    }

    /// The segments of an alternative route.
    pub fn segments_of(&self, route: &Route) -> &[Segment] {
        &self.segments[route.first as usize..][..route.count as usize]
    }

    /// The index of the main route's segment at a lap distance, and how far along it that is, m.
    pub fn find(&self, distance: f64) -> (usize, f64) {
        let main = self.main();
        let start = main[0].distance;
        let distance = start + (distance - start).rem_euclid(self.length);
        let index = main.partition_point(|segment| segment.distance <= distance).max(1) - 1;
        (index, distance - main[index].distance)
    }

    /// The pose at a lap distance on the main route, `offset` metres left of the centre line.
    pub fn pose_at(&self, distance: f64, offset: f64) -> Pose {
        let (index, along) = self.find(distance);
        self.segments[index].pose_at(along, offset)
    }

    /// How far one must drive on from lap distance `from` to reach `to`, m.
    pub fn ahead(&self, from: f64, to: f64) -> f64 {
        (to - from).rem_euclid(self.length)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn projecting_undoes_placing_on_any_radius() {
        for curvature in [0.0, 1e-12, -1e-6, 0.02, -0.05] {
            let segment = Segment {
                x: 30.0,
                y: -8.0,
                heading: 2.0,
                length: 120.0,
                curvature,
                ..Segment::default()
            };
            for (along, offset) in [(-3.0, 1.0), (60.0, -7.0), (119.0, 9.0)] {
                let [found_along, found_offset] =
                    segment.project(segment.pose_at(along, offset).point(), along + 10.0);
                assert!((found_along - along).abs() < 1e-9, "{curvature}: {found_along}");
                assert!((found_offset - offset).abs() < 1e-9, "{curvature}: {found_offset}");
            }
        }
    }
}
