//! The functions that a copy of a driver gets in place of the C library's, so that it shares no
//! state with other copies.

use super::guard;
use super::libc_random::LibcRandom;
use super::thread_destructor::{Destructor, ThreadDestructor};
use std::ffi::{c_int, c_long, c_uint, c_void};

/// The address of our replacement for a function of the C or C++ library, if there is one.
pub(super) fn replacement(name: &[u8]) -> Option<*const ()> {
    Some(match name {
        b"rand" => rand as *const (),
        b"random" => random as *const (),
        b"srand" | b"srandom" => srand as *const (),
        b"drand48" => drand48 as *const (),
        b"lrand48" => lrand48 as *const (),
        b"mrand48" => mrand48 as *const (),
        b"srand48" => srand48 as *const (),
        b"__cxa_thread_atexit" | b"__cxa_thread_atexit_impl" => at_thread_exit as *const (),
        b"pthread_key_create" => create_key as *const (),
        _ => return None,
    })
}

extern "C" fn rand() -> c_int {
    guard::with_random(LibcRandom::next_rand) as c_int
}

extern "C" fn random() -> c_long {
    rand().into()
}

extern "C" fn srand(seed: c_uint) {
    guard::with_random(|random| random.seed(seed));
}

extern "C" fn drand48() -> f64 {
    guard::with_random(LibcRandom::next_rand48) as f64 / (1u64 << 48) as f64
}

extern "C" fn lrand48() -> c_long {
    (guard::with_random(LibcRandom::next_rand48) >> 17) as c_long
}

extern "C" fn mrand48() -> c_long {
    ((guard::with_random(LibcRandom::next_rand48) >> 16) as i32).into()
}

extern "C" fn srand48(seed: c_long) {
    guard::with_random(|random| random.wide = u64::from(seed as u32) << 16 | 0x330e);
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
            guard::keep(|| ThreadDestructor::Key(*key));
        }
        status
    }
}

#[cfg(all(test, target_env = "gnu"))]
mod tests {
    use super::*;

    #[test]
    fn the_sequences_are_the_c_librarys() {
        for seed in [0, 1, 42, u32::MAX] {
            // SAFETY: no other test uses the C library's generators.
            unsafe {
                srand(seed);
                srand48(seed.into());
                libc::srand(seed);
                libc::srand48(seed.into());
                for _ in 0..100 {
                    assert_eq!((rand(), drand48()), (libc::rand(), libc::drand48()));
                    assert_eq!((lrand48(), mrand48()), (libc::lrand48(), libc::mrand48()));
                }
            }
        }
    }
}
