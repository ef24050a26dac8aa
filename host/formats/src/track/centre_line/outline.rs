//! From a file's points to a closed line with points at a useful spacing.

use super::{Point, TOLERANCE};
use crate::FileError;
use race_api::math::atan2;
use std::ops::RangeInclusive;
use std::path::Path;

/// Points that are closer than this to the one before are dropped, m.
pub(super) const MIN_SPACING: f64 = 0.4;
/// Longer steps are divided, so that the fit holds between the file's points too, m.
const MAX_SPACING: f64 = 3.0;
/// The shortest and the longest lap, m.
const LENGTHS: RangeInclusive<f64> = 30.0..=200_000.0;
/// The step from the last point to the first may be this many times the longest other step.
const CLOSING_STEP: f64 = 2.5;
/// The cosine of the sharpest corner that is not taken for a mistake.
const SHARPEST: f64 = -0.9;
/// Points that are no further apart than this describe a bend fully, however tight it is, m.
const DENSE_SPACING: f64 = 6.0;

pub(super) struct Outline {
    /// The last is the first again.
    pub points: Vec<Point>,
    /// Along the points that it was made from, m.
    pub length: f64,
}

impl Outline {
    /// The straight steps between the points of a closed line.
    pub fn new(path: &Path, rows: &[Point]) -> Result<Outline, FileError> {
        let length = checked_length(path, rows)?;
        let mut corners = corners(rows);
        if let Some(spike) = spike(&corners) {
            return Err(doubles_back(path, spike));
        }
        corners.push(rows[0]);
        let mut points: Vec<_> = corners.windows(2).flat_map(|it| divided(it[0], it[1])).collect();
        points.push(Point { place: rows[rows.len() - 1].place, ..rows[0] });
        Ok(Outline { points, length })
    }
}

pub(super) fn steps(points: &[Point]) -> impl Iterator<Item = f64> {
    points.windows(2).map(|pair| pair[0].distance(&pair[1]))
}

/// From the last point to the first, m.
pub(super) fn gap(points: &[Point]) -> f64 {
    points.last().map_or(0.0, |last| last.distance(&points[0]))
}

/// Whether the way from the last point to the first is a step like the others.
pub(super) fn is_closed(points: &[Point]) -> bool {
    gap(points) <= MAX_SPACING.max(CLOSING_STEP * steps(points).fold(0.0, f64::max))
}

pub(super) fn check_closed(path: &Path, rows: &[Point]) -> Result<(), FileError> {
    let [_, _, .., last] = rows else {
        return Err(FileError::new(path, "a centre line needs at least three points"));
    };
    if is_closed(rows) {
        return Ok(());
    }
    let cause = format!(
        "the line is open: it ends here, {:.1} m from its start; add the points that lead back",
        gap(rows)
    );
    Err(last.place.error(path, cause))
}

/// The length of a closed line, m, if a lap may have it.
pub(super) fn checked_length(path: &Path, points: &[Point]) -> Result<f64, FileError> {
    let length = steps(points).sum::<f64>() + gap(points);
    if LENGTHS.contains(&length) {
        return Ok(length);
    }
    let cause = format!(
        "the line is {length:.1} m long, and must be from 30 m to 200 km; for a model, or a unit \
         other than metres, use `--scale`"
    );
    Err(FileError::new(path, cause))
}

/// The index of the first point, and of each that is `spacing` or more from the last one taken.
pub(super) fn spaced(points: &[Point], spacing: f64) -> Vec<usize> {
    let mut indices: Vec<_> = (0..points.len()).collect();
    indices.dedup_by(|next, kept| points[*kept].distance(&points[*next]) < spacing);
    indices
}

/// As [`spaced`], and without the last points if they are that near to the first.
pub(super) fn spaced_round(points: &[Point], spacing: f64) -> Vec<usize> {
    let mut indices = spaced(points, spacing);
    let is_at_start = |last: &mut usize| *last > 0 && points[*last].distance(&points[0]) < spacing;
    while indices.pop_if(is_at_start).is_some() {}
    indices
}

fn corners(rows: &[Point]) -> Vec<Point> {
    spaced_round(rows, MIN_SPACING).into_iter().map(|index| rows[index]).collect()
}

/// The angle by which a line turns at `b`, rad, positive to the left.
pub(super) fn turn([a, b, c]: [[f64; 2]; 3]) -> f64 {
    let (before, after) = ([b[0] - a[0], b[1] - a[1]], [c[0] - b[0], c[1] - b[1]]);
    atan2(before[0] * after[1] - before[1] * after[0], before[0] * after[0] + before[1] * after[1])
}

/// An item of a closed line, with the one before it and the one after it.
pub(super) fn around<T: Copy>(items: &[T], index: usize) -> [T; 3] {
    let count = items.len();
    [items[(index + count - 1) % count], items[index % count], items[(index + 1) % count]]
}

/// Whether some bend has its points so far apart that no arc passes within the tolerance of both
/// the points and the straight steps between them.
pub(super) fn is_sparse(rows: &[Point]) -> bool {
    let corners = corners(rows);
    (0..corners.len()).map(|index| around(&corners, index)).any(|[a, b, c]| {
        let step = a.distance(&b).min(b.distance(&c));
        step > DENSE_SPACING && step * turn([a.at, b.at, c.at]).abs() / 8.0 > 2.0 * TOLERANCE
    })
}

pub(super) fn turns_back([a, b, c]: [Point; 3]) -> bool {
    let dot: f64 = (0..2).map(|i| (b.at[i] - a.at[i]) * (c.at[i] - b.at[i])).sum();
    dot < SHARPEST * a.distance(&b) * b.distance(&c)
}

pub(super) fn doubles_back(path: &Path, point: &Point) -> FileError {
    point
        .place
        .error(path, "the line doubles back here; check this point and the order of the points")
}

fn spike(corners: &[Point]) -> Option<&Point> {
    let is_spike = |&index: &usize| corners.len() < 3 || turns_back(around(corners, index));
    (0..corners.len()).find(is_spike).map(|index| &corners[index])
}

/// `from`, and the points that are needed on the way to `to`.
fn divided(from: Point, to: Point) -> impl Iterator<Item = Point> {
    let parts = (from.distance(&to) / MAX_SPACING).ceil();
    (0..parts as usize).map(move |part| {
        let between =
            |a: [f64; 2], b: [f64; 2]| [0, 1].map(|i| a[i] + (b[i] - a[i]) * part as f64 / parts);
        Point { at: between(from.at, to.at), widths: between(from.widths, to.widths), ..from }
    })
}
