//! The functions that a copy of a driver gets in place of the C library's, so that it shares no
//! state with other copies.

use super::copy_state;
use super::thread_destructor::{Destructor, ThreadDestructor};
use std::ffi::{c_int, c_void};

/// The address of our replacement for a function of the C or C++ library, if there is one.
pub(super) fn replacement(name: &[u8]) -> Option<*const ()> {
    Some(match name {
        b"__cxa_thread_atexit" | b"__cxa_thread_atexit_impl" => at_thread_exit as *const (),
        b"pthread_key_create" => create_key as *const (),
        _ => return super::libc_random::replacement(name),
    })
}

unsafe extern "C" fn at_thread_exit(
    destroy: Destructor,
    object: *mut c_void,
    library: *mut c_void,
) -> c_int {
    unsafe extern "C" {
        fn __cxa_thread_atexit_impl(_: Destructor, _: *mut c_void, _: *mut c_void) -> c_int;
    }
    let local = || {
        ThreadDestructor::Local(destroy, object.expose_provenance(), std::thread::current().id())
    };
    match copy_state::keep(local) {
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
            copy_state::keep(|| ThreadDestructor::Key(*key));
        }
        status
    }
}
