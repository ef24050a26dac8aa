//! Single calls to a driver, outside any race: for checks, and for the dragster.

use crate::native::{
    Answer, Brief, Call, Course, Garage, Job, Plain, grown_cockpit, pack_grown, unpack,
};
use crate::notes::Journal;
use crate::scratch::Scratch;
use crate::worker::{Crew, Order, Phase};
use crate::{Entry, Error, Failure, Fault, Notes, Origin};
use race_api::{Cockpit, Controls, DragsterControls, DragsterSituation, Rival};
use race_sim::Race;
use std::sync::Arc;

/// An instance in a [`Probe`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ProbeCar(usize);

/// Instances of one driver in one process: a worker, unless the entry is trusted. They share a
/// library if the driver says that they may. Once the worker is lost every call gives the same
/// fault, and it takes a new probe to go on.
pub struct Probe {
    entry: Entry,
    place: Place,
    /// The instances that it has room for.
    capacity: usize,
    /// For each one made, its calls so far.
    calls: Vec<u64>,
    growth: usize,
    watching: bool,
    journal: Arc<Journal>,
}

enum Place {
    Here(Garage, Option<Scratch>),
    Worker(Crew),
}

impl Probe {
    /// Makes room for `instances` calls of `create` in all: at most 512.
    pub fn new(entry: &Entry, instances: usize) -> Result<Probe, Error> {
        let capacity = instances.clamp(1, crate::linux::MAX_INSTANCES);
        let (place, journal) = if entry.is_confined() {
            let mut crew = Crew::default();
            crew.hire(&entry.package, entry.data.as_deref(), capacity)?;
            crew.wait_until_ready()?;
            (Place::Worker(crew), Arc::default())
        } else {
            let package = entry.package.clone();
            let garage = Garage::new(Box::new(move || package.library()));
            let journal = garage.journal.clone();
            (Place::Here(garage, (entry.origin() != Origin::Stock).then(Scratch::new)), journal)
        };
        let (entry, calls) = (entry.clone(), Vec::new());
        Ok(Probe { entry, place, capacity, calls, growth: 0, watching: false, journal })
    }

    /// Plays a future host: each struct that may grow, and each stride, is longer by `bytes`, rounded
    /// up to a multiple of 8. What is added reads as NaN. Call it before any `create`.
    pub fn grown_by(self, bytes: usize) -> Probe {
        Probe { growth: bytes.div_ceil(8), ..self }
    }

    /// Lets the instances draw.
    pub fn watching(self) -> Probe {
        Probe { watching: true, ..self }
    }

    /// Creates an instance with the setup of a car of `race`. A driver that does not fit the race
    /// gives [`Failure::Refused`].
    pub fn create(&mut self, race: &Race, car: usize) -> Result<ProbeCar, Fault> {
        self.create_from(self.entry.circuit_brief(race, car, &Course::of(race, self.growth)))
    }

    /// Creates an instance for one dragster run, whose steps last `tick_length`, s.
    pub fn create_dragster(&mut self, seed: u64, tick_length: f64) -> Result<ProbeCar, Fault> {
        self.create_from(self.entry.dragster_brief(seed, tick_length, self.growth))
    }

    /// Calls `drive`. The `field` goes to a driver that watches it, and may be empty to leave it as
    /// it was. The controls come back as the driver wrote them, NaN and all.
    pub fn drive(
        &mut self,
        car: ProbeCar,
        cockpit: &Cockpit,
        field: &[Rival],
    ) -> Result<Controls, Fault> {
        let mut call = Call { view: grown_cockpit(cockpit, self.growth), ..Call::default() };
        field.iter().for_each(|rival| pack_grown(&mut call.field, rival, self.growth));
        self.call(car, call, Controls { size: self.size::<Controls>(), ..Controls::NONE })
    }

    /// Calls the dragster's `step`. It sets the situation's size itself.
    pub fn step(
        &mut self,
        car: ProbeCar,
        situation: &DragsterSituation,
    ) -> Result<DragsterControls, Fault> {
        let mut call = Call { dragster: true, ..Call::default() };
        let situation = DragsterSituation { size: self.size::<DragsterSituation>(), ..*situation };
        pack_grown(&mut call.view, &situation, self.growth);
        let size = self.size::<DragsterControls>();
        self.call(car, call, DragsterControls { size, ..DragsterControls::default() })
    }

    /// An instance's CPU time so far by its own process's count, s.
    pub fn cpu_time(&mut self, car: ProbeCar) -> Result<f64, Fault> {
        match self.ask(Job::Time(car.0), Phase::Racing)? {
            Answer::Time(time) if time.is_finite() => Ok(time.max(0.0)),
            _ => Err(crate::worker::garbled()),
        }
    }

    /// Calls `destroy`, saves what the instance stored, and returns all its CPU time, s.
    pub fn destroy(&mut self, car: ProbeCar) -> Result<f64, Fault> {
        let Answer::Destroyed(farewell) = self.ask(Job::Destroy(car.0), Phase::Leaving)? else {
            return Err(crate::worker::garbled());
        };
        let farewell = farewell.at_most(f64::MAX);
        if let Some(Err(error)) =
            self.entry.store_folder().map(|folder| farewell.stored.write(&folder))
        {
            self.journal.log(car.0, &error.to_string());
        }
        Ok(farewell.cpu_time)
    }

    /// What has been logged and drawn since the last call. Cars are numbered in the order of creation.
    pub fn take_notes(&mut self) -> Notes {
        self.journal.take()
    }

    fn create_from(&mut self, brief: Result<Brief, Error>) -> Result<ProbeCar, Fault> {
        let mut brief = brief.map_err(|error| Fault::new(Failure::Refused, error.to_string()))?;
        let number = self.calls.len();
        assert!(number < self.capacity, "the probe has room for {} instances", self.capacity);
        let scratch = match &mut self.place {
            Place::Here(_, scratch) => scratch.as_mut(),
            Place::Worker(crew) => Some(crew[0].scratch()),
        };
        brief.folders =
            scratch.map(|scratch| scratch.furnish(self.entry.data.as_deref())).unwrap_or_default();
        brief.watching = self.watching;
        self.calls.push(0);
        self.journal.set_tick(0);
        self.ask(Job::Create(number, brief.into()), Phase::Planning).map(|_| ProbeCar(number))
    }

    fn call<C: Plain>(&mut self, car: ProbeCar, mut call: Call, cleared: C) -> Result<C, Fault> {
        pack_grown(&mut call.controls, &cleared, 0);
        call.controls.resize(C::WORDS + self.growth, 0);
        let tick = self.calls[car.0];
        self.calls[car.0] += 1;
        self.journal.set_tick(tick);
        let phase = if tick == 0 { Phase::FirstTick } else { Phase::Racing };
        match self.ask(Job::Call(car.0, call), phase)? {
            Answer::Controls(words) => unpack(&words),
            _ => None,
        }
        .ok_or_else(crate::worker::garbled)
    }

    fn ask(&mut self, job: Job, phase: Phase) -> Result<Answer, Fault> {
        match &mut self.place {
            Place::Here(garage, _) => garage.work(job),
            Place::Worker(crew) => {
                let order = Order { worker: 0, car: job.instance(), job, phase };
                crew.carry_out(vec![order], &self.journal).remove(0)
            }
        }
    }

    /// The size that a `T` is said to have, bytes.
    fn size<T>(&self) -> u32 {
        (size_of::<T>() + 8 * self.growth) as u32
    }
}
