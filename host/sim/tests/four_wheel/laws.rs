//! What the measured runs do not reach, against closed forms: bars, third springs, packers, four
//! driven wheels and the levels of skill.

use super::{assert_near, plain_car, readings, spec, test_track};
use race_api::{Controls, Situation};
use race_sim::engine_car::{EngineCar, GRAVITY};
use race_sim::four_wheel::{ChassisSpec, Damper, Differential, Spring};
use race_sim::{CarSpec, Placing, Race, RaceSpec, Rulebook, Skill};

/// The friction of the test tracks' road and lawn.
const ROAD: f64 = 1.2;
const LAWN: f64 = 0.4;
const FUEL: f64 = 20.0;

fn chassis(car: &mut EngineCar) -> &mut ChassisSpec {
    &mut car.torcs.as_mut().unwrap().chassis
}

/// One car near the start of a test track's long straight, with no countdown.
fn start(track: &str, car: &EngineCar, skill: Skill, placing: Placing) -> Race {
    let mut spec: RaceSpec = spec(test_track(track), &CarSpec::FourWheel(car.clone().into()), 1);
    (spec.rules.rulebook, spec.rules.skill, spec.rules.fuel) = (Rulebook::Rars, skill, Some(FUEL));
    let mut race = Race::new(spec).unwrap();
    race.place(0, Placing { distance: 100.0, ..placing });
    race
}

fn at(speed: f64) -> Placing {
    Placing { speed, ..Placing::default() }
}

fn drive(race: &mut Race, seconds: f64, driver: impl Fn(&Situation) -> Controls) -> Situation {
    for _ in 0..(seconds / race.tick_length()).round() as u32 {
        race.seats().for_each(|seat| *seat.controls = driver(&seat.cockpit.situation));
        race.step();
    }
    race.cockpit(0).situation
}

fn coast(_: &Situation) -> Controls {
    Controls::NONE
}

fn lock_wheels(_: &Situation) -> Controls {
    Controls { brake: 1.0, ..Controls::NONE }
}

#[test]
fn the_wheels_carry_the_weight_in_their_shares() {
    let mut car = plain_car();
    let front = &mut chassis(&mut car).front;
    (front.right.load_share, front.left.load_share) = (0.6, 0.4);
    (front.right.offset, front.left.offset) = (-0.64, 0.96);
    let now = drive(&mut start("pad", &car, Skill::Pro, at(20.0)), 2.0, coast);
    assert_near(now.wheel_loads.iter().sum(), (car.mass() + FUEL) * GRAVITY, 1e-3);
    assert_near(now.wheel_loads[0] / now.wheel_loads[1], 1.5, 0.01);
}

#[test]
fn springs_and_bars_share_the_moment_that_rolls_the_body() {
    for bar in [0.0, 80_000.0] {
        let mut car = plain_car();
        let parts = chassis(&mut car);
        (parts.front.anti_roll, parts.rear.anti_roll) = (bar, 0.0);
        (parts.front.roll_lever, parts.rear.roll_lever) = (0.2, 0.2);
        let widths = parts.axle_widths();
        // The moment for each radian of roll.
        let [front, rear] = [0, 1].map(|end| {
            let axle = parts.axles()[end];
            (axle.right.spring.rate / 2.0 + axle.anti_roll) * widths[end] * widths[end]
        });
        let mut race = start("pad", &car, Skill::Pro, at(20.0));
        let now = drive(&mut race, 5.0, |now| Controls::pedals(0.1, 0.1 * (21.0 - now.speed), 0.0));
        let moment = (car.mass() + FUEL) * readings(&race, 0).engine.lateral_acceleration * 0.2;
        assert!(moment > 1000.0);
        assert_near(now.roll, moment / (front + rear), 0.02);
        let on_front = (now.wheel_loads[0] - now.wheel_loads[1]) * widths[0] / 2.0;
        assert_near(on_front, moment * front / (front + rear), 0.02);
    }
}

#[test]
fn a_third_spring_lifts_both_wheels_of_its_axle() {
    let rise = |third_rate: f64| {
        let mut car = plain_car();
        let front = &mut chassis(&mut car).front;
        let (wheel, course) = (front.right, front.right.ride_height + 0.03);
        front.third_spring = Some(Spring { rate: third_rate, course, ..wheel.spring });
        let mut race = start("pad", &car, Skill::Pro, at(20.0));
        drive(&mut race, 2.0, coast);
        (-readings(&race, 0).travel[0], wheel.spring.rate)
    };
    let ((without, rate), (with, _)) = (rise(0.0), rise(100_000.0));
    // The two springs unload by what the third then carries.
    assert_near(2.0 * rate * (with - without), 100_000.0 * (0.03 - with), 0.01);
}

#[test]
fn packers_stop_the_floor_and_bottoming_hard_does_damage() {
    let mut car = plain_car();
    let parts = chassis(&mut car);
    for axle in [&mut parts.front, &mut parts.rear] {
        for wheel in [&mut axle.right, &mut axle.left] {
            let soft = Damper { slow: 500.0, fast: 500.0, threshold: 0.5 };
            let packers = wheel.ride_height - 0.02;
            wheel.spring = Spring { rate: 10_000.0, packers, bump: soft, ..wheel.spring };
        }
    }
    let (mut race, mut deepest) = (start("hills", &car, Skill::Pro, at(70.0)), 0.0);
    // Over the crest and on to the banking, but not as far as its barrier.
    for _ in 0..400 {
        drive(&mut race, 0.02, coast);
        deepest = readings(&race, 0).travel.into_iter().fold(deepest, f64::max);
    }
    assert_near(deepest, 0.02, 1e-9);
    let result = &race.outcome().cars[0];
    assert!(result.damage > 0 && result.contacts == 0, "{result:?}");
}

#[test]
fn a_locked_wheel_grips_more_at_a_lower_level_of_skill() {
    let car = plain_car();
    let levels =
        [(Skill::Rookie, 0.4), (Skill::Amateur, 0.35), (Skill::SemiPro, 0.3), (Skill::Pro, 0.0)];
    for (skill, gain) in levels {
        let now = drive(&mut start("pad", &car, skill, at(40.0)), 1.0, lock_wheels);
        assert_eq!(now.wheel_speeds, [0.0; 4]);
        // A locked wheel's slip is 1. The road's rolling resistance adds a thousandth.
        let curve = (1.5 * (30.0f64 / 1.5).atan()).sin();
        assert_near(
            -now.forward_acceleration,
            GRAVITY * (ROAD * curve * (1.0 + gain) + 1e-3),
            0.005,
        );
    }
}

#[test]
fn damage_follows_the_level_of_skill() {
    let damage = |skill| {
        let placing = Placing { angle: 1.0, offset: 4.5, ..at(30.0) };
        let mut race = start("walls", &plain_car(), skill, placing);
        while race.events().is_empty() {
            drive(&mut race, 0.02, coast);
        }
        race.cockpit(0).situation.damage
    };
    let full = damage(Skill::Pro);
    assert!(full > 1000.0 && damage(Skill::Rookie) == 0.0);
    assert_near(damage(Skill::SemiPro), 0.8 * full, 0.02);
    assert_near(damage(Skill::Amateur), 0.5 * full, 0.02);
}

#[test]
fn each_wheel_grips_by_its_own_surface() {
    // The left wheels are on the lawn.
    let mut race = start("verges", &plain_car(), Skill::Pro, Placing { offset: 6.0, ..at(30.0) });
    let now = drive(&mut race, 0.12, lock_wheels);
    let [right, left] = [0, 1].map(|hand| now.wheel_loads[hand] + now.wheel_loads[hand + 2]);
    let sliding = (1.5 * (30.0f64 / 1.5).atan()).sin() * (ROAD * right + LAWN * left);
    assert_near(-now.forward_acceleration * (plain_car().mass() + FUEL), sliding, 0.05);
    assert!(now.yaw_rate < -0.1, "{}", now.yaw_rate);
}

#[test]
fn the_driven_wheels_spin_on_grass() {
    let layouts = [(0.0, [false, true]), (1.0, [true, false]), (0.5, [true, true])];
    for (front_share, driven) in layouts {
        let mut car = plain_car();
        (car.gearbox.front_share, chassis(&mut car).centre) = (front_share, Differential::Spool);
        car.engine.max_torque *= 3.0;
        let mut race = start("verges", &car, Skill::Pro, Placing { offset: 30.0, ..at(15.0) });
        let now = drive(&mut race, 0.5, |_| Controls { throttle: 1.0, gear: 2, ..Controls::NONE });
        let spins = now.wheel_speeds.map(|tread| tread > 1.2 * now.speed);
        assert_eq!(spins, [driven[0], driven[0], driven[1], driven[1]], "{now:?}");
    }
}

#[test]
fn a_track_s_grid_and_a_car_s_initial_fuel_hold_under_torcs_s_rules() {
    let mut layout = test_track("verges");
    let grid = &mut layout.torcs.as_mut().unwrap().grid;
    (grid.rows, grid.distance_to_start, grid.pole_on_left) = (Some(3), Some(7.0), Some(false));
    let race = Race::new(spec(layout, &CarSpec::FourWheel(plain_car().into()), 4)).unwrap();
    for (car, slot) in [[7.0, -3.0], [17.0, 0.0], [27.0, 3.0], [27.0, -3.0]].into_iter().enumerate()
    {
        let place = [-race.state(car).progress, race.rival(car).offset];
        assert!((place[0] - slot[0]).abs() + (place[1] - slot[1]).abs() < 1e-3, "{place:?}");
        assert_eq!(race.cockpit(car).situation.fuel, 33.0);
    }
}
