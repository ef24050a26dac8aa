//! One step of cars by themselves: from the ground through springs and tyres to the body.

use super::body::Loads;
use super::power_train::Shafts;
use super::{Chassis, sums, unpack};
use crate::Track;
use crate::lanes::{Column, Plain, Width};
use crate::track::Ground;
use race_api::math::Real;

/// How many cars take a step together. More would not stay in the processor's first cache.
const GROUP: usize = 12;
/// Allows for the speed that a corner of the car can gain in a few steps, m/s.
const SPEED_MARGIN: f64 = 5.0;

/// What the stages of a step leave for the later ones.
#[derive(Clone, Debug, Default)]
#[repr(C, align(32))]
pub(super) struct Work {
    /// The height of the ground under each wheel, and the gap from there to the floor, m.
    ground: Column,
    gap: Column,
    /// Each wheel's upward force on the body, N. An anti-roll bar can make it negative.
    lift: Column,
    /// Along and across each wheel, N.
    force: [Column; 2],
    /// The power train's upward force on the body, N, and its torque that lifts the left side, N m.
    shake: [f64; 2],
    /// A bit for each wheel at which the car has bottomed.
    bottomed: u32,
}

/// Where points of the car are in the world, given its position and the direction of its nose.
#[inline(always)]
fn in_world<W: Width>(
    w: W,
    [forward, left]: &[Column; 2],
    [x, y]: [f64; 2],
    [cos, sin]: [f64; 2],
) -> [W::Real; 2] {
    let (forward, left) = (w.get(forward), w.get(left));
    [forward * cos - left * sin + x, forward * sin + left * cos + y]
}

/// The mean of a value and that of the step before, which it then replaces.
#[inline(always)]
fn smoothed<W: Width>(w: W, last: &mut Column, value: W::Real) -> W::Real {
    let mean = (value + w.get(last)) * 0.5;
    w.set(last, value);
    mean
}

/// Moves by one step each of the `cars` for which `pick` gives a chassis. It may bottom, and hit
/// barriers and inner walls. `ground` is that of the track.
///
/// Within one car's step each calculation waits for the one before. So each stage is done for all cars
/// before the next, which lets the processor work on several cars at once.
#[inline(always)]
pub(crate) fn step_together<W: Width, Car>(
    w: W,
    (track, ground): (&Track, &Ground),
    cars: &mut [Car],
    pick: impl Fn(&mut Car) -> Option<&mut Chassis>,
) {
    for group in cars.chunks_mut(GROUP) {
        for chassis in group.iter_mut().filter_map(&pick) {
            chassis.find_ground(w, track, ground);
        }
        for chassis in group.iter_mut().filter_map(&pick) {
            chassis.move_springs(w);
        }
        for chassis in group.iter_mut().filter_map(&pick) {
            chassis.find_grip(w);
        }
        for chassis in group.iter_mut().filter_map(&pick) {
            chassis.turn_wheels(w);
        }
        for chassis in group.iter_mut().filter_map(&pick) {
            chassis.move_body(w);
            chassis.meet_track(w, ground);
        }
    }
}

impl Chassis {
    /// [`step_together`] for one car.
    #[inline(always)]
    pub fn step<W: Width>(&mut self, w: W, track: &Track, ground: &Ground) {
        step_together(w, (track, ground), std::slice::from_mut(self), |chassis| Some(chassis));
    }

    /// Moves the car by one step at the velocity that it has, for the host.
    #[inline(never)]
    pub fn coast(&mut self) {
        self.body.advance(Plain);
        self.contacts.pushed = false;
    }

    #[inline(always)]
    fn find_ground<W: Width>(&mut self, w: W, track: &Track, ground: &Ground) {
        self.steering.step();
        let points = in_world(w, &self.design.places, self.body.position, self.body.last_nose);
        w.set(&mut self.work.ground, self.footing.move_to(w, (track, ground), points));
    }

    #[inline(always)]
    fn move_springs<W: Width>(&mut self, w: W) {
        let Chassis { design, body, wheels, work, .. } = self;
        let [x, y] = w.get_pair(&design.places);
        let floor = y * body.sine_of_roll() - x * body.sin_cos_of_pitch().0;
        let gap = floor + (body.z - design.above_floor) - w.get(&work.ground);
        let (lift, bottomed) = design.suspension.step(w, &mut wheels.travel, gap);
        w.set(&mut work.gap, gap);
        w.set(&mut work.lift, lift);
        w.set(&mut wheels.load, lift.at_least(lift.like(0.0)));
        work.bottomed = bottomed;
    }

    #[inline(always)]
    fn find_grip<W: Width>(&mut self, w: W) {
        let Chassis { design, body, wheels, work, .. } = self;
        let [x, y] = w.get_pair(&design.places);
        let [cos, sin] = &self.steering.directions;
        let (cos, sin) = (w.get(cos), w.get(sin));
        let hub =
            [y * -body.yaw_rate + body.own_velocity[0], x * body.yaw_rate + body.own_velocity[1]];
        let hub = [hub[0] * cos + hub[1] * sin, hub[1] * cos - hub[0] * sin];
        let friction = w.get(self.footing.friction()) * w.get(&wheels.grip);
        let grip = design.tyres.grip(w, hub, w.get(&wheels.spin), w.get(&wheels.load), friction);
        w.set(&mut work.force[0], smoothed(w, &mut wheels.raw_force[0], grip.force[0]));
        w.set(&mut work.force[1], smoothed(w, &mut wheels.raw_force[1], grip.force[1]));
        w.set(&mut wheels.slip, grip.slip);
        if self.conditions.wear_per_joule > 0.0 {
            let sliding = [w.get(&wheels.spin) * w.get(&design.tyres.radius) - hub[0], -hub[1]];
            wheels.wear_by(w, grip.force, sliding, self.conditions.wear_per_joule);
        }
    }

    #[inline(always)]
    fn turn_wheels<W: Width>(&mut self, w: W) {
        let Chassis { design, wheels, work, .. } = self;
        let road_torque = unpack(w, w.get(&work.force[0]) * w.get(&design.tyres.radius));
        let shafts = Shafts { spin: wheels.spin, road_torque, brake_torque: wheels.brake_torque };
        let drive = self.train.step(&design.car, &shafts, &mut self.fuel);
        // Oddity: smoothing the spin acts like half as much inertia again.
        let spin = smoothed(w, &mut wheels.raw_spin, w.get(&drive.spin));
        w.set(&mut wheels.spin, spin);
        work.shake = [drive.lift, drive.roll_torque];
    }

    #[inline(always)]
    fn move_body<W: Width>(&mut self, w: W) {
        let (design, work, [cos, sin]) = (&*self.design, &self.work, &self.steering.directions);
        let air = self.airflow.forces(w, &self.body, self.gaps);
        let [x, y] = w.get_pair(&design.places);
        let (along, across, cos, sin) =
            (w.get(&work.force[0]), w.get(&work.force[1]), w.get(cos), w.get(sin));
        let (forward, left) = (along * cos - across * sin, along * sin + across * cos);
        let (lift, gap) = (w.get(&work.lift), w.get(&work.gap));
        // Oddity: slope and banking add only the pull of the weight. They press no load into the
        // tyres, and do not turn the downforce.
        let pull = w.get(&work.ground) * self.weight;
        let rolling = w.get(self.footing.rolling_resistance()) + w.get(&design.rolling_resistance);
        let in_plane = [
            forward + pull * w.get(&design.slopes[0]),
            left + pull * w.get(&design.slopes[1]),
            w.get(&self.wheels.load) * rolling,
            gap,
        ];
        let [force_x, force_y, rolling_resistance, gaps] = unpack(w, sums(w, in_plane));
        let from_wheels = [
            lift,
            // Oddity: a TORCS car's lever is the height of its roll centre, not that of its centre
            // of gravity, so very little load moves from side to side.
            lift * y + left * w.get(&design.roll_lever),
            -(lift * x + forward * (gap + design.above_floor)),
            left * x - forward * y,
        ];
        let [engine_lift, engine_roll] = work.shake;
        let others =
            [engine_lift - self.weight - air.downforce, engine_roll, air.pitch_moment, 0.0];
        let loads = Loads {
            force: [force_x - air.drag, force_y],
            on_axes: sums(w, from_wheels) + w.get(&others),
            rolling_resistance,
        };
        self.body.accelerate(w, &loads, &self.inertia);
        self.body.advance(w);
        self.gaps = gaps;
    }

    #[inline(always)]
    fn meet_track<W: Width>(&mut self, w: W, ground: &Ground) {
        self.contacts.pushed = false;
        if self.work.bottomed != 0 {
            self.bottom(ground, self.work.bottomed, self.work.gap);
        }
        if self.footing.clear_steps > 0 {
            self.footing.clear_steps -= 1;
            return;
        }
        let (design, body) = (&*self.design, &self.body);
        let corners = in_world(w, &design.corners, body.last_position, body.last_nose);
        let ([forward, left], size) = (body.own_velocity, design.car.body.length);
        let speed = forward.abs() + left.abs() + body.yaw_rate.abs() * size + SPEED_MARGIN;
        if self.footing.may_hit(w, corners, speed) {
            self.hit_barriers_and_walls(ground);
        }
    }
}
