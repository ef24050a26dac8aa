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

/// The gates before and after one, as seen from it.
#[derive(Clone, Copy)]
pub(super) struct Neighbours([Neighbour; 2]);

#[derive(Clone, Copy)]
struct Neighbour {
    /// Where its centre is, m: ahead, and to the left.
    centre: [f64; 2],
    /// The unit vector along it, in the same directions.
    along: [f64; 2],
}

impl Neighbours {
    /// Those of gate `index`, round the lap.
    pub fn of(gates: &[Gate], index: usize) -> Neighbours {
        let gate = &gates[index];
        let before = &gates[if index == 0 { gates.len() } else { index } - 1];
        let after = gates.get(index + 1).unwrap_or(&gates[0]);
        let [x, y] = gate.left;
        Neighbours([before, after].map(|other| Neighbour {
            centre: gate.relative(other.centre),
            along: [other.left[0] * y - other.left[1] * x, other.left[0] * x + other.left[1] * y],
        }))
    }

    /// The shape of the path with these offsets before, at and after the gate.
    #[inline(always)]
    pub fn corner<N: Number>(&self, [before, own, after]: [N; 3]) -> Corner<N> {
        let ((back_x, back_y), (x, y)) =
            (self.0[0].chord(before, own), self.0[1].chord(after, own));
        let back = (back_x.squared() + back_y.squared()).root();
        let forward = (x.squared() + y.squared()).root();
        // Twice the tangent of half the turn: unlike its sine, it grows all the way to a reversal.
        let aligned = back * forward - back_x * x - back_y * y;
        let curvature = (back_y * x - back_x * y) * 4.0 / (aligned * (back + forward));
        Corner { chords: [back, forward], curvature }
    }
}

impl Neighbour {
    /// The way to an `offset` on it, from the `own` one on the middle gate.
    #[inline(always)]
    fn chord<N: Number>(&self, offset: N, own: N) -> (N, N) {
        (offset * self.along[0] + self.centre[0], offset * self.along[1] + self.centre[1] - own)
    }
}
