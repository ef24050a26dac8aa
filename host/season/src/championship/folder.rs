//! A season's folder: `races/KEY.json` for each race, `replays/KEY.race` and `.html` for those that
//! were recorded, and the standings and the site, which are made from them.

use super::calendar::Fixture;
use crate::Error;
use race_formats::{FileError, file};
use race_replay::Player;
use race_sim::Outcome;
use serde::{Deserialize, Serialize};
use std::fs;
use std::path::{Path, PathBuf};

/// All that happened at a fixture.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Record {
    /// The version of this format: 1.
    pub format: u32,
    /// Fastest first.
    pub qualifying: Vec<Qualifier>,
    pub absent: Vec<Absence>,
    /// Nothing if nobody started.
    pub result: Option<Outcome>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Qualifier {
    pub driver: String,
    pub time_s: f64,
}

/// A driver that did not start.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Absence {
    pub driver: String,
    pub cause: String,
}

/// Where a season's results are kept.
#[derive(Clone, Debug)]
pub struct Folder(PathBuf);

impl Folder {
    /// Opens a season's folder, or makes it. One that holds something else is refused.
    pub fn open(path: &Path) -> Result<Folder, FileError> {
        if !path.join("races").is_dir() && path.join("index.html").exists() {
            return Err(FileError::new(
                path,
                "has an index.html that is no season's; name another folder with -o",
            ));
        }
        for part in ["races", "replays"] {
            file::make_folder(&path.join(part))?;
        }
        Ok(Folder(path.into()))
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.0
    }

    fn record_path(&self, fixture: &Fixture) -> PathBuf {
        self.0.join(format!("races/{}.json", fixture.key))
    }

    fn replay_path(&self, fixture: &Fixture, extension: &str) -> PathBuf {
        self.0.join(format!("replays/{}.{extension}", fixture.key))
    }

    /// Where a fixture's race is recorded until it is saved, if it is recorded at all.
    pub(super) fn draft_replay(&self, fixture: &Fixture) -> Option<PathBuf> {
        fixture.recorded.then(|| self.replay_path(fixture, "part"))
    }

    /// A fixture's record. One that is damaged counts as missing, so that its race is run again.
    pub(super) fn record(&self, fixture: &Fixture) -> Option<Record> {
        serde_json::from_slice(&fs::read(self.record_path(fixture)).ok()?).ok()
    }

    pub(super) fn has_replay(&self, fixture: &Fixture) -> bool {
        self.replay_path(fixture, "race").is_file()
    }

    pub(super) fn holds(&self, fixture: &Fixture) -> bool {
        self.record(fixture).is_some_and(|record| {
            !fixture.recorded || record.result.is_none() || self.has_replay(fixture)
        })
    }

    /// Saves a fixture's replay and then its record, each whole or not at all.
    pub(super) fn save(&self, fixture: &Fixture, record: &Record) -> Result<(), Error> {
        if let Some(draft) = self.draft_replay(fixture).filter(|_| record.result.is_some()) {
            let replay = self.replay_path(fixture, "race");
            fs::rename(draft, &replay).map_err(file::cannot_be("written", &replay))?;
            self.write_page(fixture)?;
        }
        Ok(file::write_with(&self.record_path(fixture), |out| {
            Ok(serde_json::to_writer(out, record)?)
        })?)
    }

    /// Makes the page of a fixture's replay, if it has a replay and no page.
    pub(super) fn write_page(&self, fixture: &Fixture) -> Result<(), FileError> {
        let page = self.replay_path(fixture, "html");
        if page.exists() || !self.has_replay(fixture) {
            return Ok(());
        }
        race_viewer::write_page(&mut Player::open(&self.replay_path(fixture, "race"))?, &page)
    }
}
