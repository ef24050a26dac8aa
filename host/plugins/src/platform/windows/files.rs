//! Links and temporary folders.

use race_formats::file::TempFolder;
use std::fs::{self, File, OpenOptions};
use std::io;
use std::os::windows::fs::OpenOptionsExt;
use std::path::Path;
use windows_sys::Win32::Storage::FileSystem::FILE_FLAG_BACKUP_SEMANTICS;

/// The variable of the environment that names the folder for temporary files.
pub(crate) const TEMP_VARIABLE: &str = "TMP";

/// Makes `target` give the contents of `source`. It is a copy, since most users may not make links.
pub(crate) fn link_file(source: &Path, target: &Path) -> io::Result<()> {
    fs::copy(source, target).map(drop)
}

/// Makes a temporary folder within `parent`, whose permissions it inherits.
pub(crate) fn private_folder(prefix: &str, parent: &Path) -> io::Result<TempFolder> {
    TempFolder::new(tempfile::Builder::new().prefix(prefix), parent)
}

/// Tells other processes that a folder is in use, for as long as the result is kept.
pub(crate) fn claim_folder(path: &Path) -> io::Result<File> {
    opening_a_folder().open(path)
}

/// Whether it is certain that no process has claimed a folder.
pub(crate) fn is_unclaimed(path: &Path) -> bool {
    const NO_SHARING: u32 = 0;
    opening_a_folder().share_mode(NO_SHARING).open(path).is_ok()
}

fn opening_a_folder() -> OpenOptions {
    let mut options = File::options();
    options.read(true).custom_flags(FILE_FLAG_BACKUP_SEMANTICS);
    options
}
