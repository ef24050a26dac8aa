//! The body on its two axles, and the tick that moves it.

use super::driveline::Driveline;
use super::turn::Turn;
use super::wheel::{Contact, Footing, Patch, Wheel};
use super::{Conditions, EngineCar, GRAVITY, Motion, STEP, STEPS, TICK};
use race_api::Controls;
use race_api::math::{Real, hypot, wrap_angle};
use std::sync::Arc;

/// The time in which the springs pass on a change of load, s.
const SPRING_TIME: f64 = 0.06;
/// The damage that doubles the drag.
const DOUBLING_DAMAGE: f64 = 10_000.0;
/// Off the road, rolling resistance grows by this share of the load ...
const ROUGH_ROLLING: f64 = 0.05;
/// ... and the car loses this share of its speed each second, so that a short cut never pays.
const ROUGH_DRAG: f64 = 0.08;
/// Slower than this, m/s, a car that its tyres and brakes can hold stands still.
const STICKING: f64 = 0.1;

/// What is taken as constant through the steps of a tick.
struct Tick<'a> {
    controls: &'a Controls,
    patches: [Patch; 2],
    power: f64,
    mass: f64,
    /// The change of velocity that 1 N makes in a step, m/s.
    response: f64,
    /// The share of its velocity that drag takes from the car in a step.
    drag: f64,
    /// Gravity's pull along the ground, m/s², in the world's frame.
    pull: [f64; 2],
    /// The change of yaw rate that 1 N to the left at each axle makes in a step, rad/s.
    turning: [f64; 2],
    /// The load that 1 N of drive moves to the rear, N.
    pitch: f64,
    /// How far the front wheels turn in a step, rad.
    steering: f64,
}

/// An engine car in motion, but for its [`Motion`], which the race owns.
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
    transfer: f64,
    downforce: [f64; 2],
    wing_drag: f64,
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

    /// Matches the wheels, the gear and a running engine to a car that the host is moving straight
    /// ahead at `speed`, m/s.
    pub fn carry(&mut self, speed: f64) {
        self.driveline.carry(&self.car, speed);
        self.wheels.iter_mut().for_each(|wheel| wheel.tread = speed);
        (self.yaw_rate, self.steer, self.roll, self.transfer) = (0.0, 0.0, 0.0, 0.0);
        self.acceleration = [0.0; 2];
    }

    /// Moves the car through one [`TICK`], and gives the fuel burnt, kg. The controls must be finite
    /// and within their ranges.
    pub fn tick(
        &mut self,
        motion: &mut Motion,
        controls: &Controls,
        conditions: &Conditions,
    ) -> f64 {
        let before = [motion.vx, motion.vy];
        let (mut nose, mut steer) = (Turn::by(motion.yaw), Turn::by(self.steer));
        let tick = self.prepare(nose, before, controls, conditions);
        let tread = [self.wheels[0].tread, self.wheels[1].tread];
        self.driveline.select(&self.car, controls, nose.undo(before)[0], tread);

        let (mut burnt, first_nose, steering) = (0.0, nose, Turn::slightly(tick.steering));
        for _ in 0..STEPS {
            steer = steer.then(steering);
            self.step(motion, nose, steer, &tick);
            nose = nose.then(Turn::slightly(self.yaw_rate * STEP));
            burnt += self.driveline.engine.fuel_burnt();
        }
        motion.yaw = wrap_angle(motion.yaw);
        self.steer += tick.steering * f64::from(STEPS);

        let gain = [motion.vx - before[0], motion.vy - before[1]];
        let (first, last) = (first_nose.undo(gain), nose.undo(gain));
        self.acceleration = [0, 1].map(|way| (first[way] + last[way]) * (0.5 / TICK));
        self.settle_roll(tick.mass * (self.acceleration[1] - nose.undo(tick.pull)[1]));
        burnt.min(conditions.fuel.max(0.0))
    }

    fn prepare<'a>(
        &self,
        nose: Turn,
        velocity: [f64; 2],
        controls: &'a Controls,
        conditions: &Conditions,
    ) -> Tick<'a> {
        let car = &*self.car;
        let mass = car.mass() + conditions.fuel.max(0.0);
        let response = STEP / mass;
        let rough = f64::from(conditions.off_road);
        let drag = (car.body_drag() * conditions.draft + self.wing_drag)
            * (1.0 + conditions.damage * (1.0 / DOUBLING_DAMAGE));
        let lock = car.body.steer_lock_deg.to_radians();
        let reach = (car.body.steer_rate_deg.to_radians() * TICK).min(0.5);
        Tick {
            controls,
            patches: self.plant(nose, nose.undo(velocity)[0], mass, controls.brake, conditions),
            power: if conditions.fuel > 0.0 { conditions.power } else { 0.0 },
            mass,
            response,
            drag: (drag * hypot(velocity[0], velocity[1]) * response + ROUGH_DRAG * STEP * rough)
                .min(1.0),
            pull: conditions.downhill.map(|descent| GRAVITY * descent),
            turning: [car.front.distance, -car.rear.distance]
                .map(|arm| arm * STEP / car.body.yaw_inertia),
            pitch: car.body.centre_of_gravity_height / car.wheelbase(),
            steering: (controls.steer * lock - self.steer).clamp(-reach, reach) / f64::from(STEPS),
        }
    }

    /// Shares out the load of a car that moves at `forward` towards its nose, and sets the tyres down.
    fn plant(
        &self,
        nose: Turn,
        forward: f64,
        mass: f64,
        pedal: f64,
        road: &Conditions,
    ) -> [Patch; 2] {
        // Turning towards the low side of a banked road presses the car into it.
        let pressing = self.acceleration[1] * nose.undo(road.downhill)[1];
        let weight = mass * (GRAVITY + pressing.clamp(-GRAVITY, 4.0 * GRAVITY));
        let share = self.car.weight_share();
        let load = |end: usize| {
            (weight * share[end] + self.downforce[end] * forward * forward).at_least(0.0)
        };
        let transfer = self.transfer.at_most(load(0)).at_least(-load(1));
        let footing = |load| Footing {
            load,
            friction: road.friction,
            along: forward,
            pedal,
            rolling_resistance: road.rolling_resistance + ROUGH_ROLLING * f64::from(road.off_road),
        };
        [
            self.wheels[0].plant(&footing(load(0) - transfer)),
            self.wheels[1].plant(&footing(load(1) + transfer)),
        ]
    }

    #[inline(always)]
    fn step(&mut self, motion: &mut Motion, nose: Turn, steer: Turn, tick: &Tick) {
        let car = &*self.car;
        let (to_front, to_rear) = (car.front.distance, car.rear.distance);
        let [forward, left] = nose.undo([motion.vx, motion.vy]);
        let [front_patch, rear_patch] = &tick.patches;
        let front_hub = steer.undo([forward, left + to_front * self.yaw_rate]);
        let rear_hub = [forward, left - to_rear * self.yaw_rate];
        let mut contacts = [
            self.wheels[0].touch(front_patch, front_hub),
            self.wheels[1].touch(rear_patch, rear_hub),
        ];
        // The clutch must feel the brakes, and the brakes have the last word.
        contacts.iter_mut().for_each(Contact::brake);
        let drive = self.driveline.step(car, tick.controls, (forward, tick.power), &mut contacts);
        contacts.iter_mut().for_each(Contact::brake);

        let slow = |speed: f64| speed.abs() < STICKING;
        let sliding = [front_hub[1], rear_hub[1], contacts[0].tread, contacts[1].tread];
        if slow(forward) && sliding.into_iter().all(slow) && sticks(drive, nose, tick) {
            (motion.vx, motion.vy, self.yaw_rate, self.transfer) = (0.0, 0.0, 0.0, 0.0);
            self.wheels.iter_mut().for_each(|wheel| wheel.tread = 0.0);
            return;
        }

        let [front, rear] = contacts;
        let front = steer.apply(self.wheels[0].roll(front_patch, front));
        let rear = self.wheels[1].roll(rear_patch, rear);
        let force = [front[0] + rear[0], front[1] + rear[1]];
        self.transfer += (force[0] * tick.pitch - self.transfer) * (STEP / SPRING_TIME);
        self.yaw_rate += front[1] * tick.turning[0] + rear[1] * tick.turning[1];
        let [x, y] = nose.apply(force);
        motion.vx += x * tick.response + (tick.pull[0] * STEP - motion.vx * tick.drag);
        motion.vy += y * tick.response + (tick.pull[1] * STEP - motion.vy * tick.drag);
        motion.x += motion.vx * STEP;
        motion.y += motion.vy * STEP;
        motion.yaw += self.yaw_rate * STEP;
    }

    /// Rolls the body towards where the tyres' side force, N, and the engine's torque would hold it.
    fn settle_roll(&mut self, side_force: f64) {
        let body = &self.car.body;
        let torque =
            side_force * body.centre_of_gravity_height + self.driveline.engine.roll_torque();
        self.roll += (torque / body.roll_stiffness - self.roll) * (TICK / (TICK + SPRING_TIME));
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

/// Whether static friction holds a car that has all but stopped against the engine and the slope.
/// The tyres' dampers alone would let it creep.
#[cold]
fn sticks(drive: f64, nose: Turn, tick: &Tick) -> bool {
    let [ahead, aside] = nose.undo(tick.pull).map(|pull| pull * tick.mass);
    let hold: f64 = tick.patches.iter().map(|patch| patch.hold.min(patch.peak[0])).sum();
    (drive + ahead).abs() <= hold
        && aside.abs() <= tick.patches[0].peak[1] + tick.patches[1].peak[1]
}
