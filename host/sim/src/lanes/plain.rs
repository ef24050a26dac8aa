//! All four lanes at once without vector instructions, for kernels that never run lane by lane.

use super::{Column, LANES, Width};
use race_api::math::{Mask, Real};
use std::array::from_fn;
use std::ops::{Add, BitAnd, BitOr, Div, Mul, Neg, Not, Sub};

/// The width that any processor has.
#[derive(Clone, Copy)]
pub(crate) struct Plain;

/// A number or a truth in each lane.
#[derive(Clone, Copy)]
pub(crate) struct Each<T>([T; LANES]);

impl Width for Plain {
    type Real = Each<f64>;

    #[inline(always)]
    fn get(self, column: &Column) -> Each<f64> {
        Each(*column)
    }
    #[inline(always)]
    fn set(self, column: &mut Column, value: Each<f64>) {
        *column = value.0;
    }
    #[inline(always)]
    fn rows(self, columns: [&Column; 4]) -> impl IntoIterator<Item = [f64; 4]> {
        from_fn::<_, LANES, _>(|lane| columns.map(|column| column[lane]))
    }
    #[inline(always)]
    fn lanes(self) -> std::ops::Range<usize> {
        0..LANES
    }
}

macro_rules! operators {
    ($lane:ty: $($operator:ident $method:ident),*) => {$(
        impl $operator for Each<$lane> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Each(from_fn(|lane| self.0[lane].$method(other.0[lane])))
            }
        }
        impl $operator<$lane> for Each<$lane> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: $lane) -> Self {
                self.$method(Each([other; LANES]))
            }
        }
    )*};
}
operators!(f64: Add add, Sub sub, Mul mul, Div div);
operators!(bool: BitAnd bitand, BitOr bitor);

impl Neg for Each<f64> {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Each(self.0.map(f64::neg))
    }
}

impl Not for Each<bool> {
    type Output = Self;
    #[inline(always)]
    fn not(self) -> Self {
        Each(self.0.map(bool::not))
    }
}

impl Mask for Each<bool> {
    #[inline(always)]
    fn bits(self) -> u32 {
        (0..LANES).map(|lane| u32::from(self.0[lane]) << lane).sum()
    }
}

impl Real for Each<f64> {
    type Mask = Each<bool>;

    #[inline(always)]
    fn like(self, value: f64) -> Self {
        Each([value; LANES])
    }
    #[inline(always)]
    fn sqrt(self) -> Self {
        Each(self.0.map(f64::sqrt))
    }
    #[inline(always)]
    fn abs(self) -> Self {
        Each(self.0.map(f64::abs))
    }
    #[inline(always)]
    fn floor(self) -> Self {
        Each(self.0.map(f64::floor))
    }
    #[inline(always)]
    fn below(self, other: Self) -> Each<bool> {
        Each(from_fn(|lane| self.0[lane] < other.0[lane]))
    }
    #[inline(always)]
    fn select(mask: Each<bool>, yes: Self, no: Self) -> Self {
        Each(from_fn(|lane| if mask.0[lane] { yes.0[lane] } else { no.0[lane] }))
    }
    #[inline(always)]
    fn low_bits_as_exponent(self) -> Self {
        Each(self.0.map(f64::low_bits_as_exponent))
    }
}
