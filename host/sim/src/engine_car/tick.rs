//! The tick that moves a chassis.

use super::turn::Turn;
use super::wheel::{Contact, Footing, Patch};
use super::{Chassis, Conditions, GRAVITY, Motion, STEP, STEPS, TICK};
use race_api::Controls;
use race_api::math::{Real, hypot, wrap_angle};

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
struct Tick {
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
pub(crate) struct Stride<'a> {
    chassis: &'a mut Chassis,
    tick: Tick,
    motion: Motion,
    /// The velocity, m/s, and the direction of the nose when the tick began.
    before: ([f64; 2], Turn),
    nose: Turn,
    steer: Turn,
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

impl<'a> Stride<'a> {
    /// Begins a tick. The controls must be finite and within their ranges.
    #[inline(always)]
    pub fn begin(
        chassis: &'a mut Chassis,
        motion: Motion,
        controls: &Controls,
        conditions: &Conditions,
    ) -> Stride<'a> {
        let (velocity, nose) = ([motion.vx, motion.vy], Turn::by(motion.yaw));
        let tick = chassis.prepare(nose, velocity, controls, conditions);
        let tread = [chassis.wheels[0].tread, chassis.wheels[1].tread];
        chassis.driveline.select(&chassis.car, controls, nose.undo(velocity)[0], tread);
        Stride {
            steer: Turn::by(chassis.steer),
            chassis,
            tick,
            motion,
            before: (velocity, nose),
            nose,
            fuel: conditions.fuel.max(0.0),
            burnt: 0.0,
            step: Step::default(),
        }
    }

    /// Takes all the steps of the tick. A step is one long chain of sums that each wait for the last,
    /// so the cars take each part of it in turn, and the processor works on several at once.
    #[inline(always)]
    pub fn run(strides: &mut [Option<Stride>]) {
        macro_rules! in_turn {
            ($($part:ident),*) => {$(
                for stride in strides.iter_mut().flatten() {
                    stride.$part();
                }
            )*};
        }
        for _ in 0..STEPS {
            in_turn!(aim, grip, fire, drive, roll);
        }
    }

    /// Ends the tick. Gives the car's motion, and the fuel burnt, kg.
    #[inline(always)]
    pub fn end(&mut self) -> (Motion, f64) {
        let Stride { chassis, tick, motion, before: (velocity, first_nose), nose, .. } = self;
        chassis.steer += tick.steering * f64::from(STEPS);
        let gain = [motion.vx - velocity[0], motion.vy - velocity[1]];
        let (first, last) = (first_nose.undo(gain), nose.undo(gain));
        chassis.acceleration = [0, 1].map(|way| (first[way] + last[way]) * (0.5 / TICK));
        chassis.settle_roll(tick.mass * (chassis.acceleration[1] - nose.undo(tick.pull)[1]));
        (Motion { yaw: wrap_angle(motion.yaw), ..*motion }, self.burnt.min(self.fuel))
    }

    /// Finds how the hubs move.
    #[inline(always)]
    fn aim(&mut self) {
        let Stride { chassis: Chassis { car, yaw_rate, .. }, motion, .. } = self;
        self.steer = self.steer.then(Turn::slightly(self.tick.steering));
        let [forward, left] = self.nose.undo([motion.vx, motion.vy]);
        self.step.hubs = [
            self.steer.undo([forward, left + car.front.distance * *yaw_rate]),
            [forward, left - car.rear.distance * *yaw_rate],
        ];
    }

    /// The tyres meet the road.
    #[inline(always)]
    fn grip(&mut self) {
        let Stride { chassis, tick, step, .. } = self;
        for end in 0..2 {
            step.contacts[end] = chassis.wheels[end].touch(&tick.patches[end], step.hubs[end]);
        }
    }

    /// The brakes act, since the clutch must feel them, and the engine fires.
    #[inline(always)]
    fn fire(&mut self) {
        let Stride { chassis: Chassis { driveline, car, .. }, tick, step, .. } = self;
        step.contacts.iter_mut().for_each(Contact::brake);
        driveline.fire(car, &tick.controls, (step.forward(), tick.power), &step.contacts);
    }

    /// The engine drives the wheels.
    #[inline(always)]
    fn drive(&mut self) {
        let Stride { chassis: Chassis { driveline, .. }, step, .. } = self;
        step.drive = driveline.drive(step.forward(), &mut step.contacts);
        self.burnt += driveline.engine.fuel_burnt();
    }

    /// The brakes have the last word, and the wheels move the body.
    #[inline(always)]
    fn roll(&mut self) {
        let Stride { chassis, tick, motion, step, nose, steer, .. } = self;
        let [mut front, mut rear] = step.contacts;
        front.brake();
        rear.brake();
        let slow = |speed: f64| speed.abs() < STICKING;
        let sliding = [step.hubs[0][1], step.hubs[1][1], front.tread, rear.tread];
        if slow(step.forward()) && sliding.into_iter().all(slow) && sticks(step.drive, *nose, tick)
        {
            (motion.vx, motion.vy, chassis.yaw_rate, chassis.transfer) = (0.0, 0.0, 0.0, 0.0);
            chassis.wheels.iter_mut().for_each(|wheel| wheel.tread = 0.0);
            return;
        }

        let front = steer.apply(chassis.wheels[0].roll(&tick.patches[0], front));
        let rear = chassis.wheels[1].roll(&tick.patches[1], rear);
        let force = [front[0] + rear[0], front[1] + rear[1]];
        chassis.transfer += (force[0] * tick.pitch - chassis.transfer) * (STEP / SPRING_TIME);
        chassis.yaw_rate += front[1] * tick.turning[0] + rear[1] * tick.turning[1];
        let [x, y] = nose.apply(force);
        motion.vx += x * tick.response + (tick.pull[0] * STEP - motion.vx * tick.drag);
        motion.vy += y * tick.response + (tick.pull[1] * STEP - motion.vy * tick.drag);
        motion.x += motion.vx * STEP;
        motion.y += motion.vy * STEP;
        motion.yaw += chassis.yaw_rate * STEP;
        *nose = nose.then(Turn::slightly(chassis.yaw_rate * STEP));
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
        let mut alone = [Some(Stride::begin(self, *motion, controls, conditions))];
        Stride::run(&mut alone);
        let burnt;
        (*motion, burnt) = alone[0].as_mut().map_or((*motion, 0.0), Stride::end);
        burnt
    }

    #[inline(always)]
    fn prepare(
        &self,
        nose: Turn,
        velocity: [f64; 2],
        controls: &Controls,
        conditions: &Conditions,
    ) -> Tick {
        let car = &*self.car;
        let mass = car.mass() + conditions.fuel.max(0.0);
        let response = STEP / mass;
        let rough = f64::from(conditions.off_road);
        let drag = (car.body_drag() * conditions.draft + self.wing_drag)
            * (1.0 + conditions.damage * (1.0 / DOUBLING_DAMAGE));
        let lock = car.body.steer_lock_deg.to_radians();
        let reach = (car.body.steer_rate_deg.to_radians() * TICK).min(0.5);
        Tick {
            controls: *controls,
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
    #[inline(always)]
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

    /// Rolls the body towards where the tyres' side force, N, and the engine's torque would hold it.
    fn settle_roll(&mut self, side_force: f64) {
        let body = &self.car.body;
        let torque =
            side_force * body.centre_of_gravity_height + self.driveline.engine.roll_torque();
        self.roll += (torque / body.roll_stiffness - self.roll) * (TICK / (TICK + SPRING_TIME));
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
