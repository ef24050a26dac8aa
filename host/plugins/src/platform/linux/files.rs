//! Files in memory, descriptors and the working folder.

use super::checked;
use super::sandbox::is_confined;
use crate::scratch::Folders;
use std::cell::{Cell, LazyCell};
use std::env;
use std::ffi::CString;
use std::fs::{self, File};
use std::io;
use std::os::fd::{AsRawFd, FromRawFd};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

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

/// Whether /proc is mounted.
pub(super) fn has_proc() -> bool {
    !fs::metadata("/proc/self/fd").is_err_and(|error| error.kind() == io::ErrorKind::NotFound)
}

/// How much more can be written in a folder, bytes. It is 0 if no more files can be made.
pub(crate) fn free_space(folder: &Path) -> io::Result<u64> {
    let folder = CString::new(folder.as_os_str().as_encoded_bytes())?;
    // SAFETY: zero bytes are valid figures, and the call writes only to them.
    let disk = unsafe {
        let mut disk: libc::statvfs = std::mem::zeroed();
        checked(libc::statvfs(folder.as_ptr(), &mut disk))?;
        disk
    };
    // A file system with no fixed number of blocks or of files gives 0 for the total.
    Ok(match (disk.f_files > 0 && disk.f_favail == 0, disk.f_blocks) {
        (true, _) => 0,
        (false, 0) => u64::MAX,
        (false, _) => disk.f_bavail.saturating_mul(disk.f_frsize),
    })
}

/// The folder in which a car's relative file names start.
pub(crate) struct WorkingFolder {
    path: PathBuf,
    number: u64,
}

/// Goes back to the host's own folder when dropped.
pub(crate) struct FolderGuard(File);

impl WorkingFolder {
    /// Whether a car can have one.
    pub const EXISTS: bool = true;

    /// In the host's process, each call into the driver must change the folder and change it back.
    /// That is slow, so there only a driver with data files gets one.
    pub fn of(folders: &Folders) -> Option<WorkingFolder> {
        static COUNT: AtomicU64 = AtomicU64::new(1);
        let path = folders.working.clone().filter(|_| is_confined() || folders.data.is_some())?;
        Some(WorkingFolder { path, number: COUNT.fetch_add(1, Relaxed) })
    }

    /// Whether it can be entered. Threads share one working folder until they ask for their own,
    /// which some containers forbid.
    pub fn is_usable(&self) -> bool {
        thread_local! {
            static HAS_ITS_OWN: LazyCell<bool> = LazyCell::new(|| {
                // SAFETY: it changes no memory.
                unsafe { libc::unshare(libc::CLONE_FS) == 0 }
            });
        }
        is_confined() || HAS_ITS_OWN.with(|own| **own)
    }

    /// Makes it this thread's working folder if it is usable, until any guard is dropped.
    pub fn enter(&self) -> io::Result<Option<FolderGuard>> {
        thread_local!(static ENTERED: Cell<u64> = const { Cell::new(0) });
        if is_confined() {
            if ENTERED.get() != self.number {
                env::set_current_dir(&self.path)?;
                ENTERED.set(self.number);
            }
            return Ok(None);
        }
        if !self.is_usable() {
            return Ok(None);
        }
        let home = File::options().read(true).custom_flags(libc::O_PATH).open(".")?;
        env::set_current_dir(&self.path).map(|()| Some(FolderGuard(home)))
    }
}

impl Drop for FolderGuard {
    fn drop(&mut self) {
        // SAFETY: the descriptor is open.
        unsafe { libc::fchdir(self.0.as_raw_fd()) };
    }
}
