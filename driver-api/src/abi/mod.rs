//! The C ABI, from which `include/race.h` is generated.
//!
//! Structs only grow at the end, where zero means the old behaviour. One that is passed alone starts
//! with its size; one in an array is reached through the array's stride; one that is a member of
//! another never grows. Nothing is reordered, retyped or given a new meaning.

mod car;
mod controls;
mod dragster;
mod driver;
mod host;
mod setup;
mod situation;
mod track;

pub use car::*;
pub use controls::*;
pub use dragster::*;
pub use driver::*;
pub use host::*;
pub use setup::*;
pub use situation::*;
pub use track::*;

use std::ffi::c_void;

/// An array elsewhere in memory. Item `i` is `i * stride` bytes after `items`.
#[repr(C)]
#[cfg_attr(feature = "layout", derive(abi_stable::StableAbi))]
#[derive(Clone, Copy, Debug)]
pub struct List {
    /// The first item; may be null if there is none.
    pub items: *const c_void,
    /// The number of items.
    pub count: u32,
    /// Bytes from one item to the next.
    pub stride: u32,
}

/// An array that follows a situation in memory. Item `i` is `offset + i * stride` bytes after the
/// start of the situation, so it cannot be reached from a copy of the situation.
#[repr(C)]
#[cfg_attr(feature = "layout", derive(abi_stable::StableAbi))]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Span {
    /// The number of items.
    pub count: u32,
    /// Bytes from one item to the next.
    pub stride: u32,
    /// Bytes from the start of the situation to the first item.
    pub offset: u64,
}
