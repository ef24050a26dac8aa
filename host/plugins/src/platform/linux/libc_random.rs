//! The C library's random numbers, with a state for each copy of a driver.
//!
//! The C library has one state for a whole process, so a car's numbers would depend on the cars and
//! races that run beside it. Each function here calls glibc's reentrant form of itself, on the state
//! of the copy that this thread is in. The sequences are those of a fresh process.

use super::copy_state::with_random;
use std::ffi::{c_char, c_int, c_long, c_uint, c_ushort};
use std::ptr::null_mut;

/// The address of our replacement for one of the C library's generators, if `name` is one.
pub(super) fn replacement(name: &[u8]) -> Option<*const ()> {
    Some(match name {
        b"rand" => rand as *const (),
        b"random" => random as *const (),
        b"srand" | b"srandom" => srandom as *const (),
        b"initstate" => initstate as *const (),
        b"setstate" => setstate as *const (),
        b"drand48" => drand48 as *const (),
        b"lrand48" => lrand48 as *const (),
        b"mrand48" => mrand48 as *const (),
        b"erand48" => erand48 as *const (),
        b"nrand48" => nrand48 as *const (),
        b"jrand48" => jrand48 as *const (),
        b"srand48" => srand48 as *const (),
        b"seed48" => seed48 as *const (),
        b"lcong48" => lcong48 as *const (),
        _ => return None,
    })
}

/// Room for glibc's `struct random_data`, which starts as zeros.
#[repr(C)]
#[derive(Default)]
struct RandomData([usize; 8]);

/// glibc's `struct drand48_data`, which starts as zeros.
#[repr(C)]
#[derive(Default)]
struct Rand48Data {
    value: [c_ushort; 3],
    /// What `seed48` replaced.
    old_value: [c_ushort; 3],
    addend: c_ushort,
    is_set_up: c_ushort,
    multiplier: u64,
}

unsafe extern "C" {
    fn random_r(data: *mut RandomData, result: *mut i32) -> c_int;
    fn srandom_r(seed: c_uint, data: *mut RandomData) -> c_int;
    fn initstate_r(seed: c_uint, table: *mut c_char, size: usize, data: *mut RandomData) -> c_int;
    fn setstate_r(table: *mut c_char, data: *mut RandomData) -> c_int;
    fn srand48_r(seed: c_long, data: *mut Rand48Data) -> c_int;
    fn seed48_r(seed: *mut c_ushort, data: *mut Rand48Data) -> c_int;
    fn lcong48_r(parameters: *mut c_ushort, data: *mut Rand48Data) -> c_int;
}

/// The states of the `random` and the `drand48` families.
#[derive(Default)]
pub(super) struct LibcRandom {
    data: RandomData,
    /// The table that `data` starts with, made at the first use.
    first_table: Vec<i32>,
    /// The address of the table in use, which may be the driver's own.
    table: usize,
    rand48: Rand48Data,
}

impl LibcRandom {
    fn data(&mut self) -> *mut RandomData {
        if self.first_table.is_empty() {
            self.first_table = vec![0; 32];
            let table = self.first_table.as_mut_ptr();
            self.table = table.expose_provenance();
            // SAFETY: the table has that size, and stays in place for as long as `data` lasts.
            unsafe { initstate_r(1, table.cast(), 128, &mut self.data) };
        }
        &mut self.data
    }

    /// Notes a change of table, and returns the earlier one; null if glibc's `status` is a failure.
    fn switched_to(&mut self, table: *mut c_char, status: c_int) -> *mut c_char {
        if status != 0 {
            return null_mut();
        }
        let earlier = std::mem::replace(&mut self.table, table.expose_provenance());
        std::ptr::with_exposed_provenance_mut(earlier)
    }
}

extern "C" fn rand() -> c_int {
    let mut result = 0;
    // SAFETY: the state has been set up.
    with_random(|state| unsafe { random_r(state.data(), &mut result) });
    result
}

extern "C" fn random() -> c_long {
    rand().into()
}

extern "C" fn srandom(seed: c_uint) {
    // SAFETY: the state has been set up.
    with_random(|state| unsafe { srandom_r(seed, state.data()) });
}

unsafe extern "C" fn initstate(seed: c_uint, table: *mut c_char, size: usize) -> *mut c_char {
    with_random(|state| {
        // SAFETY: the driver owes the same of `table` as it would to the C library.
        let status = unsafe { initstate_r(seed, table, size, state.data()) };
        state.switched_to(table, status)
    })
}

unsafe extern "C" fn setstate(table: *mut c_char) -> *mut c_char {
    with_random(|state| {
        // SAFETY: the driver owes the same of `table` as it would to the C library.
        let status = unsafe { setstate_r(table, state.data()) };
        state.switched_to(table, status)
    })
}

/// Defines generators of the `drand48` family. Some take the driver's own 48 bits.
macro_rules! rand48 {
    ($($name:ident($($own:ident)?) -> $kind:ty = $reentrant:ident;)*) => {$(
        unsafe extern "C" fn $name($($own: *mut c_ushort)?) -> $kind {
            unsafe extern "C" {
                fn $reentrant($($own: *mut c_ushort,)? _: *mut Rand48Data, _: *mut $kind) -> c_int;
            }
            let mut result = <$kind>::default();
            // SAFETY: the driver owes the same of any argument as it would to the C library.
            with_random(|state| unsafe { $reentrant($($own,)? &mut state.rand48, &mut result) });
            result
        }
    )*};
}

rand48! {
    drand48() -> f64 = drand48_r;
    lrand48() -> c_long = lrand48_r;
    mrand48() -> c_long = mrand48_r;
    erand48(own) -> f64 = erand48_r;
    nrand48(own) -> c_long = nrand48_r;
    jrand48(own) -> c_long = jrand48_r;
}

extern "C" fn srand48(seed: c_long) {
    // SAFETY: it writes only to the state.
    with_random(|state| unsafe { srand48_r(seed, &mut state.rand48) });
}

unsafe extern "C" fn seed48(seed: *mut c_ushort) -> *mut c_ushort {
    with_random(|state| {
        // SAFETY: the driver owes the same of `seed` as it would to the C library.
        unsafe { seed48_r(seed, &mut state.rand48) };
        state.rand48.old_value.as_mut_ptr()
    })
}

unsafe extern "C" fn lcong48(parameters: *mut c_ushort) {
    // SAFETY: the driver owes the same of `parameters` as it would to the C library.
    with_random(|state| unsafe { lcong48_r(parameters, &mut state.rand48) });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sequences_are_the_c_librarys() {
        for seed in [None, Some(0), Some(42), Some(u32::MAX)] {
            // SAFETY: no other test uses the C library's generators.
            unsafe {
                if let Some(seed) = seed {
                    srandom(seed);
                    srand48(seed.into());
                    libc::srand(seed);
                    libc::srand48(seed.into());
                }
                for _ in 0..100 {
                    assert_eq!((rand(), drand48()), (libc::rand(), libc::drand48()));
                    assert_eq!((lrand48(), mrand48()), (libc::lrand48(), libc::mrand48()));
                }
            }
        }
    }
}
