//! All that is specific to an operating system or a processor.
//!
//! Each system has one module here, and all of them give the same names. Only Linux's has a
//! `sandbox`. Any other system gets `portable`, as does Linux without the Cargo feature `linux`.
#![allow(unsafe_code)]

mod float_mode;

#[cfg(all(target_os = "linux", feature = "linux"))]
mod linux;
#[cfg(not(all(target_os = "linux", feature = "linux")))]
mod portable;

#[cfg(all(target_os = "linux", feature = "linux"))]
use linux as system;
#[cfg(all(target_os = "linux", feature = "linux"))]
pub(crate) use linux::sandbox;
#[cfg(not(all(target_os = "linux", feature = "linux")))]
use portable as system;

pub(crate) use system::{
    Guard, Image, WorkingFolder, bundles_libraries, check_format, free_space, imported_functions,
    is_own_limit, limit_advice, link_file, no_memory, private_folder, thread_time,
    without_unwinding,
};
pub use system::{
    die_of, guard_terminal, has_desktop, on_termination, reserve_stdout, restore_terminal,
};

use std::path::PathBuf;

/// The extension of a shared library's file, without the dot.
pub const LIBRARY_SUFFIX: &str = std::env::consts::DLL_EXTENSION;

/// The folder in which programs keep the user's data.
pub(crate) fn user_data_folder() -> Option<PathBuf> {
    directories::BaseDirs::new().map(|folders| folders.data_dir().into())
}

/// The result of `work`, and its CPU time without that of reading the clock, s. Noise can make a
/// short time negative. That is kept, so that the sum of many times is right.
pub(crate) fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let [_warm_up, first, second] = [(); 3].map(|()| thread_time());
    let result = work();
    (result, (thread_time() - second) - (second - first))
}

/// The loader's reason for not loading the file at `path`.
fn loader_message(error: &libloading::Error, path: &str) -> String {
    use std::error::Error as _;
    let words = error.source().map_or_else(|| error.to_string(), ToString::to_string);
    words.replace(&format!("{path}: "), "")
}
