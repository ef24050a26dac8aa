//! The body's motion, and how forces change it.

use super::{STEP, unpack};
use crate::lanes::{Column, Plain, Width};
use crate::plane::{dot, length, moved};
use race_api::math::Real;

/// The greatest roll and pitch, rad.
const MAX_TILT: f64 = 1.04;
/// The greatest rate of yaw that tyres can give, rad/s.
const MAX_YAW_RATE: f64 = 9.0;
/// No car comes near this speed, m/s, or rate of roll or pitch, rad/s. It keeps the numbers finite if
/// a car is too stiff or too light for the step.
const MAX_RATE: f64 = 500.0;

#[inline(always)]
pub(super) fn limited<R: Real>(value: R, limit: R) -> R {
    value.at_most(limit).at_least(-limit)
}

/// A vector of the car's axes in the world's, given the direction of the nose.
#[inline(always)]
pub(super) fn to_world([cos, sin]: [f64; 2], [x, y]: [f64; 2]) -> [f64; 2] {
    [x * cos - y * sin, x * sin + y * cos]
}

/// A vector of the world's axes in the car's.
#[inline(always)]
pub(super) fn to_car([cos, sin]: [f64; 2], vector: [f64; 2]) -> [f64; 2] {
    to_world([cos, -sin], vector)
}

/// Where the centre of gravity is, how the body lies, and how both change.
///
/// Height, roll, pitch and yaw are *the four axes*. They move by the same rules, each in one vector
/// lane, so their fields lie in that order.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(32))]
pub(crate) struct Body {
    /// m/s.
    pub climb: f64,
    /// rad/s.
    pub roll_rate: f64,
    pub pitch_rate: f64,
    pub yaw_rate: f64,
    /// In the world, m.
    pub z: f64,
    /// rad.
    pub roll: f64,
    pub pitch: f64,
    /// The yaw of the latest step alone, rad.
    turn: f64,
    /// Those of the three angles, in their lanes.
    sines: Column,
    cosines: Column,
    /// In the world, m.
    pub position: [f64; 2],
    /// In the world's axes, m/s.
    pub velocity: [f64; 2],
    /// The direction of the nose, as a unit vector.
    pub nose: [f64; 2],
    /// The position and the nose when the latest step began.
    pub last_position: [f64; 2],
    pub last_nose: [f64; 2],
    /// The velocity in the car's axes, m/s. Oddity: it is turned by `last_nose`, and contacts do not
    /// change it, so tyres and sensors feel turns and hits one step late.
    pub own_velocity: [f64; 2],
}

/// All that acts on the body in a step, in the car's axes.
pub(super) struct Loads<R> {
    /// Forward and to the left, N.
    pub force: [f64; 2],
    /// On the four axes: the upward force, N, and three moments, N m.
    pub on_axes: R,
    /// N.
    pub rolling_resistance: f64,
}

/// What resists those loads, on the four axes.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(32))]
pub(super) struct Inertia {
    /// The rate that 1 N or 1 N m adds in a step.
    response: Column,
    /// The most that 1 N of rolling resistance takes from each rate in a step. It opposes only yaw.
    resistance: Column,
}

impl Inertia {
    /// That of a body of this mass, kg, with these moments of inertia about x, y and z, kg m².
    pub fn new(mass: f64, [roll, pitch, yaw]: [f64; 3], wheelbase: f64) -> Inertia {
        Inertia {
            response: [mass, roll, pitch, yaw].map(|inertia| STEP / inertia),
            resistance: [0.0, 0.0, 0.0, wheelbase / 2.0 * STEP / yaw],
        }
    }

    /// The same with another mass. Fuel adds nothing to the moments of inertia.
    #[inline(always)]
    pub fn with_mass(mut self, mass: f64) -> Inertia {
        self.response[0] = STEP / mass;
        self
    }
}

impl Body {
    #[inline(always)]
    fn rates<W: Width>(&self, w: W) -> W::Real {
        w.get(&[self.climb, self.roll_rate, self.pitch_rate, self.yaw_rate])
    }

    /// Changes the velocities by a step under these loads.
    #[inline(always)]
    pub(super) fn accelerate<W: Width>(&mut self, w: W, loads: &Loads<W::Real>, inertia: &Inertia) {
        let (response, speed) = (inertia.response[0], length(self.velocity));
        // The two limits on rolling resistance compare unlike units, as TORCS's do.
        let slowing = (loads.rolling_resistance * response).at_most(speed * speed);
        let kept = 1.0 - slowing / speed.at_least(f64::MIN_POSITIVE);
        let force = to_world(self.nose, loads.force);
        let velocity = |axis: usize| self.velocity[axis] * kept + force[axis] * response;
        self.velocity = [limited(velocity(0), MAX_RATE), limited(velocity(1), MAX_RATE)];

        let rates = self.rates(w);
        let resisted = limited(rates * STEP, w.get(&inertia.resistance) * loads.rolling_resistance);
        let rates = rates - resisted + loads.on_axes * w.get(&inertia.response);
        [self.climb, self.roll_rate, self.pitch_rate, self.yaw_rate] =
            unpack(w, limited(rates, w.get(&[MAX_RATE, MAX_RATE, MAX_RATE, MAX_YAW_RATE])));
    }

    /// Moves by a step at the present velocities.
    #[inline(always)]
    pub fn advance<W: Width>(&mut self, w: W) {
        (self.last_position, self.last_nose) = (self.position, self.nose);
        self.own_velocity = to_car(self.nose, self.velocity);
        self.position = moved(self.position, self.velocity, STEP);
        let pose = w.get(&[self.z, self.roll, self.pitch, 0.0]) + self.rates(w) * STEP;
        self.set_pose(w, limited(pose, w.get(&[f64::MAX, MAX_TILT, MAX_TILT, MAX_TILT])));
        self.nose = to_world(self.nose, [self.cosines[3], self.sines[3]]);
    }

    /// Puts it at a height, m, with a roll and a pitch, rad, that do not change.
    pub(super) fn rest_at(&mut self, z: f64, roll: f64, pitch: f64) {
        self.set_pose(Plain, Plain.get(&[z, roll, pitch, 0.0]));
        (self.roll_rate, self.pitch_rate) = (0.0, 0.0);
    }

    #[inline(always)]
    fn set_pose<W: Width>(&mut self, w: W, pose: W::Real) {
        [self.z, self.roll, self.pitch, self.turn] = unpack(w, pose);
        // The angles are small, so the start of each series will do.
        let square = pose * pose;
        w.set(&mut self.sines, pose * ((square * (1.0 / 120.0) - 1.0 / 6.0) * square + 1.0));
        w.set(&mut self.cosines, (square * (1.0 / 24.0) - 0.5) * square + 1.0);
    }

    #[inline(always)]
    pub(super) fn sine_of_roll(&self) -> f64 {
        self.sines[1]
    }

    #[inline(always)]
    pub(super) fn sin_cos_of_pitch(&self) -> (f64, f64) {
        (self.sines[2], self.cosines[2])
    }

    /// Undoes the rounding that turning the nose step by step leaves in its length.
    #[inline]
    pub(super) fn normalise(&mut self) {
        let scale = 1.5 - 0.5 * dot(self.nose, self.nose);
        self.nose = [self.nose[0] * scale, self.nose[1] * scale];
    }

    /// The velocity of the point that is `arm` from the centre of gravity, both in the world's axes.
    pub(super) fn velocity_at(&self, arm: [f64; 2]) -> [f64; 2] {
        moved(self.velocity, [-arm[1], arm[0]], self.yaw_rate)
    }
}
