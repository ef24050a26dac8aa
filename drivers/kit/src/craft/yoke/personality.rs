//! The yoke's third layer: how a character treats the cars around it.

use super::moves::Move;
use super::{Scene, Traits, Yoke, YokeLayer};
use crate::craft::Neighbour;
use race_api::abi::{GESTURE_CHEER, GESTURE_FIST, GESTURE_NONE, GESTURE_SORRY, GESTURE_TAUNT};
use race_api::math::Random;
use race_api::{Setup, Situation, View};

/// The time between two decisions on a move, s.
const DECISION_INTERVAL: f64 = 0.5;
/// How much looser the conditions for carrying on with a move are than those for beginning it.
const CONTINUE_TOLERANCE: f64 = 1.6;
/// How long a grudge takes to fade, s.
const GRUDGE_TIME: f64 = 120.0;
/// How long a gesture is held, s.
const GESTURE_TIME: f64 = 1.0;
/// Beyond this share of the most damage it neither rams nor blocks.
const MAX_FIGHTING_DAMAGE: f64 = 0.3;
/// Slower than this, m/s, it makes no move but overtaking.
const RACING_SPEED: f64 = 14.0;
/// A car that is slower than it by this share is only in its way: it passes, and does not fight.
const MUCH_SLOWER: f64 = 0.03;
/// The time over which it judges how much it is held up, s.
const PATIENCE: f64 = 6.0;
/// How long before it would touch a car it reacts, while it navigates, s.
const REACTION_TIME: f64 = 0.4;

/// Makes moves on other cars according to its [`Traits`], remembers who hit it, and decides when to
/// spend boost. Between moves it keeps clear of the others.
pub struct Personality {
    traits: Traits,
    random: Random,
    max_damage: f64,
    /// The move under way.
    present: Option<Plan>,
    /// When each of [`Move::ALL`] may next be made, s.
    allowed_at: [f64; 5],
    next_decision: f64,
    /// When each car last hit it, s.
    hit_at: Vec<f64>,
    contacts: u32,
    /// The gesture, and until when it is held, s.
    gesture: (u32, f64),
    /// The most boost that it has had, s.
    full_boost: f64,
    boosting: bool,
    /// The share of its own speed that it has lately lacked.
    held_up: f64,
    /// The car that it last set out to pass while it was held up.
    held_up_by: Option<u32>,
}

#[derive(Clone, Copy)]
struct Plan {
    action: Move,
    car: u32,
    side: f64,
    until: f64,
}

impl Personality {
    /// For the race that a driver is entered for.
    pub fn new(setup: &Setup, traits: Traits) -> Personality {
        Personality {
            traits,
            random: Random::new(setup.seed),
            max_damage: setup.car().max_damage,
            present: None,
            allowed_at: [0.0; 5],
            next_decision: 0.0,
            hit_at: vec![f64::MIN; setup.car_count as usize],
            contacts: 0,
            gesture: (GESTURE_NONE, 0.0),
            full_boost: 0.0,
            boosting: false,
            held_up: 0.0,
            held_up_by: None,
        }
    }

    /// From 0 up to its temper, just after that car hit it.
    fn grudge(&self, now: &Situation, car: u32) -> f64 {
        let since = self.hit_at.get(car as usize).map_or(GRUDGE_TIME, |time| now.time - time);
        self.traits.temper * (1.0 - since / GRUDGE_TIME).max(0.0)
    }

    fn signal(&mut self, now: &Situation, gesture: u32) {
        if gesture != GESTURE_NONE {
            self.gesture = (gesture, now.time + GESTURE_TIME);
        }
    }

    /// Remembers a car that has just hit it, or apologises if the contact was its own fault.
    fn react_to_contact(&mut self, scene: &Scene) {
        let now = scene.view;
        let is_new = std::mem::replace(&mut self.contacts, now.contacts) != now.contacts;
        let (true, Ok(car)) = (is_new, u32::try_from(now.contact_with)) else { return };
        if self.is_ramming(car) {
            return self.end_move(now);
        }
        // Side by side, which of the two was the faster says nothing about the blame.
        let level =
            |other: &Neighbour| other.car == car && other.ahead < 0.7 * scene.traffic.size()[0];
        if now.was_hit != 0 || scene.traffic.neighbours().iter().any(level) {
            if let Some(time) = self.hit_at.get_mut(car as usize) {
                *time = now.time;
            }
            if self.traits.temper >= 0.3 {
                self.signal(now, GESTURE_FIST);
            }
        } else if self.traits.courtesy > self.traits.aggression {
            self.signal(now, GESTURE_SORRY);
        }
    }

    /// Whether it is making a move in which it steers by another car, and not round it.
    fn steers_by_rival(&self) -> bool {
        self.present.is_some_and(|plan| plan.action != Move::Overtake)
    }

    fn is_ramming(&self, car: u32) -> bool {
        self.present.is_some_and(|plan| {
            plan.car == car && matches!(plan.action, Move::SideRam | Move::Shunt)
        })
    }

    /// Whether it should waste no time on a car: one that laps much slower, or any while it is held up.
    fn is_impatient(&self, scene: &Scene, other: &Neighbour) -> bool {
        // An aggressive one stays longer to fight with a car of its own pace.
        let fights = self.traits.aggression * f64::from(self.has_shown_pace(scene, other.car));
        let held_up = self.held_up > MUCH_SLOWER * (1.0 + fights);
        self.traits.daring > 0.0 && (laps_slower(scene.view, other) || held_up)
    }

    /// Whether it is the first in a queue behind a slower car that it is trying to pass.
    fn leads_queue(&self, scene: &Scene) -> bool {
        let passing = self.present.filter(|plan| plan.action == Move::Overtake);
        let is_ahead = |other: &&Neighbour| (0.0..scene.view.speed).contains(&other.ahead);
        self.held_up > MUCH_SLOWER
            && passing.is_some_and(|plan| !self.has_shown_pace(scene, plan.car))
            && scene.traffic.neighbours().iter().filter(is_ahead).count() <= 1
    }

    /// Whether a car has driven a lap at about the driver's own pace.
    fn has_shown_pace(&self, scene: &Scene, car: u32) -> bool {
        let best = scene.view.field().get(car as usize).map_or(0.0, |rival| rival.best_lap);
        best > 0.0 && best < (1.0 + MUCH_SLOWER) * scene.line.lap_time() / self.traits.pace
    }

    /// The chance that it makes a move on a car in one decision.
    fn chance_of(&self, scene: &Scene, action: Move, other: &Neighbour) -> f64 {
        let (now, traits) = (scene.view, &self.traits);
        let grudge = self.grudge(now, other.car);
        let crossed_between = other.ahead < 0.0 && now.distance < -other.ahead;
        let lapping =
            other.laps_done > now.laps_done - i32::from(crossed_between) && other.ahead < 0.0;
        let fighting = f64::from(!lapping && now.damage < MAX_FIGHTING_DAMAGE * self.max_damage);
        let impatient = self.is_impatient(scene, other);
        match action {
            Move::Overtake if impatient || (other.closing > 4.0 && traits.daring > 0.0) => 1.0,
            Move::Overtake => traits.daring,
            _ if now.speed < RACING_SPEED || scene.pit_side != 0.0 => 0.0,
            _ if scene.traffic.neighbours().iter().any(is_rushing_up) => 0.0,
            Move::GiveWay if lapping => 1.0,
            Move::GiveWay if laps_slower(now, other) || self.held_up_by == Some(other.car) => 0.0,
            Move::GiveWay => traits.courtesy - grudge,
            // A ram from the side costs it no time once it is ahead.
            Move::SideRam if other.ahead < 0.0 => fighting * (traits.aggression + grudge),
            _ if impatient => 0.0,
            Move::SideRam | Move::Shunt => fighting * (traits.aggression + grudge),
            Move::Block => fighting * traits.defence * (1.0 + grudge),
        }
    }

    fn choose_move(&mut self, scene: &Scene, yoke: &Yoke) {
        let now = scene.view;
        let rivals = scene.traffic.neighbours().iter().filter(|other| !other.is_slow(now));
        for (action, other) in rivals.flat_map(|other| Move::ALL.map(|action| (action, other))) {
            // An overtake may turn into another move, but not into another overtake.
            let free = self
                .present
                .is_none_or(|plan| plan.action == Move::Overtake && action != Move::Overtake);
            if free
                && now.time >= self.allowed_at[action as usize]
                && action.suits(scene, yoke, other, 1.0)
                && self.random.between(0.0, 1.0) < self.chance_of(scene, action, other)
            {
                let (side, until) = (action.side(scene, other), now.time + action.max_duration());
                self.present = Some(Plan { action, car: other.car, side, until });
                let revenge = action.gesture() == GESTURE_TAUNT
                    && self.grudge(now, other.car) > self.traits.aggression;
                return self.signal(now, if revenge { GESTURE_FIST } else { action.gesture() });
            }
        }
    }

    fn carry_on(&mut self, scene: &Scene, yoke: &mut Yoke) {
        let (Some(plan), now) = (self.present, scene.view) else { return };
        let other = scene.traffic.neighbours().iter().find(|other| other.car == plan.car);
        match other.filter(|other| {
            now.time < plan.until && plan.action.suits(scene, yoke, other, CONTINUE_TOLERANCE)
        }) {
            Some(other) => {
                plan.action.make(scene, yoke, other, plan.side);
                if plan.action == Move::Overtake && self.is_impatient(scene, other) {
                    self.held_up_by = Some(other.car);
                }
            }
            None => {
                if plan.action == Move::Overtake && other.is_some_and(|other| other.ahead <= 0.0) {
                    self.signal(now, GESTURE_CHEER);
                }
                self.end_move(now);
            }
        }
    }

    fn end_move(&mut self, now: &Situation) {
        if let Some(plan) = self.present.take() {
            self.allowed_at[plan.action as usize] = now.time + plan.action.pause();
        }
    }

    /// Leaves room for the cars alongside and stays off those ahead, except one that it is ramming.
    fn keep_clear(&self, scene: &Scene, yoke: &mut Yoke) {
        let (traffic, now) = (scene.traffic, scene.view);
        let others = traffic
            .neighbours()
            .iter()
            .filter(|other| !other.is_slow(now) && !self.is_ramming(other.car));
        let mut room = [f64::MIN, f64::MAX];
        for other in others.clone().filter(|other| traffic.is_alongside(other)) {
            let ([right, left], spacing) = (other.sweep(0.6), traffic.spacing(other));
            room = match other.left > 0.0 {
                true => [room[0], room[1].min(right - spacing)],
                false => [room[0].max(left + spacing), room[1]],
            };
        }
        yoke.confine(if room[0] > room[1] { [(room[0] + room[1]) / 2.0; 2] } else { room });
        for other in others {
            yoke.limit_acceleration(traffic.following(now, other, scene.braking, || 0.0));
        }
    }

    /// Boost is spent where the engine is the limit: in a move, on the last lap, or with a large reserve.
    fn wants_boost(&mut self, now: &Situation, yoke: &Yoke) -> bool {
        self.full_boost = self.full_boost.max(now.boost);
        let flat_out = yoke.throttle > 0.9 && yoke.steer.abs() < 0.7 && now.speed > RACING_SPEED;
        let fighting =
            self.present.is_some_and(|plan| !matches!(plan.action, Move::GiveWay | Move::Block));
        let kept = if fighting || now.laps_to_go <= 1 { 0.0 } else { 1.0 - self.traits.boost };
        // After it has stopped boosting, it waits until it has enough for a useful burst.
        let burst = if self.boosting { 0.0 } else { 0.5 };
        self.boosting = flat_out && now.boost > kept * self.full_boost + burst;
        self.boosting
    }
}

/// Steers away from a car that it is about to touch, or slows if that is ahead. One can get so close
/// between two of the navigator's decisions.
fn avoid_touch(scene: &Scene, yoke: &mut Yoke) {
    let [length, width] = scene.traffic.size();
    for other in scene.traffic.neighbours() {
        let ([right, left], gap) = (other.sweep(REACTION_TIME), other.ahead - length - 0.4);
        let spacing = width + 0.8;
        if other.ahead.abs() < length && other.left.abs() > 0.6 * width {
            yoke.confine(match other.left > 0.0 {
                true => [f64::MIN, right - spacing],
                false => [left + spacing, f64::MAX],
            });
        } else if other.ahead > 0.0
            && right < width
            && left > -width
            && gap < REACTION_TIME * other.closing
        {
            let excess = other.closing - gap / REACTION_TIME;
            yoke.limit_acceleration(-excess / REACTION_TIME - other.slowing);
        }
    }
}

/// Whether another car's best lap is much slower than the driver's own.
fn laps_slower(view: &View, other: &Neighbour) -> bool {
    let best = view.field().get(other.car as usize).map_or(0.0, |rival| rival.best_lap);
    view.best_lap > 0.0 && best > (1.0 + MUCH_SLOWER) * view.best_lap
}

/// Whether the car is closing on another so fast that avoiding it comes before any move.
fn is_rushing_up(other: &Neighbour) -> bool {
    other.ahead > 0.0 && other.closing > 6.0 && other.ahead < 5.0 * other.closing
}

impl YokeLayer for Personality {
    fn adjust(&mut self, scene: &Scene, yoke: &mut Yoke) {
        let now = scene.view;
        self.react_to_contact(scene);
        if now.time >= self.next_decision {
            self.next_decision = now.time + DECISION_INTERVAL;
            let lack = 1.0 - now.speed / (self.traits.pace * scene.point.speed);
            self.held_up += (lack.min(0.2) - self.held_up) * DECISION_INTERVAL / PATIENCE;
            self.choose_move(scene, yoke);
        }
        let rushing_up = scene.traffic.neighbours().iter().any(is_rushing_up);
        if rushing_up && self.steers_by_rival() {
            self.end_move(now);
        }
        self.carry_on(scene, yoke);
        if scene.pit_side != 0.0 {
            yoke.steer_for(scene.pit_side * (now.to_left + now.to_right) / 3.0 - now.offset);
        }
        let alongside = |other: &Neighbour| scene.traffic.is_alongside(other);
        yoke.navigate |= rushing_up
            || (!self.steers_by_rival() && scene.traffic.neighbours().iter().any(alongside));
        yoke.navigate &= scene.pit_side == 0.0;
        yoke.held_up = self.leads_queue(scene);
        if scene.navigating && yoke.navigate {
            avoid_touch(scene, yoke);
        } else {
            self.keep_clear(scene, yoke);
        }
        yoke.boost = self.wants_boost(now, yoke);
        if now.time < self.gesture.1 {
            yoke.gesture = self.gesture.0;
        }
    }
}
