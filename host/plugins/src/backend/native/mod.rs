//! The backend for libraries in this process, and the plugin boundary that workers use too.
#![allow(unsafe_code)]

mod creation;
mod instance;
mod library;
mod local;
mod server;
mod services;
#[cfg(target_os = "linux")]
mod shared_code;
mod table;

pub(crate) use library::Library;
pub(crate) use local::Native;
pub(crate) use server::InstanceServer;
#[cfg(target_os = "linux")]
pub(crate) use shared_code::SharedCode;

use super::{Answer, Job, JobServer, Phase};
use crate::data::DataFolder;
use crate::note_buffer::NoteBuffer;
use crate::package::Package;
use crate::platform::{self, Image};
use crate::scratch::{Folders, Scratch};
use crate::{Entry, Error, Fault, Info, Origin, policy};
use race_api::abi::SHARES_LIBRARY;
use std::sync::Arc;

pub(super) fn describe(package: &Package) -> Result<Info, Error> {
    let library = library_of(package).map_err(|fault| package.load_error(fault))?;
    if library.info().has(SHARES_LIBRARY) {
        package.shared_library.get_or_init(|| library.clone());
    }
    Ok(library.info().clone())
}

/// The library for one more car. A fault is as [`Library::load`] gives it.
fn library_of(package: &Package) -> Result<Arc<Library>, Fault> {
    package.shared_library.get().cloned().map_or_else(|| new_copy(package), Ok)
}

fn new_copy(package: &Package) -> Result<Arc<Library>, Fault> {
    let Package { stem, bytes, origin, options, .. } = package;
    let library = match origin {
        _ if package.policy.is_some() => Library::stock(policy::LIBRARY_NAME, options.debug),
        Origin::Stock => Library::stock(stem, options.debug),
        _ => Library::load(Image::private(stem, bytes, package.data_path())?, stem, options.debug),
    };
    library.map(Arc::new)
}

pub(super) fn job_server(
    entry: &Entry,
    notes: &Arc<NoteBuffer>,
) -> Result<Box<dyn JobServer>, Error> {
    let package = entry.package.clone();
    // As in a worker, its instances may share a library with each other, but with no earlier ones.
    // A stock library keeps nothing that changes how it drives, and so is not loaded again.
    let mut shared = package.shared_library.get().filter(|it| it.is_stock()).cloned();
    let load = move || {
        let library = shared.clone().map_or_else(|| new_copy(&package), Ok)?;
        shared = library.info().has(SHARES_LIBRARY).then(|| library.clone());
        Ok(library)
    };
    Ok(Box::new(LocalServer {
        server: InstanceServer::new(Box::new(load), notes.clone()),
        scratch: (!entry.package.runs_stock_code()).then(Scratch::new).transpose()?,
    }))
}

struct LocalServer {
    server: InstanceServer,
    scratch: Option<Scratch>,
}

impl JobServer for LocalServer {
    fn make_folders(&mut self, data: Option<&DataFolder>) -> Result<Folders, Error> {
        self.scratch.as_mut().map_or(Ok(Folders::default()), |scratch| scratch.make_folders(data))
    }

    fn run(&mut self, job: Job, _: Phase) -> Result<Answer, Fault> {
        platform::without_unwinding(|| self.server.work(job)).or_else(|fault| {
            self.scratch.as_ref().map_or(Ok(()), Scratch::check_after_failure)?;
            Err(fault)
        })
    }
}
