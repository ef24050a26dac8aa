//! The yoke's first layer: following the racing line.

use super::Yoke;
use crate::line::{self, Effort, Envelope, Ground, Line, Lines, Navigator, Place, Point, Way};
use race_api::abi::GESTURE_NONE;
use race_api::math::Real;
use race_api::{Setup, Situation, Track, View};
use std::sync::Arc;

/// The share of its grip that the line is planned with, and the room that it leaves to the edges, m.
const GRIP: f64 = 0.9;
const MARGIN: f64 = 1.0;
/// The time in which it means to reach the line's speed, s.
const STEP: f64 = 0.12;
/// The lanes of a [`Way`] from the racing line outwards: to the right, and to the left.
const LANES: [[usize; 4]; 2] = [[0, 1, 3, 5], [0, 2, 4, 6]];
/// How quickly the reference lane moves towards the car, 1/s.
const LANE_FOLLOW_RATE: f64 = 5.0;
/// How quickly it returns to the racing line, 1/s.
const LANE_RETURN_RATE: f64 = 0.4;
/// How far ahead the edges of the road limit the aim, s.
const EDGE_TIME: f64 = 0.9;
/// The time in which it means to stop a drift across its lane, s.
const SETTLING: f64 = 1.3;
/// Within this distance of the racing line, m, the navigator hands the car back.
const ON_LINE: f64 = 0.8;
/// The factor on its pace while it overtakes or shunts, and the pace that takes nearly all of the grip.
const ATTACK_PACE: f64 = 1.04;
const MAX_ATTACK_PACE: f64 = 1.05;
/// The factor on what a place is worth to it then.
const ATTACK_KEENNESS: f64 = 1.25;
/// The room that a point mass leaves beside another car, m. An engine car leaves the navigator's own.
const POINT_MASS_ELBOW_ROOM: f64 = 0.15;

/// The gains of the steering, which asks for a sideways acceleration.
struct Pid {
    /// On the distance to the aim, 1/s²; on its integral, 1/s³; on the speed across the lane, 1/s.
    proportional: f64,
    integral: f64,
    derivative: f64,
    /// The fastest that it crosses the road, m/s.
    crossing: f64,
    /// Whether the car takes a step to answer.
    lags: bool,
}

const POINT_MASS: Pid =
    Pid { proportional: 5.0, integral: 1.0, derivative: 3.8, crossing: 3.5, lags: false };
const ENGINE_CAR: Pid =
    Pid { proportional: 3.0, integral: 0.6, derivative: 2.8, crossing: 2.8, lags: true };

/// The car, seen from its lane.
struct LaneReading {
    /// How far it is to the left of the lane, m, and how fast that grows, m/s.
    lane_error: f64,
    drift: f64,
    /// The lane's curvature now and soon, 1/m.
    curvature: [f64; 2],
    /// The lane's speed at the next step, m/s.
    speed: f64,
    /// From the lane to the edges of the road, m: the right, then the left.
    room_here: [f64; 2],
    room_soon: [f64; 2],
}

impl LaneReading {
    /// The least and the greatest aim that keep to the road, m.
    fn room(&self) -> [f64; 2] {
        let room = |side: usize| self.room_here[side].at_most(self.room_soon[side]).at_least(0.0);
        [-room(0) - self.lane_error, room(1) - self.lane_error]
    }
}

/// Holds a car to the racing line. When later layers take it elsewhere, it uses the curvature and
/// the speed of the lane that the car is then in. When they ask for it, a [`Navigator`] takes the car
/// past others and back to the line.
pub(super) struct LineFollowing {
    navigator: Navigator,
    navigating: bool,
    lines: Arc<Lines>,
    way: usize,
    pace: f64,
    pid: &'static Pid,
    /// The car's peak grip over its mass: at rest, m/s², and for each (m/s)² of speed, 1/m.
    grip: [f64; 2],
    /// The lane, counted from the racing line as in [`LANES`] and negative to the right.
    lane: f64,
    /// How far the car is to the left of that lane, m.
    lane_error: f64,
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
        let lines = line::shared(track, &envelope, MARGIN.max(envelope.least_margin() + 0.25));
        let mut navigator = Navigator::of(setup, lines.clone());
        navigator.pace = pace;
        if envelope.is_point_mass() {
            navigator.elbow_room = POINT_MASS_ELBOW_ROOM;
        }
        LineFollowing {
            navigator,
            navigating: false,
            lines,
            way: 0,
            pace,
            pid: if envelope.is_point_mass() { &POINT_MASS } else { &ENGINE_CAR },
            grip: [car.gravity, downforce].map(|load| load * friction),
            lane: 0.0,
            lane_error: 0.0,
            home: 0.0,
            sum: 0.0,
        }
    }

    pub fn way(&self) -> &Way {
        &self.lines.ways()[self.way]
    }

    pub fn is_navigating(&self) -> bool {
        self.navigating
    }

    /// The lanes on either side of the car's own, and the share of the way to the outer.
    #[inline(always)]
    fn lanes(&self) -> ([&Line; 2], f64) {
        let (side, inner) =
            (LANES[usize::from(self.lane > 0.0)], (self.lane.abs() as usize).min(2));
        let lanes = [self.way().lane(side[inner]), self.way().lane(side[inner + 1])];
        (lanes, self.lane.abs() - inner as f64)
    }

    /// The offset that the car will have at a lap distance if it keeps its place across its lane, m.
    pub fn offset_at(&self, distance: f64) -> f64 {
        let (lanes, share) = self.lanes();
        mix(lanes.map(|lane| lane.at_distance(distance).offset), share) + self.lane_error
    }

    /// The yoke that takes the car to the racing line at its speed, and the line's point level with it.
    /// It is asked again after `interval` seconds.
    pub fn steer(&mut self, now: &View, interval: f64) -> (Yoke, Point) {
        if let Some(lines) = self.lines.for_tyres(now) {
            self.lines = lines;
        }
        self.way = self.lines.way_for(self.way, now);
        let home = self.way().line().locate([now.x, now.y], now.distance);
        let (lane, apart) = self.read_lane(now, &home);
        let (pid, square) = (self.pid, now.speed * now.speed);
        let hold = self.hold(&home.point.ground, lane.curvature[0]);
        let grip = hold.max((self.grip[0] + self.grip[1] * square) * home.point.ground.friction);
        // It crosses the road no faster than it can stop doing so with what the turn leaves.
        let reach = [-1.0, 1.0].map(|side| {
            let against = lane.curvature.map(|curvature| -side * curvature * square);
            let spare = (hold - against[0].max(against[1])).max(0.0);
            let crossing =
                (0.3 + SETTLING * spare / 2.0).min(pid.crossing).min(0.3 * now.speed + 0.3);
            side * crossing * pid.derivative / pid.proportional
        });
        let bend = lane.curvature[0] * square;
        let mut yoke = Yoke {
            steer: (bend - pid.derivative * lane.drift + pid.integral * self.sum) / grip,
            throttle: ((self.navigator.pace * lane.speed - now.speed) / (STEP * grip))
                .clamp(-1.0, 1.0),
            boost: false,
            gesture: GESTURE_NONE,
            aim: 0.0,
            room: lane.room(),
            gain: pid.proportional / grip,
            reach,
            grip,
            navigate: false,
            attack: false,
            held_up: false,
        };
        yoke.steer_for(-home.left);
        // A car that is running wide needs more grip than its lane does, and must slow to find it.
        let running_wide = -lane.drift * bend.signum();
        if running_wide > 0.5 {
            let lacking = bend.abs() + running_wide / SETTLING - hold;
            yoke.limit_acceleration((-2.0 * lacking).max(-0.35 * hold));
        }
        (self.lane_error, self.home) = (lane.lane_error, yoke.aim);
        self.follow_car(apart, interval);
        if self.navigating {
            let demand = self.navigator.demand(now);
            (yoke.steer, yoke.throttle) =
                (demand.lateral / grip, (demand.forward / grip).clamp(-1.0, 1.0));
            (yoke.aim, yoke.room) = (0.0, [yoke.room[0].min(0.0), yoke.room[1].max(0.0)]);
            (yoke.navigate, self.sum) = (home.left.abs() > ON_LINE, 0.0);
        } else {
            self.navigator.stand_by(now);
        }
        (yoke, home.point)
    }

    /// The car as seen from its own lane, and how much further out the outer of the lanes on either
    /// side of that is than the inner, m. `home` is its place beside the racing line.
    fn read_lane(&self, now: &Situation, home: &Place) -> (LaneReading, f64) {
        let ([inner, outer], share) = self.lanes();
        let read = |lane: &Line| self.read(lane, &lane.locate([now.x, now.y], now.distance), now);
        let inner = if self.lane.abs() < 1.0 { self.read(inner, home, now) } else { read(inner) };
        let outer = read(outer);
        let part = |of: fn(&LaneReading) -> f64| mix([of(&inner), of(&outer)], share);
        let reading = LaneReading {
            lane_error: part(|it| it.lane_error),
            drift: part(|it| it.drift),
            curvature: [part(|it| it.curvature[0]), part(|it| it.curvature[1])],
            speed: part(|it| it.speed),
            room_here: [part(|it| it.room_here[0]), part(|it| it.room_here[1])],
            room_soon: [part(|it| it.room_soon[0]), part(|it| it.room_soon[1])],
        };
        (reading, (inner.lane_error - outer.lane_error) * if self.lane > 0.0 { 1.0 } else { -1.0 })
    }

    #[inline(always)]
    fn read(&self, lane: &Line, Place { point, left }: &Place, now: &Situation) -> LaneReading {
        let next = lane.at(point.along + STEP * now.speed);
        let soon = lane.at(point.along + EDGE_TIME * now.speed);
        // A car that is slow to answer must start early, and cannot follow a sudden change.
        let turning = if self.pid.lags {
            let later = lane.at(point.along + 2.5 * STEP * now.speed);
            (point.curvature + next.curvature + later.curvature) / 3.0
        } else {
            point.curvature
        };
        LaneReading {
            lane_error: *left,
            drift: point.resolve([now.vx, now.vy])[1],
            curvature: [turning, soon.curvature],
            speed: next.limit,
            room_here: point.room,
            room_soon: soon.room,
        }
    }

    /// The most sideways acceleration in a turn of this curvature, m/s².
    fn hold(&self, ground: &Ground, curvature: f64) -> f64 {
        // In a gentler turn than this the top speed is the limit, not the grip.
        let bend = curvature.abs().max(0.004);
        let speed = self.way().envelope().corner_speed(ground, bend.copysign(curvature));
        (bend * speed * speed / GRIP).max(0.7 * self.grip[0] * ground.friction)
    }

    /// Moves the lane towards the car. Where lanes are not far `apart`, m, the car's place says little
    /// about which it is in.
    fn follow_car(&mut self, apart: f64, interval: f64) {
        // Where the racing line is nearer the edge than the lanes are, the lanes say nothing about the
        // car, so the reference lane is pulled back to the line.
        let pull_back = if apart < -0.3 { self.lane } else { 0.0 };
        let apart = apart.max(0.0);
        let step = self.lane_error * (apart + 0.1) / (apart * apart + 1.0) - pull_back;
        self.lane = (self.lane + LANE_FOLLOW_RATE * interval * step).clamp(-3.0, 3.0);
    }

    /// Takes note of what the last layer passed down for the next `interval` seconds.
    pub fn note(&mut self, yoke: &Yoke, interval: f64) {
        self.navigating = yoke.navigate;
        let attacking = (self.pace * ATTACK_PACE).min(MAX_ATTACK_PACE.max(self.pace));
        self.navigator.effort = if yoke.held_up { Effort::ALERT } else { Effort::EASY };
        self.navigator.keenness = if yoke.attack { ATTACK_KEENNESS } else { 1.0 };
        self.navigator.pace = if yoke.attack { attacking } else { self.pace };
        if yoke.aim == self.home {
            self.lane *= 1.0 - LANE_RETURN_RATE * interval;
        }
        // While the car is on its way across the road, the integral would only wind up.
        let settled = yoke.aim.abs() < 1.0 && yoke.steer.abs() < 1.0;
        self.sum = if settled {
            (self.sum + yoke.aim * interval).clamp(-1.0, 1.0)
        } else {
            0.9 * self.sum
        };
    }
}

fn mix([from, to]: [f64; 2], share: f64) -> f64 {
    from + (to - from) * share
}
