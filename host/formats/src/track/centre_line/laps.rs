//! Finding one lap in a trace that has several, or that starts and ends off the circuit.

use super::noise::{CLEAR_SPACING, quantile};
use super::outline::{self, MIN_SPACING};
use super::{Point, between, distance};
use crate::FileError;
use crate::wording::counted;
use std::path::Path;

/// How far apart two laps may run without noise, m.
const REACH: f64 = 10.0;
/// The most samples of a trace. One that needs more is over 2,500 km long.
const MAX_SAMPLES: f64 = 500_000.0;
/// The fewest samples in a lap.
const MIN_LAP: usize = 16;
/// The most samples of a square that are compared with one, which bounds the time.
const MAX_NEIGHBOURS: usize = 16;
/// The cosine of the largest angle between two laps at one place.
const SAME_WAY: f64 = 0.6;
/// The share by which laps may differ in length.
const SAME_LENGTH: f64 = 0.15;
/// The end of a lap is moved to meet its start over this distance, m.
const BLEND: f64 = 300.0;

pub(super) struct Lap {
    pub points: Vec<Point>,
    /// What was left out, if that is much.
    pub warning: Option<FileError>,
}

/// A place on the trace. They are evenly spaced.
struct Sample {
    at: [f64; 2],
    /// The unit vector along the trace.
    direction: [f64; 2],
    /// The index of the first point that is not before it.
    point: usize,
}

/// One lap of the points. There is none if they are one lap as they stand, or never come round.
pub(super) fn one_lap(path: &Path, points: &[Point], noise: f64) -> Option<Lap> {
    let indices = outline::spaced(points, (CLEAR_SPACING * noise).max(MIN_SPACING));
    let guide: Vec<_> = indices.iter().map(|&index| points[index]).collect();
    let reach = (REACH + 2.0 * noise).min(extent(&guide) / 20.0);
    let (spacing, length) = (reach / 2.0, outline::steps(&guide).sum::<f64>());
    if guide.len() < 4 || length > MAX_SAMPLES * spacing {
        return None;
    }
    let samples = samples(&guide, &indices, spacing);
    let returns = returns(&samples, reach);
    let gap = |[start, end]: [usize; 2]| distance(samples[start].at, samples[end].at);
    let mut laps = repeated_laps(&returns);
    if laps.is_empty() && !(outline::is_closed(points) && ends_before_start(points, noise)) {
        let loops = returns.iter().enumerate().filter_map(|(start, end)| Some([start, (*end)?]));
        let mut long = loops.filter(|[start, end]| 2 * (end - start) > samples.len()).peekable();
        // A way in from the paddock comes within reach before it has joined the circuit.
        let tries = if long.peek()?[0] == 0 { 1 } else { MIN_LAP };
        laps.extend(long.take(tries).min_by(|a, b| gap(*a).total_cmp(&gap(*b))));
    }
    let lengths: Vec<_> = laps.iter().map(|[start, end]| (end - start) as f64).collect();
    let usual = (!laps.is_empty()).then(|| quantile(lengths, 0.5))?;
    // A lap of unusual length has a spin or a visit to the pits in it.
    let flaws = |lap: [usize; 2]| gap(lap) + ((lap[1] - lap[0]) as f64 - usual).abs();
    let best = laps.iter().enumerate().min_by(|a, b| flaws(*a.1).total_cmp(&flaws(*b.1)));
    let (number, &[start, end]) = best?;
    let [start, end] = [&samples[start], &samples[end]];
    let mut lap = points[start.point..end.point].to_vec();
    let first = lap.first()?.place;
    join_ends(&mut lap, start, end);
    let warning = (samples.len() as f64 > 1.05 * usual).then(|| {
        let (all, number) = (counted(laps.len(), "whole lap"), number + 1);
        let cause = format!(
            "the line has {all} in {length:.0} m, and lap {number} is used, from here on; \
             for another, cut the file down to it"
        );
        first.error(path, cause)
    });
    Some(Lap { points: lap, warning })
}

/// The diagonal of the box round the points, m.
pub(super) fn extent(points: &[Point]) -> f64 {
    let corner = |pick: fn(f64, f64) -> f64| {
        [0, 1].map(|axis| points.iter().map(|it| it.at[axis]).reduce(pick).unwrap_or_default())
    };
    distance(corner(f64::min), corner(f64::max))
}

/// Whether the way from the last point to the first leads on, and not back.
fn ends_before_start(points: &[Point], noise: f64) -> bool {
    let guide = outline::spaced_round(points, (CLEAR_SPACING * noise).max(MIN_SPACING));
    let [first, second, .., before, last] = guide[..] else { return true };
    let is_sharp = |three: [usize; 3]| {
        outline::turn(three.map(|index| points[index].at)).abs() > std::f64::consts::FRAC_PI_2
    };
    !(is_sharp([before, last, first]) && is_sharp([last, first, second]))
}

/// `indices` has the index among all points of each point of the `guide`.
fn samples(guide: &[Point], indices: &[usize], spacing: f64) -> Vec<Sample> {
    let (mut samples, mut along) = (Vec::new(), 0.0);
    for (ends, indices) in guide.windows(2).zip(indices.windows(2)) {
        let (from, to, length) = (ends[0].at, ends[1].at, ends[0].distance(&ends[1]));
        let direction = [(to[0] - from[0]) / length, (to[1] - from[1]) / length];
        while along < length {
            let share = along / length;
            let point = indices[0] + (share * (indices[1] - indices[0]) as f64).ceil() as usize;
            samples.push(Sample { at: between(from, to, share), direction, point });
            along += spacing;
        }
        along -= length;
    }
    samples
}

/// For each sample, the one at which the trace next passes it in the same direction.
fn returns(samples: &[Sample], reach: f64) -> Vec<Option<usize>> {
    // A disc of that reach touches four squares of twice its size at most.
    let square_of =
        |at: [f64; 2], shift: f64| at.map(|it| (it / (2.0 * reach) + shift).floor() as i64);
    let mut by_square: Vec<_> = samples.iter().map(|it| square_of(it.at, 0.0)).zip(0..).collect();
    by_square.sort_unstable();
    let next_pass = |(index, sample): (usize, &Sample)| {
        let gap = |other: usize| distance(samples[other].at, sample.at);
        let passes = |&other: &usize| {
            let [x, y] = samples[other].direction;
            x * sample.direction[0] + y * sample.direction[1] > SAME_WAY && gap(other) < reach
        };
        let first_in = |square: [i64; 2]| {
            let later =
                &by_square[by_square.partition_point(|it| *it < (square, index + MIN_LAP))..];
            let inside = later.iter().take(MAX_NEIGHBOURS).take_while(|it| it.0 == square);
            inside.map(|it| it.1).find(passes)
        };
        let [x, y] = square_of(sample.at, -0.5);
        let squares = [[x, y], [x + 1, y], [x, y + 1], [x + 1, y + 1]];
        let first = squares.into_iter().filter_map(first_in).min()?;
        (first..samples.len().min(first + MIN_LAP / 2)).min_by(|a, b| gap(*a).total_cmp(&gap(*b)))
    };
    samples.iter().enumerate().map(next_pass).collect()
}

/// The first and last sample of each lap, if the trace goes round at least one and a half times.
fn repeated_laps(returns: &[Option<usize>]) -> Vec<[usize; 2]> {
    let loops = returns.iter().enumerate().filter_map(|(start, end)| Some([start, (*end)?]));
    let length = |[start, end]: [usize; 2]| (end - start) as f64;
    let mut laps: Vec<_> = loops.collect();
    if laps.is_empty() {
        return laps;
    }
    let usual = quantile(laps.iter().copied().map(length).collect(), 0.5);
    laps.retain(|lap| (length(*lap) - usual).abs() <= SAME_LENGTH * usual);
    // Less than this is a spiral, or two parts of one lap that run side by side.
    let repeated = laps.len() as f64;
    if repeated < usual / 2.0 || repeated + usual < returns.len() as f64 / 4.0 {
        return Vec::new();
    }
    laps.dedup_by(|next, kept| next[0] < kept[1]);
    laps
}

/// Moves the last points sideways, so that a lap that ends beside its start has no false chicane there.
fn join_ends(lap: &mut [Point], start: &Sample, end: &Sample) {
    let [x, y] = end.direction;
    let left = (start.at[1] - end.at[1]) * x - (start.at[0] - end.at[0]) * y;
    let blend = BLEND.min(extent(lap) / 2.0);
    for point in lap.iter_mut().rev() {
        let share = 1.0 - distance(point.at, end.at) / blend;
        if share.is_nan() || share <= 0.0 {
            break;
        }
        point.at = [point.at[0] - share * left * y, point.at[1] + share * left * x];
    }
}
