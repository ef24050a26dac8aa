//! The edges of the road as a strip of quadrilaterals, along which range finders look.

use crate::Segment;
use crate::abi::RANGE_FINDERS;
use crate::math::sin_cos;
use crate::plane::{between, cross};

/// The most gates on a track, beyond one for each segment.
const MAX_GATES: usize = 1 << 20;

/// A line across the road, and the quadrilateral from it to the next.
#[derive(Clone, Copy, Debug)]
struct Gate {
    left: [f64; 2],
    right: [f64; 2],
    next: u32,
    previous: u32,
}

/// The edges of a track's road, made ready for measuring ranges.
#[derive(Clone, Debug)]
pub struct Edges {
    gates: Vec<Gate>,
    /// For each segment: its first gate, its quadrilaterals, and how many of them make a metre.
    strips: Vec<(usize, usize, f64)>,
    /// The direction of each range finder from the nose, as a unit vector.
    directions: [[f64; 2]; RANGE_FINDERS],
}

impl Edges {
    /// How far the host's range finders let a chord stray from the curved edge that it stands for, m.
    pub const SAG: f64 = 0.02;

    /// The edges of all the segments of a track, as chords that stray by up to `sag` metres.
    pub fn new(segments: &[Segment], sag: f64) -> Edges {
        let (mut gates, mut strips) = (Vec::new(), Vec::new());
        for segment in segments {
            let widest =
                segment.left.width.into_iter().chain(segment.right.width).fold(0.0, f64::max);
            let count = segment.chords(widest, sag).min(MAX_GATES / segments.len() + 1);
            strips.push((gates.len(), count, count as f64 / segment.length));
            // Each segment has a gate at both ends, since widths may jump and tracks need not close.
            for step in 0..=count {
                let along = segment.length * step as f64 / count as f64;
                let (centre, index) = (segment.pose_at(along, 0.0), gates.len() as u32);
                gates.push(Gate {
                    left: centre.shifted(0.0, segment.value_at(segment.left.width, along)).point(),
                    right: centre
                        .shifted(0.0, -segment.value_at(segment.right.width, along))
                        .point(),
                    next: index + 1,
                    previous: index.wrapping_sub(1),
                });
            }
        }
        for (segment, &(first, count, _)) in segments.iter().zip(&strips) {
            let (before, after) =
                (strips[segment.previous as usize], strips[segment.next as usize]);
            gates[first].previous = (before.0 + before.1) as u32;
            gates[first + count].next = after.0 as u32;
        }
        let directions = std::array::from_fn(|ray| {
            let (sin, cos) = sin_cos((10.0 * ray as f64 - 90.0).to_radians());
            [cos, sin]
        });
        Edges { gates, strips, directions }
    }

    /// The distances from `origin`, which is `along` a segment, to the edge of the road, m.
    #[inline]
    pub fn ranges(
        &self,
        place: (usize, f64),
        origin: [f64; 2],
        nose: [f64; 2],
        limit: f64,
    ) -> [f64; RANGE_FINDERS] {
        self.ranges_along(self.directions, place, origin, nose, limit)
    }

    /// The same for any directions, which are unit vectors from the nose.
    #[inline]
    pub fn ranges_along<const N: usize>(
        &self,
        directions: [[f64; 2]; N],
        (segment, along): (usize, f64),
        origin: [f64; 2],
        nose: [f64; 2],
        limit: f64,
    ) -> [f64; N] {
        let (first, count, per_metre) = self.strips[segment];
        let gate = first + ((along * per_metre) as usize).min(count - 1);
        directions.map(|[cos, sin]| {
            let ray = Ray {
                origin,
                direction: [nose[0] * cos - nose[1] * sin, nose[1] * cos + nose[0] * sin],
                limit,
            };
            self.cast(ray, &self.gates[gate], &self.gates[gate + 1]).clamp(0.0, limit)
        })
    }

    /// Follows a ray from between two gates through those that it passes, to the edge that stops it.
    #[inline(always)]
    fn cast<'a>(&'a self, ray: Ray, behind: &'a Gate, ahead: &'a Gate) -> f64 {
        let forward = ray.passes(ahead.left, ahead.right);
        if !forward && !ray.passes(behind.right, behind.left) {
            return ray.leaving([behind.left, ahead.left], [behind.right, ahead.right]);
        }
        let ends =
            |gate: &Gate| if forward { (gate.left, gate.right) } else { (gate.right, gate.left) };
        let mut gate = if forward { ahead } else { behind };
        for passed in 1..=self.gates.len() {
            let next = &self.gates[if forward { gate.next } else { gate.previous } as usize];
            let ((left, right), (next_left, next_right)) = (ends(gate), ends(next));
            if !ray.passes(next_left, next_right) {
                return ray.leaving([left, next_left], [right, next_right]);
            }
            if passed % 16 == 0 && ray.meets(next_left, next_right) > ray.limit {
                break;
            }
            gate = next;
        }
        ray.limit
    }
}

#[derive(Clone, Copy)]
struct Ray {
    origin: [f64; 2],
    /// A unit vector.
    direction: [f64; 2],
    limit: f64,
}

impl Ray {
    /// How far a point is to the left of its line.
    #[inline]
    fn side(self, point: [f64; 2]) -> f64 {
        cross(self.direction, between(self.origin, point))
    }

    #[inline]
    fn passes(self, left: [f64; 2], right: [f64; 2]) -> bool {
        self.side(left) > 0.0 && self.side(right) <= 0.0
    }

    /// How far it runs to the line through two points.
    #[inline]
    fn meets(self, from: [f64; 2], to: [f64; 2]) -> f64 {
        cross(between(self.origin, from), between(from, to)) / (self.side(to) - self.side(from))
    }

    /// How far it runs to the side by which it leaves a quadrilateral, each given from back to front.
    #[inline]
    fn leaving(self, left: [[f64; 2]; 2], right: [[f64; 2]; 2]) -> f64 {
        match (self.passes(left[0], left[1]), self.passes(right[1], right[0])) {
            (true, _) => self.meets(left[0], left[1]),
            (_, true) => self.meets(right[0], right[1]),
            // The origin is in the thin gap between a chord and the true edge.
            _ => 0.0,
        }
    }
}
