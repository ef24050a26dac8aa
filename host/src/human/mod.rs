//! The driver `human`: a person steers, and works the pedals too if they like.

mod cruise;
mod rescue;
#[cfg(test)]
mod tests;

use race_api::math::{atan2, hypot, sin_cos};
use race_api::{Car, Controls, Situation};
use race_kit::line::{Demand, Envelope, Ground, Tread};
use race_sim::{Model, Race};
use race_viewer::HumanInput;
use rescue::Rescue;

/// The name of a person's car, in `-d` and in a result.
pub const NAME: &str = "human";

/// How fast a key turns the wheel away from the centre, in full locks a second.
const WHEEL_TURN_RATE: f64 = 2.5;
/// How fast the wheel comes back towards the centre, in full locks a second.
const WHEEL_RETURN_RATE: f64 = 6.0;
/// The point mass's tightest turn, m.
const TURNING_RADIUS: f64 = 7.0;
/// The share of its grip with which it turns on the spot. It faces wherever it moves, so it cannot
/// back away from an obstacle.
const PIVOTING: f64 = 0.4;
/// Below this speed the point mass pulls away by spinning its wheels, m/s.
const PULLING_AWAY_SPEED: f64 = 6.0;
/// How much faster than the ground their tread then moves at full throttle, m/s.
const PULLING_AWAY_SLIP: f64 = 3.0;
/// The slip angle that full steering gives an engine car's front tyres at speed, rad.
const FRONT_SLIP: f64 = 0.03;
/// The share of a slide that the steering catches by itself.
const COUNTERSTEER: f64 = 0.6;
/// Below this speed the brake engages reverse, m/s.
const STANDSTILL_SPEED: f64 = 1.0;
/// The highest speed in reverse, m/s.
const MAX_REVERSE_SPEED: f64 = 5.0;

/// Turns a person's [`HumanInput`] into the controls of either car.
pub struct Human {
    car: Car,
    envelope: Envelope,
    tread: Tread,
    /// From -1 to 1.
    wheel: f64,
    /// The time since the person last steered, s.
    idle: f64,
    reversing: bool,
    rescue: Rescue,
}

impl Human {
    /// The driver of a car.
    pub fn new(race: &Race, index: usize) -> Human {
        let (car, surface) = (race.briefing(index).car, race.spec().rules.surface);
        let (envelope, tread) =
            (Envelope::new(&car, surface), Tread::new(&car, surface, race.tick_length()));
        let rescue = Rescue::default();
        Human { car, envelope, tread, wheel: 0.0, idle: 0.0, reversing: false, rescue }
    }

    /// The controls of the car for this tick. Call it once in each tick in which the car is driven.
    pub fn controls(&mut self, race: &Race, car: usize, input: HumanInput) -> Controls {
        let now = &race.cockpit(car).situation;
        let input = self.rescue.assist(race, car, input);
        self.turn_wheel(input.steer.clamp(-1.0, 1.0), race.tick_length());
        self.idle = if input.steer == 0.0 { self.idle + race.tick_length() } else { 0.0 };
        let brake = input.brake.clamp(0.0, 1.0);
        self.reversing = brake > 0.5 && (self.reversing || now.speed < STANDSTILL_SPEED);
        let pedal = match input.manual {
            _ if brake > 0.0 => -brake,
            true => input.throttle.clamp(0.0, 1.0),
            false => cruise::pedal(&race.spec().track, &self.envelope, now, self.idle),
        };
        let controls = match race.model() {
            Model::PointMass => self.point_mass(now, pedal),
            Model::Engine | Model::FourWheel => self.engine_car(now, pedal, input),
        };
        Controls {
            boost: input.boost.into(),
            request_pit: input.pit.into(),
            fuel: self.car.tank,
            repair: now.damage as u32,
            ..controls
        }
    }

    fn turn_wheel(&mut self, wanted: f64, tick: f64) {
        let returning = (wanted - self.wheel) * self.wheel < 0.0;
        let most = tick * if returning { WHEEL_RETURN_RATE } else { WHEEL_TURN_RATE };
        self.wheel += (wanted - self.wheel).clamp(-most, most);
    }

    /// The acceleration across the path that full steering asks for at a speed, m/s².
    fn cornering(&self, speed: f64) -> f64 {
        let downforce = (self.car.downforce[0] + self.car.downforce[1]) * speed * speed;
        self.car.grip * (self.car.gravity + downforce / self.car.mass)
    }

    fn point_mass(&self, now: &Situation, pedal: f64) -> Controls {
        let grip = self.cornering(now.speed);
        if now.speed < PULLING_AWAY_SPEED && pedal > 0.0 {
            // The tyres push in the direction of their slip. With less slip the grass would win.
            let (slip, side) = (PULLING_AWAY_SLIP * pedal, PIVOTING * self.wheel);
            let tread = [now.speed + slip * (1.0 - side * side).sqrt(), slip * side];
            return Controls::point_mass(atan2(tread[1], tread[0]), hypot(tread[0], tread[1]));
        }
        let pivoting = PIVOTING * grip * pedal.max(0.0);
        let lateral = self.wheel * grip.min(pivoting.max(now.speed * now.speed / TURNING_RADIUS));
        let forward = match pedal >= 0.0 {
            true => pedal * grip.min(self.car.power / (self.car.mass * now.speed.max(1.0))),
            false => pedal * grip,
        };
        let forward = forward - self.envelope.drag(now.speed);
        // Ask for more than full power, in case boost or the rubber band gives more. The car limits it.
        self.tread.controls(now, Demand { forward, lateral, friction: 1.0 }, 1.5)
    }

    fn engine_car(&self, now: &Situation, pedal: f64, input: HumanInput) -> Controls {
        if self.reversing {
            let throttle = if now.speed < MAX_REVERSE_SPEED { 0.4 } else { 0.0 };
            return Controls { gear: -1, ..Controls::pedals(self.wheel, throttle, 0.0) };
        }
        let (sin, cos) = sin_cos(now.alpha);
        if now.speed * cos < -STANDSTILL_SPEED {
            // It rolls backwards, after reversing or a spin. Either pedal stops it first.
            return Controls::pedals(self.wheel, 0.0, pedal.abs());
        }
        // Full steering is what the tyres can use at this speed, which makes keys good enough.
        let wheelbase = self.car.axle_distance[0] + self.car.axle_distance[1];
        let turn = wheelbase * self.cornering(now.speed) / (now.speed * now.speed).max(1.0);
        let slide = if now.speed > MAX_REVERSE_SPEED { now.alpha.clamp(-1.0, 1.0) } else { 0.0 };
        let angle =
            self.wheel * (turn + FRONT_SLIP).min(self.car.steer_lock) - COUNTERSTEER * slide;
        // In a slow, tight turn `alpha` is large though no tyre slides, so the rear axle is judged.
        let rear_sideways = now.speed * sin + now.yaw_rate * self.car.axle_distance[1];
        let rear_slide = (rear_sideways / now.speed.max(MAX_REVERSE_SPEED)).abs();
        let pedal = self.within_grip(now, pedal, rear_slide);
        let controls = Controls::pedals(angle / self.car.steer_lock, pedal, -pedal);
        match input.gear {
            gear @ 1.. if input.manual => Controls { gear, auto_gearbox: 0, ..controls },
            _ => controls,
        }
    }

    /// Eases a pedal that would spin or lock the wheels: a key is either fully down or up. `slide` is
    /// the size of the rear tyres' slip angle, rad.
    fn within_grip(&self, now: &Situation, pedal: f64, slide: f64) -> f64 {
        let [front, rear] = now.wheel_speed;
        let slip =
            if pedal > 0.0 { front.max(rear) - now.speed } else { now.speed - front.min(rear) };
        let easing = (2.0 - slip / (0.5 + 0.04 * now.speed) - 8.0 * slide).clamp(0.1, 1.0);
        let brakes: f64 =
            (0..2).map(|axle| self.car.brake_torque[axle] / self.car.wheel_radius[axle]).sum();
        let hardest = self.envelope.braking(&Ground::FLAT, now.speed, 0.0) * self.car.mass / brakes;
        easing * pedal * if pedal > 0.0 { 1.0 } else { hardest.min(1.0) }
    }
}
