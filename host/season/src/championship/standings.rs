//! Adding up a season, one round at a time.

use super::old_defaults::OldDefaults;
use super::points::{driver_failed, is_driver_failure};
use super::ratings::Duels;
use super::record::{NOT_QUALIFIED, Record};
use super::{Folder, Season};
use crate::failures::with_detail;
use race_formats::text::spreadsheet_cell;
use race_formats::{FileError, file};
use race_sim::CarResult;
use serde::Serialize;
use std::collections::BTreeMap;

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
    /// What the defaults of a file of format 1 have decided.
    #[serde(skip)]
    pub warnings: Vec<String>,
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
    /// Why it cannot race, or the first way in which its driver failed.
    pub problem: Option<String>,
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

struct Tally<'a> {
    season: &'a Season,
    index_of: BTreeMap<&'a str, usize>,
    rows: Vec<Standing>,
    duels: Duels,
    lap_records: Vec<Option<LapRecord>>,
    old_defaults: OldDefaults,
}

impl Standings {
    /// Writes them into a folder as JSON and CSV.
    pub(super) fn save(&self, folder: &Folder) -> Result<(), FileError> {
        file::write_with(&folder.path().join("standings.json"), |out| {
            Ok(serde_json::to_writer_pretty(out, self)?)
        })?;
        file::write_with(&folder.path().join("standings.csv"), |out| {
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

impl Season {
    /// The standings from the races that a folder holds.
    pub fn standings(&self, folder: &Folder) -> Result<Standings, FileError> {
        let row = |it: &super::Competitor| Standing {
            driver: it.name.clone(),
            problem: it.driver.clone().err(),
            ..Standing::default()
        };
        let mut tally = Tally {
            season: self,
            index_of: self.competitors.iter().map(|it| it.name.as_str()).zip(0..).collect(),
            rows: self.competitors.iter().map(row).collect(),
            duels: Duels::new(self.competitors.len()),
            lap_records: vec![None; self.conditions.tracks.len()],
            old_defaults: OldDefaults::default(),
        };
        // The heats of a time trial make one contest, and any other race is one by itself.
        let (together, mut races) = (if self.is_time_trial() { self.heats() } else { 1 }, 0);
        for first in (0..self.race_count()).step_by(self.heats()) {
            let (track, mut records) = (self.fixture(first).track, Vec::new());
            for race in first..first + self.heats() {
                records.extend(folder.record(&self.fixture(race))?);
            }
            races += records.len();
            records.chunks(together).for_each(|contest| tally.add(track, contest));
            records.iter().for_each(|record| tally.add_other_problems(record));
            tally.old_defaults.check_round(&self.settings, &records);
        }
        let Tally { mut rows, duels, lap_records, old_defaults, .. } = tally;
        for (row, rating) in rows.iter_mut().zip(duels.ratings()) {
            (row.rating, row.rating_margin) = rating.unzip();
        }
        rows.sort_by_key(|row| {
            std::cmp::Reverse((row.points, row.wins, row.rating.map(|rating| rating as i64)))
        });
        rows.extend(self.unusable.iter().cloned().map(|(driver, cause)| Standing {
            driver,
            problem: Some(cause),
            ..Standing::default()
        }));
        (1..).zip(&mut rows).for_each(|(position, row)| row.position = position);
        Ok(Standings {
            format: 1,
            name: self.settings.name.clone(),
            races,
            missing: self.race_count() - races,
            standings: rows,
            lap_records: lap_records.into_iter().flatten().collect(),
            warnings: old_defaults.warnings(),
        })
    }
}

impl Tally<'_> {
    fn add(&mut self, track: usize, records: &[Record]) {
        let table = &self.season.settings.points.0;
        let results =
            records.iter().flat_map(|record| &record.result).flat_map(|result| &result.cars);
        let mut cars: Vec<(usize, &CarResult)> =
            results.filter_map(|car| Some((*self.index_of.get(&*car.driver)?, car))).collect();
        if self.season.is_time_trial() {
            cars.sort_by(|(_, a), (_, b)| {
                b.laps.cmp(&a.laps).then(a.total_time_s.total_cmp(&b.total_time_s))
            });
        }
        cars.sort_by_key(|(_, car)| driver_failed(car));
        self.duels.add(&cars.iter().map(|&(entry, _)| entry).collect::<Vec<_>>());

        let pole = records
            .iter()
            .filter_map(|record| record.qualifying.first())
            .min_by(|a, b| a.time_s.total_cmp(&b.time_s));
        let mut pole = pole.map(|pole| &pole.driver);
        let most_led = cars
            .iter()
            .map(|(_, car)| car.laps_led)
            .max()
            .filter(|&laps| laps > 0 && !self.season.is_time_trial());
        let fastest = cars.iter().filter_map(|(_, car)| car.best_lap_s).reduce(f64::min);
        for (place, &(entry, car)) in cars.iter().enumerate() {
            let (row, finished) = (&mut self.rows[entry], car.reason.is_none());
            let on_pole = pole.take_if(|driver| **driver == car.driver).is_some();
            row.starts += 1;
            row.poles += u32::from(on_pole);
            row.retirements += u32::from(!finished);
            if let Some(reason) = car.reason.filter(|&reason| is_driver_failure(reason)) {
                row.problem.get_or_insert_with(|| with_detail(reason, car.detail.as_deref()));
                continue;
            }
            if car.laps == 0 && self.season.settings.has_fair_defaults() {
                continue;
            }
            let set_fastest = fastest.is_some() && car.best_lap_s == fastest;
            let bonuses = [
                (on_pole, table.pole),
                (Some(car.laps_led) == most_led, table.most_laps_led),
                (set_fastest, table.fastest_lap),
            ];
            let earned = bonuses.iter().filter(|(earned, _)| *earned).map(|&(_, points)| points);
            let points: u64 = earned.chain([table.for_place(place, car)]).map(u64::from).sum();
            let on_podium = finished && place < 3;
            row.points += points;
            row.wins += u32::from(finished && place == 0);
            row.podiums += u32::from(on_podium);
            self.old_defaults.lapless_scores +=
                usize::from(car.laps == 0 && (points > 0 || on_podium));
            self.time_lap(track, car);
        }
    }

    /// Notes the ways in which drivers failed before a race.
    fn add_other_problems(&mut self, record: &Record) {
        let failures = record.failures.iter().filter(|failure| is_driver_failure(failure.reason));
        // In format 1 a refusal has never been a `problem`, and its standings must stay as they are.
        let tells_refusals = self.season.settings.has_fair_defaults();
        let refusals =
            record.absent.iter().filter(|it| tells_refusals && it.cause != NOT_QUALIFIED);
        let problems = failures
            .map(|failure| (&failure.driver, failure.to_string()))
            .chain(refusals.map(|refusal| (&refusal.driver, refusal.cause.clone())));
        for (driver, problem) in problems {
            if let Some(&entry) = self.index_of.get(driver.as_str()) {
                self.rows[entry].problem.get_or_insert(problem);
            }
        }
    }

    fn time_lap(&mut self, track: usize, car: &CarResult) {
        let record = &mut self.lap_records[track];
        if let Some(time_s) =
            car.best_lap_s.filter(|&time| record.as_ref().is_none_or(|record| time < record.time_s))
        {
            *record = Some(LapRecord {
                track: self.season.conditions.tracks[track].name.clone(),
                driver: car.driver.clone(),
                time_s,
            });
        }
    }
}
