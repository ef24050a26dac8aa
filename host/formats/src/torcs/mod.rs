//! TORCS's XML files: its tracks and its cars.

mod car;
pub mod installed;
mod params;
#[cfg(test)]
mod tests;
mod track;
mod units;
mod xml;

pub use car::read_car;
pub use track::read_track;
