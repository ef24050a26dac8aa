//! The files that travel with a driver, and the folders that it may write in.

use race_formats::{FileError, file};
use serde::{Deserialize, Serialize};
use std::path::{Component, Path, PathBuf};
use std::{fs, io};
use tempfile::TempDir;

/// The most that a driver's data folder may hold, bytes.
pub(crate) const MAX_DATA_BYTES: u64 = 256 << 20;
const MAX_DATA_FILES: usize = 1024;
/// Up to this much data is copied for each car, bytes. The rest is linked.
const MAX_COPIED_BYTES: u64 = 4 << 20;
/// The least that a scratch file counts as, bytes, so that one cap also limits their number.
const SMALLEST_FILE: u64 = 64 << 10;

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
        match fs::symlink_metadata(&path) {
            // A stranger's archive could link it to the user's home.
            Ok(kind) if kind.is_symlink() => {
                Err(FileError::new(path, "is a link; a driver's data folder must be a real folder"))
            }
            Ok(kind) if kind.is_dir() => DataFolder::open(&path).map(Some),
            _ => Ok(None),
        }
    }

    pub fn open(folder: &Path) -> Result<DataFolder, FileError> {
        let unreadable = |error: io::Error| {
            FileError::new(folder, format_args!("cannot be read: {}", file::describe(&error)))
        };
        let path = fs::canonicalize(folder).map_err(unreadable)?;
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
        Ok(DataFolder { path, files })
    }

    /// Puts the files into `folder`. Copies let old robots rewrite them, as some do.
    fn lay_out(&self, folder: &Path) -> io::Result<()> {
        let mut room = MAX_COPIED_BYTES;
        for (name, size) in &self.files {
            let (source, target) = (self.path.join(name), folder.join(name));
            fs::create_dir_all(target.parent().unwrap_or(folder))?;
            if *size <= room {
                room -= size;
                io::copy(&mut fs::File::open(source)?, &mut fs::File::create_new(target)?)?;
            } else {
                std::os::unix::fs::symlink(source, target)?;
            }
        }
        Ok(())
    }
}

/// The bytes of the plain file `name` within a data folder.
pub(crate) fn read_within(folder: &Path, name: &str) -> Option<Vec<u8>> {
    let inward = |part| matches!(part, Component::Normal(_) | Component::CurDir);
    let path = folder.join(name);
    let allowed = Path::new(name).components().all(inward) && path.is_file();
    allowed.then(|| file::read_bytes(&path, MAX_DATA_BYTES).ok())?
}

/// Up to `limit` of the things under `root`, relative to it. Links are not followed.
fn contents(root: &Path, limit: usize) -> io::Result<Vec<(PathBuf, fs::Metadata)>> {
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

/// The folders of one car.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Folders {
    #[serde(with = "any_path")]
    pub data: Option<PathBuf>,
    /// Empty at first.
    #[serde(with = "any_path")]
    pub scratch: Option<PathBuf>,
    /// Where relative names lead: a folder that starts with the data files, or else `scratch`.
    #[serde(with = "any_path")]
    pub working: Option<PathBuf>,
}

/// Serialises paths as bytes, since they need not be UTF-8.
mod any_path {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};
    use std::{ffi::OsString, path::PathBuf};

    pub fn serialize<S: Serializer>(path: &Option<PathBuf>, to: S) -> Result<S::Ok, S::Error> {
        path.as_ref().map(|path| path.as_os_str()).serialize(to)
    }

    pub fn deserialize<'a, D: Deserializer<'a>>(from: D) -> Result<Option<PathBuf>, D::Error> {
        Ok(Option::<OsString>::deserialize(from)?.map(PathBuf::from))
    }
}

/// A private temporary folder, from which cars get theirs. It is removed when dropped.
pub(crate) struct Scratch {
    /// None on a machine with no place for temporary files.
    root: Option<TempDir>,
    cars: usize,
    /// What the host itself has put there, bytes as `written` counts them.
    furnished: u64,
}

impl Scratch {
    pub fn new() -> Scratch {
        use std::os::unix::fs::PermissionsExt;
        let private = fs::Permissions::from_mode(0o700);
        let root = tempfile::Builder::new().prefix("race-scratch-").permissions(private).tempdir();
        Scratch { root: root.ok(), cars: 0, furnished: 0 }
    }

    pub fn root(&self) -> Option<&Path> {
        self.root.as_ref().map(TempDir::path)
    }

    /// Makes the folders of one more car.
    pub fn furnish(&mut self, data: Option<&DataFolder>) -> Folders {
        self.cars += 1;
        let make = |name: String| {
            self.root().map(|root| root.join(name)).filter(|path| fs::create_dir(path).is_ok())
        };
        let scratch = make(self.cars.to_string());
        let working = match data {
            Some(data) => make(format!("{}.data", self.cars))
                .filter(|folder| data.lay_out(folder).is_ok())
                .inspect(|folder| self.furnished += size(folder)),
            None => scratch.clone(),
        };
        Folders { data: data.map(|data| data.path.clone()), scratch, working }
    }

    /// Whether a file lies directly in the root, outside every car's folder.
    pub fn has_stray_file(&self) -> bool {
        let children = self.root().and_then(|root| fs::read_dir(root).ok());
        children
            .into_iter()
            .flatten()
            .flatten()
            .any(|child| child.file_type().is_ok_and(|kind| kind.is_file()))
    }

    /// How much the cars have written, bytes.
    pub fn written(&self) -> u64 {
        self.root().map_or(0, size).saturating_sub(self.furnished)
    }
}

fn size(folder: &Path) -> u64 {
    let contents = contents(folder, usize::MAX).unwrap_or_default();
    let files = contents.iter().filter(|(_, kind)| kind.is_file());
    files.map(|(_, kind)| kind.len().max(SMALLEST_FILE)).sum()
}
