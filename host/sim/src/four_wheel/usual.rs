//! The chassis of a car that describes only its two axles.

use super::{AxleSpec, ChassisSpec, Damper, Differential, Spring, Tyre, WheelSpec};
use crate::engine_car::{Axle, EngineCar, GRAVITY};
use std::f64::consts::TAU;

/// The frequency at which the body bounces, Hz, unless its downforce needs stiffer springs.
const RIDE_FREQUENCY: f64 = 2.5;
/// The dampers' share of critical damping.
const DAMPING: f64 = 0.6;
/// From the floor to the ground, m.
const RIDE_HEIGHT: f64 = 0.12;
/// At this speed, m/s, the downforce may take half of the ride height.
const TOP_SPEED: f64 = 90.0;
/// The distance between the wheels of an axle, as a share of the car's width.
const AXLE_WIDTH: f64 = 0.85;
/// The most of an inner wheel's load that cornering may take. The chassis cannot turn over, so it
/// must not come near that.
const MAX_TRANSFER: f64 = 0.7;
/// The stiffest tyre that a step can follow, as [`Tyre::stiffness`].
const MAX_STIFFNESS: f64 = 150.0;
const LIMITED_SLIP: Differential =
    Differential::LimitedSlip { allowance: 0.03, locking: 10_000.0, braking_locking: 10_000.0 };

impl ChassisSpec {
    /// A chassis that suits the car's mass, size and downforce.
    pub fn usual(car: &EngineCar) -> ChassisSpec {
        let (length, width) = (car.body.length, car.body.width);
        let height = (2.5 * car.body.centre_of_gravity_height).max(0.5);
        let inertia = |size: f64| car.mass() * (size * size + height * height) / 12.0;
        ChassisSpec {
            body_width: width,
            body_height: height,
            body_offset: [0.0; 2],
            roll_inertia: inertia(width),
            pitch_inertia: inertia(length.max(car.wheelbase())),
            centre: Differential::Free,
            front: axle(car, 0),
            rear: axle(car, 1),
        }
    }
}

fn axle(car: &EngineCar, end: usize) -> AxleSpec {
    let (axle, half_width) = (car.axles()[end], AXLE_WIDTH * car.body.width / 2.0);
    let load = car.static_load()[end] / 2.0;
    let wheel = |offset| WheelSpec {
        offset,
        load_share: 0.5,
        brake_share: 0.5,
        radius: axle.wheel_radius,
        inertia: car.axle_inertia()[end] / 2.0,
        mass: 0.06 * load / GRAVITY,
        ride_height: RIDE_HEIGHT,
        toe: 0.0,
        tyre: tyre(axle, load),
        spring: spring(load / GRAVITY, car.downforce()[end] / 2.0),
    };
    let grip = car.front.sideways.grip.min(car.rear.sideways.grip);
    AxleSpec {
        roll_lever: car.body.centre_of_gravity_height.min(MAX_TRANSFER * half_width / grip),
        anti_roll: 0.0,
        differential: LIMITED_SLIP,
        third_spring: None,
        right: wheel(-half_width),
        left: wheel(half_width),
    }
}

/// The spring under `mass` kg, with `downforce` N/(m/s)².
fn spring(mass: f64, downforce: f64) -> Spring {
    let for_comfort = mass * (TAU * RIDE_FREQUENCY) * (TAU * RIDE_FREQUENCY);
    let rate = for_comfort.max(downforce * TOP_SPEED * TOP_SPEED / (RIDE_HEIGHT / 2.0));
    let damping = DAMPING * 2.0 * (rate * mass).sqrt();
    let damper = Damper { slow: damping, fast: damping / 2.0, threshold: 0.5 };
    Spring {
        rate,
        bellcrank: 1.0,
        course: 2.5 * RIDE_HEIGHT,
        packers: 0.0,
        bump: damper,
        rebound: damper,
    }
}

/// The axle's tyre, which has the same grip under the wheel's `load` at rest, N, and under twice that.
fn tyre(axle: &Axle, load: f64) -> Tyre {
    let [along, across] = [axle.lengthways, axle.sideways]
        .map(|grip| (grip.stiffness / grip.grip).min(MAX_STIFFNESS));
    // The share of the grip above one half that is left when the load doubles.
    let kept = 1.0 - 2.0 * axle.sideways.load_sensitivity.min(0.4);
    Tyre {
        grip: axle.sideways.grip,
        stiffness: across,
        shape: axle.shape,
        curvature: axle.curvature,
        traction_ratio: axle.lengthways.grip / axle.sideways.grip,
        slip_ratio: along / across,
        load_factors: [0.5, 0.5 + 0.5 / kept],
        operating_load: load,
    }
}
