//! A loaded copy of a driver's library.

use super::guard::Guard;
use super::table::Table;
use crate::{Info, linux};
use libloading::os::unix::{Library as Handle, RTLD_LOCAL, RTLD_NOW};
use race_api::abi;
use race_formats::file::describe;
use std::error::Error as _;
use std::fs::File;

/// A library's bytes as a file of their own in memory, which the loader takes for a new library.
pub(crate) struct Image {
    file: File,
    path: String,
}

impl Image {
    pub fn new(name: &str, bytes: &[u8]) -> Result<Image, String> {
        let file = linux::sealed_file(name, bytes)
            .map_err(|error| format!("cannot be copied: {}", describe(&error)))?;
        Ok(Image { path: linux::fresh_path(&file), file })
    }
}

pub(crate) struct Library {
    pub(super) table: Table,
    /// None for a stock library, which needs none.
    guard: Option<Guard>,
    handle: Option<Handle>,
    _for_debugger: Option<File>,
}

impl Library {
    /// Runs the library's constructors and reads its table. `suspect` is the name to blame for a
    /// crash; a stock library has none. An error is the end of a sentence about the library's file.
    pub fn load(image: Image, suspect: Option<&str>, debug: bool) -> Result<Library, String> {
        if suspect.is_some() && !linux::is_confined() {
            Guard::watch_for_crashes();
        }
        let guard = suspect.map(Guard::new);
        // SAFETY: the user trusts this library, or this process is confined.
        let (handle, table) = guarded(guard.as_ref(), || unsafe { open(&image.path) })?;
        let _for_debugger = debug.then_some(image.file);
        Ok(Library { table, guard, handle: Some(handle), _for_debugger })
    }

    pub fn info(&self) -> &Info {
        &self.table.info
    }

    pub(super) fn is_stock(&self) -> bool {
        self.guard.is_none()
    }

    /// Runs a call into the library.
    #[inline]
    pub(super) fn call<T>(&self, code: impl FnOnce() -> T) -> T {
        guarded(self.guard.as_ref(), code)
    }
}

impl Drop for Library {
    fn drop(&mut self) {
        while let Some(leftover) = self.guard.as_ref().and_then(Guard::take_leftover) {
            // SAFETY: the library is loaded, and each instance would have kept it from being dropped.
            self.call(|| unsafe { leftover.clear() });
        }
        let handle = self.handle.take();
        self.call(|| drop(handle));
    }
}

#[inline]
fn guarded<T>(guard: Option<&Guard>, code: impl FnOnce() -> T) -> T {
    match guard {
        Some(guard) => guard.call(code),
        None => code(),
    }
}

/// # Safety
/// The library's code gets the run of this process.
unsafe fn open(path: &str) -> Result<(Handle, Table), String> {
    // SAFETY: the caller accepts the constructors. The ABI fixes the type of the entry function.
    unsafe {
        let handle = Handle::open(Some(path), RTLD_NOW | RTLD_LOCAL).map_err(|error| {
            let words = error.source().map_or_else(|| error.to_string(), ToString::to_string);
            format!("cannot be loaded: {}", words.replace(&format!("{path}: "), ""))
        })?;
        let entry =
            handle.get::<unsafe extern "C" fn() -> *const abi::Driver>(c"race_driver_entry");
        let entry = entry.map_err(|_| {
            "is a library but no driver: it lacks the entry symbol `race_driver_entry`".to_owned()
        })?;
        let table = Table::read(entry())?;
        Ok((handle, table))
    }
}
