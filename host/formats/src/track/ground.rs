//! Which ground the road covers, for finding what else lies at a place.

use race_api::math::hypot;
use race_api::{Pose, Segment, Track};
use std::f64::consts::FRAC_PI_2;

/// The distance between patches, m, unless the road is very wide or long.
const FINEST_STEP: f64 = 2.0;
const MAX_PATCHES: f64 = 200_000.0;
/// Roads that differ by this much in height pass over each other, m.
const HEADROOM: f64 = 4.0;

/// A disc that reaches from one edge of the road to the other.
#[derive(Clone, Copy)]
pub(super) struct Patch {
    /// Its centre, and the direction of the road.
    pub pose: Pose,
    pub radius: f64,
    pub height: f64,
    /// The lap distance, m.
    pub distance: f64,
    /// The index of its segment.
    pub segment: usize,
}

impl Patch {
    /// The patch `along` the segment of this index.
    pub fn at(track: &Track, index: usize, along: f64) -> Patch {
        let segment = &track.segments[index];
        let [left, right] =
            [segment.left, segment.right].map(|it| segment.value_at(it.width, along));
        Patch {
            pose: segment.pose_at(along, (left - right) / 2.0),
            radius: (left + right) / 2.0,
            height: segment.value_at(segment.height, along),
            distance: segment.distance_at(along),
            segment: index,
        }
    }

    /// From its centre to the other's, m.
    pub fn gap_to(&self, other: &Patch) -> f64 {
        hypot(self.pose.x - other.pose.x, self.pose.y - other.pose.y)
    }
}

/// The road of every route as a row of patches, indexed by the squares of a grid.
pub(super) struct Ground<'a> {
    pub track: &'a Track,
    /// The distance between patches, m.
    pub step: f64,
    /// In the order of the segments.
    pub patches: Vec<Patch>,
    /// The side of a square, m, which no patch is wider than.
    square: f64,
    /// Each patch's square and index, sorted.
    by_square: Vec<([i64; 2], usize)>,
}

impl<'a> Ground<'a> {
    pub fn new(track: &'a Track) -> Ground<'a> {
        let width = |it: &Segment| [0, 1].map(|end| it.left.width[end] + it.right.width[end]);
        let square = track.segments.iter().flat_map(width).fold(10.0, f64::max);
        let length: f64 = track.segments.iter().map(|segment| segment.length).sum();
        let step = FINEST_STEP.max(square / 16.0).max(length / MAX_PATCHES);
        let (mut patches, mut along) = (Vec::new(), 0.0);
        for (index, segment) in track.segments.iter().enumerate() {
            while along < segment.length {
                patches.push(Patch::at(track, index, along));
                along += step;
            }
            along -= segment.length;
        }
        let mut ground = Ground { track, step, patches, square, by_square: Vec::new() };
        ground.by_square = ground.patches.iter().map(|it| ground.square_of(it)).zip(0..).collect();
        ground.by_square.sort_unstable();
        ground
    }

    fn square_of(&self, patch: &Patch) -> [i64; 2] {
        patch.pose.point().map(|coordinate| (coordinate / self.square).floor() as i64)
    }

    /// The patches that share ground with `patch`.
    pub fn under(&self, patch: Patch) -> impl Iterator<Item = &Patch> {
        let [x, y] = self.square_of(&patch);
        let column = move |x| {
            let first = self.by_square.partition_point(|(square, _)| *square < [x, y - 1]);
            self.by_square[first..].iter().take_while(move |(square, _)| *square <= [x, y + 1])
        };
        (x - 1..=x + 1).flat_map(column).map(|&(_, index)| &self.patches[index]).filter(move |it| {
            it.gap_to(&patch) < it.radius + patch.radius - 0.1
                && (it.height - patch.height).abs() < HEADROOM
        })
    }

    /// Whether two patches are parts of one stretch of road, or of routes that are alternatives to
    /// each other, and so may touch.
    pub fn belong_together(&self, a: &Patch, b: &Patch) -> bool {
        // Half-way round the tightest possible bend, the road is clear of itself.
        let near = FRAC_PI_2 * (a.radius + b.radius) + self.step;
        let (track, segments) = (self.track, &self.track.segments);
        let is_alternative_to = |alternative: &Patch, other: &Patch| {
            let route = (segments[alternative.segment].route as usize).checked_sub(1);
            route.is_some_and(|route| {
                let own = track.segments_of(&track.routes[route]);
                let last = own[own.len() - 1];
                (own[0].distance..last.distance + last.span).contains(&other.distance)
            })
        };
        let other_route = segments[a.segment].route != segments[b.segment].route;
        track.ahead(a.distance, b.distance).min(track.ahead(b.distance, a.distance)) <= near
            || other_route && (is_alternative_to(a, b) || is_alternative_to(b, a))
    }
}
