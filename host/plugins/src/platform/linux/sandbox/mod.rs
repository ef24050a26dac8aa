//! The means to run drivers in confined processes: Landlock, seccomp and shared memory.

mod backtrace;
mod channel;
mod confine;
mod cores;
mod crash_site;
mod process;
mod stdio;
mod support;
mod system_calls;

pub(crate) use super::files::memory_file;
pub(crate) use super::limits::take_out_of_memory;
pub(crate) use crate::platform::unix::{exit_saying, on_death};
pub(crate) use backtrace::{forbid_core_dump, library_frames, reserve_signal_stack};
pub(crate) use channel::{CHANNEL_BYTES, Channel, Header};
pub(crate) use confine::{MAX_FILE_BYTES, OPEN_FILES, Sandbox, is_confined};
pub(crate) use cores::CoreClaim;
pub(crate) use crash_site::{crash_site, starts_threads};
pub(crate) use process::{Ending, Process, own_program};
pub(crate) use stdio::{
    close_inherited, erase_environment, flush_output, has_open_files, has_printed, read_start,
};
pub(crate) use support::check_support;

use crate::platform::unix::{checked, clock_time};
use std::io;

/// Reads the size of a process's address space, bytes, from its folder in `/proc`.
fn address_space(process: impl std::fmt::Display) -> io::Result<u64> {
    let sizes = std::fs::read_to_string(format!("/proc/{process}/statm"))?;
    let pages = sizes.split(' ').next().and_then(|pages| pages.parse::<u64>().ok());
    // SAFETY: it only returns a number.
    Ok(pages.ok_or(io::ErrorKind::InvalidData)?
        * unsafe { libc::sysconf(libc::_SC_PAGESIZE) } as u64)
}
