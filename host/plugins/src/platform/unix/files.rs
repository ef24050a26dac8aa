//! Standard output, links and temporary folders.

use super::checked;
use race_formats::file::TempFolder;
use std::fs::{File, Permissions};
use std::io;
use std::os::fd::AsFd;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

/// The variable of the environment that names the folder for temporary files.
pub(crate) const TEMP_VARIABLE: &str = "TMPDIR";

/// Returns the real standard output, and sends what is written there from now on to standard error.
/// That keeps what trusted drivers print out of a program's results.
pub fn reserve_stdout() -> io::Result<File> {
    let real = io::stdout().as_fd().try_clone_to_owned()?;
    // SAFETY: descriptor 1 stays open, and only leads elsewhere.
    checked(unsafe { libc::dup2(libc::STDERR_FILENO, libc::STDOUT_FILENO) })?;
    Ok(real.into())
}

/// Makes `target` give the contents of `source`.
pub(crate) fn link_file(source: &Path, target: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(source, target)
}

/// Makes a temporary folder within `parent`, which no other user can enter.
pub(crate) fn private_folder(prefix: &str, parent: &Path) -> io::Result<TempFolder> {
    let private = Permissions::from_mode(0o700);
    TempFolder::new(tempfile::Builder::new().prefix(prefix).permissions(private), parent)
}

/// Tells other processes that a folder is in use, for as long as the result is kept.
pub(crate) fn claim_folder(path: &Path) -> io::Result<File> {
    let folder = File::open(path)?;
    // Where folders cannot be locked, `is_unclaimed` cannot lock this one either, and so says no.
    folder.try_lock().ok();
    Ok(folder)
}

/// Whether it is certain that no process has claimed a folder.
pub(crate) fn is_unclaimed(path: &Path) -> bool {
    File::open(path).is_ok_and(|folder| folder.try_lock().is_ok())
}
