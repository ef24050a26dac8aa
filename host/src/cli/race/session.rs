//! A race under way, with its drivers.

use super::lineup::Lineup;
use crate::cli::{Usage, output};
use crate::terminal::Feed;
use anyhow::Result;
use race_formats::text::printable;
use race_plugins::{Drivers, LogLine};
use race_sim::{Outcome, Race};

pub(super) struct Session {
    race: Race,
    drivers: Drivers,
    /// What the drivers have logged and nobody has shown yet.
    log: Vec<LogLine>,
}

impl Session {
    pub fn start(lineup: Lineup) -> Result<Session> {
        let mut race = Race::new(lineup.spec).map_err(|error| Usage(error.0))?;
        let drivers = Drivers::seat(&mut race, &lineup.entries)?;
        Ok(Session { race, drivers, log: Vec::new() })
    }

    pub fn finish(mut self) -> Result<Outcome> {
        let report = self.drivers.finish(&mut self.race);
        for line in self.log.iter().chain(&report.notes.logs) {
            output::note(log_line(&self.race, line));
        }
        report.warnings.iter().for_each(output::warn);
        Ok(report.outcome(&self.race))
    }
}

fn log_line(race: &Race, line: &LogLine) -> String {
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
        self.drivers.drive(&mut self.race);
        self.race.step();
        Ok(true)
    }

    fn take_log(&mut self) -> Vec<String> {
        self.log.extend(self.drivers.take_notes().logs);
        self.log.drain(..).map(|line| log_line(&self.race, &line)).collect()
    }
}
