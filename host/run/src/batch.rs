//! Many races on one thread, each of which comes out as it would alone.
//!
//! Races with confined drivers run in lock-step, and all cars of one library share a worker. If that
//! worker is lost, its driver may have damaged any of its races first. So every unfinished race
//! starts again: the suspected one alone, with a worker for each car, and the others in two smaller
//! batches. A race in which a driver fails without losing its worker is also run again alone. So no
//! car's failure counts unless it happens twice, the second time alone.

use crate::failure_history::{FailureHistory, failures_of};
use crate::lock_step::{self, Unfinished};
use crate::{Error, Finish, Observer, Refusal, Run};
use race_api::abi::SHARES_LIBRARY;
use race_plugins::{Driver, Entry, StartOptions};
use race_sim::{Race, RaceSpec};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// The most memory that a batch takes for copies of libraries, bytes.
const MAX_COPIED_BYTES: usize = 128 << 20;

/// A race whose drivers have yet to be started.
#[derive(Clone, Debug)]
pub struct Start {
    /// The race, which may be several side by side.
    pub race: Race,
    /// One for each car.
    pub drivers: Vec<Driver>,
    /// Whether what confined drivers print must reach the observer.
    pub needs_log: bool,
    /// Whether the drivers are asked to draw.
    pub watching: bool,
}

impl Start {
    fn confined_entries(&self) -> impl Iterator<Item = &Entry> {
        self.drivers.iter().filter_map(Driver::entry).filter(|entry| entry.needs_worker())
    }

    /// The size of the libraries that workers must copy for it.
    fn copied_bytes(&self) -> usize {
        let copied = self.confined_entries().filter(|entry| !entry.info().has(SHARES_LIBRARY));
        copied.map(|entry| entry.bytes().len()).sum()
    }

    /// m.
    fn distance(&self) -> u64 {
        let RaceSpec { track, rules, .. } = self.race.spec();
        track.length as u64 * u64::from(rules.laps)
    }
}

/// A race that has been run, with its observer; or who refused to start it.
pub(crate) type Ending<O> = Result<(Finish, O), Vec<Refusal>>;

/// The caller's side of a batch.
pub(crate) struct BatchCallbacks<'a, O> {
    pub starts: &'a [Start],
    pub observe: &'a mut dyn FnMut(usize, &Race) -> Result<O, Error>,
    pub done: &'a mut dyn FnMut(usize, Ending<O>) -> Result<(), Error>,
}

/// Runs batches of races on the calling thread. Several threads may use one. It remembers only how
/// wide a batch the drivers' budgets allow.
#[derive(Debug)]
pub struct BatchRunner {
    width: AtomicUsize,
}

impl Default for BatchRunner {
    fn default() -> BatchRunner {
        BatchRunner { width: BatchRunner::WIDTH.into() }
    }
}

impl BatchRunner {
    /// The most races in lock-step, and so a good number to pass at a time. Fewer would switch
    /// between processes more often, and more would not fit in the cache.
    pub const WIDTH: usize = 64;

    /// Runs the races, and passes each one's index and ending to `done` as soon as it is known.
    /// `observe` makes an observer before the drivers are started, and again if a race has to start
    /// again. The first error stops them all.
    pub fn run_observed<O: Observer>(
        &self,
        starts: &[Start],
        mut observe: impl FnMut(usize, &Race) -> Result<O, Error>,
        mut done: impl FnMut(usize, Ending<O>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut callbacks = BatchCallbacks { starts, observe: &mut observe, done: &mut done };
        let has_worker = |index: &usize| starts[*index].confined_entries().next().is_some();
        let (mut batched, local): (Vec<_>, Vec<_>) = (0..starts.len()).partition(has_worker);
        for index in local {
            callbacks.run_alone(index, FailureHistory::default())?;
        }
        // A batch lasts as long as its longest race, so races of similar length go together.
        batched.sort_by_key(|&index| starts[index].distance());
        let mut waiting = vec![batched];
        while let Some(mut batch) = waiting.pop() {
            if batch.is_empty() {
                continue;
            }
            waiting.push(batch.split_off(self.room(starts, &batch)));
            let Unfinished { suspect, over_budget, alone, mut rest } =
                lock_step::run(&mut callbacks, &batch)?;
            if let Some((index, history)) = suspect {
                let fails_alone = callbacks.run_alone(index, history)?;
                if over_budget && !fails_alone {
                    self.width.fetch_min((batch.len() / 2).max(1), Relaxed);
                }
            }
            for (index, history) in alone {
                callbacks.run_alone(index, history)?;
            }
            let second_half = rest.split_off(rest.len().div_ceil(2));
            waiting.extend([second_half, rest]);
        }
        Ok(())
    }

    /// How many of the first of these races fit into one batch: at least one.
    fn room(&self, starts: &[Start], waiting: &[usize]) -> usize {
        let mut copied = 0;
        let has_room = |&&index: &&usize| {
            copied += starts[index].copied_bytes();
            copied <= MAX_COPIED_BYTES
        };
        waiting.iter().take(self.width.load(Relaxed)).take_while(has_room).count().max(1)
    }
}

impl<O: Observer> BatchCallbacks<'_, O> {
    /// Runs a race that shares nothing with others, and returns whether any driver failed. It is
    /// run again until its `history` confirms every failure in it.
    fn run_alone(&mut self, index: usize, mut history: FailureHistory) -> Result<bool, Error> {
        let Start { race, drivers, watching, .. } = &self.starts[index];
        let mut observer = (self.observe)(index, race)?;
        let options = StartOptions { watching: *watching, ..StartOptions::default() };
        let ended = match Run::with_options(race.clone(), drivers, options) {
            Err(race_plugins::Error::Refused(refusals)) => Err(refusals),
            run => {
                let mut run = run?;
                while run.tick(&mut observer)? {}
                Ok(run.stop()?)
            }
        };
        let failures = match &ended {
            Ok((_, pending)) => pending.failures.clone(),
            Err(refusals) => failures_of(refusals),
        };
        if !history.confirm(&failures) {
            drop((ended, observer));
            return self.run_alone(index, history);
        }
        let ending =
            ended.map(|(race, pending)| (Finish { race, report: pending.save() }, observer));
        (self.done)(index, ending).map(|()| !failures.is_empty())
    }
}
