//! Adding up a season, one round at a time.

use super::folder::Record;
use super::points::driver_failed;
use super::ratings::Duels;
use super::{Folder, Season};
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
    pub fn standings(&self, folder: &Folder) -> Standings {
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
        };
        // The heats of a time trial make one contest, and any other race is one by itself.
        let (together, mut races) = (if self.is_time_trial() { self.heats() } else { 1 }, 0);
        for first in (0..self.race_count()).step_by(together) {
            let fixtures: Vec<_> =
                (first..first + together).map(|race| self.fixture(race)).collect();
            let records: Vec<_> =
                fixtures.iter().filter_map(|fixture| folder.record(fixture)).collect();
            races += records.len();
            tally.add(fixtures[0].track, &records);
        }
        let Tally { mut rows, duels, lap_records, .. } = tally;
        for (row, rating) in rows.iter_mut().zip(duels.ratings()) {
            (row.rating, row.rating_margin) = rating.unzip();
        }
        rows.sort_by_key(|row| {
            std::cmp::Reverse((row.points, row.wins, row.rating.map(|rating| rating as i64)))
        });
        (1..).zip(&mut rows).for_each(|(position, row)| row.position = position);
        Standings {
            format: 1,
            name: self.settings.name.clone(),
            races,
            missing: self.race_count() - races,
            standings: rows,
            lap_records: lap_records.into_iter().flatten().collect(),
        }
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
            row.wins += u32::from(finished && place == 0);
            row.podiums += u32::from(finished && place < 3);
            row.poles += u32::from(on_pole);
            row.retirements += u32::from(!finished);
            if driver_failed(car) {
                row.problem = row.problem.take().or(car.reason.map(|reason| {
                    format!("{reason}: {}", car.detail.as_deref().unwrap_or_default())
                }));
                continue;
            }
            let set_fastest = fastest.is_some() && car.best_lap_s == fastest;
            let bonuses = [
                (on_pole, table.pole),
                (Some(car.laps_led) == most_led, table.most_laps_led),
                (set_fastest, table.fastest_lap),
            ];
            row.points += u64::from(table.for_place(place, car));
            row.points += bonuses
                .iter()
                .filter(|(earned, _)| *earned)
                .map(|&(_, points)| u64::from(points))
                .sum::<u64>();
            self.time_lap(track, car);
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
