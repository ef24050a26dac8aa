//! Where another car will be in the next seconds, measured from the racing line.

use super::course::parallel_length;
use super::horizon;
use super::lines::Way;
use super::path::{Place, Point, whole};
use super::trail::Trail;
use race_api::Rival;
use race_api::abi::PIT_NONE;
use race_api::math::{Real, hypot, sin_cos};

/// The time from one moment of a forecast to the next, s.
const STEP: f64 = 0.4;
const MOMENTS: usize = 18;
/// The shares of a drift from its usual line, of its distance from that, and of a lack of pace that
/// are left after a step.
const DRIFT_LEFT: f64 = 0.75;
const DISTANCE_LEFT: f64 = 0.94;
const LACK_LEFT: f64 = 0.75;
/// Below this share of its usual speed a car is in trouble, or has yet to get going.
const RACING_PACE: f64 = 0.78;
/// Beyond this sine of the angle to its path or to the line, a car is out of control.
const ASKEW: f64 = 0.55;
/// The share of an unusual braking that is expected to last. Most is only a touch of the brakes.
const BRAKING_LEFT: f64 = 0.3;
/// The doubt about a car that is among others, or that has not been seen on this part of the lap.
const UNKNOWN_DOUBT: f64 = 0.2;
/// How far ahead it is tested whether a car will leave the road, s.
const LEAVING_TIME: f64 = 0.6;
/// How hard the grass slows a point mass: at rest, m/s², and for each m/s of its speed, 1/s.
const GRASS: [f64; 2] = [5.9, 0.26];

/// A rival at one time.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Moment {
    /// How far it is along the line from the forecast's origin, m.
    pub ahead: f64,
    /// From the line, m.
    pub left: f64,
    /// Along the road, m/s.
    pub speed: f64,
    /// How `left` changes with each metre of its path.
    pub slope: f64,
    /// Half of what its outline covers across its path, m.
    pub half_width: f64,
}

/// A rival's expected moments at even steps of time.
#[derive(Clone, Copy, Debug)]
pub(super) struct Forecast {
    /// Its index.
    pub car: usize,
    /// The place along the line that it is measured from, m.
    pub origin: f64,
    /// Half of what its outline covers along its path, m.
    pub half_length: f64,
    /// From 0, for a car that is doing what it always does, to 1 for one that might do anything.
    pub doubt: f64,
    /// How much slower than the racing line it laps, as a share.
    pub slowness: f64,
    /// The last station at which it counts.
    pub last_station: usize,
    /// The last of the `moments` that is worked out.
    last_moment: usize,
    moments: [Moment; MOMENTS],
}

/// A rival as it is now.
pub(super) struct Sighting<'a> {
    pub car: usize,
    pub rival: &'a Rival,
    pub place: Place,
    pub trail: Option<&'a Trail>,
    /// Whether it is catching a car, and so may brake or pull out.
    pub busy: bool,
    /// How hard it must slow to stay off that car, m/s², if it is in its path.
    pub must_slow: f64,
}

impl Sighting<'_> {
    /// In how many seconds it will be on the grass, if it is about to be. That slows a point mass
    /// twice as hard as any brakes could. The more `unusual` its driving is, from 0 to 1, the further
    /// from the edge it must be to be trusted.
    fn leaves_road(&self, way: &Way, unusual: f64) -> Option<f64> {
        let (rival, now, time) = (self.rival, self.place.outside(), LEAVING_TIME);
        if now < -4.0 || !way.envelope().is_point_mass() || rival.pit_phase != PIT_NONE {
            return None;
        }
        let turn = 0.5 * time * time * rival.lateral_acceleration / hypot(rival.vx, rival.vy);
        let [x, y] = [rival.vx * time - rival.vy * turn, rival.vy * time + rival.vx * turn];
        let later = way.line().locate([rival.x + x, rival.y + y], rival.distance).outside();
        (later.max(now) > 0.15 - 0.4 * unusual)
            .then(|| time * (-now / (later - now).max(0.01)).clamp(0.0, 1.0))
    }

    /// Half of what its outline covers along a direction and across it, m.
    fn outline(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        let (sin, cos) = sin_cos(self.rival.yaw);
        let [along, across] = [(x * cos + y * sin).abs(), (x * sin - y * cos).abs()];
        let [length, width] = [self.rival.length / 2.0, self.rival.width / 2.0];
        [length * along + width * across, length * across + width * along]
    }
}

impl Forecast {
    /// The forecast for a rival, measured from a place `origin` along the line.
    pub fn new(way: &Way, origin: f64, seen: &Sighting, last_station: usize) -> Forecast {
        let (line, rival, Place { point, left }) = (way.line(), seen.rival, seen.place);
        let [forward, across] = point.resolve([rival.vx, rival.vy]);
        let speed = hypot(forward, across);
        let (sin, cos) = sin_cos(rival.yaw);
        let slip = (rival.vx * sin - rival.vy * cos).abs();
        let out_of_control = forward < 1.5 || across.abs().max(1.5 * slip) > ASKEW * speed;
        let [half_length, half_width] = seen.outline(match out_of_control {
            true => point.direction,
            false => [rival.vx / speed, rival.vy / speed],
        });
        let ahead = line.ahead(origin, point.along);
        let lap = if rival.best_lap > 0.0 { rival.best_lap } else { 1.08 * line.lap_time() };
        let mut forecast = Forecast {
            car: seen.car,
            origin,
            half_length,
            doubt: 1.0,
            slowness: lap / line.lap_time() - 1.0,
            last_station,
            last_moment: ((1.1 * horizon::time_of(last_station) / STEP) as usize + 1)
                .min(MOMENTS - 1),
            moments: [Moment { ahead, left, speed: forward, slope: 0.0, half_width }; MOMENTS],
        };
        if out_of_control {
            forecast.slide(way, seen)
        } else {
            forecast.drive(way, seen)
        }
        forecast
    }

    /// Expects it to go straight on until it stops.
    fn slide(&mut self, way: &Way, seen: &Sighting) {
        const MOVING_STEPS: usize = 8;
        let (rival, line) = (seen.rival, way.line());
        let start = hypot(rival.vx, rival.vy).max(0.01);
        let (mut speed, mut gone, mut point) = (start, 0.0, seen.place.point);
        for step in 1..MOMENTS {
            let before = self.moments[step - 1];
            self.moments[step] = Moment { speed: 0.0, ..before };
            if step <= MOVING_STEPS && speed > 0.0 {
                let next = (speed + rival.forward_acceleration.min(1.0) * STEP).max(0.0);
                gone += (speed + next) / 2.0 * STEP / start;
                speed = next;
                let position = [rival.x + rival.vx * gone, rival.y + rival.vy * gone];
                let place = line.locate(position, point.distance);
                point = place.point;
                self.moments[step] = Moment {
                    ahead: line.ahead(self.origin, point.along),
                    left: place.left,
                    speed: point.resolve([rival.vx, rival.vy])[0] * speed / start,
                    ..before
                };
            }
        }
        self.doubt = (0.5 + 0.1 * start).min(1.0);
    }

    /// Expects it to return little by little to its usual line and speed.
    fn drive(&mut self, way: &Way, seen: &Sighting) {
        let (line, envelope, rival) = (way.line(), way.envelope(), seen.rival);
        let Place { mut point, left } = seen.place;
        let [forward, across] = point.resolve([rival.vx, rival.vy]);
        let mut speed = hypot(forward, across);
        // The trail just behind the car is already that of this lap, so it is read ahead.
        let trail = seen.trail.filter(|trail| trail.usual(point.along + 100.0).is_some());
        // A car that is not known yet is taken to drive between the racing line and the middle.
        let middling = if left.abs() < 1.0 { 0.1 } else { 0.4 };
        let pace = 1.0 / (1.0 + self.slowness.clamp(0.0, 0.6));
        let usual = |point: &Point| {
            let remembered = trail.and_then(|trail| trail.usual(point.along));
            remembered.unwrap_or([-middling * point.offset, pace * point.speed])
        };
        let reach = 3.0 + 0.05 * speed;
        let [here, soon] = [usual(&point), usual(&line.at(point.along + reach))];
        let rate = forward / parallel_length(&point, left) / reach;
        let (mut astray, mut drift) = (left - here[0], across - (soon[0] - here[0]) * rate);
        let mut lack = 1.0 - speed / here[1].max(1.0);
        let racing = lack < 1.0 - RACING_PACE && rival.pit_phase == PIT_NONE;
        let surplus = rival.forward_acceleration - (soon[1] - here[1]) * rate;
        let unusual =
            0.25 * astray.abs() + 0.4 * drift.abs() + 4.0 * lack.abs() - 0.1 * surplus.min(0.0);
        let unknown = trail.is_none() || seen.busy;
        let leaves_road = seen.leaves_road(way, (unusual - 0.3).clamp(0.0, 1.0));
        self.doubt =
            (unusual + f64::from(leaves_road.is_some()) + UNKNOWN_DOUBT * f64::from(unknown))
                .min(1.0);

        let outside = seen.place.outside().max(0.0);
        let on_grass = leaves_road.map_or(0.0..0.0, |time| time..time + 1.2);
        let ([length, width], grip) = (envelope.size(), envelope.cornering(&point.ground, speed));
        self.moments[0].slope = across / forward;
        self.moments[0].speed = speed;
        for step in 1..self.last_moment + 1 {
            let before = self.moments[step - 1];
            let most = envelope.acceleration_on_straight(&point.ground, speed).at_least(0.0) + 0.3;
            let acceleration = match racing {
                true if step <= 2 && surplus < -2.0 => {
                    rival.forward_acceleration - surplus * (1.0 - BRAKING_LEFT)
                }
                true => most,
                false if step <= 5 || rival.pit_phase != PIT_NONE => {
                    rival.forward_acceleration.min(most)
                }
                false => rival.forward_acceleration.clamp(0.0, most),
            };
            let acceleration = match step as f64 * STEP {
                time if on_grass.contains(&(time - STEP / 2.0)) => -GRASS[0] - GRASS[1] * speed,
                // It is as likely to pull out as to brake.
                time if time < 1.5 && seen.must_slow > 2.5 => {
                    acceleration.min(-0.5 * seen.must_slow.min(grip))
                }
                _ => acceleration,
            };
            let free = (speed + acceleration * STEP).at_least(0.0);
            let per_speed = STEP / parallel_length(&point, before.left).at_least(0.5);
            let here = point.along;
            point = line.at(here + (speed + free.at_most(speed + 0.5)) / 2.0 * per_speed);
            let [usual_left, usual_speed] = usual(&point);
            lack *= LACK_LEFT;
            let next = free.at_most(usual_speed * if racing { 1.0 - lack } else { 1.0 });
            let next = next.at_least(free.at_most(speed - 1.2 * grip * STEP));
            if racing {
                lack = lack.at_least(
                    (1.0 - next / usual_speed.at_least(1.0)).at_most(0.2) * f64::from(step <= 2),
                );
            }
            let gone = (speed + next) / 2.0 * per_speed;

            astray += drift * STEP * (1.0 + DRIFT_LEFT) / 2.0;
            astray *= if racing { DISTANCE_LEFT } else { 1.0 };
            drift *= DRIFT_LEFT;
            let left = (usual_left + astray).at_most(point.room[1] + outside);
            let left = left.at_least(-point.room[0] - outside);
            let used = next * next * point.curvature.abs() / grip;
            let expected = (width + length * envelope.slip_angle(used, next)) / 2.0;
            self.moments[step] = Moment {
                ahead: before.ahead + gone,
                left,
                speed: next,
                slope: (left - before.left) / gone.at_least(2.0),
                half_width: expected + (before.half_width - expected) * 0.5,
            };
            speed = next;
        }
        for step in self.last_moment + 1..MOMENTS {
            let before = self.moments[step - 1];
            self.moments[step] = Moment { ahead: before.ahead + speed * STEP, ..before };
        }
    }

    /// The rival as it is now.
    pub fn now(&self) -> &Moment {
        &self.moments[0]
    }

    #[inline(always)]
    pub fn between(&self, Instant { step, beyond, share }: Instant) -> Between<'_> {
        let step = step.min(MOMENTS - 2);
        let moments = self.moments[step..].first_chunk().expect("the step is not the last");
        Between { moments, beyond, share }
    }
}

/// A time in a forecast.
#[derive(Clone, Copy)]
pub(super) struct Instant {
    /// The last moment before it that has another after it.
    step: usize,
    /// The steps since then, and the same up to 1.
    beyond: f64,
    share: f64,
}

impl Instant {
    /// `time` seconds from now.
    #[inline(always)]
    pub fn after(time: f64) -> Instant {
        let steps = time * (1.0 / STEP);
        let step = whole(steps).min(MOMENTS - 2);
        let beyond = steps - f64::from(step as u32);
        Instant { step, beyond, share: beyond.at_most(1.0) }
    }
}

/// A rival between two moments.
#[derive(Clone, Copy)]
pub(super) struct Between<'a> {
    moments: &'a [Moment; 2],
    beyond: f64,
    share: f64,
}

impl Between<'_> {
    /// Its [`Moment::ahead`]. Beyond its end a forecast goes on along the line.
    #[inline(always)]
    pub fn ahead(&self) -> f64 {
        let [from, to] = self.moments;
        from.ahead + (to.ahead - from.ahead) * self.beyond
    }

    /// Any other part of a moment.
    #[inline(always)]
    pub fn mix(&self, part: impl Fn(&Moment) -> f64) -> f64 {
        let [from, to] = self.moments;
        part(from) + (part(to) - part(from)) * self.share
    }
}

impl super::Envelope {
    /// About the angle from a car's path to its nose, rad, when it turns with a share of its grip.
    #[inline]
    pub(super) fn slip_angle(&self, used: f64, speed: f64) -> f64 {
        let used = used.at_most(1.0);
        if self.is_point_mass() {
            0.6 * used / ((1.2 - used) * speed.at_least(10.0))
        } else {
            0.07 * used
        }
    }
}
