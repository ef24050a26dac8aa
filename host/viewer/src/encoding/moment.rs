//! Something in a race that the page reports.

use race_sim::{Event, IncidentKind};
use serde::Serialize;

/// The `Moment` of `web/types.js`.
#[derive(Debug, Serialize)]
pub(super) struct Moment {
    pub tick: u64,
    #[serde(flatten)]
    pub what: MomentKind,
}

#[derive(Debug, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(super) enum MomentKind {
    /// A car took the lead from one that had stopped.
    Lead {
        car: usize,
    },
    /// A gesture that the driver did not signal, but that is in its character.
    Reaction {
        car: usize,
        gesture: u32,
    },
    Log {
        car: usize,
        text: String,
    },
    #[serde(untagged)]
    Event(Event),
    #[serde(untagged)]
    Incident {
        car: usize,
        #[serde(flatten)]
        kind: IncidentKind,
    },
}
