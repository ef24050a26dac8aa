//! What keeps a race from starting, and what puts a driver out of one.

use crate::platform;
use race_formats::FileError;
use race_formats::file::describe;
use race_formats::text::printable;
use race_sim::Reason;
use serde::{Deserialize, Serialize};
use std::fmt::Display;
use std::io;

/// Why drivers could not be entered or started. It shows as text that is safe for a terminal.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Error {
    /// No driver has that name.
    #[error("{}", printable(.0))]
    Unknown(String),
    /// A parameter is not declared, or its value is not allowed.
    #[error("{}", printable(.0))]
    Parameter(String),
    /// A library or another file is at fault.
    #[error(transparent)]
    File(FileError),
    /// A driver cannot take part in this race.
    #[error("`{}` {}", printable(.driver), printable(.cause))]
    Unfit {
        /// Its name.
        driver: String,
        /// The rest of the sentence.
        cause: String,
    },
    /// Drivers have declined to take part in this race. There is at least one, and they are in grid
    /// order.
    #[error("{}", .0[0])]
    Refused(Vec<Refusal>),
    /// The host or the machine has failed, through no fault of any driver. Nothing that was under way
    /// has a result.
    #[error("{}", printable(.0))]
    Host(String),
    /// This machine or program has no means to confine drivers.
    #[error(
        "native drivers cannot be confined here: {}. A WebAssembly module, from `race drivers build \
         --wasm`, is confined everywhere. To run a library that you trust, add --trust or set RACE_TRUST=1",
        printable(.0)
    )]
    Confinement(String),
}

impl Error {
    /// Whether the fault is in how the command was written.
    pub fn is_usage(&self) -> bool {
        matches!(self, Error::Parameter(_))
    }

    /// The failure of a call to the system. `what` says what could not be done.
    pub(crate) fn host(what: impl Display, error: &io::Error) -> Error {
        Error::Host(format!("{what}: {}{}", describe(error), advice(error)))
    }
}

/// If a limit on the process may be the cause of an error, a clause that says how to raise it.
fn advice(error: &io::Error) -> String {
    platform::limit_advice(error).map(|advice| format!("; {advice}")).unwrap_or_default()
}

impl From<FileError> for Error {
    fn from(error: FileError) -> Error {
        match error.machine_failure() {
            Some(cause) => Error::Host(format!("{error}{}", advice(&cause))),
            None => Error::File(error),
        }
    }
}

/// A driver's refusal to take part in a race.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("`{}` will not race: {}", printable(.driver), printable(.cause))]
pub struct Refusal {
    /// The index of its car.
    pub car: usize,
    /// Its name in the race.
    pub driver: String,
    /// The reason that it gives.
    pub cause: String,
}

/// The loss of a worker that several races shared.
#[derive(Clone, Copy, Debug)]
pub struct WorkerFailure {
    /// The race whose car the worker says that it was driving. A worker can lie.
    pub suspect: Option<usize>,
    /// Whether the cause may be that too many instances shared one budget.
    pub over_budget: bool,
}

/// A way in which a call to a driver fails.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Failure {
    /// A signal, a panic, an exit or a status of failure.
    Crashed,
    /// It used up a time budget.
    Timeout,
    /// It used up its memory.
    Memory,
    /// It flooded its output or scratch folder, or garbled a reply.
    BadOutput,
    /// Its `create` declined to take part.
    Refused,
    /// The host or the machine failed, and not the driver. It must never count against the driver.
    Host,
}

impl Failure {
    /// Why its car retires; nothing if the driver is not at fault.
    pub fn reason(self) -> Option<Reason> {
        match self {
            Failure::Crashed | Failure::Refused => Some(Reason::Crashed),
            Failure::Timeout => Some(Reason::Timeout),
            Failure::Memory => Some(Reason::Memory),
            Failure::BadOutput => Some(Reason::BadOutput),
            Failure::Host => None,
        }
    }
}

/// A failure of a car's driver in a race.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CarFailure {
    /// The index of the car.
    pub car: usize,
    /// The kind.
    pub failure: Failure,
    /// How many ticks had begun: 0 before the start.
    pub ticks: u64,
}

/// Why a call to a driver failed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{detail}")]
pub struct Fault {
    /// The kind.
    pub failure: Failure,
    /// What happened, as one line that is safe for a terminal.
    pub detail: String,
}

impl Fault {
    /// A fault whose detail is made short and printable.
    pub fn new(failure: Failure, detail: impl AsRef<str>) -> Fault {
        Fault { failure, detail: line(detail.as_ref(), 600) }
    }

    /// A fault of the kind [`Failure::Crashed`].
    pub fn crashed(detail: impl AsRef<str>) -> Fault {
        Fault::new(Failure::Crashed, detail)
    }

    /// The fault itself if it is the driver's, and otherwise the error that must stop the job.
    pub fn of_driver(self) -> Result<Fault, Error> {
        match self.failure {
            Failure::Host => Err(Error::Host(self.detail)),
            _ => Ok(self),
        }
    }
}

/// An error that comes up during a call is never the fault of the driver that is called.
impl From<Error> for Fault {
    fn from(error: Error) -> Fault {
        Fault::new(Failure::Host, error.to_string())
    }
}

/// A driver's text as one printable line of at most `limit` characters. Doing it twice changes
/// nothing, so the host can repeat what a worker should have done.
pub(crate) fn line(text: &str, limit: usize) -> String {
    let start: String = text.trim_end().chars().take(limit).collect();
    let cut: String = printable(&start.replace('\t', " ")).chars().take(limit).collect();
    cut.trim_end().into()
}
