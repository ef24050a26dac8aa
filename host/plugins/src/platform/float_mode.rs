//! The processor's rules for floating-point arithmetic, which a library built with `-ffast-math`
//! changes for its whole thread.

use std::arch::asm;

/// Rounding, precision, traps and the treatment of tiny numbers.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct FloatMode {
    vector: u32,
    #[cfg(target_arch = "x86_64")]
    x87: u16,
}

impl FloatMode {
    /// Makes this the thread's mode again.
    #[inline]
    pub fn restore(self) {
        if FloatMode::current() != self {
            self.set();
        }
    }
}

#[cfg(target_arch = "x86_64")]
impl FloatMode {
    #[inline]
    pub fn current() -> FloatMode {
        /// The bits that record what has happened, and set no rule.
        const STATUS: u32 = 0x3f;
        let mut words = std::mem::MaybeUninit::<[u16; 3]>::uninit();
        // SAFETY: the two instructions write all of the words, and nothing else.
        let [low, high, x87] = unsafe {
            asm!("stmxcsr [{0}]", "fnstcw [{0} + 4]", in(reg) words.as_mut_ptr(), options(nostack));
            words.assume_init()
        };
        FloatMode { vector: (u32::from(high) << 16 | u32::from(low)) & !STATUS, x87 }
    }

    #[cold]
    fn set(self) {
        // SAFETY: it brings back the mode under which the host's code was running.
        unsafe {
            asm!("ldmxcsr [{}]", "fnclex", "fldcw [{}]", in(reg) &self.vector, in(reg) &self.x87, options(nostack));
        }
    }
}

#[cfg(target_arch = "aarch64")]
impl FloatMode {
    #[inline]
    pub fn current() -> FloatMode {
        let vector: u64;
        // SAFETY: it only reads a register.
        unsafe { asm!("mrs {}, fpcr", out(reg) vector, options(nostack)) };
        FloatMode { vector: vector as u32 }
    }

    #[cold]
    fn set(self) {
        // SAFETY: it brings back the mode under which the host's code was running.
        unsafe { asm!("msr fpcr, {}", in(reg) u64::from(self.vector), options(nostack)) };
    }
}
