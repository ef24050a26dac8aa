//! Finding, loading and confining drivers, and calling them in a race.
//!
//! A [`Catalogue`] turns what the user wrote into an [`Entry`]. [`Drivers`] hosts the drivers of one
//! race for the loop in `race-run`, and a [`Probe`] makes single calls. Stock and trusted libraries
//! run in this process, other libraries in confined workers, and WebAssembly modules confined within
//! this process; callers see no difference. A program calls [`worker_hook`] first, so that it can
//! serve as its own worker.
#![cfg_attr(
    not(target_os = "linux"),
    allow(dead_code, reason = "some shared parts serve only the sandbox")
)]

mod argument;
mod backend;
mod catalogue;
mod data;
mod drivers;
mod entry;
mod error;
mod function_names;
mod info;
mod note_buffer;
mod options;
mod package;
pub mod platform;
mod policy;
mod probe;
mod report;
mod scratch;
mod store;
mod system;

pub use argument::{Argument, split_list};
#[cfg(target_os = "linux")]
#[doc(hidden)]
pub use backend::fuzzing;
#[doc(hidden)]
pub use backend::scr::datagram as scr_datagram;
pub use backend::scr::{Clients, SCR, ScrOptions, ScrPort};
pub use backend::{
    Caller, MODULE_SUFFIX, SharedWorkers, Snapshot, WASM_RUNTIME, on_slow_modules, run_worker,
    worker_hook,
};
pub use catalogue::{Catalogue, Listing, MAX_DRIVER_BYTES, is_library_path, libraries_in};
pub use drivers::{Driver, Drivers, StartOptions};
pub use entry::Entry;
pub use error::{CarFailure, Error, Failure, Fault, Refusal, WorkerFailure};
pub use info::{Info, Parameter, ParameterKind};
pub use options::{Budgets, Options, is_trusted_by_environment};
pub use package::Origin;
pub use policy::POLICY;
pub use probe::{Probe, ProbeCar};
pub use report::{PendingReport, Report};
pub use system::System;
