//! Adding up a season or a round, one race at a time.

use super::Folder;
use super::calendar::Calendar;
use super::old_defaults::OldDefaults;
use super::points::is_driver_failure;
use super::ratings::Duels;
use super::record::{NOT_QUALIFIED, REFUSED, Record, told};
use super::scoring::{Scored, Scorer};
use crate::failures::with_detail;
use race_formats::text::spreadsheet_cell;
use race_formats::{FileError, file};
use serde::Serialize;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// The most tracks after which the order of a season is noted, for its chart.
const MAX_ORDERS: usize = 24;

/// How a season stands.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Standings {
    /// The version of this format: 1.
    pub format: u32,
    /// The season's name.
    pub name: String,
    /// The races that count so far.
    pub races: usize,
    /// The races that have yet to be run.
    pub missing: usize,
    /// The entries from first to last.
    pub standings: Vec<Standing>,
    /// The fastest lap of the races on each track.
    pub lap_records: Vec<LapRecord>,
    /// The rounds of a contest that have begun.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub rounds: Vec<RoundStandings>,
    /// For each entry of a contest, the numbers of the rounds that its total leaves out, from 1.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub dropped: BTreeMap<String, BTreeSet<usize>>,
    /// What the defaults of a file of format 1 have decided.
    #[serde(skip)]
    pub warnings: Vec<String>,
}

/// How a round of a contest went.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct RoundStandings {
    /// Its name.
    pub name: String,
    /// Whether it can no longer change.
    pub closed: bool,
    /// Its entries from first to last, by this round alone.
    pub standings: Vec<Standing>,
    /// The fastest lap on each of its tracks.
    pub lap_records: Vec<LapRecord>,
    /// All entries so far, in the order of the contest's standings after it.
    pub order_after: Vec<String>,
}

/// How one entry stands.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Standing {
    /// Its place, from 1: by points, then wins, then rating.
    pub position: usize,
    /// Its name.
    pub driver: String,
    /// Its points.
    pub points: u64,
    /// Races started.
    pub starts: u32,
    /// Races won.
    pub wins: u32,
    /// Places in the first three.
    pub podiums: u32,
    /// Fastest times in qualifying.
    pub poles: u32,
    /// Races not finished.
    pub retirements: u32,
    /// Its rating on the Elo scale, on which the average is 1500.
    pub rating: Option<f64>,
    /// The margin of the rating either way, at 95% confidence.
    pub rating_margin: Option<f64>,
    /// Why it cannot race, or the first way in which its driver failed; in a contest, in its latest
    /// round.
    pub problem: Option<String>,
    /// The same without its detail, which may hold a path or the driver's own words.
    #[serde(skip)]
    pub(super) brief_problem: Option<String>,
}

/// The fastest lap on a track.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct LapRecord {
    /// The track.
    pub track: String,
    /// Who drove it.
    pub driver: String,
    /// Its time.
    pub time_s: f64,
}

impl Standings {
    /// Writes them into a folder as JSON and CSV.
    pub(super) fn save(&self, folder: &Path) -> Result<(), FileError> {
        file::write_with(&folder.join("standings.json"), |out| {
            Ok(serde_json::to_writer_pretty(out, self)?)
        })?;
        file::write_with(&folder.join("standings.csv"), |out| {
            let mut table = csv::Writer::from_writer(out);
            for mut standing in self.standings.iter().cloned() {
                standing.driver = spreadsheet_cell(&standing.driver);
                standing.problem = standing.problem.as_deref().map(spreadsheet_cell);
                table.serialize(standing)?;
            }
            table.flush()
        })
    }
}

impl RoundStandings {
    /// Each entry's row, by its name.
    pub fn by_driver(&self) -> BTreeMap<&str, &Standing> {
        self.standings.iter().map(|row| (row.driver.as_str(), row)).collect()
    }
}

impl Standing {
    /// Keeps the first problem that it is told of.
    fn note_problem(&mut self, brief: impl ToString, problem: impl FnOnce() -> String) {
        if self.problem.is_none() {
            (self.problem, self.brief_problem) = (Some(problem()), Some(brief.to_string()));
        }
    }

    fn new(driver: &str, problem: Option<&String>) -> Standing {
        let mut row = Standing { driver: driver.into(), ..Standing::default() };
        problem.inspect(|problem| row.note_problem("could not be entered", || (*problem).clone()));
        row
    }
}

/// The rows from first to last, with their ratings from the duels and their positions. Rows beyond
/// those that the duels know have no rating, and ties keep their order.
pub(super) fn ranked(mut rows: Vec<Standing>, duels: &Duels) -> Vec<Standing> {
    for (row, rating) in rows.iter_mut().zip(duels.ratings()) {
        (row.rating, row.rating_margin) = rating.unzip();
    }
    rows.sort_by_key(|row| Reverse((row.points, row.wins, row.rating.map(|it| it as i64))));
    (1..).zip(&mut rows).for_each(|(position, row)| row.position = position);
    rows
}

/// The sums over the races of a calendar.
pub(super) struct Tally {
    /// One for each member, and then one for each unusable file.
    pub rows: Vec<Standing>,
    pub duels: Duels,
    races: usize,
    lap_records: Vec<Option<LapRecord>>,
    old_defaults: OldDefaults,
    /// Each row's points and wins after some of the tracks, with the number of that track from 1.
    progress: Vec<(usize, Vec<(u64, u32)>)>,
}

impl Calendar {
    /// Adds up the races that a folder holds.
    pub(super) fn tally(&self, folder: &Folder) -> Result<Tally, FileError> {
        let members = self.members.iter().map(|it| Standing::new(&it.name, it.problem.as_ref()));
        let unusable = self.unusable.iter().map(|(name, cause)| Standing::new(name, Some(cause)));
        let (tracks, scorer) = (self.conditions.tracks.len(), Scorer::new(self));
        let mut tally = Tally {
            rows: members.chain(unusable).collect(),
            duels: Duels::new(self.members.len()),
            races: 0,
            lap_records: vec![None; tracks],
            old_defaults: OldDefaults::default(),
            progress: Vec::new(),
        };
        let (heats, repeats) = (self.heats(), self.settings.repeats);
        for track in 0..tracks {
            for repeat in track * repeats..(track + 1) * repeats {
                let (_, records) = folder.records(self, repeat * heats..(repeat + 1) * heats)?;
                tally.races += records.len();
                for records in records.chunks(self.races_classified_together()) {
                    tally.add(self, track, &scorer.score(records));
                }
                records.iter().for_each(|record| tally.add_other_problems(self, &scorer, record));
                tally.old_defaults.check_heats(&self.settings, &records);
            }
            if (tracks - 1 - track).is_multiple_of(tracks.div_ceil(MAX_ORDERS)) {
                let sums = tally.rows.iter().map(|row| (row.points, row.wins));
                tally.progress.push((track + 1, sums.collect()));
            }
        }
        Ok(tally)
    }
}

impl Tally {
    pub fn standings(&self, calendar: &Calendar) -> Standings {
        Standings {
            format: 1,
            name: calendar.settings.name.clone(),
            races: self.races,
            missing: calendar.race_count() - self.races,
            standings: ranked(self.rows.clone(), &self.duels),
            lap_records: self.lap_records.iter().flatten().cloned().collect(),
            rounds: Vec::new(),
            dropped: BTreeMap::new(),
            warnings: self.old_defaults.warnings(),
        }
    }

    /// The order of the entries after some of the tracks, with the number of that track. Ties are
    /// in the order of the final `standings`.
    pub fn orders(&self, standings: &Standings) -> Vec<(usize, Vec<String>)> {
        let index_of: BTreeMap<_, usize> = self.rows.iter().map(|it| &it.driver).zip(0..).collect();
        let order = |(track, sums): &(usize, Vec<(u64, u32)>)| {
            let mut order: Vec<_> =
                standings.standings.iter().map(|it| it.driver.clone()).collect();
            order.sort_by_cached_key(|driver| Reverse(sums[index_of[driver]]));
            (*track, order)
        };
        self.progress.iter().map(order).collect()
    }

    fn add(&mut self, calendar: &Calendar, track: usize, cars: &[Scored]) {
        self.duels.add(&cars.iter().map(|scored| scored.entry).collect::<Vec<_>>());
        for scored @ &Scored { entry, car, place, .. } in cars {
            let (row, finished) = (&mut self.rows[entry], car.reason.is_none());
            row.starts += 1;
            row.poles += u32::from(scored.on_pole);
            row.retirements += u32::from(!finished);
            if let Some(reason) = car.reason.filter(|&reason| is_driver_failure(reason)) {
                row.note_problem(told(reason), || with_detail(reason, car.detail.as_deref()));
            }
            if !scored.counts {
                continue;
            }
            let on_podium = finished && place < 3;
            row.points += scored.points();
            row.wins += u32::from(finished && place == 0);
            row.podiums += u32::from(on_podium);
            self.old_defaults.lapless_scores +=
                usize::from(car.laps == 0 && (scored.points() > 0 || on_podium));
            let record = &mut self.lap_records[track];
            let is_record = |time: &f64| record.as_ref().is_none_or(|record| *time < record.time_s);
            if let Some(time_s) = car.best_lap_s.filter(is_record) {
                let track = calendar.conditions.tracks[track].name.clone();
                *record = Some(LapRecord { track, driver: car.driver.clone(), time_s });
            }
        }
    }

    /// Notes the ways in which drivers failed before a race.
    fn add_other_problems(&mut self, calendar: &Calendar, scorer: &Scorer, record: &Record) {
        for failure in record.failures.iter().filter(|failure| is_driver_failure(failure.reason)) {
            if let Some(entry) = scorer.entry(&failure.driver) {
                let brief = format_args!("{} in {}", told(failure.reason), failure.session);
                self.rows[entry].note_problem(brief, || failure.to_string());
            }
        }
        // In format 1 a refusal has never been a `problem`, and its standings must stay as they are.
        let tells_refusals = calendar.settings.has_fair_defaults();
        for refusal in record.absent.iter().filter(|it| tells_refusals && it.cause != NOT_QUALIFIED)
        {
            if let Some(entry) = scorer.entry(&refusal.driver) {
                self.rows[entry].note_problem(REFUSED, || refusal.cause.clone());
            }
        }
    }
}
