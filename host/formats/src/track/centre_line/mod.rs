//! Centre-line CSV: points of a closed line with the road's width at each, fitted with arcs.

mod arcs;
mod fit;
mod outline;
mod table;
mod widths;

use super::check::CAR_WIDTH;
use super::{Draft, Source, layout_for, pits};
use crate::FileError;
use fit::Fit;
use outline::Outline;
use std::path::Path;

/// How far the fit may be from a point, m. This is just under the promised 0.3 m, since the fit may be
/// a little further away between two points.
const TOLERANCE: f64 = 0.29;
/// These are tried in turn if the length of the fit is too far off, as it can be on a very short lap.
const TIGHTER_TOLERANCES: [f64; 2] = [0.2, 0.1];
/// How far the length of the fit may be from that of the line, as a share.
const LENGTH_TOLERANCE: f64 = 0.002;

/// A place on the centre line.
#[derive(Clone, Copy)]
struct Point {
    /// x and y, m.
    at: [f64; 2],
    /// To the left and the right edge, m.
    widths: [f64; 2],
    /// Its line in the file.
    line: usize,
}

pub(super) fn read(path: &Path, text: &str, scale: f64) -> Result<Draft, FileError> {
    if !(1e-6..=1e6).contains(&scale) {
        return Err(FileError::new(path, "the scale must be from 0.000001 to 1,000,000"));
    }
    let mut warnings = Vec::new();
    let outline = Outline::new(path, &table::read(path, text, scale, &mut warnings)?)?;
    if outline.points.iter().all(|point| point.widths[0] + point.widths[1] < CAR_WIDTH) {
        let cause = "the road is narrower than a car; for a model at 1:10, use `--scale 10`";
        warnings.push(FileError::new(path, cause));
    }
    let fit = fit_within_length(path, &outline, &mut warnings);
    let (pieces, lines) = widths::pieces(path, &outline.points, &fit, &mut warnings);
    let source = Source { pieces: vec![lines], ..Source::new(path) };
    let mut layout = layout_for(path, pieces);
    layout.start = fit.start;
    layout.pits = Some(pits::default_for(&source.build(layout.clone())?));
    Ok(Draft { layout, warnings, source })
}

fn fit_within_length(path: &Path, outline: &Outline, warnings: &mut Vec<FileError>) -> Fit {
    let excess = |fit: &Fit| fit.length() / outline.length - 1.0;
    let holds = |fit: &Fit| excess(fit).abs() <= LENGTH_TOLERANCE;
    let loosest = fit::fit(&outline.points, TOLERANCE);
    if holds(&loosest) {
        return loosest;
    }
    let mut tighter =
        TIGHTER_TOLERANCES.iter().map(|&tolerance| fit::fit(&outline.points, tolerance));
    tighter.find(holds).unwrap_or_else(|| {
        let percent = 100.0 * excess(&loosest);
        let cause =
            format!("the points are jagged: the lap differs from their length by {percent:.1}%");
        warnings.push(FileError::new(path, cause));
        loosest
    })
}
