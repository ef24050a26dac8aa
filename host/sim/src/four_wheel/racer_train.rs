//! Racer's engine on four wheels. The engine, the clutch, the gearbox and the assists are those of
//! the single-track chassis; here they drive a differential on each axle, and act on the body.

use super::differential::Shaft;
use super::power_train::{Drive, Orders, Shafts};
use super::{ChassisSpec, Differential, STEP};
use crate::engine_car::{Contact, Driveline, EngineCar, Instruments};
use race_api::Controls;
use race_api::math::Real;

/// What never changes about an axle, whose two wheels are alike.
#[derive(Clone, Copy, Debug)]
struct Axle {
    differential: Differential,
    /// m.
    radius: f64,
    /// The spin that 1 N m adds to one wheel in a step, rad/s.
    response: f64,
    /// Its torque for 1 N m out of the gearbox.
    gearing: f64,
}

#[derive(Clone, Debug)]
pub(super) struct RacerTrain {
    driveline: Driveline,
    axles: [Axle; 2],
    peak_power: f64,
    /// The mean speed of the tread at the front and at the rear after the latest step, m/s.
    tread: [f64; 2],

    // The orders for this tick.
    controls: Controls,
    power: f64,
    road_speed: f64,
}

impl RacerTrain {
    pub fn new(car: &EngineCar, chassis: &ChassisSpec, seed: u64) -> RacerTrain {
        let axle = |end: usize| {
            let spec = chassis.axles()[end];
            Axle {
                differential: spec.differential,
                radius: spec.right.radius,
                response: STEP / spec.right.inertia,
                gearing: car.drive_share()[end] * car.gearbox.final_drive,
            }
        };
        RacerTrain {
            driveline: Driveline::new(car, seed),
            axles: [axle(0), axle(1)],
            peak_power: car.engine.peak_power().value,
            tread: [0.0; 2],
            controls: Controls::NONE,
            power: 1.0,
            road_speed: 0.0,
        }
    }

    pub fn begin_tick(&mut self, orders: &Orders) {
        let Orders { car, controls, power, road_speed, tread } = *orders;
        (self.controls, self.power, self.road_speed) = (*controls, power, road_speed);
        self.driveline.select(car, controls, road_speed, tread);
    }

    pub fn match_speed(&mut self, car: &EngineCar, speed: f64) {
        self.driveline.match_speed(car, speed);
        self.tread = [speed; 2];
    }

    /// The host holds the clutch open, so that a driver who waits in gear cannot stall.
    pub fn idle_step(&mut self, car: &EngineCar, fuel: &mut f64) {
        self.controls.clutch = 1.0;
        self.run_engine(car, [Contact::turning(0.0, 0.0); 2], fuel);
    }

    /// Takes a step of the engine and the clutch, and gives the torque out of the gearbox, N m.
    #[inline(always)]
    fn run_engine(&mut self, car: &EngineCar, mut axles: [Contact<f64>; 2], fuel: &mut f64) -> f64 {
        let power = if *fuel > 0.0 { self.power } else { 0.0 };
        self.driveline.begin_step(car, &self.controls, (self.road_speed, power), &axles);
        let torque = self.driveline.end_step(self.road_speed, &mut axles);
        *fuel = (*fuel - self.driveline.engine.fuel_burnt()).at_least(0.0);
        torque
    }

    #[inline(always)]
    pub fn step(&mut self, car: &EngineCar, shafts: &Shafts, fuel: &mut f64) -> Drive {
        let [front, rear] = self.axles;
        let (front_wheels, rear_wheels) = (front.wheels(shafts, 0), rear.wheels(shafts, 2));
        let undriven = [front.undriven(front_wheels), rear.undriven(rear_wheels)];
        let torque = self.run_engine(car, undriven, fuel);
        let [a, b] = front.differential.turn(torque * front.gearing, front_wheels);
        let [c, d] = rear.differential.turn(torque * rear.gearing, rear_wheels);
        self.tread = [0.5 * (a + b) * front.radius, 0.5 * (c + d) * rear.radius];

        let engine = &self.driveline.engine;
        let (upward, sideways) = engine.sprung_rumble();
        Drive {
            spin: [a, b, c, d],
            roll_torque: engine.roll_torque() + sideways * car.body.centre_of_gravity_height,
            lift: upward,
        }
    }

    #[inline]
    pub fn instruments(&self, car: &EngineCar) -> Instruments {
        self.driveline.instruments(car, self.peak_power, self.tread)
    }
}

impl Axle {
    /// Its wheels, the first of which has the index `right`.
    #[inline(always)]
    fn wheels(&self, shafts: &Shafts, right: usize) -> [Shaft; 2] {
        let wheel = |wheel: usize| Shaft {
            spin: shafts.spin[wheel],
            response: self.response,
            road_torque: shafts.road_torque[wheel],
            brake_torque: shafts.brake_torque[wheel],
        };
        [wheel(right), wheel(right + 1)]
    }

    /// The axle as the clutch finds it: where the road and the brakes alone would take it in the step.
    #[inline(always)]
    fn undriven(&self, [right, left]: [Shaft; 2]) -> Contact<f64> {
        let spin = 0.5 * (right.advanced(0.0) + left.advanced(0.0));
        Contact::turning(spin * self.radius, 0.5 * self.response * self.radius * self.radius)
    }
}
