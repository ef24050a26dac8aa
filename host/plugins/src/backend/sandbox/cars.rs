//! The confined cars of one race.

use super::pool::{JobRequest, WorkerPool};
use super::sharing::{SharedWorkers, WorkerSlot, lock};
use crate::Error;
use crate::backend::rivals::RivalLists;
use crate::backend::{Answer, Backend, Caller, InstanceResult, Job, NewInstance, Phase, Shared};
use race_api::abi::WATCHES_FIELD;
use race_sim::Race;
use std::sync::{Arc, Mutex};

struct ConfinedCars {
    cars: Vec<ConfinedCar>,
    rivals: RivalLists,
    pool: Arc<Mutex<WorkerPool>>,
    /// Whether other races use the pool too. Then calls wait in its queue until all have sent theirs.
    shares_pool: bool,
    /// The phase of the calls that are sent next, or that have yet to be collected.
    phase: Phase,
    /// The pool's count of exchanges when this tick's calls were queued.
    queued_after: u64,
}

struct ConfinedCar {
    car: usize,
    slot: WorkerSlot,
    /// The index of its list of rivals, if it watches the field.
    rivals: Option<usize>,
    /// The place of its call in this tick, if it has one.
    call: Option<usize>,
    /// Whether `create` succeeded.
    created: bool,
}

/// Creates the instances. With `workers` they go to the slots of the race of that number. Otherwise
/// each gets a worker to itself, so that a crash retires only that car.
pub(crate) fn start(
    race: &Race,
    new: Vec<NewInstance>,
    workers: Option<(&SharedWorkers, usize)>,
    shared: &mut Shared,
) -> Result<Box<dyn Backend>, Error> {
    let (pool, slots) = match workers {
        Some((workers, number)) => workers.slots_of(number),
        None => worker_for_each(&new)?,
    };
    let (mut cars, mut rivals, mut requests) = (Vec::new(), RivalLists::default(), Vec::new());
    let mut locked = lock(&pool);
    for (NewInstance { car, entry, mut setup }, slot) in new.into_iter().zip(slots) {
        setup.folders = locked[slot.worker].scratch().make_folders(entry.package.data.as_ref())?;
        setup.folders.working.take_if(|_| !slot.own_folder);
        let rivals = entry.info().has(WATCHES_FIELD).then(|| rivals.add(race, car, &setup.field));
        cars.push(ConfinedCar { car, slot, rivals, call: None, created: false });
        let job = Job::Create(slot.instance, setup.into());
        requests.push(JobRequest { worker: slot.worker, job, phase: Phase::Planning, car });
    }
    for (confined, result) in cars.iter_mut().zip(locked.run_jobs(requests, &shared.notes)) {
        confined.created = result.is_ok();
        shared.faults.extend(result.err().map(|fault| (confined.car, fault)));
    }
    drop(locked);
    let (shares_pool, phase) = (workers.is_some(), Phase::FirstTick);
    Ok(Box::new(ConfinedCars { cars, rivals, pool, shares_pool, phase, queued_after: 0 }))
}

fn worker_for_each(
    cars: &[NewInstance],
) -> Result<(Arc<Mutex<WorkerPool>>, Vec<WorkerSlot>), Error> {
    let (mut pool, mut slots) = (WorkerPool::default(), Vec::new());
    for NewInstance { entry, .. } in cars {
        let worker = pool.spawn(&entry.package, 1)?;
        slots.push(WorkerSlot { worker, instance: 0, own_folder: true });
    }
    pool.wait_until_ready()?;
    Ok((Arc::new(Mutex::new(pool)), slots))
}

impl Backend for ConfinedCars {
    fn send(&mut self, race: &Race) -> Result<(), Error> {
        let pool = &mut *lock(&self.pool);
        self.rivals.update(race);
        for ConfinedCar { car, slot, rivals, call, .. } in &mut self.cars {
            let rivals = self.rivals.packed(*rivals);
            let queue = || pool[slot.worker].queue(slot.instance, race.cockpit(*car), rivals);
            *call = race.is_driven(*car).then(queue);
        }
        self.queued_after = pool.exchanges();
        if !self.shares_pool {
            pool.send(self.phase);
        }
        Ok(())
    }

    fn collect(&mut self, race: &mut Race, shared: &mut Shared, _: Caller) -> Result<(), Error> {
        let pool = &mut *lock(&self.pool);
        // Of the races that share a pool, the first to collect makes the exchange for all of them.
        if pool.exchanges() == self.queued_after {
            pool.exchange(self.phase);
        }
        self.phase = Phase::Racing;
        for &ConfinedCar { car, slot, call, .. } in &self.cars {
            let (Some(call), worker) = (call, &mut pool[slot.worker]) else { continue };
            match worker.collect(slot.instance, &shared.notes, car) {
                Ok(()) => *race.controls_mut(car) = worker.controls(call),
                Err(fault) => shared.faults.push((car, fault)),
            }
        }
        Ok(())
    }

    fn finish(&mut self, shared: &mut Shared) -> Result<Vec<(usize, InstanceResult)>, Error> {
        let pool = &mut *lock(&self.pool);
        let only_time = |cpu_time| InstanceResult { cpu_time, ..InstanceResult::default() };
        let (created, failed): (Vec<_>, Vec<_>) =
            self.cars.drain(..).partition(|confined| confined.created);
        let mut results = Vec::new();
        for ConfinedCar { car, slot, .. } in failed {
            let worker = &pool[slot.worker];
            results.extend(worker.loss().map(|_| (car, only_time(worker.cpu_time()))));
        }
        let request = |&ConfinedCar { car, slot, .. }: &ConfinedCar| JobRequest {
            worker: slot.worker,
            job: Job::Destroy(slot.instance),
            phase: Phase::Leaving,
            car,
        };
        let answers = pool.run_jobs(created.iter().map(request).collect(), &shared.notes);
        for (ConfinedCar { car, slot, .. }, answer) in created.into_iter().zip(answers) {
            pool[slot.worker].scratch().check_not_full()?;
            let spent = pool[slot.worker].cpu_time();
            let result = match answer {
                Ok(Answer::Destroyed(result)) => result.at_most(spent),
                failed => {
                    shared.faults.extend(failed.err().map(|fault| (car, fault)));
                    only_time(spent)
                }
            };
            results.push((car, result));
        }
        Ok(results)
    }
}
