//! Loading libraries on Windows and macOS, where there is no sandbox.

mod image;
mod inspect;

pub(crate) use image::Image;
pub(crate) use inspect::{check_library, imported_functions};

use crate::Error;
use crate::scratch::Folders;
use std::fs::File;
use std::io;
use std::path::Path;

/// The end of the message about a trusted driver's crash.
pub(super) const CRASH_REMEDY: &str = "; built with `race drivers build --wasm`, only its car \
    would retire, and the result would give the tick and the function\n";

/// Whether this machine can confine a native library.
pub fn can_confine() -> bool {
    false
}

/// Whether this process is a confined worker.
pub(super) fn is_confined() -> bool {
    false
}

/// Whether a browser's window could be shown.
pub fn has_desktop() -> bool {
    std::env::var_os("SSH_CONNECTION").is_none()
}

/// The host keeps no state of the C library for a copy here, so copies share `rand`, for one.
pub(super) struct CopyState;

impl CopyState {
    pub fn new() -> CopyState {
        CopyState
    }

    #[inline]
    pub fn call<T>(&self, code: impl FnOnce() -> T) -> T {
        code()
    }

    /// # Safety
    /// As on Linux, the library must still be loaded, and have no instance.
    pub unsafe fn run_destructors(&self) {}
}

/// Threads share one working folder here, so no car can have its own.
pub(crate) enum WorkingFolder {}

impl WorkingFolder {
    /// Whether a car can have one.
    pub const EXISTS: bool = false;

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

/// Only workers need to know that.
pub(crate) fn bundles_libraries(_bytes: &[u8], _data: &Path) -> Result<bool, Error> {
    Ok(false)
}

/// Runs `work`. An exception from a driver is not stopped here.
pub(crate) fn without_unwinding<T>(work: impl FnOnce() -> T) -> T {
    work()
}

/// Gives nothing, as only workers come near the limits on a process.
pub(crate) fn limit_advice(_error: &io::Error) -> Option<String> {
    None
}

/// No process has limits of a driver's own here.
pub(crate) fn is_own_limit(_error: &io::Error) -> bool {
    false
}

/// How much more can be written in a folder, bytes.
pub(crate) fn free_space(folder: &Path) -> io::Result<u64> {
    fs4::available_space(folder)
}
