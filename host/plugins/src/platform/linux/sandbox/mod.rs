//! The means to run drivers in confined processes: Landlock, seccomp and shared memory.

mod channel;
mod confine;
mod cores;
mod process;
mod stdio;
mod system_calls;

pub(crate) use super::files::memory_file;
pub(crate) use super::signals::{exit_saying, on_death, take_out_of_memory};
pub(crate) use channel::{CHANNEL_BYTES, Channel, Header};
pub(crate) use confine::{MAX_FILE_BYTES, Sandbox, is_confined};
pub(crate) use cores::CoreClaim;
pub(crate) use process::{Ending, Process, own_program};
pub(crate) use stdio::{close_inherited, flush_output, has_printed, read_start};

use super::{checked, clock_time};

/// Reads the size of a process's address space, bytes, from its folder in `/proc`.
fn address_space(process: impl std::fmt::Display) -> u64 {
    let sizes = std::fs::read_to_string(format!("/proc/{process}/statm")).unwrap_or_default();
    let pages = sizes.split(' ').next().and_then(|pages| pages.parse::<u64>().ok());
    // SAFETY: it only returns a number.
    pages.unwrap_or(0) * unsafe { libc::sysconf(libc::_SC_PAGESIZE) } as u64
}
