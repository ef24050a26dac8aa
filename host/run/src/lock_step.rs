//! Races that are stepped together, so that one exchange with a worker carries a tick of them all.

use crate::batch::BatchCallbacks;
use crate::failure_history::{FailureHistory, failures_of};
use crate::run::no_controls;
use crate::{Error, Finish, Observer, Run};
use race_plugins::{CarFailure, Error as HostError, SharedWorkers, StartOptions, WorkerFailure};

/// The races of a batch that have no result yet, by their indices.
#[derive(Default)]
pub(crate) struct Unfinished {
    /// The race that is suspected of losing a worker. It must run alone.
    pub suspect: Option<(usize, FailureHistory)>,
    /// Whether the cause of that loss may be that too many instances shared one budget.
    pub over_budget: bool,
    /// Other races that must run alone.
    pub alone: Vec<(usize, FailureHistory)>,
    /// Those that may run in another batch.
    pub rest: Vec<usize>,
}

impl Unfinished {
    /// Takes out the suspect, or any other race if there is none, so that every retry is smaller.
    fn after_loss(
        mut self,
        suspect: Option<(usize, FailureHistory)>,
        over_budget: bool,
    ) -> Unfinished {
        let any_other = || Some((*self.rest.first()?, FailureHistory::default()));
        let suspect = suspect.filter(|(index, _)| self.rest.contains(index)).or_else(any_other);
        if let Some((index, _)) = &suspect {
            self.rest.retain(|other| other != index);
        }
        Unfinished { suspect, over_budget, ..self }
    }
}

/// Runs the races of these indices to their ends, as far as their workers allow.
pub(crate) fn run<O: Observer>(
    callbacks: &mut BatchCallbacks<O>,
    indices: &[usize],
) -> Result<Unfinished, Error> {
    let starts = callbacks.starts;
    let unfinished = Unfinished { rest: indices.into(), ..Unfinished::default() };
    let workers = match SharedWorkers::start(indices.iter().map(|&index| &*starts[index].drivers)) {
        Err(HostError::Host(_)) => return Ok(unfinished.after_loss(None, true)),
        workers => workers?,
    };
    let _core = workers.pin_to_core();
    let mut batch = Batch { callbacks, indices, workers, running: Vec::new(), unfinished };
    match batch.run() {
        Ok(()) | Err(Stop::Abandoned) => Ok(batch.unfinished),
        Err(Stop::Lost(WorkerFailure { suspect, over_budget })) => {
            let suspect = suspect.map(|number| (indices[number], batch.history_of(number)));
            Ok(batch.unfinished.after_loss(suspect, over_budget))
        }
        Err(Stop::Failed(error)) => Err(error),
    }
}

/// Why a batch ends early.
enum Stop {
    /// Its cars may have affected each other, so its unfinished races must start again.
    Abandoned,
    /// A worker was lost.
    Lost(WorkerFailure),
    Failed(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Stop {
        Stop::Failed(error)
    }
}

impl From<HostError> for Stop {
    fn from(error: HostError) -> Stop {
        match error {
            // The machine may only lack room for so many cars. If not, the race fails alone too.
            HostError::Host(_) => Stop::Lost(WorkerFailure { suspect: None, over_budget: true }),
            error => Stop::Failed(error.into()),
        }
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
        let (workers, watching) = (Some((&self.workers, number)), start.watching);
        let options = StartOptions { workers, watching, ..Default::default() };
        let mut run = match Run::with_options(start.race.clone(), &start.drivers, options) {
            Err(HostError::Refused(refusals)) => {
                self.check_workers()?;
                self.send_alone(index, &failures_of(&refusals));
                return Ok(());
            }
            run => run?,
        };
        run.tick(&mut observer)?;
        self.running.push(Running { number, run, observer });
        self.check_workers()?;
        let over = self.running.pop_if(|running| running.run.race().is_over());
        over.map_or(Ok(()), |running| self.finish(running))
    }

    fn finish(&mut self, Running { number, run, observer }: Running<O>) -> Result<(), Stop> {
        let (index, (race, pending)) = (self.indices[number], run.stop()?);
        self.check_workers()?;
        if self.workers.has_conflict() {
            return Err(Stop::Abandoned);
        }
        let needs_log = self.callbacks.starts[index].needs_log;
        let lacks_log = needs_log && self.workers.has_unattributed_output(number);
        if lacks_log || !pending.failures.is_empty() {
            self.send_alone(index, &pending.failures);
            return Ok(());
        }
        self.unfinished.rest.retain(|other| *other != index);
        let finish = Finish { race, report: pending.save() };
        Ok((self.callbacks.done)(index, Ok((finish, observer)))?)
    }

    fn send_alone(&mut self, index: usize, failures: &[CarFailure]) {
        self.unfinished.rest.retain(|other| *other != index);
        self.unfinished.alone.push((index, FailureHistory::of(failures)));
    }

    /// The failures so far in the race of this number; none if it is not running.
    fn history_of(&self, number: usize) -> FailureHistory {
        let running = self.running.iter().find(|running| running.number == number);
        FailureHistory::of(running.map_or(&[], |running| running.run.failures()))
    }

    fn check_workers(&self) -> Result<(), Stop> {
        self.workers.failure().map_or(Ok(()), |failure| Err(Stop::Lost(failure)))
    }
}
