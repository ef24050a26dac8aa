mod engine;
mod files;
mod racer;
mod setups;

use race_sim::engine_car::EngineCar;
use std::path::{Path, PathBuf};

/// An invented Racer car that uses every engine key.
fn test_car_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src/car/tests/testcar")
}

fn engine_car(name: impl AsRef<Path>) -> EngineCar {
    super::load(name).unwrap().engine_car().unwrap().as_ref().clone()
}

fn test_car() -> EngineCar {
    engine_car(test_car_folder())
}

/// Asserts that `value` rounds to the digits of `expected`.
#[track_caller]
fn assert_digits(value: f64, expected: &str) {
    let decimals = expected.split_once('.').map_or(0, |(_, decimals)| decimals.len());
    let half_a_digit = 0.5000001 / 10_f64.powi(decimals as i32);
    let error = value - expected.parse::<f64>().unwrap();
    assert!(error.abs() <= half_a_digit, "{value} is not {expected}");
}

/// Asserts [`assert_digits`] of each value and the word of `expected` in its place.
#[track_caller]
fn assert_all<const N: usize>(values: [f64; N], expected: &str) {
    assert_eq!(expected.split(' ').count(), N);
    for (value, expected) in values.into_iter().zip(expected.split(' ')) {
        assert_digits(value, expected);
    }
}
