//! Linear equations round a lap, in which each unknown meets only its neighbours.

/// Unknowns up to six apart may meet. Interleaving the lap's two halves doubles that distance, but
/// brings its two ends together, so the matrix is a plain band.
const BAND: usize = 12;

/// A symmetric matrix over a ring of unknowns.
#[derive(Clone)]
pub(super) struct Ring {
    /// Each row's entries from `BAND` left of the diagonal up to it, after `BAND` rows of padding.
    rows: Vec<[f64; BAND + 1]>,
}

impl Ring {
    pub fn new(size: usize) -> Ring {
        Ring { rows: vec![[0.0; BAND + 1]; size + BAND] }
    }

    pub fn clear(&mut self) {
        self.rows.fill([0.0; BAND + 1]);
    }

    /// The row of an unknown.
    #[inline]
    fn row_of(&self, unknown: usize) -> usize {
        let size = self.rows.len() - BAND;
        BAND + if 2 * unknown < size { 2 * unknown } else { 2 * (size - unknown) - 1 }
    }

    /// Adds to the entry of two unknowns, and so to its mirror image.
    #[inline]
    pub fn add(&mut self, first: usize, second: usize, value: f64) {
        let (first, second) = (self.row_of(first), self.row_of(second));
        self.rows[first.max(second)][BAND - first.abs_diff(second)] += value;
    }

    /// Becomes the Cholesky factor of `matrix` with `damping` added to its diagonal, and tells
    /// whether that is positive definite. The factor's diagonal is kept inverted.
    pub fn factorise(&mut self, matrix: &Ring, damping: f64) -> bool {
        for i in BAND..self.rows.len() {
            let mut row = matrix.rows[i];
            let mut pivot = row[BAND] + damping;
            for (k, above) in self.rows[i - BAND..i].iter().enumerate() {
                let known: f64 = (0..k).map(|j| row[j] * above[BAND - k + j]).sum();
                row[k] = (row[k] - known) * above[BAND];
                pivot -= row[k] * row[k];
            }
            if pivot <= 0.0 || !pivot.is_finite() {
                return false;
            }
            row[BAND] = 1.0 / pivot.sqrt();
            self.rows[i] = row;
        }
        true
    }

    /// Solves the factorised equations for a right-hand side.
    pub fn solve(&self, right: &[f64]) -> Vec<f64> {
        let mut x = vec![0.0; self.rows.len()];
        for (unknown, &value) in right.iter().enumerate() {
            x[self.row_of(unknown)] = value;
        }
        for (i, row) in self.rows.iter().enumerate().skip(BAND) {
            let known: f64 = x[i - BAND..i].iter().zip(row).map(|(x, entry)| x * entry).sum();
            x[i] = (x[i] - known) * row[BAND];
        }
        for (i, row) in self.rows.iter().enumerate().skip(BAND).rev() {
            let solved = x[i] * row[BAND];
            x[i] = solved;
            x[i - BAND..i].iter_mut().zip(row).for_each(|(x, entry)| *x -= solved * entry);
        }
        (0..right.len()).map(|unknown| x[self.row_of(unknown)]).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equations_that_wrap_round_the_lap_are_solved() {
        for size in [20, 21] {
            let mut matrix = Ring::new(size);
            for i in 0..size {
                matrix.add(i, i, 3.0);
                matrix.add(i, (i + 4) % size, -1.0);
            }
            let right: Vec<f64> = (0..size).map(|i| i as f64).collect();
            let mut factor = Ring::new(size);
            assert!(!factor.factorise(&matrix, -2.0));
            assert!(factor.factorise(&matrix, 0.0));
            let x = factor.solve(&right);
            for i in 0..size {
                let left = 3.0 * x[i] - x[(i + 4) % size] - x[(i + size - 4) % size];
                assert!((left - right[i]).abs() < 1e-10);
            }
        }
    }
}
