//! Cars that are not TORCS's: their suspension, Racer's engine on it, and tyre wear.

use crate::{readings, spec};
use race_api::abi::{PIT_NONE, RIVAL_PARKED};
use race_api::{Controls, Pits, Situation};
use race_sim::engine_car::{EngineCar, GRAVITY, Performance, RPM, TICK};
use race_sim::four_wheel::{self, AxleOptions, Readings};
use race_sim::track::{Layout, Piece, RARS_LANE_OFFSET};
use race_sim::{CarSpec, Placing, Race, RaceSpec, Rules};
use std::f64::consts::PI;
use std::sync::Arc;

const STOCK_CARS: [&str; 4] = ["gt", "hatch", "formula", "prototype"];
const FUEL: f64 = 10.0;

fn stock(name: &str) -> EngineCar {
    race_formats::car::load(name).unwrap().engine_car().unwrap().as_ref().clone()
}

/// `gt` with every rate stated, and an open differential, which cannot steer it.
fn sprung_gt() -> EngineCar {
    let axle = |width, spring, anti_roll| AxleOptions {
        width: Some(width),
        spring: Some(spring),
        anti_roll: Some(anti_roll),
        ..AxleOptions::default()
    };
    let mut car = stock("gt");
    car.chassis.front = axle(1.7, 60_000.0, 20_000.0);
    car.chassis.rear = axle(1.6, 80_000.0, 5000.0);
    (car.chassis.differential.power_lock, car.chassis.differential.coast_lock) =
        (Some(0.0), Some(0.0));
    car
}

/// The roll stiffness of each axle of [`sprung_gt`], N m/rad: (spring + 2 bar) width² / 2.
const ROLL_STIFFNESS: [f64; 2] = [100_000.0 * 1.7 * 1.7 / 2.0, 90_000.0 * 1.6 * 1.6 / 2.0];

/// One car at this speed on an anticlockwise oval, whose straights are this long.
fn on_oval(car: &EngineCar, straight: f64, speed: f64, tyre_wear: f64) -> Race {
    let pieces = [Piece::road(straight, 0.0, 600.0), Piece::road(PI * 1000.0, 0.001, 600.0)];
    let rules = Rules { fuel: Some(FUEL), tyre_wear, ..Rules::default() };
    let car = CarSpec::FourWheel(Arc::new(car.clone()));
    let layout = Layout::new("oval", pieces.repeat(2));
    let mut race = Race::new(RaceSpec { rules, ..spec(layout, &car, 1) }).unwrap();
    race.place(0, Placing { distance: 100.0, speed, ..Placing::default() });
    race
}

fn on_straight(car: &EngineCar, speed: f64) -> Race {
    on_oval(car, 5000.0, speed, 0.0)
}

/// The readings after each tick.
fn record(race: &mut Race, seconds: f64, driver: impl Fn(&Situation) -> Controls) -> Vec<Readings> {
    let tick = |_| {
        *race.controls_mut(0) = driver(&race.cockpit(0).situation);
        race.step();
        readings(race, 0)
    };
    (0..(seconds / TICK).round() as usize).map(tick).collect()
}

fn hold(race: &mut Race, seconds: f64, controls: Controls) -> Readings {
    *record(race, seconds, |_| controls).last().unwrap()
}

/// Holds the steering, and a speed.
fn circle(steer: f64, speed: f64) -> impl Fn(&Situation) -> Controls {
    move |now| Controls::pedals(steer, (0.3 * (speed - now.speed)).clamp(0.0, 1.0), 0.0)
}

#[track_caller]
fn assert_near(value: f64, expected: f64, share: f64) {
    assert!((value / expected - 1.0).abs() <= share, "{value} is not within {share} of {expected}");
}

#[test]
fn torque_reaction_moves_load_across_each_axle_by_its_share_of_the_roll_stiffness() {
    for (reaction, throttle) in [(0.6, 1.0), (1.0, 0.5), (1.0, 0.0)] {
        let mut car = sprung_gt();
        (car.engine.torque_reaction, car.engine.rumble_amplitude) = (reaction, 0.0);
        let in_fifth =
            Controls { gear: 5, auto_gearbox: 0, ..Controls::pedals(0.0, throttle, 0.0) };
        let now = hold(&mut on_straight(&car, 50.0), 3.0, in_fifth);

        let rpm = now.engine.rpm;
        let torque = throttle * car.engine.full_torque(rpm)
            - (1.0 - throttle) * car.engine.braking_torque(rpm);
        let roll = reaction * torque / (ROLL_STIFFNESS[0] + ROLL_STIFFNESS[1]);
        let [front_right, front_left, rear_right, rear_left] = now.load;
        assert_near((rear_right - rear_left) / 2.0, roll * ROLL_STIFFNESS[1] / 1.6, 0.01);
        assert_near((front_right - front_left) / 2.0, roll * ROLL_STIFFNESS[0] / 1.7, 0.01);
        assert_near(now.roll, roll, 0.01);
    }
    let mut car = sprung_gt();
    (car.engine.torque_reaction, car.engine.rumble_amplitude) = (0.0, 0.0);
    let now = hold(&mut on_straight(&car, 50.0), 3.0, Controls::pedals(0.0, 1.0, 0.0));
    assert_eq!((now.load[2], now.roll), (now.load[3], 0.0));
}

/// The deviation of the sum of the loads, N, and of the roll, rad, in a car that idles in neutral.
fn rumble(change: impl Fn(&mut EngineCar)) -> [f64; 2] {
    let mut car = stock("gt");
    change(&mut car);
    let neutral = Controls { gear: 0, ..Controls::pedals(0.0, 0.0, 1.0) };
    let settled = &record(&mut on_straight(&car, 0.0), 8.0, |_| neutral)[200..];
    let deviation = |value: fn(&Readings) -> f64| {
        let mean = settled.iter().map(value).sum::<f64>() / 200.0;
        (settled.iter().map(|now| (value(now) - mean).powi(2)).sum::<f64>() / 200.0).sqrt()
    };
    [deviation(|now| now.load.iter().sum()), deviation(|now| now.roll)]
}

#[test]
fn rumble_loads_the_wheels_and_grows_with_the_cylinders() {
    let loads = [1, 2, 4, 6, 8, 12].map(|count| rumble(|car| car.engine.cylinders = count)[0]);
    assert!(loads[0] > 1.0 && loads.is_sorted_by(|less, more| 1.05 * *less < *more), "{loads:?}");
    assert!(rumble(|car| car.engine.rumble_amplitude = 0.0)[0] < 0.01);
    assert!(rumble(|car| car.engine.rumble_max_rpm = 900.0)[0] < 0.01);
    assert!(rumble(|car| car.engine.start_stalled = true)[0] > 1.0, "the starter is held");
}

#[test]
fn an_upright_engine_shakes_the_body_up_and_down_and_a_flat_one_rocks_it() {
    let [upright, flat] =
        [0.0, 180.0].map(|angle| rumble(|car| car.engine.cylinder_angle_deg = angle));
    assert!(upright[0] > 100.0 * flat[0] && flat[1] > 10.0 * upright[1], "{upright:?} {flat:?}");
}

#[test]
fn cornering_moves_load_outwards_by_the_height_of_the_centre_of_gravity() {
    let mut car = sprung_gt();
    (car.engine.torque_reaction, car.engine.rumble_amplitude) = (0.0, 0.0);
    let now = *record(&mut on_straight(&car, 20.0), 6.0, circle(0.1, 20.0)).last().unwrap();
    let moment = (car.mass() + FUEL) * now.engine.lateral_acceleration * 0.38;
    assert!(now.engine.lateral_acceleration > 5.0);
    let rear_share = ROLL_STIFFNESS[1] / (ROLL_STIFFNESS[0] + ROLL_STIFFNESS[1]);
    assert_near((now.load[2] - now.load[3]) / 2.0, moment * rear_share / 1.6, 0.02);
}

#[test]
fn stock_cars_stand_level_and_still_on_their_weight() {
    for car in STOCK_CARS.map(stock) {
        let mut race = on_straight(&car, 0.0);
        let start = race.rival(0).x;
        let now = hold(&mut race, 5.0, Controls::pedals(0.0, 0.0, 0.3));
        assert_near(now.load.iter().sum(), (car.mass() + FUEL) * GRAVITY, 0.005);
        assert!(now.roll.abs() + now.pitch.abs() < 1e-3 && !now.engine.stalled, "{now:?}");
        assert!((race.rival(0).x - start).abs() < 1e-3, "{} creeps", car.name);
    }
}

#[test]
fn stock_cars_run_wide_rather_than_spin_when_steered_ever_harder() {
    for car in STOCK_CARS.map(stock) {
        let mut race = on_straight(&car, 35.0);
        let mut most: f64 = 0.0;
        for step in 1..=40 {
            let steer = f64::from(step) / 90.0;
            let now = *record(&mut race, 0.2, circle(steer, 35.0)).last().unwrap();
            most = most.max(now.engine.lateral_acceleration);
            assert!(race.cockpit(0).situation.alpha.abs() < 0.12, "{} at {steer}", car.name);
        }
        let told = race.briefing(0).car;
        let downforce = told.downforce[0] * 35.0 * 35.0 / car.static_load()[0];
        // The drag of the outer front tyre and the differential's lock both turn the car outwards,
        // so it falls somewhat short of the front tyres' grip.
        let share = most / (told.axle_grip[0] * GRAVITY * (1.0 + downforce));
        assert!((0.85..1.0).contains(&share), "{} reaches {share}", car.name);
        assert_eq!(race.rival(0).damage, 0);
    }
}

#[test]
fn stock_cars_do_on_the_dyno_about_what_they_do_on_two_axles() {
    for car in STOCK_CARS.map(stock).map(Arc::new) {
        let (four, two) = (four_wheel::performance(&car), Performance::measure(&car));
        assert_near(four.top_speed_mps, two.top_speed_mps, 0.01);
        assert_near(four.standing_400_m_s.unwrap(), two.standing_400_m_s.unwrap(), 0.02);
        assert_near(
            four.braking_from_100_kmh_m.unwrap(),
            two.braking_from_100_kmh_m.unwrap(),
            0.05,
        );
    }
}

#[test]
fn racers_engine_stalls_on_four_wheels_and_the_starter_revives_it() {
    let mut race = on_straight(&stock("hatch"), 0.0);
    let by_hand = Controls { auto_clutch: 0, starter: 0, ..Controls::pedals(0.0, 0.0, 1.0) };
    assert!(hold(&mut race, 2.0, by_hand).engine.stalled);
    let cranked = hold(&mut race, 3.0, Controls { clutch: 1.0, starter: 1, ..by_hand });
    assert!(!cranked.engine.stalled && cranked.engine.rpm > 700.0);
}

#[test]
fn the_engine_turns_with_the_driven_wheels_and_a_lock_keeps_them_together() {
    let spread = |lock: f64| {
        let mut car = stock("gt");
        car.chassis.differential.power_lock = Some(lock);
        let mut race = on_straight(&car, 14.0);
        record(&mut race, 2.0, circle(0.35, 14.0));
        let now = hold(&mut race, 0.3, Controls::pedals(0.35, 0.8, 0.0));
        let ratio = car.gearbox.gear(now.engine.gear).ratio * car.gearbox.final_drive;
        assert_near(now.engine.rpm * RPM, ratio * (now.spin[2] + now.spin[3]) / 2.0, 0.005);
        now.wheel_speed[3] - now.wheel_speed[2]
    };
    let (open, locked) = (spread(0.0), spread(1.0));
    assert!(open > 1.0 && locked.abs() < 0.01, "the inner wheel leads by {open} and {locked}");
}

#[test]
fn a_suspension_too_stiff_for_the_step_is_refused_by_name() {
    let mut car = stock("gt");
    car.chassis.rear.bump = Some(1e6);
    assert_eq!(four_wheel::check(&car).unwrap_err().key, "chassis.rear.bump");
}

#[test]
fn a_tyre_wears_by_the_work_of_its_sliding_and_only_if_the_rules_say_so() {
    let mut car = stock("hatch");
    (car.body.drag_area, car.front.rolling_resistance, car.rear.rolling_resistance) =
        (0.0, 0.0, 0.0);
    car.brakes.torque = 1e5;
    let skid = |rate: f64| {
        let mut race = on_oval(&car, 5000.0, 30.0, rate);
        let now = hold(&mut race, 6.0, Controls { clutch: 1.0, ..Controls::pedals(0.0, 0.0, 1.0) });
        assert_eq!(race.cockpit(0).situation.tyre_wear, now.wear);
        (now.wear, race.briefing(0).car.wear_per_joule)
    };
    // With the wheels locked, all of the car's energy goes into the tyres.
    let (wear, per_joule) = skid(2.0);
    assert_near(
        wear.iter().sum::<f64>() / per_joule,
        0.5 * (car.mass() + FUEL) * 30.0 * 30.0,
        0.01,
    );
    assert!(wear[0] > 2.0 * wear[2], "braking loads the front: {wear:?}");
    assert_eq!(skid(0.0), ([0.0; 4], 0.0));
}

#[test]
fn worn_out_tyres_have_lost_the_grip_that_drivers_are_told() {
    let slowing = |rate: f64| {
        let mut car = stock("hatch");
        (car.body.drag_area, car.body.centre_of_gravity_height, car.brakes.torque) =
            (0.0, 0.0, 1e5);
        (car.front.rolling_resistance, car.rear.rolling_resistance) = (0.0, 0.0);
        let mut race = on_oval(&car, 5000.0, 60.0, rate);
        let now = hold(&mut race, 3.0, Controls { clutch: 1.0, ..Controls::pedals(0.0, 0.0, 1.0) });
        (now.engine.forward_acceleration, now.wear, race.briefing(0).car.worn_grip_loss)
    };
    let ((new, ..), (worn, wear, loss)) = (slowing(0.0), slowing(100.0));
    assert_eq!(wear, [1.0; 4]);
    assert_near(worn, new * (1.0 - loss), 0.002);
}

#[test]
fn a_pit_stop_renews_the_tyres_in_the_time_that_drivers_are_told() {
    let pits = Pits {
        entry: 400.0,
        lane_start: 550.0,
        lane_end: 700.0,
        exit: 750.0,
        speed: 18.0,
        side: -1.0,
        lane_offset: RARS_LANE_OFFSET,
    };
    let pieces = [Piece::road(1000.0, 0.0, 15.0), Piece::road(PI * 100.0, 0.01, 15.0)];
    let layout = Layout { pits: Some(pits), ..Layout::new("oval", pieces.repeat(2)) };
    let rules = Rules { tyre_wear: 10.0, ..Rules::default() };
    let mut race = Race::new(RaceSpec { rules, ..spec(layout, &crate::car("gt"), 1) }).unwrap();
    race.place(0, Placing { distance: 10.0, ..Placing::default() });
    let (mut wear_on_arrival, mut ticks_parked) = (0.0, 0);
    while ticks_parked == 0 || race.rival(0).pit_phase != PIT_NONE {
        assert!(race.time() < 100.0, "the stop does not end");
        if race.is_driven(0) {
            let cruise = circle(0.0, 30.0)(&race.cockpit(0).situation);
            *race.controls_mut(0) = Controls { request_pit: 1, ..cruise };
        }
        race.step();
        if race.rival(0).state == RIVAL_PARKED {
            (wear_on_arrival, ticks_parked) = (readings(&race, 0).wear[2], ticks_parked + 1);
        }
    }
    assert_near(f64::from(ticks_parked) * TICK, race.briefing(0).car.tyre_change_time, 0.01);
    assert!(wear_on_arrival > 0.01 && readings(&race, 0).wear[2] < 1e-4, "{wear_on_arrival}");
}
