//! Thousands of races: championships, comparisons of two drivers, and the tuning of one.
//!
//! All three run their races in an [`Arena`], on a [`Pool`] of threads. No result depends on the
//! number of threads.
#![forbid(unsafe_code)]

mod arena;
pub mod championship;
pub mod compare;
pub mod entrants;
mod runner;
#[cfg(feature = "tune")]
pub mod tune;

pub use arena::Arena;
pub use runner::Pool;

/// Why the races could not be run.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A file is at fault.
    #[error(transparent)]
    File(#[from] race_formats::FileError),
    /// A driver could not be entered.
    #[error(transparent)]
    Driver(#[from] race_plugins::Error),
    /// What was asked for cannot be done.
    #[error("{0}")]
    Request(String),
}
