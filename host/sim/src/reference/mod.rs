//! Tests against data measured from RARS 0.91, which is in feet and pounds.
//!
//! `host/tests/reference/README.md` describes the tables.

mod collisions;
mod steps;

use crate::Track;
use race_api::units::FOOT;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

fn shared(name: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "../../../shared/rars", name].iter().collect()
}

/// A row of a table.
pub(crate) struct Row {
    place: String,
    cells: HashMap<String, String>,
}

/// The rows of a table that is in the repository.
pub(crate) fn rows(name: &str) -> Vec<Row> {
    read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/reference/rars").join(name))
}

/// The rows of a table that is kept beside the checkout.
pub(crate) fn shared_rows(name: &str) -> Vec<Row> {
    read(&shared(name))
}

fn read(path: &Path) -> Vec<Row> {
    let name = path.display();
    let mut reader = csv::Reader::from_path(path).unwrap_or_else(|error| panic!("{name}: {error}"));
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

/// A historic track, from beside the checkout.
pub(crate) fn track(file: &str) -> Arc<Track> {
    adopt(race_formats::track::load(shared("tracks").join(file)).unwrap())
}

/// An oval of our own with a width in metres. Its grid stands on a long straight along the x axis.
pub(crate) fn oval(width: f64, grid_columns: &str) -> Arc<Track> {
    let (width, half) = (width / FOOT, "0 5000\n1000 180\n");
    let text = format!(
        "4\n0 0\n{width}\n0 0 0\n0 0\n0 0\n0 0\n0 0\n0.5 {grid_columns}\n\
         1\n9000 9500\n100 200\n60\n{half}{half}"
    );
    adopt(race_formats::track::parse(Path::new("oval.trk"), &text, &Default::default()).unwrap())
}

/// The reader is built on another copy of this crate, whose types are not these.
fn adopt(loaded: race_formats::track::Loaded) -> Arc<Track> {
    serde_json::from_value(serde_json::to_value(loaded.track).unwrap()).unwrap()
}
