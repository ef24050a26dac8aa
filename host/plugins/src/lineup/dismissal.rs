//! Destroying the instances of a race, and gathering what they leave.

use super::{Confined, Lineup};
use crate::native::{Answer, Farewell, Job};
use crate::store::Shelf;
use crate::worker::{Crew, Order, Phase};
use crate::{Error, Report};
use race_sim::Race;
use std::path::PathBuf;

/// The end of a race, which has not yet touched the store.
pub(crate) struct Dismissal {
    report: Report,
    stored: Vec<(PathBuf, Shelf)>,
}

impl Dismissal {
    /// Saves what the drivers stored, in grid order.
    pub fn settle(mut self) -> Report {
        for (folder, shelf) in self.stored {
            self.report.warnings.extend(shelf.write(&folder).err().map(Error::from));
        }
        self.report
    }
}

impl Lineup {
    /// Destroys the instances.
    pub fn dismiss(&mut self, race: &mut Race, crew: &mut Crew) -> Dismissal {
        let cars = 0..self.cpu_times.len();
        let mut farewells: Vec<_> = cars.map(|car| self.stable.destroy(car)).collect();
        self.confined.retain(|seat| {
            let spent =
                Farewell { cpu_time: crew[seat.post.worker].cpu_time(), ..Farewell::default() };
            farewells[seat.car] = crew[seat.post.worker].loss().map(|_| spent);
            seat.created
        });
        let order = |&Confined { car, post, .. }: &Confined| Order {
            worker: post.worker,
            job: Job::Destroy(post.instance),
            phase: Phase::Leaving,
            car,
        };
        let results = crew.carry_out(self.confined.iter().map(order).collect(), &self.journal);
        for (Confined { car, post, .. }, result) in self.confined.drain(..).zip(results) {
            let spent = crew[post.worker].cpu_time();
            farewells[car] = Some(match result {
                Ok(Answer::Destroyed(farewell)) => farewell.at_most(spent),
                failed => {
                    self.faults.extend(failed.err().map(|fault| (car, fault)));
                    Farewell { cpu_time: spent, ..Farewell::default() }
                }
            });
        }
        self.retire_failures(race);
        self.gather(farewells)
    }

    fn gather(&mut self, farewells: Vec<Option<Farewell>>) -> Dismissal {
        let (mut cpu_times, mut stored) = (Vec::new(), Vec::new());
        for (car, farewell) in farewells.into_iter().enumerate() {
            let farewell = farewell.unwrap_or_default();
            cpu_times.push(self.cpu_times[car].max(0.0) + farewell.cpu_time);
            stored.extend(self.store_folders[car].take().zip(Some(farewell.stored)));
        }
        let report = Report { cpu_times, notes: self.journal.take(), warnings: Vec::new() };
        Dismissal { report, stored }
    }
}
