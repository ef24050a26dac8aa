//! What follows a race without changing it.

use race_replay::Recorder;
use race_replay::telemetry::Logger;
use race_sim::{IncidentLog, LogLine, Notes, Race};

/// Follows a race, as a recorder or a viewer does. `()` is no observer, and a pair is two.
pub trait Observer {
    /// Called in each tick, when the controls are set and before the race steps. `notes` are what
    /// the drivers have logged and drawn since the last call.
    fn observe(&mut self, race: &Race, notes: &Notes);
}

impl Observer for () {
    #[inline(always)]
    fn observe(&mut self, _: &Race, _: &Notes) {}
}

impl<O: Observer> Observer for Option<O> {
    #[inline(always)]
    fn observe(&mut self, race: &Race, notes: &Notes) {
        if let Some(observer) = self {
            observer.observe(race, notes);
        }
    }
}

impl<A: Observer, B: Observer> Observer for (A, B) {
    #[inline(always)]
    fn observe(&mut self, race: &Race, notes: &Notes) {
        self.0.observe(race, notes);
        self.1.observe(race, notes);
    }
}

impl<O: Observer> Observer for &mut O {
    #[inline(always)]
    fn observe(&mut self, race: &Race, notes: &Notes) {
        (**self).observe(race, notes);
    }
}

/// Keeps the drivers' logs.
impl Observer for Vec<LogLine> {
    #[inline(always)]
    fn observe(&mut self, _: &Race, notes: &Notes) {
        if !notes.logs.is_empty() {
            self.extend_from_slice(&notes.logs);
        }
    }
}

impl Observer for IncidentLog {
    #[inline(always)]
    fn observe(&mut self, race: &Race, _: &Notes) {
        self.follow(race);
    }
}

impl Observer for Recorder {
    fn observe(&mut self, race: &Race, notes: &Notes) {
        self.tick(race, notes);
    }
}

impl Observer for Logger {
    fn observe(&mut self, race: &Race, notes: &Notes) {
        self.tick(race, notes);
    }
}
