//! Drives a line through traffic.

use super::course::{Course, Demand, STATIONS, Swerve};
use super::envelope::Envelope;
use super::evaluate::{Evaluation, Evaluator};
use super::lines::{Lines, Way};
use super::opening::Opening;
use super::path::{Line, Place, Point};
use super::surroundings::Surroundings;
use race_api::{Host, Setup, Situation, View};
use std::cell::LazyCell;
use std::sync::Arc;

/// How far a decision looks ahead, s.
const HORIZON_TIME: f64 = 2.6;
/// The least distance that it looks ahead, m.
const MIN_HORIZON: f64 = 70.0;
/// The lengths of swerve that are tried, as shares of the horizon.
const SWERVES: [f64; 4] = [0.6, 0.35, 1.0, 0.18];
/// The share of the grip that a swerve is planned with. Its curvature is known only roughly.
const SWERVING_GRIP: f64 = 0.975;

/// How far away a lane may be to be tried, m. A swerve to a lane that is further away would
/// magnify every small bend in that lane.
const FURTHEST_LANE: f64 = 12.0;
/// What a new course must save to be preferred, s.
const SWITCHING_COST: f64 = 0.03;
/// The share of its limit at which a car drives in a slipstream, where it has less drag to brake with.
const SLIPSTREAM_PACE: f64 = 0.99;

/// How often and how widely a navigator searches.
struct DecisionSettings {
    /// The time from one decision to the next, s.
    interval: f64,
    /// The cost of its course at which it tries all the others at once, s.
    urgent_cost: f64,
}

const POINT_MASS: DecisionSettings = DecisionSettings { interval: 0.2, urgent_cost: 0.5 };
/// An engine car takes longer to act on a decision, so more of them would only make it weave.
const ENGINE_CAR: DecisionSettings = DecisionSettings { interval: 0.35, urgent_cost: 2.0 };

/// Follows the quickest of some [`Lines`], and leaves it to pass or avoid other cars.
///
/// Several times a second it forecasts its neighbours, simulates swerves on to each lane, and
/// takes the course that loses least time. The same swerves join the line from the grid or the
/// pits. It sees other cars through [`View::field`], so its driver must declare
/// [`WATCHES_FIELD`](race_api::abi::WATCHES_FIELD).
#[derive(Clone, Debug)]
pub struct Navigator {
    lines: Arc<Lines>,

    /// The room that it leaves beside another car, m.
    pub elbow_room: f64,
    /// The side that it should keep to, as for the pits: 1 left, -1 right, 0 neither.
    pub side: f64,
    swerve_envelope: Envelope,
    way: usize,
    opening: Option<Opening>,
    course: Course,
    surroundings: Surroundings,
    decisions: usize,
    next_decision: f64,
    drawn: bool,
}

impl Navigator {
    /// A navigator for the car of that index.
    pub fn new(lines: Arc<Lines>, car: usize) -> Navigator {
        Navigator {
            swerve_envelope: lines.ways()[0].envelope().with_grip(SWERVING_GRIP),
            lines,
            elbow_room: 0.4,
            side: 0.0,
            way: 0,
            opening: None,
            course: Course::default(),
            surroundings: Surroundings::new(car),
            decisions: 0,
            next_decision: 0.0,
            drawn: false,
        }
    }

    /// A navigator for the car that a driver is entered with. If it has rivals, the lanes are
    /// planned now, so that no tick has to wait for them.
    pub fn of(setup: &Setup, lines: Arc<Lines>) -> Navigator {
        for way in lines.ways().iter().filter(|_| setup.car_count > 1) {
            way.lane(1);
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
        if let Some(lines) = self.lines.for_tyres(view) {
            self.swerve_envelope = lines.ways()[0].envelope().with_grip(SWERVING_GRIP);
            self.lines = lines;
        }
        let tolerance = self.tolerance();
        self.opening.take_if(|Opening { line, end }| {
            let place = line.locate([view.x, view.y], view.distance);
            place.point.along > *end || place.left.abs() > tolerance
        });
        if view.time >= self.next_decision && self.opening.is_none() {
            self.next_decision = view.time + self.settings().interval;
            self.decide(view);
        }
        let point = self.locate(view).point;
        let pace = if self.surroundings.in_slipstream { SLIPSTREAM_PACE } else { 1.0 };
        self.course.demand((self.lane(), &point), self.way().envelope(), view, pace)
    }

    /// How far the car may be from its course before it needs a new one, m.
    fn tolerance(&self) -> f64 {
        0.75 + 1.5 * self.swerve_envelope.least_margin()
    }

    fn settings(&self) -> DecisionSettings {
        if self.swerve_envelope.is_point_mass() { POINT_MASS } else { ENGINE_CAR }
    }

    fn way(&self) -> &Way {
        &self.lines.ways()[self.way]
    }

    fn lane(&self) -> &Line {
        self.opening.as_ref().map_or_else(|| self.way().lane(self.course.lane), |start| &start.line)
    }

    fn locate(&self, now: &Situation) -> Place {
        self.lane().locate([now.x, now.y], now.distance)
    }

    fn decide(&mut self, view: &View) {
        let way = self.lines.way_for(self.way, view);
        let rerouted = way != self.way;
        if rerouted {
            (self.way, self.course) = (way, Course::default());
        }
        let point = self.locate(view).point;
        let braking = self.swerve_envelope.braking(&point.ground, view.speed / 2.0, 0.0).max(1.0);
        let horizon = (HORIZON_TIME * view.speed).max(0.6 * view.speed * view.speed / braking);
        let horizon = horizon.max(MIN_HORIZON).min(self.lane().length() / 3.0);
        self.surroundings.watch(view, &self.lines.ways()[self.way], horizon);

        let bearing = self.course.beside(self.lane(), &point);
        let [error, drift] =
            [bearing.relative([view.x, view.y])[1], bearing.resolve([view.vx, view.vy])[1]];
        let on_course =
            !rerouted && error.abs() < self.tolerance() && drift.abs() < 3.0 * self.tolerance();
        let on_line = self.course.lane == 0 && self.course.swerve_left(self.lane(), &point) == 0.0;
        if on_course && on_line && self.surroundings.rivals.is_empty() && self.side == 0.0 {
            self.course = Course::default();
            return;
        }
        // Starting from the course, not from the car, leaves small errors for the steering to correct.
        let start = if on_course {
            (bearing.position, bearing.direction)
        } else {
            ([view.x, view.y], [view.vx, view.vy].map(|part| part / view.speed.max(0.1)))
        };
        self.decisions += 1;
        self.course = self.best_course(view, horizon, start, on_course.then_some(&point));
    }

    /// The best course from a position and direction. `held` is the car's point on its lane, if it
    /// may keep its present course.
    fn best_course(
        &self,
        now: &Situation,
        horizon: f64,
        (position, direction): ([f64; 2], [f64; 2]),
        held: Option<&Point>,
    ) -> Course {
        let (way, on_line) = (self.way(), self.way().line().locate(position, now.distance));
        let evaluator = Evaluator {
            way,
            envelope: &self.swerve_envelope,
            rivals: &self.surroundings.rivals,
            solids: &self.surroundings.solids,
            elbow_room: self.elbow_room,
            speed: now.speed,
            step: horizon / (STATIONS - 1) as f64,
            clock: on_line.point.time,
        };
        let mut best = held.and_then(|point| self.evaluate_present(&evaluator, point));
        let free = best.is_some_and(|held| !held.hindered) && self.side == 0.0;
        if free && self.course.lane == 0 && self.course.swerve.length == 0.0 {
            return Course::default();
        }
        // If nothing is urgent, each decision tries only one length of swerve.
        let calm = best.is_some_and(|held| held.cost < self.settings().urgent_cost);
        let lengths = if calm { &SWERVES[self.decisions % 3..][..1] } else { &SWERVES[..] };
        let homing = calm && free && on_line.left.abs() < FURTHEST_LANE / 2.0;
        for lane in 0..if homing { 1 } else { Way::LANES } {
            let place = way.lane(lane).locate(position, now.distance);
            if place.left.abs() > FURTHEST_LANE + place.outside().max(0.0) && best.is_some() {
                continue;
            }
            let stations = LazyCell::new(|| evaluator.stations(lane, &place.point));
            let lane_penalty = self.lane_penalty(lane, &place.point);
            for length in lengths.iter().map(|share| share * horizon) {
                let to_beat = best.map_or(f64::INFINITY, |best| best.cost) - lane_penalty;
                let swerve = Swerve::from(&place, direction, length);
                if evaluator.is_too_sharp(swerve, &place.point, to_beat) {
                    continue;
                }
                let evaluation = evaluator.evaluate((lane, &stations), swerve, length, to_beat);
                let better = evaluation.filter(|evaluation| evaluation.cost < to_beat);
                best = better.map(|it| Evaluation { cost: it.cost + lane_penalty, ..it }).or(best);
            }
        }
        best.map_or(self.course, |best| best.course)
    }

    /// Tries the rest of the present course, from a point of its lane.
    fn evaluate_present(&self, evaluator: &Evaluator, point: &Point) -> Option<Evaluation> {
        let Course { lane, swerve, .. } = self.course;
        let left = self.course.swerve_left(self.lane(), point);
        let evaluation = evaluator.evaluate(
            (lane, &evaluator.stations(lane, point)),
            swerve,
            left,
            f64::INFINITY,
        )?;
        Some(Evaluation {
            cost: evaluation.cost + self.lane_penalty(lane, point) - SWITCHING_COST,
            ..evaluation
        })
    }

    /// The extra cost of a lane that is not where the car should be, s.
    fn lane_penalty(&self, lane: usize, point: &Point) -> f64 {
        const SECONDS_A_METRE: f64 = 0.08;
        if self.side == 0.0 {
            // A car alone keeps to a learnt line, even where another lane is quicker.
            return f64::from(
                self.way().learnt && lane != 0 && self.surroundings.rivals.is_empty(),
            );
        }
        let ahead = self.way().lane(lane).at(point.along + MIN_HORIZON);
        SECONDS_A_METRE * ahead.room[usize::from(self.side > 0.0)]
    }

    /// Draws on the layers `line`, `target`, `feathers` and `avoiding`, if somebody is watching.
    pub fn draw(&mut self, now: &Situation, host: Host) {
        let Some(target) = host.layer("target", 0) else { return };
        if !std::mem::replace(&mut self.drawn, true) {
            super::sketch::line(self.lines.quickest(), host);
        }
        let (lane, here) = (self.lane(), self.locate(now).point);
        let ahead = |time: f64| self.course.beside(lane, &lane.at(here.along + time * now.speed));
        let course = [0.0, 0.25, 0.5, 0.75, 1.0, 1.5, 2.0].map(|time| ahead(time).position);
        course.windows(2).for_each(|pair| target.line(pair[0], pair[1]));
        target.circle(course[4], 1.0);
        target.plot("speed limit", here.limit);
        super::sketch::feathers(now, self.way().envelope(), &here.ground, host);
        super::sketch::rivals(&self.surroundings.rivals, self.swerve_envelope.size()[1], host);
    }
}
