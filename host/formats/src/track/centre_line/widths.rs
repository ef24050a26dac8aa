//! Giving the arcs of a fit the widths of the points that they pass.

use super::Point;
use super::arcs::Arc;
use super::fit::Fit;
use crate::FileError;
use race_api::Side;
use race_sim::track::Piece;
use std::path::Path;

/// An arc is cut in two where its width would otherwise be wrong by more than this, m.
const TOLERANCE: f64 = 0.5;
/// The inside of a bend reaches this share of the way to its centre at most.
const INSIDE_SHARE: f64 = 0.9;
/// The least width of a side, m.
const MIN_WIDTH: f64 = 0.01;
/// The most narrowed bends that are named.
const MAX_WARNINGS: usize = 10;

/// The widths at a place along an arc.
#[derive(Clone, Copy)]
struct Sample {
    along: f64,
    widths: [f64; 2],
    line: usize,
}

/// The pieces of the road, and the line on which each starts.
pub(super) fn pieces(
    path: &Path,
    points: &[Point],
    fit: &Fit,
    warnings: &mut Vec<FileError>,
) -> (Vec<Piece>, Vec<usize>) {
    let (mut pieces, mut lines, mut narrowed) = (Vec::new(), Vec::new(), Vec::new());
    let (mut pose, mut first, count) = (fit.start, 0, fit.arcs.len());
    for (index, &(arc, last)) in fit.arcs.iter().enumerate() {
        let [before, after] = [index + count - 1, index + 1].map(|it| fit.arcs[it % count].0);
        let sample = |along, point: &Point, neighbour| {
            let widths = fitted(fitted(point.widths, arc), neighbour);
            Sample { along, widths, line: point.line }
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
            lines.push(pair[0].line);
        }
        narrowed.extend(narrowing(path, &points[first..=last], arc));
        (pose, first) = (arc.end(pose), last);
    }
    if narrowed.len() > MAX_WARNINGS {
        let more = narrowed.drain(MAX_WARNINGS..).count();
        narrowed.push(FileError::new(path, format_args!("{more} more bends are narrowed")));
    }
    warnings.append(&mut narrowed);
    (pieces, lines)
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
    (point.widths[side] > widest).then(|| FileError::at(path, point.line, cause))
}

/// The samples between which the widths change evenly, within the tolerance.
fn breakpoints(samples: &[Sample]) -> Vec<Sample> {
    const ANY_SLOPE: [[f64; 2]; 2] = [[f64::NEG_INFINITY, f64::INFINITY]; 2];
    let (mut kept, mut slopes) = (vec![samples[0]], ANY_SLOPE);
    for pair in samples.windows(2) {
        let slope = |from: &Sample, side: usize, error: f64| {
            (pair[1].widths[side] + error - from.widths[side]) / (pair[1].along - from.along)
        };
        let from = kept[kept.len() - 1];
        let strays = |side: usize| {
            let [least, most] = slopes[side];
            slope(&from, side, 0.0) < least || slope(&from, side, 0.0) > most
        };
        if strays(0) || strays(1) {
            kept.push(pair[0]);
            slopes = ANY_SLOPE;
        }
        let from = kept[kept.len() - 1];
        for (side, [least, most]) in slopes.iter_mut().enumerate() {
            *least = least.max(slope(&from, side, -TOLERANCE));
            *most = most.min(slope(&from, side, TOLERANCE));
        }
    }
    kept.extend(samples.last());
    kept
}

fn piece(from: Sample, to: Sample, curvature: f64) -> Piece {
    let [left, right] =
        [0, 1].map(|side| Side { width: [from.widths[side], to.widths[side]], ..Side::road(0.0) });
    Piece { left, right, ..Piece::road(to.along - from.along, curvature, 0.0) }
}
