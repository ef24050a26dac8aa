//! Tests of the track formats, through their public functions.

mod centre_line;
mod check;
mod generate;
mod maps;
mod names;
mod native;
mod tables;
mod trk;

use super::check::check;
use super::{Loaded, Options, parse, stock};
use race_sim::Track;
use std::path::{Path, PathBuf};

fn shared(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared").join(path)
}

/// What RARS makes of each historic track.
fn rars_table() -> csv::Reader<std::fs::File> {
    let host = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    csv::Reader::from_path(host.join("tests/reference/rars/tracks.csv")).unwrap()
}

#[track_caller]
fn read(file_name: &str, text: &str) -> Loaded {
    parse(Path::new(file_name), text, &Options::default()).unwrap()
}

#[track_caller]
fn assert_refused(file_name: &str, text: &str, line: usize, cause: &str) {
    let error = parse(Path::new(file_name), text, &Options::default()).map(drop).unwrap_err();
    assert!(error.line == Some(line) && error.cause.contains(cause), "{error}");
}

#[track_caller]
fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance, "{found} is not {expected} ± {tolerance}");
}

#[track_caller]
fn assert_closed(track: &Track) {
    let (gap, kink) = track.closure_gap();
    assert!(gap < 1e-6 && kink.abs() < 1e-9, "{} misses by {gap} m, {kink} rad", track.name);
}

/// Asserts that two tracks differ by no more than the rounding of a written file, wherever they lie.
#[track_caller]
fn assert_same_road(found: &Track, expected: &Track) {
    let figures = |track: &Track| {
        let mut figures = Vec::new();
        for it in &track.segments {
            figures.extend([
                it.length,
                it.curvature,
                it.distance,
                it.friction,
                it.rolling_resistance,
            ]);
            figures.extend([it.height, it.banking].as_flattened());
            for side in [it.left, it.right] {
                figures.extend([side.width, side.verge, side.barrier].as_flattened());
                figures.push(side.verge_friction);
            }
        }
        for it in &track.obstacles {
            figures.extend([it.distance, it.offset, it.length, it.width, it.heading]);
        }
        if let Some(it) = track.pits {
            figures.extend([it.entry, it.lane_start, it.lane_end, it.exit]);
            figures.extend([it.speed, it.side, it.lane_offset]);
        }
        figures
    };
    assert_eq!((figures(found).len(), &found.routes), (figures(expected).len(), &expected.routes));
    for (found, expected) in figures(found).into_iter().zip(figures(expected)) {
        assert_near(found, expected, 1e-6);
    }
}

#[test]
fn stock_tracks_close_exactly_and_have_pits_and_no_faults() {
    for stock in stock::ALL {
        let loaded = stock.load().unwrap();
        assert_closed(&loaded.track);
        assert_eq!((check(&loaded).problems, &loaded.warnings), (vec![], &vec![]));
        assert!(loaded.track.pits.is_some());
    }
}

#[test]
fn every_file_in_the_stock_folder_is_embedded() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tracks");
    for entry in folder.read_dir().unwrap() {
        let path = entry.unwrap().path();
        assert!(stock::is_copy(&path), "{path:?}");
    }
}

#[test]
fn a_file_without_a_known_extension_is_told_by_its_text() {
    for name in ["oval", "fork"] {
        let stock = stock::find(name).unwrap();
        assert_same_road(&read("piped", stock.text).track, &stock.load().unwrap().track);
    }
    let rows = centre_line::stadium();
    assert_same_road(&read("lap.txt", &rows).track, &read("lap.csv", &rows).track);
}
