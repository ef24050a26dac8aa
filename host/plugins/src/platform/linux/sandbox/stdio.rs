//! What a worker inherits, and its descriptors.

use super::checked;
use std::fs::{self, File};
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
        if libc::syscall(libc::SYS_close_range, 3, libc::c_uint::MAX, 0) != 0 {
            // Linux before 5.9 lacks that call, and some containers forbid it.
            for descriptor in open_descriptors()?.into_iter().filter(|&descriptor| descriptor > 2) {
                libc::close(descriptor);
            }
        }
    }
    Ok(())
}

fn open_descriptors() -> io::Result<Vec<libc::c_int>> {
    let listing = fs::read_dir("/proc/self/fd")?.collect::<io::Result<Vec<_>>>()?;
    Ok(listing.iter().filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect())
}

/// Removes the variables that the worker's program needed to start, and their text too.
pub(crate) fn erase_environment() {
    unsafe extern "C" {
        static environ: *const *mut libc::c_char;
    }
    // SAFETY: a worker has one thread. The list ends with null, and each text is writable.
    unsafe {
        let mut variable = environ;
        while let Some(&text) = variable.as_ref().filter(|text| !text.is_null()) {
            text.write_bytes(0, libc::strlen(text));
            variable = variable.add(1);
        }
        libc::clearenv();
    }
}

/// Whether any of the first descriptors after the standard ones is open. The kernel hands out the
/// lowest free one, so that is where a file that a driver keeps open is found.
pub(crate) fn has_open_files() -> bool {
    let mut first: [_; 8] =
        std::array::from_fn(|index| libc::pollfd { fd: 3 + index as i32, events: 0, revents: 0 });
    // SAFETY: it writes only to the array. If it fails, every descriptor counts as open.
    unsafe { libc::poll(first.as_mut_ptr(), first.len() as libc::nfds_t, 0) };
    first.iter().any(|descriptor| descriptor.revents & libc::POLLNVAL == 0)
}

/// Writes out what the C library has buffered.
pub(crate) fn flush_output() {
    // SAFETY: null stands for all streams.
    unsafe { libc::fflush(ptr::null_mut()) };
}

/// Whether a worker's output holds anything that the host has yet to take.
pub(crate) fn has_printed() -> bool {
    // SAFETY: it only asks for a position.
    unsafe { libc::lseek(libc::STDOUT_FILENO, 0, libc::SEEK_CUR) != 0 }
}

/// Reads the start of a worker's output, without moving the position that the worker writes at.
pub(crate) fn read_start(output: &File, bytes: &mut [u8]) -> io::Result<usize> {
    output.read_at(bytes, 0)
}
