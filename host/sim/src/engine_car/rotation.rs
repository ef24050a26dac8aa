//! Rotating vectors between the frames of the world, the body and the front wheels.

use race_api::math::{Real, sin_cos};

/// A rotation by some angle, anticlockwise.
#[derive(Clone, Copy)]
pub(super) struct Rotation<R> {
    pub sin: R,
    pub cos: R,
}

impl<R: Real> Rotation<R> {
    #[inline(always)]
    pub fn by(angle: R) -> Self {
        let (sin, cos) = sin_cos(angle);
        Rotation { sin, cos }
    }

    /// The rotation by a small angle, such as one step gives. It uses a short series.
    #[inline(always)]
    pub fn by_small_angle(angle: R) -> Self {
        let (square, one) = (angle * angle, angle.like(1.0));
        let cos = one - square * (angle.like(0.5) - square * (1.0 / 24.0));
        Rotation { sin: angle * (one - square * (1.0 / 6.0)), cos }
    }

    /// This rotation and then another.
    #[inline(always)]
    pub fn then(self, other: Self) -> Self {
        let [cos, sin] = self.apply([other.cos, other.sin]);
        Rotation { sin, cos }
    }

    #[inline(always)]
    pub fn apply(self, [x, y]: [R; 2]) -> [R; 2] {
        [x * self.cos - y * self.sin, x * self.sin + y * self.cos]
    }

    #[inline(always)]
    pub fn undo(self, [x, y]: [R; 2]) -> [R; 2] {
        [x * self.cos + y * self.sin, y * self.cos - x * self.sin]
    }
}
