//! TORCS's XML files: its tracks and its cars.

mod params;
#[cfg(test)]
mod tests;
mod track;
mod units;
mod xml;

pub use track::read_track;
