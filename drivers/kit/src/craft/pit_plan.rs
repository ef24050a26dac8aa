//! Fuel and repairs.

use race_api::abi::PIT_NONE;
use race_api::math::{exp, ln};
use race_api::{Car, Controls, Pits, Setup, Situation};

/// The factor on the fuel that a distance is expected to take.
const MARGIN: f64 = 1.08;
/// The first guess of the consumption counts as much as a measurement over this distance, m.
const GUESS_WEIGHT: f64 = 150.0;
/// How far before the pit entry a car moves to that side of the road, m.
const APPROACH_LENGTH: f64 = 200.0;
/// How far after the pit entry it still asks for the stop, m.
const REQUEST_LENGTH: f64 = 30.0;
/// The distance that is allowed from the entry to the box, m.
const PIT_LANE: f64 = 800.0;
/// A car stops for repairs only with more than this share of the most damage.
const REPAIR_DAMAGE: f64 = 0.6;
/// It aims to finish with less than this share.
const FINISH_DAMAGE: f64 = 0.85;
/// The damage points that are repaired in the time that a kilogram of fuel takes.
const FREE_REPAIRS: f64 = 22.0;
/// With more than this time left to race, s, all damage is repaired: its drag would cost more time
/// than the repair.
const FULL_REPAIR_TIME_LEFT: f64 = 1500.0;
/// Saving fuel never slows a car below this, m/s.
const SLOWEST: f64 = 15.0;

/// Chooses the fuel to start with, when to stop, and what to take on and repair there. It stops as
/// late as it can, and takes only the fuel that it needs to finish.
#[derive(Clone, Debug)]
pub struct PitPlan {
    pits: Option<Pits>,
    lap: f64,
    tank: f64,
    max_damage: f64,
    /// The consumption expected before any is measured, kg/m. It is deliberately high.
    guess: f64,
    top_speed: f64,
    /// The totals so far: m, kg and damage points.
    driven: f64,
    burnt: f64,
    damaged: f64,
    /// The lap distance, fuel and damage of the last tick.
    last: [f64; 3],
}

impl PitPlan {
    /// For the car and the track that a driver is entered with.
    pub fn of(setup: &Setup) -> PitPlan {
        let track = setup.track();
        PitPlan::new(&setup.car(), track.length, track.pits)
    }

    /// For a car on a lap of this length, m.
    pub fn new(car: &Car, lap: f64, pits: Option<Pits>) -> PitPlan {
        let cube = car.power / car.drag.max(0.01);
        let top_speed = exp(ln(cube) / 3.0).min(150.0);
        // The mean force that the engine must deliver: full power at a low speed, or most of the grip.
        let force = (car.power / (0.35 * top_speed)).min(0.8 * car.grip * car.mass * car.gravity);
        PitPlan {
            pits,
            lap,
            tank: car.tank,
            max_damage: car.max_damage,
            guess: force.max(1.1 * car.power / top_speed) * car.fuel_per_joule,
            top_speed,
            driven: 0.0,
            burnt: 0.0,
            damaged: 0.0,
            last: [0.0; 3],
        }
    }

    /// Adds the starting fuel, or the request for a stop, to the controls. Call it in every tick.
    pub fn serve(&mut self, now: &Situation, controls: &mut Controls) {
        self.measure(now);
        if now.tick == 0 {
            controls.fuel =
                (1.25 * self.fuel_for(self.to_finish(now))).clamp(1.0, self.tank.max(1.0));
        } else if self.to_entry(now).is_some_and(|to| to <= 0.0) && self.wants_stop(now) {
            let to_finish = self.to_finish(now);
            let fuel = (1.1 * self.fuel_for(to_finish) - now.fuel).clamp(0.0, self.tank - now.fuel);
            let spare = FINISH_DAMAGE * self.max_damage - self.damage_over(to_finish);
            let repairs_all = to_finish / self.driven.max(1.0) * now.time > FULL_REPAIR_TIME_LEFT;
            let needed = if repairs_all {
                now.damage
            } else {
                now.damage - spare.min(0.5 * self.max_damage)
            };
            controls.request_pit = 1;
            controls.fuel = fuel;
            controls.repair = needed.max(FREE_REPAIRS * fuel).min(now.damage) as u32;
        }
    }

    /// The side of the road to keep to because a stop is near: 1 left, -1 right, or else 0.
    pub fn side(&self, now: &Situation) -> f64 {
        let near =
            self.to_entry(now).is_some_and(|to| to < APPROACH_LENGTH) && self.wants_stop(now);
        self.pits.filter(|_| near).map_or(0.0, |pits| pits.side)
    }

    /// The speed, m/s, that makes the fuel last to the next pit entry or the flag; infinite if it
    /// lasts anyway.
    pub fn speed_cap(&self, now: &Situation) -> f64 {
        let to_pits = self.to_entry(now).map_or(f64::INFINITY, |to| to + PIT_LANE);
        let need = 1.03 * self.consumption() * to_pits.min(self.to_finish(now));
        if now.fuel >= need || self.driven < 4.0 * GUESS_WEIGHT {
            return f64::INFINITY;
        }
        // The steep curve makes a small shortfall enough to slow the car, before it grows.
        let share = (0..3).fold(now.fuel.max(0.0) / need, |share, _| share * share);
        (share * self.top_speed).max(SLOWEST)
    }

    /// Fuel burnt over distance, kg/m.
    pub(crate) fn consumption(&self) -> f64 {
        (self.burnt + self.guess * GUESS_WEIGHT) / (self.driven + GUESS_WEIGHT)
    }

    fn measure(&mut self, now: &Situation) {
        let [distance, fuel, damage] =
            std::mem::replace(&mut self.last, [now.distance, now.fuel, now.damage]);
        let gone = now.distance - distance;
        // The fuel changes to the starting load after the first tick.
        if now.tick > 1 && now.pit_phase == PIT_NONE && gone.abs() < self.lap / 2.0 {
            self.driven = (self.driven + gone).max(0.0);
            self.burnt += (fuel - now.fuel).max(0.0);
            self.damaged += (now.damage - damage).max(0.0);
        }
    }

    /// Whether to stop at the coming entry.
    fn wants_stop(&self, now: &Situation) -> bool {
        let (to_entry, to_finish) = (self.to_entry(now).unwrap_or(0.0), self.to_finish(now));
        if to_finish - to_entry < 0.3 * self.lap {
            return to_finish > PIT_LANE && now.fuel < self.consumption() * to_finish;
        }
        let to_next_chance = to_entry + self.lap + PIT_LANE;
        let dry = now.fuel < self.fuel_for(to_finish.min(to_next_chance)).min(0.9 * self.tank);
        let wrecked = now.damage > REPAIR_DAMAGE * self.max_damage
            && now.damage + self.damage_over(to_finish) > FINISH_DAMAGE * self.max_damage;
        dry || wrecked
    }

    /// How far the pit entry is ahead, m; a little negative while a request still counts.
    fn to_entry(&self, now: &Situation) -> Option<f64> {
        let to = self.pits?.entry - now.distance;
        Some(if to < -REQUEST_LENGTH {
            to + self.lap
        } else if to > self.lap - REQUEST_LENGTH {
            to - self.lap
        } else {
            to
        })
    }

    fn to_finish(&self, now: &Situation) -> f64 {
        (f64::from(now.laps_to_go) * self.lap - now.distance).max(0.0)
    }

    fn fuel_for(&self, distance: f64) -> f64 {
        MARGIN * self.consumption() * distance
    }

    fn damage_over(&self, distance: f64) -> f64 {
        self.damaged / self.driven.max(self.lap) * distance
    }
}
