//! The importers, tried on samples of our own and on all that `torcs-data` installs.

mod car;
mod setup;
mod track;

/// Where Debian's `torcs-data` puts its files.
const INSTALLATION: &str = "/usr/share/games/torcs";

#[track_caller]
fn assert_near(what: &str, got: f64, expected: f64, tolerance: f64) {
    assert!((got - expected).abs() <= tolerance, "{what} is {got}, not {expected}");
}
