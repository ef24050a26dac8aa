//! A race under way, as the terminal's views advance it.

use super::observers::Observers;
use crate::human::Human;
use crate::output;
use crate::terminal::Feed;
use anyhow::Result;
use race_formats::FileError;
use race_formats::text::printable;
use race_run::{Clients, Driver, Finish, Grid, Observer, Run};
use race_sim::{IncidentLog, LogLine, Outcome, Race};
use race_viewer::Pace;

pub(super) struct Session {
    run: Run,
    observers: Option<Observers>,
    human: Option<Human>,
    /// What the drivers have logged and nobody has shown yet.
    log: Vec<LogLine>,
    incidents: Option<IncidentLog>,
    /// How the SCR clients stood when last asked; `None` in a race without any.
    clients: Option<Clients>,
}

impl Session {
    /// The `run` must not have begun.
    pub fn new(
        run: Run,
        grid: &Grid,
        observers: Option<Observers>,
        pace: Pace,
        lists_incidents: bool,
    ) -> Session {
        let human = match pace {
            Pace::Human(car) => Some(Human::new(run.race(), car)),
            Pace::Fast | Pace::RealTime => None,
        };
        let incidents = lists_incidents.then(|| IncidentLog::new(run.race()));
        let clients = grid.drivers.iter().any(Driver::is_client).then_some(Clients::Busy);
        Session { run, observers, human, log: Vec::new(), incidents, clients }
    }

    /// Whether the race has stopped because an SCR client wants it started again.
    pub fn is_restarting(&self) -> bool {
        self.clients == Some(Clients::Restart)
    }

    /// The result, and whether the observers' files were written whole.
    pub fn finish(mut self) -> Result<(Outcome, Result<(), FileError>)> {
        // Clients that learn end every race in this way.
        if self.is_restarting() {
            self.observers.iter_mut().for_each(Observers::count_as_whole);
        }
        let Finish { race, report } = self.run.finish()?;
        for line in self.log.iter().chain(&report.notes.logs) {
            output::note(log_line(&race, line));
        }
        report.messages.iter().for_each(output::note);
        report.warnings.iter().for_each(output::warn);
        let written = self.observers.map_or(Ok(()), |it| it.finish(&race, &report.notes));
        let incidents = self.incidents.map(|log| log.into_list(&race));
        Ok((Outcome { incidents, ..report.outcome(&race) }, written))
    }
}

/// A line of a driver's log, as the terminal shows it.
pub fn log_line(race: &Race, line: &LogLine) -> String {
    let name = &race.spec().entrants[line.car].name;
    printable(&format!("[{name}, car {}, tick {}] {}", line.car + 1, line.tick, line.text))
}

impl Feed for Session {
    fn race(&self) -> &Race {
        self.run.race()
    }

    fn advance(&mut self) -> Result<bool> {
        let Session { run, observers, human, log, incidents, clients } = self;
        if clients.is_some() && !run.race().is_over() {
            match clients.insert(run.await_clients()?) {
                Clients::Ready => {}
                Clients::Absent | Clients::Busy => return Ok(true),
                Clients::Restart => return Ok(false),
            }
        }
        let Some(observers) = observers else { return Ok(run.tick(&mut (log, incidents))?) };
        if !run.race().is_over() && !observers.wait_for_tick(run.race()) {
            return Ok(true);
        }
        let input = human.is_some().then(|| observers.human_input());
        let controls = |race: &Race, car| match human.as_mut().zip(input) {
            Some((human, input)) => human.controls(race, car, input),
            None => unreachable!("only a person's car is external"),
        };
        Ok(run.tick_with(&mut (observers, (log, incidents)), controls)?)
    }

    fn advance_by(&mut self, ticks: u32) -> Result<bool> {
        // A client may take any time, and Ctrl-C must be noticed meanwhile.
        if self.clients.is_some() {
            return self.advance();
        }
        if self.observers.is_some() {
            return crate::terminal::advance_each(self, ticks);
        }
        match &mut self.incidents {
            Some(incidents) => run_ticks(&mut self.run, ticks, (&mut self.log, incidents)),
            None => run_ticks(&mut self.run, ticks, &mut self.log),
        }
    }

    fn take_log(&mut self) -> Vec<String> {
        let mut lines = self.run.take_messages();
        lines.extend(self.log.drain(..).map(|line| log_line(self.run.race(), &line)));
        lines
    }
}

/// Runs some ticks, and returns whether the race lasted through them all.
fn run_ticks(run: &mut Run, ticks: u32, mut observer: impl Observer) -> Result<bool> {
    for _ in 0..ticks {
        if !run.tick(&mut observer)? {
            return Ok(false);
        }
    }
    Ok(true)
}
