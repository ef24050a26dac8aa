//! Making, building and checking drivers for race.
//!
//! [`Template`] writes a new driver's folder, [`build`] turns sources into a library, and [`check`]
//! tries a library against the rules of the ABI.
#![forbid(unsafe_code)]

mod build;
mod check;
mod disk;
mod embedded_sources;
mod error;
mod language;
mod template;

pub use build::{BuildRequest, Built, build};
#[doc(hidden)]
pub use build::{Scan, compile_unchecked};
pub use check::{Check, Verdict, check};
pub use error::Error;
pub use language::Language;
pub use template::Template;
