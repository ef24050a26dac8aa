//! The folders that a driver may write in.

use crate::data::{DataFolder, contents};
use crate::platform;
use race_formats::file::TempFolder;
use serde::{Deserialize, Serialize};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::Once;
use std::time::Duration;

const PREFIX: &str = "race-scratch-";
/// The least that a scratch file counts as, bytes, so that one cap also limits their number.
const SMALLEST_FILE: u64 = 64 << 10;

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
    root: Option<TempFolder>,
    _lock: Option<File>,
    cars: usize,
    /// What the host itself has put there, bytes as `written` counts them.
    initial_bytes: u64,
}

impl Scratch {
    pub fn new() -> Scratch {
        static SWEPT: Once = Once::new();
        SWEPT.call_once(|| sweep(&std::env::temp_dir()));
        let root = platform::private_folder(PREFIX, &std::env::temp_dir()).ok();
        let _lock = root.as_ref().and_then(|root| lock(root.path()));
        Scratch { root, _lock, cars: 0, initial_bytes: 0 }
    }

    pub fn root(&self) -> Option<&Path> {
        self.root.as_ref().map(TempFolder::path)
    }

    /// Makes the folders of one more car.
    pub fn make_folders(&mut self, data: Option<&DataFolder>) -> Folders {
        self.cars += 1;
        let scratch = self.make(&self.cars.to_string());
        let working = match data {
            Some(data) => self
                .make(&format!("{}.data", self.cars))
                .filter(|folder| data.lay_out(folder).is_ok())
                .inspect(|folder| self.initial_bytes += size(folder)),
            None => scratch.clone(),
        };
        Folders { data: data.map(|data| data.path.clone()), scratch, working }
    }

    /// Makes the working folder of the cars that have none of their own.
    pub fn make_common(&self) -> Option<PathBuf> {
        self.make("common")?.canonicalize().ok()
    }

    fn make(&self, name: &str) -> Option<PathBuf> {
        self.root().map(|root| root.join(name)).filter(|path| fs::create_dir(path).is_ok())
    }

    /// How much the cars have written, bytes.
    pub fn written(&self) -> u64 {
        self.root().map_or(0, size).saturating_sub(self.initial_bytes)
    }
}

fn size(folder: &Path) -> u64 {
    let contents = contents(folder, usize::MAX).unwrap_or_default();
    let files = contents.iter().filter(|(_, kind)| kind.is_file());
    files.map(|(_, kind)| kind.len().max(SMALLEST_FILE)).sum()
}

/// Removes what hosts that were killed have left in `folder`: scratch folders that nobody has locked.
/// A new one is kept, since its host may be about to lock it.
fn sweep(folder: &Path) {
    for child in fs::read_dir(folder).into_iter().flatten().flatten() {
        let age =
            || child.metadata().ok().filter(|kind| kind.is_dir())?.modified().ok()?.elapsed().ok();
        if child.file_name().as_encoded_bytes().starts_with(PREFIX.as_bytes())
            && age().is_some_and(|age| age > Duration::from_secs(3600))
            && lock(&child.path()).is_some()
        {
            fs::remove_dir_all(child.path()).ok();
        }
    }
}

fn lock(folder: &Path) -> Option<File> {
    File::open(folder).ok().filter(|folder| folder.try_lock().is_ok())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_abandoned_scratch_folders_are_swept_up() {
        let folder = tempfile::tempdir().unwrap();
        let names = ["race-scratch-left", "race-scratch-used", "race-scratch-new", "other"];
        let paths = names.map(|name| folder.path().join(name));
        for path in &paths {
            fs::create_dir(path).unwrap();
        }
        for old in [0, 1, 3] {
            File::open(&paths[old]).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
        }
        let _in_use = lock(&paths[1]);
        sweep(folder.path());
        assert_eq!(paths.map(|path| path.exists()), [false, true, true, true]);
    }
}
