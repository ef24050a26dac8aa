//! TORCS's grid, countdown, lap timing and retiring.

use race_api::{Controls, Situation};
use race_sim::track::{Layout, Piece};
use race_sim::{CarSpec, Entrant, Race, RaceSpec, Reason, Rulebook, Rules, Track};

const LAP: f64 = 200.0 * std::f64::consts::PI;

fn torcs() -> Rules {
    Rules { laps: 1, rulebook: Rulebook::Torcs, ..Rules::default() }
}

/// A race on a circle to the left, 30 m wide.
fn spec(cars: usize, rules: Rules) -> RaceSpec {
    let track = Track::new(Layout::new("circle", vec![Piece::road(LAP / 2.0, 0.01, 30.0); 2]));
    let entrant = Entrant { car: CarSpec::Engine(super::car("gt").into()), ..Entrant::named("") };
    RaceSpec { track: track.unwrap().into(), entrants: vec![entrant; cars], rules, seed: 0 }
}

fn run(rules: Rules, until: f64, driver: impl Fn(&Situation) -> Controls) -> Race {
    let mut race = Race::new(spec(1, rules)).unwrap();
    while !race.is_over() && race.time() < until {
        race.seats().for_each(|seat| *seat.controls = driver(&seat.cockpit.situation));
        race.step();
    }
    race
}

fn cruise(now: &Situation) -> Controls {
    let steer = 0.05 - 0.02 * now.offset - 0.05 * now.lateral_speed;
    Controls::pedals(steer, 0.2 * (15.0 - now.speed), 0.0)
}

fn stand(_: &Situation) -> Controls {
    Controls::pedals(0.0, 0.0, 1.0)
}

#[test]
fn the_grid_is_two_abreast_with_pole_on_the_inside() {
    let race = Race::new(spec(3, torcs())).unwrap();
    for (car, (behind, offset)) in [(25.0, 5.0), (35.0, -5.0), (45.0, 5.0)].into_iter().enumerate()
    {
        assert!((race.state(car).progress + behind).abs() < 1e-6);
        assert!((race.rival(car).offset - offset).abs() < 1e-6);
    }
}

#[test]
fn a_driver_can_rev_in_the_countdown_but_not_jump_the_start() {
    let race = run(torcs(), 0.0, |_| super::flat_out());
    let now = &race.cockpit(0).situation;
    assert_eq!((now.tick, now.time, now.gear), (49, 0.0, 0));
    assert!(now.speed < 1e-3 && now.rpm > 4000.0, "{now:?}");
}

#[test]
fn the_first_lap_is_timed_from_the_grid_in_whole_steps() {
    let race = run(torcs(), 100.0, cruise);
    let result = &race.outcome().cars[0];
    let lap = result.lap_times_s[0];
    assert_eq!(lap, result.total_time_s);
    assert!(lap > (LAP + 25.0) / 15.0 && (lap / 0.002 - (lap / 0.002).round()).abs() < 1e-6);
}

#[test]
fn a_stuck_car_retires_at_the_limit_of_a_lap_unless_that_is_lifted() {
    let (race, limit) = (run(torcs(), 200.0, stand), 84.5 + LAP / 10.0);
    assert_eq!(race.outcome().cars[0].reason, Some(Reason::Stalled));
    assert!((limit..limit + 1.1).contains(&race.time()), "{}", race.time());
    assert!(!run(Rules { no_lap_limit: true, ..torcs() }, limit + 5.0, stand).is_over());
}

#[test]
fn a_car_without_fuel_rolls_to_a_stop_unless_none_is_burnt() {
    let rules = Rules { fuel: Some(0.005), ..torcs() };
    let dry = run(rules, 300.0, cruise);
    assert_eq!(dry.outcome().cars[0].reason, Some(Reason::Fuel));
    assert!(dry.cockpit(0).situation.speed < 1.0);
    let result = &run(Rules { no_fuel: true, ..rules }, 100.0, cruise).outcome().cars[0];
    assert_eq!((result.laps, result.fuel_kg), (1, 0.005));
}

#[test]
fn the_point_mass_is_refused() {
    let refusal = Race::new(RaceSpec { entrants: vec![Entrant::named("")], ..spec(1, torcs()) });
    assert!(refusal.unwrap_err().0.contains("need a car with an engine"));
}

#[test]
fn noisy_range_finders_are_a_tenth_off_and_repeat_with_the_seed() {
    let ranges = |noisy_sensors, seed| {
        let rules = Rules { noisy_sensors, ..torcs() };
        let mut race = Race::new(RaceSpec { seed, ..spec(1, rules) }).unwrap();
        race.fit_range_finders(0);
        race.cockpit(0).ranges
    };
    let exact = ranges(false, 0);
    let shares = (0..100).flat_map(|seed| ranges(true, seed).into_iter().zip(exact));
    let errors: Vec<f64> = shares.map(|(noisy, exact)| noisy / exact - 1.0).collect();
    let mean = |power| errors.iter().map(|it| it.powi(power)).sum::<f64>() / errors.len() as f64;
    assert!(mean(1).abs() < 0.01 && (mean(2).sqrt() - 0.1).abs() < 0.01);
    assert_eq!(ranges(true, 7), ranges(true, 7));
}
