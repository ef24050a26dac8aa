//! Lane widths. A kernel is written once over [`Width`] and runs on one car or on four, with the same
//! bits: it uses no fused multiply-add, and no lane's result depends on another's.

use race_api::math::Real;

/// Cars in a block.
pub(crate) const LANES: usize = 4;

/// One quantity for each car of a block.
pub(crate) type Column = [f64; LANES];

/// The cars of a block that a kernel works on.
pub(crate) trait Width: Copy {
    type Real: Real;

    fn get(self, column: &Column) -> Self::Real;
    fn set(self, column: &mut Column, value: Self::Real);
    /// Four columns as a row for each lane covered.
    fn rows(self, columns: [&Column; 4]) -> impl IntoIterator<Item = [f64; 4]>;
    /// The lanes covered. Bit 0 of a mask stands for the first.
    fn lanes(self) -> std::ops::Range<usize>;
}

/// One car of a block.
#[derive(Clone, Copy)]
pub(crate) struct Lane(pub usize);

impl Width for Lane {
    type Real = f64;

    #[inline(always)]
    fn get(self, column: &Column) -> f64 {
        column[self.0]
    }
    #[inline(always)]
    fn set(self, column: &mut Column, value: f64) {
        column[self.0] = value;
    }
    #[inline(always)]
    fn rows(self, [a, b, c, d]: [&Column; 4]) -> impl IntoIterator<Item = [f64; 4]> {
        [[a[self.0], b[self.0], c[self.0], d[self.0]]]
    }
    #[inline(always)]
    fn lanes(self) -> std::ops::Range<usize> {
        self.0..self.0 + 1
    }
}

/// The lanes whose bits are set.
#[inline(always)]
pub(crate) fn lanes_of(mut bits: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (bits != 0).then_some(bits.trailing_zeros() as usize % LANES);
        bits &= bits.wrapping_sub(1);
        lane
    })
}

/// Runs `$kernel` on the lanes in `$active`: once with `$w` as `$whole` if that covers exactly those
/// lanes, and otherwise once for each of them. It is a macro because a closure cannot be generic.
macro_rules! for_each_width {
    ($whole:expr, $active:expr, |$w:ident| $kernel:expr) => {
        match $whole {
            Some($w) if $active == (1 << $w.lanes().end) - 1 => $kernel,
            _ => {
                for $w in $crate::lanes::lanes_of($active).map($crate::lanes::Lane) {
                    $kernel
                }
            }
        }
    };
}
pub(crate) use for_each_width;

/// Work that can use whole blocks at once, if the processor allows.
pub(crate) trait Job {
    /// Must be `#[inline(always)]`, like all that it calls with `whole`, to be compiled for vectors.
    fn run<W: Width>(self, whole: Option<W>);
}

/// The vector instructions that this processor was found to have.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Vectors {
    #[cfg(target_arch = "x86_64")]
    avx2: Option<pulp::x86::V3>,
}

impl Vectors {
    pub fn detect() -> Vectors {
        Vectors {
            #[cfg(target_arch = "x86_64")]
            avx2: pulp::x86::V3::try_new(),
        }
    }

    #[inline]
    pub fn run(self, cars: usize, job: impl Job) {
        #[cfg(target_arch = "x86_64")]
        match self.avx2 {
            // One car gains nothing from vector lanes, but its scalar code is faster with AVX2 too.
            Some(simd) if cars == 1 => {
                return simd.vectorize(
                    #[inline(always)]
                    || job.run(Some(Lane(0))),
                );
            }
            Some(simd) => {
                return simd.vectorize(
                    #[inline(always)]
                    || job.run(Some(avx2::Avx2(simd))),
                );
            }
            None => {}
        }
        run_scalar(job);
    }
}

/// Not inlined, so that the vector path does not have to set up its stack frame.
#[inline(never)]
fn run_scalar(job: impl Job) {
    job.run(None::<Lane>);
}

#[cfg(target_arch = "x86_64")]
mod avx2 {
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
            impl $operator<f64> for Quad {
                type Output = Quad;
                #[inline(always)]
                fn $method(self, other: f64) -> Quad {
                    self.$method(self.like(other))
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
            Quad(self.0, pulp::cast([value; LANES]))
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
}
