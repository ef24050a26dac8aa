//! The tick that moves a chassis.

use super::rotation::Rotation;
use super::wheel::{AxleConditions, Contact, Patch};
use super::{Chassis, Conditions, GRAVITY, Motion, STEP, STEPS, TICK};
use race_api::Controls;
use race_api::math::{Real, hypot, wrap_angle};

/// The time in which the springs pass on a change of load, s.
const SPRING_TIME: f64 = 0.06;
/// The damage that doubles the drag.
pub(super) const DOUBLING_DAMAGE: f64 = 10_000.0;
/// Off the road, rolling resistance grows by this share of the load ...
const ROUGH_ROLLING: f64 = 0.05;
/// ... and the car loses this share of its speed each second, so that a shortcut saves no time.
const ROUGH_DRAG: f64 = 0.08;
/// Slower than this, m/s, a car that its tyres and brakes can hold stands still.
const STANDSTILL_SPEED: f64 = 0.1;

/// What is taken as constant through the steps of a tick.
struct Constants {
    controls: Controls,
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

/// A car in the course of a tick.
pub(crate) struct ChassisTick<'a> {
    chassis: &'a mut Chassis,
    constants: Constants,
    motion: Motion,
    /// The velocity, m/s, and the direction of the nose when the tick began.
    before: ([f64; 2], Rotation),
    nose: Rotation,
    steer: Rotation,
    /// The fuel that was on board, and that burnt so far, kg.
    fuel: f64,
    burnt: f64,
    step: Step,
}

/// What one part of a step hands to the next.
#[derive(Default)]
struct Step {
    /// The speed of each hub, m/s: the way that it points, and to its left.
    hubs: [[f64; 2]; 2],
    contacts: [Contact; 2],
    /// The engine's force on the treads, N.
    drive: f64,
}

impl Step {
    /// The car's speed towards its nose, m/s.
    #[inline(always)]
    fn forward(&self) -> f64 {
        self.hubs[1][0]
    }
}

impl<'a> ChassisTick<'a> {
    /// Begins a tick. The controls must be finite and within their ranges.
    #[inline(always)]
    pub fn begin(
        chassis: &'a mut Chassis,
        motion: Motion,
        controls: &Controls,
        conditions: &Conditions,
    ) -> ChassisTick<'a> {
        let (velocity, nose) = ([motion.vx, motion.vy], Rotation::by(motion.yaw));
        let constants = chassis.prepare(nose, velocity, controls, conditions);
        let tread = [chassis.wheels[0].tread, chassis.wheels[1].tread];
        chassis.driveline.select(&chassis.car, controls, nose.undo(velocity)[0], tread);
        ChassisTick {
            steer: Rotation::by(chassis.steer),
            chassis,
            constants,
            motion,
            before: (velocity, nose),
            nose,
            fuel: conditions.fuel.max(0.0),
            burnt: 0.0,
            step: Step::default(),
        }
    }

    /// Takes all the steps of the tick. Within one car's step, each calculation depends on the one
    /// before. So each part of a step is run for all cars before the next part, which lets the
    /// processor overlap the work of several cars.
    #[inline(always)]
    pub fn run(ticks: &mut [Option<ChassisTick>]) {
        macro_rules! for_all_cars {
            ($($part:ident),*) => {$(
                for tick in ticks.iter_mut().flatten() {
                    tick.$part();
                }
            )*};
        }
        for _ in 0..STEPS {
            for_all_cars!(hub_velocities, tyre_forces, step_engine, drive_wheels, move_body);
        }
    }

    /// Ends the tick. Gives the car's motion, and the fuel burnt, kg.
    #[inline(always)]
    pub fn end(&mut self) -> (Motion, f64) {
        let ChassisTick {
            chassis, constants, motion, before: (velocity, first_nose), nose, ..
        } = self;
        chassis.steer += constants.steering * f64::from(STEPS);
        let gain = [motion.vx - velocity[0], motion.vy - velocity[1]];
        let (first, last) = (first_nose.undo(gain), nose.undo(gain));
        chassis.acceleration = [0, 1].map(|way| (first[way] + last[way]) * (0.5 / TICK));
        chassis
            .settle_roll(constants.mass * (chassis.acceleration[1] - nose.undo(constants.pull)[1]));
        (Motion { yaw: wrap_angle(motion.yaw), ..*motion }, self.burnt.min(self.fuel))
    }

    /// Finds how the hubs move.
    #[inline(always)]
    fn hub_velocities(&mut self) {
        let ChassisTick { chassis: Chassis { car, yaw_rate, .. }, motion, .. } = self;
        self.steer = self.steer.then(Rotation::by_small_angle(self.constants.steering));
        let [forward, left] = self.nose.undo([motion.vx, motion.vy]);
        self.step.hubs = [
            self.steer.undo([forward, left + car.front.distance * *yaw_rate]),
            [forward, left - car.rear.distance * *yaw_rate],
        ];
    }

    /// Finds each tyre's grip from its slip.
    #[inline(always)]
    fn tyre_forces(&mut self) {
        let ChassisTick { chassis, constants, step, .. } = self;
        for end in 0..2 {
            step.contacts[end] =
                chassis.wheels[end].begin_step(&constants.patches[end], step.hubs[end]);
        }
    }

    /// Finds the engine's torque. The brakes act first, because the clutch reacts to the wheels' speed.
    #[inline(always)]
    fn step_engine(&mut self) {
        let ChassisTick { chassis: Chassis { driveline, car, .. }, constants, step, .. } = self;
        step.contacts.iter_mut().for_each(Contact::brake);
        driveline.begin_step(
            car,
            &constants.controls,
            (step.forward(), constants.power),
            &step.contacts,
        );
    }

    /// The engine drives the wheels.
    #[inline(always)]
    fn drive_wheels(&mut self) {
        let ChassisTick { chassis: Chassis { driveline, .. }, step, .. } = self;
        let torque = driveline.end_step(step.forward(), &mut step.contacts);
        step.drive = driveline.tread_force(torque);
        self.burnt += driveline.engine.fuel_burnt();
    }

    /// Applies the brakes again, after the engine's torque, and moves the body by the tyres' forces.
    #[inline(always)]
    fn move_body(&mut self) {
        let ChassisTick { chassis, constants, motion, step, nose, steer, .. } = self;
        let [mut front, mut rear] = step.contacts;
        front.brake();
        rear.brake();
        let slow = |speed: f64| speed.abs() < STANDSTILL_SPEED;
        let sliding = [step.hubs[0][1], step.hubs[1][1], front.tread, rear.tread];
        if slow(step.forward())
            && sliding.into_iter().all(slow)
            && is_held_still(step.drive, *nose, constants)
        {
            (motion.vx, motion.vy, chassis.yaw_rate, chassis.transfer) = (0.0, 0.0, 0.0, 0.0);
            chassis.wheels.iter_mut().for_each(|wheel| wheel.tread = 0.0);
            return;
        }

        let front = steer.apply(chassis.wheels[0].end_step(&constants.patches[0], front));
        let rear = chassis.wheels[1].end_step(&constants.patches[1], rear);
        let force = [front[0] + rear[0], front[1] + rear[1]];
        chassis.transfer += (force[0] * constants.pitch - chassis.transfer) * (STEP / SPRING_TIME);
        chassis.yaw_rate += front[1] * constants.turning[0] + rear[1] * constants.turning[1];
        let [x, y] = nose.apply(force);
        motion.vx +=
            x * constants.response + (constants.pull[0] * STEP - motion.vx * constants.drag);
        motion.vy +=
            y * constants.response + (constants.pull[1] * STEP - motion.vy * constants.drag);
        motion.x += motion.vx * STEP;
        motion.y += motion.vy * STEP;
        motion.yaw += chassis.yaw_rate * STEP;
        *nose = nose.then(Rotation::by_small_angle(chassis.yaw_rate * STEP));
    }
}

impl Chassis {
    /// Moves the car through one [`TICK`], and gives the fuel burnt, kg. The controls must be finite
    /// and within their ranges.
    pub fn tick(
        &mut self,
        motion: &mut Motion,
        controls: &Controls,
        conditions: &Conditions,
    ) -> f64 {
        let mut alone = [Some(ChassisTick::begin(self, *motion, controls, conditions))];
        ChassisTick::run(&mut alone);
        let (moved, burnt) = alone[0].as_mut().expect("it was just begun").end();
        *motion = moved;
        burnt
    }

    #[inline(always)]
    fn prepare(
        &self,
        nose: Rotation,
        velocity: [f64; 2],
        controls: &Controls,
        conditions: &Conditions,
    ) -> Constants {
        let car = &*self.car;
        let mass = car.mass() + conditions.fuel.max(0.0);
        let response = STEP / mass;
        let rough = f64::from(conditions.off_road);
        let drag = (car.body_drag() * conditions.draft + self.wing_drag)
            * (1.0 + conditions.damage * (1.0 / DOUBLING_DAMAGE));
        let lock = car.body.steer_lock_deg.to_radians();
        let reach = (car.body.steer_rate_deg.to_radians() * TICK).min(0.5);
        Constants {
            controls: *controls,
            patches: self.contact_patches(
                nose,
                nose.undo(velocity)[0],
                mass,
                controls.brake,
                conditions,
            ),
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

    /// Shares the load between the axles, and finds their grip for this tick. `forward` is the car's
    /// speed towards its nose.
    #[inline(always)]
    fn contact_patches(
        &self,
        nose: Rotation,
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
        let under_load = |load| AxleConditions {
            load,
            friction: road.friction,
            along: forward,
            pedal,
            rolling_resistance: road.rolling_resistance + ROUGH_ROLLING * f64::from(road.off_road),
        };
        [
            self.wheels[0].patch(&under_load(load(0) - transfer)),
            self.wheels[1].patch(&under_load(load(1) + transfer)),
        ]
    }

    /// Rolls the body towards where the tyres' side force, N, and the engine's torque would hold it.
    fn settle_roll(&mut self, side_force: f64) {
        let body = &self.car.body;
        let torque =
            side_force * body.centre_of_gravity_height + self.driveline.engine.roll_torque();
        self.roll += (torque / body.roll_stiffness - self.roll) * (TICK / (TICK + SPRING_TIME));
    }
}

/// Whether static friction holds a car that has almost stopped against the engine and the slope.
/// The tyres' dampers alone would let it creep.
#[cold]
fn is_held_still(drive: f64, nose: Rotation, constants: &Constants) -> bool {
    let [ahead, aside] = nose.undo(constants.pull).map(|pull| pull * constants.mass);
    let hold: f64 = constants.patches.iter().map(|patch| patch.hold.min(patch.peak[0])).sum();
    (drive + ahead).abs() <= hold
        && aside.abs() <= constants.patches[0].peak[1] + constants.patches[1].peak[1]
}
