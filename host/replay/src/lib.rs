//! Replay files: a race's specification and every car's controls.
//!
//! A [`Recorder`] or a [`telemetry::Logger`] is given each tick after the drivers have replied and
//! before the race steps, and once more at the end. A [`Player`] stops at the same moments.
//!
//! # The file format
//!
//! The first line is `race replay, format 1, physics 2`. The second number is the revision of the
//! physics that the race was run in. The `RaceSpec` repeats it as `rules.physics`, unless it is 1.
//!
//! An episode of learning has format 2. It may end before the flag, and its first block holds
//! `race`, the `RaceSpec`, and `placings`, each car's start off the grid.
//!
//! Blocks follow. Numbers are little-endian; a *section* is a `u32` length and that many bytes, and
//! a *text* is a `u16` length and UTF-8.
//!
//! A block is its length as a `u32`, the complement of that, the CRC-32 of its contents, and the
//! contents, which start with their kind:
//!
//! | Kind | Contents |
//! |---|---|
//! | `S`, first | The `RaceSpec` as JSON, deflated |
//! | `T` | A `u8` count of 1 to 32 ticks; the `u64` checksum of the race in the first; a section of annotations, deflated unless empty; for each tick, a reply for each car that is driven, in grid order |
//! | `E`, last | The same with a count of 0, for what happened after the last tick |
//!
//! A **reply** is a mask, then what its bits announce. Words and switches that are left out are as
//! in the car's last reply, and start as zero.
//!
//! | Bit | Announces |
//! |---|---|
//! | 0 to 3 | A 32-bit word each: the low and high halves of the `f64`s `alpha` and `vc`, or the `f32`s `throttle`, `brake`, `clutch` and `steer` |
//! | 4 | A `u16` of switches: bits 0 to 6 are `side_vision`, `range_finders`, `boost`, `starter`, `pit_limiter`, `auto_clutch` and `auto_gearbox`, 8 to 11 the gesture, and 12 to 15 the gear plus 2 |
//! | 5 | `fuel` as an `f64` and `repair` as a `u32`: in tick 0 and with bit 6 |
//! | 6 | Nothing: it is `request_pit`, which is stored only where it can have an effect |
//!
//! An **annotation** is the `u8` number of its tick within the block, a section of retirements and
//! a section of notes. A retirement is a `u8` car, a `u8` reason and a text of detail; reasons
//! count from 0 in the order `damage`, `fuel`, `engine`, `stalled`, `crashed`, `timeout`, `memory`,
//! `bad_output`. A note starts with its kind:
//!
//! | Kind | Note |
//! |---|---|
//! | 0 | The pen of the shapes that follow: `u8` car, `u8` lasting, `u32` colour, text layer |
//! | 1, 2 | A line: four `f32`s. A circle: three. |
//! | 3, 4 | A text: two `f32`s and a text. A plotted value: an `f32` and its name. |
//! | 5 | A line of log: `u8` car and a text |
//!
//! The checksums detect accidents, not forgery.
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
