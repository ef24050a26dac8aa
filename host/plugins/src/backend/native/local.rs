//! The instances of one race that run in the host's process.

use super::instance::{DirectCall, Instance};
use super::library_of;
use crate::backend::rivals::RivalLists;
use crate::backend::{Backend, Caller, InstanceResult, NewInstance, Shared};
use crate::scratch::Scratch;
use crate::{Error, Fault, platform};
use race_api::{Controls, abi};
use race_sim::{Race, Seat};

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
    guarded: Vec<usize>,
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

impl Native {
    /// Creates the instances.
    pub fn start(
        race: &Race,
        cars: Vec<NewInstance>,
        shared: &mut Shared,
    ) -> Result<Native, Error> {
        let count = if cars.is_empty() { 0 } else { race.spec().entrants.len() };
        let mut native = Native {
            instances: (0..count).map(|_| None).collect(),
            direct_calls: vec![DirectCall::IDLE; count],
            guarded: Vec::new(),
            rivals: RivalLists::default(),
            ticks: 0,
            next_sample: 0,
            fast_path_until: 0,
            is_empty: cars.is_empty(),
            scratch: None,
        };
        for new in cars {
            let car = new.car;
            if let Err(fault) = platform::without_unwinding(|| native.create(race, new, shared)) {
                shared.faults.push((car, fault));
            }
        }
        native.check_disk(shared).map(|()| native)
    }

    fn create(&mut self, race: &Race, new: NewInstance, shared: &Shared) -> Result<(), Fault> {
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
        let instance = Instance::create(library, setup, rivals, &shared.notes, car)?;
        match instance.direct_call() {
            Some(call) => self.direct_calls[car] = call,
            None => self.guarded.push(car),
        }
        self.instances[car] = Some(instance);
        Ok(())
    }

    /// Clears the controls of every car to be driven, and has the stock instances fill in theirs.
    #[inline(always)]
    fn drive_stock(&mut self, race: &mut Race, shared: &mut Shared) {
        let direct_calls = self.direct_calls.as_slice();
        race.seats().for_each(|Seat { car, cockpit, controls }| {
            // SAFETY: a direct call is removed with its instance, and `&mut self` excludes others.
            let status = unsafe { direct_calls[car].drive(cockpit, controls) };
            if status != abi::OK {
                self.note_failure(car, status, shared);
            }
        });
    }

    #[inline(never)]
    fn drive_slow_path(&mut self, race: &mut Race, shared: &mut Shared) -> Result<(), Error> {
        self.rivals.update(race);
        if self.ticks == self.next_sample {
            let interval = self.ticks.clamp(1, SAMPLING_INTERVAL);
            self.next_sample += interval;
            platform::without_unwinding(|| self.drive_timed(race, shared, interval as f64));
        } else {
            self.drive_stock(race, shared);
            platform::without_unwinding(|| self.drive_guarded(race, shared));
        }
        if self.guarded.is_empty() && self.rivals.is_empty() {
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

    #[inline]
    fn drive_guarded(&mut self, race: &mut Race, shared: &mut Shared) {
        for &car in &self.guarded {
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
