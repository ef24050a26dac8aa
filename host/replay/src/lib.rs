//! Replay files: a race's specification and every car's controls. `docs/replays.md` has the format.
//!
//! A [`Recorder`] or a [`telemetry::Logger`] is given each tick after the drivers have replied and
//! before the race steps, and once more at the end. A [`Player`] stops at the same moments.
#![forbid(unsafe_code)]

mod block;
mod bytes;
mod controls;
mod notes;
mod player;
mod recorder;
mod start;
pub mod telemetry;

pub use bytes::put_section;
pub use notes::put_drawings;
pub use player::Player;
pub use recorder::Recorder;

use race_formats::file::Kind;
use race_sim::Reason;

/// The latest version of the format. Only an episode needs it; a race is written in version 1.
pub const REPLAY_FORMAT: u32 = 2;
/// How the first line of a replay starts.
const MAGIC: &str = "race replay, format ";

/// The reasons for a retirement, each stored as its index.
const REASONS: [Reason; 8] = {
    use Reason::*;
    [Damage, Fuel, Engine, Stalled, Crashed, Timeout, Memory, BadOutput]
};

/// A replay, even one that was cut short in its first line.
pub const REPLAY: Kind = Kind {
    name: "a replay",
    matches: |start| start.iter().zip(MAGIC.as_bytes()).all(|(found, wanted)| found == wanted),
};
