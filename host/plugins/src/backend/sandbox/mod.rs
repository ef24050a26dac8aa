//! The backend for strangers' libraries, which run in confined worker processes.

mod backoff;
mod cars;
mod exit_cause;
pub mod fuzzing;
mod handle;
mod launch;
mod pool;
mod protocol;
mod serve;
mod sharing;

pub(crate) use cars::start;
pub use serve::{run_worker, worker_hook};
pub use sharing::SharedWorkers;

use super::{Answer, Job, JobServer, Phase, garbled};
use crate::data::DataFolder;
use crate::note_buffer::NoteBuffer;
use crate::package::Package;
use crate::scratch::Folders;
use crate::{Entry, Error, Failure, Fault, Info};
use pool::{JobRequest, WorkerPool};
use std::sync::Arc;

/// Reads a library's metadata in a worker.
pub(super) fn describe(package: &Package) -> Result<Info, Error> {
    let mut worker = SingleWorker::start(package, 1, Arc::default())?;
    match worker.run(Job::Describe, Phase::Planning) {
        Ok(Answer::Described(info)) => info.checked().map_err(|cause| package.error(cause)),
        Err(fault) if worker.pool[0].loss().is_none() || fault.failure == Failure::Host => {
            Err(package.load_error(fault))
        }
        Err(fault) => Err(package.error(format_args!("failed while it was being loaded: {fault}"))),
        Ok(_) => Err(package.error(garbled())),
    }
}

pub(super) fn job_server(
    entry: &Entry,
    capacity: usize,
    notes: &Arc<NoteBuffer>,
) -> Result<Box<dyn JobServer>, Error> {
    Ok(Box::new(SingleWorker::start(&entry.package, capacity, notes.clone())?))
}

/// One worker outside any race.
struct SingleWorker {
    pool: WorkerPool,
    notes: Arc<NoteBuffer>,
}

impl SingleWorker {
    fn start(
        package: &Package,
        instances: usize,
        notes: Arc<NoteBuffer>,
    ) -> Result<SingleWorker, Error> {
        let mut pool = WorkerPool::default();
        pool.spawn(package, instances)?;
        pool.wait_until_ready()?;
        Ok(SingleWorker { pool, notes })
    }
}

impl JobServer for SingleWorker {
    fn make_folders(&mut self, data: Option<&DataFolder>) -> Result<Folders, Error> {
        self.pool[0].scratch().make_folders(data)
    }

    fn run(&mut self, job: Job, phase: Phase) -> Result<Answer, Fault> {
        let request = JobRequest { worker: 0, car: job.instance(), job, phase };
        self.pool.run_jobs(vec![request], &self.notes).remove(0)
    }
}
