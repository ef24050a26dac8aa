//! Everything in a race that depends on the car model. No other file of the race asks which it is.

use super::engine_cars::EngineCars;
use super::four_wheels::FourWheels;
use super::motion::Tick;
use super::{Race, point_masses};
use crate::block::Block;
use crate::engine_car::Instruments;
use crate::four_wheel::Readings;
use crate::lanes::Width;
use crate::pit_stop::Steering;
use crate::point_mass::CRAWL;
use crate::traffic::TrafficRing;
use crate::{Model, RaceSpec};
use race_api::{Cockpit, Situation};

/// What the cars' model keeps beside the numbers in the blocks. A plain tag is the quickest to test.
#[derive(Clone, Debug)]
#[repr(u8)]
pub(super) enum ModelState {
    /// The blocks hold all that it needs.
    PointMass,
    Engine(EngineCars),
    FourWheel(FourWheels),
}

/// What can be read from a car beyond its situation, by model.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(clippy::large_enum_variant, reason = "it is read at once, and a box would allocate")]
pub enum CarInstruments {
    /// It has none.
    PointMass,
    /// The dashboard, and what can only be seen or heard from outside.
    Engine(Instruments),
    /// The same, and the wheels and the body.
    FourWheel(Readings),
}

impl Race {
    /// Checks the drivers' replies, and hands them to the cars.
    #[inline(always)]
    pub(super) fn accept_controls<W: Width>(&mut self, whole: Option<W>) {
        match self.model_state {
            ModelState::PointMass => self.control_point_masses(whole),
            ModelState::Engine(_) | ModelState::FourWheel(_) => self.control_engine_cars(),
        }
    }

    /// Moves every car that is on the track by one tick.
    #[inline(always)]
    pub(super) fn advance_cars<W: Width>(&mut self, whole: Option<W>) {
        match self.model_state {
            ModelState::PointMass => self.advance_point_masses(whole),
            ModelState::Engine(_) | ModelState::FourWheel(_) => self.advance_chassis(),
        }
    }

    /// It is not inlined in the tick, so that a race of point masses does not pay for it.
    #[inline(never)]
    fn advance_chassis(&mut self) {
        let (blocks, cars, spec) = (&mut self.blocks, &self.cars, &self.spec);
        let tick = Tick { blocks, cars, replies: self.controls.as_flattened(), spec };
        match &mut self.model_state {
            ModelState::PointMass => unreachable!("a point mass has no chassis"),
            ModelState::Engine(cars) => cars.advance(self.vectors, tick),
            ModelState::FourWheel(cars) => cars.advance(self.vectors, tick),
        }
    }

    /// The stage of a tick in which cars hit each other, obstacles and barriers.
    #[inline(always)]
    pub(super) fn resolve_contacts<W: Width>(&mut self) {
        match self.model_state {
            ModelState::PointMass | ModelState::Engine(_) => self.collide::<W>(),
            ModelState::FourWheel(_) => self.count_four_wheel_contacts(),
        }
    }
}

impl ModelState {
    /// The cars at rest. They must be of one model. `seed_of` gives each car's seed.
    pub fn new(spec: &RaceSpec, seed_of: impl Fn(usize) -> u64) -> ModelState {
        match spec.entrants[0].car.model() {
            Model::PointMass => ModelState::PointMass,
            Model::Engine => ModelState::Engine(EngineCars::new(spec, seed_of)),
            Model::FourWheel => ModelState::FourWheel(FourWheels::new(spec, seed_of)),
        }
    }

    #[inline]
    pub fn model(&self) -> Model {
        match self {
            ModelState::PointMass => Model::PointMass,
            ModelState::Engine(_) => Model::Engine,
            ModelState::FourWheel(_) => Model::FourWheel,
        }
    }

    /// Makes one car as it was when new, but with another seed.
    pub fn reset(&mut self, car: usize, seed: u64) {
        match self {
            ModelState::PointMass => {}
            ModelState::Engine(cars) => cars.reset(car, seed),
            ModelState::FourWheel(cars) => cars.reset(car, seed),
        }
    }

    /// The speed on the grid, m/s. RARS's car is already rolling; a car with a clutch stands still.
    pub fn grid_speed(&self) -> f64 {
        match self {
            ModelState::PointMass => CRAWL,
            ModelState::Engine(_) | ModelState::FourWheel(_) => 0.0,
        }
    }

    /// Matches a car to the heading, rad, and the speed, m/s, with which it was put on the track.
    pub fn place(&mut self, car: usize, heading: f64, speed: f64) {
        match self {
            ModelState::PointMass => {}
            ModelState::Engine(cars) => cars.place(car, heading, speed),
            ModelState::FourWheel(cars) => cars.place(car, heading, speed),
        }
    }

    /// Replaces what the fast path gave a car that is standing in its pit.
    #[inline]
    pub fn hold_parked(&self, block: &mut Block, lane: usize) {
        match self {
            ModelState::PointMass => point_masses::hold_parked(block, lane),
            ModelState::Engine(_) | ModelState::FourWheel(_) => {}
        }
    }

    /// Slows a car that has taken the flag, if the model's rules do that.
    #[inline]
    pub fn slow_after_flag(&self, block: &mut Block, lane: usize) {
        match self {
            ModelState::PointMass => point_masses::slow_after_flag(block, lane),
            ModelState::Engine(_) | ModelState::FourWheel(_) => {}
        }
    }

    /// Makes a car follow the host's steering in this tick, in place of its driver's controls.
    #[inline]
    pub fn override_controls(
        &mut self,
        car: usize,
        block: &mut Block,
        lane: usize,
        with: Steering,
    ) {
        match self {
            ModelState::PointMass => (block.alpha[lane], block.vc[lane]) = (with.alpha, with.vc),
            ModelState::Engine(cars) => cars.override_controls(car, with),
            ModelState::FourWheel(cars) => cars.override_controls(car, with),
        }
    }

    /// Gives a car new tyres, if they can wear.
    pub fn renew_tyres(&mut self, car: usize) {
        match self {
            ModelState::PointMass | ModelState::Engine(_) => {}
            ModelState::FourWheel(cars) => cars.renew_tyres(car),
        }
    }

    /// Whether a car's engine has stopped and can never run again.
    #[inline]
    pub fn is_engine_dead(&self, car: usize) -> bool {
        match self {
            ModelState::PointMass => false,
            ModelState::Engine(cars) => cars.is_engine_dead(car),
            ModelState::FourWheel(cars) => cars.is_engine_dead(car),
        }
    }

    /// Whether [`ModelState::show_instruments`] has anything to show.
    pub fn has_instruments(&self) -> bool {
        match self {
            ModelState::PointMass => false,
            ModelState::Engine(_) | ModelState::FourWheel(_) => true,
        }
    }

    /// Adds a car's instruments to its situation.
    #[inline]
    pub fn show_instruments(
        &mut self,
        car: usize,
        block: &mut Block,
        lane: usize,
        situation: &mut Situation,
    ) {
        match self {
            ModelState::PointMass => {}
            ModelState::Engine(cars) => cars.show_instruments(car, block, lane, situation),
            ModelState::FourWheel(cars) => cars.show_instruments(car, block, lane, situation),
        }
    }

    /// Lets the model replace RARS's slipstream with its own, once the ring is sorted.
    #[inline(always)]
    pub fn observe_traffic(
        &mut self,
        ring: &TrafficRing,
        blocks: &mut [Block],
        cockpits: &mut [Cockpit],
    ) {
        match self {
            ModelState::PointMass | ModelState::Engine(_) => {}
            ModelState::FourWheel(cars) => cars.observe_traffic(ring, blocks, cockpits),
        }
    }

    pub fn instruments(&self, car: usize) -> CarInstruments {
        match self {
            ModelState::PointMass => CarInstruments::PointMass,
            ModelState::Engine(cars) => CarInstruments::Engine(cars.instruments(car)),
            ModelState::FourWheel(cars) => CarInstruments::FourWheel(cars.readings(car)),
        }
    }
}
