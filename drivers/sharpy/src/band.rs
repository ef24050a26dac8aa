//! The line that bends least between two rows of limits, as an elastic rod would lie.

use race_api::math::Real;

/// How stiffly a limit pushes the line back, beside the rod's own stiffness of 1.
const LIMIT_STIFFNESS: f64 = 0.3;
/// How strongly the middle of the road pulls each point.
const CENTRING_PULL: f64 = 1e-7;
/// The same for the last point, beyond which nothing is known.
const END_CENTRING_PULL: f64 = 3e-4;
/// The most times that the set of limits which the line touches is revised. The last plan's is a
/// good start.
const ROUNDS: usize = 4;

/// A point of the line.
#[derive(Clone, Copy, Default)]
pub struct Knot {
    /// From the centre line, m, positive to the left.
    pub offset: f64,
    /// The least and the greatest offset, m.
    pub limits: [f64; 2],
    /// Those that the road alone sets, m.
    pub road: [f64; 2],
    /// How far the centre line bends here: the second difference of its position across itself, m.
    pub bend: f64,
    /// How much more the line really bent here in the last plan than the rod's linear law says, m.
    pub excess: f64,
    /// The knot's row of the triangular system: the factors on the next two offsets, and the rest.
    row: [f64; 3],
    /// How far that system would move it, m.
    step: f64,
}

/// Moves all but the first `fixed` knots, at least two, so that the squares of the line's bends add
/// up to the least.
pub fn relax(knots: &mut [Knot], fixed: usize) {
    for _ in 0..ROUNDS {
        eliminate(knots, fixed);
        let (mut after, mut settled) = ([0.0; 2], true);
        for knot in knots.iter_mut().rev() {
            let offset = knot.row[2] - knot.row[0] * after[0] - knot.row[1] * after[1];
            settled &= knot.overlap(offset).partial_cmp(&0.0)
                == knot.overlap(knot.offset).partial_cmp(&0.0);
            (knot.step, after) = (offset - knot.offset, [offset, after[0]]);
        }
        // The whole step can overshoot limits that were not touched before, and so make things worse.
        let share = if settled { 1.0 } else { best_share(knots) };
        knots.iter_mut().for_each(|knot| knot.offset += share * knot.step);
        if settled {
            return;
        }
    }
}

/// The share of their steps that leaves the knots with the least energy. The energy is quadratic in
/// pieces, so Newton's method soon finds it.
fn best_share(knots: &[Knot]) -> f64 {
    let (mut slope, mut stiffness) = (0.0, 1e-12);
    for three in knots.windows(3) {
        let bend = three[1].bend + three[0].offset - 2.0 * three[1].offset + three[2].offset;
        let change = three[0].step - 2.0 * three[1].step + three[2].step;
        (slope, stiffness) = (slope + bend * change, stiffness + change * change);
    }
    for (index, knot) in knots.iter().enumerate() {
        let centring = centring_pull(index + 1 == knots.len()) * knot.step;
        (slope, stiffness) = (slope + centring * knot.offset, stiffness + centring * knot.step);
    }
    (0..3).fold(1.0, |share: f64, _| {
        let (mut slope, mut stiffness) = (slope + stiffness * share, stiffness);
        for knot in knots {
            let overlap = knot.overlap(knot.offset + share * knot.step);
            if overlap != 0.0 {
                slope += LIMIT_STIFFNESS * overlap * knot.step;
                stiffness += LIMIT_STIFFNESS * knot.step * knot.step;
            }
        }
        (share - slope / stiffness).clamp(0.0, 1.0)
    })
}

fn centring_pull(is_last: bool) -> f64 {
    if is_last { END_CENTRING_PULL } else { CENTRING_PULL }
}

impl Knot {
    /// How far an offset is beyond its limits, m: positive to the left, 0 within them.
    fn overlap(&self, offset: f64) -> f64 {
        offset - offset.at_least(self.limits[0]).at_most(self.limits[1])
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
        let centring = centring_pull(index == last);
        let overlap = knot.overlap(knot.offset);
        let (stiffness, limit) =
            (LIMIT_STIFFNESS * f64::from(overlap != 0.0), knot.offset - overlap);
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
