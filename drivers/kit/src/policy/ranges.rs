//! Range finders at any angle, which see the edges of the road, obstacles and cars.

use super::Scene;
use super::road::Road;
use race_api::abi::RANGE_LIMIT;
use race_api::math::sin_cos;
use race_api::plane::cross;
use race_api::{Pose, RoadPoint, View};

/// A thing is looked for if its lap distance is within this many times the furthest range. Further
/// ones are on other parts of the track, which may cross this one on a bridge.
const LAP_REACH: f64 = 1.5;

/// Rays from the car's centre, each with the distance to the nearest thing found so far.
pub struct Rays<'a> {
    nose: Pose,
    /// Unit vectors from the nose.
    directions: &'a [[f64; 2]],
    limit: f64,
    pub ranges: Vec<f64>,
}

impl<'a> Rays<'a> {
    /// Rays that end at the edges of the road. Off the road they are all 0.
    ///
    /// # Panics
    /// If the road is a track, and the scene lacks its edges.
    pub fn to_edges(directions: &'a [[f64; 2]], road: &Road, scene: &Scene, now: &View) -> Self {
        let nose = Pose { x: now.x, y: now.y, heading: now.heading + now.alpha };
        let (Road::Track(_, sight) | Road::Points(_, sight)) = *road;
        let limit = sight.min(RANGE_LIMIT);
        let mut rays = Rays { nose, directions, limit, ranges: vec![limit; directions.len()] };
        match road {
            _ if now.to_left.min(now.to_right) < 0.0 => rays.ranges.fill(0.0),
            Road::Track(track, _) => {
                let edges = scene.edges.expect("a scene for range finders has the track's edges");
                let (segment, (sin, cos)) = (now.segment as usize, sin_cos(nose.heading));
                let place = (segment, track.segments[segment].length - now.to_end);
                for (range, &ray) in rays.ranges.iter_mut().zip(directions) {
                    [*range] = edges.ranges_along([ray], place, nose.point(), [cos, sin], limit);
                }
            }
            Road::Points(points, _) => rays.stop_at_edges(points.clone()),
        }
        rays
    }

    /// Shortens the rays that meet an obstacle or another car.
    pub fn stop_at_solids(&mut self, road: &Road, scene: &Scene, now: &View) {
        let reach = LAP_REACH * self.limit;
        let is_near = |distance: f64| scene.gap(now.distance, distance).abs() < reach;
        match road {
            Road::Track(track, _) => {
                for it in track.obstacles.iter().filter(|it| is_near(it.distance)) {
                    let centre = Pose { x: it.x, y: it.y, heading: it.heading };
                    self.stop_at_box(centre, [it.length, it.width]);
                }
            }
            Road::Points(points, _) => {
                points.clone().for_each(|point| self.stop_at_obstruction(point));
            }
        }
        for car in scene.rivals(now).filter(|car| is_near(car.distance)) {
            self.stop_at_box(
                Pose { x: car.x, y: car.y, heading: car.yaw },
                [car.length, car.width],
            );
        }
    }

    fn stop_at_edges<'p>(&mut self, mut points: impl Iterator<Item = &'p RoadPoint>) {
        let Some(first) = points.next() else { return };
        let nose = self.nose;
        let edges = |point: &RoadPoint, ahead: f64| {
            let centre = centre_of(point);
            [point.to_left, -point.to_right]
                .map(|to| nose.relative(centre.shifted(ahead, to).point()))
        };
        // The road behind is out of sight, and is taken to be straight.
        let mut last = edges(first, -self.limit);
        for next in [first].into_iter().chain(points).map(|point| edges(point, 0.0)) {
            self.stop_at_line(last[0], next[0]);
            self.stop_at_line(last[1], next[1]);
            last = next;
        }
    }

    fn stop_at_obstruction(&mut self, point: &RoadPoint) {
        let ([right, left], [gap_right, gap_left]) = (point.blocked, point.opening);
        let walls = match gap_right < gap_left {
            true => [[right, gap_right], [gap_left, left]],
            false => [[right, left], [0.0; 2]],
        };
        for wall in walls.into_iter().filter(|[right, left]| right < left) {
            let [from, to] = wall.map(|offset| centre_of(point).shifted(0.0, offset).point());
            self.stop_at_line(self.nose.relative(from), self.nose.relative(to));
        }
    }

    fn stop_at_box(&mut self, centre: Pose, [length, width]: [f64; 2]) {
        let ([x, y], (sin, cos)) =
            (self.nose.relative(centre.point()), sin_cos(centre.heading - self.nose.heading));
        let corners = [[0.5, -0.5], [0.5, 0.5], [-0.5, 0.5], [-0.5, -0.5]].map(|[ahead, left]| {
            let (ahead, left) = (ahead * length, left * width);
            [x + ahead * cos - left * sin, y + ahead * sin + left * cos]
        });
        // A ray that meets a box crosses a side that faces the car.
        for side in 0..4 {
            let (from, to) = (corners[side], corners[(side + 1) % 4]);
            if cross(from, to) < 0.0 {
                self.stop_at_line(from, to);
            }
        }
    }

    /// The line's ends are given ahead of the car and to its left.
    fn stop_at_line(&mut self, from: [f64; 2], to: [f64; 2]) {
        let area = cross(from, to);
        for (range, &ray) in self.ranges.iter_mut().zip(self.directions) {
            let (first, second) = (cross(ray, from), cross(ray, to));
            if (first > 0.0) != (second > 0.0) {
                let distance = area / (second - first);
                if distance >= 0.0 && distance < *range {
                    *range = distance;
                }
            }
        }
    }
}

fn centre_of(point: &RoadPoint) -> Pose {
    Pose { x: point.x, y: point.y, heading: point.heading }
}
