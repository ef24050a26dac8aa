//! Carries a course and its plans from one decision to the next, and looks for better ones.

use super::course::{Course, Swerve};
use super::effort::Effort;
use super::evaluate::Evaluator;
use super::horizon::STATIONS;
use super::search::{Candidate, DANGER, Level, Plan, Plans, Search};
use super::shaping::Shaper;
use std::array::from_fn;

/// What a new course must save to be preferred, s.
const SWITCHING_COST: f64 = 0.01;
/// A risk that is cause for alarm even if the last decision accepted it, s.
const GREAT_DANGER: f64 = 2.1;

/// What a navigator remembers from one decision to the next.
#[derive(Clone, Debug, Default)]
pub(super) struct Tactics {
    /// The plans of the last decision, with the indices of their cars, and its time, s.
    plans: Vec<(usize, Plan)>,
    time: f64,
    /// Counts the decisions, so that each tries other plans.
    turn: usize,
    /// The risk of the course that it chose, s.
    risk: f64,
    /// Room for [`Search::level`].
    level: Vec<Level>,
}

pub(super) struct Decision {
    pub course: Course,
    /// Whether it is in danger, and should look again soon.
    pub urgent: bool,
}

impl Tactics {
    /// The best course from a `start`, which is a distance to the left of the line and a slope.
    /// The `present` course may be kept if the car is on it. `side` and `effort` are the navigator's.
    pub fn decide(
        &mut self,
        evaluator: &Evaluator,
        time: f64,
        (present, on_course): (&Course, bool),
        start: [f64; 2],
        (side, effort): (f64, Effort),
    ) -> Decision {
        let plans = self.recall(evaluator, time);
        let path = evaluator.path(rest_of(present, evaluator));
        let present = Candidate { evaluation: evaluator.judge(&path, &plans, side), path, plans };
        let (risk, hindered) = (present.evaluation.risk, present.evaluation.hindered);
        let free = side == 0.0 && !hindered.contains(&true) && risk < 0.05;
        let alarmed = !on_course || risk > (self.risk + DANGER).min(GREAT_DANGER);
        let mut best = present;
        self.turn += 1;
        // With nothing in the way, a better course can wait.
        if !on_course || !free || self.turn.is_multiple_of(2) {
            best.evaluation.cost += if on_course { -SWITCHING_COST } else { f64::INFINITY };
            let slowest = evaluator.braking(&present.path).speeds;
            let shaper = Shaper::new(evaluator.horizon, evaluator.way.envelope(), start, &slowest);
            let (turn, level, present, best) = (self.turn, &mut self.level, &present, &mut best);
            Search { evaluator, shaper, side, turn, level, present, on_course, best }
                .run(alarmed, effort);
        }
        self.plans.clear();
        self.plans.extend(evaluator.rivals.iter().map(|rival| rival.car).zip(best.plans));
        self.risk = best.evaluation.risk;
        Decision {
            course: evaluator.course(&best.path, &best.evaluation),
            urgent: alarmed && risk > DANGER,
        }
    }

    /// Drops the plans of the last decision.
    pub fn forget(&mut self) {
        self.plans.clear();
        self.risk = 0.0;
    }

    /// The last decision's plans for this one's rivals.
    fn recall(&mut self, evaluator: &Evaluator, time: f64) -> Plans {
        let elapsed = time - std::mem::replace(&mut self.time, time);
        from_fn(|index| {
            let car = evaluator.rivals.get(index).map(|rival| rival.car);
            let plan = self.plans.iter().find(|plan| Some(plan.0) == car);
            plan.map_or(Plan::default(), |&(_, plan)| Plan {
                wait: (plan.wait - elapsed).max(0.0),
                ..plan
            })
        })
    }
}

/// What is left of a course, on the stations of a new decision.
fn rest_of(course: &Course, evaluator: &Evaluator) -> Swerve {
    let (stations, line) = (&evaluator.horizon.stations, evaluator.way.line());
    let Some(detour) = &course.0 else { return Swerve::new(evaluator.horizon, [0.0; STATIONS]) };
    let gone = line.ahead(detour.start, stations[0].point.along);
    let control = |i: usize| {
        let half = stations[i].length / 2.0;
        let [left, slope, _] = detour.swerve.at(gone + stations[i].ahead - half);
        if i < STATIONS - 2 { left + slope * half } else { 0.0 }
    };
    Swerve::new(evaluator.horizon, from_fn(control))
}
