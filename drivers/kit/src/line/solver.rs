//! A primal-dual barrier method for problems that run round a lap.
//!
//! Every iterate keeps within all limits, so the result is usable however early the search stops.

use super::cyclic_matrix::CyclicMatrix;
use super::jet::{Jet, Number, unroll};
use race_api::math::{Real, ln};
use std::array::from_fn;
use std::iter::zip;

/// A sum of costs to minimise, one for each node. A node sees `W` consecutive unknowns and has `K`
/// constraints. Each is given as a *strain*: the share of some limit that is used, which must stay
/// below 1.
pub(super) trait Problem<const W: usize, const K: usize> {
    /// The unknowns from the start of one node's window to the next's. The first node's starts with
    /// the first unknown, and a window that passes the last goes on round the lap.
    const STRIDE: usize;

    /// What a node knows of its place.
    type Site;

    /// One for each node.
    fn sites(&self) -> &[Self::Site];

    /// The compiler runs this on several nodes at once, in vector lanes, provided that all of it is
    /// inlined and that it can neither loop nor panic.
    fn node<N: Number>(&self, site: &Self::Site, window: [N; W]) -> (N, [N; K]);
}

/// How hard to search. Weights are those of the barrier, as shares of the mean cost of a node; the
/// last is about the share by which the result misses the optimum.
#[derive(Clone, Copy)]
pub(super) struct Schedule {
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
    schedule: Schedule,
) -> bool {
    let Some(mut search) = Search::new(problem, unknowns.clone(), bounds, schedule) else {
        return false;
    };

    for _ in 0..schedule.most_steps {
        let Some(settled) = search.step() else { break };
        search.scale = search.now.cost / search.nodes() as f64;
        let last_weight = schedule.last_weight * search.scale;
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
    /// What is left of each limit: two for each unknown, then `K` for each node.
    slacks: Vec<f64>,
    /// The sum of the slacks' logarithms.
    room: f64,
}

/// What a node adds to Newton's equations.
#[derive(Clone, Copy)]
struct Terms<const W: usize, const K: usize> {
    /// Of the barrier function. Only the lower triangle of the Hessian is filled in.
    gradient: [f64; W],
    hessian: [[f64; W]; W],
    /// The gradient of each strain.
    strains: [[f64; W]; K],
}

struct Search<'a, P, const W: usize, const K: usize> {
    problem: &'a P,
    bounds: &'a [[f64; 2]],
    now: Iterate,
    /// The Lagrange multiplier of each limit.
    multipliers: Vec<f64>,
    /// For each node.
    terms: Vec<Terms<W, K>>,
    /// The mean cost of a node.
    scale: f64,
    weight: f64,
    damping: f64,
}

impl<'a, P: Problem<W, K>, const W: usize, const K: usize> Search<'a, P, W, K> {
    fn new(
        problem: &'a P,
        unknowns: Vec<f64>,
        bounds: &'a [[f64; 2]],
        schedule: Schedule,
    ) -> Option<Self> {
        let nodes = problem.sites().len();
        let now = Self::evaluate(problem, bounds, unknowns, std::iter::repeat(0.0))?;
        let scale = now.cost / nodes as f64;
        let weight = schedule.first_weight * scale;
        let terms = Terms { gradient: [0.0; W], hessian: [[0.0; W]; W], strains: [[0.0; W]; K] };
        Some(Search {
            problem,
            bounds,
            multipliers: now.slacks.iter().map(|slack| weight / slack).collect(),
            terms: vec![terms; nodes],
            now,
            scale,
            weight,
            damping: 0.0,
        })
    }

    fn nodes(&self) -> usize {
        self.terms.len()
    }

    /// The part of some values, one for each unknown, that each node sees.
    fn windows(problem: &P, values: &[f64]) -> Vec<[f64; W]> {
        let wrapped: Vec<f64> = values.iter().cycle().take(W).copied().collect();
        let values = [values, &wrapped].concat();
        let window = |node: usize| *values[node * P::STRIDE..].first_chunk().expect("W are spare");
        (0..problem.sites().len()).map(window).collect()
    }

    /// The iterate at `unknowns`, unless some slack is not above the `least` for it.
    fn evaluate(
        problem: &P,
        bounds: &[[f64; 2]],
        unknowns: Vec<f64>,
        least: impl Iterator<Item = f64>,
    ) -> Option<Iterate> {
        let windows = Self::windows(problem, &unknowns);
        let (mut costs, mut of_nodes) = (vec![0.0; windows.len()], vec![[0.0; K]; windows.len()]);
        evaluate_nodes(problem, problem.sites(), &windows, &mut costs, &mut of_nodes);
        let mut slacks = Vec::with_capacity(2 * bounds.len() + K * windows.len());
        slacks.extend(zip(&unknowns, bounds).flat_map(|(x, [low, high])| [x - low, high - x]));
        slacks.extend_from_slice(of_nodes.as_flattened());
        // Counting, unlike stopping at the first, runs in vector lanes.
        let kept = zip(&slacks, least).filter(|&(&slack, least)| slack > least).count();
        (kept == slacks.len()).then(|| Iterate {
            unknowns,
            cost: costs.iter().sum(),
            room: sum_of_logarithms(&slacks),
            slacks,
        })
    }

    /// Takes a Newton step, and tells whether it is time for a smaller weight of the barrier. `None` if the
    /// equations have no solution.
    fn step(&mut self) -> Option<bool> {
        let (matrix, downhill) = self.assemble();
        self.damping *= 0.25;
        let direction = loop {
            match matrix.factorise(self.damping * self.scale) {
                Some(factors) => break factors.solve(&downhill),
                None if self.damping > 1e9 => return None,
                None => self.damping = (self.damping * 4.0).max(1e-6),
            }
        };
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

    /// The Newton matrix, and the negated gradient of the barrier function.
    fn assemble(&mut self) -> (CyclicMatrix<W>, Vec<f64>) {
        let (size, weight) = (self.bounds.len(), self.weight);
        let [slacks, multipliers] =
            [&self.now.slacks, &self.multipliers].map(|it| it.split_at(2 * size));
        let (sites, windows) =
            (self.problem.sites(), Self::windows(self.problem, &self.now.unknowns));
        let [own_slacks, own_multipliers] = [slacks.1, multipliers.1].map(|all| {
            (0..sites.len())
                .map(|node| *all[node * K..].first_chunk().expect("K for each"))
                .collect::<Vec<_>>()
        });
        differentiate_nodes(
            self.problem,
            sites,
            &windows,
            &own_slacks,
            &own_multipliers,
            weight,
            &mut self.terms,
        );

        let [slacks, multipliers] = [slacks.0, multipliers.0].map(|it| it.as_chunks::<2>().0);
        let diagonal = zip(slacks, multipliers).map(|(s, m)| m[0] / s[0] + m[1] / s[1]);
        let diagonal: Vec<f64> = diagonal.collect();
        let pushes = slacks.iter().map(|[low, high]| weight / low - weight / high);
        let mut downhill: Vec<f64> = pushes.chain([0.0; W]).collect();
        for (node, terms) in self.terms.iter().enumerate() {
            let window = &mut downhill[node * P::STRIDE..][..W];
            (0..W).for_each(|i| window[i] -= terms.gradient[i]);
        }
        (0..W).for_each(|i| downhill[i % size] += downhill[size + i]);
        downhill.truncate(size);
        let blocks = self.terms.iter().map(|terms| &terms.hessian);
        (CyclicMatrix::new(blocks, P::STRIDE, &diagonal), downhill)
    }

    /// How each slack would change in a whole step, if it were linear.
    fn slack_rates(&self, direction: &[f64]) -> Vec<f64> {
        let mut rates = Vec::with_capacity(self.multipliers.len());
        rates.extend(direction.iter().flat_map(|&change| [change, -change]));
        if K > 0 {
            let nodes = zip(&self.terms, Self::windows(self.problem, direction));
            rates.extend(nodes.flat_map(|(terms, window)| {
                terms.strains.map(|gradient| -(0..W).map(|i| gradient[i] * window[i]).sum::<f64>())
            }));
        }
        rates
    }

    /// Goes as far in a direction as keeps within the limits and lowers the barrier function.
    fn advance(&self, direction: &[f64], rates: &[f64], predicted_gain: f64) -> Option<Iterate> {
        let now = &self.now;
        let fastest = zip(rates, &now.slacks).map(|(rate, slack)| -rate / slack);
        let mut share = 0.9 / fastest.fold(0.9, f64::max);
        while share > 1e-5 {
            let moved = zip(&now.unknowns, direction).map(|(x, dx)| x + share * dx).collect();
            let least = now.slacks.iter().map(|slack| MIN_KEPT_SHARE * slack);
            let next = Self::evaluate(self.problem, self.bounds, moved, least);
            let gain = |next: &Iterate| now.cost - next.cost + self.weight * (next.room - now.room);
            if let Some(next) = next.filter(|next| gain(next) > 1e-4 * share * predicted_gain) {
                return Some(next);
            }
            share *= 0.6;
        }
        None
    }

    fn update_multipliers(&mut self, rates: &[f64], next: &Iterate) {
        let (weight, slacks) = (self.weight, zip(&self.now.slacks, &next.slacks));
        for ((multiplier, rate), (slack, next)) in zip(zip(&mut self.multipliers, rates), slacks) {
            let (newton, central) = ((weight - *multiplier * rate) / slack, weight / next);
            *multiplier = (newton.at_least(MIN_KEPT_SHARE * *multiplier))
                .at_least(central * (1.0 / 30.0))
                .at_most(central * 30.0);
        }
    }
}

/// Fills in the cost of each node, and its `K` slacks. As a function of its own, it tells the compiler
/// that none of these slices overlap, which vector lanes need.
#[inline(never)]
fn evaluate_nodes<P: Problem<W, K>, const W: usize, const K: usize>(
    problem: &P,
    sites: &[P::Site],
    windows: &[[f64; W]],
    costs: &mut [f64],
    slacks: &mut [[f64; K]],
) {
    let nodes = sites.len();
    let (windows, costs, slacks) = (&windows[..nodes], &mut costs[..nodes], &mut slacks[..nodes]);
    for node in 0..nodes {
        let (cost, strains) = problem.node(&sites[node], windows[node]);
        (costs[node], slacks[node]) = (cost, from_fn(|i| 1.0 - strains[i]));
    }
}

/// Fills in the terms of each node, given the slacks and the multipliers of their limits and the
/// `weight` of the barrier. It stands alone for the same reason.
#[inline(never)]
fn differentiate_nodes<P: Problem<W, K>, const W: usize, const K: usize>(
    problem: &P,
    sites: &[P::Site],
    windows: &[[f64; W]],
    slacks: &[[f64; K]],
    multipliers: &[[f64; K]],
    weight: f64,
    terms: &mut [Terms<W, K>],
) {
    let nodes = sites.len();
    let (windows, terms) = (&windows[..nodes], &mut terms[..nodes]);
    let (slacks, multipliers) = (&slacks[..nodes], &multipliers[..nodes]);
    for node in 0..nodes {
        let (cost, strains) = problem.node(&sites[node], Jet::unknowns(&windows[node]));
        let (mut barrier, mut lagrangian, terms) = (cost, cost, &mut terms[node]);
        unroll!(L in K, {
            let (multiplier, tightness) = (multipliers[node][L], 1.0 / slacks[node][L]);
            barrier = barrier + strains[L] * (weight * tightness);
            lagrangian = lagrangian + strains[L].map(0.0, multiplier, multiplier * tightness);
            unroll!(I in W, terms.strains[L][I] = strains[L].first(I));
        });
        unroll!(I in W, {
            terms.gradient[I] = barrier.first(I);
            unroll!(J in I + 1, terms.hessian[I][J] = lagrangian.second(I, J));
        });
    }
}

/// It takes the logarithms of products of a dozen, which neither overflow nor vanish.
fn sum_of_logarithms(values: &[f64]) -> f64 {
    let (blocks, rest) = values.as_chunks::<48>();
    let of_block = |block: &[f64; 48]| {
        let quads = block.as_chunks::<4>().0.iter();
        quads.fold([1.0; 4], |product, quad| from_fn(|i| product[i] * quad[i]))
    };
    let products: Vec<[f64; 4]> = blocks.iter().map(of_block).collect();
    let logarithms: Vec<f64> = products.as_flattened().iter().map(|&product| ln(product)).collect();
    logarithms.iter().sum::<f64>() + rest.iter().map(|&value| ln(value)).sum::<f64>()
}
