//! The cars around, placed along the road and across it.

use race_api::abi::RIVAL_RUNNING;
use race_api::math::{hypot, round};
use race_api::{Car, Situation, View};

/// Below this speed, m/s, a car counts as an obstacle.
const SLOW_SPEED: f64 = 8.0;
/// How far behind the field is watched, m.
const REAR_VIEW_RANGE: f64 = 40.0;
/// The gap that is kept to a car ahead at a standstill, m.
const FOLLOWING_GAP: f64 = 1.2;
/// The gap grows by the distance that the follower covers in this time, s.
const FOLLOWING_TIME: f64 = 0.07;
/// How firmly the speed is held to a safe one, 1/s.
const FOLLOWING_GAIN: f64 = 4.0;
/// The longest that a sideways drift is expected to last, s.
const DRIFT_TIME: f64 = 0.8;
/// The speed at which a car creeps past one that stands in its way, m/s.
const CREEP_SPEED: f64 = 2.5;

/// Another car, as the driver sees it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Neighbour {
    /// Its index.
    pub car: u32,
    /// How far its centre is ahead along the road, m; negative behind.
    pub ahead: f64,
    /// How far its centre is to the left across the road, m.
    pub left: f64,
    /// Its speed, m/s; 0 if it is going across the road or the wrong way.
    pub speed: f64,
    /// How fast `ahead` shrinks, m/s.
    pub closing: f64,
    /// How fast `left` grows, m/s.
    pub drift: f64,
    /// From its centre to the edges of the road, m: the right, then the left.
    pub room: [f64; 2],
    /// How hard it is slowing, m/s²; 0 if it is not.
    pub slowing: f64,
    /// Its laps completed.
    pub laps_done: i32,
}

impl Neighbour {
    /// Whether it is so slow that it is better avoided than raced.
    pub fn is_slow(&self, now: &Situation) -> bool {
        let crawling =
            self.speed < 1.0 || (self.speed < SLOW_SPEED && self.closing > 0.5 * SLOW_SPEED);
        // On the grid everybody stands.
        (crawling && now.time > 3.0) || self.speed < 0.3 * now.speed
    }

    /// Where it may be across the road within `time`, s: the least and the greatest `left`.
    pub fn sweep(&self, time: f64) -> [f64; 2] {
        let later = self.left + self.drift * time.min(DRIFT_TIME);
        [self.left.min(later), self.left.max(later)]
    }
}

/// The cars around one car, nearest first.
#[derive(Clone, Debug)]
pub struct Traffic {
    neighbours: Vec<Neighbour>,
    /// Those of the last look, and its time, s.
    before: (Vec<Neighbour>, f64),
    length: f64,
    width: f64,
    lap: f64,
}

impl Traffic {
    /// For cars of this size on a lap of this length, m.
    pub fn new(car: &Car, lap: f64) -> Traffic {
        Traffic {
            neighbours: Vec::new(),
            before: Default::default(),
            length: car.length,
            width: car.width,
            lap,
        }
    }

    /// The length and the width of a car, m.
    pub fn size(&self) -> [f64; 2] {
        [self.length, self.width]
    }

    /// The neighbours, nearest first.
    pub fn neighbours(&self) -> &[Neighbour] {
        &self.neighbours
    }

    /// Looks at the cars ahead and alongside, and at those behind if the driver watches the field.
    pub fn look(&mut self, view: &View) {
        std::mem::swap(&mut self.neighbours, &mut self.before.0);
        self.neighbours.clear();
        for car in view.nearby() {
            let left = ((car.to_right - car.to_left) - (view.to_right - view.to_left)) / 2.0;
            let oncoming = car.ahead_speed + view.speed < 0.0 && car.ahead < 4.0 * self.length;
            let crossing = car.lateral_speed.abs() > 0.85 * car.speed;
            let seen = Neighbour {
                car: car.car,
                left,
                speed: if oncoming || crossing { 0.0 } else { car.speed },
                drift: car.lateral_speed - view.lateral_speed,
                room: [car.to_right, car.to_left],
                laps_done: car.laps_done,
                ..Neighbour::default()
            };
            self.add(view, seen, car.distance, hypot(car.ahead, car.left));
        }
        self.look_behind(view);
        self.before.1 = view.time;
        self.neighbours.sort_by(|a, b| a.ahead.abs().total_cmp(&b.ahead.abs()));
    }

    fn look_behind(&mut self, view: &View) {
        for (car, rival) in (0..).zip(view.field()) {
            let gap = self.gap(view, rival.distance);
            let racing = rival.state == RIVAL_RUNNING && rival.in_pit_lane == 0;
            if !(-REAR_VIEW_RANGE..0.0).contains(&gap)
                || !racing
                || self.neighbours.iter().any(|n| n.car == car)
            {
                continue;
            }
            let left = rival.offset - view.offset;
            let seen = Neighbour {
                car,
                left,
                speed: hypot(rival.vx, rival.vy),
                drift: self.rate(view, car, |before| left - before.left),
                room: [view.to_right + left, view.to_left - left],
                laps_done: rival.laps_done,
                ..Neighbour::default()
            };
            self.add(view, seen, rival.distance, hypot(rival.x - view.x, rival.y - view.y));
        }
    }

    /// Adds a car at a lap distance that is `apart` metres away, unless it is on another route.
    fn add(&mut self, now: &Situation, seen: Neighbour, distance: f64, apart: f64) {
        let gap = self.gap(now, distance);
        if apart < 2.0 * hypot(gap, seen.left) + self.width {
            let ahead = (apart * apart - seen.left * seen.left).max(0.0).sqrt().copysign(gap);
            let slowing = self.rate(now, seen.car, |before| before.speed - seen.speed).max(0.0);
            self.neighbours.push(Neighbour {
                ahead,
                closing: now.speed.copysign(now.forward_speed) - seen.speed,
                slowing,
                ..seen
            });
        }
    }

    /// A car's `change` since the last look over the time since then; 0 if it was not seen.
    fn rate(&self, now: &Situation, car: u32, change: impl Fn(&Neighbour) -> f64) -> f64 {
        let before = self.before.0.iter().find(|before| before.car == car);
        before.map_or(0.0, |before| change(before) / (now.time - self.before.1).max(1e-3))
    }

    /// The distance across the road to keep from another car's centre, m. It allows for both bodies
    /// being at an angle to the road, and grows with the difference in speed.
    pub fn spacing(&self, other: &Neighbour) -> f64 {
        self.width + 0.1 * self.length + 0.6 + (0.2 * other.closing.abs()).min(1.2)
    }

    fn gap(&self, now: &Situation, distance: f64) -> f64 {
        let gap = distance - now.distance;
        gap - round(gap / self.lap) * self.lap
    }

    /// Whether a car overlaps this one along the road, or is about to from another lane.
    pub fn is_alongside(&self, other: &Neighbour) -> bool {
        let soon = other.ahead - DRIFT_TIME * other.closing;
        let reach = self.length + 1.5;
        let level = other.ahead.min(soon) < reach && other.ahead.max(soon) > -reach;
        level && (other.left.abs() > 0.6 * self.width || other.ahead.abs() < 0.8 * self.length)
    }

    /// The side to pass a car on: 1 left, -1 right, or `None` if neither has room. It is the side
    /// already taken, or else the `inside` of the coming turn.
    pub fn passing_side(&self, other: &Neighbour, inside: f64) -> Option<f64> {
        let near = other.ahead < 2.0 * self.length + 1.5 * other.closing;
        let first = match other.left.abs() > 0.5 * self.width && near || inside == 0.0 {
            true => -other.left.signum(),
            false => inside,
        };
        let fits = |side: &f64| other.room[usize::from(*side > 0.0)] > 1.5 * self.width + 1.0;
        [first, -first].into_iter().find(fits)
    }

    /// The greatest acceleration, m/s², that keeps the car off another. It can slow by `braking`,
    /// m/s², and will have moved `shift` metres to the left by where a slow car stands.
    pub fn following(
        &self,
        now: &Situation,
        other: &Neighbour,
        braking: f64,
        shift: impl Fn() -> f64,
    ) -> f64 {
        let gap = other.ahead - self.length;
        if gap
            > now.speed + other.closing.max(0.0) * (2.0 + now.speed / braking) + 2.0 * self.length
        {
            return f64::INFINITY;
        }
        let slow = other.is_slow(now);
        let [right, left] = match slow && gap > 0.3 * now.speed {
            true => [other.left - shift(); 2],
            false => other.sweep(gap.max(0.0) / other.closing.max(1.0) + 0.3),
        };
        let clearance = if slow { self.width + 0.3 } else { self.spacing(other) - 0.8 };
        if other.ahead < 0.3 * self.length || right > clearance || left < -clearance {
            return f64::INFINITY;
        }
        // It takes room to steer round a car that stands.
        let spare =
            gap - FOLLOWING_GAP - FOLLOWING_TIME * now.speed - if slow { self.length } else { 0.0 };
        let slowing = other.slowing.min(braking);
        let safe = if spare < 0.0 {
            other.speed + 0.7 * spare
        } else {
            // It could stop behind the other if both braked, or lose the difference in speed gently.
            let stopping = (other.speed * other.speed + 1.4 * braking * spare).sqrt();
            stopping.max(other.speed + (0.3 * (braking - slowing) * spare).sqrt().min(spare))
        };
        let safe = safe.max(if slow && gap > 1.0 { CREEP_SPEED } else { 0.0 });
        // The safe speed falls as the other slows, and as the gap closes.
        let falling = (slowing * other.speed + 0.7 * braking * other.closing.max(0.0))
            / safe.max(other.speed).max(CREEP_SPEED);
        FOLLOWING_GAIN * (safe - now.speed) - falling
    }
}
