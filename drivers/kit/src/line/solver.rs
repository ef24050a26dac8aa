//! A primal-dual barrier method for problems that run round a lap.
//!
//! Every iterate keeps within all limits, so the result is usable however early the search stops.

use super::cyclic_matrix::CyclicMatrix;
use super::jet::{Jet, Number};
use race_api::math::ln;
use std::array::from_fn;

/// A sum of costs to minimise, one for each node. A node sees `W` consecutive unknowns and has `K`
/// constraints. Each is given as a *strain*: the share of some limit that is used, which must stay
/// below 1.
pub(super) trait Problem<const W: usize, const K: usize> {
    /// The unknowns that belong to each node. Its window starts with those of the node before.
    const STRIDE: usize;

    fn node<N: Number>(&self, index: usize, window: [N; W]) -> (N, [N; K]);
}

/// How hard to search. Weights are those of the barrier, as shares of the mean cost of a node; the
/// last is about the share by which the result misses the optimum.
#[derive(Clone, Copy)]
pub(super) struct Effort {
    pub first_weight: f64,
    pub last_weight: f64,
    pub most_steps: usize,
}

/// The share of its slack, or of its multiplier, that a limit keeps in a step.
const MIN_KEPT_SHARE: f64 = 0.02;

/// Improves `unknowns`, which must be strictly within `bounds`. Returns false, and changes nothing,
/// if they strain some node beyond its limit.
pub(super) fn minimise<const W: usize, const K: usize>(
    problem: &impl Problem<W, K>,
    unknowns: &mut Vec<f64>,
    bounds: &[[f64; 2]],
    effort: Effort,
) -> bool {
    let Some(mut search) = Search::new(problem, unknowns.clone(), bounds, effort) else {
        return false;
    };

    for _ in 0..effort.most_steps {
        let Some(settled) = search.step() else { break };
        search.scale = search.now.cost / search.nodes() as f64;
        let last_weight = effort.last_weight * search.scale;
        if settled && search.weight <= 1.5 * last_weight {
            break;
        }
        if settled {
            search.weight = (search.weight * 0.3).max(last_weight);
        }
    }
    *unknowns = search.now.unknowns;
    true
}

/// A point within all limits.
struct Iterate {
    unknowns: Vec<f64>,
    cost: f64,
    /// What is left of each limit: `K` for each node, then two for each unknown.
    slacks: Vec<f64>,
    /// The sum of the slacks' logarithms.
    room: f64,
}

struct Search<'a, P, const W: usize, const K: usize> {
    problem: &'a P,
    bounds: &'a [[f64; 2]],
    now: Iterate,
    /// The Lagrange multiplier of each limit.
    multipliers: Vec<f64>,
    /// The gradient of each strain.
    gradients: Vec<[f64; W]>,
    /// The mean cost of a node.
    scale: f64,
    weight: f64,
    damping: f64,
    matrix: CyclicMatrix<W>,
    factor: CyclicMatrix<W>,
}

impl<'a, P: Problem<W, K>, const W: usize, const K: usize> Search<'a, P, W, K> {
    fn new(
        problem: &'a P,
        unknowns: Vec<f64>,
        bounds: &'a [[f64; 2]],
        effort: Effort,
    ) -> Option<Self> {
        let (size, nodes) = (unknowns.len(), unknowns.len() / P::STRIDE);
        let now = Self::evaluate(problem, bounds, unknowns, |_| 0.0)?;
        let scale = now.cost / nodes as f64;
        let weight = effort.first_weight * scale;
        Some(Search {
            problem,
            bounds,
            multipliers: now.slacks.iter().map(|slack| weight / slack).collect(),
            gradients: vec![[0.0; W]; nodes * K],
            now,
            scale,
            weight,
            damping: 0.0,
            matrix: CyclicMatrix::new(size),
            factor: CyclicMatrix::new(size),
        })
    }

    fn nodes(&self) -> usize {
        self.bounds.len() / P::STRIDE
    }

    /// The indices of the unknowns that a node sees.
    #[inline]
    fn window(node: usize, size: usize) -> [usize; W] {
        let first = if node == 0 { size } else { node * P::STRIDE } - P::STRIDE;
        from_fn(|i| if first + i < size { first + i } else { first + i - size })
    }

    /// The iterate at `unknowns`, unless some slack is not above the `least` for its index.
    fn evaluate(
        problem: &P,
        bounds: &[[f64; 2]],
        unknowns: Vec<f64>,
        least: impl Fn(usize) -> f64,
    ) -> Option<Iterate> {
        let (size, nodes) = (unknowns.len(), unknowns.len() / P::STRIDE);
        let mut slacks = Vec::with_capacity(nodes * K + 2 * size);
        let mut keep = |slack: f64| (slack > least(slacks.len())).then(|| slacks.push(slack));
        let mut cost = 0.0;
        for node in 0..nodes {
            let (own, strains) = problem.node(node, Self::window(node, size).map(|i| unknowns[i]));
            cost += own;
            strains.iter().try_for_each(|strain| keep(1.0 - strain))?;
        }
        for (x, [low, high]) in unknowns.iter().zip(bounds) {
            keep(x - low)?;
            keep(high - x)?;
        }
        let room = slacks.chunks(12).map(|some| ln(some.iter().product())).sum();
        Some(Iterate { unknowns, cost, slacks, room })
    }

    /// Takes a Newton step, and tells whether it is time for a smaller weight of the barrier. `None` if the
    /// equations have no solution.
    fn step(&mut self) -> Option<bool> {
        let downhill = self.assemble();
        self.damping *= 0.25;
        while !self.factor.factorise(&self.matrix, self.damping * self.scale) {
            self.damping = Some((self.damping * 4.0).max(1e-6)).filter(|&more| more < 1e9)?;
        }
        let direction = self.factor.solve(&downhill);
        let predicted_gain: f64 = direction.iter().zip(&downhill).map(|(a, b)| a * b).sum();
        let rates = self.slack_rates(&direction);
        let Some(next) = self.advance(&direction, &rates, predicted_gain) else {
            return Some(true);
        };
        self.update_multipliers(&rates, &next);
        self.now = next;
        // A heavily damped step predicts a small gain even far from the optimum.
        Some(
            predicted_gain * (1.0 + 100.0 * self.damping) < 0.1 * self.weight * self.nodes() as f64,
        )
    }

    /// Fills in the Newton matrix, and returns the negated gradient of the barrier function.
    fn assemble(&mut self) -> Vec<f64> {
        let Iterate { unknowns, slacks, .. } = &self.now;
        let mut downhill = vec![0.0; unknowns.len()];
        self.matrix.clear();
        for node in 0..unknowns.len() / P::STRIDE {
            let window = Self::window(node, unknowns.len());
            let jets = from_fn(|i| Jet::<W>::unknown(i, unknowns[window[i]]));
            let (mut sum, strains) = self.problem.node(node, jets);
            let mut gradient = sum.gradient;
            for (limit, strain) in (node * K..).zip(strains) {
                let (multiplier, slack) = (self.multipliers[limit], slacks[limit]);
                sum = sum + strain.map(0.0, multiplier, multiplier / slack);
                gradient = from_fn(|i| gradient[i] + strain.gradient[i] * (self.weight / slack));
                self.gradients[limit] = strain.gradient;
            }
            for i in 0..W {
                downhill[window[i]] -= gradient[i];
                (0..=i).for_each(|j| self.matrix.add(window[i], window[j], sum.second(i, j)));
            }
        }
        for (i, downhill) in downhill.iter_mut().enumerate() {
            let [low, high] = [0, 1].map(|end| self.gradients.len() + 2 * i + end);
            *downhill += self.weight / slacks[low] - self.weight / slacks[high];
            self.matrix.add(
                i,
                i,
                self.multipliers[low] / slacks[low] + self.multipliers[high] / slacks[high],
            );
        }
        downhill
    }

    /// How each slack would change in a whole step, if it were linear.
    fn slack_rates(&self, direction: &[f64]) -> Vec<f64> {
        let strains = self.gradients.iter().enumerate().map(|(limit, gradient)| {
            let window = Self::window(limit / K, direction.len());
            -(0..W).map(|i| gradient[i] * direction[window[i]]).sum::<f64>()
        });
        strains.chain(direction.iter().flat_map(|&change| [change, -change])).collect()
    }

    /// Goes as far in a direction as keeps within the limits and lowers the barrier function.
    fn advance(&self, direction: &[f64], rates: &[f64], predicted_gain: f64) -> Option<Iterate> {
        let now = &self.now;
        let fastest = rates.iter().zip(&now.slacks).map(|(rate, slack)| -rate / slack);
        let mut share = 0.9 / fastest.fold(0.9, f64::max);
        while share > 1e-5 {
            let moved = now.unknowns.iter().zip(direction).map(|(x, dx)| x + share * dx).collect();
            let next = Self::evaluate(self.problem, self.bounds, moved, |i| {
                MIN_KEPT_SHARE * now.slacks[i]
            });
            let gain = |next: &Iterate| now.cost - next.cost + self.weight * (next.room - now.room);
            if let Some(next) = next.filter(|next| gain(next) > 1e-4 * share * predicted_gain) {
                return Some(next);
            }
            share *= 0.6;
        }
        None
    }

    fn update_multipliers(&mut self, rates: &[f64], next: &Iterate) {
        for (i, multiplier) in self.multipliers.iter_mut().enumerate() {
            let newton = (self.weight - *multiplier * rates[i]) / self.now.slacks[i];
            let central = self.weight / next.slacks[i];
            *multiplier =
                newton.max(MIN_KEPT_SHARE * *multiplier).clamp(central / 30.0, central * 30.0);
        }
    }
}
