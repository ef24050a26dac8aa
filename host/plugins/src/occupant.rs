//! Who may drive a car.

use crate::{Entry, Fault};
use race_api::Controls;
use race_sim::Race;

/// A driver that is no plugin, such as a person at the keyboard or an object in Python.
pub trait Pilot: Send {
    /// Chooses the controls for a tick, in which the car's view is `race.cockpit(car)`. A fault
    /// retires the car.
    fn drive(&mut self, race: &Race, car: usize) -> Result<Controls, Fault>;
}

impl<F: FnMut(&Race, usize) -> Result<Controls, Fault> + Send> Pilot for F {
    fn drive(&mut self, race: &Race, car: usize) -> Result<Controls, Fault> {
        self(race, car)
    }
}

/// Who drives a car.
pub enum Occupant {
    /// A plugin.
    Entry(Entry),
    /// The caller's own driver.
    Custom(Box<dyn Pilot>),
    /// Nobody: the caller sets the car's controls after each [`crate::Drivers::drive`].
    Vacant,
}

impl From<Entry> for Occupant {
    fn from(entry: Entry) -> Occupant {
        Occupant::Entry(entry)
    }
}

impl Occupant {
    pub(crate) fn cycled(entries: &[Entry], race: &Race) -> Vec<Occupant> {
        entries.iter().cycle().take(race.spec().entrants.len()).cloned().map(Into::into).collect()
    }

    pub(crate) fn confined(&self) -> Option<&Entry> {
        match self {
            Occupant::Entry(entry) if entry.is_confined() => Some(entry),
            _ => None,
        }
    }
}
