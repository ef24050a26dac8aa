//! The toolbox that the stock drivers are built from, for yours too. It reaches the host only
//! through [`race_api`].
#![forbid(unsafe_code)]

pub mod craft;
pub mod dragster;
pub mod line;
mod model;
pub mod policy;
