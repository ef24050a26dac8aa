//! Contact between a car and the walls that barriers and obstacles are made of.

use crate::collision::Body;
use crate::plane::{between, cross, dot, length, moved};
use crate::track::{REACH, Wall, Walls};

/// The share of its speed into a wall with which a car comes back.
const REBOUND: f64 = 0.2;
/// The friction coefficient of a car against a wall.
const WALL_FRICTION: f64 = 0.3;
/// The most substeps in a tick, which is enough for 1,000 m/s in the narrowest car.
const MAX_SUBSTEPS: usize = 512;

/// A circle in which a car's centre is too far from every wall to touch one. It lasts for some ticks,
/// and saves looking at the walls in each.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ClearZone {
    centre: [f64; 2],
    radius_squared: f64,
}

impl ClearZone {
    /// The circle around a car. It is 1 mm smaller than it could be, so that rounding cannot matter.
    pub fn around(walls: &Walls, body: &Body) -> ClearZone {
        let squares = walls.near(body.position).map(|wall| {
            let (_, away) = nearest_place(wall, body.position);
            dot(away, away)
        });
        let nearest = squares.fold(REACH * REACH, f64::min).sqrt();
        let radius = (nearest - length(body.half_size) - 1e-3).max(0.0);
        ClearZone { centre: body.position, radius_squared: radius * radius }
    }

    /// Whether a straight path stays within it.
    pub fn holds(&self, path: [[f64; 2]; 2]) -> bool {
        let mut ends = path.into_iter().map(|end| between(self.centre, end));
        ends.all(|out| dot(out, out) < self.radius_squared)
    }
}

/// How far along a wall a point is, as a share of its length, and the way from the wall to the point.
fn nearest_place([from, to]: Wall, point: [f64; 2]) -> (f64, [f64; 2]) {
    let line = between(from, to);
    let share = dot(between(from, point), line) / dot(line, line);
    (share, between(moved(from, line, share.clamp(0.0, 1.0)), point))
}

/// Takes a car from where it started the tick towards where it would have ended it, in substeps too
/// short to step over a wall. If it touches one, returns its greatest speed into one, m/s.
pub(crate) fn sweep(walls: &Walls, start: [f64; 2], body: &mut Body) -> Option<f64> {
    let (end, path) = (body.position, between(start, body.position));
    let count = ((length(path) / (0.8 * body.half_size[1])) as usize + 1).min(MAX_SUBSTEPS);
    let mut substep = path.map(|part| part / count as f64);
    let mut hardest = None;
    body.position = start;
    for _ in 0..count {
        let before = body.position;
        body.position = moved(before, substep, 1.0);
        let near = walls.near(body.position);
        for wall in near.clone() {
            if let Some(normal) = push_out(wall, body) {
                hardest = Some(rebound(body, normal).max(hardest.unwrap_or(0.0)));
                substep = moved(substep, normal, -dot(substep, normal).min(0.0));
            }
        }
        // Wedged between two walls, it could be pushed by one through the other.
        if hardest.is_some() && near.clone().any(|wall| crosses(wall, before, body.position)) {
            (body.position, body.velocity) = (before, [0.0; 2]);
            break;
        }
    }
    if hardest.is_none() {
        body.position = end;
    }
    hardest
}

/// Moves a car clear of a wall that it overlaps, and returns the direction in which it did.
fn push_out(wall: Wall, body: &mut Body) -> Option<[f64; 2]> {
    let (share, away) = nearest_place(wall, body.position);
    if dot(away, away) >= dot(body.half_size, body.half_size) {
        return None;
    }
    let distance = length(away);
    let normal =
        if distance > 0.0 { away.map(|part| part / distance) } else { body.nose.map(|part| -part) };
    let (cos, sin) = (dot(normal, body.nose).abs(), cross(normal, body.nose).abs());
    let [half_length, half_width] = body.half_size;
    // A corner of the car meets the face of a wall, and the end of a wall meets the side of the car.
    let reach = match (0.0..=1.0).contains(&share) {
        true => half_length * cos + half_width * sin,
        false => (half_length / cos).min(half_width / sin),
    };
    (distance < reach).then(|| {
        body.position = moved(body.position, normal, reach - distance);
        normal
    })
}

/// Bounces a car off a wall, and returns the speed at which it met it, m/s.
fn rebound(body: &mut Body, normal: [f64; 2]) -> f64 {
    let impact = (-dot(body.velocity, normal)).max(0.0);
    let (tangent, change) = ([-normal[1], normal[0]], (1.0 + REBOUND) * impact);
    let scraped =
        dot(body.velocity, tangent).clamp(-WALL_FRICTION * change, WALL_FRICTION * change);
    body.velocity = moved(moved(body.velocity, normal, change), tangent, -scraped);
    impact
}

fn crosses([from, to]: Wall, start: [f64; 2], end: [f64; 2]) -> bool {
    let straddles = |a, b, c, d| {
        cross(between(a, b), between(a, c)) * cross(between(a, b), between(a, d)) <= 0.0
    };
    start != end && straddles(from, to, start, end) && straddles(start, end, from, to)
}

#[cfg(test)]
mod tests {
    use super::*;
    use race_api::{Obstacle, Track};

    #[test]
    fn a_clear_zone_ends_where_a_corner_of_the_car_could_touch() {
        let obstacles = vec![Obstacle { x: 10.0, length: 2.0, width: 40.0, ..Obstacle::default() }];
        let walls = Walls::new(&Track { obstacles, ..Track::default() }).unwrap();
        let (nose, half_size) = ([1.0, 0.0], [4.0, 3.0]);
        let around = |position| {
            ClearZone::around(&walls, &Body { position, velocity: [0.0; 2], nose, half_size })
        };
        // The wall is 9 m away, and a corner 5 m from the centre.
        assert!(around([0.0; 2]).holds([[-3.9, 0.0], [3.9, 0.0]]));
        assert!(!around([0.0; 2]).holds([[0.0; 2], [4.0, 0.0]]));
        assert!(!around([4.5, 0.0]).holds([[4.5, 0.0]; 2]));
        // Walls beyond reach are unknown, so they may be just there.
        assert!(!around([-90.0, 0.0]).holds([[-90.0, 0.0], [-90.0 + REACH - 5.0, 0.0]]));
    }
}
