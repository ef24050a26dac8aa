//! The air: drag, wings, ground effect and slipstream. There is no wind.

use super::body::{Body, small_sin_cos};
use crate::engine_car::EngineCar;
use crate::plane::{between, dot, length};
use race_api::math::{Real, exp, sin_cos};

/// The density of the air around TORCS's wings, kg/m³.
const WING_AIR: f64 = 1.23;
/// The downforce of TORCS's wings over their drag.
const LIFT_TO_DRAG: f64 = 4.0;
/// The share of the drag that each point of damage adds.
pub(super) const DAMAGE_DRAG: f64 = 1e-4;
/// Below this speed, m/s, a car neither makes nor feels a slipstream.
const WAKE_SPEED: f64 = 10.0;
/// The cosine of 8°: the most by which the cars' directions may differ, and by which a follower
/// that helps its leader may be out of line.
const ALIGNED: f64 = 0.990_272;
/// The cosine of 10°: the most by which a car that is towed may be out of line.
const IN_WAKE: f64 = 0.984_815;
/// The share of a leader's drag that a car right behind it would take away.
const PUSH: f64 = 0.15;

/// The factor on a TORCS car's lift coefficients, given the sum of the gaps between its floor and
/// the ground at the four wheels, m.
#[inline(always)]
pub fn ground_effect(gaps: f64) -> f64 {
    let square = (1.5 * gaps) * (1.5 * gaps);
    2.0 * exp(-3.0 * square * square)
}

/// A force or a moment of all wings over speed squared, as the factors on the cosine and the sine of
/// the angle at which the air meets the car.
type WingTerm = [f64; 2];

/// A car's shape as the air meets it. Forces and moments are over speed squared.
#[derive(Clone, Debug, Default)]
pub(super) struct Shape {
    body_drag: f64,
    /// The floor's downforce and the moment with which that lowers the nose.
    floor: [f64; 2],
    /// Whether those are to be multiplied by [`ground_effect`].
    feels_ground: bool,
    wing_drag: WingTerm,
    wing_downforce: WingTerm,
    /// The moments with which the wings' drag and their downforce lower the nose.
    wing_moments: [WingTerm; 2],
    /// The drag that makes its slipstream: that of the body and of the last wing.
    pub wake_size: f64,
}

/// What the air does to a car.
#[derive(Clone, Copy, Debug)]
pub(super) struct AirForces {
    /// N, towards the tail.
    pub drag: f64,
    /// N.
    pub downforce: f64,
    /// N m, lowering the nose.
    pub pitch_moment: f64,
}

impl Shape {
    pub fn new(car: &EngineCar) -> Shape {
        let stated_with = car.torcs.as_ref().map_or(1.0, |torcs| torcs.ground_effect.max(1e-300));
        let [front, rear] = car.axles().map(|axle| (axle.downforce / stated_with).clamp(-1e3, 1e3));
        let mut shape = Shape {
            body_drag: car.body_drag(),
            floor: [front + rear, front * car.front.distance - rear * car.rear.distance],
            feels_ground: car.torcs.is_some(),
            wake_size: car.body_drag(),
            ..Shape::default()
        };
        for (index, wing) in car.wings.iter().enumerate() {
            let (downforce, drag, height) = match &car.torcs {
                // Its forces follow the sine of its angle to the air, which pitch and bumps change.
                Some(torcs) => {
                    let (sin, cos) = sin_cos(wing.angle_deg.to_radians());
                    let drag = [sin, cos].map(|part| WING_AIR * wing.area * part);
                    let height = torcs.wing_heights.get(index).copied().unwrap_or(0.0);
                    (drag.map(|part| LIFT_TO_DRAG * part), drag, height)
                }
                None => ([wing.forces().0, 0.0], [wing.forces().1, 0.0], 0.0),
            };
            for part in 0..2 {
                shape.wing_drag[part] += drag[part];
                shape.wing_downforce[part] += downforce[part];
                // Oddity: drag above the centre of gravity would lift the nose, but here lowers it.
                shape.wing_moments[0][part] += drag[part] * height;
                shape.wing_moments[1][part] += downforce[part] * wing.position;
            }
            shape.wake_size = (shape.body_drag + drag[0]).max(1e-6);
        }
        shape
    }

    /// `gaps` is as for [`ground_effect`]. `draft` is the factor on the body's drag from slipstreams,
    /// and `damaged` that on all drag from damage.
    #[inline(always)]
    pub fn forces(&self, body: &Body, gaps: f64, draft: f64, damaged: f64) -> AirForces {
        let ([forward, lateral], upward) = (body.own_velocity, body.climb);
        let square = forward * forward;
        let in_plane = square + upward * upward;
        let speed = (in_plane + lateral * lateral).sqrt();
        let facing = if speed > 1.0 { (forward / speed).at_least(0.0) } else { 1.0 };
        let floor = square * facing * if self.feels_ground { ground_effect(gaps) } else { 1.0 };

        // The cosine and the sine of the air's angle, each times the speed squared; 0 in reverse.
        let (sin, cos) = small_sin_cos(body.pitch);
        let scale = if forward > 1e-9 { square / in_plane.sqrt() } else { 0.0 };
        let flow = [(forward * cos - upward * sin) * scale, (upward * cos + forward * sin) * scale];
        AirForces {
            drag: (self.body_drag * forward * forward.abs() * draft + dot(self.wing_drag, flow))
                * damaged,
            downforce: self.floor[0] * floor + dot(self.wing_downforce, flow),
            pitch_moment: self.floor[1] * floor
                + dot(self.wing_moments[0], flow) * damaged
                + dot(self.wing_moments[1], flow),
        }
    }
}

/// A car as its slipstream is worked out. That is done once in a tick, since it changes slowly.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Wake {
    position: [f64; 2],
    nose: [f64; 2],
    /// The direction of travel, as a unit vector.
    travel: [f64; 2],
    /// One over the length of its wake, 1/m; 0 if it is too slow to have one.
    decay: f64,
    /// The distance to the best car to follow, in lengths of that car's wake ...
    towed: f64,
    /// ... and to the nearest that follows this one, in lengths of its own.
    pushed: f64,
}

impl Wake {
    /// The wake of a car of this [`Shape::wake_size`], with no other car near it yet.
    #[inline]
    pub fn new(size: f64, position: [f64; 2], velocity: [f64; 2], nose: [f64; 2]) -> Wake {
        let (forward, speed) = (dot(velocity, nose), length(velocity).at_least(WAKE_SPEED));
        Wake {
            position,
            nose,
            travel: [velocity[0] / speed, velocity[1] / speed],
            decay: if forward > WAKE_SPEED { 1.0 / (size * forward) } else { 0.0 },
            towed: f64::MAX,
            pushed: f64::MAX,
        }
    }

    /// Lets two cars feel each other.
    #[inline]
    pub fn meet(&mut self, other: &mut Wake) {
        if dot(self.nose, other.nose) > ALIGNED && self.decay > 0.0 && other.decay > 0.0 {
            let distance = length(between(self.position, other.position));
            self.feel(other, distance);
            other.feel(self, distance);
        }
    }

    #[inline]
    fn feel(&mut self, other: &Wake, distance: f64) {
        let ahead = dot(self.travel, between(self.position, other.position));
        if ahead > IN_WAKE * distance {
            self.towed = self.towed.at_most(distance * other.decay);
        } else if ahead < -ALIGNED * distance {
            self.pushed = self.pushed.at_most(distance * self.decay);
        }
    }

    /// The factor on the body's drag. Wings and ground effect feel no slipstream.
    #[inline]
    pub fn draft(&self) -> f64 {
        let fading =
            |lengths: f64, rate: f64| if lengths < 10.0 { exp(-rate * lengths) } else { 0.0 };
        let airspeed = 1.0 - fading(self.towed, 2.0).at_least(PUSH * fading(self.pushed, 8.0));
        airspeed * airspeed
    }
}
