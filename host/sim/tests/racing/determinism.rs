//! The same inputs give the same bits, and any inputs give finite ones.

use crate::stage::*;
use proptest::prelude::*;
use race_api::math::Random;
use race_api::tyre::Surface;
use race_api::{Controls, Situation};
use race_sim::engine_car::Curve;
use race_sim::{CarResult, CarSpec, Outcome, Physics, Race, RaceSpec};

/// Cars that differ in pace, weave, hit each other, leave the road and pit.
fn scrappy(car: usize, now: &Situation) -> Controls {
    let lane = (now.tick / 200 * 7 + car as u64 * 5) % 33;
    let request_pit = (now.laps_done == 1 && car.is_multiple_of(3)).into();
    Controls {
        request_pit,
        repair: 500,
        ..cruise(now, 22.0 + (car % 5) as f64, lane as f64 - 16.0)
    }
}

fn noisy(cars: usize, surface: Surface) -> RaceSpec {
    let mut spec = spec(oval(), cars, 3);
    (spec.rules.noise, spec.rules.surface, spec.seed) = (true, surface, 7);
    spec
}

fn in_engine_cars(mut spec: RaceSpec) -> RaceSpec {
    let car = race_formats::car::load("gt").unwrap().car;
    spec.entrants.iter_mut().for_each(|entrant| entrant.car = car.clone());
    spec
}

fn pedalling(car: usize, now: &Situation) -> Controls {
    let steer = 8.0 * now.ahead[0].curvature - 0.01 * now.offset - 0.05 * now.lateral_speed;
    let request_pit = (now.laps_done == 1).into();
    Controls { request_pit, ..Controls::pedals(steer, 0.1 * (20.0 + car as f64 - now.speed), 0.0) }
}

fn outcome(spec: RaceSpec, scalar: bool, driver: fn(usize, &Situation) -> Controls) -> Outcome {
    let mut race = Race::new(spec).unwrap();
    if scalar {
        race.use_scalar_path();
    }
    run(&mut race, driver);
    race.outcome()
}

/// These change only with a new revision of the physics.
#[test]
fn golden_races_are_the_same_in_every_build_and_on_both_paths() {
    let hash = |physics, surface, scalar| {
        let mut spec = noisy(14, surface);
        spec.rules.physics = physics;
        let outcome = outcome(spec, scalar, scrappy);
        let some = |happened: fn(&CarResult) -> bool| outcome.cars.iter().any(happened);
        assert!(
            some(|car| car.contacts > 0)
                && some(|car| car.pit_stops > 0)
                && some(|car| car.off_road_ticks > 0)
        );
        outcome.hash
    };
    for scalar in [false, true] {
        let surfaces = [Surface::Loose, Surface::Hard, Surface::Racing];
        let [first, second] = [Physics::Revision1, Physics::Revision2]
            .map(|physics| surfaces.map(|surface| hash(physics, surface, scalar)));
        assert_eq!(first, ["6206abeae16b904e", "67313bc6e5904f82", "99efe7e42204f351"]);
        // Only on the loose surface does the grass stop a car.
        assert_eq!(second, ["ed6a3d3996a0dcda", &first[1], &first[2]]);
    }
}

#[test]
fn a_tick_allocates_nothing() {
    let mut race = Race::new(noisy(14, Surface::Hard)).unwrap();
    let allocations =
        allocation_counter::measure(|| (0..2500).for_each(|_| step(&mut race, scrappy)));
    assert!(!race.is_over() && race.lap_times(race.order()[0]).len() >= 2);
    assert_eq!(allocations.count_total, 0);
}

#[test]
fn engine_cars_lap_and_pit_the_same_on_both_paths() {
    let [vector, scalar] =
        [false, true].map(|scalar| outcome(in_engine_cars(spec(oval(), 5, 3)), scalar, pedalling));
    assert_eq!(vector, scalar);
    assert!(
        vector
            .cars
            .iter()
            .all(|car| car.pit_stops == 1 && car.laps == 3 && car.off_road_ticks == 0),
        "{vector:?}"
    );
}

#[test]
fn races_side_by_side_come_out_as_they_do_alone() {
    let seeds: Vec<u64> = (0..9).collect();
    let mut together = Race::side_by_side(noisy(9, Surface::Hard), &seeds).unwrap();
    (0..100).for_each(|_| step(&mut together, |_, now| cruise(now, 30.0, 9.0)));
    seeds.iter().for_each(|&seed| together.restart(seed as usize, seed + 50));
    run(&mut together, scrappy);
    for car in 0..9 {
        let mut alone =
            Race::new(RaceSpec { seed: car as u64 + 50, ..noisy(1, Surface::Hard) }).unwrap();
        run(&mut alone, |_, now| scrappy(car, now));
        assert_eq!(together.outcome_of(car), alone.outcome());
        assert_eq!(together.briefing(car), alone.briefing(0));
    }
}

#[test]
fn a_clone_and_a_stored_specification_go_on_to_the_same_result() {
    let stored = serde_json::to_string(&noisy(6, Surface::Hard)).unwrap();
    let mut races = [noisy(6, Surface::Hard), serde_json::from_str(&stored).unwrap()]
        .map(|spec| Race::new(spec).unwrap())
        .to_vec();
    (0..500).for_each(|_| step(&mut races[0], scrappy));
    races.push(races[0].clone());
    races.iter_mut().for_each(|race| run(race, scrappy));
    assert!(races.iter().all(|race| race.outcome() == races[0].outcome()));
}

/// Mostly plausible, and now and then absurd.
fn wild(random: &mut Random, usual: f64) -> f64 {
    let scale = [0.0, 1e-300, 1e3, 1e300].get(random.bits() as usize % 40).copied().unwrap_or(1.0);
    random.between(-0.3, 1.0) * usual * scale
}

proptest! {
    #![proptest_config(cases(40))]

    #[test]
    fn under_any_controls_the_state_stays_finite_and_the_race_ends(seed: u64, surface in 0..3u32, hold in 1..60u64, engines: bool) {
        let spec = noisy(5, Surface::from_number(surface).unwrap());
        let mut race = Race::new(if engines { in_engine_cars(spec) } else { spec }).unwrap();
        prop_assert_eq!(race.spec().entrants[0].car == CarSpec::PointMass, !engines);
        run(&mut race, |car, now| {
            let sum = now.x + now.y + now.vx + now.vy + now.heading + now.offset + now.to_end + now.fuel + now.damage;
            assert!((sum + now.vc + now.power + now.power_request + now.lateral_speed + now.rpm).is_finite(), "{now:?}");
            let random = &mut Random::new(seed ^ (now.tick / hold * 8 + car as u64));
            Controls {
                alpha: wild(random, 0.6) - 0.2,
                vc: wild(random, 60.0),
                fuel: wild(random, 80.0),
                request_pit: random.bits() as u32 % 2,
                repair: random.bits() as u32,
                gear: random.bits() as i32,
                ..Controls::pedals(wild(random, 1.0) - 0.35, wild(random, 2.0), wild(random, 0.2))
            }
        });
        prop_assert!(race.outcome().cars.iter().all(|car| (car.fuel_kg + car.total_time_s).is_finite()));
    }
}

/// Mostly `pedalling`, but in spells with any controls: shifts, stalls, limiters, spins and stops.
fn erratic(car: usize, now: &Situation) -> Controls {
    let (mut random, usual) = (Random::new(now.tick / 60 * 99 + car as u64), pedalling(car, now));
    let mut chance = |share: f64| u32::from(random.between(0.0, 1.0) < share);
    let [is_erratic, auto_gearbox, auto_clutch, pit_limiter] =
        [0.3, 0.5, 0.6, 0.3].map(&mut chance);
    if is_erratic == 0 {
        return Controls { starter: 1, ..usual };
    }
    Controls {
        throttle: random.between(-0.5, 1.5),
        brake: random.between(-2.0, 1.0),
        clutch: random.between(-3.0, 1.0),
        gear: random.between(-1.9, 5.0) as i32,
        auto_gearbox,
        auto_clutch,
        pit_limiter,
        ..usual
    }
}

/// The hash is that of cars stepped one at a time, each by its own driveline. It changes only with a new
/// revision of the physics.
#[test]
fn unlike_engine_cars_that_share_vectors_keep_their_bits_whatever_their_drivelines_do() {
    let mut spec = spec(oval(), 19, 3);
    for (index, entrant) in spec.entrants.iter_mut().enumerate() {
        let stock = race_formats::car::load(["gt", "hatch", "formula"][index % 3]).unwrap();
        let mut car = stock.engine_car().unwrap().as_ref().clone();
        (car.engine.enable_stall, car.engine.speed_limit) = (index % 2 == 0, 15.0);
        if index % 4 == 1 {
            car.engine.braking_curve = Curve(vec![[0.0, 10.0], [3000.0, 40.0], [9000.0, 120.0]]);
        }
        entrant.car = CarSpec::Engine(car.into());
    }
    for scalar in [false, true] {
        let (mut race, mut stalls) = (Race::new(spec.clone()).unwrap(), 0);
        if scalar {
            race.use_scalar_path();
        }
        for _ in 0..2500 {
            step(&mut race, erratic);
            stalls += (0..19).map(|car| race.cockpit(car).situation.stalled).sum::<u32>();
        }
        assert!(stalls > 0);
        assert_eq!(race.outcome().hash, "92cdaecd75940558");
    }
}

#[test]
fn a_tick_of_engine_cars_allocates_nothing() {
    let mut race = Race::new(in_engine_cars(spec(oval(), 19, 3))).unwrap();
    let ticks = || (0..500).for_each(|_| step(&mut race, erratic));
    assert_eq!(allocation_counter::measure(ticks).count_total, 0);
}
