//! The clutch, the gearbox, the assists and the instruments.

use super::{Drive, assert_near, car, flat_out, stock_cars};
use race_api::Controls;
use race_sim::engine_car::{EngineCar, Instruments, TICK};
use std::path::Path;

fn manual(gear: i32, throttle: f64, clutch: f64) -> Controls {
    Controls { gear, throttle, clutch, ..Controls::NONE }
}

/// The highest speed at which some gear pulls harder than the air and the tyres resist, m/s.
fn best_top_speed(car: &EngineCar) -> f64 {
    let constants = car.constants();
    let weight = (car.mass() + Drive::FUEL) * constants.gravity;
    let gears = 1..=constants.gear_count as i32;
    let rpms =
        |gear| (10..=200).map(move |step| (gear, constants.max_rpm * f64::from(step) / 200.0));
    let attainable = gears.flat_map(rpms).filter_map(|(gear, rpm)| {
        let speed = car.road_speed(gear, rpm);
        let load = weight + constants.downforce.iter().sum::<f64>() * speed * speed;
        let resistance = constants.drag * speed * speed + constants.rolling_resistance * load;
        (car.engine.full_power(rpm) >= resistance * speed).then_some(speed)
    });
    attainable.fold(0.0, f64::max)
}

/// Flat out from rest to top speed and hard down to rest again, all on the assists.
fn assert_assists_work(car: &EngineCar) {
    let mut drive = Drive::at_rest(car);
    let gears = |run: &[Instruments]| run.iter().map(|now| now.gear).collect::<Vec<_>>();
    // Wheelspin in the first seconds may cost a shift that is taken back.
    let (start, up) = (drive.record(flat_out(), 5.0), drive.record(flat_out(), 150.0));
    assert!(gears(&up).is_sorted(), "{} hunts", car.name);
    assert_near(drive.speed(), best_top_speed(car), 0.03);

    let down = drive.record(Controls::pedals(0.0, 0.0, 0.3), 90.0);
    assert!(gears(&down).iter().rev().is_sorted(), "{} hunts", car.name);
    assert!(down.iter().all(|now| now.rpm < 1.02 * car.engine.max_rpm));
    assert_eq!((drive.speed(), down.last().unwrap().gear), (0.0, 1));
    assert!(![start, up, down].concat().iter().any(|now| now.stalled), "{} stalls", car.name);

    let mut panic_stop = Drive::at_speed(car, 30.0);
    let stop = panic_stop.record(Controls::pedals(0.0, 0.0, 1.0), 10.0);
    assert!(!stop.iter().any(|now| now.stalled), "{} stalls", car.name);
    panic_stop.hold(Controls::pedals(0.0, 0.45, 0.0), 5.0);
    assert!(panic_stop.speed() > 2.0, "{} does not pull away gently", car.name);
}

#[test]
fn the_assists_take_every_stock_car_to_its_top_speed_and_back() {
    stock_cars().iter().for_each(assert_assists_work);
}

#[test]
fn the_assists_take_our_racer_car_to_its_top_speed_and_back() {
    let host = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    assert_assists_work(&car(host.join("formats/src/car/tests/testcar")));
}

#[test]
#[ignore = "needs ../shared"]
fn the_assists_take_every_racer_sample_to_its_top_speed_and_back() {
    let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/racer/samples");
    for name in ["alfa_gt_junior", "bugatti_veyron", "mazda3_dtm"] {
        assert_assists_work(&car(samples.join(name)));
    }
}

#[test]
#[ignore = "needs TORCS"]
fn the_assists_take_every_torcs_car_to_its_top_speed_and_back() {
    let folders = std::fs::read_dir("/usr/share/games/torcs/cars").unwrap();
    let cars: Vec<_> =
        folders.flat_map(|folder| race_formats::car::load(folder.unwrap().path())).collect();
    assert!(cars.len() >= 10);
    cars.iter().for_each(|car| assert_assists_work(car.engine_car().unwrap()));
}

#[test]
fn automatic_shifts_never_jolt_the_tyres() {
    let mut drive = Drive::at_speed(&car("gt"), 20.0);
    let mut gears = Vec::new();
    for (controls, ticks) in
        [(Controls::pedals(0.0, 0.7, 0.0), 1500), (Controls::pedals(0.0, 0.0, 0.3), 400)]
    {
        for _ in 0..ticks {
            let now = drive.tick(&controls);
            assert_near(now.wheel_speed[1], drive.speed(), 0.05);
            gears.push(now.gear);
        }
    }
    gears.dedup();
    assert_eq!(gears, [1, 2, 3, 4, 5, 6, 5, 4, 3, 2, 1]);
}

#[test]
fn a_shift_breaks_the_drive_for_its_time() {
    let mut car = car("gt");
    car.gearbox.shift_up = race_sim::engine_car::Shift { neutral: 0.3, ..Default::default() };
    let run = Drive::at_speed(&car, 20.0).record(manual(2, 0.5, 0.0), 1.0);
    let driven = run.iter().position(|now| now.forward_acceleration > 0.0);
    assert_eq!((run[0].gear, driven), (2, Some((0.3 / TICK).round() as usize)));
}

#[test]
fn without_assists_a_dropped_clutch_stalls_and_the_starter_recovers() {
    let mut drive = Drive::at_rest(&car("hatch"));
    let now = drive.hold(manual(3, 0.0, 0.0), 2.0);
    assert!(now.stalled && !now.dead);
    assert!(drive.hold(manual(1, 0.0, 1.0), 2.0).stalled);
    assert!(!drive.hold(Controls { starter: 1, ..manual(1, 0.0, 1.0) }, 1.0).stalled);
    drive.hold(manual(1, 0.5, 0.6), 3.0);
    assert!(!drive.hold(manual(1, 0.5, 0.0), 1.0).stalled && drive.speed() > 5.0);
}

#[test]
fn an_engine_without_a_starter_dies_for_good() {
    let mut car = car("hatch");
    car.engine.starter = false;
    let mut drive = Drive::at_rest(&car);
    drive.hold(manual(3, 0.0, 0.0), 2.0);
    assert!(drive.hold(flat_out(), 2.0).dead);
}

#[test]
fn the_wheels_restart_a_stalled_engine() {
    let mut car = car("hatch");
    car.engine.start_stalled = true;
    let mut drive = Drive::at_rest(&car);
    drive.conditions.downhill = [0.2, 0.0];
    assert!(drive.hold(manual(2, 0.0, 1.0), 4.0).stalled);
    assert!(!drive.hold(manual(2, 0.0, 0.0), 1.0).stalled);
}

#[test]
fn launch_control_pulls_away_at_peak_torque_whatever_the_pedal() {
    let mut car = car("hatch");
    let rpm_at_launch = |car: &EngineCar| {
        let run = Drive::at_rest(car).record(Controls::pedals(0.0, 0.2, 0.0), 0.6);
        run.iter().map(|now| now.rpm).fold(0.0, f64::max)
    };
    assert!(rpm_at_launch(&car) < 1600.0);
    car.engine.launch_control = true;
    assert!((3000.0..3300.0).contains(&rpm_at_launch(&car)));
}

#[test]
fn the_pit_limiter_holds_its_speed_only_while_switched_on() {
    let car = car("hatch");
    let mut drive = Drive::at_rest(&car);
    drive.hold(Controls { pit_limiter: 1, ..flat_out() }, 20.0);
    assert_near(drive.speed(), car.engine.speed_limit, 0.005);
    drive.hold(flat_out(), 3.0);
    assert!(drive.speed() > 28.0);
}

#[test]
fn the_engine_rolls_and_shakes_the_body_and_its_note_wobbles_after_a_shift() {
    let car = car("gt");
    let mut drive = Drive::at_rest(&car);
    let idling = drive.record(manual(0, 0.0, 0.0), 1.0);
    assert!(
        idling.iter().any(|now| now.shake > 1e-3) && idling.iter().any(|now| now.shake < -1e-3)
    );
    assert!(idling.iter().all(|now| now.heard_rpm == now.rpm));

    let revving = drive.hold(manual(0, 1.0, 0.0), 0.22);
    let torque = car.engine.full_torque(revving.rpm) * car.engine.torque_reaction;
    assert_near(revving.roll, torque / car.body.roll_stiffness, 0.15);

    let shifting = drive.record(manual(1, 0.0, 1.0), 1.0);
    assert!(shifting[..5].iter().any(|now| (now.heard_rpm / now.rpm - 1.0).abs() > 0.01));
    assert!(shifting[31..].iter().all(|now| now.heard_rpm == now.rpm));
}

#[test]
fn a_carried_car_drives_on_smoothly() {
    for car in stock_cars() {
        for speed in [3.0, 22.0, 50.0] {
            let mut drive = Drive::at_speed(&car, speed);
            let gear = drive.chassis.instruments().gear;
            let run = drive.record(Controls::pedals(0.0, 0.1, 0.0), 0.2);
            assert!(run.iter().all(|now| now.gear == gear && now.forward_acceleration.abs() < 5.0));
        }
    }
}
