//! How much work a navigator puts into its decisions.

use super::horizon::STATIONS;
use super::surroundings::MOST_RIVALS;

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
    /// The most rivals that a decision considers.
    pub(super) rivals: usize,
}

impl Effort {
    /// For a car at the limit of its grip.
    pub const FULL: Effort =
        Effort { interval: 0.0, foresight: LAST_IN_TRAFFIC, exploring: 1, rivals: MOST_RIVALS };
    /// For one that keeps some grip in hand, and so can correct later.
    pub const EASY: Effort = Effort { interval: 0.52, foresight: 14, exploring: 2, rivals: 4 };
    /// For such a car while it is held up. A gap to pass through does not last long.
    pub const ALERT: Effort = Effort { interval: 0.0, ..Effort::EASY };
}
