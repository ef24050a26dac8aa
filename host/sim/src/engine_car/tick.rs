//! The tick that moves single-track chassis, with a car in each vector lane.

use super::drive_lanes::DriveLanes;
use super::rotation::Rotation;
use super::step::{Body, SPRING_TIME};
use super::tick_constants::TickConstants;
use super::wheel::Contact;
use super::{Chassis, Motion, STEPS, TICK};
use crate::lanes::{Gather, LANES, Width, unpack};
use race_api::math::{Real, wrap_angle};

/// Moves by one [`TICK`] each of the `cars` whose index is in `moving`, from and to its
/// [`Exchange`](super::world::Exchange). The lanes of `w` must begin with the first.
///
/// Within one step each calculation waits for the one before. So each part of a step is run for several
/// vectors of cars before the next part, which lets the processor overlap their work.
#[inline(always)]
pub(crate) fn tick_together<W: Width>(w: W, cars: &mut [Chassis], moving: &[usize]) {
    let lanes = w.lanes().len();
    for group in moving.chunks(4 * lanes) {
        let mut ticks = [None, None, None, None];
        for (tick, indices) in ticks.iter_mut().zip(group.chunks(lanes)) {
            tick.insert(ChassisTick::new(w, cars, indices)).begin(cars);
        }
        let ticks = &mut ticks[..if W::IS_ALONE { 1 } else { group.len().div_ceil(lanes) }];
        macro_rules! for_all_cars {
            ($($part:ident),*) => {$(
                for tick in ticks.iter_mut().flatten() {
                    tick.$part(cars);
                }
            )*};
        }
        for _ in 0..STEPS {
            for_all_cars!(find_grip, drive_wheels, move_body);
        }
        for_all_cars!(end);
    }
}

/// A vector of cars in the course of a tick.
pub(super) struct ChassisTick<W: Width> {
    pub w: W,
    /// The car in each lane. Lanes beyond the `count` repeat the last one, and their results are dropped.
    pub indices: [usize; LANES],
    pub count: usize,
    pub constants: TickConstants<W::Real>,
    pub body: Body<W::Real>,
    /// From the body to the front wheels.
    pub steer: Rotation<W::Real>,
    pub drive: DriveLanes,
    /// The fuel burnt so far, kg.
    pub burnt: W::Real,
    /// The speed of each hub in this step, m/s: the way that it points, and to its left.
    pub hubs: [[W::Real; 2]; 2],
    pub contacts: [Contact<W::Real>; 2],
    /// The velocity, m/s, and the direction of the nose when the tick began.
    before: ([W::Real; 2], Rotation<W::Real>),
}

impl<W: Width> ChassisTick<W> {
    #[inline(always)]
    fn new(w: W, cars: &[Chassis], moving: &[usize]) -> ChassisTick<W> {
        let indices = std::array::from_fn(|lane| moving[lane.min(moving.len() - 1)]);
        let chassis = Gather::new(w, cars, &indices);
        let motion = chassis.part(|it| &it.exchange.motion);
        let (velocity, yaw) = (motion.pair(|it| [it.vx, it.vy]), motion.get(|it| it.yaw));
        let (nose, zero) = (Rotation::by(yaw), yaw.like(0.0));
        ChassisTick {
            w,
            indices,
            count: moving.len(),
            constants: TickConstants::new(&chassis, nose, velocity),
            body: Body {
                position: motion.pair(|it| [it.x, it.y]),
                velocity,
                yaw,
                nose,
                yaw_rate: chassis.get(|it| it.yaw_rate),
                transfer: chassis.get(|it| it.transfer),
                treads: chassis.pair(Chassis::treads),
            },
            steer: Rotation::by(chassis.get(|it| it.steer)),
            drive: DriveLanes::new(),
            burnt: zero,
            hubs: [[zero; 2]; 2],
            contacts: [Contact::turning(zero, zero); 2],
            before: (velocity, nose),
        }
    }

    #[inline(always)]
    fn begin(&mut self, cars: &mut [Chassis]) {
        let forward = unpack(self.w, self.body.nose.undo(self.body.velocity)[0]);
        for (lane, &index) in self.w.lanes().zip(&self.indices[..self.count]) {
            self.drive.begin(lane, &mut cars[index], forward[lane]);
        }
    }

    #[inline(always)]
    fn end(&mut self, cars: &mut [Chassis]) {
        let (w, body, constants) = (self.w, &self.body, &self.constants);
        let (velocity, first_nose) = self.before;
        let gain = [body.velocity[0] - velocity[0], body.velocity[1] - velocity[1]];
        let (first, last) = (first_nose.undo(gain), body.nose.undo(gain));
        let forward = (first[0] + last[0]) * (0.5 / TICK);
        let lateral = (first[1] + last[1]) * (0.5 / TICK);
        let side_force = constants.mass * (lateral - body.nose.undo(constants.pull)[1]);
        let yaw = wrap_angle(body.yaw);
        let nose = Rotation::by(yaw);

        for (lane, &index) in w.lanes().zip(&self.indices[..self.count]) {
            macro_rules! own {
                ($($value:expr),*) => { [$(unpack(w, $value)[lane]),*] };
            }
            let chassis = &mut cars[index];
            self.drive.hand_back(lane, chassis);
            let [x, y, vx, vy, yaw] =
                own!(body.position[0], body.position[1], body.velocity[0], body.velocity[1], yaw);
            let [burnt, steering, side_force] = own!(self.burnt, constants.steering, side_force);
            chassis.exchange.motion = Motion { x, y, vx, vy, yaw };
            chassis.exchange.nose = own!(nose.cos, nose.sin);
            chassis.exchange.burnt = burnt.min(chassis.exchange.conditions.fuel.max(0.0));
            [chassis.yaw_rate, chassis.transfer] = own!(body.yaw_rate, body.transfer);
            [chassis.wheels[0].tread, chassis.wheels[1].tread] =
                own!(body.treads[0], body.treads[1]);
            chassis.acceleration = own!(forward, lateral);
            chassis.steer += steering * f64::from(STEPS);
            chassis.settle_roll(side_force);
        }
    }
}

impl Chassis {
    /// The speed of the tread at the front and at the rear, m/s.
    #[inline(always)]
    pub(super) fn treads(&self) -> [f64; 2] {
        [self.wheels[0].tread, self.wheels[1].tread]
    }

    /// Rolls the body towards where the tyres' side force, N, and the engine's torque would hold it.
    #[inline(always)]
    fn settle_roll(&mut self, side_force: f64) {
        let body = &self.car.body;
        let torque =
            side_force * body.centre_of_gravity_height + self.driveline.engine.roll_torque();
        self.roll += (torque / body.roll_stiffness - self.roll) * (TICK / (TICK + SPRING_TIME));
    }
}
