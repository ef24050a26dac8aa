//! How often a driver did not finish, and why.

use race_sim::{CarResult, Outcome};
use serde::Serialize;
use std::fmt;

/// The races that a driver did not finish.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Failures {
    /// The races that it was in.
    pub races: u64,
    /// Those that it did not finish.
    pub failed: u64,
    /// One for each reason, in alphabetical order.
    pub causes: Vec<Cause>,
}

/// The failures that have one reason.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Cause {
    /// The `reason` of a retirement, or `no_lap` for a car that was still on its first lap at the
    /// end, or `refused`.
    pub reason: String,
    /// How many races.
    pub count: u64,
    /// One of them.
    pub example: Example,
}

/// A race in which a driver failed.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Example {
    /// The track's name.
    pub track: String,
    /// The race's seed.
    pub seed: u64,
    /// The driver, as `-d` takes it.
    pub driver: String,
    /// More about the failure.
    pub detail: Option<String>,
}

impl Failures {
    /// Counts a race of `driver`, whose result there is `car`.
    pub(crate) fn count(&mut self, driver: &str, race: &Outcome, car: &CarResult) {
        let reason = match car.reason {
            Some(reason) => reason.to_string(),
            None if car.laps == 0 => "no_lap".into(),
            None => return self.races += 1,
        };
        let (track, detail) = (race.track.name.clone(), car.detail.clone());
        self.count_failure(
            reason,
            Example { track, seed: race.seed, driver: driver.into(), detail },
        );
    }

    /// The least example is kept, so that the order in which races end changes nothing.
    pub(crate) fn count_failure(&mut self, reason: String, example: Example) {
        self.races += 1;
        self.failed += 1;
        match self.causes.binary_search_by(|cause| cause.reason.cmp(&reason)) {
            Ok(index) => {
                let cause = &mut self.causes[index];
                cause.count += 1;
                cause.example = example.min(cause.example.clone());
            }
            Err(index) => self.causes.insert(index, Cause { reason, count: 1, example }),
        }
    }
}

/// A reason with its detail, if there is one.
pub(crate) fn with_detail(reason: impl fmt::Display, detail: Option<&str>) -> String {
    detail.map_or_else(|| reason.to_string(), |detail| format!("{reason}: {detail}"))
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Cause { reason, count, example: Example { track, seed, driver, detail } } = self;
        let cause = format_args!("{count} × {reason}, as `{driver}` on {track} with seed {seed}");
        f.write_str(&with_detail(cause, detail.as_deref()))
    }
}
