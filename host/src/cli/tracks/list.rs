//! `race tracks` on its own.

use super::Summary;
use crate::output::{self, Table};
use anyhow::Result;
use race_formats::torcs::installed;
use race_formats::track::{self, stock};
use serde::Serialize;
use std::collections::BTreeMap;

#[derive(Serialize)]
struct Listing {
    #[serde(flatten)]
    summary: Summary,
    /// A path, or "stock".
    source: String,
    description: &'static str,
}

pub fn run(json: bool) -> Result<()> {
    let mut listings = Vec::new();
    for stock in stock::ALL {
        let summary = Summary::of(&stock.load()?.track);
        listings.push(Listing { summary, source: "stock".into(), description: stock.description });
    }
    // In a checkout, ./tracks holds the stock tracks themselves.
    for path in track::local_files().into_iter().filter(|path| !stock::is_copy(path)) {
        match track::load(&path) {
            Ok(loaded) => {
                let (summary, source) = (Summary::of(&loaded.track), path.display().to_string());
                listings.push(Listing { summary, source, description: "" });
            }
            Err(error) => output::warn(error),
        }
    }
    if json {
        return output::json_report(&BTreeMap::from([("tracks", &listings)]));
    }
    let mut table = Table::new(&["Track", ">Length", ">Width", ">Segments", "From", ""]);
    for Listing { summary, source, description } in &listings {
        let length = format!("{:.0} m", summary.length_m);
        table.row(&[
            &summary.name,
            &length,
            &summary.width(),
            &summary.segments,
            source,
            description,
        ]);
    }
    table.row(&[&"random", &"", &"", &"", &"--seed", &"A new road circuit for every seed"]);
    output::line(table)?;
    output::names("From TORCS:", installed::track_names())
}
