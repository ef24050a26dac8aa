//! The rules of a race, through the public interface.

mod determinism;
mod grass;
mod incidents;
mod laps;
mod pits;
mod roads;
mod stage;
mod traffic;
