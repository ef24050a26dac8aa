//! The last stage of a tick: the clock, the order, and who has finished or retired.

use super::Race;
use super::car::Presence;
use crate::block::set_bit;
use crate::digest::Digest;
use crate::lanes::LANES;
use crate::point_mass::Noise;
use crate::{Event, Reason};
use std::ops::Range;

/// The race ends in this tick of those in which every car has finished or retired.
const CLOSING_TICKS: u32 = 51;
/// Ticks between the looks at every car that feed the hash and find the stalled.
const CHECKPOINT: u64 = 32;
/// A car is retired unless it gains `STALL_DISTANCE` metres every `STALL_TIME` seconds.
const STALL_DISTANCE: f64 = 10.0;
const STALL_TIME: f64 = 30.0;

/// The progress that a car must reach next, and by when.
pub(super) fn deadline_after(progress: f64, time: f64) -> (f64, f64) {
    (progress + STALL_DISTANCE, time + STALL_TIME)
}

/// Cars that race each other, with their clock.
#[derive(Clone, Debug)]
pub(super) struct Heat {
    pub cars: Range<usize>,
    pub seed: u64,
    /// The steps of the whole race at which it began and, once it has, ended.
    first_step: u64,
    last_step: Option<u64>,
    pub noise: Noise,
    pub digest: Digest,
    pub finishers: u32,

    /// Cars that have neither finished nor retired.
    unsettled: usize,
    /// Ticks still to run once there are none.
    closing_ticks: u32,
}

impl Heat {
    pub fn new(cars: Range<usize>, seed: u64, first_step: u64) -> Heat {
        Heat {
            unsettled: cars.len(),
            cars,
            seed,
            first_step,
            last_step: None,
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
    pub(super) fn score(&mut self) {
        if self.ring.is_some() {
            self.rank();
        }
        self.steps += 1;
        if self.steps >= self.next_review {
            self.review();
        }
    }

    /// Sorts the cars by their standing. Ties keep their order.
    #[inline(always)]
    fn rank(&mut self) {
        let (mut ahead, mut sorted) = (f64::INFINITY, true);
        for &index in &self.order {
            let car = &mut self.cars[index];
            if !car.finished {
                car.standing = self.blocks[index / LANES].progress[index % LANES];
            }
            sorted &= car.standing <= ahead;
            ahead = car.standing;
        }
        if !sorted {
            self.reorder();
        }
    }

    fn reorder(&mut self) {
        for next in 1..self.order.len() {
            let mut place = next;
            while place > 0
                && self.cars[self.order[place]].standing > self.cars[self.order[place - 1]].standing
            {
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

    /// Takes the checkpoints that are due, and ends the heats whose time has come.
    #[inline(never)]
    fn review(&mut self) {
        let mut wait = CHECKPOINT;
        for index in 0..self.heats.len() {
            let heat = &self.heats[index];
            let (cars, tick) = (heat.cars.clone(), heat.tick(self.steps));
            if heat.is_over() {
                continue;
            }
            if heat.unsettled == 0 {
                self.close(index);
            }
            if tick.is_multiple_of(CHECKPOINT) {
                for car in cars {
                    self.heats[index].digest = self.digest_motion(self.heats[index].digest, car);
                    self.check_stall(car, tick as f64 * self.tick_length);
                }
            }
            wait = if self.heats[index].unsettled == 0 {
                1
            } else {
                wait.min(CHECKPOINT - tick % CHECKPOINT)
            };
        }
        self.next_review = self.steps + wait;
    }

    fn close(&mut self, index: usize) {
        let heat = &mut self.heats[index];
        heat.closing_ticks -= 1;
        if heat.closing_ticks == 0 {
            heat.last_step = Some(self.steps);
            self.heats_running -= 1;
            heat.cars.clone().for_each(|car| self.set_presence(car, Presence::Gone));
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
        let progress = self.blocks[car / LANES].progress[car % LANES];
        let state = &mut self.cars[car];
        if state.presence == Presence::Gone {
        } else if state.presence == Presence::Parked {
            state.deadline.1 = time + STALL_TIME;
        } else if progress >= state.deadline.0 {
            state.deadline = deadline_after(progress, time);
        } else if time > state.deadline.1 && state.retiring.is_none() {
            self.give_up(
                car,
                Reason::Stalled,
                Some(format!("made no progress for {STALL_TIME} s")),
            );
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
            let (block, lane) = (&mut self.blocks[car / LANES], car % LANES);
            (block.vx[lane], block.vy[lane], block.speed[lane]) = (0.0, 0.0, 0.0);
        }

        self.set_presence(car, Presence::Gone);
    }

    /// Counts a car as finished or retired, but only once.
    fn settle(&mut self, car: usize) {
        let state = &mut self.cars[car];
        let heat = &mut self.heats[state.heat];
        if !std::mem::replace(&mut state.settled, true) {
            heat.unsettled = heat.unsettled.saturating_sub(1);
            self.next_review = 0;
        }
    }

    /// Times this tick's crossings, in the order in which they happened.
    pub(super) fn time_crossings(&mut self) {
        self.crossings.sort_unstable_by(|a, b| a.time.total_cmp(&b.time).then(a.car.cmp(&b.car)));
        for index in 0..self.crossings.len() {
            let Crossing { car, time, .. } = self.crossings[index];
            let (state, race_laps) = (&mut self.cars[car], self.spec.rules.laps as i32);
            let (heat, laps) = (&mut self.heats[state.heat], state.timing.laps);
            if laps > race_laps {
                // Those still out have had a lap of the winner's to get home.
                (heat.unsettled, heat.closing_ticks, self.next_review) = (0, 1, 0);
            }
            if !state.finished {
                if let Some(time) = state.timing.clock(time) {
                    state.timing.laps_led += u32::from(state.position == 0);
                    self.events.push(Event::Lap { car, lap: laps as u32, time });
                }
                if laps == race_laps || heat.finishers > 0 {
                    self.flag(car);
                }
            }
            let (timing, situation) =
                (&self.cars[car].timing, &mut self.cockpits[car / LANES][car % LANES].situation);
            (situation.new_lap, situation.laps_done, situation.laps_to_go) =
                (1, laps, race_laps - laps);
            (situation.last_lap, situation.best_lap) = (timing.last_lap(), timing.best_lap);
        }
    }

    fn flag(&mut self, car: usize) {
        let state = &mut self.cars[car];
        let heat = &mut self.heats[state.heat];
        // It ranks as if it stood on the line, a hair behind those that got there before it.
        state.standing = f64::from(state.timing.laps) * self.spec.track.length
            - 1e-3 * f64::from(heat.finishers);
        state.finished = true;
        set_bit(
            &mut self.blocks[car / LANES].hosted,
            car % LANES,
            state.presence != Presence::Gone,
        );
        heat.finishers += 1;
        self.events.push(Event::Finished { car });
        self.settle(car);
    }

    /// Shows the drivers what RARS works out in the tick after a crossing.
    pub(super) fn follow_up_crossings(&mut self) {
        for Crossing { car, fuel, .. } in self.crossings.drain(..) {
            let leader = &self.cars[if self.ring.is_some() { self.order[0] } else { car }].timing;
            let (leader_laps, leader_crossed_at) = (leader.laps, leader.crossed_at);
            let (timing, situation) = (
                &mut self.cars[car].timing,
                &mut self.cockpits[car / LANES][car % LANES].situation,
            );
            timing.gauge(fuel, self.spec.track.length);
            (situation.new_lap, situation.start_time, situation.fuel_mileage) =
                (0, timing.started_at, timing.fuel_mileage);
            situation.behind_leader = match timing.laps - leader_laps {
                0 => timing.crossed_at - leader_crossed_at,
                laps => laps.into(),
            };
        }
    }
}
