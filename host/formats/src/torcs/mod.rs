//! TORCS's XML files: its tracks and its cars.

mod car;
mod params;
#[cfg(test)]
mod tests;
mod track;
mod units;
mod xml;

pub use car::read_car;
pub use track::read_track;
