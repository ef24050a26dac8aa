//! Temporary files and folders. They go when they are dropped, but a signal drops nothing, so they
//! are also listed for [`sweep_litter`].

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{fs, io};
use tempfile::{Builder, TempDir};

static LITTER: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

fn litter() -> MutexGuard<'static, BTreeSet<PathBuf>> {
    LITTER.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Removes every temporary file and folder, in a process that is about to die. From then on, a thread
/// that would make another waits for ever.
pub fn sweep_litter() {
    let litter = litter();
    for path in litter.iter() {
        fs::remove_file(path).or_else(|_| fs::remove_dir_all(path)).ok();
    }
    std::mem::forget(litter);
}

/// Keeps a path on the list until it is dropped.
#[derive(Debug)]
pub(super) struct Listed(PathBuf);

impl Listed {
    /// Makes something temporary, with no moment in which a sweep would miss it.
    pub fn make<T: AsRef<Path>>(make: impl FnOnce() -> io::Result<T>) -> io::Result<(T, Listed)> {
        let mut litter = litter();
        let made = make()?;
        let listed = Listed(made.as_ref().into());
        litter.insert(listed.0.clone());
        Ok((made, listed))
    }
}

impl Drop for Listed {
    fn drop(&mut self) {
        litter().remove(&self.0);
    }
}

/// A temporary folder.
#[derive(Debug)]
pub struct TempFolder {
    folder: TempDir,
    _listed: Listed,
}

impl TempFolder {
    /// Makes one within `parent`, with the name and permissions that `builder` gives it.
    pub fn new(builder: &Builder, parent: &Path) -> io::Result<TempFolder> {
        let (folder, _listed) = Listed::make(|| builder.tempdir_in(parent))?;
        Ok(TempFolder { folder, _listed })
    }

    /// Makes one in the system's place for them.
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
