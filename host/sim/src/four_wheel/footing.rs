//! The ground under each wheel. A wheel keeps its patch of ground until it rolls off it.

use super::{STEP, WHEELS, unpack};
use crate::Track;
use crate::lanes::{Column, Width, lanes_of};
use crate::track::{Ground, Patch, Spot};
use race_api::math::{Mask, Real};

/// Where routes fork, the ground beside one road may be another road. So a wheel that is off its road
/// looks again after this many metres.
const OFF_ROUTE_REACH: f64 = 0.25;
/// For how many steps a car that is far from anything solid does not look for it.
const CLEAR_STEPS: u32 = 10;

#[derive(Clone, Debug, Default)]
#[repr(C, align(32))]
pub(super) struct Footing {
    patches: Patch<Column>,
    /// The cell from which each wheel is looked for.
    cells: [usize; WHEELS],
    /// For how many more steps the car cannot reach anything solid, unless something hits it.
    pub clear_steps: u32,
}

impl Footing {
    /// Forgets where the wheels were. They will be looked for from this cell.
    pub fn restart_from(&mut self, cell: usize) {
        (self.cells, self.clear_steps) = ([cell; WHEELS], 0);
        self.patches.stretch = [[f64::MAX; WHEELS], [f64::MIN; WHEELS]];
    }

    /// A cell at or near a wheel.
    pub fn cell(&self, wheel: usize) -> usize {
        self.cells[wheel]
    }

    /// The height of the ground under wheels that are at these points, m.
    #[inline(always)]
    pub fn move_to<W: Width>(
        &mut self,
        w: W,
        (track, ground): (&Track, &Ground),
        points: [W::Real; 2],
    ) -> W::Real {
        let patches = self.patches.get(w);
        let mut places = patches.frame.project(points);
        let strayed = patches.excludes(places).bits();
        if strayed != 0 {
            self.follow((track, ground), strayed, [unpack(w, points[0]), unpack(w, points[1])]);
            places = self.patches.get(w).frame.project(points);
        }
        self.patches.get(w).height_at(places)
    }

    /// The factor on each wheel's grip from the surface that it is on.
    #[inline(always)]
    pub fn friction(&self) -> &Column {
        &self.patches.friction
    }

    /// Each wheel's rolling resistance, as a share of its load.
    #[inline(always)]
    pub fn rolling_resistance(&self) -> &Column {
        &self.patches.rolling_resistance
    }

    /// Whether any of these points, each near its wheel, may be in a barrier or an inner wall. If they
    /// are far enough from those for their `speed`, m/s, the car gets `clear_steps`.
    #[inline(always)]
    pub fn may_hit<W: Width>(&mut self, w: W, points: [W::Real; 2], speed: f64) -> bool {
        let Patch { frame, clear, .. } = self.patches.get(w);
        let [_, offset] = frame.project(points);
        let room = (offset - clear[0]).at_most(clear[1] - offset);
        if !room.below(room.like(speed * STEP * f64::from(CLEAR_STEPS))).any() {
            self.clear_steps = CLEAR_STEPS;
        }
        room.below(room.like(0.0)).any()
    }

    /// Finds the patches of the wheels whose bits are set.
    #[inline(never)]
    fn follow(&mut self, (track, ground): (&Track, &Ground), wheels: u32, [x, y]: [Column; 2]) {
        for wheel in lanes_of(wheels) {
            let point = [x[wheel], y[wheel]];
            let spot = ground.locate(self.cells[wheel], point);
            self.cells[wheel] = spot.cell;
            let patch = match track.routes.is_empty() {
                true => ground.patch(spot).0,
                false => patch_among_routes(track, spot, point),
            };
            self.patches.set_lane(wheel, &patch);
        }
    }
}

/// The patch at a point, which is `spot` as seen from the car's own route.
#[cold]
fn patch_among_routes(track: &Track, mut spot: Spot, point: [f64; 2]) -> Patch<f64> {
    let ground = track.ground();
    let road_edge = ground.strips(spot.cell, usize::from(spot.offset > 0.0)).edges[0];
    if spot.offset.abs() <= road_edge.at(spot.along) {
        return ground.patch(spot).0;
    }
    let (segment, along) = ground.in_segment(spot);
    if let Some((segment, along)) = track.branch_under(segment, along, point) {
        spot = ground.locate(ground.cell_at(segment, along), point);
    }
    let (patch, _) = ground.patch(spot);
    let along = spot.along.clamp(patch.stretch[0], patch.stretch[1]);
    Patch { stretch: [along - OFF_ROUTE_REACH, along + OFF_ROUTE_REACH], ..patch }
}
