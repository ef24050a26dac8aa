//! The backend for libraries in this process, and the plugin boundary that workers use too.
#![allow(unsafe_code)]

mod instance;
mod library;
mod local;
mod server;
mod services;
mod table;

pub(crate) use library::Library;
pub(crate) use local::Native;
pub(crate) use server::InstanceServer;

use super::{Answer, Job, JobServer, Phase};
use crate::data::DataFolder;
use crate::note_buffer::NoteBuffer;
use crate::package::Package;
use crate::platform::Image;
use crate::scratch::{Folders, Scratch};
use crate::{Entry, Error, Fault, Info, Origin};
use race_api::abi::SHARES_LIBRARY;
use std::sync::Arc;

pub(super) fn describe(package: &Package) -> Result<Info, Error> {
    let library = library_of(package).map_err(|cause| package.error(cause))?;
    if library.info().has(SHARES_LIBRARY) {
        package.shared_library.get_or_init(|| library.clone());
    }
    Ok(library.info().clone())
}

/// The library for one more car. An error is the end of a sentence about the library's file.
fn library_of(package: &Package) -> Result<Arc<Library>, String> {
    if let Some(shared) = package.shared_library.get() {
        return Ok(shared.clone());
    }
    let Package { stem, bytes, origin, options, .. } = package;
    let library = match origin {
        Origin::Stock => Library::load(Image::plain(stem, bytes)?, None, options.debug),
        _ => Library::load(Image::private(stem, bytes)?, Some(stem), options.debug),
    };
    library.map(Arc::new)
}

pub(super) fn job_server(entry: &Entry, notes: &Arc<NoteBuffer>) -> Box<dyn JobServer> {
    let package = entry.package.clone();
    Box::new(LocalServer {
        server: InstanceServer::new(Box::new(move || library_of(&package)), notes.clone()),
        scratch: (entry.origin() != Origin::Stock).then(Scratch::new),
    })
}

struct LocalServer {
    server: InstanceServer,
    scratch: Option<Scratch>,
}

impl JobServer for LocalServer {
    fn make_folders(&mut self, data: Option<&DataFolder>) -> Folders {
        self.scratch.as_mut().map(|scratch| scratch.make_folders(data)).unwrap_or_default()
    }

    fn run(&mut self, job: Job, _: Phase) -> Result<Answer, Fault> {
        self.server.work(job)
    }
}
