//! Tries plans for the rivals: on which side to pass each, and when.

use super::course::Swerve;
use super::drive::Meetings;
use super::effort::Effort;
use super::encounter::{Cap, Encounter, Passage};
use super::evaluate::{Evaluation, Evaluator, Path};
use super::forecast::Forecast;
use super::shaping::{Pulls, Shaper, Wishes};
use super::surroundings::MOST_RIVALS;
use race_api::math::Real;
use std::array::from_fn;

/// What a course must save if it gives up a side that was chosen, s. Forecasts differ from one
/// decision to the next, and a car that followed each would never finish a pass.
const CHANGE_OF_SIDE_COST: f64 = 0.07;
/// The risk that counts as danger, s.
pub(super) const DANGER: f64 = 0.9;
/// Seconds for each metre from the side of the road that the car should keep to.
const SIDE_COST: f64 = 0.08;
/// The stations at which it should be on that side.
const SIDE_STATIONS: std::ops::Range<usize> = 8..16;
/// The room that a swerve leaves to a rival before any margin, m.
const CLEAR_ROOM: f64 = 0.5;

// The weights of a swerve's wishes, as in `shaping`.
const CLEAR_WEIGHT: f64 = 700.0;
const SAFE_WEIGHT: f64 = 100.0;
const SLIPSTREAM_WEIGHT: f64 = 4.0;
const SIDE_WEIGHT: f64 = 3.0;

/// How the car means to deal with one rival.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Plan {
    /// The side on which it passes: 1 left, -1 right, or 0 for whichever is easier.
    pub side: f64,
    /// For how long it stays behind first, s.
    pub wait: f64,
}

/// The plans that are tried for a rival in turn.
const PLANS: [Plan; 7] = [
    Plan { side: 1.0, wait: 0.0 },
    Plan { side: -1.0, wait: 0.0 },
    Plan { side: 0.0, wait: f64::INFINITY },
    Plan { side: 1.0, wait: 2.25 },
    Plan { side: -1.0, wait: 2.25 },
    Plan { side: 1.0, wait: 4.5 },
    Plan { side: -1.0, wait: 4.5 },
];

/// One for each rival of a decision.
pub(super) type Plans = [Plan; MOST_RIVALS];

/// A path, the plans that it is driven by, and what that costs.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub path: Path,
    pub plans: Plans,
    pub evaluation: Evaluation,
}

impl Evaluator<'_> {
    /// What a path costs under some plans. `side` is that of the road to keep to: 1 left, -1 right,
    /// 0 neither.
    pub(super) fn judge(&self, path: &Path, plans: &Plans, side: f64) -> Evaluation {
        let mut evaluation = self.evaluate(path, &plans.map(|plan| plan.wait));
        let lefts = &path.swerve.controls[SIDE_STATIONS];
        evaluation.cost -= SIDE_COST * side * lefts.iter().sum::<f64>() / lefts.len() as f64;
        evaluation
    }
}

/// A station at which the car would be level with a rival.
#[derive(Clone, Copy, Debug)]
pub(super) struct Level {
    station: usize,
    rival: usize,
    /// The rival's distance to the left of the line, m.
    left: f64,
    /// The distance from that at which they touch, and the further room that is safe, m.
    reach: f64,
    margin: f64,
    /// The weight of that room.
    weight: f64,
}

/// The search of one decision.
pub(super) struct Search<'a> {
    pub evaluator: &'a Evaluator<'a>,
    pub shaper: Shaper<'a>,
    /// The side of the road to keep to.
    pub side: f64,
    /// Counts the decisions, so that each tries other plans.
    pub turn: usize,
    /// Where the car meets the rivals under the plans that are being tried.
    pub level: &'a mut Vec<Level>,
    /// The present course. It can be kept only if the car is `on_course`.
    pub present: &'a Candidate,
    pub on_course: bool,
    pub best: &'a mut Candidate,
}

impl Search<'_> {
    /// Shapes the present plans anew, and then tries others: one or two in turn, or all that could
    /// help if the car is `alarmed` and still in danger.
    pub fn run(&mut self, alarmed: bool, effort: Effort) {
        self.attempt(self.present.plans);
        let swerve = &self.present.path.swerve;
        if self.turn.is_multiple_of(2) && !self.level.is_empty() && !swerve.is_negligible() {
            // The rival may be leaving the racing line of its own accord.
            let home = self.shaper.shape(&Wishes::NONE, &swerve.controls);
            self.offer(&self.evaluator.path(home), Plans::default());
        }
        let (met, count) = self.rivals_met();
        if alarmed && self.best.evaluation.risk > DANGER {
            self.escape(&met[..count.min(3)]);
        } else if count > 0 && self.turn.is_multiple_of(effort.exploring) {
            let turn = self.turn / effort.exploring;
            self.explore(met[turn % count], turn / count);
        }
    }

    /// The rivals that the car would be level with or held up by, soonest first, and their number.
    fn rivals_met(&self) -> ([usize; MOST_RIVALS], usize) {
        let (mut met, mut count) = ([0; MOST_RIVALS], 0);
        let hindering = (0..MOST_RIVALS).filter(|&rival| self.best.evaluation.hindered[rival]);
        for rival in self.level.iter().map(|level| level.rival).chain(hindering) {
            if !met[..count].contains(&rival) {
                (met[count], count) = (rival, count + 1);
            }
        }
        (met, count)
    }

    /// Tries the other side of a rival and, if it is in the way, one more plan in each `round`.
    fn explore(&mut self, rival: usize, round: usize) {
        let (side, hindered) = (self.best.plans[rival].side, self.best.evaluation.hindered[rival]);
        self.vary(rival, PLANS[if side == 0.0 { round % 2 } else { usize::from(side > 0.0) }]);
        if hindered {
            let other =
                if round.is_multiple_of(3) { usize::from(side < 0.0) } else { 2 + round % 5 };
            self.vary(rival, PLANS[other]);
        }
    }

    /// Tries both sides of some rivals, and braking as hard as the car can.
    fn escape(&mut self, rivals: &[usize]) {
        for &rival in rivals {
            PLANS[..3].iter().for_each(|&plan| self.vary(rival, plan));
        }
        self.shaper.prefer_braking(self.evaluator.way.envelope());
        self.attempt(self.best.plans);
        self.attempt(self.staying_behind());
        if self.on_course {
            self.offer(&self.present.path, self.staying_behind());
        }
    }

    /// The plans that pass nobody.
    fn staying_behind(&self) -> Plans {
        let is_ahead =
            |i: usize| self.evaluator.rivals.get(i).is_some_and(|it| it.now().ahead > 0.0);
        from_fn(|i| if is_ahead(i) { PLANS[2] } else { Plan::default() })
    }

    /// Keeps a path and its plans if they are the best so far. Tells which rivals are in its way.
    fn offer(&mut self, path: &Path, plans: Plans) -> [bool; MOST_RIVALS] {
        let mut evaluation = self.evaluator.judge(path, &plans, self.side);
        let changed = |(new, old): (&Plan, &Plan)| old.side != 0.0 && new.side != old.side;
        if plans.iter().zip(&self.present.plans).any(changed) {
            evaluation.cost += CHANGE_OF_SIDE_COST;
        }
        if evaluation.cost < self.best.evaluation.cost {
            *self.best = Candidate { path: *path, plans, evaluation };
        }
        evaluation.hindered
    }

    /// Tries the best plans so far with another for one rival.
    fn vary(&mut self, rival: usize, plan: Plan) {
        let mut plans = self.best.plans;
        if std::mem::replace(&mut plans[rival], plan) != plan {
            self.attempt(plans);
        }
    }

    /// Shapes a swerve for some plans, with the timing of the present path. If that proves wrong, it
    /// tries again with the timing of the swerve itself.
    fn attempt(&mut self, mut plans: Plans) {
        let (evaluator, present) = (self.evaluator, &self.present.path);
        let mut last = None;
        self.level.clear();
        for _ in 0..2 {
            let before = last.as_ref().unwrap_or(present);
            let mut wishes = Wishes::NONE;
            self.look_ahead(before, &plans, &mut wishes);
            self.keep_clear(before, &mut plans, &mut wishes);
            let path =
                last.insert(evaluator.path(self.shaper.shape(&wishes, &before.swerve.controls)));
            let hindered = self.offer(path, plans);
            // At the limit of grip, a part of the way to a better course may be all that is possible.
            let [old, new] = [present, path].map(|path| 1.005 * path.limits[0] - evaluator.speed);
            if self.on_course && new < 0.0 {
                let share = (old / (old - new)).clamp(0.25, 0.75);
                let [from, to] = [present, path].map(|path| &path.swerve.controls);
                let controls = from_fn(|i| from[i] + share * (to[i] - from[i]));
                self.offer(&evaluator.path(Swerve::new(evaluator.horizon, controls)), plans);
                break;
            }
            if !plans.iter().zip(hindered).any(|(plan, hindered)| hindered && plan.wait == 0.0) {
                break;
            }
        }
    }

    /// Adds what the plans ask of a swerve. It chooses the sides that they leave open.
    fn keep_clear(&self, path: &Path, plans: &mut Plans, wishes: &mut Wishes) {
        for (rival, plan) in plans.iter_mut().enumerate().take(self.evaluator.rivals.len()) {
            let levels = self.level.iter().filter(|level| level.rival == rival);
            let Some(first) = levels.clone().next() else {
                plan.side = 0.0;
                continue;
            };
            // How far the path must move to pass on a side, and far more for road that is lacking.
            let trouble = |side: f64| {
                let trouble = |level: &Level| {
                    let edge = self.shaper.road(level.station)[usize::from(side > 0.0)];
                    let wanted = side * level.left + level.reach;
                    (wanted - side * path.swerve.controls[level.station]).at_least(0.0)
                        + 4.0 * (wanted + level.margin - side * edge).at_least(0.0)
                };
                levels.clone().map(trouble).fold(0.0, Real::at_least)
            };
            let apart = path.swerve.controls[first.station] - first.left;
            if first.station <= 2 && apart.abs() > 0.7 * first.reach {
                plan.side = apart.signum();
            } else if plan.side == 0.0 {
                plan.side = if trouble(1.0) < trouble(-1.0) { 1.0 } else { -1.0 };
            }
            for level in levels {
                let (station, [right, left]) = (level.station, self.shaper.road(level.station));
                let beside = |room: f64| (level.left + plan.side * room).clamp(right, left);
                wishes.clear.keep(
                    station,
                    plan.side,
                    beside(level.reach + CLEAR_ROOM),
                    CLEAR_WEIGHT,
                );
                wishes.safe.keep(
                    station,
                    plan.side,
                    beside(level.reach + 1.2 * level.margin + 0.1),
                    level.weight,
                );
            }
        }
        for station in SIDE_STATIONS.filter(|_| self.side != 0.0) {
            let edge = self.shaper.road(station)[usize::from(self.side > 0.0)];
            wishes.pull.add(station, edge - self.side, SIDE_WEIGHT);
        }
    }

    /// Drives a path through the rivals that are to be passed, and notes where it is level with
    /// each. Adds the pull of their slipstreams.
    fn look_ahead(&mut self, path: &Path, plans: &Plans, wishes: &mut Wishes) {
        // Some decisions try without it, in case it is not worth the swerve.
        let slipstream_weight = if self.turn.is_multiple_of(3) { 0.0 } else { SLIPSTREAM_WEIGHT };
        let (rivals, level, pull) = (self.evaluator.rivals, &mut *self.level, &mut wishes.pull);
        let mut survey = LookAhead { rivals, path, plans, slipstream_weight, level, pull };
        self.evaluator.drive(path, &mut survey);
    }
}

/// What [`Search::look_ahead`] knows, and where it notes what it finds.
struct LookAhead<'a> {
    rivals: &'a [Forecast],
    path: &'a Path,
    plans: &'a Plans,
    slipstream_weight: f64,
    level: &'a mut Vec<Level>,
    pull: &'a mut Pulls,
}

impl Meetings for LookAhead<'_> {
    #[inline(always)]
    fn cap(&mut self, own: &Passage, rival: usize, encounter: &Encounter) -> Cap {
        if own.time < self.plans[rival].wait { encounter.speed_cap(own, true) } else { Cap::NONE }
    }

    #[inline(always)]
    fn meet(&mut self, own: &Passage, rival: usize, encounter: &Encounter) -> bool {
        if self.rivals[rival].now().ahead < 0.0 && encounter.is_following(own) {
            return false;
        }
        let caught = own.time >= self.plans[rival].wait && encounter.has_caught(own);
        // The further off a meeting is, the less sure is its place.
        let slack = 0.07 * own.time * encounter.closing.abs() - 0.3;
        if caught || encounter.is_level(own, slack) {
            let (reach, margin) = (encounter.across(own).reach, encounter.margin(own));
            let weight = SAFE_WEIGHT * (1.0 + encounter.damage(own).at_most(20.0));
            let (station, left) = (own.station, encounter.left);
            self.level.push(Level { station, rival, left, reach, margin, weight });
        } else {
            self.follow(own, encounter);
        }
        true
    }

    #[inline(always)]
    fn follow(&mut self, own: &Passage, encounter: &Encounter) {
        let flat_out = own.speed < 0.98 * self.path.limits[own.station];
        let reachable = (encounter.left - own.left).abs() < 4.0 * own.half_size[1];
        if flat_out && reachable && encounter.closing < 5.0 {
            let weight = self.slipstream_weight * encounter.slipstream();
            self.pull.add(own.station, encounter.left, weight);
        }
    }
}
