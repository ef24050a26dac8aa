//! Lane widths. A kernel is written once over [`Width`] and runs on one car or on four, with the same
//! bits: it uses no fused multiply-add, and no lane's result depends on another's.

mod gather;
mod plain;

pub(crate) use gather::{Gather, pack, unpack};
pub(crate) use plain::Plain;

use race_api::math::Real;

/// Gives a vector the four operations of arithmetic with one number on the right, for all its lanes.
macro_rules! operators_with_a_number {
    ($vector:ident) => {
        operators_with_a_number!($vector: Add add, Sub sub, Mul mul, Div div);
    };
    ($vector:ident: $($operator:ident $method:ident),*) => {$(
        impl $operator<f64> for $vector {
            type Output = $vector;
            #[inline(always)]
            fn $method(self, other: f64) -> $vector {
                self.$method(self.like(other))
            }
        }
    )*};
}

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "aarch64")]
mod neon;

/// Cars in a block.
pub(crate) const LANES: usize = 4;

/// One quantity for each car of a block.
pub(crate) type Column = [f64; LANES];

/// The cars of a block that a kernel works on.
pub(crate) trait Width: Copy {
    type Real: Real;

    /// Whether the race has only one car. Its tick is then compiled without loops and traffic.
    const IS_ALONE: bool = false;

    fn get(self, column: &Column) -> Self::Real;
    fn set(self, column: &mut Column, value: Self::Real);
    /// Four columns as a row for each lane covered.
    fn rows(self, columns: [&Column; 4]) -> impl IntoIterator<Item = [f64; 4]>;
    /// The lanes covered. Bit 0 of a mask stands for the first.
    fn lanes(self) -> std::ops::Range<usize>;

    #[inline(always)]
    fn get_pair(self, [first, second]: &[Column; 2]) -> [Self::Real; 2] {
        [self.get(first), self.get(second)]
    }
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

/// The only car of a race.
#[derive(Clone, Copy)]
struct Alone;

impl Width for Alone {
    type Real = f64;

    const IS_ALONE: bool = true;

    #[inline(always)]
    fn get(self, column: &Column) -> f64 {
        Lane(0).get(column)
    }
    #[inline(always)]
    fn set(self, column: &mut Column, value: f64) {
        Lane(0).set(column, value);
    }
    #[inline(always)]
    fn rows(self, columns: [&Column; 4]) -> impl IntoIterator<Item = [f64; 4]> {
        Lane(0).rows(columns)
    }
    #[inline(always)]
    fn lanes(self) -> std::ops::Range<usize> {
        0..1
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
/// The type of `$whole` must be `Option<W>`.
macro_rules! for_each_width {
    ($whole:expr, $active:expr, |$w:ident| $kernel:expr) => {
        match $whole {
            Some($w) if $active == (1 << $w.lanes().end) - 1 => $kernel,
            _ if W::IS_ALONE => {}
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
    #[cfg(target_arch = "aarch64")]
    neon: Option<pulp::aarch64::Neon>,
}

impl Vectors {
    pub fn detect() -> Vectors {
        Vectors {
            #[cfg(target_arch = "x86_64")]
            avx2: pulp::x86::V3::try_new(),
            #[cfg(target_arch = "aarch64")]
            neon: pulp::aarch64::Neon::try_new(),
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
                    || job.run(Some(Alone)),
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
        #[cfg(target_arch = "aarch64")]
        match self.neon {
            Some(_) if cars == 1 => return job.run(Some(Alone)),
            Some(simd) => return job.run(Some(neon::Neon(simd))),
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
