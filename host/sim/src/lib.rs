//! The simulation: tracks, cars, rules and the tick. It uses no files, clock or threads, and the
//! same inputs give the same bits on every machine.
#![forbid(unsafe_code)]

pub mod engine_car;
pub mod track;

pub use track::Track;
