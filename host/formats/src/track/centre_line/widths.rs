//! Giving the arcs of a fit the widths and heights of the points that they pass.

use super::arcs::Arc;
use super::fit::Fit;
use super::{Place, Point};
use crate::FileError;
use race_api::Side;
use race_sim::track::Piece;
use std::path::Path;

/// An arc is cut in two where its left width, right width or height would otherwise be wrong by more
/// than these, m.
const TOLERANCES: [f64; 3] = [0.5, 0.5, 0.02];
/// The inside of a bend reaches this share of the way to its centre at most.
const INSIDE_SHARE: f64 = 0.9;
/// The least width of a side, m.
const MIN_WIDTH: f64 = 0.01;
/// The most narrowed bends that are named.
const MAX_WARNINGS: usize = 10;

/// The road at a place along an arc.
#[derive(Clone, Copy)]
struct Sample {
    along: f64,
    /// The left width, the right width and the height, m.
    values: [f64; 3],
    place: Place,
}

/// The pieces of the road, and the place in the file at which each starts.
pub(super) fn pieces(
    path: &Path,
    points: &[Point],
    fit: &Fit,
    warnings: &mut Vec<FileError>,
) -> (Vec<Piece>, Vec<Place>) {
    let (mut pieces, mut places, mut narrowed) = (Vec::new(), Vec::new(), Vec::new());
    let (mut pose, mut first, count) = (fit.start, 0, fit.arcs.len());
    for (index, &(arc, last)) in fit.arcs.iter().enumerate() {
        let [before, after] = [index + count - 1, index + 1].map(|it| fit.arcs[it % count].0);
        let sample = |along, point: &Point, neighbour| {
            let [left, right] = fitted(fitted(point.widths, arc), neighbour);
            Sample { along, values: [left, right, point.height.unwrap_or(0.0)], place: point.place }
        };
        let inner = points[first..last]
            .iter()
            .skip(1)
            .map(|point| sample(Arc::past(pose, arc.curvature, point.at).length, point, arc));
        let mut samples = vec![sample(0.0, &points[first], before)];
        samples.extend(inner.filter(|it| (0.1..arc.length - 0.1).contains(&it.along)));
        samples.dedup_by(|next, kept| next.along < kept.along + 0.1 && kept.along > 0.0);
        samples.push(sample(arc.length, &points[last], after));
        for pair in breakpoints(&samples).windows(2) {
            pieces.push(piece(pair[0], pair[1], arc.curvature));
            places.push(pair[0].place);
        }
        narrowed.extend(narrowing(path, &points[first..=last], arc));
        (pose, first) = (arc.end(pose), last);
    }
    if narrowed.len() > MAX_WARNINGS {
        let more = narrowed.drain(MAX_WARNINGS..).count();
        narrowed.push(FileError::new(path, format_args!("{more} more bends are narrowed")));
    }
    warnings.append(&mut narrowed);
    (pieces, places)
}

/// The side of a bend's inside, 0 left or 1 right, and the widest that it may be, m.
fn inside(arc: Arc) -> (usize, f64) {
    (usize::from(arc.curvature < 0.0), INSIDE_SHARE / arc.curvature.abs())
}

/// Widths that fit an arc, in whole millimetres.
fn fitted(mut widths: [f64; 2], arc: Arc) -> [f64; 2] {
    let (side, widest) = inside(arc);
    widths[side] = widths[side].min(widest);
    widths.map(|width| ((width * 1000.0).round() / 1000.0).max(MIN_WIDTH))
}

fn narrowing(path: &Path, points: &[Point], arc: Arc) -> Option<FileError> {
    let (side, widest) = inside(arc);
    let point = points.iter().max_by(|a, b| a.widths[side].total_cmp(&b.widths[side]))?;
    let cause = format!(
        "a bend of radius {:.1} m is tighter than the road is wide, so its inside is narrowed from \
         {:.1} m to {widest:.1} m",
        1.0 / arc.curvature.abs(),
        point.widths[side]
    );
    (point.widths[side] > widest).then(|| point.place.error(path, cause))
}

/// The samples between which the values change evenly, within the tolerances.
fn breakpoints(samples: &[Sample]) -> Vec<Sample> {
    const ANY_SLOPE: [[f64; 2]; 3] = [[f64::NEG_INFINITY, f64::INFINITY]; 3];
    let (mut kept, mut slopes) = (vec![samples[0]], ANY_SLOPE);
    for pair in samples.windows(2) {
        let slope = |from: &Sample, value: usize, error: f64| {
            (pair[1].values[value] + error - from.values[value]) / (pair[1].along - from.along)
        };
        let from = kept[kept.len() - 1];
        let strays = |value: usize| {
            let [least, most] = slopes[value];
            slope(&from, value, 0.0) < least || slope(&from, value, 0.0) > most
        };
        if (0..TOLERANCES.len()).any(strays) {
            kept.push(pair[0]);
            slopes = ANY_SLOPE;
        }
        let from = kept[kept.len() - 1];
        for (value, [least, most]) in slopes.iter_mut().enumerate() {
            *least = least.max(slope(&from, value, -TOLERANCES[value]));
            *most = most.min(slope(&from, value, TOLERANCES[value]));
        }
    }
    kept.extend(samples.last());
    kept
}

fn piece(from: Sample, to: Sample, curvature: f64) -> Piece {
    let [left, right, height] = [0, 1, 2].map(|value| [from.values[value], to.values[value]]);
    let [left, right] = [left, right].map(|width| Side { width, ..Side::road(0.0) });
    Piece { left, right, height, ..Piece::road(to.along - from.along, curvature, 0.0) }
}
