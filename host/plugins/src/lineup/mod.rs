//! Who drives each car of a race, and where: in this process or in one of a crew's workers.

mod dismissal;
mod seating;

use crate::native::{Field, Stable, pack_grown};
use crate::notes::Journal;
use crate::scratch::Scratch;
use crate::worker::{Crew, Phase};
use crate::{Fault, Notes, Pilot, linux};
use race_api::abi;
use race_sim::Race;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

/// In this process the ticks that are timed grow further apart, up to this many. The first ones, in
/// which some drivers plan, stand only for themselves. A prime keeps no step with a driver.
const SAMPLE_TICKS: u64 = 1021;

/// A confined car's place in a crew.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Post {
    pub worker: usize,
    pub instance: usize,
    /// Whether it has a working folder of its own, which costs a system call on each change of car.
    pub own_folder: bool,
}

struct Confined {
    car: usize,
    post: Post,
    /// Its view of the field, if it watches that.
    view: Option<usize>,
    /// The place of its call in this tick, if it has one.
    call: Option<usize>,
    /// Whether `create` succeeded.
    created: bool,
}

/// The cars of one race, as their drivers see them.
struct FieldView {
    cars: Range<usize>,
    packed: Vec<u64>,
    shared: Field,
}

pub(crate) struct Lineup {
    stable: Stable,
    confined: Vec<Confined>,
    custom: Vec<(usize, Box<dyn Pilot>)>,
    views: Vec<FieldView>,
    journal: Arc<Journal>,
    /// The ticks driven.
    ticks: u64,
    /// The next tick to be timed.
    next_sample: u64,
    /// Until this tick there is nothing to do but call stock drivers.
    plain_until: u64,
    faults: Vec<(usize, Fault)>,
    /// For each car, its time outside plugins, s.
    cpu_times: Vec<f64>,
    store_folders: Vec<Option<PathBuf>>,
    /// For trusted drivers.
    scratch: Option<Scratch>,
}

impl Lineup {
    /// A whole tick, for a race that has the crew to itself.
    #[inline(always)]
    pub fn drive(&mut self, race: &mut Race, crew: &mut Crew) {
        if self.ticks >= self.plain_until {
            return self.drive_in_full(race, crew);
        }
        self.journal.set_tick(self.ticks);
        self.ticks += 1;
        self.stable.drive_stock(race, &mut self.faults);
        if !self.faults.is_empty() {
            self.retire_failures(race);
        }
    }

    #[inline(never)]
    fn drive_in_full(&mut self, race: &mut Race, crew: &mut Crew) {
        self.queue_calls(race, crew);
        if crew.is_empty() {
            self.drive_here(race);
            if self.stable.is_all_stock() && self.custom.is_empty() && self.views.is_empty() {
                self.plain_until = self.next_sample;
            }
        } else {
            crew.send(if self.ticks == 0 { Phase::FirstTick } else { Phase::Racing });
            self.drive_here(race);
            crew.wait();
        }
        self.collect(race, crew);
    }

    /// The first part of a tick: tells the workers what their cars see.
    #[inline]
    pub fn queue_calls(&mut self, race: &Race, crew: &mut Crew) {
        self.journal.set_tick(self.ticks);
        self.views.iter_mut().for_each(|view| view.update(race));
        for Confined { car, post, view, call, .. } in &mut self.confined {
            let field = view.map_or(&[][..], |view| &self.views[view].packed);
            let queue = || crew[post.worker].queue(post.instance, race.cockpit(*car), field);
            *call = race.is_driven(*car).then(queue);
        }
    }

    /// The second part, while the workers work: calls the drivers in this process.
    #[inline]
    pub fn drive_here(&mut self, race: &mut Race) {
        let mut weight = None;
        if self.ticks == self.next_sample {
            let stands_for = self.ticks.clamp(1, SAMPLE_TICKS);
            (weight, self.next_sample) = (Some(stands_for as f64), self.ticks + stands_for);
            self.stable.drive_timed(race, &mut self.faults, stands_for as f64);
        } else if !self.is_all_confined() {
            self.stable.drive(race, &mut self.faults);
        }
        if !self.custom.is_empty() {
            self.drive_custom(race, weight);
        }
        self.ticks += 1;
    }

    fn drive_custom(&mut self, race: &mut Race, weight: Option<f64>) {
        for (car, pilot) in &mut self.custom {
            if !race.is_driven(*car) {
                continue;
            }
            let mut drive = || pilot.drive(race, *car);
            let (result, time) =
                if weight.is_some() { linux::timed(drive) } else { (drive(), 0.0) };
            self.cpu_times[*car] += time * weight.unwrap_or(0.0);
            match result {
                Ok(controls) => *race.controls_mut(*car) = controls,
                Err(fault) => self.faults.push((*car, fault)),
            }
        }
    }

    /// Whether every car is confined, so that the second part would do nothing.
    #[inline]
    fn is_all_confined(&self) -> bool {
        self.confined.len() == self.cpu_times.len()
    }

    /// The last part, once the workers have replied: takes their controls, and retires who failed.
    #[inline]
    pub fn collect(&mut self, race: &mut Race, crew: &mut Crew) {
        for &Confined { car, post, call, .. } in &self.confined {
            let (Some(call), worker) = (call, &mut crew[post.worker]) else { continue };
            match worker.collect(post.instance, &self.journal, car) {
                Ok(()) => *race.controls_mut(car) = worker.controls(call),
                Err(fault) => self.faults.push((car, fault)),
            }
        }
        if !self.faults.is_empty() {
            self.retire_failures(race);
        }
    }

    #[inline]
    pub fn take_notes(&self) -> Notes {
        self.journal.take()
    }

    /// In grid order and after all calls, so that it is the same wherever the drivers run.
    #[cold]
    #[inline(never)]
    fn retire_failures(&mut self, race: &mut Race) {
        self.faults.sort_by_key(|(car, _)| *car);
        for (car, Fault { failure, detail }) in self.faults.drain(..) {
            *race.controls_mut(car) = abi::Controls::NONE;
            race.retire(car, failure.into(), detail);
        }
    }
}

impl FieldView {
    fn update(&mut self, race: &Race) {
        self.packed.clear();
        self.cars.clone().for_each(|car| pack_grown(&mut self.packed, &race.rival(car), 0));
        self.shared.update(&self.packed);
    }
}
