//! What turns the wheels: an engine with its clutch, gears and differentials.

use super::racer_train::RacerTrain;
use super::torcs_train::TorcsTrain;
use super::{ChassisSpec, WHEELS};
use crate::engine_car::{EngineCar, Instruments};
use race_api::Controls;

/// The wheels as a step finds them.
#[derive(Clone, Copy, Debug)]
pub(super) struct Shafts {
    /// rad/s.
    pub spin: [f64; WHEELS],
    /// The road's torque against each spin, N m.
    pub road_torque: [f64; WHEELS],
    /// N m, never negative.
    pub brake_torque: [f64; WHEELS],
}

/// What a power train does in a step.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Drive {
    /// The wheels' new spins before they are smoothed, rad/s.
    pub spin: [f64; WHEELS],
    /// Its torque on the body, N m, positive lifting the left side.
    pub roll_torque: f64,
    /// Its force on the body, N, upward.
    pub lift: f64,
}

/// What a power train is given for a tick.
#[derive(Clone, Copy, Debug)]
pub(super) struct Orders<'a> {
    pub car: &'a EngineCar,
    /// Finite and within their ranges.
    pub controls: &'a Controls,
    /// The factor on the torque of burning fuel, above 1 with boost.
    pub power: f64,
    /// The car's speed towards its nose, m/s.
    pub road_speed: f64,
    /// The mean speed of the tread at the front and at the rear, m/s.
    pub tread: [f64; 2],
}

/// A power train in motion. Where `fuel` is passed, it is what is on board, kg, and is burnt.
#[derive(Clone, Debug)]
pub(super) enum PowerTrain {
    Torcs(TorcsTrain),
    /// That of every other car. It is boxed because it is several times larger.
    Racer(Box<RacerTrain>),
}

impl PowerTrain {
    /// In neutral, at idle.
    pub fn new(car: &EngineCar, chassis: &ChassisSpec, seed: u64) -> PowerTrain {
        match &car.torcs {
            Some(torcs) => PowerTrain::Torcs(TorcsTrain::new(car, chassis, &torcs.drive)),
            None => PowerTrain::Racer(Box::new(RacerTrain::new(car, chassis, seed))),
        }
    }

    #[inline(always)]
    pub fn begin_tick(&mut self, orders: &Orders) {
        match self {
            PowerTrain::Torcs(train) => train.begin_tick(orders),
            PowerTrain::Racer(train) => train.begin_tick(orders),
        }
    }

    /// A step in which the wheels are held, and the engine runs free.
    pub fn idle_step(&mut self, car: &EngineCar, fuel: &mut f64) {
        match self {
            PowerTrain::Torcs(train) => train.idle_step(car, fuel),
            PowerTrain::Racer(train) => train.idle_step(car, fuel),
        }
    }

    #[inline(always)]
    pub fn step(&mut self, car: &EngineCar, shafts: &Shafts, fuel: &mut f64) -> Drive {
        match self {
            PowerTrain::Torcs(train) => {
                Drive { spin: train.step(car, shafts, fuel), ..Drive::default() }
            }
            PowerTrain::Racer(train) => train.step(car, shafts, fuel),
        }
    }

    /// Puts it in the gear for a road speed, m/s, with the engine running to match.
    pub fn match_speed(&mut self, car: &EngineCar, speed: f64) {
        match self {
            PowerTrain::Torcs(train) => train.match_speed(car, speed),
            PowerTrain::Racer(train) => train.match_speed(car, speed),
        }
    }

    /// The instruments of the engine and the gearbox. The others are zero.
    #[inline]
    pub fn instruments(&self, car: &EngineCar) -> Instruments {
        match self {
            PowerTrain::Torcs(train) => train.instruments(car),
            PowerTrain::Racer(train) => train.instruments(car),
        }
    }
}
