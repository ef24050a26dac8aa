//! The second stage of a tick: checking the drivers' replies, and overriding them for a car that is
//! pitting, retiring or past the flag.

use super::Race;
use super::car::{CarMut, Presence};
use crate::block::{pair, set_bit};
use crate::lanes::Width;
use crate::pit_stop::{self, Order, PitStop, Service, Steering, safe_speed};
use crate::plane::moved;
use crate::point_mass::MAX_DAMAGE;
use crate::{Event, Reason};
use race_api::Controls;
use race_api::abi::{GESTURE_NO_WAY, GESTURE_NONE};
use race_api::units::{FOOT, POUND_OF_FUEL};

/// How long the host tries to steer a retiring car off the road before it just removes it, s.
const RETIRING_TIME: f64 = 20.0;

/// An unknown gesture counts as none.
fn accepted_gesture(reply: &Controls) -> u32 {
    if reply.gesture <= GESTURE_NO_WAY { reply.gesture } else { GESTURE_NONE }
}

impl Race {
    /// A driver's reply in this tick, as the race takes it. Giving this to the car in place of
    /// [`Race::controls`] leads to the same race, so it is what a replay stores.
    ///
    /// An engine car's pedals and steering are limited and rounded to single precision. An unknown
    /// gesture is dropped, and so is a request for a pit stop where it can have no effect. A value
    /// that is not finite is kept, because it retires the car.
    pub fn accepted_controls(&self, car: usize) -> Controls {
        let (reply, (block, lane)) = (self.controls(car), self.lane(car));
        let can_stop = || {
            self.cars[car].pit_stop.is_none()
                && pit_stop::is_near_entry(&self.spec.track, block.distance[lane])
        };
        let request_counts = reply.request_pit != 0 && (!reply.fuel.is_finite() || can_stop());
        Controls {
            request_pit: request_counts.into(),
            gesture: accepted_gesture(reply),
            ..self.model().accept(reply)
        }
    }

    #[inline(always)]
    pub(super) fn control<W: Width>(&mut self, whole: Option<W>) {
        self.accept_controls(whole);
        if self.spec.rules.boost || self.spec.rules.rubber_band {
            self.set_power_factors();
        }
    }

    /// Does for one car what the fast path leaves out: it checks the reply, takes its requests, and
    /// lets the host steer a car that is pitting or retiring.
    #[inline(never)]
    pub(super) fn control_slow_path(&mut self, car: usize) {
        let CarMut { state, block, lane, reply, model_state, .. } = self.car_mut(car);
        if state.presence == Presence::Parked {
            *reply = Controls::NONE;
            model_state.hold_parked(block, lane);
        }
        let reply = *reply;
        block.side_vision[lane] |= reply.side_vision;
        if state.finished {
            model_state.slow_after_flag(block, lane);
        }
        let starting = self.tick_of(car) == 0;
        if let Some((name, value)) = self.non_finite_value(&reply, starting) {
            let detail = format!("in tick {}: `{name}` is {value}", self.tick_of(car));
            return self.withdraw(car, Reason::BadOutput, Some(detail));
        }
        self.take_requests(car, &reply, starting);

        let is_retiring = self.is_retiring(car);
        let steering = if is_retiring && self.has_torcs_rules() {
            self.lift_off_when_slow(car);
            None
        } else if is_retiring {
            self.steer_off(car)
        } else if self.cars[car].pit_stop.is_some() {
            self.serve_pit_stop(car)
        } else {
            None
        };
        let CarMut { state, block, lane, cockpit, model_state, .. } = self.car_mut(car);
        cockpit.situation.pit_phase = state.pit_phase();
        if let Some(steering) = steering {
            model_state.override_controls(car, block, lane, steering);
        }
        let stays_on_slow_path = state.retiring.is_some()
            || state.finished
            || state.pit_stop.is_some()
            || state.gesture != GESTURE_NONE;
        set_bit(
            &mut block.needs_slow_path,
            lane,
            stays_on_slow_path && state.presence != Presence::Gone,
        );
    }

    /// The name and the value of something in a reply that the race would use, but is not finite.
    fn non_finite_value(&self, reply: &Controls, starting: bool) -> Option<(&'static str, f64)> {
        let uses_fuel = starting || reply.request_pit != 0;
        let bad_fuel = (uses_fuel && !reply.fuel.is_finite()).then_some(("fuel", reply.fuel));
        self.model().non_finite_control(reply).or(bad_fuel)
    }

    /// Acts on a reply's range finders, gesture, starting fuel and request for a pit stop.
    fn take_requests(&mut self, car: usize, reply: &Controls, starting: bool) {
        if reply.range_finders != 0 {
            (self.cars[car].range_finders, self.has_extras) = (true, true);
        }
        let gesture = accepted_gesture(reply);
        let last_gesture = std::mem::replace(&mut self.cars[car].gesture, gesture);
        if gesture != last_gesture && gesture != GESTURE_NONE {
            self.events.push(Event::Gesture { car, gesture });
        }
        if starting && self.spec.rules.fuel.is_none() {
            let CarMut { state, block, lane, .. } = self.car_mut(car);
            if (POUND_OF_FUEL..=state.tank).contains(&reply.fuel) {
                block.fuel[lane] = reply.fuel;
            }
        }
        if reply.request_pit != 0 {
            self.request_pit_stop(car, reply);
        }
    }

    fn request_pit_stop(&mut self, car: usize, reply: &Controls) {
        let (state, (block, lane)) = (&self.cars[car], self.lane(car));
        let sub_race = &self.sub_races[state.sub_race];
        if state.pit_stop.is_some() || sub_race.finishers > 0 || state.place.route != 0 {
            return;
        }
        let service = Service {
            repair: f64::from(reply.repair).min(block.damage[lane]),
            refuel: reply.fuel.min(state.tank - block.fuel[lane]).max(0.0),
            tyre_time: self.spec.rules.tyre_change_time(),
        };
        let box_share = (car - sub_race.cars.start) as f64 / sub_race.cars.len() as f64;
        self.cars[car].pit_stop = PitStop::begin(&self.spec.track, block, lane, box_share, service);
    }

    /// Whether a car cannot race on. The first time that it cannot, this notes why and since when.
    fn is_retiring(&mut self, car: usize) -> bool {
        let (block, lane) = self.lane(car);
        let (is_broken, is_too_slow) = match self.has_torcs_rules() {
            true => (self.is_broken(car), self.is_too_slow(car)),
            false => (block.damage[lane] > MAX_DAMAGE, false),
        };
        let faults = [
            (is_broken, Reason::Damage),
            (block.fuel[lane] <= 0.0, Reason::Fuel),
            (self.model_state.is_engine_dead(car), Reason::Engine),
            (is_too_slow, Reason::Stalled),
        ];
        let Some((_, reason)) = faults.into_iter().find(|(found, _)| *found) else {
            return self.cars[car].retiring.is_some();
        };
        let time = self.time_of(car);
        self.cars[car].retiring.get_or_insert((reason, time));
        self.cars[car].pit_stop = None;
        true
    }

    /// Steers a broken car off the road to the right, and retires it there.
    fn steer_off(&mut self, car: usize) -> Option<Steering> {
        let ((reason, since), time) = (self.cars[car].retiring?, self.time_of(car));
        let CarMut { block, lane, spec, .. } = self.car_mut(car);
        let (to_left, to_right, speed) =
            (block.to_left[lane], block.to_right[lane], block.speed[lane]);
        if to_left < 0.0 || to_right < 0.0 || time > since + RETIRING_TIME {
            // It rolls on a little, unless that could take it through a wall.
            let roll = if spec.track.walls().is_empty() { 16.0 * FOOT } else { 0.0 };
            [block.x[lane], block.y[lane]] =
                moved(block.position(lane), pair(&block.travel, lane), roll);
            self.give_up(car, reason, None);
            return None;
        }
        let width = to_left + to_right;
        Some(match speed > 36.0 * FOOT {
            true => Steering::across(
                block,
                lane,
                0.2 * (10.0 * FOOT - to_right) / width,
                speed - 2.0 * FOOT,
            ),
            false => {
                Steering::across(block, lane, 0.8 * (-30.0 * FOOT - to_right) / width, 35.0 * FOOT)
            }
        })
    }

    fn serve_pit_stop(&mut self, car: usize) -> Option<Steering> {
        let (time, tick_length) = (self.time_of(car), self.tick_length);
        let CarMut { state, block, lane, spec, .. } = self.car_mut(car);
        let order = state.pit_stop.as_mut()?.order(block, lane, time, tick_length);
        let mut steering = None;
        match order {
            Order::Steer(mut controls) => {
                let safe = safe_speed(&spec.track, state.place.segment, block.along[lane]);
                controls.vc = controls.vc.min(safe.max(block.speed[lane] - 1.0));
                // The pit lane lies off the road, but must neither slow nor damage the car.
                block.rough[lane] = 0.0;
                steering = Some(controls);
                if state.presence == Presence::Parked {
                    self.model_state.renew_tyres(car);
                    self.set_presence(car, Presence::OnTrack);
                }
            }
            Order::Park => {
                state.pit_stops += 1;
                self.set_presence(car, Presence::Parked);
                self.events.push(Event::PitStop { car });
            }
            Order::Wait => {}
            Order::HandBack => state.pit_stop = None,
        }
        steering
    }
}
