//! The starting grid.

use crate::Track;
use race_api::units::FOOT;

/// The most cars in a race.
pub const MAX_CARS: usize = 256;
/// From the line to pole position, m.
const FIRST_SLOT: f64 = 10.0 * FOOT;
/// From one slot to the next, m; twice that between rows.
const SPACING: f64 = 30.0 * FOOT;

/// A place on the main route.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Slot {
    /// Lap distance, m, negative before the line.
    pub progress: f64,
    /// From the centre line, m, positive to the left.
    pub offset: f64,
}

/// The track's columns, or as many as leave each car its own width.
fn columns(track: &Track, car_width: f64) -> usize {
    let line = &track.segments[0];
    let room = ((line.left.width[0] + line.right.width[0]) / car_width) as usize;
    (track.layout().grid_columns as usize).min(room.saturating_sub(1)).max(1)
}

fn behind_line(slot: usize, columns: usize) -> f64 {
    FIRST_SLOT + SPACING * (slot + slot / columns) as f64
}

/// How many cars of this width, m, can start on a track.
pub fn grid_capacity(track: &Track, car_width: f64) -> usize {
    let columns = columns(track, car_width);
    (0..MAX_CARS).take_while(|&slot| behind_line(slot, columns) + SPACING <= track.length).count()
}

/// Where a slot is; 0 is pole.
pub(crate) fn slot(track: &Track, car_width: f64, slot: usize) -> Slot {
    let columns = columns(track, car_width);
    let progress = -behind_line(slot, columns);
    let (index, along) = track.find(progress);
    let segment = &track.segments[index];
    let [left, right] =
        [segment.left, segment.right].map(|side| segment.value_at(side.width, along));
    let from_inside = (left + right) * (slot % columns + 1) as f64 / (columns + 1) as f64;
    let first_turn_is_right = track.main().get(1).is_some_and(|turn| turn.curvature < 0.0);
    Slot {
        progress,
        offset: if first_turn_is_right { from_inside - right } else { left - from_inside },
    }
}
