//! Tracks and a driver for staging races.

use race_api::math::{atan2, hypot};
use race_api::{Controls, Pits, Situation};
use race_sim::track::{Layout, Piece, RARS_LANE_OFFSET};
use race_sim::{Entrant, Placing, Race, RaceSpec, Rules, Track};
use std::f64::consts::PI;

pub const STRAIGHT: f64 = 300.0;
pub const RADIUS: f64 = 80.0;
pub const WIDTH: f64 = 30.0;
pub const LAP: f64 = 2.0 * (STRAIGHT + PI * RADIUS);

pub fn straight(length: f64) -> Piece {
    Piece::road(length, 0.0, WIDTH)
}

/// A turn to the left, or to the right if the radius is negative.
pub fn turn(radius: f64, degrees: f64) -> Piece {
    Piece::road(radius.abs() * degrees.to_radians(), 1.0 / radius, WIDTH)
}

/// An anticlockwise oval whose line is in the middle of the first straight, with pits around it.
pub fn oval() -> Layout {
    let pieces = [straight(STRAIGHT), turn(RADIUS, 180.0)].repeat(2);
    let pits = Pits {
        entry: -250.0,
        lane_start: -100.0,
        lane_end: 40.0,
        exit: 70.0,
        speed: 18.0,
        side: -1.0,
        lane_offset: RARS_LANE_OFFSET,
    };
    Layout { finish: STRAIGHT / 2.0, pits: Some(pits), ..Layout::new("oval", pieces) }
}

pub fn spec(layout: Layout, cars: usize, laps: u32) -> RaceSpec {
    let (track, entrants) =
        (Track::new(layout).unwrap().into(), vec![Entrant::named("test"); cars]);
    RaceSpec { track, entrants, rules: Rules { laps, noise: false, ..Rules::default() }, seed: 0 }
}

pub fn race(layout: Layout, cars: usize, laps: u32) -> Race {
    Race::new(spec(layout, cars, laps)).unwrap()
}

/// Cars at these lap distances, offsets and speeds.
pub fn staged(layout: Layout, cars: &[[f64; 3]]) -> Race {
    let mut race = race(layout, cars.len(), 3);
    for (car, &[distance, offset, speed]) in cars.iter().enumerate() {
        race.place(car, Placing { distance, offset, speed, angle: 0.0 });
    }
    race
}

/// Holds a speed, with a sideways acceleration.
pub fn push(now: &Situation, speed: f64, lateral: f64) -> Controls {
    let across = (lateral / 12.0).clamp(-1.5, 1.5);
    let along = now.speed + ((speed - now.speed) / 2.0).clamp(-0.8, 0.5);
    Controls::point_mass(atan2(across, along), hypot(across, along))
}

/// Holds a speed and an offset.
pub fn cruise(now: &Situation, speed: f64, offset: f64) -> Controls {
    let bend = now.speed * now.speed * now.ahead[0].curvature;
    push(now, speed, bend + (offset - now.offset).clamp(-6.0, 6.0) - 2.0 * now.lateral_speed)
}

/// Heads for a point of the world.
pub fn head_for(now: &Situation, speed: f64, point: [f64; 2]) -> Controls {
    let [ahead, left] = race_api::Pose { x: now.x, y: now.y, heading: now.heading }.relative(point);
    push(now, speed, 2.0 * now.speed * now.speed * left / (ahead * ahead + left * left))
}

pub fn step(race: &mut Race, mut driver: impl FnMut(usize, &Situation) -> Controls) {
    for seat in race.seats() {
        *seat.controls = driver(seat.car, &seat.cockpit.situation);
    }
    race.step();
}

pub fn run(race: &mut Race, mut driver: impl FnMut(usize, &Situation) -> Controls) {
    while !race.is_over() {
        assert!(race.tick() < 200_000, "the race does not end");
        step(race, &mut driver);
    }
}

pub fn seen(race: &Race, car: usize) -> Situation {
    race.cockpit(car).situation
}

/// A seeded run of a property test.
pub fn cases(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config {
        cases,
        rng_seed,
        failure_persistence: None,
        ..Default::default()
    }
}
