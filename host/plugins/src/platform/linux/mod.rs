//! Linux, which loads libraries from memory and can confine them.

mod bundled;
mod copy_state;
mod dynamic;
mod elf;
mod files;
mod image;
mod libc_overrides;
mod libc_random;
mod limits;
pub(crate) mod sandbox;
mod statics;
mod thread_destructor;
mod unwinding;

pub(crate) use bundled::bundles_libraries;
pub(super) use copy_state::CopyState;
pub(crate) use elf::{check_library, imported_functions};
pub(crate) use files::{WorkingFolder, free_space};
pub(crate) use image::Image;
pub(crate) use limits::{is_own_limit, limit_advice};
pub(super) use sandbox::is_confined;
pub(crate) use statics::{Statics, swappable_statics};
pub(crate) use unwinding::without_unwinding;

use super::unix::checked;
use std::env;

/// The end of the message about a trusted driver's crash.
pub(super) const CRASH_REMEDY: &str = "; without --trust or --debug only its car would retire, \
    and the result would give the tick and the function\n";

/// Whether this machine can confine a native library.
pub fn can_confine() -> bool {
    sandbox::check_support().is_ok()
}

/// Whether a browser's window could be shown.
pub fn has_desktop() -> bool {
    let is_set = |name| env::var_os(name).is_some_and(|value| !value.is_empty());
    is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")
}
