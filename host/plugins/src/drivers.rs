//! The drivers of one race, over all backends.

use crate::backend::scr::Scr;
use crate::backend::{
    self, Backend, Caller, External, Hosting, Native, NewInstance, Shared, TrackData,
};
use crate::{
    CarFailure, Clients, Entry, Error, Failure, Fault, PendingReport, Refusal, Report, ScrPort,
    SharedWorkers, Snapshot,
};
use race_api::{Controls, abi};
use race_sim::{Notes, Race};
use std::fmt::Display;
use std::path::PathBuf;

/// Who drives a car.
#[derive(Clone, Debug)]
pub enum Driver {
    /// A plugin.
    Plugin(Entry),
    /// The caller, who gives the car's controls in each tick.
    External,
    /// The SCR client that identifies itself at this port. The car must have an engine.
    Scr(ScrPort),
}

impl Driver {
    /// Its entry, if it is a plugin.
    pub fn entry(&self) -> Option<&Entry> {
        match self {
            Driver::Plugin(entry) => Some(entry),
            Driver::External | Driver::Scr(_) => None,
        }
    }

    /// Whether it is an SCR client.
    pub fn is_client(&self) -> bool {
        matches!(self, Driver::Scr(_))
    }
}

/// How the drivers of a race are started.
#[derive(Clone, Copy, Default)]
pub struct StartOptions<'a> {
    /// Whether somebody will look at what they draw. If not, they are told not to draw.
    pub watching: bool,
    /// Whether they may be created on a second thread, as no other race needs its core.
    pub spare_core: bool,
    /// Workers that the race shares with others, and its number among those races.
    pub workers: Option<(&'a SharedWorkers, usize)>,
    /// Instances to go on with, in place of new ones.
    pub snapshot: Option<&'a Snapshot>,
}

/// The drivers of one race. In each tick call [`send`](Drivers::send), then
/// [`collect`](Drivers::collect), and then step the race.
pub struct Drivers {
    /// Called without dynamic dispatch, since it is the fast path of most races.
    native: Native,
    /// The other backends that have cars in this race.
    others: Vec<Box<dyn Backend>>,
    shared: Shared,
    /// The ticks driven so far.
    ticks: u64,
    /// The first failure of each car that has had one.
    failures: Vec<CarFailure>,
    /// For each car, where its driver may store data.
    store_folders: Vec<Option<PathBuf>>,
}

impl Drivers {
    /// Has each car's driver prepare for the race. A driver that fails here retires; one that does
    /// not fit the race, or refuses it, is an error.
    ///
    /// # Panics
    /// Unless there is one driver for each car.
    pub fn start(
        race: &mut Race,
        drivers: &[Driver],
        options: StartOptions,
    ) -> Result<Drivers, Error> {
        assert_eq!(drivers.len(), race.spec().entrants.len(), "each car needs one driver");
        let (mut native, mut confined, mut external) = (Vec::new(), Vec::new(), Vec::new());
        let (mut modules, mut clients, mut track) = (Vec::new(), Vec::new(), None);
        for (car, driver) in drivers.iter().enumerate() {
            let entry = match driver {
                Driver::Plugin(entry) => entry,
                Driver::External => {
                    external.push(car);
                    continue;
                }
                Driver::Scr(port) => {
                    clients.push((car, port));
                    continue;
                }
            };
            let track = track.get_or_insert_with(|| TrackData::of(race, 0));
            let mut setup = entry.circuit_setup(race, car, track)?;
            setup.watching = options.watching;
            if entry.info().has(abi::IGNORES_TRAFFIC) {
                race.ignore_traffic(car);
            }
            let cars = match entry.package.hosting() {
                Hosting::Native => &mut native,
                Hosting::Sandbox => &mut confined,
                Hosting::Wasm => &mut modules,
            };
            cars.push(NewInstance { car, entry, setup });
        }

        let (mut shared, mut others) = (Shared::default(), Vec::new());
        let native = Native::start(race, native, options.spare_core, &mut shared)?;
        if !confined.is_empty() {
            others.push(backend::start_sandbox(race, confined, options.workers, &mut shared)?);
        }
        if !modules.is_empty() {
            others.push(backend::start_wasm(race, modules, options.snapshot, &mut shared));
        }
        if !external.is_empty() {
            others.push(Box::new(External { cars: external }));
        }
        if !clients.is_empty() {
            others.push(Box::new(Scr::start(race, clients, &mut shared)?));
        }
        check_host(race, &shared.faults)?;
        check_refusals(race, &shared.faults)?;
        let store_folders = drivers.iter().map(|it| it.entry()?.store_folder()).collect();
        let mut drivers =
            Drivers { native, others, shared, ticks: 0, failures: Vec::new(), store_folders };
        drivers.retire_failures(race, &"before the start")?;
        Ok(drivers)
    }

    /// Waits a little for the SCR clients, and says how they stand. Once they are ready, a tick does
    /// not block; without this call it does, for as long as they take.
    pub fn await_clients(&mut self, race: &Race) -> Result<Clients, Error> {
        for backend in &mut self.others {
            match backend.await_clients(race, &mut self.shared)? {
                Clients::Ready => {}
                other => return Ok(other),
            }
        }
        Ok(Clients::Ready)
    }

    /// What the user is to be told about the SCR clients since the last call, safe for a terminal.
    pub fn take_messages(&mut self) -> Vec<String> {
        std::mem::take(&mut self.shared.messages)
    }

    /// The first half of a tick: starts the calls of drivers in other processes.
    #[inline(always)]
    pub fn send(&mut self, race: &Race) -> Result<(), Error> {
        self.native.send(race)?;
        self.others.iter_mut().try_for_each(|backend| backend.send(race))
    }

    /// The second half: sets the controls of every car that is driven, and retires those whose
    /// drivers have failed. `caller` gives the controls of the [`Driver::External`] ones.
    #[inline(always)]
    pub fn collect(&mut self, race: &mut Race, caller: Caller) -> Result<(), Error> {
        self.shared.notes.set_tick(self.ticks);
        self.ticks += 1;
        self.native.collect(race, &mut self.shared, caller)?;
        for backend in &mut self.others {
            backend.collect(race, &mut self.shared, caller)?;
        }
        if !self.shared.faults.is_empty() {
            let tick = race.tick_of(self.shared.faults[0].0);
            self.retire_failures(race, &format_args!("in tick {tick}"))?;
        }
        Ok(())
    }

    /// The drivers that have failed so far.
    pub fn failures(&self) -> &[CarFailure] {
        &self.failures
    }

    /// Whether [`take_notes`](Drivers::take_notes) may give anything.
    #[inline]
    pub fn has_notes(&self) -> bool {
        self.shared.notes.has_notes()
    }

    /// What drivers have logged and drawn since the last call, or since they were started.
    pub fn take_notes(&mut self) -> Notes {
        self.shared.notes.take()
    }

    /// A copy of those drivers whose whole state the host can read: the WebAssembly modules.
    pub fn snapshot(&mut self) -> Snapshot {
        let mut snapshot = Snapshot::default();
        self.others.iter_mut().for_each(|backend| backend.save(&mut snapshot));
        snapshot
    }

    /// Ends the drivers' race. Call it before taking the outcome, since a driver that fails here
    /// retires even after the flag.
    pub fn finish(mut self, race: &mut Race) -> Result<PendingReport, Error> {
        let mut results = self.native.finish(&mut self.shared)?;
        for backend in &mut self.others {
            results.extend(backend.finish(&mut self.shared)?);
        }
        self.retire_failures(race, &"after the race")?;
        results.sort_by_key(|(car, _)| *car);
        let (mut cpu_times, mut stored) = (vec![0.0; self.store_folders.len()], Vec::new());
        for (car, result) in results {
            cpu_times[car] = result.cpu_time;
            stored.extend(self.store_folders[car].take().map(|folder| (folder, result.stored)));
        }
        let (notes, messages) = (self.take_notes(), self.take_messages());
        let report = Report { cpu_times, notes, messages, warnings: Vec::new() };
        Ok(PendingReport { report, stored, failures: self.failures })
    }

    /// Cars retire in grid order and after all calls, so that the race does not depend on which
    /// backend hosts which driver.
    #[cold]
    #[inline(never)]
    fn retire_failures(&mut self, race: &mut Race, when: &dyn Display) -> Result<(), Error> {
        check_host(race, &self.shared.faults)?;
        self.shared.faults.sort_by_key(|(car, _)| *car);
        for (car, Fault { failure, detail }) in self.shared.faults.drain(..) {
            // A car whose worker is lost fails once more when its driver is destroyed.
            if self.failures.iter().all(|earlier| earlier.car != car) {
                self.failures.push(CarFailure { car, failure, ticks: self.ticks });
            }
            *race.controls_mut(car) = Controls::NONE;
            let reason = failure.reason().expect("no fault is the host's");
            race.retire(car, reason, format!("{when}: {detail}"));
        }
        Ok(())
    }
}

fn check_host(race: &Race, faults: &[(usize, Fault)]) -> Result<(), Error> {
    match faults.iter().find(|(_, fault)| fault.failure == Failure::Host) {
        Some((car, fault)) => {
            let driver = &race.spec().entrants[*car].name;
            Err(Error::Host(format!("the machine failed while `{driver}` was racing: {fault}")))
        }
        None => Ok(()),
    }
}

fn check_refusals(race: &Race, faults: &[(usize, Fault)]) -> Result<(), Error> {
    let refusal = |&(car, ref fault): &(usize, Fault)| Refusal {
        car,
        driver: race.spec().entrants[car].name.clone(),
        cause: fault.to_string(),
    };
    let refused = faults.iter().filter(|(_, fault)| fault.failure == Failure::Refused);
    let mut refusals: Vec<_> = refused.map(refusal).collect();
    refusals.sort_by_key(|refusal| refusal.car);
    if refusals.is_empty() { Ok(()) } else { Err(Error::Refused(refusals)) }
}
