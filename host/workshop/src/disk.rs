//! The files of a driver's project.

use race_formats::{FileError, file};
use std::fs;
use std::path::Path;

/// The largest library, object or data file, bytes.
const MAX_BYTES: u64 = 256 << 20;

pub fn read(path: &Path) -> Result<Vec<u8>, FileError> {
    file::read_bytes(path, MAX_BYTES)
}

/// Writes a file whole or not at all, and makes its folder if need be.
pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<(), FileError> {
    file::make_folder(file::folder_of(path))?;
    file::write(path, contents)
}

/// The last part of a path.
pub fn name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}

/// The extension in lower case; empty if there is none.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

pub fn is_same_file(one: &Path, other: &Path) -> bool {
    fs::canonicalize(one).is_ok_and(|one| fs::canonicalize(other).is_ok_and(|other| one == other))
}
