use super::Human;
use race_api::Situation;
use race_formats::{car, track};
use race_sim::{Entrant, Model, Placing, Race, RaceSpec, Rules};
use race_viewer::HumanInput;
use std::collections::VecDeque;

const CARS: [&str; 7] =
    ["cinder", "gt", "hatch", "formula", "four-wheel gt", "four-wheel hatch", "four-wheel formula"];

fn solo_race(track: &str, car: &str, rules: Rules) -> Race {
    let car = match car.strip_prefix("four-wheel ") {
        Some(name) => car::load(name).unwrap().car.with_model(Model::FourWheel).unwrap(),
        None => car::load(car).unwrap().car,
    };
    let entrant = Entrant { car, ..Entrant::named("human") };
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

fn drive_for(seconds: f64, car: &str, input: HumanInput) -> Situation {
    Drive::new("speedway", car, None).hold(input, seconds)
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

/// A person alone on a track.
struct Drive {
    race: Race,
    human: Human,
}

const HANDS_OFF: HumanInput = HumanInput {
    steer: 0.0,
    throttle: 0.0,
    brake: 0.0,
    manual: false,
    gear: 0,
    boost: false,
    pit: false,
    rescue: false,
};
const THROTTLE: HumanInput = HumanInput { manual: true, throttle: 1.0, ..HANDS_OFF };
const BRAKE: HumanInput = HumanInput { manual: true, brake: 1.0, ..HANDS_OFF };

impl Drive {
    fn new(track: &str, car: &str, placing: Option<Placing>) -> Drive {
        let mut race = solo_race(track, car, Rules::default());
        placing.inspect(|&placing| race.place(0, placing));
        Drive { human: Human::new(&race, 0), race }
    }

    fn now(&self) -> Situation {
        self.race.cockpit(0).situation
    }

    fn hold(&mut self, input: HumanInput, seconds: f64) -> Situation {
        self.hold_until(input, seconds, |_| false);
        self.now()
    }

    /// Tells whether the goal was reached in time.
    fn hold_until(
        &mut self,
        input: HumanInput,
        seconds: f64,
        goal: fn(&Situation) -> bool,
    ) -> bool {
        let end = self.race.time() + seconds;
        while self.race.time() < end && !self.race.is_over() && !goal(&self.now()) {
            run_tick(&mut self.race, &mut self.human, input);
        }
        goal(&self.now())
    }

    fn is_rescued(&mut self) -> bool {
        self.hold_until(HumanInput { rescue: true, ..HANDS_OFF }, 20.0, |now| {
            now.to_left.min(now.to_right) > 0.0
                && now.forward_speed > 5.0_f64.max(0.9 * now.speed)
                && now.alpha.abs() < 1.0
        })
    }
}

#[test]
fn the_automatic_throttle_stops_a_car_that_nobody_steers_and_the_rescue_brings_it_back() {
    for car in CARS {
        let mut drive = Drive::new("oval", car, None);
        assert!(drive.hold_until(HANDS_OFF, 30.0, |now| now.to_right < 0.0), "{car}");
        let now = drive.hold(HANDS_OFF, 8.0);
        assert!(now.speed < 0.3, "{car}: {} m/s", now.speed);
        assert!(-now.to_right < now.to_left + now.to_right, "{car}: {} m", now.to_right);
        assert!(drive.is_rescued(), "{car}: {:?}", drive.now());
    }
}

#[test]
fn the_throttle_ends_reversing_at_once() {
    for car in &CARS[1..] {
        for forward in [THROTTLE, HANDS_OFF] {
            let mut drive = Drive::new("speedway", car, None);
            assert!(drive.hold(BRAKE, 3.0).forward_speed < -2.0, "{car}");
            assert!(drive.hold_until(forward, 3.5, |now| now.forward_speed > 3.0), "{car}");
        }
    }
}

#[test]
fn a_car_pulls_away_on_full_lock_on_the_road_and_on_the_grass() {
    let mut faults = Vec::new();
    for car in CARS {
        for (offset, least) in [(-8.0, 6.0), (-35.0, 3.0), (-80.0, 3.0)] {
            let placing = Placing { distance: 50.0, offset, ..Placing::default() };
            let mut drive = Drive::new("oval", car, Some(placing));
            let speed = drive.hold(HumanInput { steer: 1.0, ..THROTTLE }, 4.0).speed;
            if speed < least {
                faults.push(format!("{car} at {offset} m: {speed:.1} m/s"));
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn the_rescue_frees_a_car_that_faces_a_barrier_or_the_wrong_way() {
    let mut faults = Vec::new();
    for car in CARS {
        for (offset, angle) in [(9.0, 1.6), (-9.0, -1.2), (-9.0, -2.4), (0.0, 3.1), (5.0, -3.0)] {
            let placing = Placing { distance: 60.0, offset, angle, speed: 0.0 };
            let mut drive = Drive::new("hills", car, Some(placing));
            drive.hold(HumanInput { throttle: 0.3, ..THROTTLE }, 4.0);
            if !drive.is_rescued() {
                faults.push(format!("{car} from {placing:?}: {} m/s", drive.now().speed));
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}
