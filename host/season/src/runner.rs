//! Running many races at once: on threads, in lock-step for confined drivers, and in vector lanes.

use crate::Error;
use race_formats::FileError;
use race_plugins::{Entry, Heat, Notes, Observer, Paddock};
use race_replay::Recorder;
use race_sim::{Outcome, Race, RaceSpec};
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

/// The most one-car races that share a simulation.
const SIDE_BY_SIDE: usize = 32;

/// A race to run.
#[derive(Clone, Debug)]
pub(crate) struct Start {
    pub spec: RaceSpec,
    /// One for each entrant.
    pub entries: Vec<Entry>,
    /// Where to record it.
    pub replay: Option<PathBuf>,
}

impl Start {
    fn can_run_beside(&self, other: &Start) -> bool {
        let alone = |start: &Start| start.entries.len() == 1 && start.replay.is_none();
        alone(self)
            && alone(other)
            && Arc::ptr_eq(&self.spec.track, &other.spec.track)
            && self.spec.rules == other.spec.rules
    }
}

/// The threads that run races.
#[derive(Clone, Copy, Debug)]
pub struct Pool {
    jobs: usize,
}

impl Pool {
    /// A pool of this many threads, or of one for each core.
    pub fn new(jobs: Option<usize>) -> Pool {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        Pool { jobs: jobs.unwrap_or_else(cores).max(1) }
    }

    /// The number of threads.
    pub fn jobs(self) -> usize {
        self.jobs
    }

    /// Gives all of `items` to `work` in batches, and stops at the first error.
    pub(crate) fn share<T: Sync>(
        self,
        items: &[T],
        work: impl Fn(usize, &[T], &mut Paddock) -> Result<(), Error> + Sync,
    ) -> Result<(), Error> {
        // Every thread gets as many batches as the others, so that they end together.
        let batches = items.len().div_ceil(Paddock::WIDTH).next_multiple_of(self.jobs).max(1);
        let (size, next) = (items.len().div_ceil(batches).max(1), AtomicUsize::new(0));
        let thread = || {
            let mut paddock = Paddock::default();
            loop {
                let first = next.fetch_add(size, Relaxed);
                let Some(batch) = items.get(first..).and_then(|rest| rest.chunks(size).next())
                else {
                    return Ok(());
                };
                work(first, batch, &mut paddock)
                    .inspect_err(|_| next.store(items.len(), Relaxed))?;
            }
        };
        std::thread::scope(|scope| {
            let others: Vec<_> =
                (1..self.jobs.min(items.len())).map(|_| scope.spawn(thread)).collect();
            let joined = others
                .into_iter()
                .map(|other| other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            [thread()].into_iter().chain(joined).fold(Ok(()), Result::and)
        })
    }

    /// Runs races, and returns their results in order.
    pub(crate) fn run(self, starts: &[Start]) -> Result<Vec<Outcome>, Error> {
        let results = Mutex::new(Vec::new());
        self.share(starts, |first, batch, paddock| {
            run(paddock, batch, &mut |index, outcome| {
                results
                    .lock()
                    .expect("no thread panics with the lock")
                    .push((first + index, outcome?));
                Ok(())
            })
        })?;
        let mut results = results.into_inner().expect("no thread panics with the lock");
        results.sort_by_key(|&(index, _)| index);
        Ok(results.into_iter().map(|(_, outcome)| outcome).collect())
    }
}

/// Takes each race's index and result as it ends, or why its drivers could not be seated.
pub(crate) type Done<'a> =
    dyn FnMut(usize, Result<Outcome, race_plugins::Error>) -> Result<(), Error> + 'a;

/// Runs races on this thread. Each comes out as it would alone.
pub(crate) fn run(paddock: &mut Paddock, starts: &[Start], done: &mut Done) -> Result<(), Error> {
    let mut groups: Vec<Vec<usize>> = Vec::new();
    for (index, start) in starts.iter().enumerate() {
        let has_room = |group: &&mut Vec<usize>| {
            group.len() < SIDE_BY_SIDE && starts[group[0]].can_run_beside(start)
        };
        match groups.iter_mut().find(has_room) {
            Some(group) => group.push(index),
            None => groups.push(vec![index]),
        }
    }
    // One refusal stops a whole group, whose races must then be tried one by one.
    let refused = run_groups(paddock, starts, &groups, done)?;
    let singles: Vec<_> = refused.into_iter().map(|index| vec![index]).collect();
    run_groups(paddock, starts, &singles, done).map(drop)
}

/// Returns the races of the groups of several that could not start.
fn run_groups(
    paddock: &mut Paddock,
    starts: &[Start],
    groups: &[Vec<usize>],
    done: &mut Done,
) -> Result<Vec<usize>, Error> {
    let heats =
        groups.iter().map(|group| heat_of(group.iter().map(|&index| &starts[index]).collect()));
    let heats = heats.collect::<Result<Vec<_>, _>>()?;
    let (mut refused, mut status) = (Vec::new(), Ok(()));
    let record = |heat: usize, race: &Race| {
        starts[groups[heat][0]]
            .replay
            .as_ref()
            .map(|path| Recording(Recorder::create(path, race.spec())))
    };
    paddock.run_with(&heats, record, |heat, finish| {
        let group = &groups[heat];
        let passed_on = match finish {
            Err(error) if group.len() == 1 => done(group[0], Err(error)),
            Err(_) => return refused.extend(group),
            Ok(finish) => {
                let outcomes = finish.outcomes();
                let saved = finish.observer.map_or(Ok(()), |recording| {
                    recording.0?.finish(&finish.race, &Notes::default()).map(drop)
                });
                let mut results = group.iter().zip(outcomes);
                saved.map_err(Error::from).and_then(|()| {
                    results.try_for_each(|(&index, outcome)| done(index, Ok(outcome)))
                })
            }
        };
        if status.is_ok() {
            status = passed_on;
        }
    });
    status.map(|()| refused)
}

fn heat_of(starts: Vec<&Start>) -> Result<Heat, Error> {
    let mut spec = starts[0].spec.clone();
    let race = if starts.len() == 1 {
        Race::new(spec)
    } else {
        spec.entrants = starts.iter().map(|start| start.spec.entrants[0].clone()).collect();
        Race::side_by_side(spec, &starts.iter().map(|start| start.spec.seed).collect::<Vec<_>>())
    };
    let entries = starts.iter().flat_map(|start| start.entries.clone()).collect();
    Ok(Heat { race: race.map_err(|error| Error::Request(error.0))?, entries })
}

struct Recording(Result<Recorder, FileError>);

impl Observer for Recording {
    fn before_step(&mut self, race: &Race) {
        if let Ok(recorder) = &mut self.0 {
            recorder.tick(race, &Notes::default());
        }
    }
}
