//! A loaded copy of a driver's library.

use super::table::Table;
use crate::platform::{self, Guard, Image};
use crate::{Error, Fault, Info};
use race_api::abi;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError, Weak};

pub(super) const ENTRY: &str = "race_driver_entry";

/// An open library with its image, if that must be kept.
pub(super) type Handle = (libloading::Library, Option<Image>);

pub(crate) struct Library {
    pub(super) table: Table,
    /// None for a stock library, which needs none.
    pub(super) guard: Option<Guard>,
    handle: Option<Arc<Handle>>,
}

impl Library {
    /// Runs the library's constructors and reads its table. A crash is reported under `name`. Unless a
    /// fault is the host's, its detail is the end of a sentence about the library's file.
    pub fn load(image: Image, name: &str, debug: bool) -> Result<Library, Fault> {
        let guard = Guard::new(name);
        // SAFETY: the user trusts this library, or this process is confined.
        let handle = platform::without_unwinding(|| guard.call(|| unsafe { image.open(debug) }))?;
        Library::guarded(Arc::new(handle), guard)
    }

    /// Reads the table of a library that is open.
    pub(super) fn guarded(handle: Arc<Handle>, guard: Guard) -> Result<Library, Fault> {
        // SAFETY: whoever opened it has accepted its code.
        let read = || guard.call(|| unsafe { read_table(&handle.0, ENTRY) });
        match platform::without_unwinding(read) {
            Ok(table) => Ok(Library { table, guard: Some(guard), handle: Some(handle) }),
            Err(cause) => {
                platform::without_unwinding(|| guard.call(|| drop(handle)));
                Err(Fault::crashed(cause))
            }
        }
    }

    /// The library of a stock driver. The drivers of one library share one copy of it, and so the
    /// lines that it has planned.
    pub fn stock(driver: &str, debug: bool) -> Result<Library, Fault> {
        static OPEN: Mutex<BTreeMap<&str, Weak<Handle>>> = Mutex::new(BTreeMap::new());
        let stock = race_stock::Library::of(driver).expect("it is among the stock drivers");
        let mut open = OPEN.lock().unwrap_or_else(PoisonError::into_inner);
        let handle = match open.get(stock.name).and_then(Weak::upgrade) {
            Some(handle) => handle,
            None => Arc::new(open_stock(stock, debug)?),
        };
        open.insert(stock.name, Arc::downgrade(&handle));
        let entry = stock.own_entry(driver);
        // SAFETY: the code is our own.
        let table = unsafe { read_table(&handle.0, entry.as_deref().unwrap_or(ENTRY)) };
        Ok(Library { table: table.map_err(Fault::crashed)?, guard: None, handle: Some(handle) })
    }

    pub fn info(&self) -> &Info {
        &self.table.info
    }

    pub(super) fn is_stock(&self) -> bool {
        self.guard.is_none()
    }

    /// Whether both are drivers of one open library.
    pub(super) fn shares_code(&self, other: &Library) -> bool {
        self.handle.as_ref().map(Arc::as_ptr) == other.handle.as_ref().map(Arc::as_ptr)
    }

    /// Runs a call into the library.
    #[inline]
    pub(super) fn call<T>(&self, code: impl FnOnce() -> T) -> T {
        match &self.guard {
            Some(guard) => guard.call(code),
            None => code(),
        }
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

fn open_stock(stock: &race_stock::Library, debug: bool) -> Result<Handle, Fault> {
    let file = stock.file();
    let Some(path) = file.path else {
        // SAFETY: the code is our own.
        return unsafe { Image::plain(stock.name, file.bytes)?.open(debug) };
    };
    // SAFETY: the code is our own, as the build left it.
    let library = unsafe { libloading::Library::new(path) };
    let missing = |error| Error::Host(format!("a build for profiling needs {path}: {error}"));
    Ok((library.map_err(missing)?, None))
}

/// # Safety
/// The library's code runs in this process.
unsafe fn read_table(library: &libloading::Library, entry: &str) -> Result<Table, String> {
    // SAFETY: the caller accepts the library's code. The ABI fixes the type of the entry function.
    unsafe {
        let entry = library.get::<unsafe extern "C" fn() -> *const abi::Driver>(entry);
        let entry = entry.map_err(|_| {
            format!("is a library but no driver: it lacks the entry symbol `{ENTRY}`")
        })?;
        Table::read(entry())
    }
}
