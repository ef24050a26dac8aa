//! A race under way, with its drivers.

use super::audience::Audience;
use super::lineup::Lineup;
use crate::cli::Usage;
use crate::output;
use crate::terminal::Feed;
use anyhow::Result;
use race_formats::FileError;
use race_formats::text::printable;
use race_plugins::{Drivers, LogLine, Occupant};
use race_sim::{Outcome, Race};

pub(super) struct Session {
    race: Race,
    drivers: Drivers,
    audience: Option<Box<Audience>>,
    /// What the drivers have logged and nobody has shown yet.
    log: Vec<LogLine>,
}

impl Session {
    /// Seats the drivers, who draw only if somebody is `watching`.
    pub fn start(lineup: Lineup, watching: bool) -> Result<Session> {
        let mut race = Race::new(lineup.spec).map_err(|error| Usage(error.0))?;
        let occupants =
            lineup.entries.into_iter().map(|entry| entry.map_or(Occupant::Vacant, Occupant::from));
        let drivers = Drivers::seat_with(&mut race, occupants.collect(), watching)?;
        Ok(Session { race, drivers, audience: None, log: Vec::new() })
    }

    /// Call before the first tick.
    pub fn admit(&mut self, audience: Option<Audience>) {
        self.audience = audience.map(Box::new);
    }

    /// The result, and whether the audience's files were written whole.
    pub fn finish(mut self) -> (Outcome, Result<(), FileError>) {
        let report = self.drivers.finish(&mut self.race);
        for line in self.log.iter().chain(&report.notes.logs) {
            output::note(log_line(&self.race, line));
        }
        report.warnings.iter().for_each(output::warn);
        let written =
            self.audience.map_or(Ok(()), |audience| audience.finish(&self.race, &report.notes));
        (report.outcome(&self.race), written)
    }
}

/// A line of a driver's log, as the terminal shows it.
pub fn log_line(race: &Race, line: &LogLine) -> String {
    let name = &race.spec().entrants[line.car].name;
    printable(&format!("[{name}, car {}, tick {}] {}", line.car + 1, line.tick, line.text))
}

impl Feed for Session {
    fn race(&self) -> &Race {
        &self.race
    }

    fn advance(&mut self) -> Result<bool> {
        if self.race.is_over() {
            return Ok(false);
        }
        if self.audience.as_mut().is_some_and(|audience| !audience.wait_for_tick(&self.race)) {
            return Ok(true);
        }
        self.drivers.drive(&mut self.race);
        if let Some(audience) = &mut self.audience {
            let notes = self.drivers.take_notes();
            audience.tick(&mut self.race, &notes);
            self.log.extend(notes.logs);
        }
        self.race.step();
        Ok(true)
    }

    fn take_log(&mut self) -> Vec<String> {
        if self.audience.is_none() {
            self.log.extend(self.drivers.take_notes().logs);
        }
        self.log.drain(..).map(|line| log_line(&self.race, &line)).collect()
    }
}
