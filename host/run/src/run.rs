//! A race under way. This is the only race loop.

use crate::{Error, Grid, Observer};
use race_api::Controls;
use race_plugins::{
    CarFailure, Clients, Driver, Drivers, Error as HostError, PendingReport, Report, Snapshot,
    StartOptions,
};
use race_sim::{Notes, Outcome, Race};

/// A race with its drivers.
///
/// A driver's failure retires its car and is no error. An `Err` from a tick is a failure of the host
/// or the machine, after which the race has no result.
pub struct Run {
    race: Race,
    drivers: Drivers,
}

impl Run {
    /// Puts the cars on the grid and starts their drivers, who draw only if somebody is `watching`.
    pub fn start(grid: &Grid, watching: bool) -> Result<Run, Error> {
        let options = StartOptions { watching, spare_core: true, ..StartOptions::default() };
        Ok(Run::with_options(Race::new(grid.spec.clone())?, &grid.drivers, options)?)
    }

    /// Starts a driver for each car of a race as it stands, which need not be on the grid.
    pub fn from_race(race: Race, drivers: &[Driver]) -> Result<Run, HostError> {
        Run::with_options(race, drivers, StartOptions::default())
    }

    /// A copy of the race, and of those drivers whose whole state the host can read.
    pub fn save(&mut self) -> SavedRun {
        SavedRun { race: self.race.clone(), drivers: self.drivers.snapshot() }
    }

    /// Goes on from a copy of a run that had these drivers. WebAssembly modules go on exactly as they
    /// would have. The host cannot copy a library's memory, so those are created anew.
    pub fn restore(saved: &SavedRun, drivers: &[Driver]) -> Result<Run, HostError> {
        let options = StartOptions { snapshot: Some(&saved.drivers), ..StartOptions::default() };
        Run::with_options(saved.race.clone(), drivers, options)
    }

    /// A race as it stands, in which the caller drives every car.
    pub fn external(race: Race) -> Run {
        let drivers = vec![Driver::External; race.spec().entrants.len()];
        Run::from_race(race, &drivers).expect("only plugins can fail to start")
    }

    pub(crate) fn with_options(
        mut race: Race,
        drivers: &[Driver],
        options: StartOptions,
    ) -> Result<Run, HostError> {
        let drivers = Drivers::start(&mut race, drivers, options)?;
        Ok(Run { race, drivers })
    }

    /// The race, at the start of a tick.
    #[inline]
    pub fn race(&self) -> &Race {
        &self.race
    }

    /// The race, for a caller that moves or restarts cars between ticks. A replay of it would be
    /// wrong, since that holds only controls.
    pub fn race_mut(&mut self) -> &mut Race {
        &mut self.race
    }

    /// Waits a little for the SCR clients of a race that is not over, and says how they stand. A
    /// caller that must not block, or that can restart the race, ticks only once they are ready.
    pub fn await_clients(&mut self) -> Result<Clients, HostError> {
        self.drivers.await_clients(&self.race)
    }

    /// What the user is to be told about the SCR clients since the last call, safe for a terminal.
    pub fn take_messages(&mut self) -> Vec<String> {
        self.drivers.take_messages()
    }

    /// Runs one tick, unless the race is over, and returns whether it ran one. External cars get no
    /// controls.
    #[inline(always)]
    pub fn tick(&mut self, observer: &mut impl Observer) -> Result<bool, HostError> {
        self.tick_with(observer, no_controls)
    }

    /// As [`tick`](Run::tick). `caller` gives the controls of each external car that is driven.
    #[inline(always)]
    pub fn tick_with(
        &mut self,
        observer: &mut impl Observer,
        caller: impl FnMut(&Race, usize) -> Controls,
    ) -> Result<bool, HostError> {
        if self.race.is_over() {
            return Ok(false);
        }
        self.begin_tick()?;
        self.end_tick(observer, caller).map(|()| true)
    }

    /// Runs the rest of the race, and finishes it.
    pub fn run_to_end(mut self, observer: &mut impl Observer) -> Result<Finish, HostError> {
        while self.tick(observer)? {}
        self.finish()
    }

    /// Ends the drivers' race, whether it is over or not, and saves what they stored.
    pub fn finish(self) -> Result<Finish, HostError> {
        self.stop().map(|(race, pending)| Finish { race, report: pending.save() })
    }

    /// The first half of a tick. Races in lock-step all begin theirs before any ends it.
    #[inline(always)]
    pub(crate) fn begin_tick(&mut self) -> Result<(), HostError> {
        self.drivers.send(&self.race)
    }

    #[inline(always)]
    pub(crate) fn end_tick(
        &mut self,
        observer: &mut impl Observer,
        mut caller: impl FnMut(&Race, usize) -> Controls,
    ) -> Result<(), HostError> {
        const NO_NOTES: &Notes = &Notes { logs: Vec::new(), drawings: Vec::new() };
        self.drivers.collect(&mut self.race, &mut caller)?;
        match self.drivers.has_notes() {
            true => observer.observe(&self.race, &self.drivers.take_notes()),
            false => observer.observe(&self.race, NO_NOTES),
        }
        self.race.step();
        Ok(())
    }

    /// The drivers that have failed so far.
    pub(crate) fn failures(&self) -> &[CarFailure] {
        self.drivers.failures()
    }

    /// As [`finish`](Run::finish), but nothing is saved yet.
    pub(crate) fn stop(mut self) -> Result<(Race, PendingReport), HostError> {
        let pending = self.drivers.finish(&mut self.race)?;
        Ok((self.race, pending))
    }
}

pub(crate) fn no_controls(_: &Race, _car: usize) -> Controls {
    Controls::NONE
}

/// A copy of a [`Run`] between two ticks.
#[derive(Clone)]
pub struct SavedRun {
    race: Race,
    drivers: Snapshot,
}

/// A race that has been run.
#[derive(Debug)]
pub struct Finish {
    /// The race at its end.
    pub race: Race,
    /// The drivers' CPU times, and the notes that no observer has seen.
    pub report: Report,
}

impl Finish {
    /// The result, with each driver's CPU time.
    pub fn outcome(&self) -> Outcome {
        self.report.outcome(&self.race)
    }

    /// The result of each of the races side by side.
    pub fn outcomes(&self) -> Vec<Outcome> {
        let cars = 0..self.race.spec().entrants.len();
        let firsts = cars.filter(|&car| self.race.field_of(car).start == car);
        firsts.map(|car| self.report.outcome_of(&self.race, car)).collect()
    }
}
