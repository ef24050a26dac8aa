//! The folders that a driver may write in.

use crate::data::{DataFolder, contents};
use crate::{Error, platform};
use race_formats::file::{self, TempFolder};
use serde::{Deserialize, Serialize};
use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Once;
use std::time::Duration;

const PREFIX: &str = "race-scratch-";
/// The least that a scratch file counts as, bytes, so that one cap also limits their number.
const SMALLEST_FILE: u64 = 64 << 10;

/// With less room than this, bytes, a driver that writes files may have failed for lack of it.
const SCARCE_SPACE: u64 = 16 << 20;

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

/// A private temporary folder. It is removed when dropped, or else by a later run of the program.
pub(crate) struct ClaimedFolder {
    folder: TempFolder,
    /// Tells other hosts that the folder is in use.
    _claim: File,
}

impl ClaimedFolder {
    pub fn new() -> io::Result<ClaimedFolder> {
        static SWEPT: Once = Once::new();
        SWEPT.call_once(|| sweep(&std::env::temp_dir()));
        let folder = platform::private_folder(PREFIX, &std::env::temp_dir())?;
        platform::claim_folder(folder.path()).map(|_claim| ClaimedFolder { folder, _claim })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}

/// The temporary folder from which cars get theirs.
pub(crate) struct Scratch {
    root: ClaimedFolder,
    cars: usize,
    /// What the host itself has put there, bytes as `written` counts them.
    initial_bytes: u64,
}

impl Scratch {
    pub fn new() -> Result<Scratch, Error> {
        Ok(Scratch { root: ClaimedFolder::new().map_err(unusable)?, cars: 0, initial_bytes: 0 })
    }

    pub fn root(&self) -> &Path {
        self.root.path()
    }

    /// Makes the folders of one more car.
    pub fn make_folders(&mut self, data: Option<&DataFolder>) -> Result<Folders, Error> {
        self.cars += 1;
        let scratch = self.make(&self.cars.to_string())?;
        let Some(data) = data else {
            return Ok(Folders {
                data: None,
                scratch: Some(scratch.clone()),
                working: Some(scratch),
            });
        };
        let working = self.make(&format!("{}.data", self.cars))?;
        data.lay_out(&working).map_err(|error| {
            let [from, to] = [&data.path, &std::env::temp_dir()].map(|it| it.display().to_string());
            let cause = file::describe(&error);
            Error::Host(format!("{from} cannot be copied to {to}: {cause}; {}", other_folder()))
        })?;
        self.initial_bytes += size(&working).map_err(unusable)?;
        Ok(Folders {
            data: Some(data.path.clone()),
            scratch: Some(scratch),
            working: Some(working),
        })
    }

    /// Makes the working folder of the cars that have none of their own.
    pub fn make_common(&self) -> Result<PathBuf, Error> {
        self.make("common")?.canonicalize().map_err(unusable)
    }

    fn make(&self, name: &str) -> Result<PathBuf, Error> {
        let path = self.root().join(name);
        fs::create_dir(&path).map(|()| path).map_err(unusable)
    }

    /// How much the cars have written, bytes.
    pub fn written(&self) -> Result<u64, Error> {
        Ok(size(self.root()).map_err(unusable)?.saturating_sub(self.initial_bytes))
    }

    /// Fails if the disk is full, in which case a driver may have lost what it wrote.
    pub fn check_not_full(&self) -> Result<(), Error> {
        self.require_space(1)
    }

    /// Call this when a driver has failed. It fails if the disk may be the cause. The host tries the
    /// disk itself, since a driver that could claim a full disk could stop any contest.
    pub fn check_after_failure(&self) -> Result<(), Error> {
        let try_writing = || tempfile::tempfile_in(self.root())?.write_all(&[0; 4096]);
        try_writing().map_err(unusable)?;
        self.require_space(if self.written()? > 0 { SCARCE_SPACE } else { 1 })
    }

    fn require_space(&self, bytes: u64) -> Result<(), Error> {
        match platform::free_space(self.root()).map_err(unusable)? >= bytes {
            true => Ok(()),
            false => Err(unusable(io::Error::other("its disk is full, or nearly so"))),
        }
    }
}

fn other_folder() -> String {
    format!("set {} to a folder that can be written and has room", platform::TEMP_VARIABLE)
}

fn unusable(error: io::Error) -> Error {
    unusable_for("scratch folders", error)
}

/// The error for a temporary folder that cannot take what drivers need.
pub(crate) fn unusable_for(need: impl Display, error: io::Error) -> Error {
    let what = format!("drivers cannot have {need} in {}", std::env::temp_dir().display());
    match platform::limit_advice(&error) {
        Some(_) => Error::host(what, &error),
        None => Error::Host(format!("{what}: {}; {}", file::describe(&error), other_folder())),
    }
}

fn size(folder: &Path) -> io::Result<u64> {
    let contents = contents(folder, usize::MAX)?;
    let files = contents.iter().filter(|(_, kind)| kind.is_file());
    Ok(files.map(|(_, kind)| kind.len().max(SMALLEST_FILE)).sum())
}

/// Removes what hosts that were killed have left in `folder`: scratch folders that nobody has claimed.
/// A new one is kept, since its host may be about to claim it.
fn sweep(folder: &Path) {
    for child in fs::read_dir(folder).into_iter().flatten().flatten() {
        let age =
            || child.metadata().ok().filter(|kind| kind.is_dir())?.modified().ok()?.elapsed().ok();
        if child.file_name().as_encoded_bytes().starts_with(PREFIX.as_bytes())
            && age().is_some_and(|age| age > Duration::from_secs(3600))
            && platform::is_unclaimed(&child.path())
        {
            fs::remove_dir_all(child.path()).ok();
        }
    }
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
            filetime::set_file_mtime(&paths[old], filetime::FileTime::from_unix_time(1, 0))
                .unwrap();
        }
        let _in_use = platform::claim_folder(&paths[1]).unwrap();
        sweep(folder.path());
        assert_eq!(paths.map(|path| path.exists()), [false, true, true, true]);
    }
}
