//! Noticing that a driver has been built again.

use race_run::Grid;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

/// The time between looks. A library must also stay the same this long, for a linker to finish.
const INTERVAL: Duration = Duration::from_millis(200);

/// When a file was last written, and its size; nothing while it is missing.
type Stamp = Option<(SystemTime, u64)>;

pub(super) struct Watch {
    libraries: BTreeMap<PathBuf, Stamp>,
    looked_at: Instant,
}

fn stamp(path: &Path) -> Stamp {
    let file = path.metadata().ok()?;
    Some((file.modified().ok()?, file.len()))
}

impl Watch {
    pub fn new() -> Watch {
        Watch { libraries: BTreeMap::new(), looked_at: Instant::now() }
    }

    /// Adds the libraries of a grid, and tells whether there is any to watch.
    pub fn add(&mut self, grid: &Grid) -> bool {
        for path in grid.entries().filter_map(|entry| entry.path()) {
            self.libraries.entry(path.into()).or_insert_with(|| stamp(path));
        }
        !self.libraries.is_empty()
    }

    /// Whether a library is no longer the one that was loaded. It is cheap enough for every tick.
    pub fn sees_change(&mut self) -> bool {
        self.looked_at.elapsed() >= INTERVAL && {
            self.looked_at = Instant::now();
            self.changed().is_some()
        }
    }

    fn changed(&self) -> Option<&PathBuf> {
        let differs = |path: &Path, old: Stamp| stamp(path).is_some_and(|new| Some(new) != old);
        self.libraries.iter().find(|(path, old)| differs(path, **old)).map(|(path, _)| path)
    }

    /// Sleeps until a library has changed and all have settled, and gives that one.
    pub fn await_change(&mut self) -> PathBuf {
        loop {
            let before: Vec<Stamp> = self.libraries.keys().map(|path| stamp(path)).collect();
            std::thread::sleep(INTERVAL);
            let settled = self.libraries.keys().map(|path| stamp(path)).eq(before.iter().copied());
            if let Some(path) = self.changed().filter(|_| settled).cloned() {
                self.libraries.values_mut().zip(before).for_each(|(old, new)| *old = new);
                return path;
            }
        }
    }
}
