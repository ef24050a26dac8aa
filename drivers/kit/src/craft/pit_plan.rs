//! Fuel, tyres and repairs.

use super::lap_model::LapModel;
use super::strategy::{Costs, State};
use crate::line::Line;
use crate::model::worst_wear;
use race_api::abi::PIT_NONE;
use race_api::math::{Real, round};
use race_api::{Car, Controls, Pits, Setup, Situation, Track};

/// The factor on the fuel for a stint, when the consumption is estimated from the track, when it is
/// estimated from a line, and once it is measured.
const TRACK_MARGIN: f64 = 1.2;
const LINE_MARGIN: f64 = 1.1;
const MEASURED_MARGIN: f64 = 1.04;
/// The fuel that it takes besides, for a spin or a fight, in seconds of full power.
const SPARE_TIME: f64 = 15.0;
/// The estimate of a lap counts as much as a measurement over this share of one.
const ESTIMATE_WEIGHT: f64 = 0.1;
/// Measurements are taken over whole laps, or over this distance if a lap is longer, m.
const LONGEST_MEASUREMENT: f64 = 10_000.0;
/// They begin this far into the race, once the car is up to speed, m.
const STANDING_START: f64 = 250.0;
/// How far before the pit entry a car moves to that side of the road, m.
const APPROACH_LENGTH: f64 = 200.0;
/// How far after the pit entry it still asks for the stop, m.
const REQUEST_LENGTH: f64 = 30.0;
/// How far beyond the pit exit the host holds the car to the lane's speed, m.
const MERGE_LENGTH: f64 = 60.0;
/// The acceleration with which a car regains its speed after the lane, m/s².
const REJOINING: f64 = 4.0;
/// The last stretch before the flag or the box may take twice the usual fuel over this length, m.
const LAST_STRETCH: f64 = 200.0;
/// A car stops so as to survive only with more than this share of the most damage.
const REPAIR_DAMAGE: f64 = 0.6;
/// It aims to finish with less than this share.
const FINISH_DAMAGE: f64 = 0.85;
/// Saving fuel never slows a car below this, m/s.
const SLOWEST: f64 = 15.0;

/// Chooses the fuel to start with, when to stop, and what to take on and repair there. It weighs the
/// time of each stop against what the weight of fuel, worn tyres and damage cost on the road.
#[derive(Clone, Debug)]
pub struct PitPlan {
    car: Car,
    pits: Option<Pits>,
    lap: f64,
    estimate: LapModel,
    estimate_margin: f64,
    /// What has been used outside the pits: in the lap that is being measured, and in all whole laps
    /// that were driven flat out.
    used: Usage,
    measured: Usage,
    /// Whether the car has saved fuel in the lap that is being measured.
    has_saved: bool,
    /// All the damage that it has taken.
    damage: f64,
    /// The car's readings in the last tick.
    last: Usage,
    last_damage: f64,
    fastest: f64,
    /// Fuel burnt over distance, kg/m, as far as is known.
    consumption: f64,
    /// From the pit entry to the exit, m.
    lane_length: f64,
    /// How far the car has come, and where it is to stop and to plan again, m.
    progress: f64,
    stop_at: f64,
    plan_at: f64,
}

/// m, s, kg and wear.
#[derive(Clone, Copy, Debug, Default)]
struct Usage {
    distance: f64,
    time: f64,
    fuel: f64,
    wear: f64,
}

impl PitPlan {
    /// For the car and the track that a driver is entered with.
    pub fn of(setup: &Setup) -> PitPlan {
        PitPlan::on(&setup.car(), &setup.track())
    }

    /// For a car on a lap of this length, m. Knowing nothing of its turns, it starts with more fuel.
    pub fn new(car: &Car, lap: f64, pits: Option<Pits>) -> PitPlan {
        PitPlan::on(car, &Track { length: lap, pits, ..Track::default() })
    }

    fn on(car: &Car, track: &Track) -> PitPlan {
        let mut plan = PitPlan {
            car: *car,
            pits: track.pits,
            lap: track.length,
            estimate: LapModel::new(car, track),
            estimate_margin: TRACK_MARGIN,
            used: Usage::default(),
            measured: Usage::default(),
            has_saved: false,
            damage: 0.0,
            last: Usage::default(),
            last_damage: 0.0,
            fastest: 0.0,
            consumption: 0.0,
            lane_length: track
                .pits
                .map_or(0.0, |pits| (pits.exit - pits.entry).rem_euclid(track.length)),
            progress: 0.0,
            stop_at: f64::INFINITY,
            plan_at: 0.0,
        };
        plan.update_consumption();
        plan
    }

    /// Tells it before the start which line the car will drive at its limit. It then knows better what
    /// a lap takes, and starts with less fuel to spare.
    pub fn expect(&mut self, line: &Line) {
        (self.estimate, self.estimate_margin) = (LapModel::along(&self.car, line), LINE_MARGIN);
        self.update_consumption();
    }

    /// Adds the starting fuel, or the request for a stop, to the controls. Call it in every tick.
    pub fn serve(&mut self, now: &Situation, controls: &mut Controls) {
        self.measure(now);
        if now.tick == 0 {
            let stint = self.costs().next_stop(State { fuel: None, ..self.state(now) });
            // The host takes less than a pound to mean a full tank.
            controls.fuel = self.load_for(stint).max(0.5);
            return;
        }
        if self.progress >= self.plan_at && now.pit_phase == PIT_NONE {
            self.plan(now);
        }
        if self.to_entry(now).is_some_and(|to| to <= 0.0) && self.stops_next(now) {
            self.order(now, controls);
        }
    }

    /// The side of the road to keep to because a stop is near: 1 left, -1 right, or else 0.
    pub fn side(&self, now: &Situation) -> f64 {
        let near = self.to_entry(now).is_some_and(|to| to < APPROACH_LENGTH);
        self.pits.filter(|_| near && self.stops_next(now)).map_or(0.0, |pits| pits.side)
    }

    /// The speed, m/s, that makes the fuel last to the next stop or the flag; infinite if it lasts
    /// anyway.
    #[inline]
    pub fn speed_cap(&self, now: &Situation) -> f64 {
        let to_box = self.stop_at - self.progress + self.lane_length / 2.0;
        let distance = to_box.at_most(self.to_finish(now));
        let need = self.consumption * (distance + distance.at_most(LAST_STRETCH));
        if now.fuel >= need || self.measured.distance == 0.0 {
            return f64::INFINITY;
        }
        let saving = self.estimate.saving(now.fuel / need);
        saving.map_or(0.0, |saving| saving.top_speed * self.fastest).max(SLOWEST)
    }

    /// Plans the next stop. It does so again shortly before each entry, and just after it.
    fn plan(&mut self, now: &Situation) {
        let state = self.state(now);
        let must_repair = now.damage > REPAIR_DAMAGE * self.car.max_damage
            && now.damage + self.damage_to_come(now) > FINISH_DAMAGE * self.car.max_damage
            && state.to_flag > state.to_entry + 0.3;
        let laps = if must_repair { state.to_entry } else { self.costs().next_stop(state) };
        let stop = if laps < state.to_flag { laps * self.lap } else { f64::INFINITY };
        let to_entry = state.to_entry * self.lap;
        let wait = match to_entry > APPROACH_LENGTH + REQUEST_LENGTH {
            true => (to_entry - APPROACH_LENGTH).min(LONGEST_MEASUREMENT),
            false => to_entry + 2.0 * REQUEST_LENGTH,
        };
        (self.stop_at, self.plan_at) = (self.progress + stop, self.progress + wait);
    }

    /// Whether the plan is to stop at the coming entry.
    fn stops_next(&self, now: &Situation) -> bool {
        let to_stop = self.stop_at - self.progress;
        self.to_entry(now).is_some_and(|to| (to_stop - to).abs() < self.lap / 2.0)
    }

    /// Asks for a stop, with the fuel for the next stint and the repairs that pay.
    fn order(&self, now: &Situation, controls: &mut Controls) {
        let (costs, to_flag) = (self.costs(), self.to_finish(now) / self.lap);
        let fuel = (self.load_for(costs.stint_after_stop(to_flag, now.fuel)) - now.fuel).max(0.0);
        let free = (fuel * costs.refuel_time).max(costs.tyre_time) / costs.repair_time.max(1e-9);
        let bearable = FINISH_DAMAGE * self.car.max_damage - self.damage_to_come(now);
        let needed = now.damage - bearable.min(0.5 * self.car.max_damage);
        let pays = costs.lap.per_damage * to_flag > costs.repair_time;
        controls.request_pit = 1;
        controls.fuel = fuel;
        controls.repair = if pays { now.damage } else { needed.max(free).min(now.damage) } as u32;
    }

    /// The fuel to set out with for some laps, kg.
    fn load_for(&self, laps: f64) -> f64 {
        let margin =
            if self.measured.distance > 0.0 { MEASURED_MARGIN } else { self.estimate_margin };
        let spare = SPARE_TIME * self.car.power * self.car.fuel_per_joule;
        let costs = self.costs();
        (margin * costs.lap.fuel * laps + costs.reserve + spare).min(self.car.tank)
    }

    fn state(&self, now: &Situation) -> State {
        State {
            to_entry: self.to_entry(now).map_or(f64::INFINITY, |to| to / self.lap),
            to_flag: self.to_finish(now) / self.lap,
            fuel: Some(now.fuel),
            wear: worst_wear(now),
            damage: now.damage,
        }
    }

    fn costs(&self) -> Costs {
        let (estimate, measured) = (self.estimate, self.measured);
        let lap = LapModel {
            time: self.per_lap(estimate.time, measured.time),
            fuel: self.per_lap(estimate.fuel, measured.fuel),
            wear: self.per_lap(estimate.wear, measured.wear),
            ..estimate
        };
        let (speed, limit) = (self.lap / lap.time, self.pits.map_or(1.0, |pits| pits.speed));
        let slower = (speed - limit).max(0.0);
        Costs {
            lap,
            tank: self.car.tank,
            reserve: self.consumption * (self.lane_length / 2.0 + LAST_STRETCH),
            lane_time: (self.lane_length + MERGE_LENGTH) * slower / (speed * limit)
                + (slower * slower / speed + limit) / (2.0 * REJOINING),
            refuel_time: if self.car.refuel_rate > 0.0 { 1.0 / self.car.refuel_rate } else { 0.0 },
            repair_time: self.car.repair_time,
            tyre_time: self.car.tyre_change_time,
        }
    }

    /// What a lap takes of something, from its estimate and its measured total.
    fn per_lap(&self, estimate: f64, total: f64) -> f64 {
        let weight = ESTIMATE_WEIGHT * (LONGEST_MEASUREMENT / self.lap).min(1.0);
        (total + estimate * weight) / (self.measured.distance / self.lap + weight)
    }

    fn update_consumption(&mut self) {
        self.consumption = self.per_lap(self.estimate.fuel, self.measured.fuel) / self.lap;
    }

    fn measure(&mut self, now: &Situation) {
        // What has gone into the car's speed is not used up yet.
        let in_motion = self.car.mass * now.speed * now.speed / 2.0 * self.car.fuel_per_joule;
        let Situation { distance, time, damage, .. } = *now;
        let reading = Usage { distance, time, fuel: now.fuel + in_motion, wear: worst_wear(now) };
        self.damage += (damage - std::mem::replace(&mut self.last_damage, damage)).at_least(0.0);
        let last = std::mem::replace(&mut self.last, reading);
        // The fuel changes to the starting load after the first tick.
        if now.tick <= 1 {
            return;
        }
        let gone = distance - last.distance;
        let gone = gone - round(gone / self.lap) * self.lap;
        self.progress += gone;
        self.fastest = self.fastest.at_least(now.speed);
        if now.pit_phase == PIT_NONE && self.progress > STANDING_START {
            self.used.distance += gone;
            self.used.time += time - last.time;
            self.used.fuel += last.fuel - reading.fuel;
            self.used.wear += (reading.wear - last.wear).at_least(0.0);
            self.has_saved |= now.speed > self.speed_cap(now) - 1.0;
        }
        if self.used.distance >= self.lap.min(LONGEST_MEASUREMENT) {
            let lap = std::mem::take(&mut self.used);
            if !std::mem::take(&mut self.has_saved) {
                self.measured.distance += lap.distance;
                self.measured.time += lap.time;
                self.measured.fuel += lap.fuel;
                self.measured.wear += lap.wear;
                self.update_consumption();
            }
        }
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
        (f64::from(now.laps_to_go) * self.lap - now.distance).at_least(0.0)
    }

    /// The damage that the rest of the race does at the rate so far.
    fn damage_to_come(&self, now: &Situation) -> f64 {
        self.damage / self.progress.max(self.lap) * self.to_finish(now)
    }
}
