//! Narrowing a road of an assumed width where two parts of it run side by side, as on the two sides
//! of one street.

use super::Point;
use super::fit::Fit;
use crate::FileError;
use crate::track::ground::{Ground, Patch};
use race_api::Track;
use std::path::Path;

/// What each side leaves free, m: a little over the error that the pieces' widths may have.
const MARGIN: f64 = 0.6;
/// No side is made narrower than this, m, so that a car still fits.
const MIN_SIDE: f64 = 2.1;
/// How fast a side widens again, m for each metre of road.
const TAPER: f64 = 0.05;
/// The most patches that are compared with one, which bounds the time.
const MAX_NEIGHBOURS: usize = 64;

/// Narrows the `points`, from which `track` was laid with `fit`, and warns if it did.
pub(super) fn narrow(
    path: &Path,
    track: &Track,
    fit: &Fit,
    points: &mut [Point],
) -> Option<FileError> {
    let ground = Ground::new(track);
    let room = room(&ground)?;
    let (mut along, mut first, mut narrowest) = (0.0, 0, (f64::INFINITY, 0));
    for &(arc, last) in &fit.arcs {
        for (index, point) in points.iter_mut().enumerate().take(last).skip(first) {
            let distance = along + arc.length * (index - first) as f64 / (last - first) as f64;
            let side = room[(distance / ground.step).round() as usize % room.len()];
            point.widths = point.widths.map(|width| width.min(side));
            if side < narrowest.0 {
                narrowest = (side, index);
            }
        }
        (along, first) = (along + arc.length, last);
    }
    points[points.len() - 1].widths = points[0].widths;
    let Point { widths: [left, right], place, .. } = points[narrowest.1];
    let cause = format!(
        "the road is narrowed where it would overlap itself, most of all here, to {:.1} m",
        left + right
    );
    Some(place.error(path, cause))
}

/// The widest that a side may be at each patch, m, if that is limited anywhere.
fn room(ground: &Ground) -> Option<Vec<f64>> {
    let gap = |patch: &Patch| {
        let others = ground.under(*patch).filter(|other| !ground.belong_together(patch, other));
        others.take(MAX_NEIGHBOURS).map(|other| patch.gap_to(other)).fold(f64::INFINITY, f64::min)
    };
    let mut room: Vec<_> = ground.patches.iter().map(gap).collect();
    for run in room.split_mut(|gap| gap.is_infinite()) {
        let is_crossing = run.iter().any(|gap| *gap <= ground.step);
        for gap in run {
            *gap = if is_crossing { f64::INFINITY } else { (*gap / 2.0 - MARGIN).max(MIN_SIDE) };
        }
    }
    let (count, mut nearby) = (room.len(), f64::INFINITY);
    for index in (0..2 * count).chain((0..2 * count).rev()) {
        nearby = (nearby + TAPER * ground.step).min(room[index % count]);
        room[index % count] = nearby;
    }
    nearby.is_finite().then_some(room)
}
