//! The point mass's controls at the very limit of its grip and power.

use super::course::Demand;
use race_api::math::{atan2, hypot, sin_cos};
use race_api::tyre::{SLIP_SCALE, Surface};
use race_api::units::FOOT;
use race_api::{Car, Controls, Setup, Situation};

/// The most slip that is asked for, m/s: just short of where racing tyres break away.
const MOST_SLIP: f64 = 5.8;
/// The share of the engine's power that is asked for. Any more than all of it is cut back to 99.75%.
const FULL_POWER: f64 = 0.9999;

/// After the flag, the host slows a car that is faster than this, m/s.
const SPEED_AFTER_FLAG: f64 = 80.0 * FOOT;
/// It does that by holding the tread at this share of the car's speed.
const TREAD_SHARE_AFTER_FLAG: f64 = 0.95;

/// Inverts the point mass's tyre model.
#[derive(Clone, Debug)]
pub struct Tread {
    car: Car,
    surface: Surface,
    /// The most that `alpha` changes in a tick, rad.
    swing: f64,
    /// The friction coefficient at [`MOST_SLIP`].
    most_friction: f64,
}

/// The tyres' situation in a tick. Forces are friction coefficients.
struct Patch {
    surface: Surface,
    speed: f64,
    /// The most friction to be had.
    grip: f64,
    /// The engine's power over the load, m/s.
    power: f64,
}

impl Tread {
    /// For the car that a driver is entered with.
    pub fn of(setup: &Setup) -> Tread {
        Tread::new(&setup.car(), setup.surface(), setup.tick_length)
    }

    /// For a car on a surface, driven every `tick` seconds.
    pub fn new(car: &Car, surface: Surface, tick: f64) -> Tread {
        let (swing, most_friction) = (car.max_alpha_rate * tick, surface.friction(MOST_SLIP));
        Tread { car: *car, surface, swing, most_friction }
    }

    /// The controls that come closest to a demand, with `power` times the engine's own power.
    pub fn controls(&self, now: &Situation, demand: Demand, power: f64) -> Controls {
        let (car, speed) = (&self.car, now.speed);
        let mass = car.mass + now.fuel;
        let load = car.gravity * demand.friction;
        let drag = car.drag * speed * speed * (1.0 + 2.0 * now.damage / car.max_damage) / mass;
        // A slow car would have to stand sideways for so much slip.
        let slip = 0.35 * speed + 0.5;
        let grip = if slip < MOST_SLIP { self.surface.friction(slip) } else { self.most_friction };
        let power = FULL_POWER * power * car.power / (mass * load);
        let patch = Patch { surface: self.surface, speed, grip, power };

        let force = patch.within_grip([(demand.forward + drag) / load, demand.lateral / load]);
        let (force, slip_per_force) = patch.within_power(force);
        let tread = [(speed + force[0] * slip_per_force).max(0.1), force[1] * slip_per_force];
        let wanted = match now.laps_to_go <= 0 && speed > SPEED_AFTER_FLAG {
            true => alpha_after_flag(force[1] / grip),
            false => atan2(tread[1], tread[0]),
        };
        let alpha = wanted.clamp(now.alpha - self.swing, now.alpha + self.swing);
        let vc = if alpha == wanted { hypot(tread[0], tread[1]) } else { patch.fit(alpha, force) };
        Controls::point_mass(alpha, vc)
    }
}

/// The `alpha` that turns a `share` of the grip sideways while the host brakes the car.
fn alpha_after_flag(share: f64) -> f64 {
    let arcsine = |sine: f64| atan2(sine, (1.0 - sine * sine).max(0.0).sqrt());
    let share = share.clamp(-TREAD_SHARE_AFTER_FLAG, TREAD_SHARE_AFTER_FLAG);
    arcsine(share / TREAD_SHARE_AFTER_FLAG) - arcsine(share)
}

impl Patch {
    /// Steering comes before driving, but braking is scaled along with it: a car that is too fast
    /// and only steers stays too fast.
    fn within_grip(&self, force: [f64; 2]) -> [f64; 2] {
        let [push, side] = force.map(|part| part.clamp(-self.grip, self.grip));
        if push > 0.0 {
            return [push.min((self.grip * self.grip - side * side).sqrt()), side];
        }
        let scale = self.grip / hypot(push, side).max(self.grip);
        [push * scale, side * scale]
    }

    /// Reduces the push until the engine has the power for it and for the slip. Also gives the slip over
    /// the force, m/s.
    fn within_power(&self, [push, side]: [f64; 2]) -> ([f64; 2], f64) {
        let mut push = push.min(self.power / self.speed.max(0.1));
        let mut slip_per_force = 0.0;
        // Power is convex in the push, so Newton's method comes down to the limit from above.
        for _ in 0..12 {
            let force = hypot(push, side).max(1e-9);
            let slip = self.surface.slip_for(force.min(self.grip));
            slip_per_force = slip / force;
            let excess = push * self.speed + force * slip - self.power;
            if excess < 5e-5 * self.power || push <= 0.0 {
                break;
            }
            let stiffness = self.surface.friction_and_slope(slip, 1.0 / SLIP_SCALE).1;
            push -= excess / (self.speed + push * (slip_per_force + 1.0 / stiffness));
        }
        ([push, side], slip_per_force)
    }

    /// The tread speed that comes closest to a force when the nose is not yet where it should be.
    fn fit(&self, alpha: f64, [push, side]: [f64; 2]) -> f64 {
        let (sin, cos) = sin_cos(alpha);
        let miss = |vc: &f64| {
            let slip = [vc * cos - self.speed, vc * sin];
            let length = hypot(slip[0], slip[1]).max(1e-9);
            let traction = self.surface.friction(length) / length;
            hypot(slip[0] * traction - push, slip[1] * traction - side)
        };
        let spins = [-4.0, -2.5, -1.5, -0.9, -0.5, -0.2, 0.0, 0.2, 0.5, 0.9, 1.5, 2.5, 4.0];
        let tries = spins.map(|spin| (self.speed * cos + spin).max(0.0)).map(|vc| (miss(&vc), vc));
        tries.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).map_or(self.speed, |best| best.1)
    }
}
