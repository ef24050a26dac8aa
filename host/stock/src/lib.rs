//! The stock drivers, and the sources that users' drivers are built from. They are embedded so that
//! an installed `race` needs no checkout. The stock tracks and cars are in `race-stock-data`.
#![forbid(unsafe_code)]

pub mod embedded_sources;

/// The name and the shared library of each stock driver, in alphabetical order.
pub static DRIVERS: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/drivers.rs"));
