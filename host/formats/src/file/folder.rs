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

/// What a folder holds, in order, but for what is hidden. Nothing if it cannot be listed. The empty
/// path is the current folder.
pub fn children(folder: &Path) -> Vec<PathBuf> {
    let listing = fs::read_dir(Path::new(".").join(folder)).into_iter().flatten().flatten();
    let names = listing.map(|child| child.file_name());
    let shown = names.filter(|name| !name.as_encoded_bytes().starts_with(b"."));
    let mut paths: Vec<_> = shown.map(|name| folder.join(name)).collect();
    paths.sort();
    paths
}

/// `path`, or failing that its neighbour whose name differs only in letter case, as it may in files
/// that were made under DOS or Windows.
pub fn existing(path: &Path) -> Option<PathBuf> {
    if path.exists() {
        return Some(path.into());
    }
    let folded = |path: &Path| Some(path.file_name()?.to_string_lossy().to_lowercase());
    let wanted = folded(path)?;
    children(path.parent()?).into_iter().find(|other| folded(other).as_ref() == Some(&wanted))
}
