//! Four lanes on x86-64, as one AVX2 vector.

use super::{Column, LANES, Width};
use race_api::math::{Mask, Real};
use std::arch::x86_64::{__m256d, _CMP_LT_OQ};
use std::ops::{Add, BitAnd, BitOr, Div, Mul, Neg, Not, Sub};

/// All four cars of a block.
#[derive(Clone, Copy)]
pub struct Avx2(pub pulp::x86::V3);

/// Four numbers, or four masks, with the proof that the processor can work on them.
#[derive(Clone, Copy)]
pub struct Quad(pulp::x86::V3, __m256d);

impl Width for Avx2 {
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
        let (avx, [a, b, c, d]) = (self.0.avx, pulp::cast::<_, [__m256d; 4]>([*a, *b, *c, *d]));
        let even = [avx._mm256_unpacklo_pd(a, b), avx._mm256_unpacklo_pd(c, d)];
        let odd = [avx._mm256_unpackhi_pd(a, b), avx._mm256_unpackhi_pd(c, d)];
        pulp::cast::<_, [[f64; 4]; LANES]>([
            avx._mm256_permute2f128_pd::<0x20>(even[0], even[1]),
            avx._mm256_permute2f128_pd::<0x20>(odd[0], odd[1]),
            avx._mm256_permute2f128_pd::<0x31>(even[0], even[1]),
            avx._mm256_permute2f128_pd::<0x31>(odd[0], odd[1]),
        ])
    }
    #[inline(always)]
    fn lanes(self) -> std::ops::Range<usize> {
        0..LANES
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident $instruction:ident),*) => {$(
        impl $operator for Quad {
            type Output = Quad;
            #[inline(always)]
            fn $method(self, other: Quad) -> Quad {
                Quad(self.0, self.0.avx.$instruction(self.1, other.1))
            }
        }
    )*};
}

operators! {
    Add add _mm256_add_pd,
    Sub sub _mm256_sub_pd,
    Mul mul _mm256_mul_pd,
    Div div _mm256_div_pd,
    BitAnd bitand _mm256_and_pd,
    BitOr bitor _mm256_or_pd
}
operators_with_a_number!(Quad);

impl Neg for Quad {
    type Output = Quad;
    #[inline(always)]
    fn neg(self) -> Quad {
        Quad(self.0, self.0.avx._mm256_xor_pd(self.1, self.like(-0.0).1))
    }
}

impl Not for Quad {
    type Output = Quad;
    #[inline(always)]
    fn not(self) -> Quad {
        Quad(self.0, self.0.avx._mm256_xor_pd(self.1, pulp::cast([u64::MAX; LANES])))
    }
}

impl Mask for Quad {
    #[inline(always)]
    fn bits(self) -> u32 {
        self.0.avx._mm256_movemask_pd(self.1) as u32
    }
}

impl Real for Quad {
    type Mask = Quad;

    #[inline(always)]
    fn like(self, value: f64) -> Quad {
        Quad(self.0, self.0.avx._mm256_set1_pd(value))
    }
    #[inline(always)]
    fn sqrt(self) -> Quad {
        Quad(self.0, self.0.avx._mm256_sqrt_pd(self.1))
    }
    #[inline(always)]
    fn abs(self) -> Quad {
        Quad(self.0, self.0.avx._mm256_andnot_pd(self.like(-0.0).1, self.1))
    }
    #[inline(always)]
    fn floor(self) -> Quad {
        Quad(self.0, self.0.avx._mm256_floor_pd(self.1))
    }
    #[inline(always)]
    fn below(self, other: Quad) -> Quad {
        Quad(self.0, self.0.avx._mm256_cmp_pd::<_CMP_LT_OQ>(self.1, other.1))
    }
    #[inline(always)]
    fn select(mask: Quad, yes: Quad, no: Quad) -> Quad {
        Quad(mask.0, mask.0.avx._mm256_blendv_pd(no.1, yes.1, mask.1))
    }
    #[inline(always)]
    fn low_bits_as_exponent(self) -> Quad {
        Quad(self.0, pulp::cast(self.0.avx2._mm256_slli_epi64::<52>(pulp::cast(self.1))))
    }
    #[inline(always)]
    fn at_most(self, other: Quad) -> Quad {
        Quad(self.0, self.0.avx._mm256_min_pd(self.1, other.1))
    }
    #[inline(always)]
    fn at_least(self, other: Quad) -> Quad {
        Quad(self.0, self.0.avx._mm256_max_pd(self.1, other.1))
    }
}
