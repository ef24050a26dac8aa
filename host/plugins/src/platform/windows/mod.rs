//! Windows.

mod console;
mod crash;
mod files;

pub use console::{die_of, guard_terminal, on_termination, reserve_stdout, restore_terminal};
pub(super) use crash::{exit_saying, on_death};
pub(crate) use files::{TEMP_VARIABLE, claim_folder, is_unclaimed, link_file, private_folder};

use std::io;
use std::sync::LazyLock;
use std::time::Instant;
use windows_sys::Win32::Foundation::ERROR_OUTOFMEMORY;

/// The time since the first call, s. It stands in for the thread's CPU time, which Windows counts in
/// steps of 16 ms: far too coarse for one tick of a driver.
pub(crate) fn thread_time() -> f64 {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed().as_secs_f64()
}

/// The system's error for a lack of memory.
pub(crate) fn no_memory() -> io::Error {
    io::Error::from_raw_os_error(ERROR_OUTOFMEMORY as i32)
}
