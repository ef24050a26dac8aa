//! The standings over the rounds of a contest. An entry is known by its name.

use crate::championship::calendar::Calendar;
use crate::championship::ratings::Duels;
use crate::championship::standings::{Tally, ranked};
use crate::championship::{LapRecord, RoundStandings, Standing, Standings};
use race_formats::text::spreadsheet_cell;
use race_formats::{FileError, file};
use std::collections::BTreeMap;
use std::path::Path;

pub(super) struct Overall {
    pub standings: Standings,
    drop_worst: usize,
    /// Every entry so far, in the order of its first round, and with all of its points.
    rows: Vec<Standing>,
    index_of: BTreeMap<String, usize>,
    duels: Duels,
    /// For each round, its points by the index of their row; nothing for a final, which always counts.
    droppable: Vec<Option<BTreeMap<usize, u64>>>,
}

impl Overall {
    pub fn new(name: &str, drop_worst: usize) -> Overall {
        let standings = Standings {
            format: 1,
            name: name.into(),
            races: 0,
            missing: 0,
            standings: Vec::new(),
            lap_records: Vec::new(),
            rounds: Vec::new(),
            dropped: BTreeMap::new(),
            warnings: Vec::new(),
        };
        let (rows, index_of, duels, droppable) = Default::default();
        Overall { standings, drop_worst, rows, index_of, duels, droppable }
    }

    /// Adds the next round.
    pub fn add(&mut self, calendar: &Calendar, tally: &Tally) {
        let entries: Vec<usize> = tally.rows.iter().map(|row| self.add_row(row)).collect();
        self.duels.add_round(&tally.duels, &entries);
        let points = entries.into_iter().zip(tally.rows.iter().map(|row| row.points));
        self.droppable.push(calendar.settings.top.is_none().then(|| points.collect()));

        let Standings { name, races, missing, standings, lap_records, .. } =
            tally.standings(calendar);
        lap_records.iter().for_each(|record| self.add_lap(record));
        self.standings.races += races;
        self.standings.missing += missing;
        self.standings.rounds.push(RoundStandings {
            name,
            closed: calendar.is_closed(),
            standings,
            lap_records,
            order_after: Vec::new(),
        });
        self.rank();
    }

    /// Adds a row of a round to its entry's, and gives the index of that.
    fn add_row(&mut self, round: &Standing) -> usize {
        let index = *self.index_of.entry(round.driver.clone()).or_insert(self.rows.len());
        if index == self.rows.len() {
            self.rows.push(Standing { driver: round.driver.clone(), ..Standing::default() });
        }
        let sum = &mut self.rows[index];
        sum.points += round.points;
        sum.starts += round.starts;
        sum.wins += round.wins;
        sum.podiums += round.podiums;
        sum.poles += round.poles;
        sum.retirements += round.retirements;
        (sum.problem, sum.brief_problem) = (round.problem.clone(), round.brief_problem.clone());
        index
    }

    fn add_lap(&mut self, lap: &LapRecord) {
        match self.standings.lap_records.iter_mut().find(|record| record.track == lap.track) {
            Some(record) if lap.time_s < record.time_s => *record = lap.clone(),
            Some(_) => {}
            None => self.standings.lap_records.push(lap.clone()),
        }
    }

    /// Drops each entry's worst rounds, but never all, and orders the entries. A round that an entry
    /// missed counts as one without points, and of equal rounds the earlier goes first.
    fn rank(&mut self) {
        let (mut rows, dropped) = (self.rows.clone(), &mut self.standings.dropped);
        dropped.clear();
        for (index, row) in rows.iter_mut().enumerate() {
            let own = |(round, points): (usize, &Option<BTreeMap<usize, u64>>)| {
                Some((points.as_ref()?.get(&index).copied().unwrap_or(0), round))
            };
            let mut scores: Vec<_> = self.droppable.iter().enumerate().filter_map(own).collect();
            scores.sort_unstable();
            scores.pop();
            for (points, round) in scores.into_iter().take(self.drop_worst) {
                row.points -= points;
                dropped.entry(row.driver.clone()).or_default().insert(round + 1);
            }
        }
        self.standings.standings = ranked(rows, &self.duels);
        if let Some(latest) = self.standings.rounds.last_mut() {
            latest.order_after =
                self.standings.standings.iter().map(|it| it.driver.clone()).collect();
        }
    }
}

/// Writes each entry's points in each round as CSV. A round that it was not in is an empty cell.
pub(super) fn save_rounds(standings: &Standings, path: &Path) -> Result<(), FileError> {
    let rounds: Vec<_> = standings.rounds.iter().map(RoundStandings::by_driver).collect();
    file::write_with(path, |out| {
        let mut table = csv::Writer::from_writer(out);
        let names = standings.rounds.iter().map(|round| spreadsheet_cell(&round.name));
        table.write_record(["driver".into(), "points".into()].into_iter().chain(names))?;
        for row in &standings.standings {
            let own = rounds.iter().map(|round| round.get(row.driver.as_str()));
            let points = own.map(|own| own.map(|it| it.points.to_string()).unwrap_or_default());
            let start = [spreadsheet_cell(&row.driver), row.points.to_string()];
            table.write_record(start.into_iter().chain(points))?;
        }
        table.flush()
    })
}
