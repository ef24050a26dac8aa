//! The workers of a race or of a batch of races, which all work at once.

use super::Worker;
use super::account::Phase;
use super::patience::Patience;
use crate::data::DataFolder;
use crate::linux::CoreClaim;
use crate::native::{Answer, Job};
use crate::notes::Journal;
use crate::package::Package;
use crate::{Error, Fault};
use std::ops::{Index, IndexMut};
use std::time::{Duration, Instant};

/// The first and the longest wait between checks on workers that have not replied.
const PAUSES: [Duration; 2] = [Duration::from_millis(1), Duration::from_millis(20)];

#[derive(Default)]
pub(crate) struct Crew {
    workers: Vec<Worker>,
    patience: Patience,
}

impl Crew {
    /// Starts a worker for that many instances, and returns its number.
    pub fn hire(
        &mut self,
        package: &Package,
        data: Option<&DataFolder>,
        instances: usize,
    ) -> Result<usize, Error> {
        self.workers.push(Worker::start(package, data, instances)?);
        Ok(self.workers.len() - 1)
    }

    /// Waits until all that were hired have confined themselves.
    pub fn wait_until_ready(&mut self) -> Result<(), Error> {
        self.wait();
        self.workers.iter_mut().try_for_each(Worker::report_for_duty)
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.workers.is_empty()
    }

    /// The number of a worker that is gone, if any is.
    pub fn first_loss(&self) -> Option<usize> {
        self.workers.iter().position(|worker| worker.loss().is_some())
    }

    /// Has a job done whose notes nobody wants.
    pub fn ask(&mut self, worker: usize, job: Job) -> Result<Answer, Fault> {
        let order = Order { worker, job, phase: Phase::Planning, car: 0 };
        self.carry_out(vec![order], &Journal::default()).remove(0)
    }

    /// Has jobs done, by different workers at once, and returns their results in order.
    pub fn carry_out(
        &mut self,
        orders: Vec<Order>,
        journal: &Journal,
    ) -> Vec<Result<Answer, Fault>> {
        let (mut results, mut waiting) = (Vec::new(), orders.iter().peekable());
        while waiting.peek().is_some() {
            let mut round = Vec::new();
            while let Some(order) = waiting.next_if(|order| !self.workers[order.worker].busy) {
                self.workers[order.worker].send_job(&order.job, order.phase);
                round.push(order);
            }
            self.wait();
            for Order { worker, job, car, .. } in round {
                let worker = &mut self.workers[*worker];
                let answer = worker.take_answer();
                results.push(worker.collect(job.instance(), journal, *car).map(|()| answer));
            }
        }
        results
    }

    /// Brings the workers and this thread on to one core. The thread is free again when the claim is
    /// dropped.
    pub fn gather(&self) -> Option<CoreClaim> {
        CoreClaim::new().inspect(|core| self.workers.iter().for_each(|worker| worker.keep_to(core)))
    }

    /// Sends every worker its queued calls.
    #[inline]
    pub fn send(&mut self, phase: Phase) {
        self.workers.iter_mut().for_each(|worker| worker.send_queue(phase));
    }

    /// Waits until every worker has replied or is lost.
    #[inline]
    pub fn wait(&mut self) {
        let mut workers = self.workers.iter().peekable();
        let all_replied = || {
            while workers.next_if(|worker| !worker.is_late()).is_some() {}
            workers.peek().is_none()
        };
        if !self.patience.yield_until(all_replied) {
            self.keep_watch();
        }
        let now = Instant::now();
        self.workers.iter_mut().filter(|worker| worker.busy).for_each(|worker| worker.receive(now));
    }

    /// Sleeps until no worker is late, with checks on those that are.
    #[cold]
    fn keep_watch(&mut self) {
        let [mut pause, longest] = PAUSES;
        let mut next_check = Instant::now() + pause;
        while let Some(late) = self.workers.iter().find(|worker| worker.is_late()) {
            if let Some(left) = next_check.checked_duration_since(Instant::now()) {
                late.channel.sleep(Some(left));
                continue;
            }
            // The pause counts, not the time that passed: the host may have been held up itself.
            let late = self.workers.iter_mut().filter(|worker| worker.is_late());
            late.for_each(|worker| worker.check_on(pause));
            pause = longest.min(2 * pause);
            next_check = Instant::now() + pause;
        }
    }
}

/// A job for a worker.
pub(crate) struct Order {
    pub worker: usize,
    pub job: Job,
    pub phase: Phase,
    /// Whose notes it gives.
    pub car: usize,
}

impl Drop for Crew {
    /// Lets them all die at once, before each is waited for.
    fn drop(&mut self) {
        self.workers.iter_mut().for_each(Worker::kill);
    }
}

impl Index<usize> for Crew {
    type Output = Worker;

    #[inline]
    fn index(&self, worker: usize) -> &Worker {
        &self.workers[worker]
    }
}

impl IndexMut<usize> for Crew {
    #[inline]
    fn index_mut(&mut self, worker: usize) -> &mut Worker {
        &mut self.workers[worker]
    }
}
