//! From a file's points to a closed line with points at a useful spacing.

use super::Point;
use crate::FileError;
use race_api::math::hypot;
use std::ops::RangeInclusive;
use std::path::Path;

/// Points that are closer than this to the one before are dropped, m.
const MIN_SPACING: f64 = 0.4;
/// Longer steps are divided, so that the fit holds between the file's points too, m.
const MAX_SPACING: f64 = 3.0;
/// The shortest and the longest lap, m.
const LENGTHS: RangeInclusive<f64> = 30.0..=200_000.0;
/// The step from the last point to the first may be this many times the longest other step.
const CLOSING_STEP: f64 = 2.5;
/// The cosine of the sharpest corner that is not taken for a mistake.
const SHARPEST: f64 = -0.9;

pub(super) struct Outline {
    /// The last is the first again.
    pub points: Vec<Point>,
    /// Along the file's points, m.
    pub length: f64,
}

impl Outline {
    pub fn new(path: &Path, rows: &[Point]) -> Result<Outline, FileError> {
        if rows.len() < 3 {
            let cause = "a centre line needs at least three rows of x, y and the widths";
            return Err(FileError::new(path, cause));
        }
        let (first, last) = (rows[0], rows[rows.len() - 1]);
        let steps = || rows.windows(2).map(|pair| distance(&pair[0], &pair[1]));
        let gap = distance(&last, &first);
        if gap > MAX_SPACING.max(CLOSING_STEP * steps().fold(0.0, f64::max)) {
            let cause = format!(
                "the line is open: it ends here, at ({:.1}, {:.1}), {gap:.1} m from its start on line {}; \
                 add the points that lead back",
                last.at[0], last.at[1], first.line
            );
            return Err(FileError::at(path, last.line, cause));
        }
        let length = steps().sum::<f64>() + gap;
        if !LENGTHS.contains(&length) {
            let cause = format!(
                "the line is {length:.1} m long, and must be from 30 m to 200 km; if x and y are \
                 not in metres, use `--scale`"
            );
            return Err(FileError::new(path, cause));
        }
        let corners = thinned(rows);
        if let Some(spike) = spike(&corners) {
            let cause = "the line doubles back here; check this point and the order of the rows";
            return Err(FileError::at(path, spike.line, cause));
        }
        let mut points: Vec<_> = corners.windows(2).flat_map(|it| divided(it[0], it[1])).collect();
        points.push(Point { line: last.line, ..first });
        Ok(Outline { points, length })
    }
}

fn distance(a: &Point, b: &Point) -> f64 {
    hypot(b.at[0] - a.at[0], b.at[1] - a.at[1])
}

/// The points that are far enough apart, with the first again at the end.
fn thinned(rows: &[Point]) -> Vec<Point> {
    let mut points = rows.to_vec();
    points.dedup_by(|next, kept| distance(kept, next) < MIN_SPACING);
    while points.len() > 1 && points.pop_if(|last| distance(last, &rows[0]) < MIN_SPACING).is_some()
    {
    }
    points.push(rows[0]);
    points
}

fn spike(points: &[Point]) -> Option<&Point> {
    let count = points.len() - 1;
    if count < 3 {
        return points.first();
    }
    let turns_back = |&index: &usize| {
        let [a, b, c] = [index + count - 1, index, index + 1].map(|index| &points[index % count]);
        let dot: f64 = (0..2).map(|i| (b.at[i] - a.at[i]) * (c.at[i] - b.at[i])).sum();
        dot < SHARPEST * distance(a, b) * distance(b, c)
    };
    (0..count).find(turns_back).map(|index| &points[index])
}

/// `from`, and the points that are needed on the way to `to`.
fn divided(from: Point, to: Point) -> impl Iterator<Item = Point> {
    let parts = (distance(&from, &to) / MAX_SPACING).ceil();
    (0..parts as usize).map(move |part| {
        let between =
            |a: [f64; 2], b: [f64; 2]| [0, 1].map(|i| a[i] + (b[i] - a[i]) * part as f64 / parts);
        Point { at: between(from.at, to.at), widths: between(from.widths, to.widths), ..from }
    })
}
