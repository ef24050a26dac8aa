//! Files in memory, descriptors and the working folder.

use super::{checked, is_confined};
use crate::scratch::Folders;
use std::cell::{Cell, LazyCell};
use std::ffi::CString;
use std::fs::{self, File};
use std::io::{self, Write};
use std::os::fd::{AsFd, AsRawFd, FromRawFd};
use std::os::unix::fs::OpenOptionsExt;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::{env, ptr};

/// An empty file that lives in memory and has no path.
pub(crate) fn memory_file(name: &str) -> io::Result<File> {
    let name = CString::new(name.chars().take(40).collect::<String>()).unwrap_or_default();
    // SAFETY: the name is valid text, and nothing else owns the new descriptor.
    unsafe {
        let flags = libc::MFD_CLOEXEC | libc::MFD_ALLOW_SEALING;
        checked(libc::memfd_create(name.as_ptr(), flags)).map(|new| File::from_raw_fd(new))
    }
}

/// Fixes the size of a memory file for good, along with whatever else `seals` names.
pub(super) fn seal(file: &File, seals: libc::c_int) -> io::Result<()> {
    let seals = seals | libc::F_SEAL_SHRINK | libc::F_SEAL_GROW | libc::F_SEAL_SEAL;
    // SAFETY: the descriptor is open.
    checked(unsafe { libc::fcntl(file.as_raw_fd(), libc::F_ADD_SEALS, seals) }).map(drop)
}

/// A memory file with these contents, which nothing can change.
pub(crate) fn sealed_file(name: &str, bytes: &[u8]) -> io::Result<File> {
    let mut file = memory_file(name)?;
    file.write_all(bytes)?;
    seal(&file, libc::F_SEAL_WRITE)?;
    Ok(file)
}

/// A path to an open file that has never been given before. The loader knows libraries by the text
/// of their paths, and descriptors are reused, so a count is spelt into it with `./` and `/`.
pub(crate) fn fresh_path(file: &File) -> String {
    static COUNT: AtomicU64 = AtomicU64::new(0);
    let count = format!("{:b}", COUNT.fetch_add(1, Relaxed)).replace('1', "./").replace('0', "/");
    // A debugger would take `self` for itself, and hang.
    let process = fs::read_link("/proc/self").unwrap_or_else(|_| "self".into());
    format!("/proc/{}/fd/{count}{}", process.display(), file.as_raw_fd())
}

/// Returns the real standard output, and sends what is written there from now on to standard error.
/// That keeps what trusted drivers print out of a program's results.
pub fn reserve_stdout() -> io::Result<File> {
    let real = io::stdout().as_fd().try_clone_to_owned()?;
    // SAFETY: descriptor 1 stays open, and only leads elsewhere.
    checked(unsafe { libc::dup2(libc::STDERR_FILENO, libc::STDOUT_FILENO) })?;
    Ok(real.into())
}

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

/// The folder in which a car's relative file names start.
pub(crate) struct WorkingFolder {
    path: PathBuf,
    number: u64,
}

/// Goes back to the host's own folder when dropped.
pub(crate) struct Visit(File);

impl WorkingFolder {
    /// Within the host, where each call pays for the way there and back, only a driver with data
    /// files has one.
    pub fn of(folders: &Folders) -> Option<WorkingFolder> {
        static COUNT: AtomicU64 = AtomicU64::new(1);
        let path = folders.working.clone().filter(|_| is_confined() || folders.data.is_some())?;
        Some(WorkingFolder { path, number: COUNT.fetch_add(1, Relaxed) })
    }

    pub fn enter(&self) -> Option<Visit> {
        thread_local! {
            static ENTERED: Cell<u64> = const { Cell::new(0) };
            /// Threads share one working folder until they ask for their own.
            static HAS_ITS_OWN: LazyCell<bool> = LazyCell::new(|| {
                // SAFETY: it changes no memory.
                unsafe { libc::unshare(libc::CLONE_FS) == 0 }
            });
        }
        if is_confined() {
            if ENTERED.replace(self.number) != self.number {
                env::set_current_dir(&self.path).ok()?;
            }
            return None;
        }
        HAS_ITS_OWN.with(|own| own.then_some(()))?;
        let home = File::options().read(true).custom_flags(libc::O_PATH).open(".").ok()?;
        env::set_current_dir(&self.path).ok().map(|()| Visit(home))
    }
}

impl Drop for Visit {
    fn drop(&mut self) {
        // SAFETY: the descriptor is open.
        unsafe { libc::fchdir(self.0.as_raw_fd()) };
    }
}
