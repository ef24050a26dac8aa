//! The smooth closed curve that sparse or noisy points stand for.
//!
//! The curve is a ring of evenly spaced nodes. It is drawn to the points, and resists changes of
//! curvature: strongly on a straight, and weakly near a tight bend, where a real road's curvature
//! changes fast. Which is which is known only from the curve itself, so the fit is repeated.

use super::least_squares::{LeastSquares, SECOND_DIFFERENCE, THIRD_DIFFERENCE};
use super::noise::{CLEAR_SPACING, deviation};
use super::outline::{self, Outline, around, turn, turns_back};
use super::{BORDERLINE_NOISE, Point, TOLERANCE, between, distance, heights};
use crate::FileError;
use crate::wording::counted;
use std::path::Path;

/// The distance between nodes, m, unless that gives fewer than [`MIN_NODES`].
const NODE_SPACING: f64 = 2.5;
const MIN_NODES: usize = 100;
const ROUNDS: usize = 16;
/// The rounds at the start that take the whole curve for a bend of [`FIRST_RADIUS`], m.
const FIRST_ROUNDS: usize = 2;
const FIRST_RADIUS: f64 = 30.0;
/// The error of points that have no noise, m.
const LEAST_ERROR: f64 = 0.3;
/// The round after which the noise is measured again, against the curve.
const MEASURING_ROUND: usize = 4;
/// The noise for each metre by which the points miss the curve, which has followed some of it.
const NOISE_PER_STRAY: f64 = 1.25;
/// Bends wider than this are as stiff as a straight, m.
const STRAIGHT_RADIUS: f64 = 300.0;
/// A noisy point is a false reading if it is further from both its neighbours than this many times
/// the noise, and than this share of their distance from each other.
const JUMP_NOISE: f64 = 12.0;
const JUMP_SHARE: f64 = 0.85;
/// A lap shorter than this may be that of a model, m.
const SHORT_LAP: f64 = 400.0;
/// The most points of one step of the guide that count in full. A receiver that stands still or logs
/// fast repeats its error.
const POINTS_IN_A_STEP: f64 = 4.0;
/// A long step gets a weak target at this spacing, m, which keeps a straight from bowing.
const FILL_SPACING: f64 = 10.0;
/// The most that those targets are to the side of the step, m.
const MAX_BOW: f64 = 5.0;
/// A turn above this between long steps is a corner between straights, rad.
const CORNER: f64 = 1.3;
/// A road that is further than this from a point of a drawn map gets a warning, m.
const USUAL_STRAY: f64 = 2.0;

pub(super) struct Curve {
    pub outline: Outline,
    pub warnings: Vec<FileError>,
}

/// A place that the curve is drawn to.
struct Target {
    at: [f64; 2],
    /// 1 for a point that counts in full.
    weight: f64,
    /// The nearest place on the curve, as the index of a node and a fraction.
    node: f64,
    /// The index of its point. It has none if it fills a long step.
    point: Option<usize>,
}

/// How freely the curve bends. Noise hides corners, so the curve must bend more freely to find them;
/// it also fakes sharp ones, so those are resisted more.
///
/// The figures were chosen for the least error in length and lap time on generated circuits with noise,
/// and for radii like those of the points on drawn maps.
struct Freedom {
    /// In each metre of a bend of radius r, the variance of curvature grows by the first over r³ plus
    /// the second, m, over r⁴.
    flexibility: [f64; 2],
    /// How fast a bend's flexibility fades beside it, in metres of radius for each metre of road.
    fading: f64,
    /// No bend is more flexible than one of this radius, m.
    most_flexible: f64,
    /// Tighter bends are opened towards this radius, m. It leaves a car room after the fit with arcs.
    min_radius: f64,
    /// The excess of curvature over that which costs as much as a point's usual error, 1/m.
    curvature_error: f64,
}

impl Freedom {
    fn with(noise: f64) -> Freedom {
        let noisiness = noise.min(1.0);
        Freedom {
            flexibility: [1.5 * (1.0 - noisiness), 25.0 * noisiness + 70.0 * noise],
            fading: 0.5 + 1.5 * noisiness,
            most_flexible: 14.0 + 3.0 * noise,
            min_radius: 8.5 + 3.0 * noise.min(3.0),
            curvature_error: 0.004 + 0.001 * noise,
        }
    }
}

struct Ring {
    nodes: Vec<[f64; 2]>,
    /// Between nodes, m.
    spacing: f64,
    targets: Vec<Target>,
    /// The usual error of a point, m.
    error: f64,
}

/// The curve for the points of one lap, whose errors have the standard deviation `noise`, m.
pub(super) fn curve(
    path: &Path,
    points: &[Point],
    noise: f64,
    is_map: bool,
) -> Result<Curve, FileError> {
    let (guide, spikes) = guide(path, points, noise)?;
    let corners: Vec<_> = guide.iter().map(|&index| points[index]).collect();
    let length = outline::checked_length(path, &corners)?;
    let error = noise.max(LEAST_ERROR);
    let mut targets = point_targets(points, &guide, &spikes);
    let nodes: Vec<_> = corners.iter().map(|corner| corner.at).collect();
    targets.extend((0..nodes.len()).flat_map(|step| fill_targets(&nodes, step, error)));
    let mut ring = Ring { nodes, spacing: 0.0, targets, error };
    ring.respace();
    for round in 0..ROUNDS {
        ring.refit(round < FIRST_ROUNDS, noise);
        if !(0.5 * length..2.0 * length).contains(&ring.distances()[ring.nodes.len()]) {
            let cause = "the points are too scattered to show a road; check that they are in order";
            return Err(FileError::new(path, cause));
        }
        ring.respace();
        ring.match_targets();
        if round == MEASURING_ROUND {
            ring.measure_error();
        }
    }

    let mut warnings = Vec::new();
    if let Some(&first) = spikes.first() {
        let count = counted(spikes.len(), "point");
        let cause = format!("the line doubles back here; {count} like this had to be left out");
        warnings.push(points[first].place.error(path, cause));
    }
    warnings.extend(ring.report_stray(path, points, noise.min(ring.error), is_map));
    Ok(Curve { outline: ring.outline(points), warnings })
}

/// The indices of points that are far enough apart to show the way round, and of those that were left
/// out because the line doubles back at them. Both are in order.
fn guide(path: &Path, points: &[Point], noise: f64) -> Result<(Vec<usize>, Vec<usize>), FileError> {
    let spacing = (CLEAR_SPACING * noise).max(1.0);
    let is_spike = |three: [usize; 3]| {
        let [a, b, c] = three.map(|index| points[index]);
        let leg = a.distance(&b).min(b.distance(&c));
        let is_jump = leg > JUMP_NOISE * noise && leg > JUMP_SHARE * a.distance(&c);
        turns_back([a, b, c]) || leg == 0.0 || noise > LEAST_ERROR && is_jump
    };
    let (mut kept, mut spikes) = (Vec::new(), Vec::new());
    for next in outline::spaced_round(points, spacing) {
        while matches!(kept[..], [.., a, b] if is_spike([a, b, next])) {
            spikes.extend(kept.pop());
        }
        kept.push(next);
    }
    let mut guide = &kept[..];
    while let [first, second, .., before, last] = *guide {
        if is_spike([before, last, first]) {
            spikes.push(last);
            guide = &guide[..guide.len() - 1];
        } else if is_spike([last, first, second]) {
            spikes.push(first);
            guide = &guide[1..];
        } else {
            break;
        }
    }
    spikes.sort_unstable();
    match spikes.first() {
        Some(&first) if 10 * spikes.len() > guide.len() => {
            Err(outline::doubles_back(path, &points[first]))
        }
        _ => Ok((guide.to_vec(), spikes)),
    }
}

/// A target for each point, placed on the ring whose nodes are the points of the guide.
fn point_targets(points: &[Point], guide: &[usize], spikes: &[usize]) -> Vec<Target> {
    let mut targets = Vec::new();
    for (step, &first) in guide.iter().enumerate() {
        let end = guide.get(step + 1).copied().unwrap_or(points.len());
        let ends = [points[first].at, points[guide[(step + 1) % guide.len()]].at];
        let weight = (POINTS_IN_A_STEP / (end - first) as f64).min(1.0);
        for index in (first..end).take_while(|index| spikes.binary_search(index).is_err()) {
            let at = points[index].at;
            let node = step as f64 + nearest_share(ends, at);
            targets.push(Target { at, weight, node, point: Some(index) });
        }
    }
    targets
}

/// The targets along the step from the corner of this index. They bow as the turns at its ends
/// suggest. Of two steps that meet, the shorter takes most of the turn: the longer is a straight.
fn fill_targets(corners: &[[f64; 2]], step: usize, error: f64) -> impl Iterator<Item = Target> {
    let ([before, from, to], [.., after]) = (around(corners, step), around(corners, step + 1));
    let length = distance(from, to);
    let bow = |turn: f64, other: f64| {
        let bow = turn * length * other * other / (other * other + length * length) / 4.0;
        if bow.abs() > MAX_BOW && turn.abs() > CORNER { 0.0 } else { bow.clamp(-MAX_BOW, MAX_BOW) }
    };
    let first = bow(turn([before, from, to]), distance(before, from));
    let last = bow(turn([from, to, after]), distance(to, after));
    let parts = (length / FILL_SPACING) as usize;
    (1..parts).map(move |part| {
        let share = part as f64 / parts as f64;
        let right = 4.0 * share * (1.0 - share) * (first + (last - first) * share);
        let [x, y] = between(from, to, share);
        let at = [x + right * (to[1] - from[1]) / length, y - right * (to[0] - from[0]) / length];
        let doubt = 4.0 + right.abs() / error;
        Target { at, weight: 1.0 / (doubt * doubt), node: step as f64 + share, point: None }
    })
}

/// The share of the way from one end to the other at which `point` is nearest.
fn nearest_share([from, to]: [[f64; 2]; 2], point: [f64; 2]) -> f64 {
    let [x, y] = [to[0] - from[0], to[1] - from[1]];
    let along = (point[0] - from[0]) * x + (point[1] - from[1]) * y;
    if along > 0.0 { (along / (x * x + y * y)).min(1.0) } else { 0.0 }
}

impl Ring {
    /// The ends of the step that starts at a node.
    fn step(&self, node: usize) -> [[f64; 2]; 2] {
        [self.nodes[node % self.nodes.len()], self.nodes[(node + 1) % self.nodes.len()]]
    }

    /// From a target to its place on the curve, m.
    fn stray(&self, target: &Target) -> f64 {
        let [from, to] = self.step(target.node as usize);
        distance(between(from, to, target.node.fract()), target.at)
    }

    /// Along the curve to each node, and then to the first again, m.
    fn distances(&self) -> Vec<f64> {
        let mut distances = vec![0.0];
        for node in 0..self.nodes.len() {
            let [from, to] = self.step(node);
            distances.push(distances[node] + distance(from, to));
        }
        distances
    }

    /// Replaces the nodes with evenly spaced ones.
    fn respace(&mut self) {
        let (distances, old_count) = (self.distances(), self.nodes.len());
        let count = ((distances[old_count] / NODE_SPACING) as usize).max(MIN_NODES);
        self.spacing = distances[old_count] / count as f64;
        for target in &mut self.targets {
            let old = target.node as usize % old_count;
            let along =
                distances[old] + target.node.fract() * (distances[old + 1] - distances[old]);
            target.node = along / self.spacing;
        }
        let mut old = 0;
        let node_at = |node: usize| {
            let along = node as f64 * self.spacing;
            while distances[old + 1] <= along {
                old += 1;
            }
            let [from, to] = self.step(old);
            between(from, to, (along - distances[old]) / (distances[old + 1] - distances[old]))
        };
        self.nodes = (0..count).map(node_at).collect();
    }

    /// Slides each target's place along the curve for as long as that brings it nearer. A search of
    /// the whole curve would let it jump to another part of the road.
    fn match_targets(&mut self) {
        let (mut targets, count) = (std::mem::take(&mut self.targets), self.nodes.len());
        for target in &mut targets {
            let mut node = target.node as usize % count;
            let share_at = |node| nearest_share(self.step(node), target.at);
            for (end, onward) in [(1.0, 1), (0.0, count - 1)] {
                for _ in 0..MIN_NODES / 10 {
                    if share_at(node) != end {
                        break;
                    }
                    node = (node + onward) % count;
                }
            }
            target.node = (node as f64 + share_at(node)) % count as f64;
        }
        self.targets = targets;
    }

    /// For each node, the least radius of a bend nearby, which counts as wider with distance, m.
    fn radii_nearby(&self, curvatures: &[f64], fading: f64) -> Vec<f64> {
        let count = self.nodes.len();
        let mut radii: Vec<_> = curvatures.iter().map(|it| 1.0 / it.abs()).collect();
        let mut nearby = f64::INFINITY;
        for node in (0..2 * count).chain((0..2 * count).rev()) {
            nearby = (nearby + fading * self.spacing).min(radii[node % count]);
            radii[node % count] = nearby;
        }
        radii
    }

    /// Lowers the error if the curve shows it to be less: many tight bends pass for noise at first.
    fn measure_error(&mut self) {
        let points = self.targets.iter().filter(|target| target.point.is_some());
        let found = NOISE_PER_STRAY * deviation(points.map(|it| self.stray(it)).collect());
        self.error = found.max(0.6 * self.error).min(self.error).max(LEAST_ERROR);
    }

    /// Moves the nodes to the best fit. With `noise`, m, a point that is far off is taken for a fault
    /// of the receiver, and counts for little.
    fn refit(&mut self, is_first: bool, noise: f64) {
        let mut fit = LeastSquares::new(&self.nodes);
        let has_faults = noise > LEAST_ERROR && !is_first;
        for target in &self.targets {
            let excess = if has_faults { self.stray(target) / (4.0 * noise) } else { 0.0 };
            let variance = self.error * self.error * (1.0 + excess * excess * excess * excess);
            let share = target.node.fract();
            fit.add(
                target.node as usize,
                &[1.0 - share, share],
                target.at,
                target.weight / variance,
            );
        }
        self.resist_bending(&mut fit, &Freedom::with(noise), is_first);
        self.nodes = fit.solve();
    }

    /// Adds the terms that keep the curvature steady and within its limit.
    fn resist_bending(&self, fit: &mut LeastSquares<2>, freedom: &Freedom, is_first: bool) {
        let (count, square) = (self.nodes.len(), self.spacing * self.spacing);
        // Entry `node` is for the node after it, which is the middle of a second difference. At first
        // the curve has the corners of the guide, which say nothing.
        let curvature = |node| turn(around(&self.nodes, node + 1)) / self.spacing;
        let curvatures: Vec<_> =
            (0..count).map(|node| if is_first { 0.0 } else { curvature(node) }).collect();
        // A very short lap has bends that are smaller in proportion.
        let size = (count as f64 * self.spacing / SHORT_LAP).min(1.0);
        for (node, radius) in self.radii_nearby(&curvatures, freedom.fading).into_iter().enumerate()
        {
            let radius = if is_first { FIRST_RADIUS } else { radius / size };
            let radius = size * radius.clamp(freedom.most_flexible, STRAIGHT_RADIUS);
            let flexibility = freedom.flexibility[0] + freedom.flexibility[1] * size / radius;
            let variance = flexibility * self.spacing / (radius * radius * radius);
            // This is the third difference along a circle. Asking for none would shrink every bend.
            let [from, to] = self.step(node + 1);
            let turning = square * curvatures[node] * curvatures[(node + 1) % count];
            let steady = [turning * (from[0] - to[0]), turning * (from[1] - to[1])];
            fit.add(node, &THIRD_DIFFERENCE, steady, 1.0 / (variance * square * square));

            let min_radius = size * freedom.min_radius;
            if curvatures[node].abs() * min_radius > 1.0 {
                let [from, _, to] = around(&self.nodes, node + 1);
                let left = curvatures[node].signum() * self.spacing / (2.0 * min_radius);
                let bend = [left * (from[1] - to[1]), left * (to[0] - from[0])];
                let error = freedom.curvature_error / size * square;
                fit.add(node, &SECOND_DIFFERENCE, bend, 1.0 / (error * error));
            }
        }
    }

    /// Says how far the road is from the points, unless that is usual for a map.
    fn report_stray(
        &self,
        path: &Path,
        points: &[Point],
        noise: f64,
        is_map: bool,
    ) -> Option<FileError> {
        let strays = self.targets.iter().filter_map(|it| Some((self.stray(it), it.point?)));
        let (stray, furthest) = strays.max_by(|a, b| a.0.total_cmp(&b.0))?;
        let stray = (10.0 * (stray + TOLERANCE)).ceil() / 10.0;
        let reason = if noise > BORDERLINE_NOISE[usize::from(is_map)] {
            format!("the points scatter by about {noise:.1} m, so the road is smoothed")
        } else if !is_map || stray > USUAL_STRAY {
            "the road is a smooth curve in place of the corners between the points".into()
        } else {
            return None;
        };
        let cause = format!("{reason}; it strays furthest from them here, by up to {stray:.1} m");
        Some(points[furthest].place.error(path, cause))
    }

    /// The nodes, with the widths and heights of the points beside them.
    fn outline(&self, points: &[Point]) -> Outline {
        let count = self.nodes.len();
        let mut placed: Vec<_> =
            self.targets.iter().filter_map(|it| Some((it.node, points[it.point?]))).collect();
        placed.sort_by(|a, b| a.0.total_cmp(&b.0));
        let known: Vec<_> =
            placed.iter().filter_map(|(node, it)| Some((*node, it.height?))).collect();
        let heights = heights::smoothed(&known, count, self.spacing);
        let point_at = |node: usize| {
            let (from, to, share) = heights::either_side(&placed, node, count);
            let (widths, height) =
                (between(from.widths, to.widths, share), heights.get(node).copied());
            let place = if share < 0.5 { from.place } else { to.place };
            Point { at: self.nodes[node], widths, height, place }
        };
        Outline {
            points: (0..count).chain([0]).map(point_at).collect(),
            length: self.distances()[count],
        }
    }
}
