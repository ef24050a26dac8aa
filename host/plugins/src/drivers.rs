//! The drivers of one race.

use crate::lineup::{Lineup, Post};
use crate::worker::Crew;
use crate::{Entry, Error, Notes, Occupant, Report};
use race_sim::Race;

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
