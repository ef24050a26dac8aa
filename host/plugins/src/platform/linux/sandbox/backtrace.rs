//! What a dying worker does in its signal handler.

use super::checked;
use std::ffi::{CStr, c_int, c_void};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::{io, mem, ptr};

/// The most frames that are looked at. After a stack overflow there are many thousands.
const MAX_FRAMES: usize = 200;
const SIGNAL_STACK_BYTES: usize = 128 << 10;

unsafe extern "C" {
    fn _Unwind_Backtrace(
        visit: unsafe extern "C" fn(*mut c_void, *mut c_void) -> c_int,
        argument: *mut c_void,
    ) -> c_int;
    fn _Unwind_GetIPInfo(frame: *mut c_void, is_exact: *mut c_int) -> usize;
}

/// Gives signal handlers a stack that has room for a backtrace, even after a stack overflow.
pub(crate) fn reserve_signal_stack() -> io::Result<()> {
    let memory = Vec::<u8>::with_capacity(SIGNAL_STACK_BYTES).leak();
    let stack = libc::stack_t {
        ss_sp: memory.as_mut_ptr().cast(),
        ss_flags: 0,
        ss_size: SIGNAL_STACK_BYTES,
    };
    // SAFETY: the memory is that large, and is never freed.
    checked(unsafe { libc::sigaltstack(&stack, ptr::null_mut()) }).map(drop)
}

/// Keeps the kernel from passing this process to the system's crash handler.
pub(crate) fn forbid_core_dump() {
    // SAFETY: it takes only numbers.
    unsafe { libc::prctl(libc::PR_SET_DUMPABLE, 0 as libc::c_ulong) };
}

struct Walk<'a> {
    free: std::slice::Iter<'a, AtomicU32>,
    seen: usize,
}

/// Fills `offsets` with the places in the driver's library that this thread's calls have reached,
/// innermost first. It does not allocate. On a damaged stack it may crash, which a dying process can
/// afford.
pub(crate) fn library_frames(offsets: &[AtomicU32]) {
    let mut walk = Walk { free: offsets.iter(), seen: 0 };
    // SAFETY: `visit` gets the walk, which outlives the call.
    unsafe { _Unwind_Backtrace(visit, (&raw mut walk).cast()) };
}

/// Returns 0 to go on to the next frame.
unsafe extern "C" fn visit(frame: *mut c_void, walk: *mut c_void) -> c_int {
    // SAFETY: the unwinder passes a frame and our walk. `dladdr` sets the name when it succeeds.
    unsafe {
        let (walk, mut is_exact) = (&mut *walk.cast::<Walk>(), 0);
        let address = _Unwind_GetIPInfo(frame, &mut is_exact);
        // A return address is that of the instruction after the call, which may be on another line.
        let address = address.saturating_sub(usize::from(is_exact == 0));
        let mut library: libc::Dl_info = mem::zeroed();
        // Only drivers are loaded from /proc.
        if libc::dladdr(ptr::without_provenance(address), &mut library) != 0
            && CStr::from_ptr(library.dli_fname).to_bytes().starts_with(b"/proc/")
        {
            let Some(offset) = walk.free.next() else { return 1 };
            offset.store((address - library.dli_fbase.addr()) as u32, Relaxed);
        }
        walk.seen += 1;
        c_int::from(walk.seen >= MAX_FRAMES)
    }
}
