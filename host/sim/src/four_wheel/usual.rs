//! The chassis of a car that is not TORCS's: what its [`ChassisOptions`](super::ChassisOptions) state,
//! and for the rest what suits its mass, size and downforce.

use super::{AxleSpec, ChassisSpec, Damper, Differential, STEP, Spring, Tyre, WheelSpec};
use crate::engine_car::{Axle, EngineCar, GRAVITY};
use std::f64::consts::TAU;

/// The frequency at which the body bounces, Hz, unless its downforce needs stiffer springs.
const RIDE_FREQUENCY: f64 = 2.5;
/// The dampers' share of critical damping.
const DAMPING: f64 = 0.6;
/// The travel before the car bottoms, m, unless soft springs need more. It is generous, because the
/// slope of our tracks changes at once from one segment to the next.
const RIDE_HEIGHT: f64 = 0.25;
/// The least that a wheel can drop from its place at rest, m.
const DROOP: f64 = 0.12;
/// At the first of these, m/s, the downforce may press the body down by the second, m.
const TOP_SPEED: f64 = 90.0;
const MAX_SAG: f64 = 0.06;
/// The distance between the wheels of an axle, as a share of the car's width.
const AXLE_WIDTH: f64 = 0.85;
/// The front anti-roll bar of a rear-driven car, as a share of its spring. It keeps load on the inner
/// driven wheel.
const FRONT_BAR: f64 = 0.25;
/// The locking of the differential under power and when coasting.
const LOCKS: [f64; 2] = [0.4, 0.2];
/// The most of an inner wheel's load that cornering may take. The chassis cannot turn over, so it
/// must not come near that.
const MAX_TRANSFER: f64 = 0.7;
/// The stiffest tyre that a step can follow, as [`Tyre::stiffness`].
const MAX_STIFFNESS: f64 = 150.0;

impl ChassisSpec {
    /// The chassis of a car that is not TORCS's.
    pub fn usual(car: &EngineCar) -> ChassisSpec {
        let [roll_inertia, pitch_inertia] = inertias(car);
        ChassisSpec {
            body_width: car.body.width,
            body_height: body_height(car),
            body_offset: [0.0; 2],
            roll_inertia,
            pitch_inertia,
            centre: Differential::Free,
            front: axle(car, 0),
            rear: axle(car, 1),
        }
    }
}

fn body_height(car: &EngineCar) -> f64 {
    (2.5 * car.body.centre_of_gravity_height).max(0.5)
}

/// In roll and in pitch, kg m². By default they are those of a solid box.
fn inertias(car: &EngineCar) -> [f64; 2] {
    let height = body_height(car);
    let of_box = |size: f64| car.mass() * (size * size + height * height) / 12.0;
    [
        car.chassis.roll_inertia.unwrap_or(of_box(car.body.width)),
        car.chassis.pitch_inertia.unwrap_or(of_box(car.body.length.max(car.wheelbase()))),
    ]
}

fn half_width(car: &EngineCar, end: usize) -> f64 {
    car.chassis.axles()[end].width.unwrap_or(AXLE_WIDTH * car.body.width) / 2.0
}

/// The stiffest spring or bar, N/m, and the strongest damper, N s/m, with which the steps of the
/// body's heave, roll and pitch are stable at this end.
pub(super) fn stable_rates(car: &EngineCar, end: usize) -> [f64; 2] {
    let ([roll, pitch], across) = (inertias(car), half_width(car, end));
    let along = car.axles()[end].distance;
    let mass = car.mass().min(roll / (across * across)).min(pitch / (along * along)) / 4.0;
    [0.25 * mass / (STEP * STEP), mass / STEP]
}

fn axle(car: &EngineCar, end: usize) -> AxleSpec {
    let (axle, stated) = (car.axles()[end], car.chassis.axles()[end]);
    let (half_width, load) = (half_width(car, end), car.static_load()[end] / 2.0);
    let (spring, ride_height) = spring(car, end);
    // `hand` is 1 on the left and -1 on the right.
    let wheel = |hand: f64| WheelSpec {
        offset: hand * half_width,
        load_share: 0.5,
        brake_share: 0.5,
        radius: axle.wheel_radius,
        inertia: car.axle_inertia()[end] / 2.0,
        mass: 0.06 * load / GRAVITY,
        ride_height,
        toe: -hand * stated.toe_in_deg.unwrap_or(0.0).to_radians(),
        tyre: tyre(axle, load),
        spring,
    };
    let grip = car.front.sideways.grip.min(car.rear.sideways.grip);
    let bar = if end == 0 { FRONT_BAR * car.drive_share()[1] } else { 0.0 };
    AxleSpec {
        roll_lever: car.body.centre_of_gravity_height.min(MAX_TRANSFER * half_width / grip),
        anti_roll: stated.anti_roll.unwrap_or(bar * spring.rate),
        differential: differential(car, end),
        third_spring: None,
        right: wheel(-1.0),
        left: wheel(1.0),
    }
}

/// The spring of each wheel at this end, and the ride height, m.
fn spring(car: &EngineCar, end: usize) -> (Spring, f64) {
    let (stated, [stiffest, strongest]) = (car.chassis.axles()[end], stable_rates(car, end));
    let load = car.static_load()[end] / 2.0;
    let downforce = car.downforce()[end].max(0.0) / 2.0 * TOP_SPEED * TOP_SPEED;
    let for_comfort = load / GRAVITY * (TAU * RIDE_FREQUENCY) * (TAU * RIDE_FREQUENCY);
    let for_downforce = downforce / MAX_SAG;
    let rate = stated.spring.unwrap_or(for_comfort.max(for_downforce).min(stiffest).max(1.0));
    let damper = |stated: Option<f64>| {
        let rate =
            stated.unwrap_or((DAMPING * 2.0 * (rate * load / GRAVITY).sqrt()).min(strongest));
        Damper { slow: rate, fast: rate / 2.0, threshold: 0.5 }
    };
    // Cornering and braking together can more than double a wheel's load.
    let ride_height =
        stated.ride_height.unwrap_or(((1.25 * load + downforce) / rate).clamp(RIDE_HEIGHT, 1.0));
    let spring = Spring {
        rate,
        bellcrank: 1.0,
        course: ride_height + (1.5 * load / rate).clamp(DROOP, 1.0),
        packers: 0.0,
        bump: damper(stated.bump),
        rebound: damper(stated.rebound),
    };
    (spring, ride_height)
}

fn differential(car: &EngineCar, end: usize) -> Differential {
    let stated = &car.chassis.differential;
    if car.drive_share()[end] == 0.0 {
        return Differential::None;
    }
    Differential::Plated {
        preload: stated.preload.unwrap_or(0.0),
        power_lock: stated.power_lock.unwrap_or(LOCKS[0]),
        coast_lock: stated.coast_lock.unwrap_or(LOCKS[1]),
        viscosity: stated.viscosity.unwrap_or(0.0),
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
