//! Folders, and finding files in them.

use super::cannot_be;
use crate::FileError;
use std::fs;
use std::path::{Path, PathBuf};

/// The folder that a file is in, which for a bare name is `.`.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Makes a folder, and those on the way to it.
pub fn make_folder(path: &Path) -> Result<(), FileError> {
    fs::create_dir_all(path).map_err(cannot_be("made", path))
}

/// The paths in a folder in order, without the hidden ones. The list is empty if the folder cannot be
/// read. The empty path is the current folder.
pub fn children(folder: &Path) -> Vec<PathBuf> {
    let listing = fs::read_dir(Path::new(".").join(folder)).into_iter().flatten().flatten();
    let names = listing.map(|child| child.file_name());
    let shown = names.filter(|name| !name.as_encoded_bytes().starts_with(b"."));
    let mut paths: Vec<_> = shown.map(|name| folder.join(name)).collect();
    paths.sort();
    paths
}

/// `path` if it exists, or else a file in the same folder whose name differs only in letter case.
/// Files that were made under DOS or Windows often name each other in another case.
pub fn existing(path: &Path) -> Option<PathBuf> {
    if path.exists() {
        return Some(path.into());
    }
    let lowercase = |path: &Path| Some(path.file_name()?.to_string_lossy().to_lowercase());
    let wanted = lowercase(path)?;
    children(path.parent()?).into_iter().find(|other| lowercase(other).as_ref() == Some(&wanted))
}
