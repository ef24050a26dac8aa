//! What keeps a race from starting, and what puts a driver out of one.

use race_formats::FileError;
use race_formats::text::printable;
use race_sim::Reason;
use serde::{Deserialize, Serialize};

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
    File(#[from] FileError),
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
    /// This machine or program cannot confine drivers.
    #[error(
        "drivers cannot be confined here: {}; if you trust them, run them with --trust",
        printable(.0)
    )]
    Confinement(String),
}

impl Error {
    /// Whether the fault is in how the command was written.
    pub fn is_usage(&self) -> bool {
        matches!(self, Error::Parameter(_))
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

/// A way in which a driver fails.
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
}

impl From<Failure> for Reason {
    fn from(failure: Failure) -> Reason {
        match failure {
            Failure::Crashed | Failure::Refused => Reason::Crashed,
            Failure::Timeout => Reason::Timeout,
            Failure::Memory => Reason::Memory,
            Failure::BadOutput => Reason::BadOutput,
        }
    }
}

/// A driver's failure.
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

    /// The fault of a library that loaded once, but not for this car.
    pub(crate) fn unloadable(cause: String) -> Fault {
        Fault::crashed(format!("its library {cause}"))
    }
}

/// A driver's text as one printable line of at most `limit` characters. Doing it twice changes
/// nothing, so the host can repeat what a worker should have done.
pub(crate) fn line(text: &str, limit: usize) -> String {
    let start: String = text.trim_end().chars().take(limit).collect();
    let cut: String = printable(&start.replace('\t', " ")).chars().take(limit).collect();
    cut.trim_end().into()
}
