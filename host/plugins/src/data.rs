//! The files that travel with a driver.

use crate::platform;
use race_formats::{FileError, file};
use std::path::{Component, Path, PathBuf};
use std::{fs, io};

/// The most that a driver's data folder may hold, bytes.
pub(crate) const MAX_DATA_BYTES: u64 = 256 << 20;
const MAX_DATA_FILES: usize = 1024;
/// Up to this much data is copied for each car, bytes. The rest is linked.
const MAX_COPIED_BYTES: u64 = 4 << 20;

/// A driver's data folder.
#[derive(Clone, Debug)]
pub(crate) struct DataFolder {
    /// Absolute.
    pub path: PathBuf,
    /// Its plain files in order, relative to it, with their sizes in bytes.
    pub files: Vec<(PathBuf, u64)>,
}

impl DataFolder {
    /// The folder `NAME.data` beside `NAME.so`, if there is one.
    pub fn beside(library: &Path) -> Result<Option<DataFolder>, FileError> {
        let path = library.with_extension("data");
        match file::kind_of(&path)? {
            // A stranger's archive could link it to the user's home.
            Some(kind) if kind.is_symlink() => {
                Err(FileError::new(path, "is a link; a driver's data folder must be a real folder"))
            }
            Some(kind) if kind.is_dir() => DataFolder::open(&path).map(Some),
            _ => Ok(None),
        }
    }

    fn open(folder: &Path) -> Result<DataFolder, FileError> {
        let unreadable = file::cannot_be("read", folder);
        // Drivers add `/name` to it, which the form `\\?\C:\…` of Windows does not allow.
        let path = dunce::canonicalize(folder).map_err(unreadable)?;
        let mut contents = contents(&path, MAX_DATA_FILES + 1).map_err(unreadable)?;
        let bytes = contents.iter().fold(0, |sum, (_, kind)| kind.len().saturating_add(sum));
        if contents.len() > MAX_DATA_FILES || bytes > MAX_DATA_BYTES {
            let limit = format!("{MAX_DATA_FILES} files and {} MiB", MAX_DATA_BYTES >> 20);
            return Err(FileError::new(folder, format_args!("is beyond the limit of {limit}")));
        }
        contents.retain(|(_, kind)| kind.is_file());
        let mut files: Vec<_> =
            contents.into_iter().map(|(name, kind)| (name, kind.len())).collect();
        files.sort();
        // A file that cannot be read is a fault of this driver's files now, and not of the host later.
        for (name, _) in &files {
            fs::File::open(path.join(name)).map_err(file::cannot_be("read", &folder.join(name)))?;
        }
        Ok(DataFolder { path, files })
    }

    /// Puts the files into `folder`. Copies let old robots rewrite them, as some do.
    pub fn lay_out(&self, folder: &Path) -> io::Result<()> {
        let mut room = MAX_COPIED_BYTES;
        for (name, size) in &self.files {
            let (source, target) = (self.path.join(name), folder.join(name));
            fs::create_dir_all(target.parent().unwrap_or(folder))?;
            if *size <= room {
                room -= size;
                io::copy(&mut fs::File::open(source)?, &mut fs::File::create_new(target)?)?;
            } else {
                platform::link_file(&source, &target)?;
            }
        }
        Ok(())
    }
}

/// The bytes of the plain file `name` within a data folder, if there is one. It fails only if the
/// machine does.
pub(crate) fn read_within(folder: &Path, name: &str) -> Result<Option<Vec<u8>>, FileError> {
    let inward = |part| matches!(part, Component::Normal(_) | Component::CurDir);
    let path = folder.join(name);
    let read = || {
        let allowed = Path::new(name).components().all(inward)
            && file::kind_of(&path)?.is_some()
            && path.is_file();
        allowed.then(|| file::read_bytes(&path, MAX_DATA_BYTES)).transpose()
    };
    read().or_else(|error| match error.machine_failure() {
        Some(cause) if !platform::is_own_limit(&cause) => Err(error),
        _ => Ok(None),
    })
}

/// Up to `limit` of the things under `root`, relative to it. Links are not followed.
pub(crate) fn contents(root: &Path, limit: usize) -> io::Result<Vec<(PathBuf, fs::Metadata)>> {
    let (mut found, mut waiting) = (Vec::new(), vec![PathBuf::new()]);
    while let Some(folder) = waiting.pop() {
        for child in fs::read_dir(root.join(&folder))?.take(limit - found.len()) {
            let child = child?;
            let (name, kind) = (folder.join(child.file_name()), child.metadata()?);
            if kind.is_dir() {
                waiting.push(name.clone());
            }
            found.push((name, kind));
        }
    }
    Ok(found)
}
