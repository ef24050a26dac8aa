//! The racing line ahead of a car, at the places where its courses are worked out.

use super::envelope::Envelope;
use super::path::{Line, Point};
use race_api::math::Real;

/// The number of stations.
pub(super) const STATIONS: usize = 28;
/// The time from the car to the next station, and how much longer each step is than the last, s.
/// The stations reach about eight seconds ahead.
const STEP: [f64; 2] = [0.14, 0.012];
/// The lowest speed that the stations are spaced for, m/s.
const SLOWEST: f64 = 8.0;

/// About when the car reaches a station on an empty road, s.
pub(super) fn time_of(station: usize) -> f64 {
    station as f64 * (STEP[0] + STEP[1] * station as f64 / 2.0)
}

/// A place ahead, which stands for the piece of the line round it.
#[derive(Clone, Copy)]
pub(super) struct Station {
    /// The middle of the piece, with the mean curvature of all of it.
    pub point: Point,
    /// From the car, m.
    pub ahead: f64,
    /// The length of the piece, m.
    pub length: f64,
    /// To the next station, m, and one over that.
    pub step: f64,
    pub per_step: f64,
    /// How far a course may be from the line all along the piece, m: to the right, then the left.
    pub room: [f64; 2],
    /// About the speed that the car would have here on an empty road, m/s.
    pub speed: f64,
}

/// The stations, of which the first is level with the car.
pub(super) struct Horizon {
    pub stations: [Station; STATIONS],
}

impl Horizon {
    /// For a car that passes a point of the line at a speed, m/s.
    pub fn new(line: &Line, envelope: &Envelope, point: &Point, speed: f64) -> Horizon {
        let (mut start, mut gone, mut speed) = (*point, 0.0, speed.max(SLOWEST));
        let first = Station {
            point: *point,
            ahead: 0.0,
            length: 0.0,
            step: 0.0,
            per_step: 0.0,
            room: point.room,
            speed,
        };
        let mut stations = [first; STATIONS];
        let longest = line.length() / (2.5 * STATIONS as f64);
        for i in 1..STATIONS {
            let time = STEP[0] + STEP[1] * i as f64;
            let length = (time * speed).at_most(longest);
            let mut middle = line.at(point.along + gone + 0.5 * length);
            let end = line.at(point.along + gone + length);
            let [cos, sin] = start.resolve(end.direction);
            middle.curvature = 3.0 * sin / ((2.0 + cos) * length);
            middle.curvature_slope = (end.curvature - start.curvature) / length;
            let room = |side: usize| {
                let ends = start.room[side].at_most(end.room[side]);
                let room = middle.room[side].at_most(ends + 0.3);
                // Near the centre of a turn, places can no longer be measured from the line.
                let inwards = [-middle.curvature, middle.curvature][side];
                room.at_most(0.55 / inwards.at_least(1e-6))
            };
            let room = [room(0), room(1)];
            let gain = envelope.acceleration_on_straight(&middle.ground, speed) * time;
            let next = (speed + gain).at_most(1.02 * end.speed).at_least(SLOWEST);
            let (ahead, mean) = (gone + length / 2.0, (speed + next) / 2.0);
            stations[i] = Station { point: middle, ahead, length, room, speed: mean, ..first };
            let before = &mut stations[i - 1];
            before.step = ahead - before.ahead;
            before.per_step = 1.0 / before.step;
            (start, gone, speed) = (end, gone + length, next);
        }
        Horizon { stations }
    }
}
