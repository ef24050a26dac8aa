//! What a library asks to have done when a thread ends, done instead when its copy is unloaded.
//!
//! Left to the C library, a thread-local's destructor would keep every copy loaded, race after race,
//! and a thread key's would be called after its code had gone.

use std::ffi::c_void;

pub(super) type Destructor = unsafe extern "C" fn(*mut c_void);

pub(super) enum ThreadDestructor {
    /// A destructor, the address of its object, and the thread that owns that.
    Local(Destructor, usize, std::thread::ThreadId),
    Key(libc::pthread_key_t),
}

impl ThreadDestructor {
    /// An object of another thread cannot be destroyed from this one, so its memory leaks.
    ///
    /// # Safety
    /// The library must still be loaded, and have no instance.
    pub unsafe fn run(self) {
        // SAFETY: the library registered these, and this thread's objects are still there.
        unsafe {
            match self {
                ThreadDestructor::Local(destroy, object, owner)
                    if owner == std::thread::current().id() =>
                {
                    destroy(std::ptr::with_exposed_provenance_mut(object));
                }
                ThreadDestructor::Local(..) => {}
                ThreadDestructor::Key(key) => _ = libc::pthread_key_delete(key),
            }
        }
    }
}
