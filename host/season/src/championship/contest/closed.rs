//! A closed round: the folder `closed`, with `round.json` and a copy of every driver.
//!
//! That folder appears whole, by one rename, before any race of it runs. From then on nothing else
//! decides the round: neither the season file, nor the files that it names, nor the budgets.

use crate::Error;
use crate::championship::calendar::Calendar;
use crate::championship::entries::{Written, argument_of};
use crate::championship::folder::read_if_there;
use crate::championship::{Competitor, Folder, Season};
use race_formats::{FileError, file};
use race_plugins::{Budgets, Catalogue, Entry, Options};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::BTreeMap;
use std::fmt::Display;
use std::fs;
use std::path::{Path, PathBuf};

const FOLDER: &str = "closed";
const FILE: &str = "round.json";

/// The contents of `round.json`.
#[derive(Serialize, Deserialize)]
pub(super) struct ClosedRound {
    /// The version of this format: 1.
    format: u32,
    /// The values of the keys that the round set itself.
    pub own_keys: BTreeMap<String, Value>,
    pub calendar: Calendar,
    budgets: Budgets,
    /// One for each of the calendar's members; nothing if it cannot race.
    drivers: Vec<Option<KeptDriver>>,
}

/// A driver whose files are in the folder. Its paths are relative to that, with `/` on any system.
#[derive(Serialize, Deserialize)]
struct KeptDriver {
    stem: String,
    /// Nothing for a stock driver.
    library: Option<String>,
    written: Written,
    setup: Option<String>,
    content_hash: String,
}

#[derive(Deserialize)]
struct Version {
    format: u32,
}

impl ClosedRound {
    /// Whether the round whose folder this is has been closed.
    pub fn is_in(round: &Path) -> Result<bool, FileError> {
        Ok(file::kind_of(&round.join(FOLDER))?.is_some())
    }

    pub fn read(round: &Path) -> Result<ClosedRound, FileError> {
        let path = round.join(FOLDER).join(FILE);
        let bytes = read_if_there(&path)?.unwrap_or_default();
        if serde_json::from_slice(&bytes).is_ok_and(|Version { format }| format > 1) {
            return Err(FileError::new(path, "is of a later format, which needs a newer race"));
        }
        let damaged = |cause: &dyn Display| {
            let remedy = "restore it from a backup, or remove its folder to open the round again";
            FileError::new(&path, format!("is missing or damaged ({cause}); {remedy}"))
        };
        let round: ClosedRound = serde_json::from_slice(&bytes).map_err(|error| damaged(&error))?;
        let is_sound =
            round.calendar.is_sound() && round.drivers.len() == round.calendar.members.len();
        if is_sound { Ok(round) } else { Err(damaged(&"its parts do not agree")) }
    }

    /// Closes a round, by keeping all that decides it in its folder.
    pub fn write(
        season: Season,
        arguments: &BTreeMap<String, Written>,
        own_keys: BTreeMap<String, Value>,
        folder: &Folder,
        options: &Options,
    ) -> Result<(), Error> {
        let drafts = folder.drafts()?;
        let mut copier = Copier { to: drafts.path().join(FOLDER), copied: BTreeMap::new() };
        file::make_folder(&copier.to)?;
        let (catalogue, mut drivers) = (catalogue(options, options.budgets), Vec::new());
        let Season { calendar, mut competitors } = season;
        // The copies are what counts, since an upload may replace a file at any moment.
        for Competitor { name, driver } in &mut competitors {
            let mut kept =
                driver.as_ref().ok().map(|it| copier.keep(it, &arguments[name])).transpose()?;
            if let Some(copy) = &mut kept {
                match copy.enter(&copier.to, &catalogue) {
                    Ok(entry) => (copy.content_hash, *driver) = (entry.content_hash()?, Ok(entry)),
                    Err(error) if error.is_host_failure() => return Err(error),
                    Err(error) => (kept, *driver) = (None, Err(error.to_string())),
                }
            }
            drivers.push(kept);
        }
        let Calendar { settings, conditions, unusable, .. } = calendar;
        let mut calendar = Calendar::new(settings, conditions, &competitors, options.budgets)?;
        calendar.unusable = unusable;
        drop(competitors);
        let round =
            ClosedRound { format: 1, own_keys, calendar, budgets: options.budgets, drivers };
        file::write_with(&copier.to.join(FILE), |out| Ok(serde_json::to_writer(out, &round)?))?;
        let place = folder.path().join(FOLDER);
        Ok(fs::rename(&copier.to, &place).map_err(file::cannot_be("written", &place))?)
    }

    /// The round with its kept drivers, ready to run.
    pub fn into_season(self, folder: &Folder, options: &Options) -> Result<Season, Error> {
        let (home, catalogue) = (folder.path().join(FOLDER), catalogue(options, self.budgets));
        let mut competitors = Vec::new();
        for (member, kept) in self.calendar.members.iter().zip(&self.drivers) {
            let driver = match kept {
                Some(kept) => Ok(kept.enter_unchanged(&home, &catalogue)?),
                None => Err(member.problem.clone().unwrap_or_default()),
            };
            competitors.push(Competitor { name: member.name.clone(), driver });
        }
        Ok(Season { calendar: self.calendar, competitors })
    }
}

/// One that finds only the stock drivers.
fn catalogue(options: &Options, budgets: Budgets) -> Catalogue {
    Catalogue::new(Options { folders: Some(Vec::new()), budgets, ..options.clone() })
}

impl KeptDriver {
    fn enter(&self, home: &Path, catalogue: &Catalogue) -> Result<Entry, Error> {
        let entry = match &self.library {
            Some(library) => catalogue.open(&home.join(library))?,
            None => catalogue.stock(&self.stem)?,
        };
        let entry = argument_of(&self.written.word)?.apply(entry, |value| {
            let kept = self.written.files.get(value).map(|file| home.join(file));
            kept.unwrap_or_default().to_string_lossy().into()
        })?;
        Ok(self.setup.iter().fold(entry, |entry, file| entry.with_setup_file(&home.join(file))))
    }

    fn enter_unchanged(&self, home: &Path, catalogue: &Catalogue) -> Result<Entry, Error> {
        let entry = self.enter(home, catalogue)?;
        if entry.content_hash()? == self.content_hash {
            return Ok(entry);
        }
        let cause =
            format!("the files of `{}` have changed; restore them from a backup", self.stem);
        Err(FileError::new(home, cause).into())
    }
}

/// Copies each file once, into a numbered folder of its own, so that it keeps its name.
struct Copier {
    to: PathBuf,
    /// Where each file's copy is.
    copied: BTreeMap<PathBuf, String>,
}

impl Copier {
    fn keep(&mut self, entry: &Entry, written: &Written) -> Result<KeptDriver, FileError> {
        let library = |copy: &Path| {
            file::write(copy, entry.bytes())?;
            let data = entry.data_folder();
            data.map_or(Ok(()), |data| copy_data(data, data, &copy.with_extension("data")))
        };
        let library = entry.path().map(|path| self.copy(path, library)).transpose()?;
        let mut written = written.clone();
        for path in written.files.values_mut() {
            *path = self.copy(path, |copy| copy_file(path, copy))?.into();
        }
        let setup = entry.setup_file().map(|path| self.copy(path, |copy| copy_file(path, copy)));
        let (stem, content_hash) = (entry.stem().into(), String::new());
        Ok(KeptDriver { stem, library, written, setup: setup.transpose()?, content_hash })
    }

    /// The relative path of a file's copy, which `write` makes if there is none yet.
    fn copy(
        &mut self,
        path: &Path,
        write: impl FnOnce(&Path) -> Result<(), FileError>,
    ) -> Result<String, FileError> {
        if let Some(copy) = self.copied.get(path) {
            return Ok(copy.clone());
        }
        let number = self.copied.len() + 1;
        let copy = format!("{number}/{}", path.file_name().unwrap_or_default().display());
        file::make_folder(&self.to.join(number.to_string()))?;
        write(&self.to.join(&copy))?;
        self.copied.insert(path.into(), copy.clone());
        Ok(copy)
    }
}

fn copy_file(from: &Path, to: &Path) -> Result<(), FileError> {
    fs::copy(from, to).map(drop).map_err(file::cannot_be("copied", from))
}

/// Copies a folder within the data folder `root`, which is a canonical path. A link to a file within
/// `root` becomes a file. Any other link is left out, since the driver could not open it.
fn copy_data(root: &Path, from: &Path, to: &Path) -> Result<(), FileError> {
    let unlisted = file::cannot_be("listed", from);
    file::make_folder(to)?;
    for child in fs::read_dir(from).map_err(unlisted)? {
        let child = child.map_err(unlisted)?;
        let (path, copy) = (child.path(), to.join(child.file_name()));
        let kind = child.file_type().map_err(unlisted)?;
        let leads_to_own_file =
            || fs::canonicalize(&path).is_ok_and(|real| real.starts_with(root) && real.is_file());
        if kind.is_dir() {
            copy_data(root, &path, &copy)?;
        } else if kind.is_file() || (kind.is_symlink() && leads_to_own_file()) {
            copy_file(&path, &copy)?;
        }
    }
    Ok(())
}
