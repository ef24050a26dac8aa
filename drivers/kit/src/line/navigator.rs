//! Drives a line through traffic.

use super::course::{Course, Demand, parallel_length};
use super::effort::Effort;
use super::evaluate::Evaluator;
use super::horizon::{Horizon, STATIONS};
use super::lines::{Lines, Way};
use super::opening::Opening;
use super::path::{Line, Place};
use super::surroundings::Surroundings;
use super::tactics::Tactics;
use race_api::{Host, Setup, Situation, View};
use std::sync::Arc;

/// The time from one decision to the next, s, for a point mass.
const INTERVAL: f64 = 0.2;
/// An engine car takes longer to act on a decision, so more of them would only make it weave.
const ENGINE_CAR_INTERVAL: f64 = 0.3;
/// About the time from one note of the rivals' trails to the next, s.
const TRAIL_INTERVAL: f64 = 0.5;
/// While no rival will soon be near, decisions are this share of that time apart, and at most this
/// many seconds.
const UNHURRIED: [f64; 2] = [0.22, 0.85];

/// Follows the quickest of some [`Lines`], and leaves it to pass or avoid other cars.
///
/// Several times a second it forecasts its neighbours, shapes swerves that pass them on
/// either side, now or later, and takes the course that loses least time. The same swerves join the
/// line from the grid or the pits. It sees other cars through [`View::field`], so its driver must
/// declare [`WATCHES_FIELD`](race_api::abi::WATCHES_FIELD).
#[derive(Clone, Debug)]
pub struct Navigator {
    lines: Arc<Lines>,

    /// The room that it leaves beside another car, m.
    pub elbow_room: f64,
    /// The side that it should keep to, as for the pits: 1 left, -1 right, 0 neither.
    pub side: f64,
    /// The factor on all its speeds. Above 1 it needs lines that leave some grip unused.
    pub(crate) pace: f64,
    /// The factor on the time and the risk that it will spend to get past a car.
    pub(crate) keenness: f64,
    pub(crate) effort: Effort,
    way: usize,
    opening: Option<Opening>,
    course: Course,
    surroundings: Surroundings,
    tactics: Tactics,
    next_decision: f64,
    /// The car's count of contacts, as of the last tick.
    contacts: u32,
    drawn: bool,
}

impl Navigator {
    /// A navigator for the car of that index.
    pub fn new(lines: Arc<Lines>, car: usize) -> Navigator {
        Navigator {
            lines,
            elbow_room: 0.4,
            side: 0.0,
            pace: 1.0,
            keenness: 1.0,
            effort: Effort::FULL,
            way: 0,
            opening: None,
            course: Course::default(),
            surroundings: Surroundings::new(car),
            tactics: Tactics::default(),
            next_decision: 0.0,
            contacts: 0,
            drawn: false,
        }
    }

    /// A navigator for the car that a driver is entered with.
    pub fn of(setup: &Setup, lines: Arc<Lines>) -> Navigator {
        if setup.car_count > 1 && setup.field.count == 0 {
            setup.host().log("its navigator sees no other car; add WATCHES_FIELD to its flags");
        }
        Navigator::new(lines, setup.car_index as usize)
    }

    /// The lines that it drives.
    pub fn lines(&self) -> &Lines {
        &self.lines
    }

    /// Plans the quickest way from where the car is on to the line, for a car that has the track to
    /// itself. It saves some tenths of a second over a swerve.
    pub fn plan_opening(&mut self, now: &Situation) {
        let way = self.way();
        self.opening = Opening::plan(way.corridor(), way.line(), way.envelope(), now);
    }

    /// The accelerations for this tick.
    pub fn demand(&mut self, view: &View) -> Demand {
        self.follow_tyres(view);
        let tolerance = self.tolerance();
        self.opening.take_if(|Opening { line, end }| {
            let place = line.locate([view.x, view.y], view.distance);
            place.point.along > *end || place.left.abs() > tolerance
        });
        let mut place = self.locate(view);
        let touched = std::mem::replace(&mut self.contacts, view.contacts) != view.contacts;
        if (touched || view.time >= self.next_decision) && self.opening.is_none() {
            if self.choose_way(view) {
                place = self.locate(view);
            }
            self.decide(view, &place);
        }
        self.course.demand((self.line(), &place.point), self.way().envelope(), view, self.pace)
    }

    /// Keeps learning the rivals' lines in a tick in which something else drives the car.
    pub(crate) fn stand_by(&mut self, view: &View) {
        (self.course, self.next_decision) = (Course::default(), 0.0);
        self.tactics.forget();
        if view.time >= self.surroundings.noted_at + TRAIL_INTERVAL {
            self.choose_way(view);
            self.surroundings.note_trails(view, self.lines.ways()[self.way].line());
        }
    }

    fn follow_tyres(&mut self, now: &Situation) {
        if let Some(lines) = self.lines.for_tyres(now) {
            self.lines = lines;
        }
    }

    /// Changes to the quickest way that the car can still take, and tells whether that is another.
    fn choose_way(&mut self, now: &Situation) -> bool {
        let way = self.lines.way_for(self.way, now);
        let changed = std::mem::replace(&mut self.way, way) != way;
        if changed {
            self.course = Course::default();
            // Its rivals' trails were measured from the other line.
            self.surroundings = Surroundings::new(self.surroundings.car);
        }
        changed
    }

    /// How far the car may be from its course before it needs a new one, m.
    fn tolerance(&self) -> f64 {
        let among_cars = !self.surroundings.rivals.is_empty();
        let least = if among_cars { 0.25 } else { 0.75 };
        least + 1.5 * self.way().envelope().least_margin()
    }

    fn way(&self) -> &Way {
        &self.lines.ways()[self.way]
    }

    fn line(&self) -> &Line {
        self.opening.as_ref().map_or_else(|| self.way().line(), |start| &start.line)
    }

    fn locate(&self, now: &Situation) -> Place {
        self.line().locate([now.x, now.y], now.distance)
    }

    fn decide(&mut self, view: &View, Place { point, left }: &Place) {
        let way = &self.lines.ways()[self.way];
        let (line, envelope) = (way.line(), way.envelope());
        let interval = if envelope.is_point_mass() { INTERVAL } else { ENGINE_CAR_INTERVAL };
        let interval = interval.max(self.effort.interval);
        self.surroundings.watch(view, way, point, self.effort);
        let unhurried = (UNHURRIED[0] * self.surroundings.soonest).min(UNHURRIED[1]);
        self.next_decision = view.time + interval.max(unhurried * f64::from(self.side == 0.0));
        if view.time >= self.surroundings.noted_at + 0.7 * TRAIL_INTERVAL {
            self.surroundings.note_trails(view, line);
        }

        let bearing = self.course.beside(line, point);
        let [error, drift] =
            [bearing.relative([view.x, view.y])[1], bearing.resolve([view.vx, view.vy])[1]];
        let on_course = error.abs() < self.tolerance() && drift.abs() < 3.0 * self.tolerance();
        let alone = self.surroundings.rivals.is_empty() && self.side == 0.0;
        if on_course && alone && self.course.0.is_none() {
            return;
        }
        // Starting from the course, not from the car, leaves small errors for the steering to correct.
        let start = if on_course {
            let [left, slope, _] = self.course.swerve_at(line, point.along);
            [left, slope]
        } else {
            let [along, across] =
                point.resolve([view.vx, view.vy]).map(|it| it / view.speed.max(0.1));
            [*left, across / along.max(0.5) * parallel_length(point, *left)]
        };
        let horizon = Horizon::new(line, envelope, point, view.speed);
        self.surroundings.find_solids(view, way, horizon.stations[STATIONS - 1].ahead);
        let around = (&self.surroundings.rivals[..], &self.surroundings.solids[..]);
        let evaluator = Evaluator::new(
            way,
            &horizon,
            around,
            [self.elbow_room, self.pace, self.keenness],
            [*left, view.speed],
        );
        let decision = self.tactics.decide(
            &evaluator,
            view.time,
            (&self.course, on_course),
            start,
            (self.side, self.effort),
        );
        self.course = decision.course;
        if decision.urgent && envelope.is_point_mass() {
            self.next_decision = view.time + interval / 2.0;
        }
    }

    /// Draws on the layers `line`, `target`, `feathers` and `avoiding`, if somebody is watching.
    pub fn draw(&mut self, now: &Situation, host: Host) {
        let Some(target) = host.layer("target", 0) else { return };
        if !std::mem::replace(&mut self.drawn, true) {
            super::sketch::line(self.lines.quickest(), host);
        }
        let (line, here) = (self.line(), self.locate(now).point);
        let ahead = |time: f64| self.course.beside(line, &line.at(here.along + time * now.speed));
        let course = [0.0, 0.25, 0.5, 0.75, 1.0, 1.5, 2.0].map(|time| ahead(time).position);
        course.windows(2).for_each(|pair| target.line(pair[0], pair[1]));
        target.circle(course[4], 1.0);
        target.plot("speed limit", here.limit);
        super::sketch::feathers(now, self.way().envelope(), &here.ground, host);
        super::sketch::rivals(
            &self.surroundings.rivals,
            line,
            self.way().envelope().size()[1],
            host,
        );
    }
}
