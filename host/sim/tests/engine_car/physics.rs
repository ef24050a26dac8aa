//! The chassis.

use super::{Drive, assert_near, car, flat_out, stock_cars};
use race_api::Controls;
use race_api::math::{Random, atan2, wrap_angle};
use race_sim::engine_car::{Conditions, Curve, EngineCar, GRAVITY, Gear, Performance, RPM, TICK};
use std::sync::Arc;

/// The gt without whatever a closed form leaves out: air, rolling resistance, load transfer and load
/// sensitivity. Every tyre has a grip of 1.2 in every direction.
fn plain_car() -> EngineCar {
    let mut car = car("gt");
    (car.body.drag_area, car.body.centre_of_gravity_height) = (0.0, 0.0);
    car.wings.clear();
    car.tunable.clear();
    for axle in [&mut car.front, &mut car.rear] {
        (axle.downforce, axle.rolling_resistance, axle.wheel_radius) = (0.0, 0.0, 0.33);
        for way in [&mut axle.sideways, &mut axle.lengthways] {
            (way.grip, way.load_sensitivity) = (1.2, 0.0);
        }
    }
    car.brakes.balance = car.weight_share()[0];
    car
}

fn coast(steer: f64, brake: f64) -> Controls {
    Controls { gear: 0, ..Controls::pedals(steer, 0.0, brake) }
}

/// Turns with this steering for a while, holding the speed with the throttle.
fn corner(drive: &mut Drive, steer: f64, speed: f64, seconds: f64) -> f64 {
    for _ in 0..(seconds / TICK) as usize {
        let throttle = (0.5 * (speed - drive.speed())).clamp(0.0, 0.4);
        drive.tick(&Controls::pedals(steer, throttle, 0.0));
    }
    drive.chassis.instruments().yaw_rate
}

/// The greatest steady lateral acceleration at a speed, found by winding on lock slowly.
fn cornering_limit(car: &EngineCar, speed: f64, conditions: Conditions) -> f64 {
    let mut drive = Drive { conditions, ..Drive::at_speed(car, speed) };
    let lateral = |step| {
        corner(&mut drive, f64::from(step) * 0.002, speed, 0.1);
        drive.chassis.instruments().lateral_acceleration
    };
    (0..200).map(lateral).fold(0.0, f64::max)
}

#[test]
fn top_speed_is_where_drag_takes_all_the_power() {
    let mut car = plain_car();
    let power = 100_000.0;
    let point = |step: u32| f64::from(1000 + 50 * step);
    car.engine.torque_curve =
        Curve((0..160).map(point).map(|rpm| [rpm, power / (rpm * RPM)]).collect());
    (car.engine.max_torque, car.body.drag_area) = (1.0, 0.9);
    let top_speed = Performance::measure(&Arc::new(car.clone())).top_speed_mps;
    // The tyres' slip takes under a hundredth of the power.
    assert_near(car.body_drag() * top_speed.powi(3), power, 0.01);
}

#[test]
fn braking_distance_follows_from_grip() {
    let car = plain_car();
    let shortest = (100.0_f64 / 3.6).powi(2) / (2.0 * 1.2 * GRAVITY);
    let distance = Performance::measure(&Arc::new(car)).braking_from_100_kmh_m.unwrap();
    assert!((shortest..1.04 * shortest).contains(&distance), "{distance} against {shortest}");
}

#[test]
fn locked_wheels_slide_with_less_grip_and_cannot_steer() {
    let mut car = plain_car();
    car.brakes.torque = 40_000.0;
    (car.front.shape, car.rear.shape) = (1.5, 1.5);
    let mut drive = Drive::at_speed(&car, 40.0);
    drive.conditions.friction = 0.5;
    let now = drive.hold(coast(0.2, 1.0), 0.5);
    assert_eq!(now.wheel_speed, [0.0; 2]);
    // Pacejka's curve ends at sin(1.5 × 90°) of its peak, and a locked wheel is most of the way there.
    let share = -now.forward_acceleration / (0.5 * 1.2 * GRAVITY);
    assert!((0.707..0.76).contains(&share), "{share}");
    assert!(now.lateral_acceleration.abs() < 0.1);
}

#[test]
fn gentle_cornering_follows_the_understeer_gradient() {
    let car = plain_car();
    let gradient =
        (1.0 / car.front.sideways.stiffness - 1.0 / car.rear.sideways.stiffness) / GRAVITY;
    for speed in [5.0, 20.0, 40.0] {
        let (mut drive, steer) = (Drive::at_speed(&car, speed), 0.005);
        let yaw_rate = corner(&mut drive, steer, speed, 6.0);
        let (angle, speed) = (steer * car.body.steer_lock_deg.to_radians(), drive.speed());
        assert_near(yaw_rate, angle * speed / (car.wheelbase() + gradient * speed * speed), 0.005);
    }
}

#[test]
fn the_cornering_limit_is_grip_times_load() {
    let mut car = plain_car();
    car.rear.sideways.grip = 1.6;
    let level = Conditions::level(Drive::FUEL);
    assert_near(cornering_limit(&car, 30.0, level), 1.2 * GRAVITY, 0.02);
    assert_near(
        cornering_limit(&car, 30.0, Conditions { friction: 0.5, ..level }),
        0.6 * GRAVITY,
        0.02,
    );
    // Downforce of half the weight at this speed.
    let load = car.weight_share().map(|share| share * (car.mass() + Drive::FUEL) * GRAVITY);
    [car.front.downforce, car.rear.downforce] = load.map(|load| 0.5 * load / 1600.0);
    assert_near(cornering_limit(&car, 40.0, level), 1.8 * GRAVITY, 0.04);
}

#[test]
fn banking_adds_its_pull_and_its_load() {
    let mut car = plain_car();
    car.rear.sideways.grip = 1.6;
    let (mut drive, slope, mut most) = (Drive::at_speed(&car, 40.0), 0.2, 0.0_f64);
    for step in 0..1500 {
        // The road falls towards the inside of the turn.
        let (sin, cos) = race_api::math::sin_cos(drive.motion.yaw);
        drive.conditions.downhill = [-sin * slope, cos * slope];
        corner(&mut drive, f64::from(step) * 0.0002, 40.0, TICK);
        most = most.max(drive.chassis.instruments().lateral_acceleration);
    }
    assert_near(most, GRAVITY * (slope + 1.2) / (1.0 - 1.2 * slope), 0.02);
}

#[test]
fn load_moves_off_driven_front_wheels_and_on_to_driven_rear_ones() {
    let traction = |front_share: f64| {
        let mut car = plain_car();
        (car.gearbox.front_share, car.body.centre_of_gravity_height) = (front_share, 0.5);
        (car.rear.distance, car.engine.max_torque) = (car.front.distance, 800.0);
        let mut drive = Drive::at_speed(&car, 10.0);
        drive.conditions.friction = 0.25;
        let pull = |step| drive.tick(&Controls::pedals(0.0, f64::from(step) / 600.0, 0.0));
        (0..300).map(pull).map(|now| now.forward_acceleration).fold(0.0, f64::max)
    };
    let (grip, pitch) = (0.3, 0.5 / 2.8);
    // Spinning up the undriven wheels takes a further fiftieth.
    assert_near(traction(0.0), 0.5 * grip * GRAVITY / (1.0 - grip * pitch), 0.03);
    assert_near(traction(1.0), 0.5 * grip * GRAVITY / (1.0 + grip * pitch), 0.03);
    // With four-wheel drive, the front spins first, and the open differential then holds the rear back.
    assert!((1.0 / (1.0 + 2.0 * grip * pitch)..0.97).contains(&(traction(0.5) / (grip * GRAVITY))));
}

#[test]
fn slope_slipstream_damage_and_surface_add_up_as_forces() {
    let mut car = plain_car();
    car.body.drag_area = 1.0;
    let mass = car.mass() + Drive::FUEL;
    let spinning = car.axle_inertia().iter().sum::<f64>() / (0.33 * 0.33);
    let level = Conditions::level(Drive::FUEL);
    let cases = [
        (level, 1.0, 0.0),
        (Conditions { draft: 0.6, ..level }, 0.6, 0.0),
        (Conditions { damage: 5000.0, ..level }, 1.5, 0.0),
        (Conditions { downhill: [-0.1, 0.0], ..level }, 1.0, 0.1),
        (Conditions { rolling_resistance: 0.03, ..level }, 1.0, 0.03),
    ];
    for (conditions, drag, share_of_weight) in cases {
        let mut drive = Drive { conditions, ..Drive::at_speed(&car, 40.0) };
        let slowing = -drive.hold(coast(0.0, 0.0), 1.0).forward_acceleration;
        let force =
            drag * car.body_drag() * drive.speed().powi(2) + share_of_weight * mass * GRAVITY;
        assert_near(slowing, force / (mass + spinning), 0.005);
    }
}

fn random_controls(random: &mut Random) -> Controls {
    // Pedals are often right up or right down, and switches on as often as off.
    let mut pedal = |low: f64, high: f64| random.between(low, high).clamp(0.0, 1.0);
    let (throttle, brake, clutch) = (pedal(-0.2, 2.0), pedal(-3.0, 1.5), pedal(-4.0, 1.5));
    let mut switch = || random.bits() as u32 % 2;
    let (starter, pit_limiter, auto_clutch, auto_gearbox) =
        (switch(), switch(), switch(), switch());
    Controls {
        gear: random.between(-3.0, 12.0) as i32,
        clutch,
        starter,
        pit_limiter,
        auto_clutch,
        auto_gearbox,
        ..Controls::pedals(random.between(-1.2, 1.2).clamp(-1.0, 1.0), throttle, brake)
    }
}

#[test]
fn no_tick_gains_more_energy_than_its_fuel_gave() {
    let four_wheel_drive = |mut car: EngineCar| {
        car.gearbox.front_share = 0.4;
        car
    };
    let cars = stock_cars().into_iter().chain(stock_cars().map(four_wheel_drive));
    for (seed, car) in (0..120).zip(cars.cycle()) {
        let mut random = Random::new(seed);
        let mut drive = Drive::at_speed(&car, random.between(0.0, 50.0));
        // Every other car coasts with a dry tank, so that the rule is as tight as it can be.
        let fuel = if seed / 6 % 2 == 0 { Drive::FUEL } else { 0.0 };
        drive.conditions.fuel = fuel;
        for _ in 0..40 {
            let controls = Controls { starter: 0, ..random_controls(&mut random) };
            for _ in 0..random.bits() % 40 {
                let energy = |drive: &Drive| drive.chassis.kinetic_energy(&drive.motion, fuel);
                let (before, burnt) = (energy(&drive), drive.burnt);
                drive.tick(&controls);
                let work = (drive.burnt - burnt) / car.engine.fuel_per_joule;
                let gain = energy(&drive) - before;
                assert!(gain <= work + 1e-6, "{}, seed {seed}: {gain} J from {work} J", car.name);
            }
        }
    }
}

#[test]
fn random_controls_on_random_roads_keep_any_allowed_car_finite() {
    for (seed, mut car) in (0..600).zip(stock_cars().into_iter().cycle()) {
        let mut random = Random::new(seed);
        car.tunable.clear();
        // Half of the cars are far from sensible.
        for _ in 0..seed % 2 * 12 {
            let mut changed = car.clone();
            let mut values: Vec<_> = changed.values_mut().collect();
            let index = random.bits() as usize % values.len();
            *values[index].1 *= [0.0, 0.002, 0.05, 20.0, 500.0][random.bits() as usize % 5];
            car = if changed.check().is_ok() { changed } else { car };
        }
        let mut drive = Drive::at_speed(&car, random.between(-10.0, 90.0));
        for _ in 0..20 {
            drive.conditions = Conditions {
                friction: [0.01, 1.0, 1.0, 10.0][random.bits() as usize % 4],
                downhill: [random.between(-0.6, 0.6), random.between(-0.6, 0.6)],
                off_road: random.bits().is_multiple_of(4),
                damage: random.between(0.0, 30_000.0),
                ..drive.conditions
            };
            drive.motion.vy += random.between(-5.0, 5.0);
            let now = drive.hold(random_controls(&mut random), 0.5);
            let sum =
                drive.energy() + drive.motion.x + now.heard_rpm + now.roll + now.shake + now.power;
            assert!(sum.is_finite() && drive.speed() < 400.0, "seed {seed}: {now:?}");
        }
    }
}

#[test]
fn a_car_stands_still_without_creeping() {
    for car in stock_cars() {
        let mut idling = Drive::at_rest(&car);
        idling.hold(Controls::pedals(1.0, 0.0, 0.0), 60.0);
        assert_eq!(idling.motion, Default::default());

        let mut on_a_hill = Drive::at_speed(&car, 10.0);
        on_a_hill.conditions.downhill = [0.2, 0.3];
        on_a_hill.hold(Controls::pedals(0.3, 0.0, 0.7), 10.0);
        let stopped = on_a_hill.motion;
        assert!(!on_a_hill.hold(Controls::pedals(-1.0, 0.0, 0.7), 60.0).stalled);
        assert_eq!((on_a_hill.motion, on_a_hill.speed()), (stopped, 0.0));
        on_a_hill.hold(coast(0.0, 0.0), 2.0);
        assert!(on_a_hill.speed() > 1.0);
    }
}

#[test]
fn reversing_at_full_lock_follows_the_geometry() {
    for car in stock_cars() {
        let mut drive = Drive::at_rest(&car);
        for _ in 0..1500 {
            let throttle = (0.2 * (3.0 - drive.speed())).clamp(0.0, 0.3);
            drive.tick(&Controls { gear: -1, ..Controls::pedals(1.0, throttle, 0.0) });
        }
        let now = drive.chassis.instruments();
        let radius = car.wheelbase() / car.body.steer_lock_deg.to_radians().tan();
        assert!(now.wheel_speed[1] < -1.0);
        assert_near(now.wheel_speed[1] / now.yaw_rate, radius, 0.03);
    }
}

#[test]
fn power_in_a_wet_corner_spins_a_rear_driven_car_and_pushes_a_front_driven_one_wide() {
    let greatest_drift = |name: &str| {
        let mut drive = Drive::at_speed(&car(name), 15.0);
        drive.conditions.friction = 0.7;
        let drift = |_| {
            drive.tick(&Controls { auto_gearbox: 0, ..Controls::pedals(0.25, 1.0, 0.0) });
            wrap_angle(drive.motion.yaw - atan2(drive.motion.vy, drive.motion.vx)).abs()
        };
        (0..200).map(drift).fold(0.0, f64::max)
    };
    assert!(greatest_drift("gt") > 1.5);
    assert!(greatest_drift("hatch") < 0.2);
}

#[test]
fn a_weak_clutch_slips_at_its_torque() {
    let mut car = plain_car();
    car.gearbox.clutch_torque = 100.0;
    car.gearbox.gears = vec![Gear::new(2.0)];
    let now = Drive::at_speed(&car, 15.0).hold(flat_out(), 2.0);
    let mass = car.mass() + Drive::FUEL + car.axle_inertia().iter().sum::<f64>() / (0.33 * 0.33);
    assert_near(
        now.forward_acceleration,
        100.0 * 2.0 * car.gearbox.final_drive / 0.33 / mass,
        0.005,
    );
    assert!(now.rpm > 0.95 * car.engine.max_rpm);
}

#[test]
fn fuel_burns_with_the_work_done_and_a_dry_engine_dies() {
    let car = car("hatch");
    let mut drive = Drive::at_speed(&car, 42.0);
    let power: f64 = drive.record(flat_out(), 1.0).iter().map(|now| now.power).sum();
    let work = power * car.engine.peak_power().value * TICK;
    assert_near(drive.burnt, work * car.engine.fuel_per_joule, 0.001);
    drive.conditions.fuel = 0.0;
    assert!(drive.hold(flat_out(), 300.0).stalled);
    assert_eq!(drive.speed(), 0.0);
}
