//! The command line of `race` and its views in the terminal.
#![forbid(unsafe_code)]

pub mod cli;
pub mod terminal;
