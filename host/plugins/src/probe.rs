//! Single calls to a driver, outside any race: for checks, and for the dragster.

use crate::backend::{
    self, Answer, Call, InstanceSetup, Job, JobServer, MAX_INSTANCES, Phase, Plain, TrackData,
    garbled, grown_cockpit, pack_grown, unpack,
};
use crate::note_buffer::NoteBuffer;
use crate::{Entry, Error, Failure, Fault};
use race_api::{Cockpit, Controls, DragsterControls, DragsterSituation, Rival};
use race_sim::{Notes, Race};
use std::sync::Arc;

/// An instance in a [`Probe`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ProbeCar(usize);

/// Instances of one driver in one process: a worker, unless the entry is trusted. They share a
/// library if the driver says that they may. Once the worker is lost every call gives the same
/// fault, and it takes a new probe to go on. Pass each fault through [`Fault::of_driver`].
pub struct Probe {
    entry: Entry,
    server: Box<dyn JobServer>,
    /// The instances that it has room for.
    capacity: usize,
    /// For each one made, its calls so far.
    calls: Vec<u64>,
    growth: usize,
    watching: bool,
    notes: Arc<NoteBuffer>,
}

impl Probe {
    /// Makes room for `instances` calls of `create` in all: at most 512.
    pub fn new(entry: &Entry, instances: usize) -> Result<Probe, Error> {
        let (capacity, notes) = (instances.clamp(1, MAX_INSTANCES), Arc::default());
        let server = backend::job_server(entry, capacity, &notes)?;
        let (entry, calls) = (entry.clone(), Vec::new());
        Ok(Probe { entry, server, capacity, calls, growth: 0, watching: false, notes })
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
        self.create_from(self.entry.circuit_setup(race, car, &TrackData::of(race, self.growth)))
    }

    /// Creates an instance for one dragster run, whose steps last `tick_length`, s.
    pub fn create_dragster(&mut self, seed: u64, tick_length: f64) -> Result<ProbeCar, Fault> {
        self.create_from(self.entry.dragster_setup(seed, tick_length, self.growth))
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
        match self.server.run(Job::Time(car.0), Phase::Racing)? {
            Answer::Time(time) if time.is_finite() => Ok(time.max(0.0)),
            _ => Err(garbled()),
        }
    }

    /// Calls `destroy`, saves what the instance stored, and returns all its CPU time, s.
    pub fn destroy(&mut self, car: ProbeCar) -> Result<f64, Fault> {
        let Answer::Destroyed(result) = self.server.run(Job::Destroy(car.0), Phase::Leaving)?
        else {
            return Err(garbled());
        };
        let result = result.at_most(f64::MAX);
        if let Some(Err(error)) =
            self.entry.store_folder().map(|folder| result.stored.write(&folder))
        {
            self.notes.log(car.0, &error.to_string());
        }
        Ok(result.cpu_time)
    }

    /// What has been logged and drawn since the last call. Cars are numbered in the order of creation.
    pub fn take_notes(&mut self) -> Notes {
        self.notes.take()
    }

    fn create_from(&mut self, setup: Result<InstanceSetup, Error>) -> Result<ProbeCar, Fault> {
        let mut setup = setup.map_err(|error| match error {
            Error::Unfit { .. } => Fault::new(Failure::Refused, error.to_string()),
            error => error.into(),
        })?;
        let number = self.calls.len();
        assert!(number < self.capacity, "the probe has room for {} instances", self.capacity);
        setup.folders = self.server.make_folders(self.entry.package.data.as_ref())?;
        setup.watching = self.watching;
        self.calls.push(0);
        self.notes.set_tick(0);
        self.server
            .run(Job::Create(number, setup.into()), Phase::Planning)
            .map(|_| ProbeCar(number))
    }

    fn call<C: Plain>(&mut self, car: ProbeCar, mut call: Call, cleared: C) -> Result<C, Fault> {
        pack_grown(&mut call.controls, &cleared, 0);
        call.controls.resize(C::WORDS + self.growth, 0);
        let tick = self.calls[car.0];
        self.calls[car.0] += 1;
        self.notes.set_tick(tick);
        let phase = if tick == 0 { Phase::FirstTick } else { Phase::Racing };
        match self.server.run(Job::Call(car.0, call), phase)? {
            Answer::Controls(words) => unpack(&words),
            _ => None,
        }
        .ok_or_else(garbled)
    }

    /// The size that a `T` is said to have, bytes.
    fn size<T>(&self) -> u32 {
        (size_of::<T>() + 8 * self.growth) as u32
    }
}
