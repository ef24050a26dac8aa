//! A loaded copy of a driver's library.

use super::table::Table;
use crate::platform::{self, Guard, Image};
use crate::{Fault, Info};
use race_api::abi;

pub(crate) struct Library {
    pub(super) table: Table,
    /// None for a stock library, which needs none.
    guard: Option<Guard>,
    /// With its image, if that must be kept.
    handle: Option<(libloading::Library, Option<Image>)>,
}

impl Library {
    /// Runs the library's constructors and reads its table. A crash is reported under `name`; a stock
    /// library has none. Unless a fault is the host's, its detail is the end of a sentence about
    /// the library's file.
    pub fn load(image: Image, name: Option<&str>, debug: bool) -> Result<Library, Fault> {
        let guard = name.map(Guard::new);
        let open = || {
            // SAFETY: the user trusts this library, or this process is confined.
            unsafe {
                let handle = image.open(debug)?;
                read_table(&handle.0).map(|table| (handle, table)).map_err(Fault::crashed)
            }
        };
        let (handle, table) = platform::without_unwinding(|| guarded(guard.as_ref(), open))?;
        Ok(Library { table, guard, handle: Some(handle) })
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
        if let Some(guard) = &self.guard {
            // SAFETY: the library is loaded, and each instance would have kept it from being dropped.
            unsafe { guard.prepare_to_unload() };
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
/// The library's code runs in this process.
unsafe fn read_table(library: &libloading::Library) -> Result<Table, String> {
    // SAFETY: the caller accepts the library's code. The ABI fixes the type of the entry function.
    unsafe {
        let entry =
            library.get::<unsafe extern "C" fn() -> *const abi::Driver>(c"race_driver_entry");
        let entry = entry.map_err(|_| {
            "is a library but no driver: it lacks the entry symbol `race_driver_entry`".to_owned()
        })?;
        Table::read(entry())
    }
}
