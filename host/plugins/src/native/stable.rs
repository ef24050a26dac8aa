//! The instances of one race that run in the host's process.

use super::instance::Shortcut;
use super::{Farewell, Instance};
use crate::Fault;
use race_api::abi;
use race_sim::{Race, Seat};

/// Instances by car.
pub(crate) struct Stable {
    instances: Vec<Option<Instance>>,
    /// For the stock ones among them.
    shortcuts: Vec<Option<Shortcut>>,
}

impl Stable {
    pub fn new(cars: usize) -> Stable {
        Stable { instances: (0..cars).map(|_| None).collect(), shortcuts: vec![None; cars] }
    }

    pub fn insert(&mut self, car: usize, instance: Instance) {
        self.shortcuts[car] = instance.shortcut();
        self.instances[car] = Some(instance);
    }

    pub fn destroy(&mut self, car: usize) -> Option<Farewell> {
        self.shortcuts[car] = None;
        self.instances[car].take().map(|mut instance| instance.destroy())
    }

    /// Clears the controls of every car to be driven, and has the instances fill in theirs.
    #[inline]
    pub fn drive(&mut self, race: &mut Race, faults: &mut Vec<(usize, Fault)>) {
        let Stable { instances, shortcuts } = self;
        for Seat { car, cockpit, controls } in race.seats() {
            if let Some(shortcut) = shortcuts[car] {
                // SAFETY: a shortcut is removed with its instance, and `&mut self` excludes other calls.
                let status = unsafe { shortcut.drive(cockpit, controls) };
                if status != abi::OK {
                    note_failure(instances, car, status, faults);
                }
            } else if let Some(instance) = &mut instances[car] {
                drive_guarded(instance, Seat { car, cockpit, controls }, faults);
            }
        }
    }

    /// As `drive`, and takes each call for `weight` calls of the same length.
    #[cold]
    pub fn drive_timed(&mut self, race: &mut Race, faults: &mut Vec<(usize, Fault)>, weight: f64) {
        for seat in race.seats() {
            if let Some(instance) = &mut self.instances[seat.car] {
                let ((), time) = crate::linux::timed(|| drive_guarded(instance, seat, faults));
                instance.cpu_time += weight * time;
            }
        }
    }
}

#[cold]
fn note_failure(
    instances: &[Option<Instance>],
    car: usize,
    status: i32,
    faults: &mut Vec<(usize, Fault)>,
) {
    faults.extend(instances[car].as_ref().map(|instance| (car, instance.fault(status))));
}

#[inline(never)]
fn drive_guarded(instance: &mut Instance, seat: Seat, faults: &mut Vec<(usize, Fault)>) {
    if let Err(fault) = instance.drive(seat.cockpit, seat.controls) {
        faults.push((seat.car, fault));
    }
}
