//! Tracks that are given as points of a closed line: tables, maps and GPS traces.
//!
//! A reader makes a [`Line`], of which one lap is taken. Points that are close together and exact are
//! fitted with arcs as they stand. Any others are first replaced with a smooth curve.

mod arcs;
mod clearance;
mod columns;
mod fit;
mod geojson;
mod gpx;
mod heights;
mod laps;
mod least_squares;
mod map;
mod noise;
mod outline;
mod projection;
mod smooth;
mod table;
mod widths;
mod write;

pub(super) use table::starts_with_header;
pub(super) use write::{HEADER, write};

use super::check::CAR_WIDTH;
use super::{Draft, Options, Source, layout_for, pits};
use crate::FileError;
use fit::Fit;
use outline::Outline;
use race_api::math::hypot;
use race_sim::track::Layout;
use std::fmt::Display;
use std::path::Path;

/// How far the fit may be from a point, m. This is just under the promised 0.3 m, since the fit may be
/// a little further away between two points.
const TOLERANCE: f64 = 0.29;
/// These are tried in turn if the length of the fit is too far off, as it can be on a very short lap.
const TIGHTER_TOLERANCES: [f64; 2] = [0.2, 0.1];
/// How far the length of the fit may be from that of the line, as a share.
const LENGTH_TOLERANCE: f64 = 0.002;
/// The width of the road if nothing gives it, m.
const DEFAULT_WIDTH: f64 = 12.0;
/// Noise below the first of these fits within the tolerance, and noise above the second never does, m.
const BORDERLINE_NOISE: [f64; 2] = [0.15, 0.5];
/// A fit has false bends if it bends this many times as much as the smooth curve: in all, and at its
/// tightest.
const FALSE_BENDS: [f64; 2] = [1.25, 1.5];

/// The kinds of file that hold a line.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Table,
    GeoJson,
    Gpx,
}

/// Where a point is in its file. Both count from 1.
#[derive(Clone, Copy)]
enum Place {
    Line(usize),
    /// Its number in a line of a map.
    Point(usize),
}

impl Place {
    fn error(self, path: &Path, cause: impl Display) -> FileError {
        match self {
            Place::Line(line) => FileError::at(path, line, cause),
            Place::Point(number) => FileError::new(path, format_args!("point {number}: {cause}")),
        }
    }

    fn line(self) -> Option<usize> {
        match self {
            Place::Line(line) => Some(line),
            Place::Point(_) => None,
        }
    }
}

/// A place on the centre line.
#[derive(Clone, Copy)]
struct Point {
    /// x and y, m. Until a map is projected, longitude and latitude in degrees.
    at: [f64; 2],
    /// To the left and the right edge, m.
    widths: [f64; 2],
    /// m.
    height: Option<f64>,
    place: Place,
}

impl Point {
    fn distance(&self, other: &Point) -> f64 {
        distance(self.at, other.at)
    }
}

fn distance(a: [f64; 2], b: [f64; 2]) -> f64 {
    hypot(b[0] - a[0], b[1] - a[1])
}

/// The value a `share` of the way from `a` to `b`.
fn between(a: [f64; 2], b: [f64; 2], share: f64) -> [f64; 2] {
    [a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share]
}

/// What a file holds, in metres.
struct Line {
    points: Vec<Point>,
    /// Whether the file gave the points' widths.
    has_widths: bool,
    /// Whether it gave longitude and latitude.
    is_map: bool,
}

/// The arcs of a road, and the points that they were fitted to.
struct Road {
    /// The last is the first again.
    points: Vec<Point>,
    fit: Fit,
    is_smoothed: bool,
    warnings: Vec<FileError>,
}

pub(super) fn read(
    path: &Path,
    text: &str,
    kind: Kind,
    options: &Options,
) -> Result<Draft, FileError> {
    if !(1e-6..=1e6).contains(&options.scale) {
        return Err(FileError::new(path, "the scale must be from 0.000001 to 1,000,000"));
    }
    if options.width.is_some_and(|width| !(1.0..=200.0).contains(&width)) {
        return Err(FileError::new(path, "the width must be from 1 to 200 m"));
    }
    let mut warnings = Vec::new();
    let mut line = match kind {
        Kind::Table => table::read(path, text, options, &mut warnings)?,
        Kind::GeoJson => map::line(path, geojson::read(path, text)?, options, &mut warnings)?,
        Kind::Gpx => map::line(path, gpx::read(path, text)?, options, &mut warnings)?,
    };
    set_width(path, &mut line, options.width, &mut warnings);
    let mut road = Road::along(path, &line)?;
    warnings.append(&mut road.warnings);
    if options.width.is_some() || !line.has_widths && road.is_smoothed {
        let (layout, source) = road.lay(path, &mut Vec::new());
        let track = source.build(layout)?;
        warnings.extend(clearance::narrow(path, &track, &road.fit, &mut road.points));
    }
    let (mut layout, source) = road.lay(path, &mut warnings);
    layout.pits = Some(pits::default_for(&source.build(layout.clone())?));
    Ok(Draft { layout, warnings, source })
}

/// Gives the points the `wanted` width, or else the default if they have none.
fn set_width(path: &Path, line: &mut Line, wanted: Option<f64>, warnings: &mut Vec<FileError>) {
    let is_narrow = |point: &Point| point.widths[0] + point.widths[1] < CAR_WIDTH;
    if wanted.is_some() || !line.has_widths {
        let half = wanted.unwrap_or(DEFAULT_WIDTH) / 2.0;
        line.points.iter_mut().for_each(|point| point.widths = [half; 2]);
    }
    let cause = match wanted {
        None if !line.has_widths => format!(
            "the file gives no width, so the road is made {DEFAULT_WIDTH} m wide; `--width` sets another"
        ),
        None if line.points.iter().all(is_narrow) => {
            "the road is narrower than a car; for a model at 1:10, use `--scale 10`".into()
        }
        _ => return,
    };
    warnings.push(FileError::new(path, cause));
}

impl Road {
    /// The road along one lap of a line.
    fn along(path: &Path, line: &Line) -> Result<Road, FileError> {
        let noise = noise::estimate(&line.points);
        let smoothed = |points| -> Result<Road, FileError> {
            let curve = smooth::curve(path, points, noise, line.is_map)?;
            let mut road = Road::fitted(path, curve.outline);
            road.warnings.splice(..0, curve.warnings);
            Ok(Road { is_smoothed: true, ..road })
        };
        if let Some(lap) = laps::one_lap(path, &line.points, noise) {
            let mut road = smoothed(&lap.points)?;
            road.warnings.splice(..0, lap.warning);
            return Ok(road);
        }
        outline::check_closed(path, &line.points)?;
        let has_heights = line.points.iter().any(|point| point.height.is_some());
        if line.is_map || has_heights || noise > BORDERLINE_NOISE[1] {
            return smoothed(&line.points);
        }
        // A stored table must keep its road, so the plain fit stands unless it is shown to be wrong.
        let plain = Road::fitted(path, Outline::new(path, &line.points)?);
        if noise > BORDERLINE_NOISE[0] || outline::is_sparse(&line.points) {
            let smooth = smoothed(&line.points)?;
            let [found, due] = [&plain, &smooth].map(|it| [it.fit.bending(), it.fit.tightest()]);
            if (0..2).any(|measure| found[measure] > FALSE_BENDS[measure] * due[measure]) {
                return Ok(smooth);
            }
        }
        Ok(plain)
    }

    fn fitted(path: &Path, outline: Outline) -> Road {
        let mut warnings = Vec::new();
        let fit = fit_within_length(path, &outline, &mut warnings);
        Road { points: outline.points, fit, is_smoothed: false, warnings }
    }

    /// The layout, as yet without pits.
    fn lay(&self, path: &Path, warnings: &mut Vec<FileError>) -> (Layout, Source) {
        let (pieces, places) = widths::pieces(path, &self.points, &self.fit, warnings);
        let lines = places.into_iter().filter_map(Place::line).collect();
        let layout = Layout { start: self.fit.start, ..layout_for(path, pieces) };
        (layout, Source { pieces: vec![lines], ..Source::new(path) })
    }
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
