//! RARS's three friction laws, which give the point-mass car its grip.

use crate::math::{Real, exp, ln};
use crate::units::FOOT;

/// The slip over which friction builds up, m/s.
pub const SLIP_SCALE: f64 = 2.0 * FOOT;
/// The slip beyond which racing tyres lose some of their friction, m/s.
pub const BREAKAWAY_SLIP: f64 = 20.0 * FOOT;

/// How friction depends on the speed at which the tread slips over the ground.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Surface {
    /// Surface 0: friction creeps up towards 1.
    Loose,
    /// Surface 1: friction soon reaches 1.05.
    #[default]
    Hard,
    /// Surface 2: friction soon reaches 1.8, and drops by 0.2 in a slide.
    Racing,
}

impl Surface {
    /// The surface that RARS gives this number.
    pub fn from_number(number: u32) -> Option<Surface> {
        [Surface::Loose, Surface::Hard, Surface::Racing].get(number as usize).copied()
    }

    /// The friction coefficient that no slip exceeds.
    #[inline(always)]
    pub fn peak(self) -> f64 {
        match self {
            Surface::Loose => 1.0,
            Surface::Hard => 1.05,
            Surface::Racing => 1.8,
        }
    }

    /// What the friction coefficient loses at a slip beyond [`BREAKAWAY_SLIP`].
    #[inline(always)]
    pub fn breakaway_loss(self) -> f64 {
        match self {
            Surface::Loose | Surface::Hard => 0.0,
            Surface::Racing => 0.2,
        }
    }

    /// The friction coefficient at a slip in m/s, without noise.
    pub fn friction(self, slip: f64) -> f64 {
        self.friction_and_slope(slip, 1.0 / SLIP_SCALE).0
    }

    /// The friction coefficient and its derivative by slip. `sharpness` is one over the slip scale.
    #[inline(always)]
    pub fn friction_and_slope<R: Real>(self, slip: R, sharpness: R) -> (R, R) {
        let one = slip.like(1.0);
        if self == Surface::Loose {
            let lacking = one / (slip * sharpness + 1.0);
            return (one - lacking, lacking * lacking * sharpness);
        }
        let lacking = exp(-slip * sharpness) * self.peak();
        let mut friction = slip.like(self.peak()) - lacking;
        if self == Surface::Racing {
            let sliding = slip.above(slip.like(BREAKAWAY_SLIP));
            friction = R::select(sliding, friction - self.breakaway_loss(), friction);
        }
        (friction, lacking * sharpness)
    }

    /// The least slip, m/s, that gives a friction coefficient; infinite from [`Surface::peak`] up.
    #[inline(always)]
    pub fn slip_for(self, friction: f64) -> f64 {
        let lacking = (1.0 - friction / self.peak()).max(0.0);
        match self {
            Surface::Loose => SLIP_SCALE * friction / lacking,
            Surface::Hard | Surface::Racing => -SLIP_SCALE * ln(lacking),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slip_for_undoes_friction() {
        for surface in [Surface::Loose, Surface::Hard, Surface::Racing] {
            for slip in [0.01, 0.5, 3.0] {
                assert!((surface.slip_for(surface.friction(slip)) - slip).abs() < 1e-10);
            }
            assert_eq!(surface.slip_for(surface.peak()), f64::INFINITY);
        }
    }
}
