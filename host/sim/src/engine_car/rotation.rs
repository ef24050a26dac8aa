//! Rotating vectors between the frames of the world, the body and the front wheels.

use race_api::math::sin_cos;

/// A rotation by some angle, anticlockwise.
#[derive(Clone, Copy)]
pub(super) struct Rotation {
    sin: f64,
    cos: f64,
}

impl Rotation {
    #[inline(always)]
    pub fn by(angle: f64) -> Rotation {
        let (sin, cos) = sin_cos(angle);
        Rotation { sin, cos }
    }

    /// The rotation by a small angle, such as one step gives. It uses a short series.
    #[inline]
    pub fn by_small_angle(angle: f64) -> Rotation {
        let square = angle * angle;
        let cos = 1.0 - square * (0.5 - square * (1.0 / 24.0));
        Rotation { sin: angle * (1.0 - square * (1.0 / 6.0)), cos }
    }

    /// This rotation and then another.
    #[inline]
    pub fn then(self, other: Rotation) -> Rotation {
        let [cos, sin] = self.apply([other.cos, other.sin]);
        Rotation { sin, cos }
    }

    #[inline]
    pub fn apply(self, [x, y]: [f64; 2]) -> [f64; 2] {
        [x * self.cos - y * self.sin, x * self.sin + y * self.cos]
    }

    #[inline]
    pub fn undo(self, [x, y]: [f64; 2]) -> [f64; 2] {
        [x * self.cos + y * self.sin, y * self.cos - x * self.sin]
    }
}
