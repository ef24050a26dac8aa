//! The ways to host drivers. Each is a [`Backend`], which serves all its cars of a race at once.
//!
//! To add one, give it a folder and a variant of [`Hosting`]. The compiler then finds the few places
//! that choose between them.

mod budget;
mod external;
mod job;
mod native;
mod packing;
mod rivals;
pub(crate) mod scr;
mod setup;
mod wasm;

#[cfg(target_os = "linux")]
mod sandbox;
#[cfg(not(target_os = "linux"))]
#[path = "no_sandbox.rs"]
mod sandbox;

pub(crate) use external::External;
pub(crate) use job::{Answer, Call, InstanceResult, Job, JobServer, Phase, garbled};
pub(crate) use native::{Library, Native};
pub(crate) use packing::{Plain, grown_cockpit, pack_grown, unpack};
#[cfg(target_os = "linux")]
pub use sandbox::fuzzing;
pub(crate) use sandbox::start as start_sandbox;
pub use sandbox::{SharedWorkers, run_worker, worker_hook};
pub(crate) use setup::{InstanceSetup, TrackData, Value};
pub use wasm::{MODULE_SUFFIX, Snapshot, WASM_RUNTIME, on_slow_modules};
pub(crate) use wasm::{Program, is_module, start as start_wasm};

use crate::note_buffer::NoteBuffer;
use crate::package::Package;
use crate::{Entry, Error, Fault, Info};
use race_api::Controls;
use race_sim::Race;
use std::sync::Arc;

/// The most instances of a driver that one worker or one probe holds.
pub(crate) const MAX_INSTANCES: usize = 512;

/// More than any text that the host keeps, bytes.
const MAX_TEXT: usize = 64 << 10;

/// The backend that runs a plugin.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Hosting {
    /// In this process: stock and trusted libraries.
    Native,
    /// In confined worker processes.
    Sandbox,
    /// WebAssembly modules, confined within this process.
    Wasm,
}

/// The cars of one race that are hosted in one way.
///
/// In each tick, every backend's `send` is called before any `collect`, so that drivers in other
/// processes work at the same time. A failed call goes into [`Shared::faults`]. After an `Err`, or
/// a fault that is the host's, the race has no result.
pub(crate) trait Backend: Send {
    /// Waits a little for drivers that are programs of their own, and may take any time.
    fn await_clients(&mut self, _: &Race, _: &mut Shared) -> Result<scr::Clients, Error> {
        Ok(scr::Clients::Ready)
    }

    /// Starts the calls of this tick.
    fn send(&mut self, race: &Race) -> Result<(), Error>;

    /// Completes the calls, and sets the controls of its cars that are driven in this tick.
    fn collect(
        &mut self,
        race: &mut Race,
        shared: &mut Shared,
        caller: Caller,
    ) -> Result<(), Error>;

    /// Destroys its instances, and returns what each car's has left.
    fn finish(&mut self, shared: &mut Shared) -> Result<Vec<(usize, InstanceResult)>, Error>;

    /// Adds a copy of each instance whose whole state the host can read.
    fn save(&mut self, _snapshot: &mut Snapshot) {}
}

/// Gives the controls of an external car for this tick.
pub type Caller<'a> = &'a mut dyn FnMut(&Race, usize) -> Controls;

/// What the backends of one race write to.
#[derive(Default)]
pub(crate) struct Shared {
    pub notes: Arc<NoteBuffer>,
    /// The cars whose drivers have failed, and that have yet to be retired.
    pub faults: Vec<(usize, Fault)>,
    /// What the user is to be told about SCR clients, safe for a terminal.
    pub messages: Vec<String>,
}

/// A car for which a backend is to create an instance.
pub(crate) struct NewInstance<'a> {
    pub car: usize,
    pub entry: &'a Entry,
    pub setup: InstanceSetup,
}

/// Loads a package for the first time, and reads its metadata.
pub(crate) fn describe(package: &Package) -> Result<Info, Error> {
    match package.hosting() {
        Hosting::Native => native::describe(package),
        Hosting::Sandbox => sandbox::describe(package),
        Hosting::Wasm => wasm::describe(package),
    }
}

/// A place for up to `capacity` instances of a driver outside any race, which write to `notes`.
pub(crate) fn job_server(
    entry: &Entry,
    capacity: usize,
    notes: &Arc<NoteBuffer>,
) -> Result<Box<dyn JobServer>, Error> {
    match entry.package.hosting() {
        Hosting::Native => native::job_server(entry, notes),
        Hosting::Sandbox => sandbox::job_server(entry, capacity, notes),
        Hosting::Wasm => Ok(wasm::job_server(entry, notes)),
    }
}

/// The last line of a text that is not blank.
fn last_line(printed: &str) -> Option<&str> {
    printed.lines().map(str::trim).rfind(|line| !line.is_empty())
}
