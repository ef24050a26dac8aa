//! A track's own starting grid.

use crate::torcs::params::{Result, Section};
use race_sim::track::StartingGrid;

/// What the top-level section `Starting Grid` gives.
pub fn read(root: &Section) -> Result<StartingGrid> {
    let Some(grid) = root.child("Starting Grid") else { return Ok(StartingGrid::default()) };
    Ok(StartingGrid {
        rows: grid.number("rows")?.map(|rows| (rows as u32).max(1)),
        distance_to_start: grid.number("distance to start")?,
        column_spacing: grid.number("distance between columns")?,
        column_offset: grid.number("offset within a column")?,
        pole_on_left: grid.text("pole position side").map(|side| side == "left"),
    })
}
