//! A championship: from a season file to a folder of results, standings and a site.
//!
//! A season is a calendar of fixtures. Each is run as a meeting, and its record is saved under a
//! digest of all that decides it. So a run can be resumed, runs again only what has changed, and can
//! be split into shards whose folders are merged.
//!
//! A [`Contest`] is a series of rounds. Each of those is run as a season, in a folder of its own.

mod calendar;
mod contest;
mod entries;
mod feedback;
mod file;
mod folder;
mod meeting;
mod old_defaults;
mod points;
mod ratings;
mod record;
mod replay;
mod scoring;
mod settings;
mod site;
mod source;
mod standings;

pub use contest::{Contest, ContestResults};
pub use file::{Championship, TEMPLATE};
pub use folder::{Folder, Scope};
pub use settings::Settings;
pub use standings::{LapRecord, RoundStandings, Standing, Standings};

use crate::first_error::FirstError;
use crate::{Error, Pool, RaceConditions};
use calendar::Calendar;
use race_formats::car;
use race_plugins::{Budgets, Entry};
use race_sim::Track;
use record::{Logged, Record};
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

/// A season, or a round of a contest, that is ready to run.
#[derive(Debug)]
pub struct Season {
    calendar: Calendar,
    /// One for each of the calendar's members.
    competitors: Vec<Competitor>,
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
        let calendar = Calendar::new(settings, conditions, &competitors, budgets)?;
        Ok(Season { calendar, competitors })
    }

    /// Opens or makes the folder for its results. Unless its file names a revision of the physics,
    /// the season goes on in the one that the folder began with.
    pub fn open_folder(&mut self, path: &Path, scope: Scope) -> Result<Folder, Error> {
        let folder = self.open_folder_as_it_is(path, scope)?;
        if self.calendar.settings.physics.is_none() {
            self.calendar.set_physics(folder.physics());
        }
        Ok(folder)
    }

    /// Opens or makes a folder, and keeps the season's revision of the physics.
    pub fn open_folder_as_it_is(&self, path: &Path, scope: Scope) -> Result<Folder, Error> {
        Ok(Folder::open(path, scope, self.calendar.conditions.rules.physics)?)
    }

    /// What its file says.
    pub fn settings(&self) -> &Settings {
        &self.calendar.settings
    }

    /// Its name, or that of its round.
    pub fn name(&self) -> &str {
        &self.calendar.settings.name
    }

    /// Its tracks, car and rules.
    pub fn conditions(&self) -> &RaceConditions {
        &self.calendar.conditions
    }

    /// Its entries, broken ones too.
    pub fn competitors(&self) -> &[Competitor] {
        &self.competitors
    }

    /// The numbers of the races that a folder lacks.
    pub fn missing(&self, folder: &Folder) -> Result<Vec<usize>, Error> {
        Ok(folder.missing(&self.calendar)?)
    }

    /// The number of races.
    pub fn race_count(&self) -> usize {
        self.calendar.race_count()
    }

    /// Which of `shards` runs a race, from 0. Heats that depend on each other stay together.
    pub fn shard_of(&self, race: usize, shards: usize) -> usize {
        let together = if self.calendar.cutoff_spans_heats() { self.calendar.heats() } else { 1 };
        race / together % shards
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
        let repeats_at_once = QUALIFIED_AT_ONCE.div_ceil(self.calendar.heats());
        let stage = |race: usize| {
            self.calendar
                .cutoff_spans_heats()
                .then(|| race / self.calendar.heats() / repeats_at_once)
        };
        for races in races.chunk_by(|&a, &b| stage(a) == stage(b)) {
            let (poles, first_error) = (self.poles(races, pool)?, FirstError::default());
            let save = |fixture: &_, kept: (&Record, &[Logged]), draft: Option<&Path>| {
                first_error.attempt(|| Ok(folder.save(&self.calendar, fixture, kept, draft)?));
                first_error.check().inspect(|()| progress())
            };
            pool.map_batches(races, |races| {
                let fixtures = races.iter().map(|race| {
                    (
                        self.calendar.fixture(*race),
                        poles.get(&(race / self.calendar.heats())).copied(),
                    )
                });
                Ok(first_error.attempt(|| {
                    meeting::run(self, fixtures.collect(), folder, pool.runner(), &save)
                }))
            })?;
            first_error.into_result()?;
        }
        Ok(())
    }

    /// If the cutoff spans heats, the best qualifying time in each repeat of these races, s. All heats
    /// qualify for it, whichever are to be raced, so that it is the same for every shard and rerun.
    fn poles(&self, races: &[usize], pool: &Pool) -> Result<BTreeMap<usize, f64>, Error> {
        let (heats, wanted) =
            (self.calendar.heats(), races.iter().filter(|_| self.calendar.cutoff_spans_heats()));
        let mut poles: BTreeMap<_, _> = wanted.map(|race| (race / heats, f64::INFINITY)).collect();
        let all: Vec<_> =
            poles.keys().flat_map(|repeat| repeat * heats..(repeat + 1) * heats).collect();
        let times = pool.map_batches(&all, |races| {
            meeting::poles(
                self,
                races.iter().map(|&race| self.calendar.fixture(race)),
                pool.runner(),
            )
        })?;
        for (race, time) in all.iter().zip(times.concat()) {
            poles.entry(race / heats).and_modify(|pole| *pole = pole.min(time));
        }
        Ok(poles)
    }

    /// The standings from the races that a folder holds.
    pub fn standings(&self, folder: &Folder) -> Result<Standings, Error> {
        Ok(self.calendar.tally(folder)?.standings(&self.calendar))
    }

    /// Writes the site, and the standings as JSON and CSV, from the races in the folder.
    pub fn publish(&self, folder: &Folder) -> Result<Standings, Error> {
        let tally = self.calendar.tally(folder)?;
        let standings = tally.standings(&self.calendar);
        let orders = tally.orders(&standings);
        let results = site::Results::of_season(&standings, (&self.calendar, folder), &orders);
        results.write_site(folder.path(), None)?;
        standings.save(folder.path())?;
        Ok(standings)
    }
}
