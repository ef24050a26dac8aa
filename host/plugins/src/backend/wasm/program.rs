//! A compiled module, which all its instances share.

use super::guest::State;
use super::prepare::{Facts, prepare};
use super::runtime::{self, Engine, Linker, Module};
use super::wasi;
use crate::data::{DataFolder, MAX_DATA_BYTES};
use crate::package::Package;
use crate::{Budgets, Error, Fault};
use race_formats::file;
use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

/// The path within the data folder, and the contents.
type DataFile = (PathBuf, Arc<[u8]>);

pub(crate) struct Program {
    pub(super) engine: Engine,
    pub(super) module: Module,
    pub(super) linker: Linker<State>,
    pub(super) facts: Facts,
    pub(super) budgets: Budgets,
    data: Option<DataFolder>,
    /// The data files that have been read.
    files: Mutex<BTreeMap<PathBuf, Arc<[u8]>>>,
}

impl Program {
    /// Unless a fault is the host's, its detail is the end of a sentence about the module's file.
    pub(super) fn compile(package: &Package) -> Result<Program, Fault> {
        let (prepared, facts) = prepare(&package.bytes).map_err(Fault::crashed)?;
        let engine = runtime::engine()
            .map_err(|error| Error::Host(format!("WebAssembly cannot run here: {error:#}")))?;
        let module = Module::new(&engine, &prepared).map_err(|error| {
            // The module is valid by now. The system's errors are told by their number.
            match format!("{error:#}") {
                cause if cause.contains("(os error") => Error::Host(cause).into(),
                cause => Fault::crashed(format!("cannot be compiled: {cause}")),
            }
        })?;
        let linker = wasi::linker(&engine, &module).map_err(Fault::crashed)?;
        let (budgets, data) = (package.options.budgets, package.data.clone());
        Ok(Program { engine, module, linker, facts, budgets, data, files: Mutex::default() })
    }

    pub(super) fn has_data(&self) -> bool {
        self.data.is_some()
    }

    /// One of the plain files in its data folder. Only those that were listed when the driver was
    /// found can be named, so no link leads out of the folder.
    pub(super) fn data_file(&self, name: &str) -> Result<Option<DataFile>, Error> {
        let parts = Path::new(name).components();
        let name: PathBuf = parts.filter(|part| *part != Component::CurDir).collect();
        let is_listed =
            |data: &&DataFolder| data.files.binary_search_by(|it| it.0.cmp(&name)).is_ok();
        let Some(data) = self.data.as_ref().filter(is_listed) else { return Ok(None) };
        let mut files = self.files.lock().unwrap_or_else(PoisonError::into_inner);
        if !files.contains_key(&name) {
            let bytes = file::read_bytes(&data.path.join(&name), MAX_DATA_BYTES)?;
            files.insert(name.clone(), bytes.into());
        }
        let bytes = files[&name].clone();
        Ok(Some((name, bytes)))
    }
}
