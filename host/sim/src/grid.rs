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
    let first_turn_is_right = track.main().get(1).is_some_and(|turn| turn.curvature < 0.0);
    in_column(track, progress, (slot % columns, columns), first_turn_is_right)
}

/// The slot in one of several columns, which are spread evenly over the road from the pole's side.
fn in_column(
    track: &Track,
    progress: f64,
    (column, columns): (usize, usize),
    pole_on_right: bool,
) -> Slot {
    let (index, along) = track.find(progress);
    let segment = &track.segments[index];
    let [left, right] =
        [segment.left, segment.right].map(|side| segment.value_at(side.width, along));
    let from_pole = (left + right) * (column + 1) as f64 / (columns + 1) as f64;
    Slot { progress, offset: if pole_on_right { from_pole - right } else { left - from_pole } }
}

/// The grid under TORCS's rules: that of a Quick Race, but for what the track itself says.
pub(crate) struct TorcsGrid<'a> {
    track: &'a Track,
    abreast: usize,
    /// From the line to pole position, m.
    to_line: f64,
    /// From one row of cars to the next, m.
    row_spacing: f64,
    /// How far each car of a row is behind the one beside it, m.
    stagger: f64,
    pole_on_right: bool,
}

impl TorcsGrid<'_> {
    pub fn of(track: &Track) -> TorcsGrid<'_> {
        let first_turn = track.main().iter().find(|segment| segment.curvature != 0.0);
        let turns_left = first_turn.is_none_or(|turn| turn.curvature > 0.0);
        let own = track.layout().torcs.as_ref().map(|torcs| torcs.grid).unwrap_or_default();
        TorcsGrid {
            track,
            abreast: own.rows.map_or(2, |rows| (rows as usize).clamp(1, MAX_CARS)),
            to_line: own.distance_to_start.unwrap_or(25.0),
            row_spacing: own.column_spacing.unwrap_or(20.0),
            stagger: own.column_offset.unwrap_or(10.0),
            pole_on_right: !own.pole_on_left.unwrap_or(turns_left),
        }
    }

    fn behind_line(&self, slot: usize) -> f64 {
        let (row, column) = (slot / self.abreast, slot % self.abreast);
        let behind = self.to_line + row as f64 * self.row_spacing + column as f64 * self.stagger;
        // Whatever a track says, the first lap begins before the line.
        behind.max(0.01)
    }

    /// How many cars can start.
    pub fn capacity(&self) -> usize {
        let fits = |&slot: &usize| self.behind_line(slot) + SPACING <= self.track.length;
        (0..MAX_CARS).take_while(fits).count()
    }

    /// Where a slot is; 0 is pole.
    pub fn slot(&self, slot: usize) -> Slot {
        let column = (slot % self.abreast, self.abreast);
        in_column(self.track, -self.behind_line(slot), column, self.pole_on_right)
    }
}
