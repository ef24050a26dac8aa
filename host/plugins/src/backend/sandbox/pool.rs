//! The workers of a race or of a batch of races, which all work at once.

use super::backoff::YieldBackoff;
use super::handle::Worker;
use crate::backend::{Answer, Job, Phase};
use crate::note_buffer::NoteBuffer;
use crate::package::Package;
use crate::platform::sandbox::CoreClaim;
use crate::{Error, Fault};
use std::ops::{Index, IndexMut};
use std::time::{Duration, Instant};

/// The first wait between checks on workers that have not replied. Each is twice the one before.
const FIRST_PAUSE: Duration = Duration::from_millis(1);
const LONGEST_PAUSE: Duration = Duration::from_millis(20);

#[derive(Default)]
pub(super) struct WorkerPool {
    workers: Vec<Worker>,
    backoff: YieldBackoff,
    exchanges: u64,
}

impl WorkerPool {
    /// Starts a worker for that many instances, and returns its number.
    pub fn spawn(&mut self, package: &Package, instances: usize) -> Result<usize, Error> {
        self.workers.push(Worker::start(package, instances)?);
        Ok(self.workers.len() - 1)
    }

    /// Waits until all that were spawned have confined themselves.
    pub fn wait_until_ready(&mut self) -> Result<(), Error> {
        self.wait();
        self.workers.iter_mut().try_for_each(Worker::check_ready)
    }

    /// The number of a worker that is gone, if any is.
    pub fn first_loss(&self) -> Option<usize> {
        self.workers.iter().position(|worker| worker.loss().is_some())
    }

    /// Has jobs done, by different workers at once, and returns their results in order.
    pub fn run_jobs(
        &mut self,
        requests: Vec<JobRequest>,
        notes: &NoteBuffer,
    ) -> Vec<Result<Answer, Fault>> {
        let (mut results, mut waiting) = (Vec::new(), requests.iter().peekable());
        while waiting.peek().is_some() {
            let mut round = Vec::new();
            while let Some(request) = waiting.next_if(|request| !self.workers[request.worker].busy)
            {
                self.workers[request.worker].send_job(&request.job, request.phase);
                round.push(request);
            }
            self.wait();
            for JobRequest { worker, job, car, .. } in round {
                let worker = &mut self.workers[*worker];
                let answer = worker.take_answer();
                results.push(worker.collect(job.instance(), notes, *car).map(|()| answer));
            }
        }
        results
    }

    /// Brings the workers and this thread on to one core. The thread is free again when the claim is
    /// dropped.
    pub fn pin_to_core(&self) -> Option<CoreClaim> {
        CoreClaim::new().inspect(|core| self.workers.iter().for_each(|worker| worker.pin_to(core)))
    }

    /// Sends every worker its queued calls.
    #[inline]
    pub fn send(&mut self, phase: Phase) {
        self.workers.iter_mut().for_each(|worker| worker.send_queue(phase));
    }

    /// Sends the calls that are still queued, and waits for the replies to all calls.
    #[inline]
    pub fn exchange(&mut self, phase: Phase) {
        self.send(phase);
        self.wait();
        self.exchanges += 1;
    }

    /// The number of exchanges so far.
    #[inline]
    pub fn exchanges(&self) -> u64 {
        self.exchanges
    }

    /// Waits until every worker has replied or is lost.
    #[inline]
    fn wait(&mut self) {
        let mut workers = self.workers.iter().peekable();
        let all_replied = || {
            while workers.next_if(|worker| !worker.is_late()).is_some() {}
            workers.peek().is_none()
        };
        if !self.backoff.yield_until(all_replied) {
            self.sleep_until_replies();
        }
        let now = Instant::now();
        self.workers.iter_mut().filter(|worker| worker.busy).for_each(|worker| worker.receive(now));
    }

    /// Sleeps until no worker is late, with checks on those that are.
    #[cold]
    fn sleep_until_replies(&mut self) {
        let mut pause = FIRST_PAUSE;
        let mut next_check = Instant::now() + pause;
        while let Some(late) = self.workers.iter().find(|worker| worker.is_late()) {
            if let Some(left) = next_check.checked_duration_since(Instant::now()) {
                late.channel.sleep(Some(left));
                continue;
            }
            // A sleeping worker is charged the pause and not the time that really passed, since the
            // host itself may have been delayed.
            let late = self.workers.iter_mut().filter(|worker| worker.is_late());
            late.for_each(|worker| worker.check_while_waiting(pause));
            pause = LONGEST_PAUSE.min(2 * pause);
            next_check = Instant::now() + pause;
        }
    }
}

/// A job for a worker.
pub(super) struct JobRequest {
    pub worker: usize,
    pub job: Job,
    pub phase: Phase,
    /// The car that its notes belong to.
    pub car: usize,
}

impl Drop for WorkerPool {
    /// Kills all workers first, so that waiting for each in turn takes no longer than for one.
    fn drop(&mut self) {
        self.workers.iter_mut().for_each(Worker::kill);
    }
}

impl Index<usize> for WorkerPool {
    type Output = Worker;

    #[inline]
    fn index(&self, worker: usize) -> &Worker {
        &self.workers[worker]
    }
}

impl IndexMut<usize> for WorkerPool {
    #[inline]
    fn index_mut(&mut self, worker: usize) -> &mut Worker {
        &mut self.workers[worker]
    }
}
