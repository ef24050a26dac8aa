//! One step of the single-track chassis, in parts.

use super::rotation::Rotation;
use super::tick::ChassisTick;
use super::wheel::Contact;
use super::{Chassis, STEP};
use crate::lanes::{Gather, Width};
use race_api::math::{Mask, Real};

/// The time in which the springs pass on a change of load, s.
pub(super) const SPRING_TIME: f64 = 0.06;
/// Slower than this, m/s, a car that its tyres and brakes can hold stands still.
const STANDSTILL_SPEED: f64 = 0.1;

/// What a step moves. The units are those of [`Chassis`] and [`Motion`](super::Motion).
#[derive(Clone, Copy)]
pub(super) struct Body<R> {
    pub position: [R; 2],
    pub velocity: [R; 2],
    pub yaw: R,
    pub nose: Rotation<R>,
    pub yaw_rate: R,
    pub transfer: R,
    pub treads: [R; 2],
}

/// The parts of a step, in their order.
impl<W: Width> ChassisTick<W> {
    /// Turns the front wheels, and finds each tyre's grip from its slip. The brakes act before the
    /// engine, because the clutch reacts to the wheels' speed.
    #[inline(always)]
    pub fn find_grip(&mut self, cars: &mut [Chassis]) {
        let (Body { velocity, nose, yaw_rate, treads, .. }, constants) =
            (self.body, &self.constants);
        let ([forward, left], [front, rear]) = (nose.undo(velocity), constants.arms);
        self.steer = self.steer.then(constants.steering_rotation);
        let hubs = [
            self.steer.undo([forward, left + front * yaw_rate]),
            [forward, left - rear * yaw_rate],
        ];
        let (cars, [front, rear]) = (Gather::new(self.w, cars, &self.indices), &constants.patches);
        let mut contacts = [
            front.begin_step(cars.part(|it| &*it.wheels[0].curve), treads[0], hubs[0]),
            rear.begin_step(cars.part(|it| &*it.wheels[1].curve), treads[1], hubs[1]),
        ];
        front.brake(&mut contacts[0]);
        rear.brake(&mut contacts[1]);
        (self.hubs, self.contacts) = (hubs, contacts);
    }

    /// The engine drives the wheels.
    #[inline(always)]
    pub fn drive_wheels(&mut self, cars: &mut [Chassis]) {
        let cars = (cars, &self.indices[..self.count]);
        self.drive.step(self.w, cars, self.forward(), &self.contacts);
    }

    /// Applies the brakes again, after the engine's torque, and moves the body by the tyres' forces.
    #[inline(always)]
    pub fn move_body(&mut self, _: &mut [Chassis]) {
        let (w, [mut front, mut rear]) = (self.w, self.contacts);
        [front.tread, rear.tread] = w.get_pair(&self.drive.treads);
        self.burnt = self.burnt + w.get(&self.drive.burnt);
        self.constants.patches[0].brake(&mut front);
        self.constants.patches[1].brake(&mut rear);
        if is_slow(self.forward()).any() {
            std::hint::cold_path();
            let (held, before) = (self.is_held_still([front.tread, rear.tread]), self.body);
            self.integrate(front, rear);
            self.body.hold_still(held, &before);
        } else {
            self.integrate(front, rear);
        }
    }

    /// The speed towards the nose, m/s.
    #[inline(always)]
    fn forward(&self) -> W::Real {
        self.hubs[1][0]
    }

    #[inline(always)]
    fn integrate(&mut self, front: Contact<W::Real>, rear: Contact<W::Real>) {
        let (body, constants) = (&mut self.body, &self.constants);
        let front = self.steer.apply(constants.patches[0].end_step(front, &mut body.treads[0]));
        let rear = constants.patches[1].end_step(rear, &mut body.treads[1]);
        let force = [front[0] + rear[0], front[1] + rear[1]];
        let untransferred = force[0] * constants.pitch - body.transfer;
        body.transfer = body.transfer + untransferred * (STEP / SPRING_TIME);
        let spin_up = front[1] * constants.turning[0] + rear[1] * constants.turning[1];
        body.yaw_rate = body.yaw_rate + spin_up;
        for (axis, force) in body.nose.apply(force).into_iter().enumerate() {
            let (speed, pull) = (body.velocity[axis], constants.pull[axis]);
            let gain = force * constants.response + (pull * STEP - speed * constants.drag);
            body.velocity[axis] = speed + gain;
            body.position[axis] = body.position[axis] + body.velocity[axis] * STEP;
        }
        body.yaw = body.yaw + body.yaw_rate * STEP;
        body.nose = body.nose.then(Rotation::by_small_angle(body.yaw_rate * STEP));
    }

    /// Whether a car has almost stopped, and static friction holds it against the engine and the
    /// slope. The tyres' dampers alone would let it creep.
    #[inline(always)]
    fn is_held_still(&self, treads: [W::Real; 2]) -> <W::Real as Real>::Mask {
        let ([[_, front_slide], [forward, rear_slide]], mass) = (self.hubs, self.constants.mass);
        let [front, rear] = &self.constants.patches;
        let [ahead, aside] = self.body.nose.undo(self.constants.pull);
        let hold = front.hold.at_most(front.peak[0]) + rear.hold.at_most(rear.peak[0]);
        let rolls = (self.w.get(&self.drive.force) + ahead * mass).abs().above(hold);
        let slides = (aside * mass).abs().above(front.peak[1] + rear.peak[1]);
        is_slow(forward)
            & is_slow(front_slide)
            & is_slow(rear_slide)
            & is_slow(treads[0])
            & is_slow(treads[1])
            & !(rolls | slides)
    }
}

#[inline(always)]
fn is_slow<R: Real>(speed: R) -> R::Mask {
    speed.abs().below(speed.like(STANDSTILL_SPEED))
}

impl<R: Real> Body<R> {
    /// Makes the `held` cars stand where they were `before` the step.
    #[inline(always)]
    fn hold_still(&mut self, held: R::Mask, before: &Body<R>) {
        let zero = self.yaw.like(0.0);
        for i in 0..2 {
            self.position[i] = R::select(held, before.position[i], self.position[i]);
            self.velocity[i] = R::select(held, zero, self.velocity[i]);
            self.treads[i] = R::select(held, zero, self.treads[i]);
        }
        self.yaw = R::select(held, before.yaw, self.yaw);
        self.nose.sin = R::select(held, before.nose.sin, self.nose.sin);
        self.nose.cos = R::select(held, before.nose.cos, self.nose.cos);
        self.yaw_rate = R::select(held, zero, self.yaw_rate);
        self.transfer = R::select(held, zero, self.transfer);
    }
}
