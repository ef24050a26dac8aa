//! Maths that gives the same bits on every machine.
//!
//! The platform's `sin`, `exp` and the like differ in the last bit from one C library to the next,
//! and a race amplifies that. These use only the operations that IEEE 754 fixes. Their error is
//! under 10⁻¹⁴, and they work on a plain `f64` or on a vector of them with the same result.

use std::f64::consts::{FRAC_2_PI, FRAC_PI_2, FRAC_PI_4, LN_2, LOG2_E, PI, SQRT_2, TAU};
use std::ops::{Add, BitAnd, BitOr, Div, Mul, Neg, Not, Sub};

/// One yes or no for each lane of a [`Real`].
pub trait Mask: Copy + BitAnd<Output = Self> + BitOr<Output = Self> + Not<Output = Self> {
    /// The lanes as bits, the first lowest.
    fn bits(self) -> u32;

    /// Whether it holds in some lane.
    #[inline(always)]
    fn any(self) -> bool {
        self.bits() != 0
    }
}

/// The four operations of arithmetic with a `T` on the right.
pub trait Arithmetic<T>:
    Sized
    + Add<T, Output = Self>
    + Sub<T, Output = Self>
    + Mul<T, Output = Self>
    + Div<T, Output = Self>
{
}

impl<T, R> Arithmetic<T> for R where
    R: Add<T, Output = R> + Sub<T, Output = R> + Mul<T, Output = R> + Div<T, Output = R>
{
}

/// An `f64`, or several side by side in the lanes of a vector.
pub trait Real: Copy + Arithmetic<Self> + Arithmetic<f64> + Neg<Output = Self> {
    /// The result of a comparison.
    type Mask: Mask;

    /// `value` in as many lanes as `self` has.
    fn like(self, value: f64) -> Self;
    /// The square root.
    fn sqrt(self) -> Self;
    /// The absolute value.
    fn abs(self) -> Self;
    /// The greatest whole number that is not above it.
    fn floor(self) -> Self;
    /// `self < other`.
    fn below(self, other: Self) -> Self::Mask;
    /// `yes` where `mask` holds, else `no`.
    fn select(mask: Self::Mask, yes: Self, no: Self) -> Self;
    /// The number whose exponent field is the low 12 bits of this one's encoding.
    fn low_bits_as_exponent(self) -> Self;

    /// `self > other`.
    #[inline(always)]
    fn above(self, other: Self) -> Self::Mask {
        other.below(self)
    }

    /// The smaller of the two; `other` if either is NaN.
    #[inline(always)]
    fn at_most(self, other: Self) -> Self {
        Self::select(self.below(other), self, other)
    }

    /// The greater of the two; `other` if either is NaN.
    #[inline(always)]
    fn at_least(self, other: Self) -> Self {
        Self::select(self.above(other), self, other)
    }

    /// The value with its sign changed where `mask` holds.
    #[inline(always)]
    fn negated_if(self, mask: Self::Mask) -> Self {
        Self::select(mask, -self, self)
    }
}

impl Mask for bool {
    #[inline(always)]
    fn bits(self) -> u32 {
        self.into()
    }
}

impl Real for f64 {
    type Mask = bool;

    #[inline(always)]
    fn like(self, value: f64) -> f64 {
        value
    }
    #[inline(always)]
    fn sqrt(self) -> f64 {
        f64::sqrt(self)
    }
    #[inline(always)]
    fn abs(self) -> f64 {
        f64::abs(self)
    }
    #[inline(always)]
    fn floor(self) -> f64 {
        f64::floor(self)
    }
    #[inline(always)]
    fn below(self, other: f64) -> bool {
        self < other
    }
    #[inline(always)]
    fn select(mask: bool, yes: f64, no: f64) -> f64 {
        if mask { yes } else { no }
    }
    #[inline(always)]
    fn low_bits_as_exponent(self) -> f64 {
        f64::from_bits(self.to_bits() << 52)
    }
}

/// Adding 1.5 × 2⁵² rounds a number to a whole one, because the sum has no bits left for a fraction.
const ROUNDER: f64 = 6_755_399_441_055_744.0;

/// The nearest whole number, ties to even, for |x| < 2⁵¹.
#[inline(always)]
pub fn round<R: Real>(x: R) -> R {
    x + ROUNDER - ROUNDER
}

/// The same angle within ±π.
#[inline(always)]
pub fn wrap_angle<R: Real>(angle: R) -> R {
    angle - round(angle * (1.0 / TAU)) * TAU
}

/// The length of the vector (x, y).
#[inline(always)]
pub fn hypot<R: Real>(x: R, y: R) -> R {
    (x * x + y * y).sqrt()
}

/// Horner's rule, highest power first.
#[inline(always)]
fn polynomial<R: Real, const N: usize>(x: R, coefficients: [f64; N]) -> R {
    let mut sum = x * coefficients[0] + coefficients[1];
    for &coefficient in &coefficients[2..] {
        sum = sum * x + coefficient;
    }
    sum
}

/// The coefficients of every second power of a Taylor series with alternating signs, from the power
/// `lowest` up, listed highest first.
const fn alternating_series<const N: usize>(lowest: usize) -> [f64; N] {
    let mut coefficients = [1.0; N];
    let mut term = 1;
    while term < N {
        let power = (lowest + 2 * term) as f64;
        coefficients[N - 1 - term] = -coefficients[N - term] / (power * (power - 1.0));
        term += 1;
    }
    coefficients
}

/// The sine and the cosine, for |angle| < 10⁶.
#[inline(always)]
pub fn sin_cos<R: Real>(angle: R) -> (R, R) {
    // π/2 in two parts, the first short enough for its multiples to be exact.
    const QUARTER_TURN: [f64; 2] = [1.570_796_326_734_125_6, 6.077_100_506_506_192e-11];
    // Most angles in a race are small, and the general method would give them the same bits.
    if !angle.abs().above(angle.like(0.785)).any() {
        return small_sin_cos(angle);
    }
    let (quarters, half) = (round(angle * FRAC_2_PI), angle.like(0.5));
    let (sin, cos) = small_sin_cos(angle - quarters * QUARTER_TURN[0] - quarters * QUARTER_TURN[1]);
    let quadrant = quarters - round(quarters * 0.25) * 4.0;
    let opposite = quadrant.abs().above(angle.like(1.5));
    let swapped = quadrant.abs().above(half) & !opposite;
    (
        R::select(swapped, cos, sin).negated_if(opposite | quadrant.below(-half)),
        R::select(swapped, sin, cos).negated_if(opposite | quadrant.above(half)),
    )
}

/// The sine and the cosine up to π/4.
#[inline(always)]
fn small_sin_cos<R: Real>(x: R) -> (R, R) {
    let sin = polynomial(x * x, const { alternating_series::<8>(1) }) * x;
    (sin, polynomial(x * x, const { alternating_series::<8>(0) }))
}

/// The sine, for |angle| < 10⁶.
#[inline(always)]
pub fn sin<R: Real>(angle: R) -> R {
    sin_cos(angle).0
}

/// The cosine, for |angle| < 10⁶.
#[inline(always)]
pub fn cos<R: Real>(angle: R) -> R {
    sin_cos(angle).1
}

/// The direction of the vector (x, y), within ±π; 0 for the zero vector.
#[inline(always)]
pub fn atan2<R: Real>(y: R, x: R) -> R {
    let zero = x.like(0.0);
    // Most angles in a race are small, and the general method would give them the same bits.
    if !(!y.abs().below(x * (SQRT_2 - 1.0)) | x.below(x.like(f64::MIN_POSITIVE))).any() {
        return small_atan((y + 0.0) / x);
    }
    let (short, long) = (x.abs().at_most(y.abs()), x.abs().at_least(y.abs()));
    // Measure from the nearest axis or diagonal, which is at most π/8 away.
    let diagonal = short.above(long * (SQRT_2 - 1.0));
    let rise = R::select(diagonal, short - long, short);
    let run = R::select(diagonal, short + long, long);
    let small = small_atan(rise / run.at_least(x.like(f64::MIN_POSITIVE)));
    let octant = R::select(diagonal, small + FRAC_PI_4, small);
    let quadrant = R::select(y.abs().above(x.abs()), x.like(FRAC_PI_2) - octant, octant);
    R::select(x.below(zero), x.like(PI) - quadrant, quadrant).negated_if(y.below(zero))
}

/// The arc tangent up to π/8: ten terms of Gauss's continued fraction, multiplied out.
#[inline(always)]
fn small_atan<R: Real>(slope: R) -> R {
    let square = slope * slope;
    slope * polynomial(square, ATAN_NUMERATOR) / polynomial(square, ATAN_DENOMINATOR)
}

const ATAN_NUMERATOR: [f64; 5] = [307_835.0, 4_813_380.0, 19_801_782.0, 29_609_580.0, 14_549_535.0];
const ATAN_DENOMINATOR: [f64; 6] =
    [19_845.0, 1_091_475.0, 9_459_450.0, 28_378_350.0, 34_459_425.0, 14_549_535.0];

/// The arc tangent.
#[inline(always)]
pub fn atan<R: Real>(slope: R) -> R {
    atan2(slope, slope.like(1.0))
}

/// e to the power x, with x limited to ±700.
#[inline(always)]
pub fn exp<R: Real>(x: R) -> R {
    let x = x.at_least(x.like(-700.0)).at_most(x.like(700.0));
    let biased = x * LOG2_E + (ROUNDER + 1023.0);
    let doublings = biased - (ROUNDER + 1023.0);
    let rest = x - doublings * LN_2;
    // The Padé approximant of degree five.
    let even = polynomial(rest * rest, [30.0, 3360.0, 30240.0]);
    let odd = polynomial(rest * rest, [1.0, 420.0, 15120.0]) * rest;
    (even + odd) / (even - odd) * biased.low_bits_as_exponent()
}

/// The natural logarithm of a normal number; −∞ at and below zero.
#[inline(always)]
pub fn ln(x: f64) -> f64 {
    // x = 2^doublings × mantissa, with the mantissa within a factor √2 of one.
    let doublings = x.to_bits().wrapping_sub((SQRT_2 / 2.0).to_bits()) as i64 >> 52;
    let mantissa = f64::from_bits(x.to_bits().wrapping_sub((doublings << 52) as u64));
    let z = (mantissa - 1.0) / (mantissa + 1.0);
    let series: [f64; 10] = std::array::from_fn(|term| 2.0 / (19 - 2 * term) as f64);
    let usual = f64::from(doublings as i32) * LN_2 + z * polynomial(z * z, series);
    // Without an early return, the compiler can run a loop of logarithms in vector lanes.
    f64::select(x <= 0.0, f64::NEG_INFINITY, f64::select(x < f64::INFINITY, usual, x))
}

/// A seeded generator of random numbers (SplitMix64), the same on every machine.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Random(u64);

impl Random {
    /// A generator whose whole sequence follows from `seed`.
    pub fn new(seed: u64) -> Random {
        Random(seed)
    }

    /// The next 64 random bits.
    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    /// A number drawn evenly from `low` up to `high`.
    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * ((self.bits() >> 11) as f64 / (1u64 << 53) as f64)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn samples(limit: f64) -> impl Iterator<Item = f64> {
        let mut random = Random::new(1);
        (0..20_000).map(move |_| random.between(-limit, limit))
    }

    #[test]
    fn sine_and_cosine_agree_with_the_platform() {
        for angle in samples(7.0).chain(samples(1e5)) {
            let (sin, cos) = sin_cos(angle);
            assert!((sin - angle.sin()).abs() < 1e-14, "sin {angle}");
            assert!((cos - angle.cos()).abs() < 1e-14, "cos {angle}");
        }
    }

    #[test]
    fn directions_agree_with_the_platform() {
        for (y, x) in samples(5.0).zip(samples(5.0).skip(1)) {
            assert!((atan2(y, x) - y.atan2(x)).abs() < 1e-14, "atan2 {y} {x}");
        }
        assert_eq!([atan2(0.0, 0.0), atan2(0.0, -1.0), atan2(-1.0, 0.0)], [0.0, PI, -FRAC_PI_2]);
    }

    #[test]
    fn exponential_and_logarithm_agree_with_the_platform() {
        for x in samples(30.0) {
            assert!((exp(x) / x.exp() - 1.0).abs() < 1e-14, "exp {x}");
            assert!((ln(x.exp()) - x).abs() < 1e-14, "ln of exp {x}");
        }
        assert!(exp(-1e300) < 1e-300);
    }
}
