//! Hits on the barriers and inner walls of a TORCS track.

use super::body::{limited, to_world};
use super::contact::{Outline, Overlap};
use super::{Chassis, WHEELS};
use crate::plane::{dot, length, moved};
use crate::track::{Ground, SIGN_OF_HAND, Spot};
use std::array::from_fn;

/// The greatest rate of yaw after a hit on a barrier, rad/s.
const MAX_YAW_RATE: f64 = 6.0;
/// How far a step moves a car out of an inner wall, m.
const PARTING: f64 = 0.02;
/// Damage points for each (N s)² of a hit on an inner wall.
const WALL_DAMAGE: f64 = 2e-6;
/// A corner this far past the face of an inner wall is still in it, however thin the wall is, m.
const LEAST_THICKNESS: f64 = 1.0;

impl Chassis {
    #[inline(never)]
    pub(super) fn hit_barriers_and_walls(&mut self, ground: &Ground) {
        // The corners' places and velocities are fixed before any of them hits.
        let (body, corners) = (self.body, &self.design.corners);
        let arms: [_; WHEELS] =
            from_fn(|at| to_world(body.last_nose, [corners[0][at], corners[1][at]]));
        for (wheel, arm) in arms.into_iter().enumerate() {
            let spot = ground.locate(self.footing.cell(wheel), moved(body.last_position, arm, 1.0));
            self.hit_barrier(ground, spot, arm, body.velocity_at(arm));
        }
        self.hit_inner_walls(ground);
    }

    /// Stops the corner that is at `spot`, `arm` from the centre, if it is beyond the barrier.
    ///
    /// Oddity: nothing rubs along the barrier, so a car can lean on it at full speed.
    fn hit_barrier(&mut self, ground: &Ground, spot: Spot, arm: [f64; 2], velocity: [f64; 2]) {
        let hand = usize::from(spot.offset > 0.0);
        let (strips, sign) = (ground.strips(spot.cell, hand), SIGN_OF_HAND[hand]);
        let depth = spot.offset.abs() - strips.edges[2].at(spot.along);
        if depth <= 0.0 {
            return;
        }
        let (edge, surface) = (strips.edges[2].times(sign), &ground.surfaces[strips.surfaces[2]]);
        // Oddity: in a turn, the barrier pushes the same way all along each piece.
        let [x, y] = ground.cells[spot.cell].chord(edge.value, edge.slope);
        let (normal, body) = ([sign * y, -sign * x], &mut self.body);
        body.position = moved(body.position, normal, depth);
        self.contacts.pushed = true;
        let (leaving, speed) = (dot(body.velocity, normal), length(body.velocity).max(1.0));
        let corner_leaving = dot(velocity, normal);
        let change = surface.friction * corner_leaving;
        body.velocity = moved(body.velocity, normal, -change);
        body.yaw_rate = limited(body.yaw_rate - change * dot(normal, arm) / 10.0, MAX_YAW_RATE);
        if corner_leaving < 0.0 {
            body.velocity = moved(body.velocity, normal, -surface.rebound * corner_leaving);
            let impact = leaving * leaving / speed;
            self.take_damage(
                surface.damage * (0.5 * impact * impact + 0.005 * (speed - leaving).abs()),
            );
            self.contacts.wall_speed = self.contacts.wall_speed.max(-corner_leaving);
        }
    }

    fn hit_inner_walls(&mut self, ground: &Ground) {
        let centre = ground.locate(self.footing.cell(0), self.body.last_position);
        // On the inside of a turn, the car covers more of the centre line than its own length.
        let reach = 2.0 * self.radius();
        let (outline, mut deepest) = (self.outline(), None::<(Overlap, f64)>);
        for cell in ground.near(centre.cell, [centre.along - reach, centre.along + reach]) {
            for wall in (0..2).filter_map(|hand| InnerWall::in_cell(ground, cell, hand)) {
                for overlap in wall.overlaps(&outline, centre.offset) {
                    if deepest.is_none_or(|(known, _)| overlap.depth > known.depth) {
                        deepest = Some((overlap, wall.height));
                    }
                }
            }
        }
        let Some((overlap, wall_height)) = deepest else { return };
        let (height, half_height) = self.vertical_extent();
        if height - half_height > ground.height(centre) + wall_height {
            return;
        }
        self.push(overlap.normal, PARTING);
        let touch = self.touch(&overlap);
        if touch.speed < 0.0 {
            let impulse = -2.0 * touch.speed / touch.compliance;
            self.suffer(&touch, impulse, impulse / 2.0, WALL_DAMAGE * impulse * impulse);
            self.apply_hits();
            self.contacts.wall_speed = self.contacts.wall_speed.max(-touch.speed);
        }
    }
}

/// The part of an inner wall that stands in one cell.
struct InnerWall<'a> {
    ground: &'a Ground,
    cell: usize,
    hand: usize,
    /// The offsets of its right and its left face, m.
    faces: [f64; 2],
    height: f64,
}

impl InnerWall<'_> {
    fn in_cell(ground: &Ground, cell: usize, hand: usize) -> Option<InnerWall<'_>> {
        let strips = ground.strips(cell, hand);
        let [near, far] = [0, 1].map(|edge| strips.edges[edge].value);
        let faces = if hand == 0 { [-far, -near] } else { [near, far] };
        let height = strips.border_height;
        strips.has_inner_wall().then_some(InnerWall { ground, cell, hand, faces, height })
    }

    /// Where the wall ends in this cell: -1 at the cell's start and 1 at its end.
    fn ends(&self) -> impl Iterator<Item = f64> {
        let cell = &self.ground.cells[self.cell];
        let neighbours = [(cell.previous, -1.0), (cell.next, 1.0)].into_iter();
        let ends =
            neighbours.filter(|&(cell, _)| !self.ground.strips(cell, self.hand).has_inner_wall());
        ends.map(|(_, end)| end)
    }

    /// The corners of a car that are in the wall, and those of the wall that are in the car, whose
    /// centre has this `offset`.
    fn overlaps(&self, outline: &Outline, offset: f64) -> impl Iterator<Item = Overlap> {
        let cell = &self.ground.cells[self.cell];
        let own_corners = self.ends().flat_map(move |end| {
            // The chord to the end points half-way round the turn.
            let chord = cell.direction(end * cell.half_length / 2.0, 0.0, 0.0);
            let [x, y] = cell.direction(end * cell.half_length, 0.0, 0.0);
            let centre = moved([cell.frame.x, cell.frame.y], chord, end * cell.half_length);
            self.faces.map(|face| moved(centre, [-y, x], face))
        });
        let corners = outline.corners().into_iter();
        let in_wall = corners.filter_map(move |corner| self.around(corner, offset));
        in_wall.chain(own_corners.filter_map(|corner| outline.around(corner)))
    }

    /// The way out for a corner that is in the wall: back to the side of the car's centre, or through
    /// an end of the wall if that is nearer.
    fn around(&self, point: [f64; 2], centre_offset: f64) -> Option<Overlap> {
        let cell = &self.ground.cells[self.cell];
        let ([along, offset], [right, left]) = (cell.frame.project(point), self.faces);
        let (outward, face) =
            if 2.0 * centre_offset > right + left { (1.0, left) } else { (-1.0, right) };
        let depth = outward * (face - offset);
        if along.abs() > cell.half_length
            || depth <= 0.0
            || depth > (left - right).max(LEAST_THICKNESS)
        {
            return None;
        }
        let [x, y] = cell.direction(along, face, 0.0);
        let mut exit = Overlap { depth, normal: [-outward * y, outward * x], point };
        for end in self.ends() {
            let to_end = cell.half_length - end * along;
            if to_end < exit.depth {
                exit = Overlap { depth: to_end, normal: [end * x, end * y], point };
            }
        }
        Some(exit)
    }
}
