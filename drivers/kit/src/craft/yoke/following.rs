//! The yoke's first layer: following the racing line.

use super::Yoke;
use crate::line::{self, Envelope, Line, Lines, Point, Way};
use race_api::{Setup, Situation, Track};
use std::sync::Arc;

/// The share of its grip that the line is planned with, and the room that it leaves to the edges, m.
const GRIP: f64 = 0.9;
const MARGIN: f64 = 1.0;
/// The time in which it means to reach the line's speed, s.
const STEP: f64 = 0.12;
/// The lanes of a [`Way`] from the racing line outwards: to the right, and to the left.
const LANES: [[usize; 4]; 2] = [[0, 1, 3, 5], [0, 2, 4, 6]];
/// How quickly the lane that it goes by follows the car, and returns to the line, 1/s.
const LANE_RATES: [f64; 2] = [5.0, 0.4];
/// How far ahead the edges of the road limit the aim, s.
const EDGE_TIME: f64 = 0.7;

/// The gains of the steering, which asks for a sideways acceleration.
struct Pid {
    /// On the distance to the aim, 1/s²; on its integral, 1/s³; on the speed across the lane, 1/s.
    proportional: f64,
    integral: f64,
    derivative: f64,
    /// The fastest that it crosses the road, m/s.
    crossing: f64,
    /// How long the car takes to answer, s.
    lag: f64,
}

const POINT_MASS: Pid =
    Pid { proportional: 5.0, integral: 1.0, derivative: 3.8, crossing: 3.5, lag: 0.0 };
const ENGINE_CAR: Pid =
    Pid { proportional: 3.0, integral: 0.6, derivative: 2.8, crossing: 2.8, lag: 0.15 };

/// Holds a car to the racing line. When later layers take it elsewhere, it goes by the curvature and
/// the speed of the lane that the car is then in.
pub(super) struct LineFollowing {
    lines: Arc<Lines>,
    way: usize,
    pace: f64,
    pid: &'static Pid,
    tick: f64,
    /// The car's peak grip over its mass: at rest, m/s², and for each (m/s)² of speed, 1/m.
    grip: [f64; 2],
    /// The lane, counted from the racing line as in [`LANES`] and negative to the right.
    lane: f64,
    /// How far the car is to the left of that lane, m.
    astray: f64,
    /// The aim that leads to the racing line, m.
    home: f64,
    /// The integral of the aim, m s.
    sum: f64,
}

impl LineFollowing {
    pub fn new(setup: &Setup, track: &Track, pace: f64) -> LineFollowing {
        let (envelope, car) = (Envelope::of(setup).with_grip(GRIP), setup.car());
        let friction = car.axle_traction.into_iter().fold(car.grip, f64::max);
        let downforce = (car.downforce[0] + car.downforce[1]) / car.mass;
        // Banking can add a half and more to an engine car's grip.
        let banked = track.segments.iter().any(|segment| segment.banking != [0.0; 2]);
        let extra = if banked && !envelope.is_point_mass() { 2.0 } else { 1.0 };
        LineFollowing {
            lines: line::shared(track, &envelope, MARGIN),
            way: 0,
            pace,
            pid: if envelope.is_point_mass() { &POINT_MASS } else { &ENGINE_CAR },
            tick: setup.tick_length,
            grip: [car.gravity * extra, downforce].map(|load| load * friction),
            lane: 0.0,
            astray: 0.0,
            home: 0.0,
            sum: 0.0,
        }
    }

    pub fn way(&self) -> &Way {
        &self.lines.ways()[self.way]
    }

    /// The lanes on either side of the car's own, and the share of the way to the outer.
    fn lanes(&self) -> ([&Line; 2], f64) {
        let (side, inner) =
            (LANES[usize::from(self.lane > 0.0)], (self.lane.abs() as usize).min(2));
        (
            [inner, inner + 1].map(|index| self.way().lane(side[index])),
            self.lane.abs() - inner as f64,
        )
    }

    /// The offset that the car will have at a lap distance if it keeps its place across its lane, m.
    pub fn offset_at(&self, distance: f64) -> f64 {
        let (lanes, share) = self.lanes();
        mix(lanes.map(|lane| lane.at_distance(distance).offset), share) + self.astray
    }

    /// The yoke that takes the car to the racing line at its speed, and the line's point level with it.
    pub fn steer(&mut self, now: &Situation) -> (Yoke, Point) {
        self.way = self.lines.way_for(self.way, now);
        let (pid, position) = (self.pid, [now.x, now.y]);
        let home = self.way().line().locate(position, now.distance);
        let (lanes, share) = self.lanes();
        let places = lanes.map(|lane| lane.locate(position, now.distance));
        let later =
            |time: f64| [0, 1].map(|i| lanes[i].at(places[i].point.along + time * now.speed));
        let (next, soon) = (later(STEP), later(EDGE_TIME));
        let turning = if pid.lag > 0.0 { later(pid.lag) } else { places.map(|place| place.point) };

        let astray = mix(places.map(|place| place.left), share);
        let drift = mix(places.map(|place| place.point.resolve([now.vx, now.vy])[1]), share);
        let bend = mix(turning.map(|point| point.curvature), share) * now.speed * now.speed;
        let grip =
            (self.grip[0] + self.grip[1] * now.speed * now.speed) * home.point.ground.friction;
        let speed = self.pace * mix(next.map(|point| point.limit), share);
        let room = [0, 1].map(|side| {
            let here = mix(places.map(|place| place.point.room[side]), share);
            [-1.0, 1.0][side] * here.min(mix(soon.map(|point| point.room[side]), share)).max(0.0)
                - astray
        });
        let mut yoke = Yoke {
            steer: (bend - pid.derivative * drift + pid.integral * self.sum) / grip,
            throttle: ((speed - now.speed) / (STEP * grip)).clamp(-1.0, 1.0),
            boost: false,
            gesture: 0,
            aim: 0.0,
            room,
            gain: pid.proportional / grip,
            reach: pid.crossing.min(0.3 * now.speed + 0.3) * pid.derivative / pid.proportional,
            grip,
        };
        yoke.steer_for(-home.left);
        let apart = (places[0].left - places[1].left) * self.lane.signum();
        (self.astray, self.home) = (astray, yoke.aim);
        self.follow_car(apart.max(0.0));
        (yoke, home.point)
    }

    /// Moves the lane towards the car. Where lanes are not far `apart`, m, the car's place says little
    /// about which it is in.
    fn follow_car(&mut self, apart: f64) {
        let step = LANE_RATES[0] * self.tick * self.astray * (apart + 0.1) / (apart * apart + 1.0);
        self.lane = (self.lane + step).clamp(-3.0, 3.0);
    }

    /// Takes note of what the last layer passed down.
    pub fn note(&mut self, yoke: &Yoke) {
        if yoke.aim == self.home {
            self.lane *= 1.0 - LANE_RATES[1] * self.tick;
        }
        // While the car is on its way across the road, the integral would only wind up.
        let settled = yoke.aim.abs() < 1.0 && yoke.steer.abs() < 1.0;
        self.sum = if settled {
            (self.sum + yoke.aim * self.tick).clamp(-1.0, 1.0)
        } else {
            0.9 * self.sum
        };
    }
}

fn mix([from, to]: [f64; 2], share: f64) -> f64 {
    from + (to - from) * share
}
