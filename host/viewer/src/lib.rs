//! Replays, telemetry and the browser viewer of race.
//!
//! Whatever follows a race here is shown each tick once the drivers have replied and before the race
//! steps, and once more at the end. A [`Player`] stops at the same moments.
#![forbid(unsafe_code)]

mod bytes;
mod film;
mod human;
mod notes;
mod page;
mod replay;
mod server;
pub mod telemetry;

pub use film::{Gap, Gaps};
pub use human::{Hands, Human};
pub use page::write_page;
pub use replay::{Player, REPLAY_FORMAT, Recorder, is_replay, spare_replay};
pub use server::{Broadcast, Pace, Viewer};
