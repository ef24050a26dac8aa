//! The end of a run as data.

use crate::{Outcome, Run};
use serde::Serialize;

/// How a run ended, as `--json` shows it.
#[derive(Serialize)]
pub struct RunReport {
    /// The phase of step 1.
    pub offset: u8,
    /// "finished", "blown", "early", "timed_out" or "retired".
    pub outcome: &'static str,
    /// The step in which it ended, or else the one that its driver failed to take. It is 0 or less in
    /// the countdown.
    pub steps: i32,
    /// As the game shows it, if it finished.
    pub time: Option<String>,
    /// In the game's units.
    pub distance: u32,
}

impl From<&Run> for RunReport {
    fn from(run: &Run) -> RunReport {
        let outcome = match run.outcome {
            Some(Outcome::Finished) => "finished",
            Some(Outcome::Blown) => "blown",
            Some(Outcome::Early) => "early",
            Some(Outcome::TimedOut) => "timed_out",
            None => "retired",
        };
        let time = run.time().map(|time| time.to_string());
        RunReport {
            offset: run.offset,
            outcome,
            steps: run.step + i32::from(run.outcome.is_none()),
            time,
            distance: run.distance,
        }
    }
}
