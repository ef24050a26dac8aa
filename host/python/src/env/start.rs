//! Where an episode starts.

use super::task::Task;
use pyo3::prelude::*;
use race_api::Track;
use race_api::math::Random;
use race_sim::{Placing, Race};
use serde::{Deserialize, Serialize};

/// The range of a random start's speed, m/s, and its greatest angle to the road, rad.
const SPEEDS: [f64; 2] = [5.0, 15.0];
const ANGLE: f64 = 0.1;
/// The road that a random start wants free of obstacles around each car, m.
const CLEARANCE: f64 = 20.0;
/// The places that are tried for that.
const ATTEMPTS: usize = 64;

/// What the caller fixed of the agent's start, in the order of [`Placing`].
#[derive(Clone, Copy, Default, FromPyObject, PartialEq, Serialize, Deserialize)]
pub struct StartOverride(Option<f64>, Option<f64>, Option<f64>, Option<f64>);

impl StartOverride {
    pub fn has_distance(&self) -> bool {
        self.0.is_some()
    }
}

/// Moves an agent from the grid as far as its start is `fixed`, and otherwise at `random` if the task
/// says so. The other cars move with it, in the grid's formation and at its speed. Returns where
/// each car was put, unless all stay on the grid.
pub fn place(
    race: &mut Race,
    agent: usize,
    fixed: StartOverride,
    task: &Task,
    random: &mut Random,
) -> Vec<Placing> {
    let (track, on_grid) = (&race.spec().track, race.state(agent));
    let gap_to = |car: usize| race.state(car).progress - on_grid.progress;
    let usual = match task.random_start {
        true => {
            let gaps: Vec<f64> = race.field_of(agent).map(gap_to).collect();
            let distance = fixed.0.unwrap_or_else(|| clear_place(track, &gaps, task, random));
            let share = if gaps.len() == 1 { random.between(-0.5, 0.5) } else { lane(race, agent) };
            let (angle, speed) =
                (random.between(-ANGLE, ANGLE), random.between(SPEEDS[0], SPEEDS[1]));
            Placing { distance, offset: share * room(track, distance, share), angle, speed }
        }
        false if fixed == StartOverride::default() => return Vec::new(),
        false => {
            let distance = fixed.0.unwrap_or(on_grid.progress);
            in_formation(race, agent, distance, on_grid.speed)
        }
    };
    let own = Placing {
        distance: usual.distance,
        offset: fixed.1.unwrap_or(usual.offset),
        angle: fixed.2.unwrap_or(usual.angle),
        speed: fixed.3.unwrap_or(usual.speed),
    };
    let placing = |car: usize| match car == agent {
        true => own,
        false => in_formation(race, car, own.distance + gap_to(car), own.speed),
    };
    let placings: Vec<Placing> = race.field_of(agent).map(placing).collect();
    race.field_of(agent).zip(&placings).for_each(|(car, &placing)| race.place(car, placing));
    placings
}

fn in_formation(race: &Race, car: usize, distance: f64, speed: f64) -> Placing {
    let share = lane(race, car);
    let offset = share * room(&race.spec().track, distance, share);
    Placing { distance, offset, angle: 0.0, speed }
}

/// A car's offset as a share of the road on that side.
fn lane(race: &Race, car: usize) -> f64 {
    let now = &race.cockpit(car).situation;
    now.offset / room(&race.spec().track, now.distance, now.offset)
}

/// The width of the road on the side to which `offset` points, m.
fn room(track: &Track, distance: f64, offset: f64) -> f64 {
    let (index, along) = track.find(distance);
    let segment = &track.segments[index];
    segment.value_at(if offset > 0.0 { segment.left.width } else { segment.right.width }, along)
}

/// A lap distance such that cars at these gaps from it are clear of obstacles, if one is found.
fn clear_place(track: &Track, gaps: &[f64], task: &Task, random: &mut Random) -> f64 {
    let is_blocked = |distance: f64| {
        track.obstacles.iter().any(|obstacle| {
            let ahead = track.ahead(distance, obstacle.distance);
            ahead.min(track.length - ahead) < CLEARANCE + obstacle.length / 2.0
        })
    };
    // A car that is put just after the line would rank a lap behind one just before it.
    let is_split =
        |place: f64| gaps.iter().any(|gap| !(0.0..track.length).contains(&(place + gap)));
    let mut places = (0..ATTEMPTS).map(|_| random.between(0.0, track.length));
    // The grid is always clear, and lies just before the line.
    let is_clear = |place: f64| !gaps.iter().any(|gap| is_blocked(place + gap));
    places.find(|&place| is_clear(place) && !(task.whole_laps && is_split(place))).unwrap_or(0.0)
}
