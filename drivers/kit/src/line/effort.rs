//! How much work a navigator puts into its decisions.

use super::horizon::STATIONS;

/// Rivals count up to this station at most. The rest of a course is for returning to the line.
pub(super) const LAST_IN_TRAFFIC: usize = STATIONS - 6;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Effort {
    /// The least time from one decision to the next, s, unless the car is in danger.
    pub(super) interval: f64,
    /// The last station at which a rival counts if it keeps about the car's own pace.
    pub(super) foresight: usize,
    /// Other plans are tried in one of this many decisions.
    pub(super) exploring: usize,
}

impl Effort {
    /// For a car at the limit of its grip.
    pub const FULL: Effort = Effort { interval: 0.0, foresight: LAST_IN_TRAFFIC, exploring: 1 };
    /// For one that keeps some grip in hand, and so can correct later. It takes about a third of the work.
    pub const EASY: Effort = Effort { interval: 0.4, foresight: 15, exploring: 2 };
}
