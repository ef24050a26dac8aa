//! Numbers that carry their first and second derivatives, so that each formula is written once.

use race_api::math::Arithmetic;
use std::hint::select_unpredictable;
use std::ops::{Add, Div, Mul, Sub};

/// A plain `f64`, or a [`Jet`].
pub(super) trait Number: Copy + Arithmetic<Self> + Arithmetic<f64> {
    fn value(self) -> f64;

    /// A function of the number, given that function's value, slope and second derivative here.
    fn map(self, value: f64, slope: f64, bend: f64) -> Self;

    /// The same for a function that is straight here.
    fn map_straight(self, value: f64, slope: f64) -> Self;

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

    #[inline(always)]
    fn map_straight(self, value: f64, _: f64) -> f64 {
        value
    }
}

/// A derivative. For most, the formula gives zero everywhere. The compiler sees which, and leaves out
/// their arithmetic, as it may not for a plain 0.0. For that, no branch of a formula may choose between
/// two jets: it chooses the arguments of [`Number::map`] instead.
#[derive(Clone, Copy)]
struct Derivative {
    value: f64,
    is_zero: bool,
}

impl Derivative {
    /// Adding -0.0 changes no number at all, so the compiler drops the addition.
    const ZERO: Derivative = Derivative { value: -0.0, is_zero: true };
    const ONE: Derivative = Derivative { value: 1.0, is_zero: false };

    #[inline(always)]
    fn unless(is_zero: bool, value: f64) -> Derivative {
        // An `if` would do the same, but thousands of them take long to compile.
        Derivative { value: select_unpredictable(is_zero, -0.0, value), is_zero }
    }
}

impl Add for Derivative {
    type Output = Self;

    #[inline(always)]
    #[allow(clippy::suspicious_arithmetic_impl, reason = "a sum is zero if both parts are")]
    fn add(self, other: Self) -> Self {
        Derivative { value: self.value + other.value, is_zero: self.is_zero & other.is_zero }
    }
}

impl Mul for Derivative {
    type Output = Self;

    #[inline(always)]
    #[allow(clippy::suspicious_arithmetic_impl, reason = "a product is zero if either factor is")]
    fn mul(self, other: Self) -> Self {
        Derivative::unless(self.is_zero | other.is_zero, self.value * other.value)
    }
}

impl Mul<f64> for Derivative {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: f64) -> Self {
        Derivative::unless(self.is_zero, self.value * factor)
    }
}

/// Repeats some code with `$i` as each index below `$count`, which is a constant of at most seven. With
/// a loop, the compiler would learn too late which derivatives are zero.
macro_rules! unroll {
    ($i:ident in $count:expr, $code:expr) => {
        unroll!($i in $count, $code, 0 1 2 3 4 5 6)
    };
    ($i:ident in $count:expr, $code:expr, $($index:literal)*) => {$(
        if const { $index < $count } {
            const $i: usize = $index;
            $code;
        }
    )*};
}
pub(super) use unroll;

/// The jet of a value, with formulas for its derivative by unknown `I`, and by `I` and `J`.
macro_rules! jet {
    ($value:expr, $first:expr, $second:expr) => {{
        let mut jet = Jet { value: $value, ..Jet::ZERO };
        unroll!(I in N, {
            jet.gradient[I] = $first;
            unroll!(J in I + 1, jet.hessian[I][J] = $second);
        });
        jet
    }};
}

/// A value with its derivatives by `N` unknowns.
#[derive(Clone, Copy)]
pub(super) struct Jet<const N: usize> {
    value: f64,
    gradient: [Derivative; N],
    /// Only the lower triangle is filled in.
    hessian: [[Derivative; N]; N],
}

impl<const N: usize> Jet<N> {
    const ZERO: Self = {
        assert!(N <= 7, "`unroll` must be extended");
        Jet { value: 0.0, gradient: [Derivative::ZERO; N], hessian: [[Derivative::ZERO; N]; N] }
    };

    /// The unknowns, at these values.
    #[inline(always)]
    pub fn unknowns(values: &[f64; N]) -> [Self; N] {
        let mut jets = [Self::ZERO; N];
        unroll!(I in N, (jets[I].value, jets[I].gradient[I]) = (values[I], Derivative::ONE));
        jets
    }

    /// The derivative by an unknown.
    #[inline(always)]
    pub fn first(&self, index: usize) -> f64 {
        self.gradient[index].value
    }

    /// The second derivative by two unknowns, `row >= column`.
    #[inline(always)]
    pub fn second(&self, row: usize, column: usize) -> f64 {
        self.hessian[row][column].value
    }
}

impl<const N: usize> Number for Jet<N> {
    #[inline(always)]
    fn value(self) -> f64 {
        self.value
    }

    #[inline(always)]
    fn map(self, value: f64, slope: f64, bend: f64) -> Self {
        let Jet { gradient, hessian, .. } = &self;
        jet!(value, gradient[I] * slope, hessian[I][J] * slope + gradient[I] * bend * gradient[J])
    }

    #[inline(always)]
    fn map_straight(self, value: f64, slope: f64) -> Self {
        jet!(value, self.gradient[I] * slope, self.hessian[I][J] * slope)
    }
}

impl<const N: usize> Add for Jet<N> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        jet!(
            self.value + other.value,
            self.gradient[I] + other.gradient[I],
            self.hessian[I][J] + other.hessian[I][J]
        )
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
        let (a, b, da, db) = (self.value, other.value, &self.gradient, &other.gradient);
        jet!(
            a * b,
            da[I] * b + db[I] * a,
            self.hessian[I][J] * b + other.hessian[I][J] * a + (da[I] * db[J] + da[J] * db[I])
        )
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
        self.map_straight(self.value * factor, factor)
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
        let [by_x, by_y] = Jet::unknowns(&[x, y]);
        let jet = formula(by_x, by_y);
        let by_x = |y| (formula(x + h, y) - formula(x - h, y)) / (2.0 * h);
        assert!((jet.first(0) - by_x(y)).abs() < 1e-7);
        assert!((jet.second(1, 0) - (by_x(y + h) - by_x(y - h)) / (2.0 * h)).abs() < 1e-6);
        let by_y_twice = (formula(x, y + h) - 2.0 * jet.value + formula(x, y - h)) / (h * h);
        assert!((jet.second(1, 1) - by_y_twice).abs() < 1e-6);
    }
}
