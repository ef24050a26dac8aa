//! Linear equations round a lap, in which each unknown is coupled only to its neighbours.

use std::array::from_fn;

/// The size, beside the diagonal, below which an unknown's coupling with the last ones is dropped.
const NEGLIGIBLE: f64 = 1e-13;

/// A symmetric band matrix whose band wraps round from the last unknown to the first. Any `W`
/// consecutive unknowns may be coupled.
pub(super) struct CyclicMatrix<const W: usize> {
    /// For each unknown, its entry on the diagonal and those of the unknowns that follow it round the
    /// lap. `W` spare rows come after them.
    rows: Vec<[f64; W]>,
}

impl<const W: usize> CyclicMatrix<W> {
    /// The sum of some blocks, each of which begins `stride` unknowns after the one before, and of a
    /// `diagonal`. Only the blocks' lower triangles are read.
    pub fn new<'a>(
        blocks: impl Iterator<Item = &'a [[f64; W]; W]>,
        stride: usize,
        diagonal: &[f64],
    ) -> Self {
        let size = diagonal.len();
        let mut rows = vec![[0.0; W]; size + W];
        for (index, block) in blocks.enumerate() {
            let rows = &mut rows[index * stride..][..W];
            for i in 0..W {
                for j in 0..W {
                    if j <= i {
                        rows[j][i - j] += block[i][j];
                    }
                }
            }
        }
        for i in 0..W {
            let wrapped = std::mem::replace(&mut rows[size + i], [0.0; W]);
            rows[i % size] = from_fn(|j| rows[i % size][j] + wrapped[j]);
        }
        rows.iter_mut().zip(diagonal).for_each(|(row, entry)| row[0] += entry);
        CyclicMatrix { rows }
    }

    /// The factors of the matrix with `damping` added to its diagonal, if that is positive definite.
    pub fn factorise(&self, damping: f64) -> Option<Factors<W>> {
        let size = self.rows.len() - W;
        let border = size.checked_sub(W - 1).filter(|&border| border >= W)?;
        let mut factors = Factors { rows: self.rows.clone(), couplings: vec![[0.0; W]; W] };
        let Factors { rows, couplings } = &mut factors;
        for (last, row) in rows[border..size].iter_mut().enumerate() {
            for first in 0..=last {
                couplings[first][last] = std::mem::take(&mut row[W - 1 - last + first]);
            }
        }
        // Eliminating an unknown passes its couplings on to the next, until they have died away.
        let mut row = 0;
        while row < border {
            let scale = eliminate(&mut rows[row..], damping)?;
            let (own, shares) = (couplings[row], rows[row]);
            for (next, share) in couplings[row + 1..][..W - 1].iter_mut().zip(&shares[1..]) {
                *next = from_fn(|i| next[i] - share * own[i]);
            }
            couplings[row] = own.map(|coupling| coupling * scale);
            for (i, corner) in rows[border..][..W - 1].iter_mut().enumerate() {
                (i..W - 1).for_each(|j| corner[j - i] -= own[i] * scale * own[j]);
            }
            row += 1;
            let is_left = |coupling: &f64| coupling.abs() * scale > NEGLIGIBLE;
            if !couplings[row..].as_flattened().iter().any(is_left) {
                break;
            }
            couplings.push([0.0; W]);
        }
        // What has been passed on as far as the last unknowns couples those with each other.
        for (i, left) in couplings.drain(row..).enumerate().filter(|_| row == border).take(W - 1) {
            for j in 0..W - 1 {
                rows[border + i.min(j)][i.abs_diff(j)] += if i == j { 2.0 } else { 1.0 } * left[j];
            }
        }
        (row..size).try_for_each(|row| eliminate(&mut rows[row..], damping).map(drop))?;
        Some(factors)
    }
}

/// Eliminates the unknown of the first row from those below it. The row becomes one over its pivot,
/// which is also returned, and the shares of it that the others lost. `None` unless the pivot is positive.
#[inline(always)]
fn eliminate<const W: usize>(rows: &mut [[f64; W]], damping: f64) -> Option<f64> {
    let rows = &mut rows[..W];
    let (own, scale) = (rows[0], 1.0 / (rows[0][0] + damping));
    rows[0] = from_fn(|i| if i == 0 { scale } else { own[i] * scale });
    for i in 1..W {
        for j in 1..W {
            if j >= i {
                rows[i][j - i] -= rows[0][i] * own[j];
            }
        }
    }
    (scale > 0.0).then_some(scale)
}

/// A [`CyclicMatrix`] as L D Lᵀ.
pub(super) struct Factors<const W: usize> {
    /// As [`eliminate`] leaves them.
    rows: Vec<[f64; W]>,
    /// For the first unknowns, their shares in the last `W - 1`, which they touch round the lap.
    couplings: Vec<[f64; W]>,
}

impl<const W: usize> Factors<W> {
    /// Solves the equations for a right-hand side.
    pub fn solve(&self, right: &[f64]) -> Vec<f64> {
        let (size, coupled) = (right.len(), self.couplings.len());
        let (border, mut x) = (size - (W - 1), [right, &[0.0; W]].concat());
        for (row, shares) in self.rows[..size].iter().enumerate() {
            if row == border {
                for (first, coupling) in self.couplings.iter().enumerate() {
                    let value = x[first];
                    (0..W - 1).for_each(|i| x[border..][..W][i] -= coupling[i] * value);
                }
            }
            let x = &mut x[row..][..W];
            (1..W).for_each(|i| x[i] -= shares[i] * x[0]);
        }
        for (row, shares) in self.rows[..size].iter().enumerate().rev() {
            let mut value = x[row] * shares[0];
            if row < coupled {
                (0..W - 1).for_each(|i| value -= self.couplings[row][i] * x[border..][..W][i]);
            }
            let x = &mut x[row..][..W];
            x[0] = (1..W).rev().fold(value, |value, i| value - shares[i] * x[i]);
        }
        x.truncate(size);
        x
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equations_that_wrap_round_the_lap_are_solved() {
        // In the longest, the coupling with the last unknowns dies away.
        for size in [9, 20, 21, 400] {
            let mut block = [[0.0; 5]; 5];
            (block[4][0], block[1][0]) = (-1.0, 0.25);
            let blocks = std::iter::repeat_n(&block, size);
            let matrix = CyclicMatrix::new(blocks, 1, &vec![3.0; size]);
            let right: Vec<f64> = (0..size).map(|i| i as f64).collect();
            assert!(matrix.factorise(-2.0).is_none());
            let x = matrix.factorise(0.0).unwrap().solve(&right);
            for i in 0..size {
                let both = |apart: usize| x[(i + apart) % size] + x[(i + size - apart) % size];
                let left = 3.0 * x[i] - both(4) + 0.25 * both(1);
                assert!((left - right[i]).abs() < 1e-9, "{i} of {size}");
            }
        }
    }
}
