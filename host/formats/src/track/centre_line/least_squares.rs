//! Weighted least squares for values round a closed line, where each term ties a few neighbours.

/// The most neighbours in one term.
const REACH: usize = 4;
/// Taking the nodes from both ends in turn puts the last beside the first, and doubles the band.
const BAND: usize = 2 * (REACH - 1);
/// The weight that holds each value where it is, so that there is always one solution.
const DAMPING: f64 = 1e-6;

/// The factors of the second and the third difference of neighbouring values.
pub(super) const SECOND_DIFFERENCE: [f64; 3] = [1.0, -2.0, 1.0];
pub(super) const THIRD_DIFFERENCE: [f64; 4] = [-1.0, 3.0, -3.0, 1.0];

/// The normal equations for the changes to some values, each of `N` coordinates. Solving for changes
/// keeps the precision of coordinates that are far from their origin.
pub(super) struct LeastSquares<'a, const N: usize> {
    values: &'a [[f64; N]],
    /// For each row, the entry on the diagonal and then those to its right.
    matrix: Vec<[f64; BAND + 1]>,
    right_side: Vec<[f64; N]>,
}

impl<'a, const N: usize> LeastSquares<'a, N> {
    pub fn new(values: &'a [[f64; N]]) -> Self {
        let mut row = [0.0; BAND + 1];
        row[0] = DAMPING;
        let count = values.len();
        LeastSquares { values, matrix: vec![row; count], right_side: vec![[0.0; N]; count] }
    }

    fn row_of(&self, node: usize) -> usize {
        let count = self.values.len();
        if 2 * node < count { 2 * node } else { 2 * (count - node) - 1 }
    }

    /// Asks that the values from the node `first` on, times `factors`, add up to `target`.
    pub fn add(&mut self, first: usize, factors: &[f64], target: [f64; N], weight: f64) {
        let (mut rows, mut error) = ([0; REACH], target);
        for (index, factor) in factors.iter().enumerate() {
            let node = (first + index) % self.values.len();
            rows[index] = self.row_of(node);
            subtract(&mut error, self.values[node], *factor);
        }
        for (&row, factor) in rows.iter().zip(factors) {
            subtract(&mut self.right_side[row], error, -weight * factor);
            for (&column, other) in rows.iter().zip(factors) {
                if column >= row {
                    self.matrix[row][column - row] += weight * factor * other;
                }
            }
        }
    }

    /// The values that fit best, by Gaussian elimination within the band.
    pub fn solve(mut self) -> Vec<[f64; N]> {
        let count = self.values.len();
        for row in 0..count {
            let (entries, right) = (self.matrix[row], self.right_side[row]);
            for below in 1..=BAND.min(count - 1 - row) {
                let factor = entries[below] / entries[0];
                for (entry, above) in self.matrix[row + below].iter_mut().zip(&entries[below..]) {
                    *entry -= factor * above;
                }
                subtract(&mut self.right_side[row + below], right, factor);
            }
        }
        for row in (0..count).rev() {
            let (entries, mut change) = (self.matrix[row], self.right_side[row]);
            for (entry, later) in entries[1..].iter().zip(&self.right_side[row + 1..]) {
                subtract(&mut change, *later, *entry);
            }
            self.right_side[row] = change.map(|it| it / entries[0]);
        }
        let mut values = self.values.to_vec();
        for (node, value) in values.iter_mut().enumerate() {
            subtract(value, self.right_side[self.row_of(node)], -1.0);
        }
        values
    }
}

fn subtract<const N: usize>(from: &mut [f64; N], vector: [f64; N], times: f64) {
    for axis in 0..N {
        from[axis] -= times * vector[axis];
    }
}
