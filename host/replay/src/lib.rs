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

use race_formats::FileError;
use race_sim::Reason;
use std::fs::File;
use std::io::Read;
use std::path::Path;

/// The version of the format that is written.
pub const REPLAY_FORMAT: u32 = 1;
/// How the first line of a replay starts.
const MAGIC: &str = "race replay, format ";

/// The reasons for a retirement, each stored as its index.
const REASONS: [Reason; 8] = {
    use Reason::*;
    [Damage, Fuel, Engine, Stalled, Crashed, Timeout, Memory, BadOutput]
};

/// Whether a file starts as a replay does, as far as it goes.
pub fn is_replay(path: &Path) -> bool {
    let mut start = Vec::new();
    File::open(path).and_then(|file| file.take(MAGIC.len() as u64).read_to_end(&mut start)).is_ok()
        && MAGIC.as_bytes().starts_with(&start)
}

/// Fails if writing something else to a file would destroy a replay.
pub fn refuse_if_replay(path: &Path) -> Result<(), FileError> {
    if path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0) && is_replay(path) {
        return Err(FileError::new(
            path,
            "is a replay, so it is not overwritten; name another file",
        ));
    }
    Ok(())
}
