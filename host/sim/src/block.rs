//! The numbers that change every tick, stored four cars at a time for the kernels.

use crate::lanes::{Column, LANES, Width};
use race_api::math::{Mask, Real, atan2, hypot, sin_cos, wrap_angle};
use race_api::units::FOOT;
use race_api::{Pose, Segment};

/// Below this speed, m/s, a velocity has no direction, and a car keeps the one that it had.
pub(crate) const STANDSTILL: f64 = 1e-4 * FOOT;

/// Four cars. Columns named like a field of [`race_api::Situation`] mean the same.
#[derive(Clone, Debug, Default)]
#[repr(align(32))]
pub(crate) struct Block {
    pub x: Column,
    pub y: Column,
    pub vx: Column,
    pub vy: Column,
    pub fuel: Column,
    pub damage: Column,
    /// The direction of travel, as a unit vector.
    pub travel: [Column; 2],
    /// The direction of the body, as a unit vector.
    pub nose: [Column; 2],
    /// The velocity and acceleration of the tick before, which the integrator extrapolates from.
    pub last_velocity: [Column; 2],
    pub last_acceleration: [Column; 2],

    // What the move is given; `vc` is then cut back to what the engine can deliver.
    pub alpha: Column,
    pub vc: Column,
    /// The driver's `alpha` after its limits. The host's own steering does not change it.
    pub steered: Column,
    /// The factor on grip of the ground under the car.
    pub grip: Column,
    /// 0 on the road, 1 off it, and 2 more than its width away.
    pub rough: Column,
    /// 1 from when the grass has stopped a point mass until it is back on the road, and otherwise 0.
    pub stopped_by_grass: Column,
    /// The factor on drag from slipstreams.
    pub draft: Column,
    /// The factor on the engine's power from boost and rubber band.
    pub power_factor: Column,

    // What the move did.
    pub forward_acceleration: Column,
    pub lateral_acceleration: Column,
    pub power_request: Column,
    pub power: Column,

    // Where the car was seen at the start of the tick.
    pub road: Road,
    /// Metres from the start of the segment.
    pub along: Column,
    pub offset: Column,
    pub to_left: Column,
    pub to_right: Column,
    pub to_end: Column,
    pub distance: Column,
    /// Lap distance, not wrapped: negative on the grid, and growing for the whole race.
    pub progress: Column,
    pub speed: Column,
    pub heading: Column,
    pub lateral_speed: Column,
    pub forward_speed: Column,

    /// A bit for each car that is on the track: not parked, retired or absent.
    pub active: u32,
    /// A bit for each car whose controls must take the slow path, whatever its driver replies.
    pub needs_slow_path: u32,
    /// Not zero once a driver has asked for side vision.
    pub side_vision: [u32; LANES],
    /// Whether a driver never reads the nearby cars.
    pub ignores_traffic: [bool; LANES],
    /// The step of the whole race at which each car's own began.
    pub first_step: [u64; LANES],
}

/// The segment that each car is in, rewritten only when that changes.
#[derive(Clone, Debug, Default)]
pub(crate) struct Road {
    x: Column,
    y: Column,
    cos: Column,
    sin: Column,
    curvature: Column,
    length: Column,
    heading: Column,
    /// Lap distance at the start, and for each metre.
    distance: [Column; 2],
    /// Width at the start, and its change for each metre.
    left: [Column; 2],
    right: [Column; 2],
    /// The progress at the finish line of the lap that the segment belongs to.
    lap_start: Column,
    /// A car that is at least this far along its segment is observed by the slow path, m.
    pub slow_path_from: Column,
}

impl Road {
    pub fn enter(&mut self, lane: usize, segment: &Segment, lap_start: f64) {
        let ramp = |[start, end]: [f64; 2]| [start, (end - start) / segment.length];
        (self.sin[lane], self.cos[lane]) = sin_cos(segment.heading);
        (self.x[lane], self.y[lane], self.heading[lane]) = (segment.x, segment.y, segment.heading);
        (self.curvature[lane], self.length[lane]) = (segment.curvature, segment.length);
        put(&mut self.distance, lane, [segment.distance, segment.span / segment.length]);
        put(&mut self.left, lane, ramp(segment.left.width));
        put(&mut self.right, lane, ramp(segment.right.width));
        self.lap_start[lane] = lap_start;
    }
}

/// One car's value of a pair of columns.
#[inline(always)]
pub(crate) fn pair(columns: &[Column; 2], lane: usize) -> [f64; 2] {
    [columns[0][lane], columns[1][lane]]
}

/// Sets one car's value of a pair of columns.
#[inline(always)]
pub(crate) fn put(columns: &mut [Column; 2], lane: usize, value: [f64; 2]) {
    [columns[0][lane], columns[1][lane]] = value;
}

/// Sets or clears one car's bit.
#[inline(always)]
pub(crate) fn set_bit(bits: &mut u32, lane: usize, on: bool) {
    *bits = *bits & !(1 << lane) | u32::from(on) << lane;
}

impl Block {
    pub fn position(&self, lane: usize) -> [f64; 2] {
        [self.x[lane], self.y[lane]]
    }

    pub fn velocity(&self, lane: usize) -> [f64; 2] {
        [self.vx[lane], self.vy[lane]]
    }

    /// Puts a car at a pose, moving the way that it points. How it moved before is forgotten.
    pub fn place(&mut self, lane: usize, pose: Pose, speed: f64) {
        let (sin, cos) = sin_cos(pose.heading);
        (self.x[lane], self.y[lane]) = (pose.x, pose.y);
        (self.vx[lane], self.vy[lane]) = (speed * cos, speed * sin);
        put(&mut self.travel, lane, [cos, sin]);
        put(&mut self.nose, lane, [cos, sin]);
        put(&mut self.last_velocity, lane, [0.0; 2]);
        put(&mut self.last_acceleration, lane, [0.0; 2]);
        (self.alpha[lane], self.steered[lane], self.vc[lane]) = (0.0, 0.0, speed);
        (self.forward_acceleration[lane], self.lateral_acceleration[lane]) = (0.0, 0.0);
        (self.power_request[lane], self.power[lane]) = (0.9, 0.9);
        (self.draft[lane], self.power_factor[lane]) = (1.0, 1.0);
        self.stopped_by_grass[lane] = 0.0;
    }

    /// Points `travel` along a velocity, and returns the speed.
    #[inline(always)]
    pub fn update_travel<W: Width>(&mut self, w: W, vx: W::Real, vy: W::Real) -> W::Real {
        let speed = hypot(vx, vy);
        let standing = speed.below(speed.like(STANDSTILL));
        let mut travel = [vx / speed, vy / speed];
        if standing.any() {
            std::hint::cold_path();
            for (travel, before) in travel.iter_mut().zip(&self.travel) {
                *travel = Real::select(standing, w.get(before), *travel);
            }
        }
        w.set(&mut self.travel[0], travel[0]);
        w.set(&mut self.travel[1], travel[1]);
        speed
    }

    /// Measures the cars against their segments, as [`Segment::project`] does. The result is true for
    /// the cars that need the slow path: they have left the segment or the road, or passed
    /// `slow_path_from`.
    #[inline(always)]
    pub fn locate<W: Width>(&mut self, w: W, lap_length: f64) -> <W::Real as Real>::Mask {
        let (vx, vy) = (w.get(&self.vx), w.get(&self.vy));
        let speed = self.update_travel(w, vx, vy);
        w.set(&mut self.speed, speed);
        let [tx, ty] = w.get_pair(&self.travel);

        // Position and direction of travel in the frame of the segment's start.
        let road = &self.road;
        let (cos, sin, k) = (w.get(&road.cos), w.get(&road.sin), w.get(&road.curvature));
        let (dx, dy) = (w.get(&self.x) - w.get(&road.x), w.get(&self.y) - w.get(&road.y));
        let (mut along, mut offset) = (dx * cos + dy * sin, dy * cos - dx * sin);
        let (mut forward, mut lateral) = (tx * cos + ty * sin, ty * cos - tx * sin);
        let zero = k.like(0.0);

        let turning = k.abs().above(zero);
        if turning.any() {
            let (sin, cos) = (along * k, k.like(1.0) - offset * k);
            let radii = hypot(sin, cos).at_least(k.like(1e-9));
            let near = w.get(&self.along);
            let round_turn = near + wrap_angle(atan2(sin, cos) - near * k) / k;
            offset =
                Real::select(turning, (offset * (cos + 1.0) - along * sin) / (radii + 1.0), offset);
            along = Real::select(turning, round_turn, along);
            (forward, lateral) = (
                Real::select(turning, (forward * cos + lateral * sin) / radii, forward),
                Real::select(turning, (lateral * cos - forward * sin) / radii, lateral),
            );
        }

        let length = w.get(&road.length);
        let within = along.at_least(zero).at_most(length);
        let to_left = w.get(&road.left[0]) + w.get(&road.left[1]) * within - offset;
        let to_right = w.get(&road.right[0]) + w.get(&road.right[1]) * within + offset;
        let distance = w.get(&road.distance[0]) + w.get(&road.distance[1]) * along;
        let usual = along.below(w.get(&road.slow_path_from))
            & !along.at_most(to_left).at_most(to_right).below(zero);
        w.set(&mut self.progress, w.get(&road.lap_start) + distance);
        w.set(
            &mut self.distance,
            Real::select(distance.below(zero), distance + lap_length, distance),
        );
        w.set(&mut self.along, along);
        w.set(&mut self.to_end, length - along);
        w.set(&mut self.offset, offset);
        w.set(&mut self.to_left, to_left);
        w.set(&mut self.to_right, to_right);
        w.set(&mut self.forward_speed, forward * speed);
        w.set(&mut self.lateral_speed, lateral * speed);
        w.set(
            &mut self.heading,
            wrap_angle(w.get(&road.heading) + along * k + atan2(lateral, forward)),
        );
        !usual
    }
}
