//! Who drives each car of a race, and where: in this process or in one of a crew's workers.

use crate::data::Scratch;
use crate::native::{Answer, Brief, Course, Farewell, Field, Instance, Job, Stable, pack_grown};
use crate::notes::Journal;
use crate::store::Shelf;
use crate::worker::{Crew, Order, Phase};
use crate::{Entry, Error, Failure, Fault, Notes, Occupant, Origin, Pilot, Report, linux};
use race_api::abi;
use race_sim::Race;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

/// In this process the ticks that are timed grow further apart, up to this many. The first ones, in
/// which some drivers plan, stand only for themselves. A prime keeps no step with a driver.
const SAMPLE_TICKS: u64 = 1021;

/// A confined car's place in a crew.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Post {
    pub worker: usize,
    pub instance: usize,
    /// Whether it has a working folder of its own, which costs a system call on each change of car.
    pub own_folder: bool,
}

struct Confined {
    car: usize,
    post: Post,
    /// Its view of the field, if it watches that.
    view: Option<usize>,
    /// The place of its call in this tick, if it has one.
    call: Option<usize>,
    /// Whether `create` succeeded.
    created: bool,
}

/// The cars of one race, as their drivers see them.
struct FieldView {
    cars: Range<usize>,
    packed: Vec<u64>,
    shared: Field,
}

pub(crate) struct Lineup {
    stable: Stable,
    confined: Vec<Confined>,
    custom: Vec<(usize, Box<dyn Pilot>)>,
    views: Vec<FieldView>,
    journal: Arc<Journal>,
    /// The ticks driven.
    ticks: u64,
    /// The next tick to be timed.
    next_sample: u64,
    /// Until this tick there is nothing to do but call stock drivers.
    plain_until: u64,
    faults: Vec<(usize, Fault)>,
    /// For each car, its time outside plugins, s.
    cpu_times: Vec<f64>,
    store_folders: Vec<Option<PathBuf>>,
    /// For trusted drivers.
    scratch: Option<Scratch>,
}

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
                    let mut brief = Brief::circuit(&entry, race, car, &course)?;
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

    /// A whole tick, for a race that has the crew to itself.
    #[inline(always)]
    pub fn drive(&mut self, race: &mut Race, crew: &mut Crew) {
        if self.ticks >= self.plain_until {
            return self.drive_in_full(race, crew);
        }
        self.journal.set_tick(self.ticks);
        self.ticks += 1;
        self.stable.drive_stock(race, &mut self.faults);
        if !self.faults.is_empty() {
            self.retire_failures(race);
        }
    }

    #[inline(never)]
    fn drive_in_full(&mut self, race: &mut Race, crew: &mut Crew) {
        self.queue_calls(race, crew);
        if crew.is_empty() {
            self.drive_here(race);
            if self.stable.is_all_stock() && self.custom.is_empty() && self.views.is_empty() {
                self.plain_until = self.next_sample;
            }
        } else {
            crew.send(if self.ticks == 0 { Phase::FirstTick } else { Phase::Racing });
            self.drive_here(race);
            crew.wait();
        }
        self.collect(race, crew);
    }

    /// The first part of a tick: tells the workers what their cars see.
    #[inline]
    pub fn queue_calls(&mut self, race: &Race, crew: &mut Crew) {
        self.journal.set_tick(self.ticks);
        self.views.iter_mut().for_each(|view| view.update(race));
        for Confined { car, post, view, call, .. } in &mut self.confined {
            let field = view.map_or(&[][..], |view| &self.views[view].packed);
            let queue = || crew[post.worker].queue(post.instance, race.cockpit(*car), field);
            *call = race.is_driven(*car).then(queue);
        }
    }

    /// The second part, while the workers work: calls the drivers in this process.
    #[inline]
    pub fn drive_here(&mut self, race: &mut Race) {
        let mut weight = None;
        if self.ticks == self.next_sample {
            let stands_for = self.ticks.clamp(1, SAMPLE_TICKS);
            (weight, self.next_sample) = (Some(stands_for as f64), self.ticks + stands_for);
            self.stable.drive_timed(race, &mut self.faults, stands_for as f64);
        } else {
            self.stable.drive(race, &mut self.faults);
        }
        if !self.custom.is_empty() {
            self.drive_custom(race, weight);
        }
        self.ticks += 1;
    }

    fn drive_custom(&mut self, race: &mut Race, weight: Option<f64>) {
        for (car, pilot) in &mut self.custom {
            if !race.is_driven(*car) {
                continue;
            }
            let mut drive = || pilot.drive(race, *car);
            let (result, time) =
                if weight.is_some() { linux::timed(drive) } else { (drive(), 0.0) };
            self.cpu_times[*car] += time * weight.unwrap_or(0.0);
            match result {
                Ok(controls) => *race.controls_mut(*car) = controls,
                Err(fault) => self.faults.push((*car, fault)),
            }
        }
    }

    /// The last part, once the workers have replied: takes their controls, and retires who failed.
    #[inline]
    pub fn collect(&mut self, race: &mut Race, crew: &mut Crew) {
        for &Confined { car, post, call, .. } in &self.confined {
            let (Some(call), worker) = (call, &mut crew[post.worker]) else { continue };
            match worker.collect(post.instance, &self.journal, car) {
                Ok(()) => *race.controls_mut(car) = worker.controls(call),
                Err(fault) => self.faults.push((car, fault)),
            }
        }
        if !self.faults.is_empty() {
            self.retire_failures(race);
        }
    }

    #[inline]
    pub fn take_notes(&self) -> Notes {
        self.journal.take()
    }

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

    /// In grid order and after all calls, so that it is the same wherever the drivers run.
    #[cold]
    #[inline(never)]
    fn retire_failures(&mut self, race: &mut Race) {
        self.faults.sort_by_key(|(car, _)| *car);
        for (car, Fault { failure, detail }) in self.faults.drain(..) {
            *race.controls_mut(car) = abi::Controls::NONE;
            race.retire(car, failure.into(), detail);
        }
    }
}

impl FieldView {
    fn update(&mut self, race: &Race) {
        self.packed.clear();
        self.cars.clone().for_each(|car| pack_grown(&mut self.packed, &race.rival(car), 0));
        self.shared.update(&self.packed);
    }
}
