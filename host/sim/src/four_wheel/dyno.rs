//! The dyno's straight for a car on four wheels.

use super::{Chassis, Conditions, STEP};
use crate::engine_car::{EngineCar, Motion, Performance, Straight, TICK};
use crate::lanes::Plain;
use crate::track::{Layout, Piece};
use crate::{Skill, Track};
use race_api::Controls;
use std::f64::consts::PI;
use std::sync::Arc;

/// Where on the straight the car begins each tick, m.
const PLACE: [f64; 2] = [500.0, 0.0];

/// As on a rolling road, the car is put back in its place and pointed ahead after each tick. So no
/// steering is needed against the pull of the engine's torque.
#[derive(Clone)]
struct RollingRoad<'a> {
    chassis: Chassis,
    track: &'a Track,
    /// m.
    distance: f64,
}

impl Straight for RollingRoad<'_> {
    fn roll_at(&mut self, speed: f64) {
        self.chassis.match_speed(speed);
        self.chassis.body.velocity = [speed, 0.0];
        self.chassis.body.own_velocity = [speed, 0.0];
    }

    fn treads(&self) -> [f64; 2] {
        self.chassis.axle_treads()
    }

    fn tick(&mut self, controls: &Controls) -> Motion {
        let fuel = self.chassis.fuel;
        self.chassis.begin_tick(controls);
        for _ in 0..(TICK / STEP).round() as u32 {
            self.chassis.step(Plain, self.track, self.track.ground());
        }
        self.chassis.fuel = fuel;
        let body = &mut self.chassis.body;
        self.distance += body.position[0] - PLACE[0];
        (body.position, body.nose, body.yaw_rate, body.velocity[1]) = (PLACE, [1.0, 0.0], 0.0, 0.0);
        Motion { x: self.distance, vx: body.velocity[0], ..Motion::default() }
    }
}

/// Drives a car that has passed its [`check`](super::check) on four wheels, and takes its figures.
pub fn performance(car: &Arc<EngineCar>) -> Performance {
    let (straight, turn) =
        (Piece::road(2.0 * PLACE[0], 0.0, 50.0), Piece::road(100.0 * PI, 0.01, 50.0));
    let layout = Layout::new("dyno", vec![straight, turn, straight, turn]);
    let track = Track::new(layout).expect("an oval is a track");
    let mut chassis = Chassis::new(car, Skill::default(), 0);
    (chassis.body.position, chassis.body.nose, chassis.fuel) = (PLACE, [1.0, 0.0], car.body.tank);
    chassis.conditions = Conditions { draft: 1.0, power: 1.0, ..Conditions::default() };
    chassis.seat(&track, track.ground().cell_at(0, PLACE[0]));
    Performance::of(&RollingRoad { chassis, track: &track, distance: 0.0 })
}
