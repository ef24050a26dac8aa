//! Many races stepped together, so that one exchange with a worker carries them all.
//!
//! In a batch, all cars of one library share a worker. If that is lost, nobody can tell what else
//! its driver spoilt first. So every unfinished race starts again: the suspect's alone, with a worker
//! for each car, and the others in two smaller batches. A result thus never rests on a failed batch.

use crate::batch::run_together;
use crate::{Drivers, Entry, Error, Report};
use race_api::abi::SHARES_LIBRARY;
use race_sim::{Outcome, Race, RaceSpec};

/// The most memory that a batch takes for copies of libraries, bytes.
const MAX_COPIED_BYTES: usize = 128 << 20;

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
    fn copied_bytes(&self) -> usize {
        let cars = self.entries.iter().cycle().take(self.race.spec().entrants.len());
        let copied = cars.filter(|entry| entry.is_confined() && !entry.info().has(SHARES_LIBRARY));
        copied.map(|entry| entry.bytes().len()).sum()
    }

    /// m.
    fn distance(&self) -> u64 {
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

/// Runs heats on the calling thread; give each thread its own. Every heat comes out as it would
/// alone. Nothing is kept from one call to the next but the width of batch that the drivers' budgets
/// allow.
#[derive(Debug)]
pub struct Paddock {
    width: usize,
}

impl Default for Paddock {
    fn default() -> Paddock {
        Paddock { width: Paddock::WIDTH }
    }
}

/// The caller's side of a run.
pub(crate) struct Stewards<'a, O> {
    pub heats: &'a [Heat],
    pub observe: &'a mut dyn FnMut(usize, &Race) -> O,
    pub done: &'a mut dyn FnMut(usize, Result<Finish<O>, Error>),
}

impl Paddock {
    /// The most heats in a batch, and so a good number to pass at a time. Fewer would switch between
    /// processes more often, and more would not fit in the cache.
    pub const WIDTH: usize = 128;

    /// Runs the heats, and returns their results in order.
    pub fn run(&mut self, heats: &[Heat]) -> Vec<Result<Finish, Error>> {
        let mut results = Vec::new();
        self.run_with(heats, |_, _| (), |index, result| results.push((index, result)));
        results.sort_by_key(|(index, _)| *index);
        results.into_iter().map(|(_, result)| result).collect()
    }

    /// Runs the heats, and passes each one's index and result to `done` as soon as it ends. `observe`
    /// makes an observer before the drivers are seated, and again if a heat has to start again.
    pub fn run_with<O: Observer>(
        &mut self,
        heats: &[Heat],
        mut observe: impl FnMut(usize, &Race) -> O,
        mut done: impl FnMut(usize, Result<Finish<O>, Error>),
    ) {
        let mut stewards = Stewards { heats, observe: &mut observe, done: &mut done };
        let has_worker = |index: &usize| heats[*index].entries.iter().any(Entry::is_confined);
        let (mut batched, local): (Vec<_>, Vec<_>) = (0..heats.len()).partition(has_worker);
        local.into_iter().for_each(|index| _ = stewards.run_alone(index));
        // A batch lasts as long as its longest race, so like goes with like.
        batched.sort_by_key(|&index| heats[index].distance());
        let mut waiting = vec![batched];
        while let Some(mut batch) = waiting.pop() {
            let mut copied = 0;
            let has_room = |&&index: &&usize| {
                copied += heats[index].copied_bytes();
                copied <= MAX_COPIED_BYTES
            };
            let fitting = batch.iter().take(self.width).take_while(has_room).count();
            let rest = batch.split_off(fitting.max(1).min(batch.len()));
            waiting.extend((!rest.is_empty()).then_some(rest));
            let Err(mut upset) = run_together(&mut stewards, &batch) else { continue };
            if let Some(suspect) = upset.suspect {
                upset.unfinished.retain(|index| *index != suspect);
                if stewards.run_alone(suspect) && upset.crowded {
                    self.width = (batch.len() / 2).max(1);
                }
            }
            let second_half = upset.unfinished.split_off(upset.unfinished.len().div_ceil(2));
            waiting.extend([second_half, upset.unfinished]);
        }
    }
}

impl<O: Observer> Stewards<'_, O> {
    /// Returns whether every worker survived.
    fn run_alone(&mut self, index: usize) -> bool {
        let Heat { race, entries } = &self.heats[index];
        let (mut race, mut survived) = (race.clone(), true);
        let mut observer = (self.observe)(index, &race);
        let report = Drivers::seat(&mut race, entries).map(|mut drivers| {
            while !race.is_over() {
                drivers.drive(&mut race);
                step(&mut race, &mut observer);
            }
            survived = !drivers.has_lost_a_worker();
            drivers.finish(&mut race)
        });
        (self.done)(index, report.map(|report| Finish { race, report, observer }));
        survived
    }
}

#[inline]
pub(crate) fn step(race: &mut Race, observer: &mut impl Observer) {
    observer.before_step(race);
    race.step();
    observer.after_step(race);
}
