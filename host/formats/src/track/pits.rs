//! Pits for a track whose file has none that can be used.

use race_api::Pits;
use race_sim::track::{Layout, RARS_LANE_OFFSET};

/// The speed in the lane, m/s: 60 ft/s, as on most of RARS's tracks.
pub const SPEED: f64 = 18.288;

/// Pits across the finish line, on the outside of the lap.
pub fn automatic(layout: &Layout) -> Pits {
    let lap: f64 = layout.pieces.iter().map(|piece| piece.length).sum();
    let turn: f64 = layout.pieces.iter().map(|piece| piece.length * piece.curvature).sum();
    let unit = (lap / 30.0).min(50.0);
    Pits {
        entry: -4.0 * unit,
        lane_start: -unit,
        lane_end: unit / 2.0,
        exit: unit,
        speed: SPEED,
        side: if turn > 0.0 { -1.0 } else { 1.0 },
        lane_offset: RARS_LANE_OFFSET,
    }
}
