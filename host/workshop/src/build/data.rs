//! The data files that are installed with a library, as `NAME.data` beside `NAME.so`.

use crate::disk;
use race_formats::{FileError, file};
use std::fs;
use std::path::{Path, PathBuf};

/// The most files and folders, and bytes, that the host accepts in a data folder.
const MAX_FILES: usize = 1024;
const MAX_BYTES: u64 = 256 << 20;

/// Copies all that is in `source`, if that exists.
pub fn gather(source: &Path, target: &Path) -> Result<(), FileError> {
    let files = files_under(source)?.into_iter();
    copy(&files.map(|name| (source.join(&name), target.join(name))).collect::<Vec<_>>())
}

/// Copies each file to its place, unless they are more than the host accepts.
pub fn copy(files: &[(PathBuf, PathBuf)]) -> Result<(), FileError> {
    let mut bytes = 0;
    for (count, (source, _)) in files.iter().enumerate() {
        bytes += fs::metadata(source).map_err(file::cannot_be("read", source))?.len();
        if count >= MAX_FILES || bytes > MAX_BYTES {
            return Err(too_much(source));
        }
    }
    files.iter().try_for_each(|(source, target)| disk::write(target, disk::read(source)?))
}

/// Copies the gathered files into a library's data folder, and returns their paths there. Other
/// files in that folder stay, since the user may have put them there.
pub fn install(gathered: &Path, folder: &Path) -> Result<Vec<PathBuf>, FileError> {
    gather(gathered, folder)?;
    Ok(files_under(gathered)?.iter().map(|name| folder.join(name)).collect())
}

/// The folders of a data folder that exist and in which the host looks for libraries, as absolute paths.
pub fn library_folders(data: &Path) -> Result<Vec<PathBuf>, FileError> {
    let folders = [data.into(), data.join("lib")].into_iter().filter(|it: &PathBuf| it.is_dir());
    folders.map(|it| std::path::absolute(&it).map_err(file::cannot_be("read", &it))).collect()
}

/// The paths of the files under a folder, from there.
fn files_under(root: &Path) -> Result<Vec<PathBuf>, FileError> {
    let (mut files, mut waiting, mut seen) = (Vec::new(), file::children(root), 0);
    while let Some(path) = waiting.pop() {
        seen += 1;
        if seen > MAX_FILES {
            return Err(too_much(root));
        }
        match path.is_file() {
            true => files.extend(path.strip_prefix(root).map(PathBuf::from)),
            false => waiting.extend(file::children(&path)),
        }
    }
    files.sort();
    Ok(files)
}

fn too_much(path: &Path) -> FileError {
    let limit = format!("{MAX_FILES} files and {} MiB", MAX_BYTES >> 20);
    FileError::new(path, format_args!("takes the driver's data beyond the limit of {limit}"))
}
