//! A season's folder: `races/KEY.json` for each race, `replays/KEY.race` and `.html` for those that
//! were recorded, and the standings and the site, which are made from them.

use super::calendar::Fixture;
use super::record::Record;
use race_formats::{FileError, file};
use race_sim::Physics;
use serde::{Deserialize, Serialize};
use std::fs::{self, File, TryLockError};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

/// How the names of unfinished files start: ours, and those of [`file::write`].
pub(super) const DRAFT_PREFIX: &str = ".race-";

/// Where a season's results are kept. It is locked for as long as this value lives.
#[derive(Debug)]
pub struct Folder {
    path: PathBuf,
    physics: Physics,
    _lock: File,
}

/// How much of a season a process works on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// All of it, so that no other process may use the folder.
    Whole,
    /// Some of its races. Other shards may use the folder at the same time.
    Shard,
}

/// The contents of `folder.json`.
#[derive(Serialize, Deserialize)]
struct Origin {
    format: u32,
    /// The revision of the physics that the folder began with.
    physics: u32,
}

impl Folder {
    /// Opens a season's folder, or makes one that begins with `physics`. One that holds something
    /// else is refused.
    pub(super) fn open(path: &Path, scope: Scope, physics: Physics) -> Result<Folder, FileError> {
        let is_there = |name| file::kind_of(&path.join(name)).map(|kind| kind.is_some());
        if !is_there("races")? && is_there("index.html")? {
            return Err(FileError::new(
                path,
                "has an index.html that is no season's; name another folder with -o",
            ));
        }
        file::make_folder(path)?;
        let (_lock, is_locked) = lock(path, scope)?;
        // `folder.json` is written before `races` is made, and so is looked for after it. Then `races`
        // without it always means a folder of the first release, or one of copied records.
        let (has_begun, origin) = (is_there("races")?, path.join("folder.json"));
        let physics = match read_origin(&origin)? {
            Some(physics) => physics,
            None => {
                let physics = if has_begun { oldest_physics(path)? } else { physics };
                let contents = Origin { format: 1, physics: physics.number() };
                file::write_with(&origin, |out| Ok(serde_json::to_writer(out, &contents)?))?;
                physics
            }
        };
        for part in ["races", "replays"].map(|part| path.join(part)) {
            file::make_folder(&part)?;
            if is_locked && scope == Scope::Whole {
                remove_drafts(&part)?;
            }
        }
        Ok(Folder { path: path.into(), physics, _lock })
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The revision of the physics that it began with.
    pub(super) fn physics(&self) -> Physics {
        self.physics
    }

    fn record_path(&self, fixture: &Fixture) -> PathBuf {
        self.path.join(format!("races/{}.json", fixture.key))
    }

    /// A fixture's record. One that is damaged counts as missing, so that its race is run again.
    pub(super) fn record(&self, fixture: &Fixture) -> Result<Option<Record>, FileError> {
        read_record(&self.record_path(fixture))
    }

    /// Whether it has a fixture's record and, if the race is to be recorded, its whole replay.
    pub(super) fn holds(&self, fixture: &Fixture) -> Result<bool, FileError> {
        match self.record(fixture)? {
            Some(Record { result: Some(result), .. }) if fixture.recorded => {
                self.replay(fixture, &result).is_whole()
            }
            record => Ok(record.is_some()),
        }
    }

    /// Saves a fixture's replay, if it has a `draft` of one, and then its record, each whole or not
    /// at all.
    pub(super) fn save(
        &self,
        fixture: &Fixture,
        record: &Record,
        draft: Option<&Path>,
    ) -> Result<(), FileError> {
        if let Some((draft, result)) = draft.zip(record.result.as_ref()) {
            self.replay(fixture, result).save(draft)?;
        }
        file::write_with(&self.record_path(fixture), |out| Ok(serde_json::to_writer(out, record)?))
    }
}

/// The bytes of a file, or nothing if there is none. Any other failure is an error.
pub(super) fn read_if_there(path: &Path) -> Result<Option<Vec<u8>>, FileError> {
    match fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        read => read.map(Some).map_err(file::cannot_be("read", path)),
    }
}

fn read_record(path: &Path) -> Result<Option<Record>, FileError> {
    Ok(read_if_there(path)?.and_then(|bytes| serde_json::from_slice(&bytes).ok()))
}

/// The revision that `folder.json` names. Nothing if that is missing or damaged.
fn read_origin(path: &Path) -> Result<Option<Physics>, FileError> {
    match read_if_there(path)?.and_then(|bytes| serde_json::from_slice(&bytes).ok()) {
        Some(Origin { format: 1, physics }) => {
            Physics::try_from(physics).map(Some).map_err(|error| FileError::new(path, error))
        }
        Some(_) => Err(FileError::new(path, "is of a later format, which needs a newer race")),
        None => Ok(None),
    }
}

/// The oldest revision among a folder's results, or the first if it has none.
fn oldest_physics(folder: &Path) -> Result<Physics, FileError> {
    let mut oldest = None;
    for path in file::try_children(&folder.join("races"))? {
        if path.extension().is_some_and(|it| it == "json") && oldest != Some(Physics::FIRST) {
            let physics = read_record(&path)?.and_then(|record| Some(record.result?.physics));
            oldest = oldest.into_iter().chain(physics).min();
        }
    }
    Ok(oldest.unwrap_or(Physics::FIRST))
}

/// Opens the empty file `.lock`, and says whether it could be locked. The system holds the lock, so
/// it ends with the process, however that ends.
fn lock(folder: &Path, scope: Scope) -> Result<(File, bool), FileError> {
    let path = folder.join(".lock");
    let lock = File::options().read(true).write(true).create(true).truncate(false).open(&path);
    let lock = lock.map_err(file::cannot_be("written", &path))?;
    let locked = match scope {
        Scope::Whole => lock.try_lock(),
        Scope::Shard => lock.try_lock_shared(),
    };
    match locked {
        Ok(()) => Ok((lock, true)),
        Err(TryLockError::WouldBlock) => Err(FileError::new(
            folder,
            "is in use by another season; wait for that to end, or name another folder with -o",
        )),
        // Some network file systems have no locks. Every draft has a name of its own, so two seasons
        // there only repeat each other's work.
        Err(TryLockError::Error(error)) if error.kind() == ErrorKind::Unsupported => {
            Ok((lock, false))
        }
        Err(TryLockError::Error(error)) => Err(file::cannot_be("locked", &path)(error)),
    }
}

/// Removes what a run that was killed left unfinished.
fn remove_drafts(folder: &Path) -> Result<(), FileError> {
    let unlisted = file::cannot_be("listed", folder);
    for child in fs::read_dir(folder).map_err(unlisted)? {
        let child = child.map_err(unlisted)?;
        let (name, path) = (child.file_name().to_string_lossy().into_owned(), child.path());
        if name.starts_with(DRAFT_PREFIX) || name.ends_with(".part") {
            let is_folder = child.file_type().map_err(unlisted)?.is_dir();
            let removed =
                if is_folder { fs::remove_dir_all(&path) } else { fs::remove_file(&path) };
            removed.map_err(file::cannot_be("removed", &path))?;
        }
    }
    Ok(())
}
