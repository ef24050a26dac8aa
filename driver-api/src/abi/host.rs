//! The services that the host offers a driver.

use std::ffi::{c_char, c_void};

/// Kind of shape: a line from (`x`, `y`) to (`x2`, `y2`).
pub const SHAPE_LINE: u32 = 0;
/// Kind of shape: a circle about (`x`, `y`) with radius `value`, m.
pub const SHAPE_CIRCLE: u32 = 1;
/// Kind of shape: `text` at (`x`, `y`).
pub const SHAPE_TEXT: u32 = 2;
/// Kind of shape: this tick's `value` of the quantity named `text`, for a chart.
pub const SHAPE_PLOT: u32 = 3;

/// A piece of debug drawing, in world coordinates.
#[repr(C)]
#[cfg_attr(feature = "layout", derive(abi_stable::StableAbi))]
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    /// The size of this struct, bytes.
    pub size: u32,
    /// One of the `SHAPE_` kinds.
    pub kind: u32,
    /// The name of the layer, by which the viewer switches shapes on and off.
    pub layer: *const c_char,
    /// The text or the name of the plotted quantity; else may be null.
    pub text: *const c_char,
    /// Position, m.
    pub x: f64,
    /// Position, m.
    pub y: f64,
    /// The other end of a line, m.
    pub x2: f64,
    /// The other end of a line, m.
    pub y2: f64,
    /// A circle's radius, m, or the plotted value.
    pub value: f64,
    /// 0xRRGGBB; 0 is the car's colour.
    pub colour: u32,
    /// 1 keeps the shape for the rest of the race; 0 shows it for this tick.
    pub lasting: u32,
}

/// The host's services to one car. Call them only from within a call by the host, with `context`
/// as the first argument. Text is UTF-8 and ends in a zero byte; the host copies what it keeps.
#[repr(C)]
#[cfg_attr(feature = "layout", derive(abi_stable::StableAbi))]
#[derive(Clone, Copy, Debug)]
pub struct Host {
    /// The size of this struct, bytes.
    pub size: u32,
    /// 1 if somebody watches or records debug drawing, else 0. It must not change how you drive.
    pub watching: u32,
    /// Stands for this car.
    pub context: *mut c_void,
    /// Shows a line with the driver's name and the tick. The host caps how much it shows.
    pub log: unsafe extern "C" fn(context: *mut c_void, text: *const c_char),
    /// Gives the reason for the `FAILED` or `REFUSED` that is about to be returned.
    pub explain: unsafe extern "C" fn(context: *mut c_void, text: *const c_char),
    /// Draws a shape. Does nothing unless `watching`.
    pub draw: unsafe extern "C" fn(context: *mut c_void, shape: *const Shape),
    /// Returns the contents of a data file that travels with the driver, or of a file parameter, and
    /// writes their length in bytes to `length`. Null if there is none. They last until `destroy`
    /// returns, and a zero byte follows them.
    pub read_data: unsafe extern "C" fn(
        context: *mut c_void,
        name: *const c_char,
        length: *mut u64,
    ) -> *const u8,
    /// Like `read_data`, for what the driver stored under `key` in an earlier race.
    pub recall: unsafe extern "C" fn(
        context: *mut c_void,
        key: *const c_char,
        length: *mut u64,
    ) -> *const u8,
    /// Keeps `length` bytes for later races. Returns `FAILED` if the user named no folder for that,
    /// if the key is not letters, digits, `_`, `-` and `.`, or if there is too much; else `OK`.
    pub store: unsafe extern "C" fn(
        context: *mut c_void,
        key: *const c_char,
        bytes: *const u8,
        length: u64,
    ) -> i32,
}
