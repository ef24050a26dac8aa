//! The air: drag, wings, ground effect and slipstream. There is no wind.

use super::body::Body;
use super::{decayed, unpack};
use crate::engine_car::EngineCar;
use crate::lanes::{Column, Width};
use crate::plane::{between, dot, length};
use race_api::math::{Real, exp, sin_cos};
use std::array::from_fn;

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
/// the ground at the four wheels, m. Oddity: it follows the gaps, so a car that squats grips more.
pub fn ground_effect(gaps: f64) -> f64 {
    let square = (1.5 * gaps) * (1.5 * gaps);
    2.0 * exp(-3.0 * square * square)
}

/// What one part of a car gives for each (m/s)², in three vector lanes: drag, N, downforce, N, and
/// the moment that lowers the nose, N m.
type Term = Column;

/// A car's shape as the air meets it.
#[derive(Clone, Debug, Default)]
pub(super) struct Shape {
    body_drag: f64,
    /// With no gap under it.
    floor: Term,
    /// The factor on the fourth power of the gaps in the exponent of [`ground_effect`]; 0 if the
    /// floor does not feel the ground.
    floor_decay: f64,
    /// What the wings' drag and their downforce give: factors on the cosine and on the sine of the
    /// angle at which the air meets the car.
    wing_drag: [Term; 2],
    wing_downforce: [Term; 2],
    /// The drag that makes its slipstream: that of the body and of the last wing.
    pub wake_size: f64,
}

/// A [`Shape`] with the factors that change too slowly to be worked out in every step of a tick.
#[derive(Clone, Debug, Default)]
#[repr(C, align(32))]
pub(super) struct Airflow {
    body: Term,
    floor: Term,
    wings: [Term; 2],
    floor_decay: f64,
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
        let (gain, floor_decay) = match &car.torcs {
            Some(torcs) => {
                (ground_effect(0.0) / torcs.ground_effect.max(1e-300), 3.0 * 2.25 * 2.25)
            }
            None => (1.0, 0.0),
        };
        let [front, rear] = car.axles().map(|axle| (axle.downforce * gain).clamp(-1e3, 1e3));
        let mut shape = Shape {
            body_drag: car.body_drag(),
            floor: [0.0, front + rear, front * car.front.distance - rear * car.rear.distance, 0.0],
            floor_decay,
            wake_size: car.body_drag().max(1e-6),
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
                shape.wing_drag[part][0] += drag[part];
                // Oddity: drag above the centre of gravity would lift the nose, but here lowers it.
                shape.wing_drag[part][2] += drag[part] * height;
                shape.wing_downforce[part][1] += downforce[part];
                shape.wing_downforce[part][2] += downforce[part] * wing.position;
            }
            shape.wake_size = (shape.body_drag + drag[0]).max(1e-6);
        }
        shape
    }

    /// `draft` is the factor on the body's drag from slipstreams, and `damaged` that on all drag from
    /// damage.
    #[inline(always)]
    pub fn airflow(&self, body: &Body, draft: f64, damaged: f64) -> Airflow {
        let ([forward, lateral], upward) = (body.own_velocity, body.climb);
        let in_plane = forward * forward + upward * upward;
        let speed = (in_plane + lateral * lateral).sqrt();
        let facing = if speed > 1.0 { (forward / speed).at_least(0.0) } else { 1.0 };
        // The cosine of the angle of climb. Wings do nothing in reverse.
        let level = if forward > 1e-9 { forward / in_plane.sqrt() } else { 0.0 };
        let wing = |part: usize| {
            let (drag, downforce) = (&self.wing_drag[part], &self.wing_downforce[part]);
            from_fn(|lane| (drag[lane] * damaged + downforce[lane]) * level)
        };
        Airflow {
            body: [self.body_drag * draft * damaged, 0.0, 0.0, 0.0],
            floor: self.floor.map(|term| term * facing),
            wings: [wing(0), wing(1)],
            floor_decay: self.floor_decay,
        }
    }
}

impl Airflow {
    /// `gaps` is as for [`ground_effect`].
    #[inline(always)]
    pub fn forces<W: Width>(&self, w: W, body: &Body, gaps: f64) -> AirForces {
        let (forward, upward, (sin, cos)) =
            (body.own_velocity[0], body.climb, body.sin_cos_of_pitch());
        let nearness = decayed(self.floor_decay * (gaps * gaps) * (gaps * gaps));
        let wings = w.get(&self.wings[0]) * (forward * cos - upward * sin)
            + w.get(&self.wings[1]) * (upward * cos + forward * sin);
        let others = w.get(&self.body) * forward.abs() + w.get(&self.floor) * (forward * nearness);
        let [drag, downforce, pitch_moment, _] = unpack(w, (wings + others) * forward);
        AirForces { drag, downforce, pitch_moment }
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

    /// Lets two cars feel each other, whose centres are `distance` metres apart.
    #[inline]
    pub fn meet(&mut self, other: &mut Wake, distance: f64) {
        if dot(self.nose, other.nose) > ALIGNED && self.decay * other.decay > 0.0 {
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
