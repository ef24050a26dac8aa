//! Contact between two cars.

use crate::plane::{between, cross, dot, length, moved};
use race_api::math::{Real, exp};
use race_api::units::FOOT;

/// A car as a moving rectangle.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Body {
    pub position: [f64; 2],
    pub velocity: [f64; 2],
    /// The direction of its length, as a unit vector.
    pub nose: [f64; 2],
    /// Half its length and half its width, m.
    pub half_size: [f64; 2],
}

/// The share of a closing speed, m/s, with which cars bounce apart.
#[inline(always)]
fn bounce(closing: f64) -> f64 {
    exp(-closing / (200.0 * FOOT))
}

/// The damage points of an impact, m/s: the faster car takes a half, and the slower a quarter.
#[inline(always)]
pub(crate) fn severity(closing: f64) -> f64 {
    let absorbed = closing / FOOT * (1.0 - bounce(closing));
    (100.0 * absorbed * absorbed - 10.0).max(0.0)
}

/// How far apart the centres must be along the unit vector `line` for one of `a`'s axes to part them.
#[inline(always)]
fn clearance(a: &Body, b: &Body, line: [f64; 2]) -> f64 {
    let (cos, sin) = (dot(a.nose, b.nose).abs(), cross(a.nose, b.nose).abs());
    let lengthways = a.half_size[0] + b.half_size[0] * cos + b.half_size[1] * sin;
    let sideways = a.half_size[1] + b.half_size[0] * sin + b.half_size[1] * cos;
    (lengthways / dot(a.nose, line).abs()).at_most(sideways / cross(a.nose, line).abs())
}

/// Moves two overlapping cars apart, and bounces them if they are closing. Returns the closing
/// speed, m/s, which is 0 if they were already parting, or nothing if they do not overlap.
#[inline(always)]
pub(crate) fn resolve(faster: &mut Body, slower: &mut Body) -> Option<f64> {
    let apart = between(faster.position, slower.position);
    let distance = length(apart);
    let line = if distance > 0.0 { apart.map(|part| part / distance) } else { faster.nose };
    let overlap =
        clearance(faster, slower, line).at_most(clearance(slower, faster, line)) - distance;
    if overlap <= 0.0 {
        return None;
    }
    faster.position = moved(faster.position, line, -overlap / 2.0);
    slower.position = moved(slower.position, line, overlap / 2.0);

    let closing = dot(between(slower.velocity, faster.velocity), line);
    if closing <= 0.0 {
        return Some(0.0);
    }
    let exchanged = closing * (1.0 + bounce(closing)) / 2.0;
    let across = [-line[1], line[0]];
    let scraped = 0.01 * dot(faster.velocity, across);
    faster.velocity = moved(moved(faster.velocity, line, -exchanged), across, -scraped);
    slower.velocity = moved(slower.velocity, line, exchanged);
    Some(closing)
}
