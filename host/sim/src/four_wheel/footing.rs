//! The ground under each wheel. A wheel keeps its patch of ground until it rolls off it.

use super::{WHEELS, unpack};
use crate::Track;
use crate::lanes::{Column, Width, lanes_of};
use crate::track::{Ground, Patch, Spot};
use race_api::math::{Mask, Real};

/// Where routes fork, the ground beside one road may be another road. So a wheel that is off its road
/// looks again after this many metres.
const OFF_ROUTE_REACH: f64 = 0.25;

#[derive(Clone, Debug, Default)]
#[repr(align(32))]
pub(super) struct Footing {
    patches: Patch<Column>,
    /// The cell from which each wheel is looked for.
    cells: [usize; WHEELS],
}

/// What each wheel stands on.
pub(super) struct Foothold<R> {
    /// m.
    pub height: R,
    pub friction: R,
    pub rolling_resistance: R,
}

impl Footing {
    /// Forgets where the wheels were. They will be looked for from this cell.
    pub fn restart_from(&mut self, cell: usize) {
        self.cells = [cell; WHEELS];
        self.patches.stretch = [[f64::MAX; WHEELS], [f64::MIN; WHEELS]];
    }

    /// A cell at or near a wheel.
    pub fn cell(&self, wheel: usize) -> usize {
        self.cells[wheel]
    }

    /// The ground under wheels that are at these points.
    #[inline(always)]
    pub fn under<W: Width>(
        &mut self,
        w: W,
        (track, ground): (&Track, &Ground),
        points: [W::Real; 2],
    ) -> Foothold<W::Real> {
        let patches = self.patches.get(w);
        let mut places = patches.frame.project(points);
        let strayed = patches.excludes(places).bits();
        if strayed != 0 {
            self.follow((track, ground), strayed, [unpack(w, points[0]), unpack(w, points[1])]);
            places = self.patches.get(w).frame.project(points);
        }
        let patches = self.patches.get(w);
        let Patch { friction, rolling_resistance, .. } = patches;
        Foothold { height: patches.height_at(places), friction, rolling_resistance }
    }

    /// Whether any of these points, each near its wheel, may be in a barrier or an inner wall.
    #[inline(always)]
    pub fn may_hit<W: Width>(&self, w: W, points: [W::Real; 2]) -> bool {
        let Patch { frame, clear, .. } = self.patches.get(w);
        let [_, offset] = frame.project(points);
        (offset.below(clear[0]) | offset.above(clear[1])).any()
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
