//! The body on its two axles.

use super::driveline::Driveline;
use super::wheel::Wheel;
use super::world::Exchange;
use super::{Conditions, EngineCar, Motion, STEP, TICK, tick_together};
use crate::lanes::Lane;
use race_api::Controls;
use race_api::math::hypot;
use std::sync::Arc;

/// An engine car in motion. The race owns its [`Motion`], and hands that over for each tick.
#[derive(Clone, Debug)]
pub struct Chassis {
    pub(super) car: Arc<EngineCar>,
    pub(super) design: Design,
    pub(crate) exchange: Exchange,
    pub(super) driveline: Driveline,
    pub(super) wheels: [Wheel; 2],
    pub(super) yaw_rate: f64,
    /// The angle of the front wheels, rad.
    pub(super) steer: f64,
    /// The mean acceleration of the last tick, m/s²: towards the nose, and to the left.
    pub(super) acceleration: [f64; 2],
    /// The roll that the springs have settled to, rad.
    pub(super) roll: f64,
    pub(super) peak_power: f64,
    /// The load moved from the front axle to the rear, N.
    pub(super) transfer: f64,
}

/// What follows from a car's data, and is needed in every tick. In a pair, the front axle comes first.
#[derive(Clone, Debug)]
pub(super) struct Design {
    /// Without fuel, kg.
    pub mass: f64,
    pub weight_share: [f64; 2],
    /// Over speed squared, N/(m/s)².
    pub downforce: [f64; 2],
    pub body_drag: f64,
    pub wing_drag: f64,
    /// From the centre of gravity to each axle, m.
    pub arms: [f64; 2],
    /// The change of yaw rate that 1 N to the left at each axle makes in a step, rad/s.
    pub turning: [f64; 2],
    /// The load that 1 N of drive moves to the rear, N.
    pub pitch: f64,
    /// How far the front wheels can turn at all, and in one tick, rad.
    pub steer_lock: f64,
    pub steer_reach: f64,
}

impl Design {
    fn of(car: &EngineCar) -> Design {
        let (body, arms) = (&car.body, [car.front.distance, car.rear.distance]);
        Design {
            mass: car.mass(),
            weight_share: car.weight_share(),
            downforce: car.downforce(),
            body_drag: car.body_drag(),
            wing_drag: car.wing_drag(),
            arms,
            turning: [arms[0], -arms[1]].map(|arm| arm * STEP / body.yaw_inertia),
            pitch: body.centre_of_gravity_height / car.wheelbase(),
            steer_lock: body.steer_lock_deg.to_radians(),
            steer_reach: (body.steer_rate_deg.to_radians() * TICK).min(0.5),
        }
    }
}

impl Chassis {
    /// The car at rest in neutral. `seed` only shapes the wobble of the engine's note.
    pub fn new(car: &Arc<EngineCar>, seed: u64) -> Chassis {
        Chassis {
            car: Arc::clone(car),
            design: Design::of(car),
            exchange: Exchange::default(),
            driveline: Driveline::new(car, seed),
            wheels: [0, 1].map(|end| Wheel::new(car, end)),
            yaw_rate: 0.0,
            steer: 0.0,
            acceleration: [0.0; 2],
            roll: 0.0,
            peak_power: car.engine.peak_power().value,
            transfer: 0.0,
        }
    }

    /// Moves the car through one [`TICK`], and gives the fuel burnt, kg. The controls must be finite
    /// and within their ranges.
    pub fn tick(
        &mut self,
        motion: &mut Motion,
        controls: &Controls,
        conditions: &Conditions,
    ) -> f64 {
        let (controls, conditions) = (*controls, *conditions);
        self.exchange = Exchange { controls, conditions, motion: *motion, ..self.exchange };
        tick_together(Lane(0), std::slice::from_mut(self), &[0]);
        *motion = self.exchange.motion;
        self.exchange.burnt
    }

    pub(crate) fn car(&self) -> &Arc<EngineCar> {
        &self.car
    }

    /// Matches the wheels, the gear and a running engine to a car that the host is moving straight
    /// ahead at `speed`, m/s.
    pub fn match_speed(&mut self, speed: f64) {
        self.driveline.match_speed(&self.car, speed);
        self.wheels.iter_mut().for_each(|wheel| wheel.tread = speed);
        (self.yaw_rate, self.steer, self.roll, self.transfer) = (0.0, 0.0, 0.0, 0.0);
        self.acceleration = [0.0; 2];
    }

    /// The energy of everything that moves, J, with `fuel` kg on board.
    pub fn kinetic_energy(&self, motion: &Motion, fuel: f64) -> f64 {
        let car = &*self.car;
        let spin = |end: usize| self.wheels[end].tread / car.axles()[end].wheel_radius;
        let parts = [
            (car.mass() + fuel, hypot(motion.vx, motion.vy)),
            (car.body.yaw_inertia, self.yaw_rate),
            (car.engine.inertia, self.driveline.engine.rpm() * super::RPM),
            (car.axle_inertia()[0], spin(0)),
            (car.axle_inertia()[1], spin(1)),
        ];
        parts.iter().map(|(inertia, speed)| 0.5 * inertia * speed * speed).sum()
    }
}
