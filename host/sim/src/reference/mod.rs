//! Tests against data measured from RARS 0.91, which is in feet and pounds.

mod collisions;
mod steps;

use crate::Track;
use race_api::units::FOOT;
use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

fn path(name: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "../../../shared/rars", name].iter().collect()
}

/// A row of a table.
pub(crate) struct Row {
    place: String,
    cells: HashMap<String, String>,
}

pub(crate) fn rows(name: &str) -> Vec<Row> {
    let mut reader = csv::Reader::from_path(path(name)).expect("this test needs ../shared");
    let row = |(index, cells): (usize, csv::Result<_>)| Row {
        place: format!("{name} row {index}"),
        cells: cells.unwrap(),
    };
    reader.deserialize().enumerate().map(row).collect()
}

impl Row {
    pub fn text(&self, column: &str) -> &str {
        &self.cells[column]
    }

    pub fn number(&self, column: &str) -> f64 {
        self.text(column).parse().unwrap()
    }

    /// A length, speed or acceleration in SI.
    pub fn si(&self, column: &str) -> f64 {
        self.number(column) * FOOT
    }

    /// Asserts that a value in the table's own units is that of the column.
    #[track_caller]
    pub fn expect(&self, column: &str, value: f64, tolerance: f64) {
        let wanted = self.number(column);
        assert!(
            (value - wanted).abs() <= tolerance,
            "{}: {column} is {value}, not {wanted}",
            self.place
        );
    }

    /// The same for a length, speed or acceleration in SI, with the tolerance in feet.
    #[track_caller]
    pub fn expect_si(&self, column: &str, value: f64, tolerance: f64) {
        self.expect(column, value / FOOT, tolerance);
    }
}

pub(crate) fn track(file: &str) -> Arc<Track> {
    // The reader is built on another copy of this crate, whose types are not these.
    let track = race_formats::track::load(path("tracks").join(file)).unwrap().track;
    serde_json::from_value(serde_json::to_value(track).unwrap()).unwrap()
}
