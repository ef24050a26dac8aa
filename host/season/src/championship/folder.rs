//! A season's folder: `races/KEY.json` for each race, `replays/KEY.race` and `.html` for those that
//! were recorded, and the standings and the site, which are made from them. A round's folder is
//! private, so it has no pages, but it has `logs/KEY.json` for each race in which a driver logged.

use super::calendar::{Calendar, Fixture};
use super::record::{Logged, Record};
use race_formats::{FileError, file};
use race_sim::Physics;
use serde::{Deserialize, Serialize};
use std::fs::{self, File, TryLockError};
use std::io::ErrorKind;
use std::ops::Range;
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
        if is_there("rounds")? && is_there("site")? {
            let cause = "holds a contest, whose private files must not be published with a season";
            return Err(FileError::new(path, format!("{cause}; name another folder with -o")));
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
        for part in ["races", "replays"] {
            file::make_folder(&path.join(part))?;
        }
        for part in ["races", "replays", "logs"] {
            if is_locked && scope == Scope::Whole && is_there(part)? {
                remove_drafts(&path.join(part))?;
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

    /// The fixtures of these races that it has a record of, and their records.
    pub(super) fn records(
        &self,
        calendar: &Calendar,
        races: Range<usize>,
    ) -> Result<(Vec<Fixture>, Vec<Record>), FileError> {
        let mut held = Vec::new();
        for fixture in races.map(|race| calendar.fixture(race)) {
            held.extend(self.record(&fixture)?.map(|record| (fixture, record)));
        }
        Ok(held.into_iter().unzip())
    }

    fn log_path(&self, fixture: &Fixture) -> PathBuf {
        self.path.join(format!("logs/{}.json", fixture.key))
    }

    /// What the drivers logged at a fixture of a round.
    pub(super) fn log(&self, fixture: &Fixture) -> Result<Vec<Logged>, FileError> {
        let path = self.log_path(fixture);
        let damaged = |_| FileError::new(&path, "is damaged; remove it to go on without this log");
        let bytes = read_if_there(&path)?;
        bytes.map_or(Ok(Vec::new()), |bytes| serde_json::from_slice(&bytes).map_err(damaged))
    }

    /// The numbers of the races whose record it lacks or, if they are to be recorded, whole replay.
    pub(super) fn missing(&self, calendar: &Calendar) -> Result<Vec<usize>, FileError> {
        let mut missing = Vec::new();
        for race in 0..calendar.race_count() {
            let fixture = calendar.fixture(race);
            let is_held = match self.record(&fixture)? {
                Some(Record { result: Some(result), .. }) if fixture.recorded => {
                    let page = self.page_beside(calendar, &fixture);
                    self.replay(&fixture, &result).is_whole(page.as_ref())?
                }
                record => record.is_some(),
            };
            missing.extend((!is_held).then_some(race));
        }
        Ok(missing)
    }

    /// Saves a fixture's replay, if it has a `draft` of one, its log, and then its record, each whole
    /// or not at all.
    pub(super) fn save(
        &self,
        calendar: &Calendar,
        fixture: &Fixture,
        (record, log): (&Record, &[Logged]),
        draft: Option<&Path>,
    ) -> Result<(), FileError> {
        // A race of a closed round is run again only for its replay. Its result stands.
        let standing = if calendar.is_closed() { self.record(fixture)? } else { None };
        let hash = |record: &Record| record.result.as_ref().map(|result| result.hash.clone());
        if standing.as_ref().is_some_and(|standing| hash(standing) != hash(record)) {
            return Ok(());
        }
        if let Some((draft, result)) = draft.zip(record.result.as_ref()) {
            self.replay(fixture, result)
                .save(draft, self.page_beside(calendar, fixture).as_ref())?;
        }
        if standing.is_some() {
            return Ok(());
        }
        if !log.is_empty() {
            file::make_folder(&self.path.join("logs"))?;
            file::write_with(&self.log_path(fixture), |out| Ok(serde_json::to_writer(out, log)?))?;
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
pub(super) fn lock(folder: &Path, scope: Scope) -> Result<(File, bool), FileError> {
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
