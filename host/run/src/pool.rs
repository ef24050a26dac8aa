//! Batches of races on several threads. No result depends on their number.

use crate::{BatchRunner, Error, Job};
use race_sim::Outcome;
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// The stack of each thread, bytes. It is a main thread's usual size, so that a trusted driver has
/// as much as in a single race.
const STACK_BYTES: usize = 8 << 20;

/// The threads that run races.
#[derive(Debug)]
pub struct Pool {
    threads: ThreadPool,
    runner: BatchRunner,
}

impl Pool {
    /// A pool of this many threads, or of one for each core.
    pub fn new(threads: Option<usize>) -> Result<Pool, Error> {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        let count = threads.unwrap_or_else(cores).max(1);
        let builder = ThreadPoolBuilder::new().num_threads(count).stack_size(STACK_BYTES);
        let threads = builder.build().map_err(|error| {
            let remedy = "ask for fewer with -j, or raise `ulimit -u` or `ulimit -v`";
            Error::Request(format!("{count} threads cannot be started: {error}; {remedy}"))
        })?;
        Ok(Pool { threads, runner: BatchRunner::default() })
    }

    /// Runs `work` so that any parallel iterator in it uses the pool's threads.
    pub fn install<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        self.threads.install(work)
    }

    /// The runner for batches on the pool's threads.
    pub fn runner(&self) -> &BatchRunner {
        &self.runner
    }

    /// Gives all of `items` to `work` in batches, and returns its results in order. After an error
    /// no further batch begins.
    pub fn map_batches<T: Sync, R: Send>(
        &self,
        items: &[T],
        work: impl Fn(&[T]) -> Result<R, Error> + Sync + Send,
    ) -> Result<Vec<R>, Error> {
        // Every thread gets as many batches as the others, so that they end together.
        let threads = self.threads.current_num_threads();
        let batches = items.len().div_ceil(BatchRunner::WIDTH).next_multiple_of(threads).max(1);
        let size = items.len().div_ceil(batches).max(1);
        self.install(|| items.par_chunks(size).with_max_len(1).map(work).collect())
    }

    /// Runs the jobs, and returns their results in order. A refusal is an error.
    pub fn outcomes(&self, jobs: &[Job]) -> Result<Vec<Outcome>, Error> {
        let batches = self.map_batches(jobs, |batch| self.runner.outcomes(batch))?;
        Ok(batches.into_iter().flatten().collect())
    }
}
