//! The line that bends least between two rows of limits, as an elastic rod would lie.

/// How stiffly a limit pushes the line back, beside the rod's own stiffness of 1.
const LIMIT_STIFFNESS: f64 = 1.0;
/// How the middle of the road draws each point, and the last, beyond which nothing is known.
const CENTRING: [f64; 2] = [1e-6, 2e-3];
/// The most times that the set of limits which the line touches is revised. The last plan's is a
/// good start.
const ROUNDS: usize = 6;

/// A point of the line.
#[derive(Clone, Copy, Default)]
pub struct Knot {
    /// From the centre line, m, positive to the left.
    pub offset: f64,
    /// The least and the greatest offset, m.
    pub limits: [f64; 2],
    /// How far the centre line bends here: the second difference of its position across itself, m.
    pub bend: f64,
    /// The knot's row of the triangular system: the factors on the next two offsets, and the rest.
    row: [f64; 3],
}

/// Moves all but the first `fixed` knots, at least two, so that the squares of the line's bends add
/// up to the least.
pub fn relax(knots: &mut [Knot], fixed: usize) {
    for _ in 0..ROUNDS {
        eliminate(knots, fixed);
        let (mut after, mut settled) = ([0.0; 2], true);
        for knot in knots[fixed..].iter_mut().rev() {
            let touched = knot.touching();
            knot.offset = knot.row[2] - knot.row[0] * after[0] - knot.row[1] * after[1];
            settled &= knot.touching() == touched;
            after = [knot.offset, after[0]];
        }
        if settled {
            return;
        }
    }
}

impl Knot {
    /// The limit that it is beyond.
    fn touching(&self) -> Option<f64> {
        let [right, left] = self.limits;
        (self.offset < right).then_some(right).or((self.offset > left).then_some(left))
    }
}

/// Gaussian elimination of the five-diagonal equations of equilibrium.
fn eliminate(knots: &mut [Knot], fixed: usize) {
    let last = knots.len() - 1;
    knots[..fixed].iter_mut().for_each(|knot| knot.row = [0.0, 0.0, knot.offset]);
    for index in fixed..=last {
        // The line has a bend at the knot before, and at this and the next unless they end it.
        let [here, next] = [index, index + 1].map(|knot| f64::from(knot < last));
        let knot = knots[index];
        let centring = CENTRING[usize::from(index == last)];
        let (stiffness, limit) = knot.touching().map_or((0.0, 0.0), |at| (LIMIT_STIFFNESS, at));
        let bends =
            knots[index - 1].bend - 2.0 * here * knot.bend + next * knots[last.min(index + 1)].bend;
        let [two_back, one_back] = [knots[index - 2].row, knots[index - 1].row];
        let before = -2.0 * (1.0 + here) - two_back[0];
        let own =
            1.0 + 4.0 * here + next + centring + stiffness - two_back[1] - before * one_back[0];
        let rest = stiffness * limit - bends - two_back[2] - before * one_back[2];
        let (after, scale) = (-2.0 * (here + next) - before * one_back[1], 1.0 / own);
        knots[index].row = [after * scale, next * scale, rest * scale];
    }
}
