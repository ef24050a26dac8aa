//! Replays, telemetry and the browser viewer of race.
//!
//! Whatever follows a race here is shown each tick once the drivers have replied and before the race
//! steps, and once more at the end. A [`Player`] stops at the same moments.
#![forbid(unsafe_code)]

mod bytes;
mod notes;
mod replay;
pub mod telemetry;

pub use replay::{Player, REPLAY_FORMAT, Recorder, is_replay};
