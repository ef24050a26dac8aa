//! Making the end of a road meet a given pose, by the smallest adjustment.
//!
//! Each piece may grow or shrink, and each bend may turn further or less far. Newton's method finds
//! the changes that close the gap with the least sum of squares, taken as shares and weighted by
//! length, so that it makes no difference how the road is cut into pieces.

use race_api::Pose;
use race_api::math::{exp, hypot, wrap_angle};
use race_sim::track::Piece;

/// How much more a change of angle costs than one of size, since it moves all the road after it.
const ANGLE_STIFFNESS: f64 = 100.0;
/// The largest change of a piece in one step, as a share, within which the linear model holds.
const LARGEST_STEP: f64 = 0.2;
/// No length or angle is multiplied or divided by more than this.
const LARGEST_FACTOR: f64 = 2.0;
const STEPS: usize = 40;

/// A movement of the road's end: x and y, m, and heading, rad.
type Motion = [f64; 3];

/// The piece that closing changed most.
pub(super) struct Adjustment {
    pub index: usize,
    /// The change in its length, radius or angle, as a share.
    pub share: f64,
}

/// The pose at the end of pieces that are laid from `start`.
pub(super) fn end_of(start: Pose, pieces: &[Piece]) -> Pose {
    pieces.iter().fold(start, |pose, piece| pose.advanced(piece.length, piece.curvature))
}

/// Adjusts pieces that are laid from `start` so that they end at `target`. If they are too far
/// from doing so, they are left as they were.
pub(super) fn close(pieces: &mut [Piece], start: Pose, target: Pose) -> Option<Adjustment> {
    let length: f64 = pieces.iter().map(|piece| piece.length).sum();
    // Each piece adds its rounding error.
    let rounding = 1e-15 * (100 + pieces.len()) as f64;
    let tolerance = rounding * (length + hypot(start.x, start.y));
    let mut adjusted = pieces.to_vec();
    for _ in 0..STEPS {
        let end = end_of(start, &adjusted);
        let gap = [target.x - end.x, target.y - end.y, wrap_angle(target.heading - end.heading)];
        if hypot(gap[0], gap[1]) <= tolerance && gap[2].abs() <= 100.0 * rounding {
            let adjustment = largest_change(pieces, &adjusted)?;
            pieces.copy_from_slice(&adjusted);
            return Some(adjustment);
        }
        step(&mut adjusted, start, end, gap);
    }
    None
}

fn step(pieces: &mut [Piece], start: Pose, end: Pose, gap: Motion) {
    let motions = motions(pieces, start, end);
    let weight = |piece: &Piece| [1.0 / piece.length, 1.0 / (ANGLE_STIFFNESS * piece.length)];
    // Tiny values on the diagonal avoid a division by zero if the end cannot move in some direction.
    let mut normal = [[1e-12, 0.0, 0.0], [0.0, 1e-12, 0.0], [0.0, 0.0, 1e-18]];
    for (piece, motions) in pieces.iter().zip(&motions) {
        for (motion, weight) in motions.iter().zip(weight(piece)) {
            for (row, factor) in normal.iter_mut().zip(motion) {
                *row = [0, 1, 2].map(|column| row[column] + weight * factor * motion[column]);
            }
        }
    }
    let multipliers = solve(normal, gap);
    let change = |(piece, motions): (&Piece, &[Motion; 2])| {
        [0, 1].map(|way| weight(piece)[way] * dot(motions[way], multipliers))
    };
    let changes: Vec<[f64; 2]> = pieces.iter().zip(&motions).map(change).collect();
    let largest = changes.as_flattened().iter().fold(LARGEST_STEP, |most, it| most.max(it.abs()));
    for (piece, change) in pieces.iter_mut().zip(changes) {
        let [size, angle] = change.map(|change| exp(change * LARGEST_STEP / largest));
        piece.length *= size * angle;
        piece.curvature /= size;
    }
}

/// For each piece, how the road's end moves as the piece grows, and as it turns further.
fn motions(pieces: &[Piece], mut pose: Pose, end: Pose) -> Vec<[Motion; 2]> {
    let of_piece = |piece: &Piece| {
        let from = pose;
        pose = from.advanced(piece.length, piece.curvature);
        let growing = [pose.x - from.x, pose.y - from.y, 0.0];
        let turn = piece.length * piece.curvature;
        let on = pose.shifted(if turn == 0.0 { 0.0 } else { piece.length }, 0.0);
        let turning = [
            on.x - pose.x - turn * (end.y - pose.y),
            on.y - pose.y + turn * (end.x - pose.x),
            turn,
        ];
        [growing, turning]
    };
    pieces.iter().map(of_piece).collect()
}

fn largest_change(before: &[Piece], after: &[Piece]) -> Option<Adjustment> {
    let mut largest = Adjustment { index: 0, share: 0.0 };
    for (index, (old, new)) in before.iter().zip(after).enumerate() {
        let length = new.length / old.length;
        let size = if old.curvature == 0.0 { length } else { old.curvature / new.curvature };
        for factor in [size, length / size] {
            if !(1.0 / LARGEST_FACTOR..=LARGEST_FACTOR).contains(&factor) {
                return None;
            }
            if (factor - 1.0).abs() > largest.share {
                largest = Adjustment { index, share: (factor - 1.0).abs() };
            }
        }
    }
    Some(largest)
}

fn dot(a: Motion, b: Motion) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

/// Cramer's rule, for a symmetric matrix.
fn solve([a, b, c]: [Motion; 3], right: Motion) -> Motion {
    let cross = |u: Motion, v: Motion| {
        [u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]]
    };
    let determinant = dot(a, cross(b, c));
    [cross(b, c), cross(c, a), cross(a, b)].map(|row| dot(row, right) / determinant)
}
