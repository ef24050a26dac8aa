//! The hash by which two runs of a race are compared. It detects accidents, not forgery.

#[derive(Clone, Copy, Debug)]
pub(crate) struct Digest(u64);

impl Digest {
    pub const EMPTY: Digest = Digest(0x243f_6a88_85a3_08d3);

    /// Each step is one-to-one, so a single changed word always changes the digest.
    #[inline]
    pub fn word(&mut self, word: u64) {
        self.0 = (self.0 ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29);
    }

    #[inline]
    pub fn numbers(&mut self, numbers: &[f64]) {
        numbers.iter().for_each(|number| self.word(number.to_bits()));
    }

    pub fn value(self) -> u64 {
        self.0
    }
}
