//! The power limit: the tread speed that takes just what the engine can give.

use super::Patch;
use race_api::math::{Mask, Real};
use race_api::tyre::{SLIP_SCALE, Surface};

/// The share of the engine's power that a request beyond it is cut back to.
pub(super) const GRANTED: f64 = 0.9975;
/// The relative error in power at which the search ends.
const TOLERANCE: f64 = 1e-6;
/// Enough for bisection alone; Newton's method takes two to four.
const MAX_ITERATIONS: usize = 64;

/// A tread whose direction is fixed, and whose speed is still to be chosen.
#[derive(Clone, Copy)]
pub(super) struct Tread<R> {
    pub surface: Surface,
    /// The tread speed at which it neither drives nor brakes, m/s.
    pub rolling: R,
    /// The square of its sideways slip, (m/s)².
    pub across_squared: R,
}

impl<R: Real> Tread<R> {
    /// The patch when the tread runs `spin` m/s faster than it would roll.
    #[inline(always)]
    pub fn patch(self, spin: R) -> Patch<R> {
        Patch::new(self.surface, spin * spin + self.across_squared, spin.like(1.0 / SLIP_SCALE))
    }

    /// In the `limited` lanes, lowers the wanted tread speed until speed × spin × traction is
    /// `target`. Returns that speed and its patch. Each lane stops searching on its own, so its
    /// result does not depend on the other lanes.
    #[inline(always)]
    pub fn cut_back(
        self,
        limited: R::Mask,
        (wanted, mut patch): (R, Patch<R>),
        target: R,
    ) -> (R, Patch<R>) {
        let zero = wanted.like(0.0);
        // Reverse is the mirror image of going forward.
        let reverse = wanted.below(zero);
        let rolling = self.rolling.negated_if(reverse);
        // Traction is greatest without slip, which bounds the answer from below.
        let most_traction = self.surface.peak() / SLIP_SCALE;
        let least = (rolling + (rolling * rolling + target * (4.0 / most_traction)).sqrt()) * 0.5;

        let (mut vc, mut low, mut high) = (wanted.abs(), rolling.at_least(zero), wanted.abs());
        for _ in 0..MAX_ITERATIONS {
            let spin = vc - rolling;
            let excess = vc * spin * patch.traction - target;
            let searching = limited & excess.abs().above(target * TOLERANCE);
            if !searching.any() {
                break;
            }
            let too_much = excess.above(zero);
            (low, high) = (R::select(too_much, low, vc), R::select(too_much, vc, high));
            let lengthways = spin * spin / (patch.slip * patch.slip);
            let slope =
                (vc + spin) * patch.traction + vc * lengthways * (patch.slope - patch.traction);
            let newton = (vc - excess / slope).at_least(least);
            let next =
                R::select(newton.above(low) & newton.below(high), newton, (low + high) * 0.5);
            vc = R::select(searching, next, vc);
            patch = self.patch(vc - rolling);
        }
        (vc.negated_if(reverse), patch)
    }
}
