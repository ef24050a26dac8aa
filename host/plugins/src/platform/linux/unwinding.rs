//! Keeping a driver's C++ exceptions out of the host's code.

use std::arch::naked_asm;
use std::ffi::c_void;

type Callback = unsafe extern "C-unwind" fn(*mut c_void);

/// Runs `work` on what looks to the unwinder like the whole stack. An exception that a driver does
/// not catch then finds no handler, so the C++ runtime prints its `what()` and aborts while the place
/// of the `throw` is still on the stack. A panic within `work` aborts too.
#[inline]
pub(crate) fn without_unwinding<T>(work: impl FnOnce() -> T) -> T {
    unsafe extern "C-unwind" fn call<F: FnMut()>(closure: *mut c_void) {
        // SAFETY: `run` passes its own exclusive borrow of an `F`.
        unsafe { (*closure.cast::<F>())() }
    }
    fn run<F: FnMut()>(mut closure: F) {
        // SAFETY: the callback matches the closure, which outlives the call.
        unsafe { call_as_first_frame((&raw mut closure).cast(), call::<F>) }
    }
    let (mut work, mut result) = (Some(work), None);
    run(|| result = work.take().map(|work| work()));
    result.expect("the closure is called once")
}

/// Calls `callback(argument)`. Its unwinding information says that it has no caller.
// SAFETY: it keeps the stack aligned, and restores every register that the C ABI preserves.
#[cfg(target_arch = "x86_64")]
#[unsafe(naked)]
unsafe extern "C" fn call_as_first_frame(argument: *mut c_void, callback: Callback) {
    naked_asm!(
        ".cfi_startproc",
        ".cfi_undefined rip",
        "push rbp",
        "call rsi",
        "pop rbp",
        "ret",
        ".cfi_endproc",
    )
}

/// Calls `callback(argument)`. Its unwinding information says that it has no caller.
// SAFETY: it keeps the stack aligned, and restores every register that the C ABI preserves.
#[cfg(target_arch = "aarch64")]
#[unsafe(naked)]
unsafe extern "C" fn call_as_first_frame(argument: *mut c_void, callback: Callback) {
    naked_asm!(
        ".cfi_startproc",
        ".cfi_undefined x30",
        "stp x29, x30, [sp, #-16]!",
        "blr x1",
        "ldp x29, x30, [sp], #16",
        "ret",
        ".cfi_endproc",
    )
}
