//! Measuring a car by driving it along a level, endless straight with a full tank.

use super::{Chassis, Conditions, EngineCar, Motion, TICK};
use race_api::Controls;
use serde::Serialize;
use std::sync::Arc;

/// 100 km/h, m/s.
const HUNDRED: f64 = 100.0 / 3.6;
/// At this speed a car has stopped, m/s. On four wheels it never stands quite still.
const STOPPED: f64 = 0.01;
/// The longest that one run lasts, in ticks: ten minutes.
const LONGEST_RUN: usize = 30_000;
/// The wheelspin that is tried for the best start, as a share of the road speed.
const SPINS: [f64; 5] = [0.05, 0.1, 0.2, 0.4, f64::MAX];

/// What a car achieves with both assists. A figure is absent if the car never gets there.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Performance {
    /// From rest to 100 km/h, s.
    pub to_100_kmh_s: Option<f64>,
    /// From rest to 200 km/h, s.
    pub to_200_kmh_s: Option<f64>,
    /// The time for 400 m from rest, s.
    pub standing_400_m_s: Option<f64>,
    /// The highest speed, m/s.
    pub top_speed_mps: f64,
    /// From 100 km/h to rest with the best steady pressure on the pedal, m.
    pub braking_from_100_kmh_m: Option<f64>,
}

/// A car on the straight, on either chassis.
pub(crate) trait Straight: Clone {
    /// Sets it rolling at this speed, m/s.
    fn roll_at(&mut self, speed: f64);
    /// The speed of the tread at the front and at the rear, m/s.
    fn treads(&self) -> [f64; 2];
    /// Drives for a tick. Only the `x` and the `vx` of the result count.
    fn tick(&mut self, controls: &Controls) -> Motion;
}

#[derive(Clone)]
struct SingleTrack {
    chassis: Chassis,
    motion: Motion,
    conditions: Conditions,
}

impl Straight for SingleTrack {
    fn roll_at(&mut self, speed: f64) {
        self.chassis.match_speed(speed);
        self.motion.vx = speed;
    }

    fn treads(&self) -> [f64; 2] {
        self.chassis.instruments().wheel_speed
    }

    fn tick(&mut self, controls: &Controls) -> Motion {
        self.chassis.tick(&mut self.motion, controls, &self.conditions);
        self.motion
    }
}

/// Where the car is after each tick, as it accelerates with at most about this much wheelspin.
fn accelerate(mut car: impl Straight, spin: f64) -> Vec<Motion> {
    let (mut throttle, mut now) = (1.0_f64, Motion::default());
    let tick = |_| {
        let [front, rear] = car.treads();
        let slip = (front.max(rear) - now.vx) / now.vx.max(5.0);
        throttle = (throttle + if slip > spin { -0.1 } else { 0.03 }).clamp(0.2, 1.0);
        now = car.tick(&Controls::pedals(0.0, throttle, 0.0));
        now
    };
    (0..LONGEST_RUN).map(tick).collect()
}

/// The distance in which the car stops from 100 km/h with this much pedal and the clutch pressed.
fn brake(mut car: impl Straight, pedal: f64) -> Option<f64> {
    car.roll_at(HUNDRED);
    let controls = Controls { clutch: 1.0, ..Controls::pedals(0.0, 0.0, pedal) };
    (0..LONGEST_RUN).map(|_| car.tick(&controls)).find(|now| now.vx <= STOPPED).map(|now| now.x)
}

impl Performance {
    /// Drives `car` on the single-track chassis and takes its figures.
    pub fn measure(car: &Arc<EngineCar>) -> Performance {
        let (motion, conditions) = (Motion::default(), Conditions::level(car.body.tank));
        Performance::of(&SingleTrack { chassis: Chassis::new(car, 0), motion, conditions })
    }

    /// The figures of a car that stands at the start of the straight.
    pub(crate) fn of(car: &impl Straight) -> Performance {
        let starts = SPINS.map(|spin| accelerate(car.clone(), spin));
        let soonest = |reached: fn(&Motion) -> bool| {
            let ticks = starts.iter().filter_map(|start| start.iter().position(reached)).min()?;
            Some((ticks + 1) as f64 / (1.0 / TICK))
        };
        let stops = (1..=50).filter_map(|step| brake(car.clone(), f64::from(step) / 50.0));
        Performance {
            to_100_kmh_s: soonest(|now| now.vx >= HUNDRED),
            to_200_kmh_s: soonest(|now| now.vx >= 2.0 * HUNDRED),
            standing_400_m_s: soonest(|now| now.x >= 400.0),
            top_speed_mps: starts.iter().flatten().map(|now| now.vx).fold(0.0, f64::max),
            braking_from_100_kmh_m: stops.reduce(f64::min),
        }
    }
}
