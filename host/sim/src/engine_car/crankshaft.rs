//! The arithmetic of an engine's step and of its clutch, for one car or for several in vector lanes.

use super::RPM;
use super::wheel::Contact;
use race_api::math::Real;

/// The numbers of an engine that change in every step.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Crankshaft<R> {
    pub rpm: R,
    /// The angle that it has turned through, rad.
    pub angle: R,
    /// The throttle of the latest step, after idling and the limiters.
    pub throttle: R,
    /// The torque that full throttle would have given in that step, and the one that it gave, N m.
    pub full_torque: R,
    pub torque: R,
    /// The speed that 1 N m adds in a step, rpm. It never changes.
    pub response: R,
}

impl<R: Real> Crankshaft<R> {
    /// Begins a step, given the torques that a full throttle and a shut one would give, N m.
    #[inline(always)]
    pub fn fire(&mut self, throttle: R, full_torque: R, braking: R) {
        (self.throttle, self.full_torque) = (throttle, full_torque);
        self.torque = throttle * full_torque - (throttle.like(1.0) - throttle) * braking;
    }

    /// The speed that it would have after this step with the clutch open, rpm.
    #[inline(always)]
    pub fn free_rpm(&self) -> R {
        (self.rpm + self.response * self.torque).at_least(self.rpm.like(0.0))
    }

    /// Gives it the speed that it has after a step in which the clutch took `load`, N m.
    #[inline(always)]
    pub fn carry(&mut self, load: R) {
        self.rpm = (self.free_rpm() - self.response * load).at_least(load.like(0.0));
    }

    /// Turns it for `step` seconds.
    #[inline(always)]
    pub fn turn(&mut self, step: f64) {
        self.angle = self.angle + self.rpm * (RPM * step);
    }

    /// The work of the fuel in the latest step, which lasted `step` seconds, J.
    #[inline(always)]
    pub fn work(&self, step: f64) -> R {
        (self.throttle * self.full_torque).at_least(self.rpm.like(0.0)) * self.rpm * (RPM * step)
    }
}

/// The clutch, and the gears between it and the treads.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Coupling<R> {
    /// The most torque that the clutch passes, N m.
    pub capacity: R,
    /// That of the gear in mesh.
    pub ratio: R,
    /// The force at each tread for 1 N m out of the gearbox, 1/m. The differential between the axles
    /// is open, so it is also what each tread's speed adds to the speed of the gearbox's output.
    pub leverage: [R; 2],
}

impl<R: Real> Coupling<R> {
    /// The speed of the gearbox's output at these speeds of the treads, rpm.
    #[inline(always)]
    pub fn output_rpm(&self, tread: [R; 2]) -> R {
        (self.leverage[0] * tread[0] + self.leverage[1] * tread[1]) * (1.0 / RPM)
    }

    /// Lets the clutch bring the engine and the wheels to one speed, as far as its capacity allows.
    /// Gives the torque that it took from the engine, and whether that sufficed.
    #[inline(always)]
    pub fn couple(
        &self,
        engine: &Crankshaft<R>,
        [front, rear]: &mut [Contact<R>; 2],
    ) -> (R, R::Mask) {
        let (output_rpm, capacity) = (self.output_rpm([front.tread, rear.tread]), self.capacity);
        let [to_front, to_rear] = [self.leverage[0] * self.ratio, self.leverage[1] * self.ratio];
        let compliance = to_front * to_front * front.response + to_rear * to_rear * rear.response;
        let response = engine.response + compliance * (1.0 / RPM);
        let needed = (engine.free_rpm() - self.ratio * output_rpm) / response;
        let torque = needed.at_most(capacity).at_least(-capacity);
        front.push(torque * to_front);
        rear.push(torque * to_rear);
        (torque, needed.abs().below(capacity))
    }

    /// The force on all treads together for a torque out of the gearbox, N.
    #[inline(always)]
    pub fn tread_force(&self, torque: R) -> R {
        torque * (self.leverage[0] + self.leverage[1])
    }
}
