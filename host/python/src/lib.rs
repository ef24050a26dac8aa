//! `race_sim._native`: the half of the Python package that must be fast, or must share its code with
//! the command line. Defaults, types and documentation are in the Python half, `race_sim/`.

mod cockpit;
mod env;
mod field;
mod policy;
mod replay;
mod season;
mod session;
mod track;

use pyo3::exceptions::{PyUserWarning, PyValueError};
use pyo3::prelude::*;
use std::fmt::Display;
use std::sync::{Mutex, MutexGuard, PoisonError};

pyo3::create_exception!(
    race_sim,
    RaceError,
    PyValueError,
    "A track, car, driver, file or action is at fault."
);

fn error(cause: impl Display) -> PyErr {
    RaceError::new_err(cause.to_string())
}

/// Raises each as a Python warning.
fn warn(py: Python, warnings: impl IntoIterator<Item = impl Display>) -> PyResult<()> {
    warnings.into_iter().try_for_each(|warning| {
        let arguments = (warning.to_string(), py.get_type::<PyUserWarning>(), 3);
        py.import("warnings")?.call_method1("warn", arguments).map(drop)
    })
}

fn to_json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("plain data can be written as JSON")
}

fn from_json<T: serde::de::DeserializeOwned>(text: &str) -> PyResult<T> {
    serde_json::from_str(text).map_err(error)
}

/// Drivers may move between threads but not be shared by them, as Python's objects are.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Makes this process the confined worker of the one that started it.
#[pyfunction]
fn run_worker() {
    race_plugins::run_worker()
}

/// The number of cores that this process may use.
#[pyfunction]
fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        RaceError, cores,
        env::{Envs, Snapshot},
        field::Field,
        policy::{Policy, replay_demonstrations, widths},
        replay::{replay_page, replay_result, replay_telemetry},
        run_worker,
        season::{Season, SeasonFolder},
        session::Session,
        track::{Track, load_tracks},
    };
}
