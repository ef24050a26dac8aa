//! A library whose copies share its code, and differ only in their statics.

use super::library::{ENTRY, Handle, Library};
use crate::Fault;
use crate::platform::{self, Guard, Image, Statics};
use std::ffi::c_void;
use std::ops::Range;
use std::sync::Arc;

pub(crate) struct SharedCode {
    handle: Arc<Handle>,
    /// As the loader left them.
    statics: Statics,
}

impl SharedCode {
    /// Loads an image for the rest of the process. `statics` is what
    /// [`swappable_statics`](platform::swappable_statics) gives for it.
    pub fn load(image: Image, statics: Range<u64>) -> Result<SharedCode, Fault> {
        // SAFETY: this process is confined.
        let handle = Arc::new(platform::without_unwinding(|| unsafe { image.open(false) })?);
        std::mem::forget(handle.clone());
        // SAFETY: the symbol's address is only looked up, and the library now stays loaded.
        let statics = unsafe {
            let entry = handle.0.get::<*const c_void>(ENTRY).ok();
            entry.and_then(|entry| Statics::of(*entry, statics))
        };
        let statics = statics.ok_or_else(|| Fault::crashed("has lost its entry symbol"))?;
        Ok(SharedCode { handle, statics })
    }

    /// One more copy, as if it had just been loaded.
    pub fn copy(&self, name: &str) -> Result<Library, Fault> {
        Library::guarded(self.handle.clone(), Guard::new(name).with_statics(self.statics.clone()))
    }
}
