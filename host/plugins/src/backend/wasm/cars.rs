//! The cars of one race that modules drive.

use super::instance::{Instance, SavedInstance};
use super::program_of;
use crate::Error;
use crate::backend::packing::{pack_cockpit, pack_into};
use crate::backend::rivals::RivalLists;
use crate::backend::{Backend, Caller, InstanceResult, NewInstance, Plain, Shared, unpack};
use race_api::abi::WATCHES_FIELD;
use race_api::{Cockpit, Controls};
use race_sim::Race;
use std::collections::BTreeMap;

/// The whole state of the modules in a race, by car.
#[derive(Clone, Default)]
pub struct Snapshot(BTreeMap<usize, SavedInstance>);

struct ModuleCars {
    cars: Vec<ModuleCar>,
    rivals: RivalLists,
    /// Room for one call's controls and cockpit.
    call: Vec<u64>,
}

struct ModuleCar {
    car: usize,
    instance: Instance,
    /// The index of its list of rivals, if it watches the field.
    rivals: Option<usize>,
}

/// Creates the instances, or restores those that a `snapshot` holds.
pub(crate) fn start(
    race: &Race,
    new: Vec<NewInstance>,
    snapshot: Option<&Snapshot>,
    shared: &mut Shared,
) -> Box<dyn Backend> {
    let (mut cars, mut rivals) = (Vec::new(), RivalLists::default());
    for NewInstance { car, entry, setup } in new {
        let rivals = entry.info().has(WATCHES_FIELD).then(|| rivals.add(race, car, &setup.field));
        let program = program_of(&entry.package);
        let instance = match snapshot.and_then(|Snapshot(saved)| saved.get(&car)) {
            Some(saved) => Instance::restore(program, saved, &shared.notes, car),
            None => Instance::create(program, setup, &shared.notes, car),
        };
        match instance {
            Ok(instance) => cars.push(ModuleCar { car, instance, rivals }),
            Err(fault) => shared.faults.push((car, fault)),
        }
    }
    let call = vec![0; Controls::WORDS + size_of::<Cockpit>() / 8];
    Box::new(ModuleCars { cars, rivals, call })
}

impl Backend for ModuleCars {
    /// Does nothing. The calls are made in `collect`.
    fn send(&mut self, _: &Race) -> Result<(), Error> {
        Ok(())
    }

    fn collect(&mut self, race: &mut Race, shared: &mut Shared, _: Caller) -> Result<(), Error> {
        self.rivals.update(race);
        for ModuleCar { car, instance, rivals } in &mut self.cars {
            if !race.is_driven(*car) {
                continue;
            }
            let cockpit = race.cockpit(*car);
            pack_into(&mut self.call, &Controls::NONE);
            let length =
                Controls::WORDS + pack_cockpit(&mut self.call[Controls::WORDS..], cockpit, 0);
            let (call, rivals) = (&mut self.call[..length], self.rivals.packed(*rivals));
            match instance.tick(false, cockpit.situation.time, call, Controls::WORDS, rivals) {
                Ok(()) => {
                    let reply = unpack(call).expect("a call starts with its controls");
                    *race.controls_mut(*car) = Controls { size: Controls::NONE.size, ..reply };
                }
                Err(fault) => shared.faults.push((*car, fault)),
            }
        }
        Ok(())
    }

    fn finish(&mut self, shared: &mut Shared) -> Result<Vec<(usize, InstanceResult)>, Error> {
        let finish = |ModuleCar { car, mut instance, .. }| {
            let result = instance.destroy().unwrap_or_else(|fault| {
                shared.faults.push((car, fault));
                InstanceResult { cpu_time: instance.cpu_time(), ..InstanceResult::default() }
            });
            (car, result)
        };
        Ok(self.cars.drain(..).map(finish).collect())
    }

    fn save(&mut self, Snapshot(saved): &mut Snapshot) {
        saved.extend(self.cars.iter_mut().map(|it| (it.car, it.instance.save())));
    }
}
