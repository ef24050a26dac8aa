//! Four lanes on ARM, as two NEON vectors of two. Every 64-bit ARM processor has those.

use super::{Column, LANES, Width};
use race_api::math::{Mask, Real};
use std::arch::aarch64::{float64x2_t, uint64x2_t};
use std::ops::{Add, BitAnd, BitOr, Div, Mul, Neg, Not, Sub};

/// All four cars of a block.
#[derive(Clone, Copy)]
pub struct Neon(pub pulp::aarch64::Neon);

/// Four numbers, with the proof that the processor can work on them.
#[derive(Clone, Copy)]
pub struct Quad(pulp::aarch64::Neon, [float64x2_t; 2]);

/// Four masks, each with all its bits set or none.
#[derive(Clone, Copy)]
pub struct QuadMask(pulp::aarch64::Neon, [uint64x2_t; 2]);

/// Applies an instruction to the low halves of its operands, and then to the high halves.
macro_rules! each_half {
    ($result:ident, $instruction:ident($first:expr $(, $others:expr)*)) => {
        $result($first.0, [
            $first.0.neon.$instruction($first.1[0] $(, $others.1[0])*),
            $first.0.neon.$instruction($first.1[1] $(, $others.1[1])*),
        ])
    };
}

impl Width for Neon {
    type Real = Quad;

    #[inline(always)]
    fn get(self, column: &Column) -> Quad {
        Quad(self.0, pulp::cast(*column))
    }
    #[inline(always)]
    fn set(self, column: &mut Column, value: Quad) {
        *column = pulp::cast(value.1);
    }
    #[inline(always)]
    fn rows(self, [a, b, c, d]: [&Column; 4]) -> impl IntoIterator<Item = [f64; 4]> {
        std::array::from_fn::<_, LANES, _>(|lane| [a[lane], b[lane], c[lane], d[lane]])
    }
    #[inline(always)]
    fn lanes(self) -> std::ops::Range<usize> {
        0..LANES
    }
}

macro_rules! operators {
    ($operand:ident: $($operator:ident $method:ident $instruction:ident),*) => {$(
        impl $operator for $operand {
            type Output = $operand;
            #[inline(always)]
            fn $method(self, other: $operand) -> $operand {
                each_half!($operand, $instruction(self, other))
            }
        }
    )*};
}

operators!(Quad: Add add vaddq_f64, Sub sub vsubq_f64, Mul mul vmulq_f64, Div div vdivq_f64);
operators!(QuadMask: BitAnd bitand vandq_u64, BitOr bitor vorrq_u64);
operators_with_a_number!(Quad);

impl Neg for Quad {
    type Output = Quad;
    #[inline(always)]
    fn neg(self) -> Quad {
        each_half!(Quad, vnegq_f64(self))
    }
}

impl Not for QuadMask {
    type Output = QuadMask;
    #[inline(always)]
    fn not(self) -> QuadMask {
        let ones = QuadMask(self.0, pulp::cast([u64::MAX; LANES]));
        each_half!(QuadMask, veorq_u64(self, ones))
    }
}

impl Mask for QuadMask {
    #[inline(always)]
    fn bits(self) -> u32 {
        let QuadMask(simd, [low, high]) = self & QuadMask(self.0, pulp::cast([1u64, 2, 4, 8]));
        simd.neon.vaddvq_u64(simd.neon.vorrq_u64(low, high)) as u32
    }
}

/// `at_most` and `at_least` keep their definitions by `select`, because NEON's own minimum and maximum
/// treat NaN and the two zeros differently.
impl Real for Quad {
    type Mask = QuadMask;

    #[inline(always)]
    fn like(self, value: f64) -> Quad {
        Quad(self.0, pulp::cast([value; LANES]))
    }
    #[inline(always)]
    fn sqrt(self) -> Quad {
        each_half!(Quad, vsqrtq_f64(self))
    }
    #[inline(always)]
    fn abs(self) -> Quad {
        each_half!(Quad, vabsq_f64(self))
    }
    #[inline(always)]
    fn floor(self) -> Quad {
        each_half!(Quad, vrndmq_f64(self))
    }
    #[inline(always)]
    fn below(self, other: Quad) -> QuadMask {
        each_half!(QuadMask, vcltq_f64(self, other))
    }
    #[inline(always)]
    fn select(mask: QuadMask, yes: Quad, no: Quad) -> Quad {
        each_half!(Quad, vbslq_f64(mask, yes, no))
    }
    #[inline(always)]
    fn low_bits_as_exponent(self) -> Quad {
        let halves: [uint64x2_t; 2] = pulp::cast(self.1);
        Quad(self.0, pulp::cast(halves.map(|half| self.0.neon.vshlq_n_u64::<52>(half))))
    }
}
