//! Pacejka's curve for slip in any direction, as a table that is read without a root or a division.

use super::Axle;
use crate::lanes::{Gather, Width, pack, unpack};
use race_api::math::{Real, atan, sin};

/// The table is indexed by the leading bits of 1 + slip², so its pieces widen as the curve flattens.
/// Dropping this many bits leaves eight pieces to each doubling, and an error of under 0.2%.
const DROPPED_BITS: u32 = 49;
const PIECES: usize = 256;

/// Slip is scaled so that the curve starts with a slope of 1, and force so that it peaks at 1.
#[derive(Debug)]
pub(super) struct SlipCurve {
    /// Force over slip as straight lines in 1 + slip²: the value at 0, and the slope.
    lines: [[f64; 2]; PIECES],
}

/// The value of 1 + slip² at which a piece begins.
const fn start_of(piece: usize) -> f64 {
    f64::from_bits(1.0_f64.to_bits() + ((piece as u64) << DROPPED_BITS))
}

/// Where the piece that holds a value of 1 + slip² is in the table. The first is not at its start.
#[inline(always)]
fn index_of(place: f64) -> usize {
    (place.to_bits() >> DROPPED_BITS) as usize % PIECES
}

impl SlipCurve {
    pub fn new(axle: &Axle) -> SlipCurve {
        let secants: [f64; PIECES + 1] = std::array::from_fn(|piece| {
            let slip = (start_of(piece) - 1.0).sqrt().max(1e-9);
            let soft = slip / axle.shape;
            sin(axle.shape * atan(soft - axle.curvature * (soft - atan(soft)))) / slip
        });
        let line = |piece: usize| {
            let slope =
                (secants[piece + 1] - secants[piece]) / (start_of(piece + 1) - start_of(piece));
            [secants[piece] - slope * start_of(piece), slope]
        };
        let mut lines = std::array::from_fn(line);
        lines.rotate_right(index_of(1.0));
        SlipCurve { lines }
    }

    /// The straight line that holds at a value of 1 + slip².
    #[inline(always)]
    fn line_at(&self, place: f64) -> [f64; 2] {
        self.lines[index_of(place)]
    }
}

impl<W: Width> Gather<'_, W, SlipCurve> {
    /// Force over slip.
    #[inline(always)]
    pub(super) fn secant(&self, [along, across]: [W::Real; 2]) -> W::Real {
        let last = along.like(const { start_of(PIECES).next_down() });
        let place = (along * along + across * across + 1.0).at_most(last);
        let places = unpack(self.w, place);
        let line = |lane: usize| self.items[lane].line_at(places[lane]);
        pack(self.w, |lane| line(lane)[0]) + pack(self.w, |lane| line(lane)[1]) * place
    }
}
