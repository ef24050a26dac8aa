//! Fitting a closed line with few arcs, each of which starts as the one before it ends.
//!
//! The longest first arc often leaves no good second one, so this is a beam search: each round adds
//! one arc in many ways to each of the best chains so far, and keeps those from which the next arc
//! gets furthest. The work for a point does not depend on how many there are.

use super::Point;
use super::arcs::{Arc, biarc, curvature_ranges};
use race_api::Pose;
use race_api::math::{atan2, hypot};

/// The chains that are kept in each round.
const BEAM_WIDTH: usize = 48;
/// The most of them that may end at one point.
const MAX_AT_ONE_POINT: usize = 6;
/// Where an arc is tried to end, as shares of the furthest that it can go.
const STOPS: [f64; 11] = [1.0, 0.97, 0.94, 0.9, 0.85, 0.8, 0.73, 0.65, 0.55, 0.4, 0.25];
/// The curvatures that are tried, as shares of the way across those that are possible.
const CURVATURE_SHARES: [f64; 4] = [0.02, 0.3, 0.7, 0.98];
/// Where the joint of the last two arcs is tried.
const JOINTS: [f64; 5] = [0.5, 0.3, 0.7, 0.15, 0.85];
/// The progress, m, that is given up to save 1/m of bending, so that a kink is never used to
/// save an arc.
const SMOOTHNESS: f64 = 400.0;
/// The shortest arc that the search lays, m.
const MIN_LENGTH: f64 = 0.2;
/// The line is on a straight if one can run this far from it, m.
const HOME_STRAIGHT: f64 = 20.0;

/// A closed chain of arcs.
pub(super) struct Fit {
    pub start: Pose,
    /// Each arc, and the index of the last point that it passes.
    pub arcs: Vec<(Arc, usize)>,
}

impl Fit {
    pub fn length(&self) -> f64 {
        self.arcs.iter().map(|(arc, _)| arc.length).sum()
    }

    /// The sum of [`Arc::bending`].
    pub fn bending(&self) -> f64 {
        self.arcs.iter().map(|(arc, _)| arc.bending()).sum()
    }

    /// The greatest size of a curvature, 1/m.
    pub fn tightest(&self) -> f64 {
        self.arcs.iter().map(|(arc, _)| arc.curvature.abs()).fold(0.0, f64::max)
    }
}

/// The last arc of a chain.
#[derive(Clone, Copy, Default)]
struct Link {
    arc: Arc,
    end: Pose,
    /// The index of the last point that it passes.
    passed: usize,
    /// The index of the last point that one more arc can pass.
    reach: usize,
    /// The sum of [`Arc::bending`] over the whole chain.
    bending: f64,
    /// The index of the link before it.
    previous: usize,
}

struct Search<'a> {
    points: &'a [Point],
    /// Along the line to each point, m.
    distances: Vec<f64>,
    tolerance: f64,
    /// The first is the start, and has no arc.
    links: Vec<Link>,
}

/// Fits points, of which the last is the first again, within `tolerance`, m.
pub(super) fn fit(points: &[Point], tolerance: f64) -> Fit {
    let mut distances = vec![0.0];
    for pair in points.windows(2) {
        let step = hypot(pair[1].at[0] - pair[0].at[0], pair[1].at[1] - pair[0].at[1]);
        distances.push(distances[distances.len() - 1] + step);
    }
    let mut search = Search { points, distances, tolerance, links: Vec::new() };
    search.links.push(Link { end: search.pose_on_line(0), ..Link::default() });
    let mut beam = 0..1;
    loop {
        if let Some(last) = search.close(beam.clone()) {
            return search.trace(last);
        }
        let first = search.links.len();
        search.extend(beam.clone());
        if search.links.len() == first {
            let last = search.bridge_corner(beam.start);
            if search.links[last].passed == points.len() - 1 {
                return search.trace(last);
            }
            beam = last..last + 1;
        } else {
            beam = first..search.links.len();
        }
    }
}

impl Search<'_> {
    /// A point, with the direction of the line between its neighbours.
    fn pose_on_line(&self, index: usize) -> Pose {
        let count = self.points.len() - 1;
        let [before, [x, y], after] =
            [index + count - 1, index, index + 1].map(|index| self.points[index % count].at);
        Pose { x, y, heading: atan2(after[1] - before[1], after[0] - before[0]) }
    }

    /// The curvatures that are possible from `end`, which is level with the point `passed`.
    fn curvature_ranges(&self, end: Pose, passed: usize) -> impl Iterator<Item = [f64; 2]> {
        curvature_ranges(end, &self.points[passed + 1..], self.tolerance)
    }

    fn link(&self, previous: usize, arc: Arc, passed: usize) -> Link {
        let before = &self.links[previous];
        let end = arc.end(before.end);
        let reach = passed + self.curvature_ranges(end, passed).count();
        Link { arc, end, passed, reach, bending: before.bending + arc.bending(), previous }
    }

    /// Adds the best continuations of the chains that end in `beam`.
    fn extend(&mut self, beam: std::ops::Range<usize>) {
        let mut candidates = Vec::new();
        for previous in beam {
            let Link { end, passed, .. } = self.links[previous];
            for (curvature, stop) in self.choices(previous) {
                let arc = Arc::past(end, curvature, self.points[passed + stop].at);
                if arc.length >= MIN_LENGTH {
                    candidates.push(self.link(previous, arc, passed + stop));
                }
            }
        }
        candidates.retain(|link| link.reach > link.passed);
        let score = |link: &Link| self.distances[link.reach] - SMOOTHNESS * link.bending;
        candidates.sort_by(|a, b| score(b).total_cmp(&score(a)));
        // Chains that end at the same point tend to fail together, so only a few of them are kept.
        let first = self.links.len();
        for link in candidates {
            let kept = &self.links[first..];
            if kept.len() < BEAM_WIDTH
                && kept.iter().filter(|it| it.passed == link.passed).count() < MAX_AT_ONE_POINT
            {
                self.links.push(link);
            }
        }
    }

    /// The arcs to try after a link: each one's curvature, and the number of points that it passes.
    fn choices(&self, link: usize) -> Vec<(f64, usize)> {
        let Link { end, passed, .. } = self.links[link];
        // The last points are left to the arcs that close the line.
        let room = (self.points.len() - passed).saturating_sub(4);
        let ranges: Vec<_> = self.curvature_ranges(end, passed).take(room).collect();
        let straight =
            ranges.iter().take_while(|[least, most]| *least <= 0.0 && 0.0 <= *most).count();
        let stops = |most: usize| {
            let mut stops = STOPS.map(|share| (share * most as f64).ceil() as usize).to_vec();
            stops.dedup();
            stops.into_iter().filter(|&stop| stop > 0)
        };
        let mut choices: Vec<_> = stops(straight).map(|stop| (0.0, stop)).collect();
        // RARS counts laps only on a straight.
        if link != 0 || self.distances[straight] < HOME_STRAIGHT {
            for stop in stops(ranges.len()) {
                let [least, most] = ranges[stop - 1];
                let curvatures =
                    CURVATURE_SHARES.map(|share| (least + share * (most - least), stop));
                choices
                    .extend(curvatures.into_iter().filter(|(curvature, _)| curvature.is_finite()));
            }
        }
        choices
    }

    /// Tries to close each chain with two more arcs back to the start, and returns the last link of the
    /// smoothest, if any closes.
    fn close(&mut self, beam: std::ops::Range<usize>) -> Option<usize> {
        let attempts = beam.filter(|&link| link > 0).flat_map(|link| JOINTS.map(|it| (link, it)));
        let endings = attempts.filter_map(|(link, joint)| self.ending(link, joint));
        let [first, second] = endings.min_by(|a, b| a[1].bending.total_cmp(&b[1].bending))?;
        self.links.push(first);
        self.links.push(Link { previous: self.links.len() - 1, ..second });
        Some(self.links.len() - 1)
    }

    fn ending(&self, previous: usize, joint: f64) -> Option<[Link; 2]> {
        let (before, last) = (self.links[previous], self.points.len() - 1);
        let arcs = biarc(before.end, self.links[0].end, joint);
        let middle = arcs[0].end(before.end);
        let ahead = self.points[before.passed + 1..=before.reach.min(last - 1)].iter();
        let split = before.passed + ahead.take_while(|it| middle.relative(it.at)[0] < 0.0).count();
        let holds = |arc: Arc, start, from: usize, to: usize| {
            let within = |[least, most]: [f64; 2]| (least..=most).contains(&arc.curvature);
            let direct = arc.length < self.distances[to] - self.distances[from] + 10.0;
            arc.length >= MIN_LENGTH
                && direct
                && (from == to
                    || self.curvature_ranges(start, from).nth(to - from - 1).is_some_and(within))
        };
        (holds(arcs[0], before.end, before.passed, split) && holds(arcs[1], middle, split, last))
            .then(|| {
                let first = self.link(previous, arcs[0], split);
                let bending = first.bending + arcs[1].bending();
                [first, Link { arc: arcs[1], passed: last, bending, ..first }]
            })
    }

    /// Where no single arc can continue, as at a sharp corner, adds two that lead to the next point.
    fn bridge_corner(&mut self, mut previous: usize) -> usize {
        let Link { end, passed, .. } = self.links[previous];
        let [first, second] = biarc(end, self.pose_on_line(passed + 1), 0.5);
        for (arc, passed) in [(first, passed), (second, passed + 1)] {
            self.links.push(self.link(previous, arc, passed));
            previous = self.links.len() - 1;
        }
        previous
    }

    fn trace(&self, mut last: usize) -> Fit {
        let mut arcs = Vec::new();
        while last > 0 {
            let link = &self.links[last];
            arcs.push((link.arc, link.passed));
            last = link.previous;
        }
        arcs.reverse();
        Fit { start: self.links[0].end, arcs }
    }
}
