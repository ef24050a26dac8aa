//! The body on its two axles.

use super::driveline::Driveline;
use super::wheel::Wheel;
use super::{EngineCar, Motion};
use race_api::math::hypot;
use std::sync::Arc;

/// An engine car in motion. Its [`Motion`] is not here, because the race owns that.
#[derive(Clone, Debug)]
pub struct Chassis {
    pub(super) car: Arc<EngineCar>,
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
    pub(super) downforce: [f64; 2],
    pub(super) wing_drag: f64,
}

impl Chassis {
    /// The car at rest in neutral. `seed` only shapes the wobble of the engine's note.
    pub fn new(car: &Arc<EngineCar>, seed: u64) -> Chassis {
        Chassis {
            car: Arc::clone(car),
            driveline: Driveline::new(car, seed),
            wheels: [0, 1].map(|end| Wheel::new(car, end)),
            yaw_rate: 0.0,
            steer: 0.0,
            acceleration: [0.0; 2],
            roll: 0.0,
            peak_power: car.engine.peak_power().value,
            transfer: 0.0,
            downforce: car.downforce(),
            wing_drag: car.wing_drag(),
        }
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
