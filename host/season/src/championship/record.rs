//! What is kept of a fixture: the contents of `races/KEY.json`.

use crate::failures::with_detail;
use race_sim::{LogLine, Outcome, Reason};
use serde::{Deserialize, Serialize};
use std::fmt;

/// The cause of an absence for a car that missed the cutoff.
pub(super) const NOT_QUALIFIED: &str = "did not qualify";

/// What is said in public of any other absence.
pub(super) const REFUSED: &str = "refused to race";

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
    Race,
}

/// A line of `logs/KEY.json`, which a round keeps for the entries' feedback.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Logged {
    pub driver: String,
    pub session: Session,
    pub tick: u64,
    pub text: String,
}

impl Logged {
    /// The lines of a session that had this result.
    pub fn all(session: Session, result: &Outcome, log: Vec<LogLine>) -> Vec<Logged> {
        let drivers = result.drivers_by_slot();
        let logged = |LogLine { car, tick, text }| Logged {
            driver: String::from(drivers[car]),
            session,
            tick,
            text,
        };
        log.into_iter().map(logged).collect()
    }
}

/// Why a car retired, for people.
pub(super) fn told(reason: Reason) -> &'static str {
    match reason {
        Reason::Damage => "too much damage",
        Reason::Fuel => "out of fuel",
        Reason::Engine => "engine died",
        Reason::Stalled => "made no progress",
        Reason::Crashed => "driver crashed",
        Reason::Timeout => "driver took too long",
        Reason::Memory => "driver used too much memory",
        Reason::BadOutput => "driver's reply made no sense",
    }
}

impl fmt::Display for Session {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Session::Practice => "practice",
            Session::Qualifying => "qualifying",
            Session::Race => "race",
        })
    }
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
        let reason = format_args!("{} in {}", self.reason, self.session);
        f.write_str(&with_detail(reason, self.detail.as_deref()))
    }
}
