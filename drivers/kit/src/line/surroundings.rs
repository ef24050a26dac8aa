//! What a navigator has to keep clear of.

use super::effort::{Effort, LAST_IN_TRAFFIC};
use super::forecast::{Forecast, Sighting};
use super::lines::Way;
use super::path::{Line, Point};
use super::solid::{Solid, Solids};
use super::trail::Trail;
use race_api::abi::RIVAL_RUNNING;
use race_api::math::{hypot, round};
use race_api::{Rival, View};

/// The most rivals that a decision considers.
pub(super) const MOST_RIVALS: usize = 7;
/// The largest field in which every rival's laps are remembered.
const MOST_TRAILS: usize = 32;
/// How far behind a rival may be to be considered, m.
const BEHIND: f64 = 14.0;
/// How far ahead a rival is considered, as the time in which the car would reach its slipstream, s.
const FORESIGHT: f64 = 5.5;
/// A rival below this share of the line's speed is foreseen as far as can be, whatever the effort.
const SLOW_PACE: f64 = 0.85;

#[derive(Clone, Debug, Default)]
pub(super) struct Surroundings {
    /// The index of the driver's own car.
    pub car: usize,
    /// One for each car, unless the field is too large.
    trails: Vec<Trail>,
    /// Those that will soonest be near come first.
    pub rivals: Vec<Forecast>,
    /// How soon the first of them will be near, s.
    pub soonest: f64,
    /// When the trails were last added to, s.
    pub noted_at: f64,
    /// All the obstacles, once they are needed, and those within reach.
    obstacles: Option<Solids>,
    pub solids: Vec<Solid>,
}

impl Surroundings {
    pub fn new(car: usize) -> Surroundings {
        Surroundings { car, ..Surroundings::default() }
    }

    /// Forecasts the rivals that matter to a car at a point of the line.
    pub fn watch(&mut self, view: &View, way: &Way, point: &Point, effort: Effort) {
        let line = way.line();
        let locate = |rival: &Rival| line.locate([rival.x, rival.y], rival.distance);

        self.rivals.clear();
        let nearest = self.nearest(view, way, point);
        self.soonest = nearest[0].0;
        for (car, rival) in nearest.into_iter().take(effort.rivals).filter_map(|(_, rival)| rival) {
            let others =
                view.field().enumerate().filter(|&(index, _)| index != self.car && index != car);
            let caught =
                others.filter_map(|(_, other)| catching(rival, other, way)).reduce(f64::max);
            let (busy, must_slow) = (caught.is_some(), caught.unwrap_or(0.0));
            let trail = self.trails.get(car);
            let seen = Sighting { car, rival, place: locate(rival), trail, busy, must_slow };
            let is_slow = hypot(rival.vx, rival.vy) < SLOW_PACE * seen.place.point.speed;
            let last_station = if is_slow { LAST_IN_TRAFFIC } else { effort.foresight };
            self.rivals.push(Forecast::new(way, point.along, &seen, last_station));
        }
    }

    /// Adds every rival's place and speed to its trail beside a line.
    pub fn note_trails(&mut self, view: &View, line: &Line) {
        let cars = view.field().count();
        let remembered = if (2..=MOST_TRAILS).contains(&cars) { cars } else { 0 };
        self.trails.resize_with(remembered, || Trail::new(line.length()));
        self.noted_at = view.time;
        for (car, (trail, rival)) in self.trails.iter_mut().zip(view.field()).enumerate() {
            if car != self.car && is_on_track(rival) {
                let place = line.locate([rival.x, rival.y], rival.distance);
                trail.note(place.point.along, [place.left, hypot(rival.vx, rival.vy)]);
            }
        }
    }

    /// Lists the obstacles up to `reach` metres ahead.
    pub fn find_solids(&mut self, view: &View, way: &Way, reach: f64) {
        let (corridor, length) = (way.corridor(), way.envelope().size()[0]);
        let all =
            self.obstacles.get_or_insert_with(|| Solids::of(&corridor.obstacles, corridor.lap));
        self.solids.clear();
        self.solids.extend(all.between(view.distance - length, view.distance + reach + length));
    }

    /// The rivals that will soonest be near: in how many seconds, and their indices.
    fn nearest<'a>(
        &self,
        view: &View<'a>,
        way: &Way,
        point: &Point,
    ) -> [(f64, Option<(usize, &'a Rival)>); MOST_RIVALS] {
        let (line, mut near) = (way.line(), [(FORESIGHT, None); MOST_RIVALS]);
        for (car, rival) in view.field().enumerate() {
            let lead = lead(view.distance, rival.distance, way.corridor().lap);
            let in_reach = (-8.0 * BEHIND..100.0 + FORESIGHT * view.speed).contains(&lead);
            if car == self.car || !in_reach || !is_on_track(rival) {
                continue;
            }
            let speed = hypot(rival.vx, rival.vy);
            let soon = if lead < 0.0 {
                let gap =
                    hypot(rival.x - view.x, rival.y - view.y) - 2.0 * (speed - view.speed).max(0.0);
                if gap < BEHIND { 0.1 * gap } else { continue }
            } else {
                // Times on the racing line compare two cars fairly where one has begun to brake.
                let there = line.at_distance(rival.distance);
                let apart = (there.time - point.time + 1.0).rem_euclid(line.lap_time()) - 1.0;
                let slowing =
                    (rival.forward_acceleration - there.limit_slope.min(0.0) + 2.0).min(0.0);
                let lack = (1.0 - (speed + slowing) / there.speed).clamp(0.0, 1.0);
                (apart - 1.0).max(0.1 * apart) / (lack + 0.1)
            };
            if soon < near[MOST_RIVALS - 1].0 {
                near[MOST_RIVALS - 1] = (soon, Some((car, rival)));
                near.sort_by(|a, b| a.0.total_cmp(&b.0));
            }
        }
        near
    }
}

fn is_on_track(rival: &Rival) -> bool {
    rival.state == RIVAL_RUNNING && (rival.in_pit_lane == 0 || rival.rejoining != 0)
}

/// If a rival is beside another car or will reach it within three seconds, how hard it must slow to
/// stay off it, m/s².
fn catching(rival: &Rival, other: &Rival, way: &Way) -> Option<f64> {
    let lead = lead(rival.distance, other.distance, way.corridor().lap);
    if !(-8.0..200.0).contains(&lead) || !is_on_track(other) {
        return None;
    }
    let closing = (hypot(rival.vx, rival.vy) - hypot(other.vx, other.vy)).max(0.0);
    let [length, width] = way.envelope().size();
    let gap = hypot(other.x - rival.x, other.y - rival.y) - length;
    let braking = other.forward_acceleration.min(0.0);
    let in_path = lead > 0.0 && (other.offset - rival.offset).abs() < width && gap < 1.5 * closing;
    let must_slow = if in_path { closing * closing / (2.0 * gap.max(1.0)) - braking } else { 0.0 };
    (lead < 15.0 + 3.0 * closing).then_some(must_slow)
}

/// How far one lap distance is ahead of another, m, within half a lap.
fn lead(from: f64, to: f64, lap: f64) -> f64 {
    to - from - round((to - from) / lap) * lap
}
