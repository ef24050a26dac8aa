//! A race for the paddock to run, who follows it, and how it ends.

use crate::{Entry, Error, Report};
use race_api::abi::SHARES_LIBRARY;
use race_sim::{Outcome, Race, RaceSpec};

/// A race that is ready to start, with its drivers.
#[derive(Clone, Debug)]
pub struct Heat {
    /// The race, which may be several side by side.
    pub race: Race,
    /// The drivers in grid order, cycled if they are fewer than the cars.
    pub entries: Vec<Entry>,
}

impl Heat {
    /// The heat of a specification.
    pub fn new(spec: RaceSpec, entries: Vec<Entry>) -> Result<Heat, Error> {
        Ok(Heat { race: Race::new(spec).map_err(|error| Error::Race(error.0))?, entries })
    }

    /// The size of the libraries that workers must copy for it.
    pub(crate) fn copied_bytes(&self) -> usize {
        let cars = self.entries.iter().cycle().take(self.race.spec().entrants.len());
        let copied = cars.filter(|entry| entry.is_confined() && !entry.info().has(SHARES_LIBRARY));
        copied.map(|entry| entry.bytes().len()).sum()
    }

    /// m.
    pub(crate) fn distance(&self) -> u64 {
        let RaceSpec { track, rules, .. } = self.race.spec();
        track.length as u64 * u64::from(rules.laps)
    }
}

/// Follows a race, as a recorder does.
pub trait Observer {
    /// Called in each tick when the controls are set and failed drivers retired, before the step.
    fn before_step(&mut self, _race: &Race) {}

    /// Called after each step.
    fn after_step(&mut self, _race: &Race) {}
}

impl Observer for () {}

impl<O: Observer> Observer for Option<O> {
    fn before_step(&mut self, race: &Race) {
        self.iter_mut().for_each(|observer| observer.before_step(race));
    }

    fn after_step(&mut self, race: &Race) {
        self.iter_mut().for_each(|observer| observer.after_step(race));
    }
}

/// A heat that has been run.
#[derive(Debug)]
pub struct Finish<O = ()> {
    /// The race at its end.
    pub race: Race,
    /// The drivers' times and logs.
    pub report: Report,
    /// The observer that saw it from start to end.
    pub observer: O,
}

impl<O> Finish<O> {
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

/// The caller's side of a run.
pub(crate) struct Stewards<'a, O> {
    pub heats: &'a [Heat],
    pub observe: &'a mut dyn FnMut(usize, &Race) -> O,
    pub done: &'a mut dyn FnMut(usize, Result<Finish<O>, Error>),
}

#[inline]
pub(crate) fn step(race: &mut Race, observer: &mut impl Observer) {
    observer.before_step(race);
    race.step();
    observer.after_step(race);
}
