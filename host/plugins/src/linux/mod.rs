//! All that is specific to Linux and to the processor.
#![allow(unsafe_code)]

mod channel;
mod confine;
mod cores;
mod files;
mod float_mode;
mod process;
mod signals;
mod system_calls;
mod terminal;

pub(crate) use channel::{CHANNEL_BYTES, Channel, Header, MAX_INSTANCES};
pub(crate) use confine::{Cell, MAX_FILE_BYTES, is_confined};
pub(crate) use cores::CoreClaim;
pub use files::reserve_stdout;
pub(crate) use files::{
    WorkingFolder, close_inherited, flush_output, fresh_path, has_printed, memory_file, sealed_file,
};
pub(crate) use float_mode::FloatMode;
pub(crate) use process::Process;
pub use signals::ignores_hangups;
pub(crate) use signals::{describe_signal, exit_saying, on_death, take_out_of_memory};
pub use terminal::{guard_terminal, restore_terminal};

use std::io;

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

/// Reads the size of a process's address space, bytes, from its folder in `/proc`.
fn address_space(process: impl std::fmt::Display) -> u64 {
    let sizes = std::fs::read_to_string(format!("/proc/{process}/statm")).unwrap_or_default();
    let pages = sizes.split(' ').next().and_then(|pages| pages.parse::<u64>().ok());
    // SAFETY: it only returns a number.
    pages.unwrap_or(0) * unsafe { libc::sysconf(libc::_SC_PAGESIZE) } as u64
}

/// The result of `work`, and its CPU time without that of reading the clock, s. Noise can make a
/// short time negative, so that sums of many come out right.
pub(crate) fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let [_warm_up, first, second] = [(); 3].map(|()| thread_time());
    let result = work();
    (result, (thread_time() - second) - (second - first))
}
