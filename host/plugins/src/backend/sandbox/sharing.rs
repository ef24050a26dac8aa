//! Workers that serve several races, so that one exchange with a worker carries a tick of them all.

use super::pool::WorkerPool;
use crate::backend::MAX_INSTANCES;
use crate::{Driver, Entry, Error, Failure, WorkerFailure};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// Where a confined car's instance lives.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct WorkerSlot {
    pub worker: usize,
    pub instance: usize,
    /// Whether it has a working folder of its own, which costs a system call on each change of car.
    pub own_folder: bool,
}

/// The cars that share a worker.
struct WorkerGroup {
    entry: Entry,
    own_folders: bool,
    /// The race of each instance.
    races: Vec<usize>,
}

impl WorkerGroup {
    fn new(entry: &Entry) -> WorkerGroup {
        let own_folders =
            entry.package.data.is_some() || entry.package.uses_working_folder.load(Relaxed);
        WorkerGroup { entry: entry.clone(), own_folders, races: Vec::new() }
    }

    fn takes(&self, entry: &Entry) -> bool {
        Arc::ptr_eq(&self.entry.package, &entry.package)
            && !entry.package.needs_own_worker.load(Relaxed)
            && self.races.len() < MAX_INSTANCES
    }
}

/// Workers for races that run in lock-step. All cars of one library share a worker, if they can.
///
/// Each race runs its first tick by itself, since that has a budget of its own. After that, every
/// race must have sent a tick before any collects it.
pub struct SharedWorkers {
    pool: Arc<Mutex<WorkerPool>>,
    /// One for each worker of the pool.
    groups: Vec<WorkerGroup>,
    /// For each race, the slots of its confined cars.
    slots: Vec<Vec<WorkerSlot>>,
}

impl SharedWorkers {
    /// Starts the workers for races with these drivers. The races are numbered in this order.
    pub fn start<'a>(
        races: impl IntoIterator<Item = &'a [Driver]>,
    ) -> Result<SharedWorkers, Error> {
        let (mut groups, mut slots) = (Vec::<WorkerGroup>::new(), Vec::new());
        for (race, drivers) in races.into_iter().enumerate() {
            let slot = |entry: &Entry| {
                let worker = groups.iter().position(|group| group.takes(entry));
                let worker = worker.unwrap_or_else(|| {
                    groups.push(WorkerGroup::new(entry));
                    groups.len() - 1
                });
                let WorkerGroup { races, own_folders, .. } = &mut groups[worker];
                races.push(race);
                WorkerSlot { worker, instance: races.len() - 1, own_folder: *own_folders }
            };
            let entries = drivers.iter().filter_map(Driver::entry);
            slots.push(entries.filter(|entry| entry.needs_worker()).map(slot).collect());
        }
        let mut pool = WorkerPool::default();
        for WorkerGroup { entry, races, .. } in &groups {
            pool.spawn(&entry.package, races.len())?;
        }
        pool.wait_until_ready()?;
        Ok(SharedWorkers { pool: Arc::new(Mutex::new(pool)), groups, slots })
    }

    /// Keeps the workers on one core, and this thread there too until the result is dropped.
    pub fn pin_to_core(&self) -> Option<impl Sized + use<>> {
        lock(&self.pool).pin_to_core()
    }

    /// The loss of a worker, if one has been lost. No race that it served has a valid result then.
    pub fn failure(&self) -> Option<WorkerFailure> {
        let pool = lock(&self.pool);
        let lost = pool.first_loss()?;
        Some(WorkerFailure {
            suspect: self.groups[lost].races.get(pool[lost].last_instance()).copied(),
            over_budget: pool[lost].loss().is_some_and(|fault| fault.failure != Failure::Crashed),
        })
    }

    /// Whether cars may have affected each other: through the files in a working folder that they
    /// share, or by using up their worker's open files. Workers that are started after this has been
    /// true keep such cars apart.
    pub fn has_conflict(&self) -> bool {
        let (pool, mut conflict) = (lock(&self.pool), false);
        for (worker, group) in self.groups.iter().enumerate() {
            let package = &group.entry.package;
            if !group.own_folders && pool[worker].has_used_common_folder() {
                package.uses_working_folder.store(true, Relaxed);
                conflict = true;
            }
            if pool[worker].keeps_files() {
                package.needs_own_worker.store(true, Relaxed);
                conflict = true;
            }
        }
        conflict
    }

    /// Whether a race's log may differ from the one that it has alone. A worker has one output for
    /// all its cars, so nobody can tell which of them printed a line.
    pub fn has_unattributed_output(&self, race: usize) -> bool {
        let pool = lock(&self.pool);
        let is_shared = |worker: usize| self.groups[worker].races.len() > 1;
        self.slots[race]
            .iter()
            .any(|slot| is_shared(slot.worker) && pool[slot.worker].has_printed())
    }

    pub(super) fn slots_of(&self, race: usize) -> (Arc<Mutex<WorkerPool>>, Vec<WorkerSlot>) {
        (self.pool.clone(), self.slots[race].clone())
    }
}

#[inline]
pub(super) fn lock(pool: &Mutex<WorkerPool>) -> MutexGuard<'_, WorkerPool> {
    pool.lock().unwrap_or_else(PoisonError::into_inner)
}
