//! Tests of the track formats, through their public functions.

mod trk;

use super::{Loaded, Options, parse};
use std::path::{Path, PathBuf};

fn shared(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared").join(path)
}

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
