//! All that is specific to an operating system or a processor.
//!
//! `unix` and `windows` give the same names for signals, the terminal and files. `linux` and
//! `unconfined` give the same names for loading libraries, and only `linux` has a `sandbox`.
#![allow(unsafe_code)]

mod float_mode;
mod guard;

#[cfg(target_os = "linux")]
mod linux;
#[cfg(not(target_os = "linux"))]
mod unconfined;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

#[cfg(target_os = "linux")]
use linux as loader;
#[cfg(target_os = "linux")]
pub(crate) use linux::{Statics, sandbox, swappable_statics};
#[cfg(not(target_os = "linux"))]
use unconfined as loader;
#[cfg(unix)]
use unix as family;
#[cfg(windows)]
use windows as family;

pub(crate) use family::{
    TEMP_VARIABLE, claim_folder, is_unclaimed, link_file, no_memory, private_folder, thread_time,
};
pub use family::{die_of, guard_terminal, on_termination, reserve_stdout, restore_terminal};
pub(crate) use float_mode::FloatMode;
pub(crate) use guard::Guard;
pub(crate) use loader::{
    Image, WorkingFolder, bundles_libraries, check_library, free_space, imported_functions,
    is_own_limit, limit_advice, without_unwinding,
};
pub use loader::{can_confine, has_desktop};

use etcetera::BaseStrategy;
use std::path::PathBuf;

/// What makes a terminal show plain text, its main screen and its cursor again.
const NORMAL_SCREEN: &[u8] = b"\x1b[0m\x1b[?1049l\x1b[?25h";

/// The folder in which programs keep the user's data.
pub(crate) fn user_data_folder() -> Option<PathBuf> {
    etcetera::base_strategy::choose_native_strategy().ok().map(|folders| folders.data_dir())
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
