//! Races that are stepped together, so that one exchange with a worker carries a tick of them all.

use crate::batch::BatchCallbacks;
use crate::run::no_controls;
use crate::{Error, Finish, Observer, Run};
use race_plugins::{SharedWorkers, StartOptions};

/// The races of a batch that have no result yet, by their indices.
#[derive(Default)]
pub(crate) struct Unfinished {
    /// The race that is suspected of losing a worker. It must run alone.
    pub suspect: Option<usize>,
    /// Whether the cause of that loss may be that too many instances shared one budget.
    pub over_budget: bool,
    /// Other races that must run alone.
    pub alone: Vec<usize>,
    /// Those that may run in another batch.
    pub rest: Vec<usize>,
}

/// Runs the races of these indices to their ends, as far as their workers allow.
pub(crate) fn run<O: Observer>(
    callbacks: &mut BatchCallbacks<O>,
    indices: &[usize],
) -> Result<Unfinished, Error> {
    let starts = callbacks.starts;
    let workers = SharedWorkers::start(indices.iter().map(|&index| &*starts[index].drivers))?;
    let _core = workers.pin_to_core();
    let unfinished = Unfinished { rest: indices.into(), ..Unfinished::default() };
    let mut batch = Batch { callbacks, indices, workers, running: Vec::new(), unfinished };
    match batch.run() {
        Ok(()) | Err(Stop::Abandoned) => Ok(batch.unfinished),
        Err(Stop::Failed(error)) => Err(error),
    }
}

/// Why a batch ends early.
enum Stop {
    /// Its unfinished races must start again.
    Abandoned,
    Failed(Error),
}

impl<E: Into<Error>> From<E> for Stop {
    fn from(error: E) -> Stop {
        Stop::Failed(error.into())
    }
}

struct Batch<'a, 'b, O> {
    callbacks: &'a mut BatchCallbacks<'b, O>,
    /// The index of each race, by its number among those that share the workers.
    indices: &'a [usize],
    workers: SharedWorkers,
    running: Vec<Running<O>>,
    unfinished: Unfinished,
}

struct Running<O> {
    number: usize,
    run: Run,
    observer: O,
}

impl<O: Observer> Batch<'_, '_, O> {
    /// Each race is visited once a tick, while it is in the cache: one tick ends and the next begins.
    fn run(&mut self) -> Result<(), Stop> {
        (0..self.indices.len()).try_for_each(|number| self.start(number))?;
        self.running.iter_mut().try_for_each(|running| running.run.begin_tick())?;
        while !self.running.is_empty() {
            let mut over = Vec::new();
            for (place, Running { run, observer, .. }) in self.running.iter_mut().enumerate() {
                run.end_tick(observer, no_controls)?;
                match run.race().is_over() {
                    true => over.push(place),
                    false => run.begin_tick()?,
                }
            }
            self.check_workers()?;
            for place in over.into_iter().rev() {
                let running = self.running.remove(place);
                self.finish(running)?;
            }
        }
        Ok(())
    }

    /// Starts a race's drivers and runs its first tick, which has a budget of its own.
    fn start(&mut self, number: usize) -> Result<(), Stop> {
        let index = self.indices[number];
        let start = &self.callbacks.starts[index];
        let mut observer = (self.callbacks.observe)(index, &start.race)?;
        let options = StartOptions { watching: false, workers: Some((&self.workers, number)) };
        let mut run = match Run::with_options(start.race.clone(), &start.drivers, options) {
            Err(race_plugins::Error::Refused(_)) => {
                self.check_workers()?;
                self.send_alone(index);
                return Ok(());
            }
            run => run?,
        };
        run.tick(&mut observer)?;
        self.check_workers()?;
        let running = Running { number, run, observer };
        if running.run.race().is_over() {
            return self.finish(running);
        }
        self.running.push(running);
        Ok(())
    }

    fn finish(&mut self, Running { number, run, observer }: Running<O>) -> Result<(), Stop> {
        let (index, (race, pending)) = (self.indices[number], run.stop()?);
        self.check_workers()?;
        if self.workers.has_folder_conflict() {
            return Err(Stop::Abandoned);
        }
        let needs_log = self.callbacks.starts[index].needs_log;
        if pending.has_failures || (needs_log && self.workers.has_unattributed_output(number)) {
            self.send_alone(index);
            return Ok(());
        }
        self.unfinished.rest.retain(|other| *other != index);
        let finish = Finish { race, report: pending.save() };
        Ok((self.callbacks.done)(index, Ok((finish, observer)))?)
    }

    fn send_alone(&mut self, index: usize) {
        self.unfinished.rest.retain(|other| *other != index);
        self.unfinished.alone.push(index);
    }

    fn check_workers(&mut self) -> Result<(), Stop> {
        let Some(failure) = self.workers.failure() else { return Ok(()) };
        let Unfinished { suspect, over_budget, rest, .. } = &mut self.unfinished;
        // One race is taken out even if the worker names none, so that every retry is smaller.
        let named = failure.suspect.map(|number| self.indices[number]);
        *suspect = named.filter(|index| rest.contains(index)).or(rest.first().copied());
        *over_budget = failure.over_budget;
        rest.retain(|index| Some(*index) != *suspect);
        Err(Stop::Abandoned)
    }
}
