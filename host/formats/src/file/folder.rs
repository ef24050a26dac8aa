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
    try_children(folder).unwrap_or_default()
}

/// As [`children`], for a caller whose result depends on the list: a failure of the machine is an
/// error.
pub fn try_children(folder: &Path) -> Result<Vec<PathBuf>, FileError> {
    let list = || {
        let mut paths = Vec::new();
        for child in fs::read_dir(Path::new(".").join(folder))? {
            let name = child?.file_name();
            paths.extend((!name.as_encoded_bytes().starts_with(b".")).then(|| folder.join(name)));
        }
        paths.sort();
        Ok(paths)
    };
    Ok(unless_absent(list().map_err(cannot_be("listed", folder)))?.unwrap_or_default())
}

/// What is at a path, which is not followed if it is a link. Nothing if it is missing or forbidden;
/// a failure of the machine is an error.
pub fn kind_of(path: &Path) -> Result<Option<fs::FileType>, FileError> {
    let kind = fs::symlink_metadata(path).map(|metadata| metadata.file_type());
    unless_absent(kind.map_err(cannot_be("read", path)))
}

fn unless_absent<T>(result: Result<T, FileError>) -> Result<Option<T>, FileError> {
    match result {
        Err(error) if error.machine_failure().is_some() => Err(error),
        result => Ok(result.ok()),
    }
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
