//! The C library's random numbers, with a state for each copy of a driver.
//!
//! The C library has one state for a whole process, which would tie a car's luck to the cars and
//! races that run beside it. A copy's imports of these functions are bound to the ones here.

use super::guard;
use std::ffi::{c_int, c_long, c_uint};

/// The states of `rand` and `drand48`, which give the sequences of a fresh process with glibc.
pub(super) struct Dice {
    /// The last 31 terms of an additive lagged Fibonacci generator, as a ring.
    terms: [u32; 31],
    oldest: usize,
    /// A linear congruential generator of 48 bits.
    wide: u64,
}

impl Default for Dice {
    fn default() -> Dice {
        let mut dice = Dice { terms: [0; 31], oldest: 0, wide: 0 };
        dice.seed(1);
        dice
    }
}

impl Dice {
    fn seed(&mut self, seed: u32) {
        let mut term = i64::from(seed.max(1) as i32);
        for place in &mut self.terms {
            *place = term as u32;
            term = (16_807 * term).rem_euclid(0x7fff_ffff);
        }
        self.oldest = 3;
        for _ in 0..310 {
            self.roll();
        }
    }

    fn roll(&mut self) -> u32 {
        let term = self.terms[self.oldest].wrapping_add(self.terms[(self.oldest + 28) % 31]);
        self.terms[self.oldest] = term;
        self.oldest = (self.oldest + 1) % 31;
        term >> 1
    }

    fn roll_wide(&mut self) -> u64 {
        self.wide = self.wide.wrapping_mul(0x5_deec_e66d).wrapping_add(11) & ((1 << 48) - 1);
        self.wide
    }
}

/// The address of what stands in for a function of the C library, if anything does.
pub(super) fn stand_in(name: &[u8]) -> Option<*const ()> {
    Some(match name {
        b"rand" => rand as *const (),
        b"random" => random as *const (),
        b"srand" | b"srandom" => srand as *const (),
        b"drand48" => drand48 as *const (),
        b"lrand48" => lrand48 as *const (),
        b"mrand48" => mrand48 as *const (),
        b"srand48" => srand48 as *const (),
        _ => return None,
    })
}

extern "C" fn rand() -> c_int {
    guard::with_dice(Dice::roll) as c_int
}

extern "C" fn random() -> c_long {
    rand().into()
}

extern "C" fn srand(seed: c_uint) {
    guard::with_dice(|dice| dice.seed(seed));
}

extern "C" fn drand48() -> f64 {
    guard::with_dice(Dice::roll_wide) as f64 / (1u64 << 48) as f64
}

extern "C" fn lrand48() -> c_long {
    (guard::with_dice(Dice::roll_wide) >> 17) as c_long
}

extern "C" fn mrand48() -> c_long {
    ((guard::with_dice(Dice::roll_wide) >> 16) as i32).into()
}

extern "C" fn srand48(seed: c_long) {
    guard::with_dice(|dice| dice.wide = u64::from(seed as u32) << 16 | 0x330e);
}

#[cfg(all(test, target_env = "gnu"))]
mod tests {
    use super::*;

    #[test]
    fn the_sequences_are_the_c_librarys() {
        for seed in [0, 1, 42, u32::MAX] {
            // SAFETY: no other test uses the C library's generators.
            unsafe {
                srand(seed);
                srand48(seed.into());
                libc::srand(seed);
                libc::srand48(seed.into());
                for _ in 0..100 {
                    assert_eq!((rand(), drand48()), (libc::rand(), libc::drand48()));
                    assert_eq!((lrand48(), mrand48()), (libc::lrand48(), libc::mrand48()));
                }
            }
        }
    }
}
