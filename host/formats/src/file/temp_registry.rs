//! Temporary files and folders. They are removed when they are dropped. A process that a signal ends
//! drops nothing, so they are also registered for [`remove_temp_files`].

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{fs, io};
use tempfile::{Builder, TempDir};

static REGISTRY: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

fn registry() -> MutexGuard<'static, BTreeSet<PathBuf>> {
    REGISTRY.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Removes every temporary file and folder, in a process that is about to exit. From then on, a thread
/// that would make another waits for ever.
pub fn remove_temp_files() {
    let registry = registry();
    for path in registry.iter() {
        fs::remove_file(path).or_else(|_| fs::remove_dir_all(path)).ok();
    }
    std::mem::forget(registry);
}

/// Keeps a path in the registry until it is dropped.
#[derive(Debug)]
pub(super) struct Registration(PathBuf);

impl Registration {
    /// Makes something temporary, and registers it under one lock, so that no removal misses it.
    pub fn make<T: AsRef<Path>>(
        make: impl FnOnce() -> io::Result<T>,
    ) -> io::Result<(T, Registration)> {
        let mut registry = registry();
        let made = make()?;
        let registration = Registration(made.as_ref().into());
        registry.insert(registration.0.clone());
        Ok((made, registration))
    }
}

impl Drop for Registration {
    fn drop(&mut self) {
        registry().remove(&self.0);
    }
}

/// A temporary folder.
#[derive(Debug)]
pub struct TempFolder {
    folder: TempDir,
    _registration: Registration,
}

impl TempFolder {
    /// Makes one within `parent`, with the name and permissions that `builder` gives it.
    pub fn new(builder: &Builder, parent: &Path) -> io::Result<TempFolder> {
        let (folder, _registration) = Registration::make(|| builder.tempdir_in(parent))?;
        Ok(TempFolder { folder, _registration })
    }

    /// Makes one in the system's temporary folder.
    pub fn named(prefix: &str) -> Result<TempFolder, crate::FileError> {
        let parent = std::env::temp_dir();
        TempFolder::new(Builder::new().prefix(prefix), &parent)
            .map_err(super::cannot_be("written in", &parent))
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}
