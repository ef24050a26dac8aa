//! What Linux and macOS have in common.

mod files;
mod signals;
mod terminal;

pub use files::reserve_stdout;
pub(crate) use files::{TEMP_VARIABLE, claim_folder, is_unclaimed, link_file, private_folder};
#[cfg(target_os = "linux")]
pub(super) use signals::describe_signal;
pub use signals::{die_of, on_termination};
pub(crate) use signals::{exit_saying, on_death};
pub use terminal::{guard_terminal, restore_terminal};

use std::io;

/// The result of a system call that returns -1 for an error.
pub(super) fn checked<T: PartialEq + From<i8>>(result: T) -> io::Result<T> {
    if result == T::from(-1) { Err(io::Error::last_os_error()) } else { Ok(result) }
}

/// A clock's reading, s; 0 if it has none.
pub(super) fn clock_time(clock: libc::clockid_t) -> f64 {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: it writes only to `time`.
    unsafe { libc::clock_gettime(clock, &mut time) };
    time.tv_sec as f64 + time.tv_nsec as f64 * 1e-9
}

/// The CPU time of this thread, s.
pub(crate) fn thread_time() -> f64 {
    clock_time(libc::CLOCK_THREAD_CPUTIME_ID)
}

/// The system's error for a lack of memory.
pub(crate) fn no_memory() -> io::Error {
    io::Error::from_raw_os_error(libc::ENOMEM)
}
