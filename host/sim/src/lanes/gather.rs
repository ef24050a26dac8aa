//! Moving numbers between vector lanes and the structs of single cars.

use super::{Column, LANES, Width};

/// The lanes of a value as plain numbers. Those that `w` does not cover are 0.
#[inline(always)]
pub(crate) fn unpack<W: Width>(w: W, value: W::Real) -> Column {
    let mut column = [0.0; LANES];
    w.set(&mut column, value);
    column
}

/// The value that has `of(lane)` in each lane.
#[inline(always)]
pub(crate) fn pack<W: Width>(w: W, of: impl Fn(usize) -> f64) -> W::Real {
    let mut column = [0.0; LANES];
    for lane in w.lanes() {
        column[lane] = of(lane);
    }
    w.get(&column)
}

/// One struct for each lane, whose fields are read as vectors.
pub(crate) struct Gather<'a, W, T> {
    pub w: W,
    pub items: [&'a T; LANES],
}

impl<'a, W: Width, T> Gather<'a, W, T> {
    /// The items at some indices, one for each lane.
    #[inline(always)]
    pub fn new(w: W, all: &'a [T], indices: &[usize; LANES]) -> Self {
        let mut items = [&all[indices[0]]; LANES];
        for lane in w.lanes() {
            items[lane] = &all[indices[lane]];
        }
        Gather { w, items }
    }

    #[inline(always)]
    pub fn get(&self, field: impl Fn(&T) -> f64) -> W::Real {
        pack(self.w, |lane| field(self.items[lane]))
    }

    #[inline(always)]
    pub fn pair(&self, field: impl Fn(&T) -> [f64; 2]) -> [W::Real; 2] {
        [self.get(|item| field(item)[0]), self.get(|item| field(item)[1])]
    }

    /// The same for a part of each item.
    #[inline(always)]
    pub fn part<U>(&self, part: impl Fn(&'a T) -> &'a U) -> Gather<'a, W, U> {
        let [a, b, c, d] = self.items;
        Gather { w: self.w, items: [part(a), part(b), part(c), part(d)] }
    }
}
