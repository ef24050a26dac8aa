//! A line across the road, and the shape of a path through three of them.

use super::envelope::Ground;
use super::jet::Number;

/// The least width of a gate, m.
pub(super) const NARROWEST: f64 = 0.02;

/// A line across the road.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gate {
    /// Where it meets the centre line, m.
    pub centre: [f64; 2],
    /// The unit vector along it, to the left.
    pub left: [f64; 2],
    /// The least and the greatest offset at which a car may pass, m, positive to the left.
    pub span: [f64; 2],
    /// Its lap distance, m, rising from gate to gate; zero or negative for the first.
    pub distance: f64,
    /// The road there.
    pub ground: Ground,
}

impl Gate {
    /// The point at an offset, m.
    pub fn point(&self, offset: f64) -> [f64; 2] {
        [self.centre[0] + self.left[0] * offset, self.centre[1] + self.left[1] * offset]
    }

    /// How far a point is beyond the gate, and its offset along it, m.
    pub fn relative(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        let (dx, dy) = (x - self.centre[0], y - self.centre[1]);
        [dx * self.left[1] - dy * self.left[0], dx * self.left[0] + dy * self.left[1]]
    }

    /// The gate narrowed so far that a line must pass at one offset.
    pub(super) fn pinned(self, offset: f64) -> Gate {
        Gate { span: [offset - 1e-4, offset + 1e-4], ..self }
    }

    /// Shrinks the span to what it shares with another, but never to nothing.
    pub(super) fn narrow(&mut self, [right, left]: [f64; 2]) {
        let (right, left) = (self.span[0].max(right), self.span[1].min(left));
        let middle = (right + left) / 2.0;
        self.span = [right.min(middle - NARROWEST / 2.0), left.max(middle + NARROWEST / 2.0)];
    }
}

/// A path's shape at a gate.
pub(super) struct Corner<N> {
    /// The lengths of the chord before it and the chord after it, m.
    pub chords: [N; 2],
    pub curvature: N,
}

/// The shape at gate `index` of the path with these offsets before, at and after it.
#[inline(always)]
pub(super) fn corner<N: Number>(gates: &[Gate], index: usize, offsets: [N; 3]) -> Corner<N> {
    let gate = &gates[index];
    let before = &gates[if index == 0 { gates.len() } else { index } - 1];
    let after = gates.get(index + 1).unwrap_or(&gates[0]);
    // In the frame of the middle gate, from the path's point on it.
    let chord = |other: &Gate, offset: N| {
        let [ahead, left] = gate.relative(other.centre);
        let sin = other.left[0] * gate.left[1] - other.left[1] * gate.left[0];
        let cos = other.left[0] * gate.left[0] + other.left[1] * gate.left[1];
        (offset * sin + ahead, offset * cos + left - offsets[1])
    };
    let ((back_x, back_y), (x, y)) = (chord(before, offsets[0]), chord(after, offsets[2]));
    let chords = [(back_x.squared() + back_y.squared()).root(), (x.squared() + y.squared()).root()];
    // Twice the tangent of half the turn: unlike its sine, it grows all the way to a reversal.
    let aligned = chords[0] * chords[1] - back_x * x - back_y * y;
    let curvature = (back_y * x - back_x * y) * 4.0 / (aligned * (chords[0] + chords[1]));
    Corner { chords, curvature }
}
