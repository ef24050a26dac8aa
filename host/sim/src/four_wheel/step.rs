//! One step of a car by itself: from the ground through springs and tyres to the body.

use super::body::{Loads, small_sin_cos};
use super::power_train::Shafts;
use super::{Chassis, sums, unpack};
use crate::Track;
use crate::engine_car::GRAVITY;
use crate::lanes::{Column, Width};
use crate::track::Ground;
use race_api::math::Real;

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

impl Chassis {
    /// Moves the car by one step, in which it may bottom and hit barriers and inner walls. `ground`
    /// is that of the track.
    #[inline(always)]
    pub fn step<W: Width>(&mut self, w: W, track: &Track, ground: &Ground) {
        self.steering.step();
        let damage_drag = self.damage_drag();
        let Chassis { body, wheels, footing, .. } = self;
        let design = &*self.design;
        let air = design.shape.forces(body, self.gaps, self.conditions.draft, damage_drag);

        let (x, y) = (w.get(&design.places[0]), w.get(&design.places[1]));
        let points = in_world(w, &design.places, body.position, body.last_nose);
        let under = footing.under(w, (track, ground), points);
        let floor = y * small_sin_cos(body.roll).0 - x * small_sin_cos(body.pitch).0;
        let gap = floor + (body.z - design.above_floor) - under.height;
        let (lift, bottomed) = design.suspension.step(w, &mut wheels.travel, gap);
        let load = lift.at_least(lift.like(0.0));

        let [cos, sin] = &self.steering.directions;
        let (cos, sin) = (w.get(cos), w.get(sin));
        let hub =
            [y * -body.yaw_rate + body.own_velocity[0], x * body.yaw_rate + body.own_velocity[1]];
        let hub = [hub[0] * cos + hub[1] * sin, hub[1] * cos - hub[0] * sin];
        let friction = under.friction * w.get(&wheels.grip);
        let grip = design.tyres.grip(w, hub, w.get(&wheels.spin), load, friction);
        let along = smoothed(w, &mut wheels.raw_force[0], grip.force[0]);
        let across = smoothed(w, &mut wheels.raw_force[1], grip.force[1]);
        w.set(&mut wheels.load, load);
        w.set(&mut wheels.slip, grip.slip);
        if self.conditions.wear_per_joule > 0.0 {
            let sliding = [w.get(&wheels.spin) * w.get(&design.tyres.radius) - hub[0], -hub[1]];
            wheels.wear_by(w, grip.force, sliding, self.conditions.wear_per_joule);
        }

        let road_torque = unpack(w, along * w.get(&design.tyres.radius));
        let shafts = Shafts { spin: wheels.spin, road_torque, brake_torque: wheels.brake_torque };
        let drive = self.train.step(&design.car, &shafts, &mut self.fuel);
        // Oddity: smoothing the spin acts like half as much inertia again.
        let spin = smoothed(w, &mut wheels.raw_spin, w.get(&drive.spin));
        w.set(&mut wheels.spin, spin);

        let mass = design.mass + self.fuel;
        let (forward, left) = (along * cos - across * sin, along * sin + across * cos);
        // Oddity: slope and banking add only the pull of the weight. They press no load into the
        // tyres, and do not turn the downforce.
        let pull = under.height * (mass * GRAVITY);
        let [force_x, force_y, force_z, rolling_resistance] = sums(
            w,
            [
                forward + pull * w.get(&design.slopes[0]),
                left + pull * w.get(&design.slopes[1]),
                lift,
                load * under.rolling_resistance,
            ],
        );
        // Oddity: a TORCS car's lever is the height of its roll centre, not that of its centre of
        // gravity, so very little load moves from side to side.
        let [roll, nose_up, yaw, gaps] = sums(
            w,
            [
                lift * y + left * w.get(&design.roll_lever),
                lift * x + forward * (gap + design.above_floor),
                left * x - forward * y,
                gap,
            ],
        );
        let loads = Loads {
            force: [force_x - air.drag, force_y],
            lift: force_z + (drive.lift - air.downforce - mass * GRAVITY),
            moments: [roll + drive.roll_torque, air.pitch_moment - nose_up, yaw],
            rolling_resistance,
        };
        body.accelerate(&loads, mass, &design.inertia);
        body.advance();
        self.gaps = gaps;

        let corners = in_world(w, &design.corners, body.last_position, body.last_nose);
        let may_hit = footing.may_hit(w, corners);
        self.contacts.pushed = false;
        if bottomed != 0 {
            let points = [unpack(w, points[0]), unpack(w, points[1])];
            self.bottom(ground, bottomed, points, unpack(w, gap));
        }
        if may_hit {
            self.hit_barriers_and_walls(ground);
        }
    }

    /// Moves the car by one step at the velocity that it has, for the host.
    #[inline(never)]
    pub fn coast(&mut self) {
        self.body.advance();
        self.contacts.pushed = false;
    }
}
