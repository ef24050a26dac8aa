//! What is kept of a fixture: the contents of `races/KEY.json`.

use crate::failures::with_detail;
use race_sim::{Outcome, Reason};
use serde::{Deserialize, Serialize};
use std::fmt;

/// The cause of an absence for a car that missed the cutoff.
pub(super) const NOT_QUALIFIED: &str = "did not qualify";

/// All that happened at a fixture.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Record {
    /// The version of this format: 1.
    pub format: u32,
    /// Fastest first.
    pub qualifying: Vec<Qualifier>,
    pub absent: Vec<Absence>,
    /// The retirements before the race. The first release kept none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub failures: Vec<SessionFailure>,
    /// Nothing if nobody started.
    pub result: Option<Outcome>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Qualifier {
    pub driver: String,
    pub time_s: f64,
}

/// A driver that did not start.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Absence {
    pub driver: String,
    pub cause: String,
}

/// A retirement in practice or qualifying.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct SessionFailure {
    pub driver: String,
    pub session: Session,
    pub reason: Reason,
    pub detail: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Session {
    Practice,
    Qualifying,
}

impl SessionFailure {
    /// Those of a session's result.
    pub fn all_in(session: Session, result: &Outcome) -> impl Iterator<Item = SessionFailure> {
        result.cars.iter().filter_map(move |car| {
            let (driver, detail) = (car.driver.clone(), car.detail.clone());
            Some(SessionFailure { driver, session, reason: car.reason?, detail })
        })
    }
}

impl fmt::Display for SessionFailure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let session = match self.session {
            Session::Practice => "practice",
            Session::Qualifying => "qualifying",
        };
        let reason = format_args!("{} in {session}", self.reason);
        f.write_str(&with_detail(reason, self.detail.as_deref()))
    }
}
