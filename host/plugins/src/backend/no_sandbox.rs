//! What takes the place of the sandbox on a system that has none. It refuses every driver.

use super::{Backend, JobServer, NewInstance, Shared};
use crate::note_buffer::NoteBuffer;
use crate::package::Package;
use crate::{Driver, Entry, Error, Info, System, WorkerFailure};
use race_sim::Race;
use std::sync::Arc;

fn refuse<T>() -> Result<T, Error> {
    Err(Error::Confinement(format!("{} has no sandbox for them", System::HERE)))
}

/// Workers that several races share. There can be none on this system.
pub enum SharedWorkers {}

#[allow(missing_docs, reason = "the real type has them")]
impl SharedWorkers {
    pub fn start<'a>(_: impl IntoIterator<Item = &'a [Driver]>) -> Result<SharedWorkers, Error> {
        refuse()
    }

    pub fn pin_to_core(&self) -> Option<impl Sized + use<>> {
        None::<()>
    }

    pub fn failure(&self) -> Option<WorkerFailure> {
        match *self {}
    }

    pub fn has_conflict(&self) -> bool {
        match *self {}
    }

    pub fn has_unattributed_output(&self, _: usize) -> bool {
        match *self {}
    }
}

/// Call this first in `main`. There are no workers on this system, so it does nothing.
pub fn worker_hook() {}

/// Ends the program, as there are no workers on this system.
pub fn run_worker() -> ! {
    std::process::exit(1)
}

pub(crate) fn start(
    _: &Race,
    _: Vec<NewInstance>,
    _: Option<(&SharedWorkers, usize)>,
    _: &mut Shared,
) -> Result<Box<dyn Backend>, Error> {
    refuse()
}

pub(super) fn describe(package: &Package) -> Result<Info, Error> {
    let (name, system) = (&package.stem, System::HERE);
    Err(Error::Confinement(format!("`{name}` is one, and {system} has no sandbox for them")))
}

pub(super) fn job_server(
    _: &Entry,
    _: usize,
    _: &Arc<NoteBuffer>,
) -> Result<Box<dyn JobServer>, Error> {
    refuse()
}
