//! The way that a car means to go in the next seconds: a swerve on to a lane, and then the lane.

use super::envelope::Envelope;
use super::path::{Line, Place, Point};
use race_api::Situation;
use race_api::math::hypot;

/// The number of places at which a course is worked out.
pub(super) const STATIONS: usize = 25;

/// The accelerations that a driver wants.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Demand {
    /// Along the car's path, m/s². It may be more than the car can give.
    pub forward: f64,
    /// To the left, m/s².
    pub lateral: f64,
    /// The road's factor on grip.
    pub friction: f64,
}

/// How firmly a car is held to its course.
struct Gains {
    /// On the distance from it, 1/s².
    position: f64,
    /// On the speed across it, 1/s.
    drift: f64,
    /// On the speed along it, 1/s.
    speed: f64,
}

const POINT_MASS: Gains = Gains { position: 12.0, drift: 6.0, speed: 6.0 };
const ENGINE_CAR: Gains = Gains { position: 4.0, drift: 3.5, speed: 4.0 };
/// How long an engine car takes to respond to its steering, s.
const STEERING_LAG: f64 = 0.15;
/// Below this speed, m/s, the lag is shorter in proportion.
const FULL_LAG_SPEED: f64 = 20.0;
/// The length of the point mass's tick, s.
const POINT_MASS_TICK: f64 = 0.0549;

/// A cubic that takes a car from beside a lane on to it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Swerve {
    /// Where it starts along the lane, m.
    pub start: f64,
    /// m; 0 for none.
    pub length: f64,
    /// How far it starts to the left of the lane, m.
    pub left: f64,
    /// How that changes with each metre at the start.
    pub slope: f64,
}

/// A course at one place.
#[derive(Clone, Copy, Default)]
pub(super) struct Bearing {
    pub position: [f64; 2],
    pub direction: [f64; 2],
    pub curvature: f64,
    /// From the lane, m.
    pub left: f64,
    /// Its length for each metre of the lane's.
    pub stretch: f64,
}

impl Bearing {
    /// The parts of a vector along the course and to the left of it.
    #[inline]
    pub fn resolve(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        let [cos, sin] = self.direction;
        [x * cos + y * sin, y * cos - x * sin]
    }

    /// How far a point is ahead and to the left, m.
    #[inline]
    pub fn relative(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        self.resolve([x - self.position[0], y - self.position[1]])
    }
}

impl Swerve {
    /// The swerve that starts from a place in a direction.
    pub fn from(place: &Place, direction: [f64; 2], length: f64) -> Swerve {
        let [along, across] = place.point.resolve(direction);
        let slope = (across / along.max(0.5)) * parallel_length(&place.point, place.left);
        Swerve { start: place.point.along, length, left: place.left, slope }
    }

    /// The course beside a point of the lane that is `gone` metres past the swerve's start.
    #[inline]
    pub fn beside(&self, point: &Point, gone: f64) -> Bearing {
        let Point { direction, curvature, .. } = *point;
        if gone >= self.length || self.length == 0.0 {
            let position = [point.x, point.y];
            return Bearing { position, direction, curvature, left: 0.0, stretch: 1.0 };
        }
        let per_metre = 1.0 / self.length;
        let (t, rise) = (gone.max(0.0) * per_metre, self.slope * self.length);
        let (square, cube) = (-3.0 * self.left - 2.0 * rise, 2.0 * self.left + rise);
        let left = self.left + t * (rise + t * (square + t * cube));
        let slope = (rise + t * (2.0 * square + 3.0 * t * cube)) * per_metre;
        let bend = (2.0 * square + 6.0 * t * cube) * per_metre * per_metre;

        let along = parallel_length(point, left);
        let stretch = hypot(along, slope);
        let shrink = 1.0 / stretch;
        let turning = curvature * (along * along + 2.0 * slope * slope)
            + along * bend
            + left * slope * point.curvature_slope;
        let [cos, sin] = direction;
        Bearing {
            position: point.beside(left),
            direction: [(cos * along - sin * slope) * shrink, (sin * along + cos * slope) * shrink],
            curvature: turning * shrink * shrink * shrink,
            left,
            stretch,
        }
    }
}

/// The length of a parallel `left` metres from a line, for each metre of the line.
fn parallel_length(point: &Point, left: f64) -> f64 {
    (1.0 - point.curvature * left).max(0.2)
}

/// The highest speeds at even steps along a lane.
#[derive(Clone, Copy, Debug)]
pub(super) struct Limits {
    /// Where the first is along the lane, m.
    pub start: f64,
    /// m.
    pub step: f64,
    /// m/s.
    pub speeds: [f64; STATIONS],
}

impl Limits {
    /// The limit at a point, m/s, and the acceleration that keeps to it, m/s².
    fn at(&self, lane: &Line, point: &Point) -> (f64, f64) {
        let steps = lane.ahead(self.start, point.along).max(0.0) / self.step;
        let index = (steps as usize).min(STATIONS - 2);
        let [from, to] = [index, index + 1].map(|i| self.speeds[i] * self.speeds[i]);
        let square = from + (to - from) * (steps - index as f64).min(1.0);
        (square.sqrt(), (to - from) / (2.0 * self.step))
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Course {
    pub lane: usize,
    pub swerve: Swerve,
    /// What the swerve allows. Beyond it the lane's own limit holds.
    pub swerving: Option<Limits>,
    /// What keeps the car off those ahead.
    pub following: Option<Limits>,
}

impl Course {
    /// How much of the swerve is left at a point of the lane, m.
    pub(crate) fn swerve_left(&self, lane: &Line, point: &Point) -> f64 {
        if self.swerve.length == 0.0 {
            return 0.0;
        }
        (self.swerve.length - lane.ahead(self.swerve.start, point.along)).max(0.0)
    }

    /// The course beside a point of the lane.
    pub fn beside(&self, lane: &Line, point: &Point) -> Bearing {
        self.swerve.beside(point, self.swerve.length - self.swerve_left(lane, point))
    }

    /// What holds a car at `point` to the course, at a share `pace` of its limit.
    pub fn demand(
        &self,
        (lane, point): (&Line, &Point),
        envelope: &Envelope,
        now: &Situation,
        pace: f64,
    ) -> Demand {
        let gains = if envelope.is_point_mass() { POINT_MASS } else { ENGINE_CAR };
        let here = self.beside(lane, point);
        let (curvature, limit_slope) = if envelope.is_point_mass() {
            (
                here.curvature - point.curvature + curvature_over_tick(lane, point, now.speed),
                point.limit_slope,
            )
        } else {
            let soon = lane
                .at(point.along + STEERING_LAG * now.speed * (now.speed / FULL_LAG_SPEED).min(1.0));
            (self.beside(lane, &soon).curvature, point.limit_slope.min(soon.limit_slope))
        };
        let error = here.relative([now.x, now.y])[1].clamp(-2.0, 2.0);
        let drift = here.resolve([now.vx, now.vy])[1];
        let lateral =
            curvature * now.speed * now.speed - gains.position * error - gains.drift * drift;

        let keep_to = |(limit, slope): (f64, f64)| {
            // The slope matters to a car that is at the limit, not to one far below it.
            slope * pace * pace * (now.speed / limit).min(1.0)
                + gains.speed * (limit * pace - now.speed)
        };
        let mut forward =
            match self.swerving.as_ref().filter(|_| self.swerve_left(lane, point) > 0.0) {
                Some(limits) => keep_to(limits.at(lane, point)),
                None => keep_to((point.limit, limit_slope)),
            };
        if let Some(limits) = &self.following {
            // Better to touch the car ahead than to brake off the road.
            let most = envelope.braking(&point.ground, now.speed, curvature);
            forward = forward.min(keep_to(limits.at(lane, point)).max(-most));
        }
        Demand { forward, lateral, friction: point.ground.friction }
    }
}

/// A line's mean curvature over the road that a point mass covers in a tick. A line can change from
/// one turn to the next within that distance, and steering half a tick late takes the car off the road.
fn curvature_over_tick(lane: &Line, point: &Point, speed: f64) -> f64 {
    let length = (POINT_MASS_TICK * speed).max(0.1);
    let [from, to] = [-0.5, 0.5].map(|way| lane.at(point.along + way * length));
    let [cos, sin] = from.resolve(to.direction);
    2.0 * sin / ((1.0 + cos).max(0.1) * length)
}
