//! Numbers that carry their first and second derivatives, so that each formula is written once.

use race_api::math::Arithmetic;
use std::array::from_fn;
use std::ops::{Add, Div, Mul, Sub};

/// A plain `f64`, or a [`Jet`].
pub(super) trait Number: Copy + Arithmetic<Self> + Arithmetic<f64> {
    fn value(self) -> f64;

    /// A function of the number, given that function's value, slope and second derivative here.
    fn map(self, value: f64, slope: f64, bend: f64) -> Self;

    #[inline(always)]
    fn squared(self) -> Self {
        let x = self.value();
        self.map(x * x, 2.0 * x, 2.0)
    }

    #[inline(always)]
    fn root(self) -> Self {
        let root = self.value().sqrt();
        let slope = 0.5 / root;
        self.map(root, slope, -2.0 * slope * slope * slope)
    }

    #[inline(always)]
    fn inverse(self) -> Self {
        let inverse = 1.0 / self.value();
        self.map(inverse, -inverse * inverse, 2.0 * inverse * inverse * inverse)
    }
}

impl Number for f64 {
    #[inline(always)]
    fn value(self) -> f64 {
        self
    }

    #[inline(always)]
    fn map(self, value: f64, _: f64, _: f64) -> f64 {
        value
    }
}

/// A value with its derivatives by `N` unknowns.
#[derive(Clone, Copy)]
pub(super) struct Jet<const N: usize> {
    pub value: f64,
    pub gradient: [f64; N],
    /// Only the lower triangle is filled in.
    hessian: [[f64; N]; N],
}

impl<const N: usize> Jet<N> {
    /// The unknown of that index.
    #[inline(always)]
    pub fn unknown(index: usize, value: f64) -> Self {
        Jet { value, gradient: from_fn(|i| f64::from(i == index)), hessian: [[0.0; N]; N] }
    }

    /// The second derivative by two unknowns, `row >= column`.
    #[inline(always)]
    pub fn second(&self, row: usize, column: usize) -> f64 {
        self.hessian[row][column]
    }

    /// A jet whose Hessian has `entry(row, column)`.
    #[inline(always)]
    fn new(value: f64, gradient: [f64; N], entry: impl Fn(usize, usize) -> f64) -> Self {
        let mut hessian = [[0.0; N]; N];
        for (i, row) in hessian.iter_mut().enumerate() {
            for (j, place) in row.iter_mut().enumerate() {
                *place = if j <= i { entry(i, j) } else { 0.0 };
            }
        }
        Jet { value, gradient, hessian }
    }
}

impl<const N: usize> Number for Jet<N> {
    #[inline(always)]
    fn value(self) -> f64 {
        self.value
    }

    #[inline(always)]
    fn map(self, value: f64, slope: f64, bend: f64) -> Self {
        let g = self.gradient;
        Jet::new(value, from_fn(|i| g[i] * slope), |i, j| {
            self.hessian[i][j] * slope + g[i] * bend * g[j]
        })
    }
}

impl<const N: usize> Add for Jet<N> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        let gradient = from_fn(|i| self.gradient[i] + other.gradient[i]);
        Jet::new(self.value + other.value, gradient, |i, j| {
            self.hessian[i][j] + other.hessian[i][j]
        })
    }
}

impl<const N: usize> Sub for Jet<N> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        self + other * -1.0
    }
}

impl<const N: usize> Mul for Jet<N> {
    type Output = Self;

    #[inline(always)]
    #[allow(clippy::suspicious_arithmetic_impl, reason = "the product rule adds")]
    fn mul(self, other: Self) -> Self {
        let (a, b, da, db) = (self.value, other.value, self.gradient, other.gradient);
        Jet::new(a * b, from_fn(|i| da[i] * b + db[i] * a), |i, j| {
            self.hessian[i][j] * b + other.hessian[i][j] * a + da[i] * db[j] + da[j] * db[i]
        })
    }
}

impl<const N: usize> Div for Jet<N> {
    type Output = Self;

    #[inline(always)]
    fn div(self, other: Self) -> Self {
        self.mul(other.inverse())
    }
}

impl<const N: usize> Add<f64> for Jet<N> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: f64) -> Self {
        Jet { value: self.value + other, ..self }
    }
}

impl<const N: usize> Sub<f64> for Jet<N> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: f64) -> Self {
        Jet { value: self.value - other, ..self }
    }
}

impl<const N: usize> Mul<f64> for Jet<N> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: f64) -> Self {
        let gradient = from_fn(|i| self.gradient[i] * factor);
        Jet::new(self.value * factor, gradient, |i, j| self.hessian[i][j] * factor)
    }
}

impl<const N: usize> Div<f64> for Jet<N> {
    type Output = Self;

    #[inline(always)]
    fn div(self, divisor: f64) -> Self {
        self.mul(divisor.recip())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn derivatives_match_finite_differences() {
        fn formula<N: Number>(x: N, y: N) -> N {
            (x.squared() + y * 3.0).root() * y / (x - y * x + 7.0)
        }
        let (x, y, h) = (1.3, 0.4, 1e-4);
        let jet = formula(Jet::<2>::unknown(0, x), Jet::unknown(1, y));
        let by_x = |y| (formula(x + h, y) - formula(x - h, y)) / (2.0 * h);
        assert!((jet.gradient[0] - by_x(y)).abs() < 1e-7);
        assert!((jet.second(1, 0) - (by_x(y + h) - by_x(y - h)) / (2.0 * h)).abs() < 1e-6);
        let by_y_twice = (formula(x, y + h) - 2.0 * jet.value + formula(x, y - h)) / (h * h);
        assert!((jet.second(1, 1) - by_y_twice).abs() < 1e-6);
    }
}
