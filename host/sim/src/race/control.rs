//! The second stage of a tick: checking the drivers' replies, and overriding them for a car that is
//! pitting, retiring or past the flag.

use super::Race;
use super::car::Presence;
use crate::block::{Block, pair, set_bit};
use crate::lanes::{LANES, Lane, Width, for_each_width, lanes_of};
use crate::pit_stop::{Order, PitStop, Service, Steering, safe_speed};
use crate::plane::moved;
use crate::point_mass::{MAX_DAMAGE, accept};
use crate::{Event, Reason};
use race_api::Controls;
use race_api::abi::GESTURE_NO_WAY;
use race_api::math::Mask;
use race_api::units::{FOOT, POUND_OF_FUEL};

/// How long the host tries to steer a retiring car off the road before it is lifted away, s.
const RETIRING_TIME: f64 = 20.0;

/// Hands point-mass cars their drivers' replies, and returns a bit for each that needs more.
#[inline(always)]
fn pass_on<W: Width>(w: W, block: &mut Block, replies: &[Controls; LANES]) -> u32 {
    let mut requests = 0;
    for lane in w.lanes() {
        let reply = &replies[lane];
        (block.alpha[lane], block.vc[lane]) = (reply.alpha, reply.vc);
        block.side_vision[lane] |= reply.side_vision;
        requests |= reply.request_pit | reply.gesture | reply.range_finders;
    }
    let in_trouble = accept(w, block).bits();
    // A closer look changes nothing for a car that needs none, so a request gets its neighbours one too.
    (if requests == 0 { in_trouble } else { (1 << w.lanes().len()) - 1 }) << w.lanes().start
}

impl Race {
    #[inline(always)]
    pub(super) fn control<W: Width>(&mut self, whole: Option<W>) {
        for index in 0..self.blocks.len() {
            let block = &mut self.blocks[index];
            let (replies, mut unusual) = (&self.controls[index], block.hosted);
            if !self.has_engines {
                for_each_width!(whole, block.active, |w| unusual |= pass_on(w, block, replies));
            }
            for lane in lanes_of(unusual) {
                self.control_closely(index * LANES + lane);
            }
        }
        if self.spec.rules.boost || self.spec.rules.rubber_band {
            self.tune_engines();
        }
    }

    /// Does all else that a reply, or the state of its car, can call for.
    #[inline(never)]
    fn control_closely(&mut self, car: usize) {
        let (block, lane) = (&mut self.blocks[car / LANES], car % LANES);
        let reply = &mut self.controls[car / LANES][lane];
        if self.cars[car].presence == Presence::Parked {
            (*reply, block.alpha[lane], block.vc[lane]) = (Controls::NONE, 0.0, 0.0);
            accept(Lane(lane), block);
        }
        let reply = *reply;
        block.side_vision[lane] |= reply.side_vision;
        if self.cars[car].finished && block.speed[lane] > 80.0 * FOOT {
            block.vc[lane] = 0.95 * block.speed[lane];
        }
        let starting = self.tick_of(car) == 0;
        if let Some((name, value)) = self.not_finite(&reply, starting) {
            return self.withdraw(car, Reason::BadOutput, Some(format!("`{name}` is {value}")));
        }
        self.note_requests(car, &reply, starting);

        let steering =
            if self.is_retiring(car) { self.steer_off(car) } else { self.serve_pit_stop(car) };
        let (state, block) = (&mut self.cars[car], &mut self.blocks[car / LANES]);
        self.cockpits[car / LANES][car % LANES].situation.pit_phase = state.pit_phase();
        if let Some(engine) = &mut state.engine {
            engine.steering = steering;
        } else if let Some(Steering { alpha, vc }) = steering {
            (block.alpha[lane], block.vc[lane]) = (alpha, vc);
        }
        let goes_on = state.engine.is_some()
            || state.finished
            || state.pit_stop.is_some()
            || state.gesture != 0;
        set_bit(&mut block.hosted, lane, goes_on && state.presence != Presence::Gone);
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
            Order::Steer(mut controls) => {
                let safe =
                    safe_speed(&self.spec.track, self.cars[car].place.segment, block.along[lane]);
                controls.vc = controls.vc.min(safe.max(block.speed[lane] - 1.0));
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
