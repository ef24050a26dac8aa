//! How far a line's points scatter about the road.
//!
//! Along a road the curvature mostly stays as it is from one point to the next, so the usual change
//! is a measure of noise. The few large changes, where bends begin and end, do not affect it.

use super::Point;
use super::outline::{MIN_SPACING, spaced, turn};

/// Points show the direction of the road if they are this many times the noise apart.
pub(super) const CLEAR_SPACING: f64 = 5.0;
/// With fewer points, noise cannot be told from bends.
const MIN_POINTS: usize = 20;
/// No receiver is worse than this, m, so a line that seems to be is a sketch of real bends.
const MAX_NOISE: f64 = 12.0;
/// The sizes that a half and a fifth of the values of a standard normal distribution are below.
const NORMAL_MEDIAN: f64 = 0.675;
const NORMAL_FIFTH: f64 = 0.253;

/// The standard deviation of the error in each coordinate, m. It is 0 for a line that was drawn.
pub(super) fn estimate(points: &[Point]) -> f64 {
    let mut spacing = MIN_SPACING;
    loop {
        let kept: Vec<_> = spaced(points, spacing).into_iter().map(|it| points[it].at).collect();
        if kept.len() < MIN_POINTS {
            return 0.0;
        }
        let steps: Vec<_> = kept.windows(2).map(|it| super::distance(it[0], it[1])).collect();
        let turns: Vec<_> = kept.windows(3).map(|it| turn([it[0], it[1], it[2]])).collect();
        let noise = scatter(&steps, &turns);
        if noise > MAX_NOISE {
            return 0.0;
        }
        if quantile(steps.clone(), 0.5) >= CLEAR_SPACING * noise {
            return if is_recorded(&steps, &turns) { noise } else { 0.0 };
        }
        spacing = (CLEAR_SPACING * noise).max(1.3 * spacing);
    }
}

/// The value that a `share` of the values are below. There must be some.
pub(super) fn quantile(mut values: Vec<f64>, share: f64) -> f64 {
    let index = (share * values.len() as f64) as usize;
    *values.select_nth_unstable_by(index, f64::total_cmp).1
}

/// The standard deviation of normal errors of these sizes, of which a minority may be anything.
pub(super) fn deviation(sizes: Vec<f64>) -> f64 {
    quantile(sizes, 0.5) / NORMAL_MEDIAN
}

fn scatter(steps: &[f64], turns: &[f64]) -> f64 {
    let error = |(steps, turns): (&[f64], &[f64])| {
        let [a, b, c] = [steps[0], steps[1], steps[2]];
        let [first, second] = [2.0 / (a + b), 2.0 / (b + c)];
        // How much the change of curvature moves with each of the four points.
        let gains = [
            first / a,
            first / a + (first + second) / b,
            second / c + (first + second) / b,
            second / c,
        ];
        let gain = gains.iter().map(|gain| gain * gain).sum::<f64>().sqrt();
        (first * turns[0] - second * turns[1]).abs() / gain
    };
    let errors: Vec<_> = steps.windows(3).zip(turns.windows(2)).map(error).collect();
    // Exact points that are far apart have many large changes, but also some of none at all.
    let by_smallest = 1.5 * quantile(errors.clone(), 0.2) / NORMAL_FIFTH;
    deviation(errors).min(by_smallest)
}

/// Whether the line looks recorded. Noise makes it turn left and right in turn, and a logger takes
/// even steps. One who draws a map takes long steps on straights and short ones in bends.
fn is_recorded(steps: &[f64], turns: &[f64]) -> bool {
    let share = |values: &[f64], test: fn(f64, f64) -> bool| {
        values.windows(2).filter(|pair| test(pair[0], pair[1])).count() as f64 / values.len() as f64
    };
    let zigzags = share(turns, |a, b| a * b < 0.0);
    let uneven = share(steps, |a, b| a.max(b) > 2.5 * a.min(b));
    zigzags >= 0.45 || zigzags >= 0.2 && uneven < 0.06
}
