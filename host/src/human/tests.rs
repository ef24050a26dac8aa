use super::Human;
use race_formats::{car, track};
use race_sim::{Entrant, Race, RaceSpec, Rules};
use race_viewer::HumanInput;
use std::collections::VecDeque;

const CARS: [&str; 4] = ["cinder", "gt", "hatch", "formula"];

fn solo_race(track: &str, car: &str, rules: Rules) -> Race {
    let entrant = Entrant { car: car::load(car).unwrap().car, ..Entrant::named("human") };
    let track = track::load(track).unwrap().track.into();
    Race::new(RaceSpec { track, entrants: vec![entrant], rules, seed: 7 }).unwrap()
}

fn run_tick(race: &mut Race, human: &mut Human, input: HumanInput) {
    *race.controls_mut(0) = human.controls(race, 0, input);
    race.step();
}

/// The arrow key of somebody who aims at the middle of the road ahead.
fn key(race: &Race) -> f64 {
    let now = &race.cockpit(0).situation;
    let aim = race.spec().track.pose_at(now.distance + 8.0 + now.speed, 0.0);
    let bearing = (aim.y - now.y).atan2(aim.x - now.x) - now.heading;
    let error =
        race_api::math::wrap_angle(bearing) - 0.4 * now.lateral_acceleration / now.speed.max(5.0);
    if error.abs() < 0.03 { 0.0 } else { error.signum() }
}

fn drive_for(seconds: f64, car: &str, input: HumanInput) -> race_api::Situation {
    let mut race = solo_race("speedway", car, Rules::default());
    let mut human = Human::new(&race, 0);
    while race.time() < seconds {
        run_tick(&mut race, &mut human, input);
    }
    race.cockpit(0).situation
}

#[test]
fn two_keys_and_slow_reactions_are_enough_to_lap_every_car_on_the_road() {
    let mut faults = Vec::new();
    for (car, track) in
        CARS.iter().flat_map(|car| ["track", "speed", "ribbon"].map(|track| (car, track)))
    {
        let mut race = solo_race(track, car, Rules { laps: 1, ..Rules::default() });
        let mut human = Human::new(&race, 0);
        let mut keys = VecDeque::from(vec![0.0; (0.2 / race.tick_length()) as usize]);
        while !race.is_over() {
            keys.push_back(key(&race));
            let steer = keys.pop_front().unwrap();
            run_tick(&mut race, &mut human, HumanInput { steer, ..HumanInput::default() });
        }
        let result = &race.outcome().cars[0];
        let speed = race.spec().track.length / result.total_time_s;
        if result.laps != 1 || result.off_road_ticks > 0 || speed < 20.0 {
            faults.push(format!("{car} on {track}: {speed:.1} m/s, {result:?}"));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn with_full_control_the_car_goes_only_on_the_throttle_and_the_brake_stops_or_reverses_it() {
    let manual = HumanInput { manual: true, ..HumanInput::default() };
    for car in CARS {
        assert!(drive_for(4.0, car, manual).speed < 6.2, "{car}");
        assert!(drive_for(4.0, car, HumanInput { throttle: 1.0, ..manual }).speed > 12.0, "{car}");
        let braked = drive_for(4.0, car, HumanInput { brake: 1.0, ..manual }).forward_speed;
        assert!(
            if car == "cinder" { braked.abs() < 0.2 } else { braked < -1.0 },
            "{car}: {braked}"
        );
    }
    assert_eq!(drive_for(1.0, "gt", HumanInput { throttle: 1.0, gear: 2, ..manual }).gear, 2);
}
