//! TORCS's XML files: its tracks, its cars and their setups.

mod car;
pub mod installed;
mod params;
#[cfg(test)]
mod tests;
mod track;
mod units;
mod xml;

pub use car::read_car;
pub(crate) use car::read_car_with_setup;
pub use track::read_track;
