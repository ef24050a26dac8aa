//! The table that a driver's library exports.

use super::{Controls, List, Setup, Situation};
use std::ffi::{c_char, c_void};

/// The version of the ABI described here. A host runs drivers of its own version and all before it.
/// It grows with each release that appends a field, so that no driver reads past an older host's structs.
pub const ABI_VERSION: u32 = 2;

/// Status: all is well.
pub const OK: i32 = 0;
/// Status: the driver cannot go on, and its car retires. Say why with the host's `explain`.
pub const FAILED: i32 = 1;
/// Status of `create`: the driver will not take part as it was asked to, say with a parameter that
/// does not fit the track. The race does not start. Say why with the host's `explain`.
pub const REFUSED: i32 = 2;

/// Flag: drives the point-mass car, with `alpha` and `vc`.
pub const DRIVES_POINT_MASS: u32 = 1;
/// Flag: drives cars with an engine, with pedals and a wheel.
pub const DRIVES_ENGINE_CAR: u32 = 2;
/// Flag: instances do not affect each other through global variables, even on different threads, so
/// one copy of the library serves all its cars. Without it each car gets a copy of its own.
pub const SHARES_LIBRARY: u32 = 4;
/// Flag: can drive on the situation alone, when limited visibility hides the track's segments.
pub const DRIVES_ON_SIGHT: u32 = 8;
/// Flag: reads the setup's `field`, which the host then keeps up to date.
pub const WATCHES_FIELD: u32 = 16;
/// Flag: never reads `nearby` or `dead_ahead`, so the host may save the work of filling them in.
pub const IGNORES_TRAFFIC: u32 = 32;

/// Kind of parameter: a number within a range.
pub const PARAMETER_NUMBER: u32 = 0;
/// Kind of parameter: any text, empty by default.
pub const PARAMETER_TEXT: u32 = 1;
/// Kind of parameter: a file that the user names. The driver gets its contents from the host's
/// `read_data`, under the name of the parameter.
pub const PARAMETER_FILE: u32 = 2;

/// A setting that the user may give as `-d driver:name=value`.
#[repr(C)]
#[cfg_attr(feature = "layout", derive(abi_stable::StableAbi))]
#[derive(Clone, Copy, Debug)]
pub struct Parameter {
    /// Letters, digits and underscores.
    pub name: *const c_char,
    /// What it does, with its unit; may be null.
    pub help: *const c_char,
    /// The value of a number that the user does not give.
    pub preset: f64,
    /// The least value of a number.
    pub min: f64,
    /// The greatest value of a number.
    pub max: f64,
    /// One of the `PARAMETER_` kinds.
    pub kind: u32,
    /// Leave zero.
    pub reserved: u32,
}

/// What a driver is and does. All text is UTF-8 and ends in a zero byte. The table and all that it
/// points to last as long as the library is loaded. No exception or panic may leave a function.
#[repr(C)]
#[cfg_attr(feature = "layout", derive(abi_stable::StableAbi))]
#[derive(Clone, Copy, Debug)]
pub struct Driver {
    /// The size of this struct, bytes.
    pub size: u32,
    /// The `ABI_VERSION` that the driver was built with.
    pub abi_version: u32,
    /// The name shown in results.
    pub name: *const c_char,
    /// Who wrote it; may be null.
    pub author: *const c_char,
    /// One line about it; may be null.
    pub description: *const c_char,
    /// The sum of the flags that apply, such as `DRIVES_POINT_MASS`.
    pub flags: u32,
    /// The car's colour as 0xRRGGBB; 0 lets the host choose.
    pub colour: u32,
    /// Its `Parameter`s.
    pub parameters: List,
    /// Called once for each car before the start; the place to plan. What it writes to `state` is
    /// passed to the other functions. `setup` and all that it points to last until `destroy`
    /// returns. Returns a status; unless that is `OK`, nothing more is called. May be null.
    pub create: Option<unsafe extern "C" fn(setup: *const Setup, state: *mut *mut c_void) -> i32>,
    /// Called every tick unless the car is parked in its pit or retired: on any thread, but never on
    /// two at once for one `state`. `controls` arrives zeroed but for its size. Both pointers expire
    /// on return. Returns a status. May be null only in a driver that drives no circuit car.
    pub drive: Option<
        unsafe extern "C" fn(
            state: *mut c_void,
            situation: *const Situation,
            controls: *mut Controls,
        ) -> i32,
    >,
    /// Called once for each car after the race. May be null.
    pub destroy: Option<unsafe extern "C" fn(state: *mut c_void)>,
    /// Returns the table of an optional ability, such as "race.dragster/1", or null. May be null.
    pub get_extension: Option<unsafe extern "C" fn(id: *const c_char) -> *const c_void>,
}
