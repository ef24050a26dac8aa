//! A worker's standard input and output.

use super::checked;
use std::fs::File;
use std::os::fd::AsRawFd;
use std::os::unix::fs::FileExt;
use std::{io, ptr};

/// Leaves a new worker with nothing but its output, which the C library then writes line by line.
pub(crate) fn close_inherited() -> io::Result<()> {
    unsafe extern "C" {
        static stdout: *mut libc::FILE;
    }
    let nothing = File::open("/dev/null")?;
    // SAFETY: a worker never returns to the code that might own these descriptors.
    unsafe {
        checked(libc::dup2(nothing.as_raw_fd(), libc::STDIN_FILENO))?;
        drop(nothing);
        libc::setvbuf(stdout, ptr::null_mut(), libc::_IOLBF, 0);
        checked(libc::syscall(libc::SYS_close_range, 3, libc::c_uint::MAX, 0)).map(drop)
    }
}

/// Writes out what the C library has buffered.
pub(crate) fn flush_output() {
    // SAFETY: null stands for all streams.
    unsafe { libc::fflush(ptr::null_mut()) };
}

/// Whether a worker's output holds anything that the host has yet to take.
pub(crate) fn has_printed() -> bool {
    // SAFETY: it only asks for a position.
    unsafe { libc::lseek(libc::STDOUT_FILENO, 0, libc::SEEK_CUR) > 0 }
}

/// Reads the start of a worker's output, without moving the position that the worker writes at.
pub(crate) fn read_start(output: &File, bytes: &mut [u8]) -> io::Result<usize> {
    output.read_at(bytes, 0)
}
