//! The files that a command reads, which it must not write.

use std::cell::RefCell;
use std::path::{Path, PathBuf};

thread_local! {
    /// What this thread has read inside [`Inputs::noting`]; `None` outside it.
    static NOTED: RefCell<Option<Vec<PathBuf>>> = const { RefCell::new(None) };
}

/// The files that a command reads.
#[derive(Clone, Debug, Default)]
pub struct Inputs(pub(super) Vec<PathBuf>);

impl Inputs {
    /// These files.
    pub fn of(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Inputs {
        Inputs(paths.into_iter().map(|path| path.as_ref().into()).collect())
    }

    /// Adds the files of `other`.
    pub fn add(&mut self, other: &Inputs) {
        self.0.extend_from_slice(&other.0);
    }

    /// Runs `load`, and adds every file that it reads on this thread through
    /// [`read_bytes`](super::read_bytes) and the functions built on that. This includes the files that
    /// the user did not name, such as a car's curves or a driver's own setup.
    pub fn noting<T>(&mut self, load: impl FnOnce() -> T) -> T {
        let outer = NOTED.replace(Some(Vec::new()));
        let loaded = load();
        let noted = NOTED.replace(outer).unwrap_or_default();
        noted.iter().for_each(|path| note(path));
        self.0.extend(noted);
        loaded
    }
}

pub(super) fn note(path: &Path) {
    NOTED.with_borrow_mut(|noted| noted.iter_mut().for_each(|noted| noted.push(path.into())));
}
