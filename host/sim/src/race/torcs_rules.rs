//! What TORCS's rules do in place of RARS's: they hold the cars in the countdown, time laps to the
//! step, and let a car that is out roll to a stop.

use super::Race;
use super::car::Car;
use super::clock::{Clock, STEP};
use crate::lanes::LANES;
use crate::{Reason, Rulebook};
use race_api::Controls;

/// A car with more damage than this is out.
pub(super) const MAX_DAMAGE: f64 = 10_000.0;
/// A lap may last `LAP_ALLOWANCE` seconds longer than it takes at `SLOWEST_LAP_SPEED` m/s.
const LAP_ALLOWANCE: f64 = 84.5;
const SLOWEST_LAP_SPEED: f64 = 10.0;
/// A car that is out is lifted off the track below this speed, m/s.
const LIFTING_SPEED: f64 = 1.0;
/// The brake and the steering of a car that is broken or too slow.
const PULLING_OVER: f64 = 0.1;
/// After the flag: the most throttle, and the least brake above a speed in m/s.
const FLAG_THROTTLE: f64 = 0.2;
const FLAG_BRAKE: f64 = 0.05;
const FLAG_SPEED: f64 = 30.0;

/// The time of the step in which a car crossed the line, `since` seconds before the time `now`.
pub(super) fn step_of_crossing(now: f64, since: f64) -> f64 {
    now - STEP * (since / STEP).ceil().max(1.0)
}

impl Race {
    #[inline(always)]
    pub(super) fn has_torcs_rules(&self) -> bool {
        self.spec.rules.rulebook == Rulebook::Torcs
    }

    /// Prepares the cars' move: plans the tick, and swaps the drivers' replies for the controls that
    /// the rules leave them.
    #[inline(never)]
    pub(super) fn overrule_controls(&mut self) {
        for car in 0..self.cars.len() {
            self.overruled_controls[car / LANES][car % LANES] = self.overruled(car);
            let state = &mut self.cars[car];
            state.fuel_before_tick = self.blocks[car / LANES].fuel[car % LANES];
            if let Some(clock) = &self.sub_races[state.sub_race].clock {
                state.plan = clock.plan;
            }
        }
        std::mem::swap(&mut self.controls, &mut self.overruled_controls);
    }

    /// Puts the replies back after the move, and the fuel too if none is to be burnt.
    #[inline(never)]
    pub(super) fn end_overruling(&mut self) {
        std::mem::swap(&mut self.controls, &mut self.overruled_controls);
        if self.spec.rules.no_fuel {
            for (car, state) in self.cars.iter().enumerate() {
                self.blocks[car / LANES].fuel[car % LANES] = state.fuel_before_tick;
            }
        }
    }

    /// Moves the clock of each race that is still running on to its next tick.
    #[inline(never)]
    pub(super) fn advance_clocks(&mut self) {
        let running = self.sub_races.iter_mut().filter(|sub_race| !sub_race.is_over());
        running.filter_map(|sub_race| sub_race.clock.as_mut()).for_each(Clock::advance);
    }

    fn overruled(&self, car: usize) -> Controls {
        let (state, (block, lane)) = (&self.cars[car], self.lane(car));
        let (mut controls, time) = (*self.controls(car), self.time_of(car));
        // TORCS calls no driver at the start itself, so the countdown's neutral lasts one tick more.
        if time <= 0.0 {
            controls.gear = 0;
        }
        if time < 0.0 {
            controls.brake = 1.0;
        }
        if state.retiring.is_some() {
            (controls.gear, controls.throttle) = (0, 0.0);
            if self.is_broken(car) || self.is_too_slow(car) {
                controls.brake = PULLING_OVER;
                controls.steer = PULLING_OVER.copysign(block.offset[lane]);
            }
        } else if state.finished {
            controls.throttle = controls.throttle.min(FLAG_THROTTLE);
            if block.speed[lane] > FLAG_SPEED {
                controls.brake = controls.brake.max(FLAG_BRAKE);
            }
        }
        controls
    }

    pub(super) fn is_broken(&self, car: usize) -> bool {
        let (block, lane) = self.lane(car);
        block.damage[lane] > MAX_DAMAGE && !self.spec.rules.no_damage
    }

    /// The longest that a lap may last, s.
    fn lap_limit(&self) -> f64 {
        LAP_ALLOWANCE + self.spec.track.length / SLOWEST_LAP_SPEED
    }

    pub(super) fn is_too_slow(&self, car: usize) -> bool {
        let lap_time = self.time_of(car) - self.cars[car].timing.crossed_at;
        lap_time > self.lap_limit() && !self.spec.rules.no_lap_limit
    }

    /// Retires a car that is out, once it has all but stopped.
    pub(super) fn lift_off_when_slow(&mut self, car: usize) {
        let (Car { retiring, .. }, (block, lane)) = (&self.cars[car], self.lane(car));
        if let Some((reason, _)) = *retiring
            && block.speed[lane] < LIFTING_SPEED
        {
            let detail = (reason == Reason::Stalled)
                .then(|| format!("its lap lasted more than {:.1} s", self.lap_limit()));
            self.give_up(car, reason, detail);
        }
    }
}
