//! Contact between a car and the walls that barriers and obstacles are made of.

use crate::collision::Body;
use crate::plane::{between, cross, dot, length, moved};
use crate::track::{Wall, Walls};

/// The share of its speed into a wall with which a car comes back.
const REBOUND: f64 = 0.2;
/// The friction coefficient of a car against a wall.
const SCRAPE: f64 = 0.3;
/// The most strides in a tick, which is enough for 1,000 m/s in the narrowest car.
const MAX_STRIDES: usize = 512;

/// Takes a car from where it started the tick towards where it would have ended it, in strides too
/// short to step over a wall. If it touches one, returns its greatest speed into one, m/s.
pub(crate) fn sweep(walls: &Walls, start: [f64; 2], body: &mut Body) -> Option<f64> {
    let (end, path) = (body.position, between(start, body.position));
    let count = ((length(path) / (0.8 * body.half_size[1])) as usize + 1).min(MAX_STRIDES);
    let mut stride = path.map(|part| part / count as f64);
    let mut hardest = None;
    body.position = start;
    for _ in 0..count {
        let before = body.position;
        body.position = moved(before, stride, 1.0);
        let near = walls.near(body.position);
        for wall in near.clone() {
            if let Some(normal) = push_out(wall, body) {
                hardest = Some(rebound(body, normal).max(hardest.unwrap_or(0.0)));
                stride = moved(stride, normal, -dot(stride, normal).min(0.0));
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
fn push_out([from, to]: Wall, body: &mut Body) -> Option<[f64; 2]> {
    let line = between(from, to);
    let share = dot(between(from, body.position), line) / dot(line, line);
    let away = between(moved(from, line, share.clamp(0.0, 1.0)), body.position);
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
    let scraped = dot(body.velocity, tangent).clamp(-SCRAPE * change, SCRAPE * change);
    body.velocity = moved(moved(body.velocity, normal, change), tangent, -scraped);
    impact
}

fn crosses([from, to]: Wall, start: [f64; 2], end: [f64; 2]) -> bool {
    let straddles = |a, b, c, d| {
        cross(between(a, b), between(a, c)) * cross(between(a, b), between(a, d)) <= 0.0
    };
    start != end && straddles(from, to, start, end) && straddles(start, end, from, to)
}
