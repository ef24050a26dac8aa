//! The backend for WebAssembly modules, which run confined within this process.
//!
//! A module is first [`prepare`]d: checked against the limits, and rewritten to count its own fuel and
//! stack. So it behaves the same on both runtimes, which differ only within [`runtime`]. Each car
//! has an [`instance`]. All that the host reads from its memory goes through [`guest`].

mod cars;
mod guest;
mod instance;
mod layout;
mod prepare;
mod program;
mod runtime;
mod server;
mod services;
mod table;
mod trap;
mod wasi;

pub use cars::Snapshot;
pub(crate) use cars::start;
pub(crate) use program::Program;
pub use runtime::{WASM_RUNTIME, on_slow_modules};
pub(super) use server::job_server;

use super::InstanceSetup;
use crate::package::Package;
use crate::{Error, Info};
use instance::Instance;
use std::sync::Arc;

/// The extension of a module's file, without the dot.
pub const MODULE_SUFFIX: &str = "wasm";

/// The fuel that counts as a second of any budget. It is part of what decides a race, so it must
/// never change.
const FUEL_PER_SECOND: f64 = 2e9;

pub(crate) fn is_module(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\0asm")
}

/// Compiles a module, and reads its metadata.
pub(super) fn describe(package: &Package) -> Result<Info, Error> {
    let program = Program::compile(package).map_err(|fault| package.load_error(fault))?;
    let program = package.program.get_or_init(|| Arc::new(program));
    let loaded = Instance::load(program, InstanceSetup::default(), &Arc::default(), 0);
    match loaded.and_then(|mut instance| instance.read_table()) {
        Ok(Ok(info)) => Ok(info),
        Ok(Err(cause)) => Err(package.error(cause)),
        Err(fault) => {
            let fault = fault.of_driver()?;
            Err(package.error(format_args!("failed while it was being loaded: {fault}")))
        }
    }
}

fn program_of(package: &Package) -> &Arc<Program> {
    package.program.get().expect("a module is compiled when its package is made")
}
