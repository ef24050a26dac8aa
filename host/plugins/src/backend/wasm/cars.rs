//! The cars of one race that modules drive.

use super::instance::{Instance, SavedInstance, Tick};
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
}

struct ModuleCar {
    car: usize,
    instance: Instance,
    /// The index of its list of rivals, if it watches the field.
    rivals: Option<usize>,
    /// Whether this tick's call has succeeded.
    has_reply: bool,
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
            Ok(instance) => cars.push(ModuleCar { car, instance, rivals, has_reply: false }),
            Err(fault) => shared.faults.push((car, fault)),
        }
    }
    Box::new(ModuleCars { cars, rivals })
}

impl Backend for ModuleCars {
    /// Does nothing. The calls are made in `collect`.
    fn send(&mut self, _: &Race) -> Result<(), Error> {
        Ok(())
    }

    fn collect(&mut self, race: &mut Race, shared: &mut Shared, _: Caller) -> Result<(), Error> {
        self.rivals.update(race);
        for ModuleCar { car, instance, rivals, has_reply } in &mut self.cars {
            if !race.is_driven(*car) {
                continue;
            }
            let cockpit = race.cockpit(*car);
            let tick = Tick {
                is_dragster: false,
                time: cockpit.situation.time,
                reply_words: Controls::WORDS,
                words: Controls::WORDS + size_of::<Cockpit>() / 8,
                rivals: self.rivals.packed(*rivals),
            };
            let fill = |call: &mut [u64]| {
                pack_into(call, &Controls::NONE);
                pack_cockpit(&mut call[Controls::WORDS..], cockpit, 0);
            };
            match instance.tick(tick, fill) {
                Ok(()) => *has_reply = true,
                Err(fault) => shared.faults.push((*car, fault)),
            }
        }
        // Reading a reply at once would make the processor wait for each driver's last division.
        for ModuleCar { car, instance, has_reply, .. } in &mut self.cars {
            if !std::mem::take(has_reply) {
                continue;
            }
            match instance.reply(Controls::WORDS) {
                Ok(reply) => {
                    let controls = race.controls_mut(*car);
                    *controls = unpack(reply).expect("it has the words of the controls");
                    controls.size = Controls::NONE.size;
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
