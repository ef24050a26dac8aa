//! What a library asks to have done when a thread ends, done instead when its copy is unloaded.
//!
//! Left to the C library, a thread-local's destructor would keep every copy loaded, race after race,
//! and a thread key's would be called after its code had gone.

use super::guard;
use std::ffi::{c_int, c_void};

type Destructor = unsafe extern "C" fn(*mut c_void);

pub(super) enum Leftover {
    /// A destructor, the address of its object, and the thread that owns that.
    Local(Destructor, usize, std::thread::ThreadId),
    Key(libc::pthread_key_t),
}

impl Leftover {
    /// Another thread's object is out of reach, so what that owns is lost.
    ///
    /// # Safety
    /// The library must still be loaded, and have no instance.
    pub unsafe fn clear(self) {
        // SAFETY: the library registered these, and this thread's objects are still there.
        unsafe {
            match self {
                Leftover::Local(destroy, object, owner) if owner == std::thread::current().id() => {
                    destroy(std::ptr::with_exposed_provenance_mut(object));
                }
                Leftover::Local(..) => {}
                Leftover::Key(key) => _ = libc::pthread_key_delete(key),
            }
        }
    }
}

/// The address of what stands in for a function of the C or C++ library, if anything does.
pub(super) fn stand_in(name: &[u8]) -> Option<*const ()> {
    match name {
        b"__cxa_thread_atexit" | b"__cxa_thread_atexit_impl" => Some(at_thread_exit as *const ()),
        b"pthread_key_create" => Some(create_key as *const ()),
        _ => None,
    }
}

unsafe extern "C" fn at_thread_exit(
    destroy: Destructor,
    object: *mut c_void,
    library: *mut c_void,
) -> c_int {
    unsafe extern "C" {
        fn __cxa_thread_atexit_impl(_: Destructor, _: *mut c_void, _: *mut c_void) -> c_int;
    }
    let local =
        || Leftover::Local(destroy, object.expose_provenance(), std::thread::current().id());
    match guard::keep(local) {
        true => 0,
        // SAFETY: the library's own call is passed on, from a thread that it started itself.
        false => unsafe { __cxa_thread_atexit_impl(destroy, object, library) },
    }
}

unsafe extern "C" fn create_key(
    key: *mut libc::pthread_key_t,
    destroy: Option<Destructor>,
) -> c_int {
    // SAFETY: the library's own call is passed on, and sets the key if it succeeds.
    unsafe {
        let status = libc::pthread_key_create(key, destroy);
        if status == 0 {
            guard::keep(|| Leftover::Key(*key));
        }
        status
    }
}
