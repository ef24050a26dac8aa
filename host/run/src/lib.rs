//! The one way to set up a race and run it.
//!
//! A [`Field`] is who races, in which car and under which rules. On a track it gives a [`Grid`],
//! which is plain data. A [`Run`] is that race under way, and shows each tick to an [`Observer`].
//! A [`BatchRunner`] runs many grids on one thread, and a [`Pool`] on several.
//!
//! ```
//! use race_plugins::{Catalogue, Options};
//! use race_run::{Field, Run};
//!
//! let follower = Catalogue::new(Options::default()).entry("follower")?;
//! let field = Field::of(race_formats::car::load("cinder")?, Default::default(), [follower]);
//! let grid = field.grid(&race_formats::track::load("oval")?.track.into(), 0)?;
//! let finish = Run::start(&grid, false)?.run_to_end(&mut ())?;
//! assert_eq!(finish.outcome().cars[0].laps, 4);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
#![forbid(unsafe_code)]

mod batch;
mod failure_history;
mod field;
mod grid;
mod job;
mod lineup;
mod lock_step;
mod observer;
mod options;
mod pool;
mod run;
mod unusable;

pub use batch::{BatchRunner, Start};
pub use field::{ExternalCar, Field, Selection, assign_setups};
pub use grid::Grid;
pub use job::{Ended, Job, Wanted};
pub use observer::Observer;
pub use options::{BadOption, RuleOptions};
pub use pool::Pool;
pub use race_plugins::{Clients, Driver, Refusal};
pub use run::{Finish, Run, SavedRun};
pub use unusable::unusable_in;

/// Is told what is doubtful, but no reason to stop.
pub type Warn<'a> = &'a mut dyn FnMut(&dyn std::fmt::Display);

/// Why races could not be run.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A file is at fault.
    #[error(transparent)]
    File(#[from] race_formats::FileError),
    /// A driver could not be entered or hosted.
    #[error(transparent)]
    Driver(#[from] race_plugins::Error),
    /// The race that was asked for is not a valid one.
    #[error("{0}")]
    Usage(String),
    /// What was asked for cannot be done.
    #[error("{0}")]
    Request(String),
}

impl Error {
    /// Whether the fault is in how the command was written.
    pub fn is_usage(&self) -> bool {
        match self {
            Error::Usage(_) => true,
            Error::Driver(error) => error.is_usage(),
            Error::File(_) | Error::Request(_) => false,
        }
    }

    /// Whether the host or the machine has failed. That must stop the job, and count against nobody.
    pub fn is_host_failure(&self) -> bool {
        use race_plugins::Error::{Confinement, Host};
        match self {
            Error::File(error) => error.machine_failure().is_some(),
            Error::Driver(error) => matches!(error, Host(_) | Confinement(_)),
            Error::Usage(_) | Error::Request(_) => false,
        }
    }
}

impl From<race_sim::SpecError> for Error {
    fn from(error: race_sim::SpecError) -> Error {
        Error::Usage(error.0)
    }
}

impl From<Vec<Refusal>> for Error {
    fn from(refusals: Vec<Refusal>) -> Error {
        race_plugins::Error::Refused(refusals).into()
    }
}
