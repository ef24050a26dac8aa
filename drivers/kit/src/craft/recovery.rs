//! Getting a spun or stranded car going again.

use super::Handling;
use crate::model::Model;
use race_api::abi::PIT_NONE;
use race_api::math::{atan, atan2, cos, hypot, sin, wrap_angle};
use race_api::{Car, Controls, Setup, Situation, View};

/// The speeds of turning round, of reversing and of driving off, m/s.
const TURNING_SPEED: f64 = 3.5;
const REVERSING_SPEED: f64 = 3.0;
const LEAVING_SPEED: f64 = 7.0;
/// Slower than this, m/s, a car that is off the road is stranded.
const STRANDED_SPEED: f64 = 6.0;
/// The angle between nose and path beyond which an engine car has spun, rad.
const SPIN_ANGLE: f64 = 1.0;
/// A car counts as stuck when it has not moved for this long, s.
const STUCK_TIME: f64 = 3.0;
/// The same behind another car.
const STUCK_TIME_IN_QUEUE: f64 = 5.0;
/// The same while it turns round or reverses.
const STUCK_TIME_MANOEUVRING: f64 = 1.8;
/// The longest that it reverses at a time, s.
const LONGEST_REVERSE: f64 = 5.0;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Phase {
    Racing,
    Stopping,
    Forward,
    /// Reversing, to turn the nose or to get `run_up` metres back from something.
    Back {
        run_up: f64,
    },
}

/// Watches a car, and takes over when it has spun, is stranded off the road, or has come to rest
/// against something. It stops, turns round in as many moves as the road needs, backs away from
/// whatever is in the way and tries beside it.
#[derive(Clone, Debug)]
pub struct Recovery {
    length: f64,
    /// Whether the car has a nose that it must turn. A point mass just sets off another way.
    steers: bool,
    phase: Phase,
    /// When and where the phase began.
    began: TimeAndPlace,
    /// When and where the car last moved.
    moved: TimeAndPlace,
    /// The direction of the road, rad.
    road: Option<f64>,
    /// The way past what the car last ran into.
    detour: Option<Detour>,
    contacts: u32,
}

#[derive(Clone, Copy, Debug, Default)]
struct TimeAndPlace {
    time: f64,
    position: [f64; 2],
}

impl TimeAndPlace {
    fn of(now: &Situation) -> TimeAndPlace {
        TimeAndPlace { time: now.time, position: [now.x, now.y] }
    }

    fn distance(&self, now: &Situation) -> f64 {
        hypot(now.x - self.position[0], now.y - self.position[1])
    }
}

#[derive(Clone, Copy, Debug)]
struct Detour {
    place: TimeAndPlace,
    /// The offset at which the car was first held up, m.
    offset: f64,
    tries: usize,
    /// The side of the road that is tried first: 1 left, -1 right.
    side: f64,
}

impl Recovery {
    /// For the car that a driver is entered with.
    pub fn of(setup: &Setup) -> Recovery {
        Recovery::new(&setup.car())
    }

    /// For a car of either model.
    pub fn new(car: &Car) -> Recovery {
        Recovery {
            length: car.length,
            steers: match Model::of(car) {
                Model::PointMass => false,
                Model::Engine => true,
            },
            phase: Phase::Racing,
            began: TimeAndPlace::default(),
            moved: TimeAndPlace::default(),
            road: None,
            detour: None,
            contacts: 0,
        }
    }

    /// The controls for this tick, or `None` if all is well. Call it in every tick.
    pub fn controls(&mut self, view: &View, handling: &mut Handling) -> Option<Controls> {
        if view.speed > 2.0 * STRANDED_SPEED || self.moved.distance(view) > 1.0 {
            self.moved = TimeAndPlace::of(view);
        }
        let new_contact = std::mem::replace(&mut self.contacts, view.contacts) != view.contacts;
        // Sliding along a wall does not count: only a contact that stops the car does.
        let halted = new_contact && view.contact_with < 0 && view.speed < 2.0;
        // In the pits and in a countdown the host holds the car.
        if view.pit_phase != PIT_NONE || view.time < 0.0 {
            (self.phase, self.moved) = (Phase::Racing, TimeAndPlace::of(view));
            return None;
        }
        if self.phase == Phase::Racing && !self.in_trouble(view, halted) {
            return None;
        }
        let angle_to_road = self.angle_to_road(view);
        let next = self.next_phase(view, angle_to_road, halted);
        if next != self.phase {
            (self.phase, self.began, self.moved) =
                (next, TimeAndPlace::of(view), TimeAndPlace::of(view));
        }
        let aim = self.aim(view);
        let turn = wrap_angle(aim - angle_to_road);
        let (speed, turn) = match self.phase {
            Phase::Racing => return None,
            Phase::Stopping => (0.0, 0.0),
            Phase::Forward => (if turn.abs() < 0.5 { LEAVING_SPEED } else { TURNING_SPEED }, turn),
            Phase::Back { run_up } if run_up > 0.0 && !self.steers => {
                (REVERSING_SPEED, wrap_angle(std::f64::consts::PI - aim - angle_to_road))
            }
            Phase::Back { .. } => (-REVERSING_SPEED, turn),
        };
        Some(handling.crawl(view, speed, turn))
    }

    fn in_trouble(&self, view: &View, halted: bool) -> bool {
        let slow = view.speed < STRANDED_SPEED;
        let spun = view.forward_speed < -0.1 * view.speed - 0.1
            || (self.steers && view.alpha.abs() > SPIN_ANGLE && view.speed > 1.0);
        let queueing = slow && view.nearby().any(|car| car.ahead > 0.0 && car.speed > 0.5);
        spun || halted
            || (slow && is_off_road(view))
            || view.time - self.moved.time > if queueing { STUCK_TIME_IN_QUEUE } else { STUCK_TIME }
    }

    /// The angle from the road's direction to the nose, rad.
    fn angle_to_road(&mut self, now: &Situation) -> f64 {
        // A standing car's situation does not tell which way the road runs.
        if now.speed > 0.1 {
            self.road = Some(now.heading - atan2(now.lateral_speed, now.forward_speed));
        }
        self.road.map_or(0.0, |road| wrap_angle(now.heading + now.alpha - road))
    }

    /// The angle from the road's direction to the way back to its middle, or past an obstacle, rad.
    fn aim(&self, now: &Situation) -> f64 {
        const SIDESTEPS: [f64; 5] = [1.3, 2.4, -1.3, -2.4, 0.6];
        let sidestep =
            |way: Detour| way.side * self.length * SIDESTEPS[way.tries % SIDESTEPS.len()];
        let room = [1.5 - now.to_right, now.to_left - 1.5];
        let sideways = match self.detour {
            Some(way) => (way.offset + sidestep(way) - now.offset).max(room[0]).min(room[1]),
            None => (room[0] + room[1]) / 2.0,
        };
        let steepest = if is_off_road(now) || self.detour.is_some() { 1.3 } else { 0.8 };
        atan((sideways / self.length).clamp(-steepest, steepest))
    }

    fn next_phase(&mut self, view: &View, angle_to_road: f64, halted: bool) -> Phase {
        let turn = wrap_angle(self.aim(view) - angle_to_road).abs();
        let stopped = view.time - self.moved.time > STUCK_TIME_MANOEUVRING;

        let struck = halted && view.time - self.began.time > 0.5;
        // The road that is left for the nose, or for the tail.
        let room =
            |way: f64| if way * sin(angle_to_road) > 0.0 { view.to_left } else { view.to_right };
        let cornered = |way: f64| sin(angle_to_road).abs() > 0.4 && room(way) < 0.5 * self.length;
        match self.phase {
            Phase::Racing if stopped || halted => self.back_off(view),
            Phase::Racing => Phase::Stopping,
            Phase::Stopping if view.speed > STRANDED_SPEED => Phase::Stopping,
            Phase::Stopping => Phase::Forward,
            Phase::Forward if self.steers && turn > 1.0 && (stopped || struck || cornered(1.0)) => {
                Phase::Back { run_up: 0.0 }
            }
            Phase::Forward if stopped || struck => self.back_off(view),
            Phase::Forward if self.is_clear(view, angle_to_road) => {
                self.detour = None;
                Phase::Racing
            }
            Phase::Forward => Phase::Forward,
            Phase::Back { run_up } => {
                let gone = self.began.distance(view);
                let done = (turn < 0.5 || !self.steers) && gone > run_up;
                let blocked = stopped || struck || (self.steers && gone > 2.0 && cornered(-1.0));
                let late = view.time - self.began.time > LONGEST_REVERSE;
                if done || blocked || late { Phase::Forward } else { self.phase }
            }
        }
    }

    /// Chooses another way past whatever holds the car up, and reverses for it.
    fn back_off(&mut self, view: &View) -> Phase {
        let blocker = view.nearby().find(|car| car.ahead > 0.0 && car.ahead < 3.0 * self.length);
        let roomier =
            blocker.map_or(view.to_left - view.to_right, |car| car.to_left - car.to_right);
        let first = Detour {
            place: TimeAndPlace::of(view),
            offset: view.offset,
            tries: 0,
            side: roomier.signum(),
        };
        let again =
            self.detour.map(|way| Detour { tries: way.tries + 1, place: first.place, ..way });
        self.detour = again.or(Some(first));
        Phase::Back { run_up: 2.0 * self.length }
    }

    fn is_clear(&self, now: &Situation, angle_to_road: f64) -> bool {
        let past = |way: Detour| {
            let [x, y] = [now.x - way.place.position[0], now.y - way.place.position[1]];
            self.road.is_some_and(|road| x * cos(road) + y * sin(road) > 2.0 * self.length)
        };
        now.to_left.min(now.to_right) > 1.0
            && angle_to_road.abs() < 0.6
            && now.forward_speed > 0.8 * TURNING_SPEED
            && self.detour.is_none_or(past)
    }
}

fn is_off_road(now: &Situation) -> bool {
    now.to_left.min(now.to_right) < 0.0
}
