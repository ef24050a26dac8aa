//! Linux.

mod bundled;
mod dynamic;
mod elf;
mod files;
mod guard;
mod image;
mod libc_overrides;
mod libc_random;
mod limits;
pub(crate) mod sandbox;
mod signals;
mod terminal;
mod thread_destructor;
mod unwinding;

pub(crate) use bundled::bundles_libraries;
pub(crate) use elf::{check_format, imported_functions};
pub use files::reserve_stdout;
pub(crate) use files::{WorkingFolder, free_space, link_file, private_folder};
pub(crate) use guard::Guard;
pub(crate) use image::Image;
pub(crate) use limits::{is_own_limit, limit_advice, no_memory};
pub use signals::{die_of, on_termination};
pub use terminal::{guard_terminal, restore_terminal};
pub(crate) use unwinding::without_unwinding;

use std::{env, io};

/// The result of a system call that returns -1 for an error.
fn checked<T: PartialEq + From<i8>>(result: T) -> io::Result<T> {
    if result == T::from(-1) { Err(io::Error::last_os_error()) } else { Ok(result) }
}

/// A clock's reading, s; 0 if it has none.
fn clock_time(clock: libc::clockid_t) -> f64 {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: it writes only to `time`.
    unsafe { libc::clock_gettime(clock, &mut time) };
    time.tv_sec as f64 + time.tv_nsec as f64 * 1e-9
}

/// The CPU time of this thread, s.
pub(crate) fn thread_time() -> f64 {
    clock_time(libc::CLOCK_THREAD_CPUTIME_ID)
}

/// Whether a browser's window could be shown.
pub fn has_desktop() -> bool {
    let is_set = |name| env::var_os(name).is_some_and(|value| !value.is_empty());
    is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")
}
