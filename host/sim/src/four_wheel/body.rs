//! The body's motion, and how forces change it.

use super::STEP;
use crate::plane::{dot, length, moved};
use race_api::math::Real;

/// The greatest roll and pitch, rad.
const MAX_TILT: f64 = 1.04;
/// The greatest rate of yaw that tyres can give, rad/s.
const MAX_YAW_RATE: f64 = 9.0;
/// No car comes near this speed, m/s, or rate of roll or pitch, rad/s. It keeps the numbers finite if
/// a car is too stiff or too light for the step.
const MAX_RATE: f64 = 500.0;

/// The sine and the cosine of an angle of roll or pitch, or of one step's turn.
#[inline(always)]
pub(super) fn small_sin_cos(angle: f64) -> (f64, f64) {
    let square = angle * angle;
    let sin = angle * (1.0 - square * (1.0 / 6.0 - square * (1.0 / 120.0)));
    (sin, 1.0 - square * (0.5 - square * (1.0 / 24.0)))
}

#[inline(always)]
pub(super) fn limited(value: f64, limit: f64) -> f64 {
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
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Body {
    /// In the world, m.
    pub position: [f64; 2],
    pub z: f64,
    /// In the world's axes, m/s.
    pub velocity: [f64; 2],
    pub climb: f64,
    /// The direction of the nose, as a unit vector.
    pub nose: [f64; 2],
    /// rad.
    pub roll: f64,
    pub pitch: f64,
    /// rad/s.
    pub yaw_rate: f64,
    pub roll_rate: f64,
    pub pitch_rate: f64,
    /// The position and the nose when the latest step began.
    pub last_position: [f64; 2],
    pub last_nose: [f64; 2],
    /// The velocity in the car's axes, m/s. Oddity: it is turned by `last_nose`, and contacts do not
    /// change it, so tyres and sensors feel turns and hits one step late.
    pub own_velocity: [f64; 2],
}

/// All that acts on the body in a step, in the car's axes.
pub(super) struct Loads {
    /// Forward and to the left, N.
    pub force: [f64; 2],
    /// Upward, N.
    pub lift: f64,
    /// About x, y and z, N m.
    pub moments: [f64; 3],
    /// N.
    pub rolling_resistance: f64,
}

/// What resists those loads.
#[derive(Clone, Copy, Debug)]
pub(super) struct Inertia {
    /// The rate that 1 N m adds in a step about x, y and z, rad/s.
    pub response: [f64; 3],
    /// The lever with which rolling resistance opposes yaw, m.
    pub half_wheelbase: f64,
}

impl Body {
    /// Changes the velocities by a step under these loads. `mass` is in kg.
    #[inline(always)]
    pub(super) fn accelerate(&mut self, loads: &Loads, mass: f64, inertia: &Inertia) {
        let (response, speed) = (STEP / mass, length(self.velocity));
        // The two limits on rolling resistance compare unlike units, as TORCS's do.
        let slowing = (loads.rolling_resistance * response).at_most(speed * speed);
        let kept = if speed < 1e-5 { 1.0 } else { 1.0 - slowing / speed };
        let force = to_world(self.nose, loads.force);
        let velocity = |axis: usize| self.velocity[axis] * kept + force[axis] * response;
        self.velocity = [limited(velocity(0), MAX_RATE), limited(velocity(1), MAX_RATE)];
        self.climb = limited(self.climb + loads.lift * response, MAX_RATE);

        let ([roll, pitch, yaw], moments) = (inertia.response, loads.moments);
        let most = loads.rolling_resistance * inertia.half_wheelbase * yaw;
        let resisted = limited(self.yaw_rate * STEP, most);
        self.yaw_rate = limited(self.yaw_rate + moments[2] * yaw - resisted, MAX_YAW_RATE);
        self.roll_rate = limited(self.roll_rate + moments[0] * roll, MAX_RATE);
        self.pitch_rate = limited(self.pitch_rate + moments[1] * pitch, MAX_RATE);
    }

    /// Moves by a step at the present velocities.
    #[inline(always)]
    pub fn advance(&mut self) {
        (self.last_position, self.last_nose) = (self.position, self.nose);
        self.own_velocity = to_car(self.nose, self.velocity);
        self.position = moved(self.position, self.velocity, STEP);
        self.z += self.climb * STEP;
        self.roll = limited(self.roll + self.roll_rate * STEP, MAX_TILT);
        self.pitch = limited(self.pitch + self.pitch_rate * STEP, MAX_TILT);
        let (sin, cos) = small_sin_cos(self.yaw_rate * STEP);
        self.nose = to_world(self.nose, [cos, sin]);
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
