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
mod old_defaults;
mod points;
mod ratings;
mod record;
mod replay;
mod settings;
mod site;
mod source;
mod standings;

pub use file::TEMPLATE;
pub use folder::{Folder, Scope};
pub use settings::Settings;
pub use standings::{LapRecord, Standing, Standings};

use crate::first_error::FirstError;
use crate::{Error, Pool, RaceConditions};
use race_formats::car;
use race_plugins::{Budgets, Entry};
use race_sim::Track;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

/// About how many heats qualify before any of them races, when the cutoff spans heats.
const QUALIFIED_AT_ONCE: usize = 1024;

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
    /// The name of each file that was meant as an entry but is none, and why. These get a row in the
    /// standings, but no place in the draw.
    unusable: Vec<(String, String)>,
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
        Ok(Season { settings, conditions, competitors, unusable: Vec::new(), digests })
    }

    /// Opens or makes the folder for its results. Unless its file names a revision of the physics,
    /// the season goes on in the one that the folder began with.
    pub fn open_folder(&mut self, path: &Path, scope: Scope) -> Result<Folder, Error> {
        let folder = self.open_folder_as_it_is(path, scope)?;
        if self.settings.physics.is_none() {
            self.settings.physics = Some(folder.physics().number());
            self.conditions.rules.physics = folder.physics();
            self.digests.update_rules(&self.settings, &self.conditions);
        }
        Ok(folder)
    }

    /// Opens or makes a folder, and keeps the season's revision of the physics.
    pub fn open_folder_as_it_is(&self, path: &Path, scope: Scope) -> Result<Folder, Error> {
        Ok(Folder::open(path, scope, self.conditions.rules.physics)?)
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
    pub fn missing(&self, folder: &Folder) -> Result<Vec<usize>, Error> {
        let mut missing = Vec::new();
        for race in 0..self.race_count() {
            missing.extend((!folder.holds(&self.fixture(race))?).then_some(race));
        }
        Ok(missing)
    }

    /// Runs the races of these numbers. Each is saved as it ends, and then `progress` is called.
    /// After an error on any thread nothing more is saved.
    pub fn run(
        &self,
        races: &[usize],
        folder: &Folder,
        pool: &Pool,
        progress: impl Fn() + Sync,
    ) -> Result<(), Error> {
        let rounds_at_once = QUALIFIED_AT_ONCE.div_ceil(self.heats());
        let stage =
            |race: usize| self.cutoff_spans_heats().then(|| race / self.heats() / rounds_at_once);
        for races in races.chunk_by(|&a, &b| stage(a) == stage(b)) {
            let (poles, first_error) = (self.poles(races, pool)?, FirstError::default());
            let save = |fixture: &_, record: &_, draft: Option<&Path>| {
                first_error.attempt(|| Ok(folder.save(fixture, record, draft)?));
                first_error.check().inspect(|()| progress())
            };
            pool.map_batches(races, |races| {
                let fixtures = races
                    .iter()
                    .map(|race| (self.fixture(*race), poles.get(&(race / self.heats())).copied()));
                Ok(first_error.attempt(|| {
                    meeting::run(self, fixtures.collect(), folder, pool.runner(), &save)
                }))
            })?;
            first_error.into_result()?;
        }
        Ok(())
    }

    /// If the cutoff spans heats, the best qualifying time in each round of these races, s. All heats
    /// qualify for it, whichever are to be raced, so that it is the same for every shard and rerun.
    fn poles(&self, races: &[usize], pool: &Pool) -> Result<BTreeMap<usize, f64>, Error> {
        let (heats, wanted) = (self.heats(), races.iter().filter(|_| self.cutoff_spans_heats()));
        let mut poles: BTreeMap<_, _> = wanted.map(|race| (race / heats, f64::INFINITY)).collect();
        let all: Vec<_> =
            poles.keys().flat_map(|round| round * heats..(round + 1) * heats).collect();
        let times = pool.map_batches(&all, |races| {
            meeting::poles(self, races.iter().map(|&race| self.fixture(race)), pool.runner())
        })?;
        for (race, time) in all.iter().zip(times.concat()) {
            poles.entry(race / heats).and_modify(|pole| *pole = pole.min(time));
        }
        Ok(poles)
    }

    /// Writes the site, and the standings as JSON and CSV, from the races in the folder.
    pub fn publish(&self, folder: &Folder) -> Result<Standings, Error> {
        let standings = self.standings(folder)?;
        site::write(self, &standings, folder)?;
        standings.save(folder)?;
        Ok(standings)
    }
}
