//! Hits on the ground and on other cars, and their damage.

use super::Chassis;
use super::body::{limited, to_car, to_world};
use crate::Skill;
use crate::lanes::{Column, lanes_of};
use crate::plane::{between, cross, dot, length, moved};
use crate::track::Ground;

/// The greatest rate of yaw after a hit on a car or an inner wall, rad/s.
const MAX_YAW_RATE: f64 = 3.0;
/// The most that a step moves each of two cars out of the other, m.
const PARTING: f64 = 0.05;
/// Damage points for each N s of a hit between cars.
const CAR_DAMAGE: f64 = 0.1;
/// The factor on the damage of a hit within 60° of the nose.
const FRONTAL_DAMAGE: f64 = 1.5;
/// The most damage that is counted, which keeps the drag that it adds within what a step can follow.
const MAX_DAMAGE: f64 = 1e6;

/// The factor on damage at a level of skill.
pub(crate) fn damage_factor(skill: Skill) -> f64 {
    match skill {
        Skill::Rookie => 0.0,
        Skill::Amateur => 0.5,
        Skill::SemiPro => 0.8,
        Skill::Pro => 1.0,
    }
}

/// What contacts have done to a car.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Contacts {
    /// The greatest speed into a barrier or an inner wall since the race last took it, m/s.
    pub wall_speed: f64,
    /// Whether a contact has moved it in this step.
    pub pushed: bool,
    /// What this step's hits will add to its velocity, m/s, and its rate of yaw, rad/s.
    kick: Option<([f64; 2], f64)>,
}

/// A car's box as the latest step found it.
pub(super) struct Outline {
    centre: [f64; 2],
    nose: [f64; 2],
    half_size: [f64; 2],
}

/// Where two solids overlap.
#[derive(Clone, Copy, Debug)]
pub(super) struct Overlap {
    /// m.
    pub depth: f64,
    /// The unit vector along which the first must move to get clear.
    pub normal: [f64; 2],
    pub point: [f64; 2],
}

impl Outline {
    pub fn corners(&self) -> [[f64; 2]; 4] {
        let [length, width] = self.half_size;
        [[length, -width], [length, width], [-length, -width], [-length, width]]
            .map(|corner| moved(self.centre, to_world(self.nose, corner), 1.0))
    }

    /// The nearest face to a point within the box, as the way in which the box must move.
    pub fn around(&self, point: [f64; 2]) -> Option<Overlap> {
        let own = to_car(self.nose, between(self.centre, point));
        let depths = [0, 1].map(|axis| self.half_size[axis] - own[axis].abs());
        let axis = usize::from(depths[1] < depths[0]);
        let normal = self.axis(axis).map(|part| -part * own[axis].signum());
        (depths[axis] > 0.0).then_some(Overlap { depth: depths[axis], normal, point })
    }

    /// The direction of its length (0) or its width (1).
    fn axis(&self, axis: usize) -> [f64; 2] {
        [self.nose, [-self.nose[1], self.nose[0]]][axis]
    }

    /// How far it reaches from its centre in a direction, m.
    fn reach(&self, direction: [f64; 2]) -> f64 {
        self.half_size[0] * dot(self.nose, direction).abs()
            + self.half_size[1] * cross(self.nose, direction).abs()
    }

    /// The face of either box that the other has passed least, and the corner that is deepest in it.
    fn overlap(&self, other: &Outline) -> Option<Overlap> {
        let apart = between(other.centre, self.centre);
        let mut least = (f64::MAX, [0.0; 2], true);
        for (is_own, axis) in [(true, 0), (true, 1), (false, 0), (false, 1)] {
            let direction = if is_own { self.axis(axis) } else { other.axis(axis) };
            let distance = dot(apart, direction);
            let depth = self.reach(direction) + other.reach(direction) - distance.abs();
            if depth <= 0.0 {
                return None;
            } else if depth < least.0 {
                least = (depth, direction.map(|part| part * distance.signum()), is_own);
            }
        }
        let (depth, normal, is_own) = least;
        let (face, intruder, inward) =
            if is_own { (self, other, 1.0) } else { (other, self, -1.0) };
        let depth_of = |corner: &[f64; 2]| inward * dot(*corner, normal);
        let corner =
            intruder.corners().into_iter().max_by(|a, b| depth_of(a).total_cmp(&depth_of(b)))?;
        // Where the boxes overlap only in part, that corner may lie beside the face.
        let own = to_car(face.nose, between(face.centre, corner));
        let own = [0, 1].map(|axis| limited(own[axis], face.half_size[axis]));
        Some(Overlap { depth, normal, point: moved(face.centre, to_world(face.nose, own), 1.0) })
    }
}

/// A car's part in a hit.
pub(super) struct Touch {
    /// From the centre of gravity to the point of the hit, in the world's axes, m.
    arm: [f64; 2],
    normal: [f64; 2],
    /// That point's speed along the normal, m/s.
    pub speed: f64,
    /// What an impulse of 1 N s is taken to add to that speed.
    pub compliance: f64,
}

impl Chassis {
    /// Adds damage. Each addition is rounded down by itself.
    pub(super) fn take_damage(&mut self, points: f64) {
        self.damage = (self.damage + (points * self.conditions.fragility).floor()).min(MAX_DAMAGE);
    }

    /// Lifts the car where it has bottomed in the latest step. `wheels` has a bit for each such wheel,
    /// and `gaps` were under the floor.
    #[inline(never)]
    pub(super) fn bottom(&mut self, ground: &Ground, wheels: u32, gaps: Column) {
        for wheel in lanes_of(wheels) {
            let arm = to_world(self.body.last_nose, self.design.places.map(|column| column[wheel]));
            let point = moved(self.body.last_position, arm, 1.0);
            let spot = ground.locate(self.footing.cell(wheel), point);
            let (surface, [x, y, z]) =
                (&ground.surfaces[ground.patch(spot).1], ground.normal(spot));
            let body = &mut self.body;
            body.z += self.design.suspension.packers[wheel] - gaps[wheel];
            let change = surface.rebound * (dot(body.velocity, [x, y]) + body.climb * z);
            if change < 0.0 {
                body.velocity = moved(body.velocity, [x, y], -change);
                body.climb -= change * z;
                self.take_damage(surface.damage * -change);
            }
        }
    }

    pub(super) fn outline(&self) -> Outline {
        let (spec, nose) = (&self.design.spec, self.body.last_nose);
        Outline {
            centre: moved(self.body.last_position, to_world(nose, spec.body_offset), 1.0),
            nose,
            half_size: [self.design.car.body.length / 2.0, spec.body_width / 2.0],
        }
    }

    /// The furthest that its box reaches from its centre of gravity, m.
    pub fn radius(&self) -> f64 {
        length(self.outline().half_size) + length(self.design.spec.body_offset)
    }

    /// The height of the middle of its box, which is at the floor as in TORCS, and half its size, m.
    pub(super) fn vertical_extent(&self) -> (f64, f64) {
        (self.body.z - self.design.above_floor, self.design.spec.body_height / 2.0)
    }

    /// Moves the car, unless a contact has already done so in this step.
    pub(super) fn push(&mut self, normal: [f64; 2], distance: f64) {
        self.footing.clear_steps = 0;
        if !std::mem::replace(&mut self.contacts.pushed, true) {
            self.body.position = moved(self.body.position, normal, distance);
        }
    }

    pub(super) fn touch(&self, &Overlap { normal, point, .. }: &Overlap) -> Touch {
        let arm = between(self.body.last_position, point);
        // Oddity: mechanics has the arm across the normal here, and TORCS that along it. So a square
        // hit from behind is soft.
        let lever = dot(arm, normal);
        let compliance = 1.0 / self.design.mass + lever * lever / self.design.car.body.yaw_inertia;
        Touch { arm, normal, speed: dot(self.body.velocity_at(arm), normal), compliance }
    }

    /// Notes a hit that gives an `impulse` along the normal, N s, turns the car as an impulse of
    /// `turning` does, and costs `damage` points away from the nose.
    pub(super) fn suffer(&mut self, touch: &Touch, impulse: f64, turning: f64, damage: f64) {
        let Touch { arm, normal, .. } = *touch;
        let (velocity, yaw_rate) = self.contacts.kick.get_or_insert_default();
        *velocity = moved(*velocity, normal, impulse / self.design.mass);
        *yaw_rate +=
            turning * dot(arm, normal) * cross(normal, arm) / self.design.car.body.yaw_inertia;
        let is_frontal = dot(arm, self.body.last_nose) > 0.5 * length(arm);
        self.take_damage(if is_frontal { FRONTAL_DAMAGE * damage } else { damage });
    }

    /// Lets the hits act together that were all worked out from the velocities before any of them.
    #[inline(always)]
    pub fn apply_hits(&mut self) {
        if let Some((velocity, yaw_rate)) = self.contacts.kick.take() {
            self.body.velocity = moved(self.body.velocity, velocity, 1.0);
            self.body.yaw_rate = limited(self.body.yaw_rate + yaw_rate, MAX_YAW_RATE);
        }
    }
}

/// Bounces two cars off each other, fully elastically and without friction, if they overlap. Gives
/// the speed at which they met, m/s, unless they were already parting.
#[inline(never)]
pub(crate) fn collide(first: &mut Chassis, second: &mut Chassis, does_damage: bool) -> Option<f64> {
    let overlap = first.outline().overlap(&second.outline())?;
    let [(first_height, first_half), (second_height, second_half)] =
        [first.vertical_extent(), second.vertical_extent()];
    if (first_height - second_height).abs() > first_half + second_half {
        return None;
    }
    first.push(overlap.normal, overlap.depth.min(PARTING));
    second.push(overlap.normal, -overlap.depth.min(PARTING));
    let touches = [first.touch(&overlap), second.touch(&overlap)];
    let closing = touches[1].speed - touches[0].speed;
    if closing <= 0.0 {
        return None;
    }
    let impulse = 2.0 * closing / (touches[0].compliance + touches[1].compliance);
    let damage = if does_damage { CAR_DAMAGE * impulse } else { 0.0 };
    first.suffer(&touches[0], impulse, impulse, damage);
    second.suffer(&touches[1], -impulse, impulse, damage);
    Some(closing)
}
