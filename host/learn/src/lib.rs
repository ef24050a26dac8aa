//! Learning a racing line: start from recorded laps or the centre line, and improve it in time trials.
#![forbid(unsafe_code)]

mod lap;
mod learner;
mod recorded_laps;
mod time_trial;

pub use lap::Lap;
pub use learner::LineLearner;
pub use recorded_laps::{RecordedLap, Teacher, best_laps};
pub use time_trial::TimeTrial;
