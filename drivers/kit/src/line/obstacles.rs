//! Narrows a corridor to one gap past each obstacle.

use super::corridor::Corridor;
use super::gate::{Gate, NARROWEST};
use race_api::Obstacle;
use race_api::math::hypot;

/// A stretch across the road: its right end and its left, m.
type Span = [f64; 2];

impl Corridor {
    /// Keeps the car's centre `clearance` from every obstacle: m along the road, and across it.
    pub(super) fn avoid(
        &mut self,
        obstacles: &[Obstacle],
        clearance: [f64; 2],
        wish: impl Fn(&Corridor) -> Vec<f64>,
    ) {
        if obstacles.is_empty() {
            return;
        }
        let count = self.gates.len();
        let mut blocked = vec![Vec::new(); count];
        for obstacle in obstacles {
            // Lap distance runs faster than the car on the inside of a turn.
            let near = 3.0 * (hypot(obstacle.length, obstacle.width) / 2.0 + clearance[0]);
            let near = near.min(self.lap / 4.0);
            let [first, last] = [-near, near].map(|way| self.gate_at(obstacle.distance + way));
            let corners = obstacle.corners();
            for index in (first..=first + (last + count - first) % count).map(|i| i % count) {
                blocked[index].extend(blocked_span(&self.gates[index], corners, clearance[0]));
            }
        }
        let gaps: Vec<_> = (self.gates.iter().zip(&mut blocked))
            .map(|(gate, blocked)| gaps_or_squeeze(gate.span, blocked, clearance[1]))
            .collect();
        let chosen = choose_gaps(&gaps, &wish(self));
        self.gates.iter_mut().zip(chosen).for_each(|(gate, gap)| gate.span = gap);
    }
}

/// The part of a gate that is level with what a box has within `reach` before or beyond it.
fn blocked_span(gate: &Gate, corners: [[f64; 2]; 4], reach: f64) -> Option<Span> {
    let corners = corners.map(|corner| gate.relative(corner));
    let mut offsets = Vec::new();
    for (i, &[ahead, left]) in corners.iter().enumerate() {
        let [next_ahead, next_left] = corners[(i + 1) % 4];
        offsets.extend((ahead.abs() <= reach).then_some(left));
        for edge in [-reach, reach].into_iter().filter(|&e| (ahead < e) != (next_ahead < e)) {
            offsets.push(left + (next_left - left) * (edge - ahead) / (next_ahead - ahead));
        }
    }
    let offsets = offsets.into_iter();
    Some([offsets.clone().reduce(f64::min)?, offsets.reduce(f64::max)?])
}

/// The gaps in a gate, with less clearance if there is none otherwise. If the road is fully blocked,
/// the whole gate counts as one gap.
fn gaps_or_squeeze(span: Span, blocked: &mut [Span], clearance: f64) -> Vec<Span> {
    blocked.sort_by(|a, b| a[0].total_cmp(&b[0]));
    let tries = (0..10).map(|less| gaps(span, blocked, clearance * (1.0 - 0.07 * less as f64)));
    tries.into_iter().find(|gaps| !gaps.is_empty()).unwrap_or(vec![span])
}

fn gaps([mut from, end]: Span, blocked: &[Span], clearance: f64) -> Vec<Span> {
    let mut gaps = Vec::new();
    for [right, left] in blocked {
        gaps.push([from, end.min(right - clearance)]);
        from = from.max(left + clearance);
    }
    gaps.push([from, end]);
    gaps.retain(|[right, left]| left - right >= NARROWEST / 2.0);
    gaps
}

/// One gap in each gate, such that they join up, are wide, and stray least from the `wished` offsets.
fn choose_gaps(gaps: &[Vec<Span>], wished: &[f64]) -> Vec<Span> {
    let count = gaps.len();
    let start = gaps.iter().position(|gaps| gaps.len() == 1).unwrap_or(0);
    // For each gate from the start and each of its gaps: the least cost, and the gap before.
    let mut best: Vec<Vec<(f64, usize)>> = vec![vec![(0.0, 0); gaps[start].len()]];
    for step in 1..=count {
        let (before, index) = ((start + step - 1) % count, (start + step) % count);
        let reach = |&[right, left]: &Span| {
            let stray = (right - wished[index]).max(wished[index] - left).max(0.0);
            let ways = gaps[before].iter().zip(&best[step - 1]).map(|(from, (cost, _))| {
                let jump = (right - from[1]).max(from[0] - left).max(0.0);
                cost + 1e4 * jump + stray + 2.0 / (left - right)
            });
            cheapest(ways)
        };
        best.push(gaps[index].iter().map(reach).collect());
    }
    let mut chosen = vec![[0.0; 2]; count];
    let mut gap = cheapest(best[count].iter().map(|way| way.0)).1;
    for step in (1..=count).rev() {
        let index = (start + step) % count;
        chosen[index] = gaps[index][gap];
        gap = best[step][gap].1;
    }
    chosen
}

/// The least of some costs, and its index.
fn cheapest(costs: impl Iterator<Item = f64>) -> (f64, usize) {
    costs.zip(0..).min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default()
}
