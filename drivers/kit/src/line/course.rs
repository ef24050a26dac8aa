//! The way that a car means to go in the next seconds: a curve beside the racing line, and its
//! speeds.

use super::envelope::Envelope;
use super::horizon::{Horizon, STATIONS};
use super::path::{Line, Point};
use race_api::Situation;
use race_api::math::{Real, hypot};
use std::array::from_fn;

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
/// How hard a car brakes for another even at the limit in a turn, m/s². That takes only a little of
/// its sideways grip, and the lower speed soon gives it back.
const LEAST_BRAKING: f64 = 2.0;

/// A course at one place.
#[derive(Clone, Copy, Default)]
pub(super) struct Bearing {
    pub position: [f64; 2],
    pub direction: [f64; 2],
    pub curvature: f64,
    /// Its length for each metre of the line's.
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

    /// The course that lies `left` metres from a point of a line. `slope` is how that changes with
    /// each metre of the line, and `bend` how the slope does, 1/m.
    #[inline(always)]
    pub fn beside(point: &Point, [left, slope, bend]: [f64; 3]) -> Bearing {
        let along = parallel_length(point, left);
        let stretch = hypot(along, slope);
        let shrink = 1.0 / stretch;
        let turning = point.curvature * (along * along + 2.0 * slope * slope)
            + along * bend
            + left * slope * point.curvature_slope;
        let [cos, sin] = point.direction;
        Bearing {
            position: point.beside(left),
            direction: [(cos * along - sin * slope) * shrink, (sin * along + cos * slope) * shrink],
            curvature: turning * shrink * shrink * shrink,
            stretch,
        }
    }
}

/// The length of a parallel `left` metres from a line, for each metre of the line.
#[inline]
pub(super) fn parallel_length(point: &Point, left: f64) -> f64 {
    (1.0 - point.curvature * left).at_least(0.2)
}

/// How far a course is to the left of the line: a quadratic B-spline with a piece round each
/// station of a [`Horizon`].
#[derive(Clone, Copy, Debug)]
pub(super) struct Swerve {
    /// The spline's control values, m.
    pub controls: [f64; STATIONS],
    /// Where each piece ends, m from the first station.
    ends: [f64; STATIONS],
    /// The slope there.
    slopes: [f64; STATIONS],
}

impl Swerve {
    pub fn new(horizon: &Horizon, controls: [f64; STATIONS]) -> Swerve {
        let stations = &horizon.stations;
        let slope = |i: usize| (controls[i + 1] - controls[i]) * stations[i].per_step;
        Swerve {
            controls,
            ends: from_fn(|i| stations[i].ahead + stations[i].length / 2.0),
            slopes: from_fn(|i| if i + 1 < STATIONS { slope(i) } else { 0.0 }),
        }
    }

    /// The distance to the left, its slope and its bend, `gone` metres from the first station.
    pub fn at(&self, gone: f64) -> [f64; 3] {
        match self.ends.partition_point(|&end| end <= gone).max(1) {
            STATIONS => [0.0; 3],
            piece => self.within(piece, gone.max(0.0)),
        }
    }

    /// The same at each station.
    #[inline(always)]
    pub fn at_stations(&self, horizon: &Horizon) -> [[f64; STATIONS]; 3] {
        let [mut lefts, mut slopes, mut bends] = [self.controls, self.slopes, [0.0; STATIONS]];
        for (i, station) in horizon.stations.iter().enumerate().skip(1) {
            let change = self.slopes[i] - self.slopes[i - 1];
            lefts[i] += change * station.length / 8.0;
            slopes[i] -= change / 2.0;
            bends[i] = change / station.length;
        }
        bends[0] = bends[1];
        [lefts, slopes, bends]
    }

    /// The same if the piece is known. The first piece has no length.
    #[inline]
    fn within(&self, piece: usize, gone: f64) -> [f64; 3] {
        let (start, slope) = (self.ends[piece - 1], self.slopes[piece - 1]);
        let (length, gone) = (self.ends[piece] - start, gone - start);
        let bend = (self.slopes[piece] - slope) / length;
        let left = self.controls[piece] + slope * (gone - length / 2.0) + bend * gone * gone / 2.0;
        [left, slope + bend * gone, bend]
    }

    /// Whether it is so slight that the steering alone can take the car to the line.
    pub fn is_negligible(&self) -> bool {
        self.controls.iter().all(|control| control.abs() < 0.02)
    }
}

/// A course that leaves the racing line, or its speeds.
#[derive(Clone, Copy, Debug)]
pub(super) struct Detour {
    /// Where its first station is along the line, m.
    pub start: f64,
    pub swerve: Swerve,
    /// How far each station is from the first, m.
    pub stations: [f64; STATIONS],
    /// The highest speeds that its turns allow, m/s.
    pub limits: [f64; STATIONS],
    /// The racing line's own, m/s.
    pub line_limits: [f64; STATIONS],
    /// The speeds that keep the car off those ahead, m/s.
    pub following: Option<[f64; STATIONS]>,
}

/// From 1 for two speeds that are equal, quickly down to 0 as they differ.
#[inline]
pub(super) fn likeness(one: f64, other: f64) -> f64 {
    (0..3).fold(one.at_most(other) / one.at_least(other), |power, _| power * power)
}

impl Detour {
    /// The station before a place `gone` metres from the first.
    fn station_before(&self, gone: f64) -> usize {
        self.stations.partition_point(|&ahead| ahead <= gone).clamp(1, STATIONS - 1) - 1
    }

    /// The square of the speed between two stations, and the acceleration that keeps to it, m/s².
    fn between(&self, speeds: &[f64; STATIONS], station: usize, gone: f64) -> (f64, f64) {
        let step = self.stations[station + 1] - self.stations[station];
        let [from, to] = [station, station + 1].map(|i| speeds[i] * speeds[i]);
        let share = ((gone - self.stations[station]) / step).clamp(0.0, 1.0);
        (from + (to - from) * share, (to - from) / (2.0 * step))
    }

    /// The limit, m/s, and its acceleration, given the racing line's at that place. The line's
    /// are known in finer detail, which is kept as far as the two are alike.
    fn limit(&self, gone: f64, (line_limit, line_slope): (f64, f64)) -> (f64, f64) {
        let station = self.station_before(gone);
        let own = self.between(&self.limits, station, gone);
        let coarse = self.between(&self.line_limits, station, gone);
        let [from, to] =
            [station, station + 1].map(|i| likeness(self.limits[i], self.line_limits[i]));
        let square = own.0 + from.min(to) * (line_limit * line_limit - coarse.0);
        (square.max(1.0).sqrt(), own.1 + from.min(to) * (line_slope - coarse.1))
    }
}

/// The racing line itself if it holds no detour.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Course(pub Option<Detour>);

impl Course {
    /// The course's distance to the left of a point of the line, its slope and its bend.
    pub fn swerve_at(&self, line: &Line, along: f64) -> [f64; 3] {
        self.0.as_ref().map_or([0.0; 3], |it| it.swerve.at(line.ahead(it.start, along)))
    }

    /// The course beside a point of the line.
    pub fn beside(&self, line: &Line, point: &Point) -> Bearing {
        let Point { x, y, direction, curvature, .. } = *point;
        match self.0 {
            Some(_) => Bearing::beside(point, self.swerve_at(line, point.along)),
            None => Bearing { position: [x, y], direction, curvature, stretch: 1.0 },
        }
    }

    /// What holds a car at `point` to the course. `pace` is its factor on the line's speeds.
    pub fn demand(
        &self,
        (line, point): (&Line, &Point),
        envelope: &Envelope,
        now: &Situation,
        pace: f64,
    ) -> Demand {
        let gains = if envelope.is_point_mass() { POINT_MASS } else { ENGINE_CAR };
        let here = self.beside(line, point);
        let (curvature, limit_slope) = if envelope.is_point_mass() {
            (
                here.curvature - point.curvature + curvature_over_tick(line, point, now.speed),
                point.limit_slope,
            )
        } else {
            let soon = line
                .at(point.along + STEERING_LAG * now.speed * (now.speed / FULL_LAG_SPEED).min(1.0));
            (self.beside(line, &soon).curvature, point.limit_slope.min(soon.limit_slope))
        };
        let error = here.relative([now.x, now.y])[1].clamp(-2.0, 2.0);
        let drift = here.resolve([now.vx, now.vy])[1];
        let lateral =
            curvature * now.speed * now.speed - gains.position * error - gains.drift * drift;

        let on_line = (pace * point.limit, pace * pace * limit_slope);
        let keep_to = |(limit, slope): (f64, f64)| {
            // The slope matters to a car that is at the limit, not to one far below it.
            slope / here.stretch * (now.speed / limit).min(1.0) + gains.speed * (limit - now.speed)
        };
        let Some(detour) = &self.0 else {
            let forward = keep_to(on_line);
            return Demand { forward, lateral, friction: point.ground.friction };
        };
        let gone = line.ahead(detour.start, point.along);
        let mut forward = keep_to(detour.limit(gone, on_line));
        if let Some(speeds) = &detour.following {
            let (square, slope) = detour.between(speeds, detour.station_before(gone), gone);
            // Better to touch the car ahead than to brake off the road.
            let most = envelope
                .braking(&point.ground, now.speed / pace.max(1.0), curvature)
                .max(LEAST_BRAKING);
            forward = forward.min(keep_to((square.sqrt(), slope)).max(-most));
        }
        Demand { forward, lateral, friction: point.ground.friction }
    }
}

/// A line's mean curvature over the road that a point mass covers in a tick. A line can change from
/// one turn to the next within that distance, and steering half a tick late takes the car off the road.
fn curvature_over_tick(line: &Line, point: &Point, speed: f64) -> f64 {
    let length = (POINT_MASS_TICK * speed).max(0.1);
    let [from, to] = [-0.5, 0.5].map(|way| line.at(point.along + way * length));
    let [cos, sin] = from.resolve(to.direction);
    2.0 * sin / ((1.0 + cos).max(0.1) * length)
}
