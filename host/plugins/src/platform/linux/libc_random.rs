//! The C library's random numbers, with a state for each copy of a driver.
//!
//! The C library has one state for a whole process, so a car's numbers would depend on the cars
//! and races that run beside it.

/// The states of `rand` and `drand48`, which give the sequences of a fresh process with glibc.
pub(super) struct LibcRandom {
    /// The last 31 terms of an additive lagged Fibonacci generator, as a ring.
    terms: [u32; 31],
    oldest: usize,
    /// A linear congruential generator of 48 bits.
    pub wide: u64,
}

impl Default for LibcRandom {
    fn default() -> LibcRandom {
        let mut random = LibcRandom { terms: [0; 31], oldest: 0, wide: 0 };
        random.seed(1);
        random
    }
}

impl LibcRandom {
    pub fn seed(&mut self, seed: u32) {
        let mut term = i64::from(seed.max(1) as i32);
        for place in &mut self.terms {
            *place = term as u32;
            term = (16_807 * term).rem_euclid(0x7fff_ffff);
        }
        self.oldest = 3;
        for _ in 0..310 {
            self.next_rand();
        }
    }

    pub fn next_rand(&mut self) -> u32 {
        let term = self.terms[self.oldest].wrapping_add(self.terms[(self.oldest + 28) % 31]);
        self.terms[self.oldest] = term;
        self.oldest = (self.oldest + 1) % 31;
        term >> 1
    }

    pub fn next_rand48(&mut self) -> u64 {
        self.wide = self.wide.wrapping_mul(0x5_deec_e66d).wrapping_add(11) & ((1 << 48) - 1);
        self.wide
    }
}
