//! The instances of one race that run in the host's process.

use super::creation::{Creation, create_all};
use super::instance::{DirectCall, Instance};
use super::{Library, library_of};
use crate::backend::rivals::RivalLists;
use crate::backend::{Backend, Caller, InstanceResult, NewInstance, Shared};
use crate::platform::FloatMode;
use crate::scratch::Scratch;
use crate::{Error, Fault, platform};
use race_api::{Controls, abi};
use race_sim::{Race, Seat};
use std::sync::Arc;

/// CPU time is estimated by timing some ticks. The interval between them doubles, up to this many
/// ticks, so that the first ticks, in which some drivers plan, get little weight. It is a prime, so
/// that sampling does not lock on to a driver's own period.
const SAMPLING_INTERVAL: u64 = 1021;

/// The backend for stock and trusted libraries.
pub(crate) struct Native {
    /// By car.
    instances: Vec<Option<Instance>>,
    /// By car. One whose driver is not a stock one here has [`DirectCall::IDLE`].
    direct_calls: Vec<DirectCall>,
    /// The cars whose instances are not stock, and so are called through a guard.
    guarded: Vec<GuardedCar>,
    /// Those that need a working folder as well.
    in_folders: Vec<usize>,
    rivals: RivalLists,
    /// The ticks driven so far.
    ticks: u64,
    /// The next tick to be timed.
    next_sample: u64,
    /// Before this tick there is nothing to do but call stock drivers.
    fast_path_until: u64,
    is_empty: bool,
    /// For trusted drivers.
    scratch: Option<Scratch>,
}

struct GuardedCar {
    car: usize,
    call: DirectCall,
    library: Arc<Library>,
}

impl Native {
    /// Creates the instances.
    pub fn start(
        race: &Race,
        cars: Vec<NewInstance>,
        spare_core: bool,
        shared: &mut Shared,
    ) -> Result<Native, Error> {
        let count = if cars.is_empty() { 0 } else { race.spec().entrants.len() };
        let mut native = Native {
            instances: (0..count).map(|_| None).collect(),
            direct_calls: vec![DirectCall::IDLE; count],
            guarded: Vec::new(),
            in_folders: Vec::new(),
            rivals: RivalLists::default(),
            ticks: 0,
            next_sample: 0,
            fast_path_until: 0,
            is_empty: cars.is_empty(),
            scratch: None,
        };
        let mut creations = Vec::new();
        for new in cars {
            let car = new.car;
            match native.prepare(race, new) {
                Ok(creation) => creations.push(creation),
                Err(fault) => shared.faults.push((car, fault)),
            }
        }
        let mut created = create_all(creations, spare_core, &shared.notes);
        created.sort_by_key(|(car, _)| *car);
        for (car, instance) in created {
            match instance {
                Ok(instance) => native.add(car, instance),
                Err(fault) => shared.faults.push((car, fault)),
            }
        }
        native.check_disk(shared).map(|()| native)
    }

    fn prepare(&mut self, race: &Race, new: NewInstance) -> Result<Creation, Fault> {
        let NewInstance { car, entry, mut setup } = new;
        if !entry.package.runs_stock_code() || entry.package.data.is_some() {
            let scratch = self.scratch.take().map_or_else(Scratch::new, Ok)?;
            setup.folders =
                self.scratch.insert(scratch).make_folders(entry.package.data.as_ref())?;
        }
        let watches_field = entry.info().has(abi::WATCHES_FIELD);
        let list = watches_field.then(|| self.rivals.add(race, car, &setup.field));
        let rivals = list.map(|list| self.rivals.get(list).shared.clone()).unwrap_or_default();
        // It has loaded once, so this process must have run out of something that copies need.
        let library = library_of(&entry.package)
            .map_err(|fault| Error::Host(format!("one more copy of its library {fault}")))?;
        Ok(Creation { car, library, setup, rivals })
    }

    fn add(&mut self, car: usize, instance: Instance) {
        match instance.direct_call() {
            Some((call, library)) if library.is_stock() => self.direct_calls[car] = call,
            Some((call, library)) => {
                self.guarded.push(GuardedCar { car, call, library: library.clone() })
            }
            None => self.in_folders.push(car),
        }
        self.instances[car] = Some(instance);
    }

    /// Has the stock instances write the whole of their controls, and clears those of the other cars
    /// to be driven.
    #[inline(always)]
    fn drive_stock(&mut self, race: &mut Race, shared: &mut Shared) {
        let mut drive = |car: usize, call: &DirectCall| {
            let Some(Seat { cockpit, controls, .. }) = race.seat(car) else { return };
            // SAFETY: a direct call is removed with its instance, and `&mut self` excludes others.
            let status = unsafe { call.drive(cockpit, controls) };
            if status != abi::OK {
                self.note_failure(car, status, shared);
            }
        };
        match self.direct_calls.as_slice() {
            // Setting up the loop would take a twentieth of such a tick.
            [only] => drive(0, only),
            all => all.iter().enumerate().for_each(|(car, call)| drive(car, call)),
        }
    }

    #[inline(never)]
    fn drive_slow_path(&mut self, race: &mut Race, shared: &mut Shared) -> Result<(), Error> {
        self.rivals.update_shared(race);
        if self.ticks == self.next_sample {
            let interval = self.ticks.clamp(1, SAMPLING_INTERVAL);
            self.next_sample += interval;
            platform::without_unwinding(|| self.drive_timed(race, shared, interval as f64));
        } else {
            if self.guarded.len() < self.instances.len() {
                self.drive_stock(race, shared);
            }
            if self.has_guarded() {
                platform::without_unwinding(|| self.drive_guarded(race, shared));
            }
        }
        if !self.has_guarded() && self.rivals.is_empty() {
            self.fast_path_until = self.next_sample;
        }
        self.check_disk(shared)
    }

    /// Fails if a driver has failed and the disk may be the cause.
    #[inline]
    fn check_disk(&self, shared: &Shared) -> Result<(), Error> {
        match &self.scratch {
            Some(scratch) if !shared.faults.is_empty() => scratch.check_after_failure(),
            _ => Ok(()),
        }
    }

    fn has_guarded(&self) -> bool {
        !self.guarded.is_empty() || !self.in_folders.is_empty()
    }

    #[inline]
    fn drive_guarded(&mut self, race: &mut Race, shared: &mut Shared) {
        let mode = FloatMode::current();
        for &GuardedCar { car, call, ref library } in &self.guarded {
            let (Some(guard), Some(seat)) = (&library.guard, race.seat(car)) else { continue };
            clear(seat.controls);
            // SAFETY: a direct call is removed with its instance, and `&mut self` excludes others.
            let status =
                guard.call_from(mode, || unsafe { call.drive(seat.cockpit, seat.controls) });
            if status != abi::OK {
                self.note_failure(car, status, shared);
            }
        }
        if !self.in_folders.is_empty() {
            self.drive_in_folders(race, shared);
        }
    }

    #[inline(never)]
    fn drive_in_folders(&mut self, race: &mut Race, shared: &mut Shared) {
        for &car in &self.in_folders {
            if let Some(instance) = self.instances[car].as_mut().filter(|_| race.is_driven(car)) {
                let mut controls = Controls::NONE;
                let result = instance.drive(race.cockpit(car), &mut controls);
                *race.controls_mut(car) = controls;
                if let Err(fault) = result {
                    shared.faults.push((car, fault));
                }
            }
        }
    }

    /// Calls every instance, and counts the time of each call `weight` times.
    #[cold]
    fn drive_timed(&mut self, race: &mut Race, shared: &mut Shared, weight: f64) {
        for Seat { car, cockpit, controls } in race.seats() {
            if let Some(instance) = &mut self.instances[car] {
                let (result, time) = platform::timed(|| instance.drive(cockpit, controls));
                instance.cpu_time += weight * time;
                shared.faults.extend(result.err().map(|fault| (car, fault)));
            }
        }
    }

    #[cold]
    #[inline(never)]
    fn note_failure(&self, car: usize, status: i32, shared: &mut Shared) {
        let fault = self.instances[car].as_ref().map(|instance| instance.fault(status));
        shared.faults.extend(fault.map(|fault| (car, fault)));
    }
}

/// Sets controls to [`Controls::NONE`], in half the instructions of copying that.
#[inline(always)]
fn clear(controls: &mut Controls) {
    // SAFETY: they hold only numbers.
    unsafe { std::ptr::from_mut(controls).write_bytes(0, 1) };
    controls.size = Controls::NONE.size;
}

impl Backend for Native {
    /// Does nothing. The calls are made in `collect`, while other backends' processes work.
    #[inline(always)]
    fn send(&mut self, _: &Race) -> Result<(), Error> {
        Ok(())
    }

    /// It clears the controls of other backends' cars too, so it must collect first.
    #[inline(always)]
    fn collect(&mut self, race: &mut Race, shared: &mut Shared, _: Caller) -> Result<(), Error> {
        if self.ticks < self.fast_path_until {
            self.drive_stock(race, shared);
        } else if !self.is_empty {
            self.drive_slow_path(race, shared)?;
        }
        self.ticks += 1;
        Ok(())
    }

    fn finish(&mut self, shared: &mut Shared) -> Result<Vec<(usize, InstanceResult)>, Error> {
        self.direct_calls.fill(DirectCall::IDLE);
        self.guarded.clear();
        let mut results = Vec::new();
        for (car, instance) in self.instances.iter_mut().map(Option::take).enumerate() {
            let Some(mut instance) = instance else { continue };
            match platform::without_unwinding(|| instance.destroy()) {
                Ok(result) => results.push((car, result)),
                Err(fault) => shared.faults.push((car, fault)),
            }
        }
        self.scratch.as_ref().map_or(Ok(()), Scratch::check_not_full).map(|()| results)
    }
}
