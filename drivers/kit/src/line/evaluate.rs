//! Simulates a course ahead of the car, and gives its cost in seconds lost.

use super::course::{Bearing, Course, Limits, STATIONS, Swerve};
use super::envelope::Envelope;
use super::forecast::Forecast;
use super::lines::Way;
use super::path::Point;
use super::solid::Solid;
use std::array::from_fn;

/// Seconds for each metre by which a course leaves the corridor.
const OFF_ROAD_COST: f64 = 4.0;
/// Seconds for each m/s by which the car is already too fast for a course's turns.
const TOO_FAST_COST: f64 = 1.5;
/// Seconds for each m/s by which it is too fast to stay behind a car.
const RAMMING_COST: f64 = 0.25;
/// Seconds for each second spent wholly in a rival's place.
const OVERLAP_COST: f64 = 4.5;
/// For how many seconds a lack of speed at the end of a course goes on costing.
const RECOVERY_TIME: f64 = 3.5;
/// The room that a swerve leaves round an obstacle, m.
const OBSTACLE_MARGIN: f64 = 0.5;
/// The most by which a course can come out quicker than the racing line, s.
const MAX_GAIN: f64 = 0.1;
/// The lowest speed in traffic, m/s. A car that stood still could never steer round another.
const CREEP_SPEED: f64 = 2.0;

/// What all the courses of one decision share.
pub(super) struct Evaluator<'a> {
    pub way: &'a Way,
    /// What the car may do in a swerve.
    pub envelope: &'a Envelope,
    pub rivals: &'a [Forecast],
    /// The obstacles within reach.
    pub solids: &'a [Solid],
    /// The room to leave beside a rival, m.
    pub elbow_room: f64,
    pub speed: f64,
    /// From one station to the next, m.
    pub step: f64,
    /// The racing line's `time` where the car is, s.
    pub clock: f64,
}

#[derive(Clone, Copy)]
pub(super) struct Evaluation {
    pub course: Course,
    /// The seconds lost to a free run on the racing line.
    pub cost: f64,
    /// Whether some rival is in the way.
    pub hindered: bool,
}

/// A course at its stations.
struct SampledCourse<'a> {
    points: &'a [Point; STATIONS],
    bearings: [Bearing; STATIONS],
}

/// What the rivals do to a car at one station.
struct TrafficEffect {
    /// The speed that keeps it behind them, m/s.
    cap: f64,
    /// How deep it is in their places; 1 is wholly in one.
    overlap: f64,
    /// The share of its drag that their slipstream takes away.
    slipstream: f64,
}

impl Evaluator<'_> {
    /// The stations of a lane from a point on.
    pub fn stations(&self, lane: usize, from: &Point) -> [Point; STATIONS] {
        let lane = self.way.lane(lane);
        from_fn(|i| lane.at(from.along + i as f64 * self.step))
    }

    /// Whether the car is so much too fast for the start of a swerve that it cannot cost under
    /// `to_beat`. This is quick, because it needs no stations.
    pub fn is_too_sharp(&self, swerve: Swerve, from: &Point, to_beat: f64) -> bool {
        let limit = self.envelope.corner_speed(&from.ground, swerve.beside(from, 0.0).curvature);
        TOO_FAST_COST * self.excess(limit) > to_beat + MAX_GAIN
    }

    /// Tries the course that has `swerve_left` metres of its swerve to go at the first of `points`.
    /// `None` as soon as it is clear that it costs more than `to_beat`.
    pub fn evaluate(
        &self,
        (lane, points): (usize, &[Point; STATIONS]),
        swerve: Swerve,
        swerve_left: f64,
        to_beat: f64,
    ) -> Option<Evaluation> {
        let gone = |i: usize| swerve.length - swerve_left + i as f64 * self.step;
        let sampled =
            SampledCourse { points, bearings: from_fn(|i| swerve.beside(&points[i], gone(i))) };
        let swerving = ((swerve_left / self.step).ceil() as usize).min(STATIONS - 1);
        let off_road = OFF_ROAD_COST * sampled.outside_corridor(swerving);
        if off_road > to_beat + MAX_GAIN {
            return None;
        }
        let limits = self.limits(&sampled, swerving);
        if off_road + TOO_FAST_COST * self.excess(limits[0]) > to_beat + MAX_GAIN {
            return None;
        }
        let too_fast = if swerving > 0 || lane != 0 { self.excess(limits[0]) } else { 0.0 };
        let (cost, caps) = self.drive(&sampled, &limits);
        let hindered = caps.is_some();
        let following = caps.map(|caps| self.brake_for(&sampled, caps));
        let ramming = following.map_or(0.0, |caps| self.excess(caps[0]));

        let along_lane = |speeds| Limits { start: points[0].along, step: self.step, speeds };
        let course = Course {
            lane,
            swerve: if swerving > 0 { swerve } else { Swerve::default() },
            swerving: (swerving > 0).then(|| along_lane(limits)),
            following: following.map(along_lane),
        };
        let risk = off_road + TOO_FAST_COST * too_fast + RAMMING_COST * ramming;
        Some(Evaluation { course, cost: cost + risk, hindered })
    }

    /// By how much the car is faster than a limit, m/s, beyond what its spare grip allows.
    fn excess(&self, limit: f64) -> f64 {
        (self.speed - 1.015 * limit).max(0.0)
    }

    /// The lane's limits, but the swerve's own at the first `swerving` stations.
    fn limits(&self, sampled: &SampledCourse, swerving: usize) -> [f64; STATIONS] {
        let mut limits = from_fn(|i| sampled.points[i].limit);
        for first in (0..swerving).step_by(4).rev() {
            let place = |i: usize| (&sampled.points[i].ground, sampled.bearings[i].curvature);
            let corners =
                self.envelope.corner_speeds::<4>(from_fn(|i| place((first + i).min(swerving))));
            for i in (first..swerving.min(first + 4)).rev() {
                let learnt_limit = if self.way.learnt { limits[i] } else { f64::INFINITY };
                let own = corners[i - first].min(learnt_limit);
                // Unless the road falls, a car can always slow.
                let must_brake = own > limits[i + 1] || sampled.points[i].ground.slope < 0.0;
                limits[i] = match must_brake {
                    true => own.min(self.entry_speed(sampled, i, limits[i + 1])),
                    false => own,
                };
            }
        }
        limits
    }

    fn entry_speed(&self, sampled: &SampledCourse, station: usize, exit: f64) -> f64 {
        let [from, to] = [station, station + 1].map(|i| &sampled.bearings[i]);
        let (ground, length) = (&sampled.points[station].ground, self.step * from.stretch);
        self.envelope.entry_speed(ground, [from.curvature, to.curvature], length, exit)
    }

    /// Lowers each cap to a speed from which the next can be reached.
    fn brake_for(&self, sampled: &SampledCourse, mut caps: [f64; STATIONS]) -> [f64; STATIONS] {
        for i in (0..STATIONS - 1).rev() {
            if caps[i + 1] < caps[i] {
                caps[i] = caps[i].min(self.entry_speed(sampled, i, caps[i + 1]));
            }
        }
        caps
    }

    /// Drives the course. Gives its cost and, if rivals are in the way, the speeds that they allow.
    fn drive(
        &self,
        sampled: &SampledCourse,
        limits: &[f64; STATIONS],
    ) -> (f64, Option<[f64; STATIONS]>) {
        let (mut time, mut overlap_time, mut speed) = (0.0, 0.0, self.speed.max(CREEP_SPEED));
        let (mut caps, mut hindered) = ([self.envelope.top_speed(); STATIONS], false);
        for i in 0..STATIONS - 1 {
            let (bearing, ground) = (&sampled.bearings[i], &sampled.points[i].ground);
            let traffic = self.traffic(bearing, time, speed);
            let length = self.step * (bearing.stretch + sampled.bearings[i + 1].stretch) / 2.0;
            // The racing line uses more grip than a swerve may.
            let push = self.way.envelope().acceleration(ground, speed, bearing.curvature)
                + traffic.slipstream * self.envelope.drag(speed);
            let free = (speed * speed + 2.0 * length * push).max(0.0).sqrt().min(limits[i + 1]);
            let next = free.min(traffic.cap).max(CREEP_SPEED);
            if traffic.cap < free {
                (caps[i], caps[i + 1]) = (caps[i].min(next.max(speed.min(traffic.cap))), next);
            }
            hindered |= traffic.cap < free || traffic.overlap > 0.0;
            let duration = 2.0 * length / (speed + next);
            // A forecast is worth less the further it looks.
            overlap_time += traffic.overlap * duration / (1.0 + time * time);
            (time, speed) = (time + duration, next);
        }
        (
            time + OVERLAP_COST * overlap_time + self.end_cost(sampled, speed),
            hindered.then_some(caps),
        )
    }

    fn traffic(&self, bearing: &Bearing, time: f64, speed: f64) -> TrafficEffect {
        let [length, width] = self.envelope.size();
        // A car stands at an angle in a turn, and so takes more room.
        let yaw = (0.015 * speed * speed * bearing.curvature.abs()).min(0.05);
        let clear = width + self.elbow_room + length * yaw;
        let gap = length + 1.0 + 0.03 * speed;
        let mut traffic = TrafficEffect { cap: f64::INFINITY, overlap: 0.0, slipstream: 0.0 };
        for rival in self.rivals {
            let (position, velocity, its_speed) = rival.at(time);
            let [ahead, left] = bearing.relative(position);
            let left = (left - 0.5 * bearing.curvature * ahead * ahead).abs();
            if left >= clear + 0.5 * length || ahead < -length - 0.5 {
                continue;
            }
            // One that crosses the course shows its long side, and does more damage if it is hit.
            let crossing =
                (bearing.resolve(velocity)[1] - bearing.curvature * ahead * its_speed).abs();
            let crossing = (crossing - 3.5).max(0.0);
            let clear = clear + 0.5 * length * (crossing / its_speed.max(CREEP_SPEED)).min(1.0);
            if left >= clear {
                continue;
            }
            if ahead < length {
                traffic.overlap += (1.0 - left / clear) * (1.0 + 0.1 * crossing * crossing);
            } else if ahead < its_speed {
                traffic.slipstream = (1.0 - ahead / its_speed) * (1.0 - left / width).max(0.0);
            }
            if ahead > 0.3 * length && ahead < gap + self.step {
                traffic.cap = traffic.cap.min(its_speed + (ahead - gap).max(-3.0));
            }
        }
        // The lanes themselves are clear of obstacles.
        for solid in self.solids.iter().filter(|_| bearing.left != 0.0) {
            let depth = solid.depth(bearing, [length, width]) + OBSTACLE_MARGIN;
            if depth > 0.0 {
                traffic.overlap += 2.0 + 4.0 * depth;
                traffic.cap = if depth > OBSTACLE_MARGIN { CREEP_SPEED } else { traffic.cap };
            }
        }
        traffic
    }

    /// What the end of a course costs, less the time that the racing line takes to get as far.
    fn end_cost(&self, sampled: &SampledCourse, speed: f64) -> f64 {
        let (line, last) = (self.way.line(), STATIONS - 1);
        let end = line.locate(sampled.bearings[last].position, sampled.points[last].distance);
        let credit = (end.point.time - self.clock).rem_euclid(line.lap_time());
        RECOVERY_TIME * (1.0 - speed / end.point.speed).max(0.0) + 0.005 * end.left.abs() - credit
    }
}

impl SampledCourse<'_> {
    /// How far the first `swerving` stations lie outside the corridor, m. A swerve keeps clear of
    /// the edge, since the worst place may lie between two stations.
    fn outside_corridor(&self, swerving: usize) -> f64 {
        let beyond = |i: usize| {
            let left = self.bearings[i].left;
            let room = self.points[i].room[usize::from(left > 0.0)];
            (left.abs() + left.abs().min(0.3) - room).max(0.0)
        };
        let (worst, sum) = (1..swerving)
            .map(beyond)
            .fold((0.0, 0.0), |(worst, sum), beyond| (beyond.max(worst), sum + beyond));
        worst + 0.1 * sum
    }
}
