//! The last stage of a tick: the clock, the order, and who has finished or retired.

use super::Race;
use super::car::{CarMut, Deadline, Presence};
use super::clock::Clock;
use crate::block::set_bit;
use crate::digest::Digest;
use crate::lanes::{LANES, Width};
use crate::point_mass::Noise;
use crate::{Event, RaceSpec, Reason, Rulebook, Rules};
use race_api::math::Random;
use std::ops::Range;

/// How many ticks a race still runs after every car has finished or retired.
const CLOSING_TICKS: u32 = 51;
/// Ticks between checkpoints. A checkpoint adds every car's motion to the hash, and finds stalled cars.
const CHECKPOINT_TICKS: u64 = 32;
/// A car is retired unless it gains this many metres in every [`stall_time`].
const STALL_DISTANCE: f64 = 10.0;

/// s. TORCS limits the time of a lap instead, so there this only keeps a race without that limit
/// from running for ever.
fn stall_time(rules: &Rules) -> f64 {
    match rules.rulebook {
        Rulebook::Rars => 30.0,
        Rulebook::Torcs => 3600.0,
    }
}

/// The progress that a car must reach next, and by when.
pub(super) fn deadline_after(rules: &Rules, progress: f64, time: f64) -> Deadline {
    Deadline { progress: progress + STALL_DISTANCE, time: time + stall_time(rules) }
}

/// Cars that race each other, with their clock. A [`Race`] has one, or one for each car if it holds
/// races side by side.
#[derive(Clone, Debug)]
pub(super) struct SubRace {
    pub cars: Range<usize>,
    pub seed: u64,
    /// The steps of the whole race at which it began and, once it has, ended.
    first_step: u64,
    last_step: Option<u64>,
    /// Under TORCS's rules. Under RARS's the count of ticks tells the time.
    pub clock: Option<Clock>,
    pub noise: Noise,
    pub digest: Digest,
    pub finishers: u32,
    /// Cars that have neither finished nor retired.
    unsettled: usize,
    /// Ticks still to run once there are none.
    closing_ticks: u32,
}

impl SubRace {
    pub fn new(spec: &RaceSpec, cars: Range<usize>, seed: u64, first_step: u64) -> SubRace {
        let has_countdown = spec.rules.rulebook == Rulebook::Torcs;
        SubRace {
            unsettled: cars.len(),
            cars,
            seed,
            first_step,
            last_step: None,
            clock: has_countdown.then(|| Clock::new(spec.entrants[0].car.model())),
            noise: Noise::new(seed),
            digest: Digest::EMPTY,
            finishers: 0,
            closing_ticks: CLOSING_TICKS,
        }
    }

    /// Its own count of ticks, when the whole race has run `steps`.
    #[inline]
    pub fn tick(&self, steps: u64) -> u64 {
        self.last_step.unwrap_or(steps) - self.first_step
    }

    /// Its time since the start, s, when the whole race has run `steps`.
    #[inline]
    pub fn time(&self, steps: u64, tick_length: f64) -> f64 {
        self.clock.as_ref().map_or(self.tick(steps) as f64 * tick_length, |clock| clock.time)
    }

    /// The seed of one of its cars, which is also that of the car's driver.
    pub fn seed_of(&self, car: usize) -> u64 {
        let slot = (car - self.cars.start) as u64;
        Random::new(Random::new(self.seed).bits() ^ slot).bits()
    }

    pub fn is_over(&self) -> bool {
        self.last_step.is_some()
    }
}

/// A car's passing of the finish line.
#[derive(Clone, Copy, Debug)]
pub(super) struct Crossing {
    pub car: usize,
    pub time: f64,
    /// kg.
    pub fuel: f64,
}

impl Race {
    #[inline(always)]
    pub(super) fn score<W: Width>(&mut self) {
        if self.has_traffic::<W>() {
            self.rank();
        }
        self.steps += 1;
        if self.has_torcs_rules() {
            self.advance_clocks();
        }
        if self.steps >= self.next_checkpoint {
            self.run_checkpoints();
        }
    }

    /// Sorts the cars by their standing. Ties keep their order.
    #[inline(always)]
    fn rank(&mut self) {
        if self.sub_races[0].finishers == 0 {
            let blocks = self.standings.iter_mut().zip(&self.blocks);
            blocks.for_each(|(standings, block)| *standings = block.progress);
        } else {
            for (index, _) in self.cars.iter().enumerate().filter(|(_, car)| !car.finished) {
                let (block, lane) = (index / LANES, index % LANES);
                self.standings[block][lane] = self.blocks[block].progress[lane];
            }
        }
        let standings = self.standings.as_flattened();
        if !self.order.iter().map(|&car| standings[car]).is_sorted_by(|ahead, own| own <= ahead) {
            self.reorder();
        }
    }

    #[inline(never)]
    fn reorder(&mut self) {
        let standings = self.standings.as_flattened();
        for next in 1..self.order.len() {
            let mut place = next;
            while place > 0 && standings[self.order[place]] > standings[self.order[place - 1]] {
                self.order.swap(place, place - 1);
                for place in [place, place - 1] {
                    self.cars[self.order[place]].position = place as u32;
                    self.cockpits.as_flattened_mut()[self.order[place]].situation.position =
                        place as u32;
                }
                place -= 1;
            }
        }
    }

    /// Takes the checkpoints that are due, and ends the sub-races that are complete.
    #[inline(never)]
    fn run_checkpoints(&mut self) {
        let mut wait = CHECKPOINT_TICKS;
        for index in 0..self.sub_races.len() {
            let sub_race = &self.sub_races[index];
            let (cars, tick) = (sub_race.cars.clone(), sub_race.tick(self.steps));
            if sub_race.is_over() {
                continue;
            }
            if sub_race.unsettled == 0 {
                self.count_down_to_end(index);
            }
            if tick.is_multiple_of(CHECKPOINT_TICKS) {
                for car in cars {
                    self.sub_races[index].digest =
                        self.digest_motion(self.sub_races[index].digest, car);
                    self.check_stall(car, self.time_of(car));
                }
            }
            wait = if self.sub_races[index].unsettled == 0 {
                1
            } else {
                wait.min(CHECKPOINT_TICKS - tick % CHECKPOINT_TICKS)
            };
        }
        self.next_checkpoint = self.steps + wait;
    }

    fn count_down_to_end(&mut self, index: usize) {
        let sub_race = &mut self.sub_races[index];
        sub_race.closing_ticks -= 1;
        if sub_race.closing_ticks == 0 {
            sub_race.last_step = Some(self.steps);
            self.sub_races_running -= 1;
            sub_race.cars.clone().for_each(|car| self.set_presence(car, Presence::Gone));
        }
    }

    pub(super) fn digest_motion(&self, mut digest: Digest, car: usize) -> Digest {
        let (block, lane) = self.lane(car);
        digest.numbers(
            &[block.x, block.y, block.vx, block.vy, block.fuel, block.damage]
                .map(|column| column[lane]),
        );
        digest
    }

    fn check_stall(&mut self, car: usize, time: f64) {
        let CarMut { state, block, lane, spec, .. } = self.car_mut(car);
        let (progress, stall_time) = (block.progress[lane], stall_time(&spec.rules));
        match state.presence {
            Presence::Gone => {}
            Presence::Parked => state.deadline.time = time + stall_time,
            Presence::OnTrack if progress >= state.deadline.progress => {
                state.deadline = deadline_after(&spec.rules, progress, time);
            }
            Presence::OnTrack if time > state.deadline.time && state.retiring.is_none() => {
                let detail = format!("made no progress for {stall_time} s");
                self.give_up(car, Reason::Stalled, Some(detail));
            }
            Presence::OnTrack => {}
        }
    }

    /// Takes out a car that cannot go on. One that has taken the flag has still finished.
    pub(super) fn give_up(&mut self, car: usize, reason: Reason, detail: Option<String>) {
        match self.cars[car].finished {
            true => self.stop(car),
            false => self.withdraw(car, reason, detail),
        }
    }

    pub(super) fn withdraw(&mut self, car: usize, reason: Reason, detail: Option<String>) {
        self.cars[car].retirement = Some((reason, detail));
        self.events.push(Event::Retired { car, reason });
        self.settle(car);
        self.stop(car);
    }

    fn stop(&mut self, car: usize) {
        if !self.is_over_for(car) {
            let CarMut { block, lane, .. } = self.car_mut(car);
            (block.vx[lane], block.vy[lane], block.speed[lane]) = (0.0, 0.0, 0.0);
        }
        self.set_presence(car, Presence::Gone);
    }

    /// Counts a car as finished or retired, but only once.
    fn settle(&mut self, car: usize) {
        let state = &mut self.cars[car];
        let sub_race = &mut self.sub_races[state.sub_race];
        if !std::mem::replace(&mut state.settled, true) {
            sub_race.unsettled = sub_race.unsettled.saturating_sub(1);
            self.next_checkpoint = 0;
        }
    }

    /// Times this tick's crossings, in the order in which they happened.
    pub(super) fn time_crossings(&mut self) {
        self.crossings.sort_unstable_by(|a, b| a.time.total_cmp(&b.time).then(a.car.cmp(&b.car)));
        for index in 0..self.crossings.len() {
            let Crossing { car, time, .. } = self.crossings[index];
            let (state, race_laps) = (&mut self.cars[car], self.spec.rules.laps as i32);
            let (sub_race, laps) = (&mut self.sub_races[state.sub_race], state.timing.laps);
            if laps > race_laps {
                // The winner has driven a whole extra lap, so the race stops waiting for the others.
                (sub_race.unsettled, sub_race.closing_ticks, self.next_checkpoint) = (0, 1, 0);
            }
            // TORCS times the first lap from the grid.
            let is_timed = laps > 0 || self.spec.rules.rulebook == Rulebook::Rars;
            if !state.finished && is_timed {
                if let Some(time) = state.timing.record_crossing(time) {
                    state.timing.laps_led += u32::from(state.position == 0);
                    self.events.push(Event::Lap { car, lap: laps as u32, time });
                }
                if laps == race_laps || sub_race.finishers > 0 {
                    self.take_flag(car);
                }
            }
            let CarMut { state, cockpit, .. } = self.car_mut(car);
            let (timing, situation) = (&state.timing, &mut cockpit.situation);
            (situation.new_lap, situation.laps_done, situation.laps_to_go) =
                (1, laps, race_laps - laps);
            (situation.last_lap, situation.best_lap) = (timing.last_lap(), timing.best_lap);
        }
    }

    fn take_flag(&mut self, car: usize) {
        let state = &mut self.cars[car];
        let sub_race = &mut self.sub_races[state.sub_race];
        // It ranks as if it stood on the line, a millimetre behind those that got there before it.
        self.standings.as_flattened_mut()[car] = f64::from(state.timing.laps)
            * self.spec.track.length
            - 1e-3 * f64::from(sub_race.finishers);
        state.finished = true;
        sub_race.finishers += 1;
        let CarMut { state, block, lane, .. } = self.car_mut(car);
        set_bit(&mut block.needs_slow_path, lane, state.presence != Presence::Gone);
        self.events.push(Event::Finished { car });
        self.settle(car);
    }

    /// Shows the drivers what RARS works out in the tick after a crossing.
    pub(super) fn follow_up_crossings(&mut self) {
        for index in 0..self.crossings.len() {
            let Crossing { car, fuel, .. } = self.crossings[index];
            let leader = &self.cars[if self.ring.is_some() { self.order[0] } else { car }].timing;
            let (leader_laps, leader_crossed_at) = (leader.laps, leader.crossed_at);
            let CarMut { state, cockpit, spec, .. } = self.car_mut(car);
            let (timing, situation) = (&mut state.timing, &mut cockpit.situation);
            timing.record_fuel(fuel, spec.track.length);
            (situation.new_lap, situation.start_time, situation.fuel_mileage) =
                (0, timing.started_at, timing.fuel_mileage);
            situation.behind_leader = match timing.laps - leader_laps {
                0 => timing.crossed_at - leader_crossed_at,
                laps => laps.into(),
            };
        }
        self.crossings.clear();
    }
}
