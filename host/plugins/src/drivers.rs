//! The drivers of one race.

use crate::lineup::{Lineup, Post};
use crate::worker::Crew;
use crate::{Entry, Error, Fault, Notes};
use race_api::Controls;
use race_sim::{Outcome, Race};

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
    /// Nobody: the caller sets the car's controls after each [`Drivers::drive`].
    Vacant,
}

impl From<Entry> for Occupant {
    fn from(entry: Entry) -> Occupant {
        Occupant::Entry(entry)
    }
}

/// What is left of the drivers after a race.
#[derive(Clone, Debug, Default)]
pub struct Report {
    /// The CPU time of each car's driver, s. In the host's process it is estimated from samples.
    pub cpu_times: Vec<f64>,
    /// The notes that had not been taken, with those from `destroy`.
    pub notes: Notes,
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

/// The drivers of one race. Each confined car has a worker to itself, so a crash costs only that car.
pub struct Drivers {
    lineup: Lineup,
    crew: Crew,
}

impl Drivers {
    /// Has each car's driver prepare for the race. The entries are in grid order, and are cycled if
    /// they are fewer than the cars. A driver that fails here retires; one that does not fit the race,
    /// or refuses it, is an error.
    pub fn seat(race: &mut Race, entries: &[Entry]) -> Result<Drivers, Error> {
        Drivers::seat_with(race, Occupant::cycled(entries, race), false)
    }

    /// As [`Drivers::seat`], with an occupant for each car. Drivers draw only if somebody is
    /// `watching`.
    pub fn seat_with(
        race: &mut Race,
        occupants: Vec<Occupant>,
        watching: bool,
    ) -> Result<Drivers, Error> {
        let (mut crew, mut posts) = (Crew::default(), Vec::new());
        for entry in occupants.iter().filter_map(Occupant::confined) {
            let worker = crew.hire(&entry.package, entry.data.as_deref(), 1)?;
            posts.push(Post { worker, instance: 0, own_folder: true });
        }
        crew.wait_until_ready()?;
        let lineup = Lineup::seat(race, occupants, posts, &mut crew, watching)?;
        Ok(Drivers { lineup, crew })
    }

    /// Sets the controls of every car for this tick, and retires those whose drivers fail.
    #[inline(always)]
    pub fn drive(&mut self, race: &mut Race) {
        self.lineup.drive(race, &mut self.crew);
    }

    /// What drivers have logged and drawn since the last call, or since they were seated. It costs
    /// next to nothing if that is nothing. A viewer takes it after each [`Drivers::drive`].
    #[inline]
    pub fn take_notes(&mut self) -> Notes {
        self.lineup.take_notes()
    }

    pub(crate) fn has_lost_a_worker(&self) -> bool {
        self.crew.first_loss().is_some()
    }

    /// Ends the drivers' race and saves what they stored. Call it before taking the outcome, since
    /// a driver that fails here retires even after the flag.
    pub fn finish(mut self, race: &mut Race) -> Report {
        self.lineup.dismiss(race, &mut self.crew).settle()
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
