//! The heights of a road, from those of a map or a receiver, which are rougher than any road.

use super::least_squares::{LeastSquares, THIRD_DIFFERENCE};
use super::noise::deviation;

/// The error of heights that show no noise, m.
const LEAST_ERROR: f64 = 0.3;
/// The variance that a road's vertical curvature gains in a metre, 1/m³: it changes by 0.001/m in
/// 100 m, as from level road to a crest.
const UNEVENNESS: f64 = 1e-8;
/// The least weight of a height against that of a third difference, which keeps the equations precise.
const LEAST_WEIGHT: f64 = 1e-10;

/// The height of each of `count` nodes, `spacing` apart, above the lowest, m. `known` has heights in the
/// order of their places among the nodes. With fewer than three there are none.
pub(super) fn smoothed(known: &[(f64, f64)], count: usize, spacing: f64) -> Vec<f64> {
    if known.len() < 3 {
        return Vec::new();
    }
    let rough_at = |node| {
        let (from, to, share) = either_side(known, node, count);
        [from + (to - from) * share]
    };
    let rough: Vec<_> = (0..count).map(rough_at).collect();
    let off_line = |three: &[(f64, f64)]| {
        let share = (three[1].0 - three[0].0) / (three[2].0 - three[0].0).max(f64::MIN_POSITIVE);
        let expected = three[0].1 + (three[2].1 - three[0].1) * share;
        (three[1].1 - expected).abs() / 1.5_f64.sqrt()
    };
    let error = deviation(known.windows(3).map(off_line).collect()).max(LEAST_ERROR);
    let known_per_node = (known.len() as f64 / count as f64).min(1.0);
    let variance = UNEVENNESS * spacing * (spacing * spacing) * (spacing * spacing);
    let stiffness = (error * error / (known_per_node * variance)).min(1.0 / LEAST_WEIGHT);
    let mut fit = LeastSquares::new(&rough);
    for (node, height) in rough.iter().enumerate() {
        fit.add(node, &[1.0], *height, 1.0);
        fit.add(node, &THIRD_DIFFERENCE, [0.0], stiffness);
    }
    let heights = fit.solve().into_flattened();
    let lowest = heights.iter().copied().fold(f64::INFINITY, f64::min);
    heights.iter().map(|height| ((height - lowest) * 1000.0).round() / 1000.0).collect()
}

/// The items before and after a node of a ring of `count`, and the node's share of the way between them.
/// `placed` has at least one item, in the order of their places.
pub(super) fn either_side<T: Copy>(placed: &[(f64, T)], node: usize, count: usize) -> (T, T, f64) {
    let (node, lap) = (node as f64, count as f64);
    let (first, last) = (placed[0], placed[placed.len() - 1]);
    let next = placed.partition_point(|(place, _)| *place <= node);
    let from = if next > 0 { placed[next - 1] } else { (last.0 - lap, last.1) };
    let to = placed.get(next).copied().unwrap_or((first.0 + lap, first.1));
    (from.1, to.1, (node - from.0) / (to.0 - from.0))
}
