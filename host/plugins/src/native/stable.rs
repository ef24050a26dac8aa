//! The instances of one race that run in the host's process.

use super::instance::Shortcut;
use super::{Farewell, Instance};
use crate::Fault;
use race_api::{Controls, abi};
use race_sim::{Race, Seat};

/// Instances by car.
pub(crate) struct Stable {
    instances: Vec<Option<Instance>>,
    /// For the stock ones among them; the other cars have [`Shortcut::IDLE`].
    shortcuts: Vec<Shortcut>,
    /// The cars whose instances are not stock.
    guarded: Vec<usize>,
}

impl Stable {
    pub fn new(cars: usize) -> Stable {
        Stable {
            instances: (0..cars).map(|_| None).collect(),
            shortcuts: vec![Shortcut::IDLE; cars],
            guarded: Vec::new(),
        }
    }

    pub fn insert(&mut self, car: usize, instance: Instance) {
        match instance.shortcut() {
            Some(shortcut) => self.shortcuts[car] = shortcut,
            None => self.guarded.push(car),
        }
        self.instances[car] = Some(instance);
    }

    pub fn destroy(&mut self, car: usize) -> Option<Farewell> {
        self.shortcuts[car] = Shortcut::IDLE;
        self.instances[car].take().map(|mut instance| instance.destroy())
    }

    pub fn is_all_stock(&self) -> bool {
        self.guarded.is_empty()
    }

    /// Clears the controls of every car to be driven, and has the stock instances fill in theirs.
    #[inline(always)]
    pub fn drive_stock(&mut self, race: &mut Race, faults: &mut Vec<(usize, Fault)>) {
        let shortcuts = self.shortcuts.as_slice();
        race.seats().for_each(|Seat { car, cockpit, controls }| {
            // SAFETY: a shortcut is removed with its instance, and `&mut self` excludes other calls.
            let status = unsafe { shortcuts[car].drive(cockpit, controls) };
            if status != abi::OK {
                self.note_failure(car, status, faults);
            }
        });
    }

    /// As `drive_stock`, for all instances.
    #[inline]
    pub fn drive(&mut self, race: &mut Race, faults: &mut Vec<(usize, Fault)>) {
        self.drive_stock(race, faults);
        for &car in &self.guarded {
            if let Some(instance) = self.instances[car].as_mut().filter(|_| race.is_driven(car)) {
                let mut controls = Controls::NONE;
                let result = instance.drive(race.cockpit(car), &mut controls);
                *race.controls_mut(car) = controls;
                if let Err(fault) = result {
                    faults.push((car, fault));
                }
            }
        }
    }

    /// As `drive`, and takes each call for `weight` calls of the same length.
    #[cold]
    pub fn drive_timed(&mut self, race: &mut Race, faults: &mut Vec<(usize, Fault)>, weight: f64) {
        for Seat { car, cockpit, controls } in race.seats() {
            if let Some(instance) = &mut self.instances[car] {
                let (result, time) = crate::linux::timed(|| instance.drive(cockpit, controls));
                instance.cpu_time += weight * time;
                faults.extend(result.err().map(|fault| (car, fault)));
            }
        }
    }

    #[cold]
    #[inline(never)]
    fn note_failure(&self, car: usize, status: i32, faults: &mut Vec<(usize, Fault)>) {
        faults.extend(self.instances[car].as_ref().map(|instance| (car, instance.fault(status))));
    }
}
