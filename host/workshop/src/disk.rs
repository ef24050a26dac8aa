//! File operations whose errors name the file.

use race_formats::{FileError, file};
use std::path::{Path, PathBuf};
use std::{fs, io};

/// The largest library, object or data file, bytes.
const MAX_BYTES: u64 = 256 << 20;

/// Turns a system error into "`path`: cannot be `done`: why".
pub fn cannot_be(done: &str, path: &Path) -> impl Fn(io::Error) -> FileError {
    move |error| FileError::new(path, format_args!("cannot be {done}: {}", file::describe(&error)))
}

pub fn read(path: &Path) -> Result<Vec<u8>, FileError> {
    file::read_bytes(path, MAX_BYTES)
}

/// Writes a file whole or not at all, and makes its folder if need be.
pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<(), FileError> {
    make_folder(folder_of(path))?;
    file::write(path, contents)
}

pub fn make_folder(path: &Path) -> Result<(), FileError> {
    fs::create_dir_all(path).map_err(cannot_be("made", path))
}

/// The folder that a file is in, which for a bare name is `.`.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// What a folder holds, in order, but for what is hidden. Nothing if it cannot be read.
pub fn children(folder: &Path) -> Vec<PathBuf> {
    let listing = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths: Vec<_> = listing.map(|child| child.path()).collect();
    paths.retain(|path| !name(path).starts_with('.'));
    paths.sort();
    paths
}

/// The last part of a path.
pub fn name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}

/// The extension in small letters; empty if there is none.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

pub fn is_same_file(one: &Path, other: &Path) -> bool {
    fs::canonicalize(one).is_ok_and(|one| fs::canonicalize(other).is_ok_and(|other| one == other))
}
