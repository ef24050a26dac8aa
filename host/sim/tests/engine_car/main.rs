//! The engine car against closed forms and the rules that its assists promise.

mod assists;
mod physics;
mod torcs_rules;

use race_api::Controls;
use race_api::math::hypot;
use race_sim::engine_car::{Chassis, Conditions, EngineCar, Instruments, Motion, TICK};
use std::path::Path;
use std::sync::Arc;

fn car(name: impl AsRef<Path>) -> EngineCar {
    race_formats::car::load(name).unwrap().engine_car().unwrap().as_ref().clone()
}

fn stock_cars() -> [EngineCar; 3] {
    ["gt", "hatch", "formula"].map(car)
}

/// A car on an endless plain, heading along x.
#[derive(Clone)]
struct Drive {
    chassis: Chassis,
    motion: Motion,
    conditions: Conditions,
    burnt: f64,
}

impl Drive {
    const FUEL: f64 = 20.0;

    fn at_rest(car: &EngineCar) -> Drive {
        car.check().unwrap();
        let chassis = Chassis::new(&Arc::new(car.clone()), 0);
        let conditions = Conditions::level(Drive::FUEL);
        Drive { chassis, motion: Motion::default(), conditions, burnt: 0.0 }
    }

    fn at_speed(car: &EngineCar, speed: f64) -> Drive {
        let mut drive = Drive::at_rest(car);
        drive.chassis.match_speed(speed);
        drive.motion.vx = speed;
        drive
    }

    fn tick(&mut self, controls: &Controls) -> Instruments {
        self.burnt += self.chassis.tick(&mut self.motion, controls, &self.conditions);
        self.chassis.instruments()
    }

    /// Holds the controls, and gives the instruments after each tick.
    fn record(&mut self, controls: Controls, seconds: f64) -> Vec<Instruments> {
        (0..(seconds / TICK).round() as usize).map(|_| self.tick(&controls)).collect()
    }

    fn hold(&mut self, controls: Controls, seconds: f64) -> Instruments {
        *self.record(controls, seconds).last().unwrap()
    }

    fn speed(&self) -> f64 {
        hypot(self.motion.vx, self.motion.vy)
    }

    fn energy(&self) -> f64 {
        self.chassis.kinetic_energy(&self.motion, Drive::FUEL)
    }
}

fn flat_out() -> Controls {
    Controls::pedals(0.0, 1.0, 0.0)
}

#[track_caller]
fn assert_near(value: f64, expected: f64, share: f64) {
    assert!((value / expected - 1.0).abs() <= share, "{value} is not within {share} of {expected}");
}
