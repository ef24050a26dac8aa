//! A championship: from a season file to a folder of results, standings and a site.
//!
//! A season is a calendar of fixtures. Each is run as a meeting, and its record is saved under a
//! digest of all that decides it. So a run can be resumed, runs again only what has changed, and can
//! be split into shards whose folders are merged.

mod calendar;
mod entries;
mod file;
mod folder;
mod meeting;
mod points;
mod ratings;
mod settings;
mod site;
mod source;
mod standings;

pub use file::TEMPLATE;
pub use folder::Folder;
pub use settings::Settings;
pub use standings::{LapRecord, Standing, Standings};

use crate::{Error, Pool, RaceConditions};
use race_formats::car;
use race_plugins::{Budgets, Entry};
use race_sim::Track;
use std::sync::Arc;

/// An entry of a season.
#[derive(Clone, Debug)]
pub struct Competitor {
    /// Its name in the results, which no other has.
    pub name: String,
    /// Its driver, or why it cannot race.
    pub driver: Result<Entry, String>,
}

/// A season that is ready to run.
#[derive(Debug)]
pub struct Season {
    settings: Settings,
    conditions: RaceConditions,
    competitors: Vec<Competitor>,
    digests: calendar::Digests,
}

impl Season {
    /// A season of parts that are already loaded. The lists in `settings` are not looked at.
    /// `budgets` are those that the competitors were entered under.
    pub fn new(
        settings: Settings,
        tracks: Vec<Arc<Track>>,
        car: car::Loaded,
        competitors: Vec<Competitor>,
        budgets: Budgets,
    ) -> Result<Season, Error> {
        let rules = settings.rules().map_err(|bad| Error::Usage(bad.to_string()))?;
        let conditions = RaceConditions { tracks, car, rules, seed: settings.seed };
        let digests = calendar::Digests::new(&settings, &conditions, &competitors, budgets)?;
        Ok(Season { settings, conditions, competitors, digests })
    }

    /// What its file says.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Its tracks, car and rules.
    pub fn conditions(&self) -> &RaceConditions {
        &self.conditions
    }

    /// Its entries, broken ones too.
    pub fn competitors(&self) -> &[Competitor] {
        &self.competitors
    }

    /// The numbers of the races that a folder lacks.
    pub fn missing(&self, folder: &Folder) -> Vec<usize> {
        (0..self.race_count()).filter(|&race| !folder.holds(&self.fixture(race))).collect()
    }

    /// Runs the races of these numbers. Each is saved as it ends, and then `progress` is called.
    pub fn run(
        &self,
        races: &[usize],
        folder: &Folder,
        pool: &Pool,
        progress: impl Fn() + Sync,
    ) -> Result<(), Error> {
        let batch = |races: &[usize]| {
            let fixtures = races.iter().map(|&race| self.fixture(race)).collect();
            meeting::run(self, fixtures, folder, pool.runner(), &progress)
        };
        pool.map_batches(races, batch).map(drop)
    }

    /// Writes the standings as JSON and CSV, and the site, from the races in the folder.
    pub fn publish(&self, folder: &Folder) -> Result<Standings, Error> {
        let standings = self.standings(folder);
        standings.save(folder)?;
        let mut recorded = (0..self.race_count()).filter(|&race| self.is_recorded(race));
        recorded.try_for_each(|race| folder.write_page(&self.fixture(race)))?;
        site::write(self, &standings, folder)?;
        Ok(standings)
    }
}
