//! Creating the instances of a race.

use super::{Confined, FieldView, Lineup, Post};
use crate::native::{Brief, Course, Field, Instance, Job, Stable};
use crate::scratch::Scratch;
use crate::worker::{Crew, Order, Phase};
use crate::{Entry, Error, Failure, Fault, Occupant, Origin};
use race_api::abi;
use race_sim::Race;
use std::sync::Arc;

impl Lineup {
    /// Creates the instances. There is a post for each confined occupant, in order.
    pub fn seat(
        race: &mut Race,
        occupants: Vec<Occupant>,
        posts: Vec<Post>,
        crew: &mut Crew,
        watching: bool,
    ) -> Result<Lineup, Error> {
        let cars = race.spec().entrants.len();
        if occupants.len() != cars {
            return Err(Error::Race(format!(
                "{cars} cars cannot have {} drivers",
                occupants.len()
            )));
        }
        let (mut lineup, course) = (Lineup::empty(cars), Course::of(race, 0));
        let (mut posts, mut orders) = (posts.into_iter(), Vec::new());
        for (car, occupant) in occupants.into_iter().enumerate() {
            match occupant {
                Occupant::Entry(entry) => {
                    let mut brief = entry.circuit_brief(race, car, &course)?;
                    brief.watching = watching;
                    let view = lineup.register(race, car, &entry, &brief);
                    match entry.is_confined().then(|| posts.next()).flatten() {
                        Some(post) => {
                            orders.push(lineup.post(car, &entry, brief, view, post, crew))
                        }
                        None => lineup.house(car, &entry, brief, view),
                    }
                }
                Occupant::Custom(pilot) => lineup.custom.push((car, pilot)),
                Occupant::Vacant => {}
            }
        }
        for (seat, result) in
            lineup.confined.iter_mut().zip(crew.carry_out(orders, &lineup.journal))
        {
            seat.created = result.is_ok();
            lineup.faults.extend(result.err().map(|fault| (seat.car, fault)));
        }
        lineup.faults.sort_by_key(|(car, _)| *car);
        if let Some((car, fault)) =
            lineup.faults.iter().find(|(_, f)| f.failure == Failure::Refused)
        {
            let driver = race.spec().entrants[*car].name.clone();
            return Err(Error::Unfit { driver, cause: format!("will not race: {fault}") });
        }
        lineup.retire_failures(race);
        Ok(lineup)
    }

    fn empty(cars: usize) -> Lineup {
        Lineup {
            stable: Stable::new(cars),
            confined: Vec::new(),
            custom: Vec::new(),
            views: Vec::new(),
            journal: Arc::default(),
            ticks: 0,
            next_sample: 0,
            plain_until: 0,
            faults: Vec::new(),
            cpu_times: vec![0.0; cars],
            store_folders: vec![None; cars],
            scratch: None,
        }
    }

    /// Notes what a plugin needs, and returns its view of the field if it watches that.
    fn register(
        &mut self,
        race: &mut Race,
        car: usize,
        entry: &Entry,
        brief: &Brief,
    ) -> Option<usize> {
        self.store_folders[car] = entry.store_folder();
        if entry.info().has(abi::IGNORES_TRAFFIC) {
            race.ignore_traffic(car);
        }
        let cars = entry.info().has(abi::WATCHES_FIELD).then(|| race.field_of(car))?;
        if self.views.last().is_none_or(|view| view.cars != cars) {
            let shared = Field::of(&brief.field, 0);
            self.views.push(FieldView { cars, packed: Vec::new(), shared });
        }
        Some(self.views.len() - 1)
    }

    /// Creates an instance in this process.
    fn house(&mut self, car: usize, entry: &Entry, mut brief: Brief, view: Option<usize>) {
        if entry.origin() != Origin::Stock || entry.data.is_some() {
            brief.folders =
                self.scratch.get_or_insert_with(Scratch::new).furnish(entry.data.as_deref());
        }
        let field = view.map(|view| self.views[view].shared.clone()).unwrap_or_default();
        let library = entry.package.library().map_err(Fault::unloadable);
        match library
            .and_then(|library| Instance::create(library, brief, field, &self.journal, car))
        {
            Ok(instance) => self.stable.insert(car, instance),
            Err(fault) => self.faults.push((car, fault)),
        }
    }

    /// Returns the order that creates an instance in a worker.
    fn post(
        &mut self,
        car: usize,
        entry: &Entry,
        mut brief: Brief,
        view: Option<usize>,
        post: Post,
        crew: &mut Crew,
    ) -> Order {
        brief.folders = crew[post.worker].scratch().furnish(entry.data.as_deref());
        brief.folders.working.take_if(|_| !post.own_folder);
        self.confined.push(Confined { car, post, view, call: None, created: false });
        let job = Job::Create(post.instance, brief.into());
        Order { worker: post.worker, job, phase: Phase::Planning, car }
    }
}
