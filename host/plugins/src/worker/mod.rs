//! Confined worker processes: what they do, and how the host runs them.

mod account;
mod crew;
pub mod fuzzing;
mod inquest;
mod launch;
mod patience;
mod protocol;
mod remote;
mod serve;

pub(crate) use account::Phase;
pub(crate) use crew::{Crew, Order};
pub(crate) use protocol::garbled;
use remote::Worker;
pub use serve::{run_worker, worker_hook};

use crate::native::{Answer, Job};
use crate::package::Package;
use crate::{Error, Info};

/// Reads a library's metadata in a worker.
pub(crate) fn describe(package: &Package) -> Result<Info, Error> {
    let mut crew = Crew::default();
    let worker = crew.hire(package, None, 1)?;
    crew.wait_until_ready()?;
    match crew.ask(worker, Job::Describe) {
        Ok(Answer::Described(info)) => info.checked().map_err(|cause| package.error(cause)),
        Err(fault) if crew[worker].loss().is_none() => Err(package.error(fault)),
        Err(fault) => Err(package.error(format_args!("failed while it was being loaded: {fault}"))),
        Ok(_) => Err(package.error(garbled())),
    }
}
