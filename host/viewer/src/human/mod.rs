//! The driver `human`: a person steers, and works the pedals too if they like.

mod cruise;

use race_api::abi::MODEL_POINT_MASS;
use race_api::{Car, Controls, Situation};
use race_kit::line::{Demand, Envelope, Ground, Tread};
use race_sim::Race;
use serde::Deserialize;

/// How fast a key turns the wheel, and how fast it comes back, in full locks a second.
const WHEEL_RATES: [f64; 2] = [2.5, 6.0];
/// The point mass's tightest turn, m.
const TURNING_RADIUS: f64 = 7.0;
/// The side force with which it turns on the spot, m/s². It faces wherever it moves, so it cannot
/// back away from an obstacle.
const PIVOTING: f64 = 4.0;
/// The slip angle that full steering gives an engine car's front tyres at speed, rad.
const FRONT_SLIP: f64 = 0.03;
/// The share of a slide that the steering catches by itself.
const COUNTERSTEER: f64 = 0.6;
/// Below this speed the brake engages reverse, and reverse goes no faster, m/s.
const REVERSING: [f64; 2] = [1.0, 5.0];

/// What a person is doing with the keys or the gamepad.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Hands {
    /// From -1 to 1, positive to the left. A key gives the whole of it at once.
    pub steer: f64,
    /// From 0 to 1; it counts only with `manual`.
    pub throttle: f64,
    /// From 0 to 1. Held at a standstill, it reverses an engine car.
    pub brake: f64,
    /// Whether they work the throttle themselves.
    pub manual: bool,
    /// With `manual`, the forward gear that they chose; 0 leaves it to the gearbox.
    pub gear: i32,
    /// Whether they spend boost.
    pub boost: bool,
    /// Whether they want to stop for a full tank and repairs.
    pub pit: bool,
}

/// Turns a person's [`Hands`] into the controls of either car.
pub struct Human {
    index: usize,
    car: Car,
    envelope: Envelope,
    tread: Tread,
    /// From -1 to 1.
    wheel: f64,
    reversing: bool,
}

impl Human {
    /// The driver of a car.
    pub fn new(race: &Race, index: usize) -> Human {
        let (car, surface) = (race.briefing(index).car, race.spec().rules.surface);
        let (envelope, tread) =
            (Envelope::new(&car, surface), Tread::new(&car, surface, race.tick_length()));
        Human { index, car, envelope, tread, wheel: 0.0, reversing: false }
    }

    /// Gives the car its controls for this tick.
    pub fn drive(&mut self, race: &mut Race, hands: Hands) {
        if !race.is_driven(self.index) {
            return;
        }
        let now = &race.cockpit(self.index).situation;
        self.turn_wheel(hands.steer.clamp(-1.0, 1.0), race.tick_length());
        let brake = hands.brake.clamp(0.0, 1.0);
        self.reversing = brake > 0.5 && (self.reversing || now.speed < REVERSING[0]);
        let pedal = match hands.manual {
            _ if brake > 0.0 => -brake,
            true => hands.throttle.clamp(0.0, 1.0),
            false => cruise::pedal(&race.spec().track, &self.envelope, now),
        };
        let controls = match self.car.model {
            MODEL_POINT_MASS => self.point_mass(now, pedal),
            _ => self.engine_car(now, pedal, hands),
        };
        *race.controls_mut(self.index) = Controls {
            boost: hands.boost.into(),
            request_pit: hands.pit.into(),
            fuel: self.car.tank,
            repair: now.damage as u32,
            ..controls
        };
    }

    fn turn_wheel(&mut self, wanted: f64, tick: f64) {
        let returning = (wanted - self.wheel) * self.wheel < 0.0;
        let most = WHEEL_RATES[usize::from(returning)] * tick;
        self.wheel += (wanted - self.wheel).clamp(-most, most);
    }

    /// The acceleration across the path that full steering asks for at a speed, m/s².
    fn cornering(&self, speed: f64) -> f64 {
        let downforce = (self.car.downforce[0] + self.car.downforce[1]) * speed * speed;
        self.car.grip * (self.car.gravity + downforce / self.car.mass)
    }

    fn point_mass(&self, now: &Situation, pedal: f64) -> Controls {
        let grip = self.cornering(now.speed);
        let pivoting = PIVOTING * pedal.max(0.0);
        let lateral = self.wheel * grip.min(pivoting.max(now.speed * now.speed / TURNING_RADIUS));
        let forward = match pedal >= 0.0 {
            true => pedal * grip.min(self.car.power / (self.car.mass * now.speed.max(1.0))),
            false => pedal * grip,
        };
        let forward = forward - self.envelope.drag(now.speed);
        // Power is asked for generously, for boost and the rubber band; the car cuts it back.
        self.tread.controls(now, Demand { forward, lateral, friction: 1.0 }, 1.5)
    }

    fn engine_car(&self, now: &Situation, pedal: f64, hands: Hands) -> Controls {
        if self.reversing {
            let throttle = if now.speed < REVERSING[1] { 0.4 } else { 0.0 };
            return Controls { gear: -1, ..Controls::pedals(self.wheel, throttle, 0.0) };
        }
        // Full steering is what the tyres can use at this speed, which makes keys good enough.
        let wheelbase = self.car.axle_distance[0] + self.car.axle_distance[1];
        let turn = wheelbase * self.cornering(now.speed) / (now.speed * now.speed).max(1.0);
        let slide = if now.speed > REVERSING[1] { now.alpha.clamp(-1.0, 1.0) } else { 0.0 };
        let angle =
            self.wheel * (turn + FRONT_SLIP).min(self.car.steer_lock) - COUNTERSTEER * slide;
        let pedal = self.within_grip(now, pedal);
        let controls = Controls::pedals(angle / self.car.steer_lock, pedal, -pedal);
        match hands.gear {
            gear @ 1.. if hands.manual => Controls { gear, auto_gearbox: 0, ..controls },
            _ => controls,
        }
    }

    /// Eases a pedal that would spin or lock the wheels: a key has no feel for them.
    fn within_grip(&self, now: &Situation, pedal: f64) -> f64 {
        let [front, rear] = now.wheel_speed;
        let slip =
            if pedal > 0.0 { front.max(rear) - now.speed } else { now.speed - front.min(rear) };
        let easing =
            (2.0 - slip / (0.5 + 0.04 * now.speed) - 8.0 * now.alpha.abs()).clamp(0.1, 1.0);
        let brakes: f64 =
            (0..2).map(|axle| self.car.brake_torque[axle] / self.car.wheel_radius[axle]).sum();
        let hardest = self.envelope.braking(&Ground::FLAT, now.speed, 0.0) * self.car.mass / brakes;
        easing * pedal * if pedal > 0.0 { 1.0 } else { hardest.min(1.0) }
    }
}
