//! What drivers leave after a race.

use crate::store::StoredData;
use crate::{CarFailure, Error};
use race_sim::{Notes, Outcome, Race};
use std::path::PathBuf;

/// The end of a race whose drivers' data has not been saved yet. Drop it to discard the race.
pub struct PendingReport {
    pub(crate) report: Report,
    pub(crate) stored: Vec<(PathBuf, StoredData)>,
    /// The drivers that crashed, ran out of a budget or reported a failure.
    pub failures: Vec<CarFailure>,
}

impl PendingReport {
    /// Saves what the drivers stored, in grid order.
    pub fn save(mut self) -> Report {
        for (folder, stored) in self.stored {
            self.report.warnings.extend(stored.write(&folder).err().map(Error::from));
        }
        self.report
    }
}

/// What is left of the drivers after a race.
#[derive(Clone, Debug, Default)]
pub struct Report {
    /// The CPU time of each car's driver, s. In the host's process it is estimated from samples.
    pub cpu_times: Vec<f64>,
    /// The notes that had not been taken, with those from `destroy`.
    pub notes: Notes,
    /// The messages about SCR clients that had not been taken.
    pub messages: Vec<String>,
    /// Why data could not be stored.
    pub warnings: Vec<Error>,
}

impl Report {
    /// The result of the race, with each driver's CPU time.
    pub fn outcome(&self, race: &Race) -> Outcome {
        self.outcome_of(race, 0)
    }

    /// The same for the race that a car is in, of those side by side.
    pub fn outcome_of(&self, race: &Race, car: usize) -> Outcome {
        let (mut outcome, first) = (race.outcome_of(car), race.field_of(car).start);
        for result in &mut outcome.cars {
            let time = self.cpu_times.get(first + result.grid as usize - 1);
            result.cpu_s = time.map(|time| (time * 1e6).round() / 1e6);
        }
        outcome
    }
}
