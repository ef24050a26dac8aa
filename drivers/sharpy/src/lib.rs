//! `sharpy` drives on what it can see, so it needs no knowledge of the track. It works in layers:
//!
//! 1. [`sight`] surveys the road ahead;
//! 2. [`decide`] chooses the part of the road to use, given the other cars;
//! 3. [`plan`] lays a line along it, and works out the speeds;
//! 4. `aim` below steers at a point on the line, and brakes for turns and for the car in front.

mod band;
mod decide;
mod plan;
mod sight;
mod sketch;

use decide::Tactics;
use plan::Plan;
use race_api::abi::{DRIVES_ENGINE_CAR, DRIVES_ON_SIGHT, DRIVES_POINT_MASS, SHARES_LIBRARY};
use race_api::math::hypot;
use race_api::{Controls, Driver, Info, Parameter, Pose, Refusal, Setup, View};
use race_kit::craft::{Basics, Demand, Traffic};
use race_kit::line::Envelope;
use sight::Sight;

/// The time from one decision to the next, s.
const DECISION_INTERVAL: f64 = 0.2;
/// The least time from one aim to the next, s. In between it only works the controls.
const AIM_INTERVAL: f64 = 0.05;
/// The longest that a plan is kept while the road is clear and known, s.
const PLAN_LIFE: f64 = 0.75;
/// The distance to the target point of a standing car, m.
const NEAREST_TARGET: f64 = 4.0;
/// How firmly the speed is held to the plan's, 1/s.
const SPEED_GAIN: f64 = 4.0;

struct Sharpy {
    sight: Sight,
    traffic: Traffic,
    tactics: Tactics,
    plan: Plan,
    basics: Basics,
    /// The time to the target point, s.
    look_ahead: f64,
    decided_at: f64,
    planned_at: f64,
    aimed_at: f64,
    /// The point that it last aimed at, and what that asks of the car.
    target: [f64; 2],
    demand: Demand,
}

impl Driver for Sharpy {
    const INFO: Info = Info::new("sharpy", "Drives on sight, and races cleanly")
        .colour(0x3f_a9_f5)
        .flags(DRIVES_POINT_MASS | DRIVES_ENGINE_CAR | DRIVES_ON_SIGHT | SHARES_LIBRARY)
        .parameters(&[
            Parameter::number("grip", 0.9, [0.3, 1.05], "The share of its grip that it plans with"),
            Parameter::number(
                "look_ahead",
                0.35,
                [0.2, 1.0],
                "The time to the point it steers at, s",
            ),
            Parameter::number("margin", 0.6, [0.0, 5.0], "The room it leaves to the edges, m"),
        ]);

    fn new(setup: &Setup) -> Result<Self, Refusal> {
        let (track, car) = (setup.track(), setup.car());
        let envelope = Envelope::of(setup).with_grip(setup.number("grip"));
        Ok(Sharpy {
            traffic: Traffic::new(&car, track.length),
            tactics: Tactics::new(&car),
            plan: Plan::new(envelope, setup.number("margin")),
            sight: Sight::new(track, &car),
            basics: Basics::of(setup),
            look_ahead: setup.number("look_ahead"),
            decided_at: f64::MIN,
            planned_at: f64::MIN,
            aimed_at: f64::MIN,
            target: [0.0; 2],
            demand: Demand { forward: 0.0, lateral: 0.0, friction: 1.0 },
        })
    }

    fn drive(&mut self, view: &View) -> Controls {
        if view.time - self.aimed_at >= AIM_INTERVAL {
            self.aim(view);
        }
        sketch::draw(view, &self.plan, &self.sight, &self.traffic, self.target);
        self.basics.controls(view, self.demand)
    }
}

impl Sharpy {
    fn aim(&mut self, view: &View) {
        self.aimed_at = view.time;
        self.sight.advance(view);
        self.traffic.look(view);
        if view.time - self.decided_at >= DECISION_INTERVAL {
            self.replan(view);
        }
        let here = self.sight.place(0.0);
        let reach = NEAREST_TARGET + self.look_ahead * view.speed;
        self.target = self.plan.point_beyond(here, reach);
        let lateral = view.speed * view.speed * curvature_to(view, self.target);

        let (limit, slope) = self.plan.limit_at(here);
        let for_turns = slope * (view.speed / limit).min(1.0) + SPEED_GAIN * (limit - view.speed);
        let for_traffic = self.following(view);
        if for_traffic < for_turns.min(0.0) {
            self.tactics.note_held_up(view);
        }
        let friction = self.plan.ground_at(here).friction;
        self.demand = Demand { forward: for_turns.min(for_traffic), lateral, friction };
    }

    fn replan(&mut self, view: &View) {
        self.decided_at = view.time;
        let pit_side = self.basics.pits.side(view);
        let lane = self.tactics.decide(view, &self.traffic, self.sight.coming_turn(), pit_side);
        let still_good = view.time - self.planned_at < PLAN_LIFE
            && view.road().len() == 0
            && !self.traffic.neighbours().iter().any(|other| other.is_slow(view))
            && self.plan.suits(view, &self.sight, lane);
        if !still_good {
            self.planned_at = view.time;
            let passed = self.sight.survey(view, self.plan.horizon(view), &self.traffic);
            self.plan.update(view, &mut self.sight, passed, lane);
        }
        self.plan.update_braking(self.sight.place(0.0), view.speed);
    }

    /// The most acceleration that keeps it off the cars in front, m/s².
    fn following(&self, view: &View) -> f64 {
        let [straight, in_turn] = self.plan.braking;
        let limits = self.traffic.neighbours().iter().map(|other| {
            let shift = || self.plan.offset_at(self.sight.place(other.ahead)) - view.offset;
            self.traffic.following(view, other, straight, shift)
        });
        // Better to touch the car ahead than to brake off the road.
        limits.fold(f64::INFINITY, f64::min).max(-1.1 * in_turn.max(0.4 * straight))
    }
}

/// The curvature of the arc that takes the car through a point, 1/m.
fn curvature_to(view: &View, target: [f64; 2]) -> f64 {
    let [ahead, left] = Pose { x: view.x, y: view.y, heading: view.heading }.relative(target);
    let distance = hypot(ahead, left).max(1.0);
    2.0 * left / (distance * distance)
}

race_api::export_driver!(Sharpy);
