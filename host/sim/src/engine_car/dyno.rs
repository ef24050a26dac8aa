//! Measuring a car by driving it along a level, endless straight with a full tank.

use super::{Chassis, Conditions, EngineCar, Motion, TICK};
use race_api::Controls;
use serde::Serialize;
use std::sync::Arc;

/// 100 km/h, m/s.
const HUNDRED: f64 = 100.0 / 3.6;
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

/// A car on the straight.
#[derive(Clone)]
struct Run {
    chassis: Chassis,
    motion: Motion,
    conditions: Conditions,
}

impl Run {
    /// Where the car is after each tick, as it accelerates with at most about this much wheelspin.
    fn accelerate(mut self, spin: f64) -> impl Iterator<Item = Motion> {
        let mut throttle: f64 = 1.0;
        (0..LONGEST_RUN).map(move |_| {
            let [front, rear] = self.chassis.instruments().wheel_speed;
            let slip = (front.max(rear) - self.motion.vx) / self.motion.vx.max(5.0);
            throttle = (throttle + if slip > spin { -0.1 } else { 0.03 }).clamp(0.2, 1.0);
            self.tick(&Controls::pedals(0.0, throttle, 0.0))
        })
    }

    /// The distance in which it stops from 100 km/h with this much pedal and the clutch pressed.
    fn brake(mut self, pedal: f64) -> Option<f64> {
        self.chassis.match_speed(HUNDRED);
        self.motion.vx = HUNDRED;
        let controls = Controls { clutch: 1.0, ..Controls::pedals(0.0, 0.0, pedal) };
        (0..LONGEST_RUN).map(|_| self.tick(&controls)).find(|now| now.vx <= 0.0).map(|now| now.x)
    }

    fn tick(&mut self, controls: &Controls) -> Motion {
        self.chassis.tick(&mut self.motion, controls, &self.conditions);
        self.motion
    }
}

impl Performance {
    /// Drives `car` and takes its figures.
    pub fn measure(car: &Arc<EngineCar>) -> Performance {
        let conditions = Conditions::level(car.body.tank);
        let run = Run { chassis: Chassis::new(car, 0), motion: Motion::default(), conditions };
        let starts = SPINS.map(|spin| run.clone().accelerate(spin).collect::<Vec<Motion>>());
        let soonest = |reached: fn(&Motion) -> bool| {
            let ticks = starts.iter().filter_map(|start| start.iter().position(reached)).min()?;
            Some((ticks + 1) as f64 / (1.0 / TICK))
        };
        let stops = (1..=50).filter_map(|step| run.clone().brake(f64::from(step) / 50.0));
        Performance {
            to_100_kmh_s: soonest(|now| now.vx >= HUNDRED),
            to_200_kmh_s: soonest(|now| now.vx >= 2.0 * HUNDRED),
            standing_400_m_s: soonest(|now| now.x >= 400.0),
            top_speed_mps: starts.iter().flatten().map(|now| now.vx).fold(0.0, f64::max),
            braking_from_100_kmh_m: stops.reduce(f64::min),
        }
    }
}
