//! Linear equations round a lap, in which each unknown is coupled only to its neighbours.

/// A symmetric band matrix whose band wraps round from the last unknown to the first. Any `W`
/// consecutive unknowns may be coupled.
#[derive(Clone)]
pub(super) struct CyclicMatrix<const W: usize> {
    size: usize,
    /// Each row's entries from `BAND` left of the diagonal up to it, after `BAND` rows of padding.
    entries: Vec<f64>,
}

impl<const W: usize> CyclicMatrix<W> {
    /// Interleaving the lap's two halves doubles the distance between neighbours, but brings its
    /// two ends together, so the matrix is a plain band.
    const BAND: usize = 2 * (W - 1);
    const ROW: usize = Self::BAND + 1;

    pub fn new(size: usize) -> Self {
        CyclicMatrix { size, entries: vec![0.0; (size + Self::BAND) * Self::ROW] }
    }

    pub fn clear(&mut self) {
        self.entries.fill(0.0);
    }

    /// The row of an unknown.
    #[inline]
    fn row_of(&self, unknown: usize) -> usize {
        let size = self.size;
        Self::BAND + if 2 * unknown < size { 2 * unknown } else { 2 * (size - unknown) - 1 }
    }

    /// Adds to the entry of two unknowns, and so to its mirror image.
    #[inline]
    pub fn add(&mut self, first: usize, second: usize, value: f64) {
        let (first, second) = (self.row_of(first), self.row_of(second));
        self.entries[first.max(second) * Self::ROW + Self::BAND - first.abs_diff(second)] += value;
    }

    /// Becomes the Cholesky factor of `matrix` with `damping` added to its diagonal, and tells
    /// whether that is positive definite. The factor's diagonal is kept inverted.
    pub fn factorise(&mut self, matrix: &Self, damping: f64) -> bool {
        let (band, width) = (Self::BAND, Self::ROW);
        self.entries.copy_from_slice(&matrix.entries);
        for i in 0..self.size {
            let (done, row) = self.entries[i * width..][..width * width].split_at_mut(band * width);
            let mut pivot = row[band] + damping;
            for k in 0..band {
                let above = &done[k * width..][..width];
                row[k] = (row[k] - dot(&row[..k], &above[band - k..band])) * above[band];
                pivot -= row[k] * row[k];
            }
            if pivot <= 0.0 || !pivot.is_finite() {
                return false;
            }
            row[band] = 1.0 / pivot.sqrt();
        }
        true
    }

    /// Solves the factorised equations for a right-hand side.
    pub fn solve(&self, right: &[f64]) -> Vec<f64> {
        let band = Self::BAND;
        let mut x = vec![0.0; self.size + band];
        for (unknown, &value) in right.iter().enumerate() {
            x[self.row_of(unknown)] = value;
        }
        let rows = self.entries.chunks_exact(Self::ROW).enumerate().skip(band);
        for (i, row) in rows.clone() {
            x[i] = (x[i] - dot(&x[i - band..i], &row[..band])) * row[band];
        }
        for (i, row) in rows.rev() {
            let solved = x[i] * row[band];
            x[i] = solved;
            x[i - band..i].iter_mut().zip(row).for_each(|(x, entry)| *x -= solved * entry);
        }
        (0..right.len()).map(|unknown| x[self.row_of(unknown)]).collect()
    }
}

#[inline(always)]
fn dot(first: &[f64], second: &[f64]) -> f64 {
    let mut sum = 0.0;
    for (a, b) in first.iter().zip(second) {
        sum += a * b;
    }
    sum
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equations_that_wrap_round_the_lap_are_solved() {
        for size in [20, 21] {
            let mut matrix = CyclicMatrix::<5>::new(size);
            for i in 0..size {
                matrix.add(i, i, 3.0);
                matrix.add(i, (i + 4) % size, -1.0);
            }
            let right: Vec<f64> = (0..size).map(|i| i as f64).collect();
            let mut factor = CyclicMatrix::new(size);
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
