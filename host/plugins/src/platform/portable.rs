//! What the standard library can do on any system. There is no sandbox, a crash in a trusted driver
//! is not reported by name, and copies of a library share the C library's random numbers.

use super::float_mode::FloatMode;
use crate::scratch::Folders;
use crate::{Error, Fault};
use libloading::Library;
use race_formats::file::TempFolder;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::Instant;

/// A library's bytes in a temporary file of their own, which the loader takes for a new library.
pub(crate) struct Image {
    path: PathBuf,
    _folder: TempFolder,
}

impl Image {
    /// An image of the bytes as they are.
    pub fn plain(name: &str, bytes: &[u8]) -> Result<Image, Error> {
        let write = || {
            let _folder = private_folder("race-library-", &std::env::temp_dir())?;
            let path = _folder.path().join("driver").with_extension(super::LIBRARY_SUFFIX);
            fs::write(&path, bytes).map(|()| Image { path, _folder })
        };
        write().map_err(|error| Error::host(format_args!("`{name}` cannot be copied"), &error))
    }

    /// An image that shares as little as possible with other copies of the library.
    pub fn private(name: &str, bytes: &[u8], _data: Option<&Path>) -> Result<Image, Error> {
        Image::plain(name, bytes)
    }

    /// Loads the image. The image is returned too, as its file must outlive the library.
    ///
    /// # Safety
    /// The library's constructors run in this process.
    pub unsafe fn open(self, _for_debugger: bool) -> Result<(Library, Option<Image>), Fault> {
        // SAFETY: the caller accepts the constructors.
        match unsafe { Library::new(self.path.as_os_str()) } {
            Ok(library) => Ok((library, Some(self))),
            Err(error) => {
                let words = super::loader_message(&error, &self.path.to_string_lossy());
                Err(Fault::crashed(format!("cannot be loaded: {words}")))
            }
        }
    }
}

/// What surrounds each call into a library that is not stock.
pub(crate) struct Guard;

impl Guard {
    pub fn new(_name: &str) -> Guard {
        Guard
    }

    /// Runs the library's code, and undoes any change that it makes to floating-point arithmetic.
    pub fn call<T>(&self, code: impl FnOnce() -> T) -> T {
        let mode = FloatMode::current();
        let result = code();
        mode.restore();
        result
    }

    /// # Safety
    /// The library must still be loaded, and have no instance.
    pub unsafe fn prepare_to_unload(&self) {}
}

/// Threads share one working folder here, so no car can have its own.
pub(crate) enum WorkingFolder {}

impl WorkingFolder {
    pub fn of(_folders: &Folders) -> Option<WorkingFolder> {
        None
    }

    pub fn is_usable(&self) -> bool {
        match *self {}
    }

    pub fn enter(&self) -> io::Result<Option<File>> {
        match *self {}
    }
}

/// Leaves it to the loader to say whether the bytes are a library.
pub(crate) fn check_format(_bytes: &[u8]) -> Result<(), String> {
    Ok(())
}

/// Gives nothing, as libraries are not parsed here.
pub(crate) fn imported_functions(_bytes: &[u8]) -> Vec<String> {
    Vec::new()
}

/// Libraries in a data folder are not loaded here.
pub(crate) fn bundles_libraries(_bytes: &[u8], _data: &Path) -> Result<bool, Error> {
    Ok(false)
}

/// Runs `work`. An exception from a driver is not stopped here.
pub(crate) fn without_unwinding<T>(work: impl FnOnce() -> T) -> T {
    work()
}

/// Gives nothing, as no limits are known here.
pub(crate) fn limit_advice(_error: &io::Error) -> Option<String> {
    None
}

/// The system's error for a lack of memory.
pub(crate) fn no_memory() -> io::Error {
    io::ErrorKind::OutOfMemory.into()
}

/// No process has limits of a driver's own here.
pub(crate) fn is_own_limit(_error: &io::Error) -> bool {
    false
}

/// The most possible, as the free space cannot be asked for here.
pub(crate) fn free_space(_folder: &Path) -> io::Result<u64> {
    Ok(u64::MAX)
}

/// Makes `target` give the contents of `source`.
pub(crate) fn link_file(source: &Path, target: &Path) -> io::Result<()> {
    fs::copy(source, target).map(drop)
}

/// Makes a temporary folder within `parent`.
pub(crate) fn private_folder(prefix: &str, parent: &Path) -> io::Result<TempFolder> {
    TempFolder::new(tempfile::Builder::new().prefix(prefix), parent)
}

/// The wall-clock time since the first call, s, in place of the thread's CPU time.
pub(crate) fn thread_time() -> f64 {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed().as_secs_f64()
}

/// Whether a browser's window could be shown.
pub fn has_desktop() -> bool {
    true
}

/// Does not catch signals, so they keep their usual effect.
pub fn on_termination(_handler: fn(i32)) {}

/// Ends the process with the status that a shell gives to one that died of this signal.
pub fn die_of(signal: i32) -> ! {
    std::process::exit(128 + signal)
}

/// Gives nothing, as standard output cannot be redirected here.
pub fn reserve_stdout() -> io::Result<Option<File>> {
    Ok(None)
}

/// Does nothing, as crashes are not caught here.
pub fn guard_terminal(_on: bool) {}

/// Does nothing, as crashes are not caught here.
pub fn restore_terminal() {}
