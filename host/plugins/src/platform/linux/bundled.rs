//! The libraries that a driver links and brings along in its data folder.
//!
//! A driver is loaded from memory, so the loader cannot look beside it. The folder must not go on
//! the loader's search path either, since the worker's own program would then load a stranger's code
//! before it is confined. So these libraries are loaded by their paths, just before the driver.

use super::dynamic::Dynamic;
use crate::Error;
use crate::data::MAX_DATA_BYTES;
use race_formats::file;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

/// The most that one driver may bring.
const MAX_LIBRARIES: usize = 64;

#[derive(Clone)]
pub(super) struct Bundled {
    /// The name by which it is asked for.
    pub name: Vec<u8>,
    pub path: PathBuf,
    /// Whether it gives itself that name. Only then does the loader see that it is already loaded.
    pub has_soname: bool,
}

/// The libraries in `data` or `data/lib` that a library needs, each after those that it needs itself.
pub(super) fn find(library: &[u8], data: &Path) -> Result<Vec<Bundled>, Error> {
    let mut found = Vec::new();
    add_needed(library, data, &mut Vec::new(), &mut found).map(|()| found)
}

/// Whether a library needs any other that lies in its data folder.
pub(crate) fn bundles_libraries(library: &[u8], data: &Path) -> Result<bool, Error> {
    find(library, data).map(|found| !found.is_empty())
}

fn add_needed(
    library: &[u8],
    data: &Path,
    seen: &mut Vec<PathBuf>,
    found: &mut Vec<Bundled>,
) -> Result<(), Error> {
    let needed = Dynamic::of(library).needed().map(|(_, name)| name).take(1000).collect::<Vec<_>>();
    for name in needed {
        let Some(file_name) = Path::new(OsStr::from_bytes(name)).file_name() else { continue };
        for path in [data.join(file_name), data.join("lib").join(file_name)] {
            let is_new = !seen.contains(&path) && seen.len() < MAX_LIBRARIES;
            if is_new && file::kind_of(&path)?.is_some() && path.is_file() {
                seen.push(path.clone());
                let bytes = file::read_bytes(&path, MAX_DATA_BYTES)?;
                add_needed(&bytes, data, seen, found)?;
                let has_soname = Dynamic::of(&bytes).soname() == Some(name);
                found.push(Bundled { name: name.into(), path, has_soname });
                break;
            }
        }
    }
    Ok(())
}
