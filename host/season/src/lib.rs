//! Thousands of races: championships, comparisons of two drivers, and the tuning of one.
//!
//! All three run their races under [`RaceConditions`], on a [`race_run::Pool`] of threads. No result
//! depends on the number of threads.
#![forbid(unsafe_code)]

pub mod championship;
pub mod compare;
mod conditions;
pub mod failures;
mod first_error;
#[cfg(feature = "tune")]
pub mod tune;

pub use conditions::RaceConditions;
use race_run::{Error, Pool};
