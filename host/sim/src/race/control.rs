//! The second stage of a tick: checking the drivers' replies, and overriding them for a car that is
//! pitting, retiring or past the flag.

use super::Race;
use super::car::Presence;
use crate::block::pair;
use crate::lanes::LANES;
use crate::pit_stop::{Order, PitStop, Service, Steering};
use crate::plane::moved;
use crate::point_mass::{MAX_DAMAGE, limit_alpha};
use crate::{Event, Reason};
use race_api::Controls;
use race_api::abi::GESTURE_NO_WAY;
use race_api::units::{FOOT, POUND_OF_FUEL};

/// How long the host tries to steer a retiring car off the road before it is lifted away, s.
const RETIRING_TIME: f64 = 20.0;

impl Race {
    #[inline(always)]
    pub(super) fn control(&mut self) {
        for index in 0..self.blocks.len() {
            let first = index * LANES;
            let (block, mut unusual) = (&mut self.blocks[index], 0);
            for (lane, (car, reply)) in
                (0..LANES).zip(self.cars[first..].iter().zip(&self.controls[first..]))
            {
                let asks_more = reply.request_pit
                    | reply.gesture
                    | reply.range_finders
                    | (reply.side_vision & !u32::from(car.side_vision));
                let healthy = block.damage[lane] <= MAX_DAMAGE && block.fuel[lane] > 0.0;
                if car.needs_host
                    || asks_more != 0
                    || !healthy
                    || !(reply.alpha + reply.vc).is_finite()
                {
                    unusual |= 1 << lane;
                } else {
                    block.steered[lane] = limit_alpha(reply.alpha, block.steered[lane]);
                    (block.alpha[lane], block.vc[lane]) = (block.steered[lane], reply.vc);
                }
            }
            for lane in super::observe::lanes_of(unusual) {
                self.control_closely(first + lane);
            }
        }
        if self.spec.rules.boost || self.spec.rules.rubber_band {
            self.tune_engines();
        }
    }

    /// Does all that a reply can call for. It must agree with the quick way above where that applies.
    #[inline(never)]
    fn control_closely(&mut self, car: usize) {
        let reply = match self.cars[car].presence {
            Presence::OnTrack => self.controls[car],
            Presence::Parked => Controls::NONE,
            Presence::Gone => return,
        };
        let starting = self.tick_of(car) == 0;
        if let Some((name, value)) = self.not_finite(&reply, starting) {
            return self.withdraw(car, Reason::BadOutput, Some(format!("`{name}` is {value}")));
        }
        self.note_requests(car, &reply, starting);

        let (block, lane) = (&mut self.blocks[car / LANES], car % LANES);
        if !self.has_engines {
            block.steered[lane] = limit_alpha(reply.alpha, block.steered[lane]);
            let cooling_down = self.cars[car].finished && block.speed[lane] > 80.0 * FOOT;
            let vc = if cooling_down { 0.95 * block.speed[lane] } else { reply.vc };
            (block.alpha[lane], block.vc[lane]) = (block.steered[lane], vc);
        }
        let steering =
            if self.is_retiring(car) { self.steer_off(car) } else { self.serve_pit_stop(car) };
        self.cockpits[car].situation.pit_phase = self.cars[car].pit_phase();
        if let Some(engine) = &mut self.cars[car].engine {
            engine.steering = steering;
        } else if let Some(Steering { alpha, vc }) = steering {
            let block = &mut self.blocks[car / LANES];
            (block.alpha[lane], block.vc[lane]) = (alpha, vc);
        }
        let state = &mut self.cars[car];
        state.needs_host = state.presence != Presence::OnTrack
            || state.engine.is_some()
            || state.finished
            || state.pit_stop.is_some()
            || state.gesture != 0;
    }

    /// A value that the race would use and that is NaN or infinite, with its name.
    fn not_finite(&self, reply: &Controls, starting: bool) -> Option<(&'static str, f64)> {
        let fuel = if starting || reply.request_pit != 0 { reply.fuel } else { 0.0 };
        let Controls { alpha, vc, throttle, brake, clutch, steer, .. } = *reply;
        let used: &[_] = match self.has_engines {
            true => &[
                ("throttle", throttle),
                ("brake", brake),
                ("clutch", clutch),
                ("steer", steer),
                ("fuel", fuel),
            ],
            false => &[("alpha", alpha), ("vc", vc), ("fuel", fuel)],
        };
        used.iter().copied().find(|(_, value)| !value.is_finite())
    }

    fn note_requests(&mut self, car: usize, reply: &Controls, starting: bool) {
        let (state, block, lane) =
            (&mut self.cars[car], &mut self.blocks[car / LANES], car % LANES);
        state.side_vision |= reply.side_vision != 0;
        state.range_finders |= reply.range_finders != 0;
        self.has_extras |= state.range_finders;
        let gesture = if reply.gesture <= GESTURE_NO_WAY { reply.gesture } else { 0 };
        if std::mem::replace(&mut state.gesture, gesture) != gesture && gesture != 0 {
            self.events.push(Event::Gesture { car, gesture });
        }
        if starting
            && self.spec.rules.fuel.is_none()
            && (POUND_OF_FUEL..=state.tank).contains(&reply.fuel)
        {
            block.fuel[lane] = reply.fuel;
        }
        let heat = &self.heats[state.heat];
        if reply.request_pit != 0
            && state.pit_stop.is_none()
            && heat.finishers == 0
            && state.place.route == 0
        {
            let service = Service {
                repair: f64::from(reply.repair).min(block.damage[lane]),
                refuel: reply.fuel.min(state.tank - block.fuel[lane]).max(0.0),
            };
            let box_share = (car - heat.cars.start) as f64 / heat.cars.len() as f64;
            state.pit_stop = PitStop::begin(&self.spec.track, block, lane, box_share, service);
        }
    }

    fn is_retiring(&mut self, car: usize) -> bool {
        let (block, lane) = self.lane(car);
        let faults = [
            (block.damage[lane] > MAX_DAMAGE, Reason::Damage),
            (block.fuel[lane] <= 0.0, Reason::Fuel),
            (self.cars[car].engine.as_ref().is_some_and(|engine| engine.dead), Reason::Engine),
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
        let (block, lane) = (&mut self.blocks[car / LANES], car % LANES);
        let (to_left, to_right, speed) =
            (block.to_left[lane], block.to_right[lane], block.speed[lane]);
        if to_left < 0.0 || to_right < 0.0 || time > since + RETIRING_TIME {
            // It rolls on a little, unless that could take it through a wall.
            let roll = if self.spec.track.walls().is_empty() { 16.0 * FOOT } else { 0.0 };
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
        let time = self.time_of(car);
        let (block, lane) = (&mut self.blocks[car / LANES], car % LANES);
        let order = self.cars[car].pit_stop.as_mut()?.order(block, lane, time, self.tick_length);
        let mut steering = None;
        match order {
            Order::Steer(controls) => {
                // The pit lane is grass that neither slows nor damages.
                block.rough[lane] = 0.0;
                steering = Some(controls);
                if self.cars[car].presence == Presence::Parked {
                    self.set_presence(car, Presence::OnTrack);
                }
            }
            Order::Park => {
                self.cars[car].pit_stops += 1;
                self.set_presence(car, Presence::Parked);
                self.events.push(Event::PitStop { car });
            }
            Order::Wait => {}
            Order::HandBack => self.cars[car].pit_stop = None,
        }
        steering
    }
}
