//! What happens in a race, for viewers.

use crate::Reason;
use serde::{Deserialize, Serialize};

/// Something that happened in a tick. Cars are given by index.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[allow(missing_docs, reason = "each variant's text covers its fields")]
pub enum Event {
    /// A car completed lap number `lap`, from 1, in `time` seconds.
    Lap { car: usize, lap: u32, time: f64 },
    /// A car cut so much of the track that it must drive the lap again.
    Shortcut { car: usize },
    /// A car ran into a slower one, or with no `other` into an obstacle or barrier, at `speed` m/s.
    Contact { car: usize, other: Option<usize>, speed: f64 },
    /// A car stopped in its pit.
    PitStop { car: usize },
    /// A driver made one of the ABI's gestures.
    Gesture { car: usize, gesture: u32 },
    /// A car took the flag.
    Finished { car: usize },
    /// A car left the race.
    Retired { car: usize, reason: Reason },
}
