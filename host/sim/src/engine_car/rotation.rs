//! Turning vectors between the frames of the world, the body and the front wheels.

use race_api::math::sin_cos;

/// A turn by some angle, anticlockwise.
#[derive(Clone, Copy)]
pub(super) struct Turn {
    sin: f64,
    cos: f64,
}

impl Turn {
    #[inline(always)]
    pub fn by(angle: f64) -> Turn {
        let (sin, cos) = sin_cos(angle);
        Turn { sin, cos }
    }

    /// The turn by an angle as small as one step's.
    #[inline]
    pub fn slightly(angle: f64) -> Turn {
        let square = angle * angle;
        let cos = 1.0 - square * (0.5 - square * (1.0 / 24.0));
        Turn { sin: angle * (1.0 - square * (1.0 / 6.0)), cos }
    }

    /// This turn and then another.
    #[inline]
    pub fn then(self, other: Turn) -> Turn {
        let [cos, sin] = self.apply([other.cos, other.sin]);
        Turn { sin, cos }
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
