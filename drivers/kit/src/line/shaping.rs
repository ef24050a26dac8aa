//! Finds the gentlest swerve that keeps within given bounds.
//!
//! The racing line is a minimum of the lap time, so the time that a swerve loses grows with the
//! square of what it changes. Bounds are squares too, which count only once they are crossed. The
//! sum is minimised by Newton's method, whose equations have five diagonals.

use super::course::Swerve;
use super::envelope::{Envelope, Ground};
use super::horizon::{Horizon, STATIONS};
use race_api::math::Real;
use std::array::from_fn;

/// The most steps of Newton's method.
const STEPS: usize = 8;
/// It has also ended once a step moves no control value by as much as this, m.
const TOLERANCE: f64 = 0.08;
/// The room that a swerve leaves to the edges of the corridor, m.
const EDGE_MARGIN: f64 = 0.45;

/// The share of the grip that a swerve turns with before it is taken to cost speed.
const EASY_GRIP: f64 = 0.78;

// The weights of squares. A square of the change in sideways acceleration, m/s², has the weight 1.
/// Of the distance from a place that is given, m.
const PINNED: f64 = 1e11;
/// The further weight of that change where the line takes all of the grip.
const AT_THE_LIMIT: f64 = 6.0;
/// Of the distance from the line, m: on a straight, and the further weight at the limit.
const ASTRAY: [f64; 2] = [0.7, 0.5];
/// Of the distance beyond the corridor, m.
const OFF_ROAD: f64 = 30_000.0;
/// Of the sideways acceleration beyond the grip that is left at full speed, m/s².
const SLOWING: f64 = 37.0;
/// The same beyond what the car could hold even if it braked now.
const SLIDING: f64 = 460.0;

/// One number for each station. Loops over such columns run in vector lanes.
pub(super) type Column = [f64; STATIONS];

/// For each station a range of values, and the weight of the square of the distance beyond it.
#[derive(Clone, Copy)]
pub(super) struct Bounds {
    low: Column,
    high: Column,
    weight: Column,
}

impl Bounds {
    const NONE: Bounds =
        Bounds { low: [f64::MIN; STATIONS], high: [f64::MAX; STATIONS], weight: [0.0; STATIONS] };

    /// Moves one end at a station inwards to a value: the lower for a `side` of 1, the upper for -1.
    pub fn keep(&mut self, i: usize, side: f64, value: f64, weight: f64) {
        match side > 0.0 {
            true => self.low[i] = self.low[i].at_least(value),
            false => self.high[i] = self.high[i].at_most(value),
        }
        self.weight[i] = self.weight[i].at_least(weight);
    }

    #[inline(always)]
    fn set(&mut self, i: usize, [low, high]: [f64; 2], weight: f64) {
        (self.low[i], self.high[i], self.weight[i]) = (low, high, weight);
    }

    /// Pulls a value at a station back, if it is beyond an end.
    #[inline(always)]
    fn apply(&self, i: usize, value: f64, pulls: &mut Pulls) {
        let (low, high, weight) = (self.low[i], self.high[i], self.weight[i]);
        pulls.add(i, low, if value < low { weight } else { 0.0 });
        pulls.add(i, high, if value > high { weight } else { 0.0 });
    }
}

/// For each station a sum of squares of the distances from some targets.
#[derive(Clone, Copy)]
pub(super) struct Pulls {
    weight: Column,
    /// The sum of the targets, each times its weight.
    moment: Column,
}

impl Pulls {
    const NONE: Pulls = Pulls { weight: [0.0; STATIONS], moment: [0.0; STATIONS] };

    #[inline(always)]
    pub fn add(&mut self, i: usize, target: f64, weight: f64) {
        self.weight[i] += weight;
        self.moment[i] += weight * target;
    }
}

/// What traffic asks of a swerve's distance to the left, m.
pub(super) struct Wishes {
    /// What keeps clear of the rivals.
    pub clear: Bounds,
    /// What also leaves them room to do the unexpected.
    pub safe: Bounds,
    /// Where else it should be, as in a slipstream.
    pub pull: Pulls,
}

impl Wishes {
    pub const NONE: Wishes = Wishes { clear: Bounds::NONE, safe: Bounds::NONE, pull: Pulls::NONE };
}

/// Shapes the swerves of one decision. It holds what the road and the car ask at each station.
pub(super) struct Shaper<'a> {
    horizon: &'a Horizon,
    /// The time that the station stands for, s.
    time: Column,
    /// The change in sideways acceleration for a metre of the control value before, here and after.
    /// It is 0 at the first station and the last.
    factors: [Column; 3],
    /// The weights of that change and of the distance from the line.
    weights: [Column; 2],
    /// Bounds on that change.
    grip: [Bounds; 2],
    road: Bounds,
    /// The first two control values, which set the swerve's start.
    start: [f64; 2],
}

impl<'a> Shaper<'a> {
    /// For swerves that start `left` metres from the line with a `slope`. `slowest` are the speeds
    /// of a car that brakes at once, m/s.
    pub fn new(
        horizon: &'a Horizon,
        envelope: &Envelope,
        [left, slope]: [f64; 2],
        slowest: &Column,
    ) -> Shaper<'a> {
        let stations = &horizon.stations;
        let grip = envelope.cornering(&stations[0].point.ground, stations[0].speed);
        let mut shaper = Shaper {
            horizon,
            time: [0.0; STATIONS],
            factors: [[0.0; STATIONS]; 3],
            weights: [[0.0; STATIONS]; 2],
            grip: [Bounds::NONE; 2],
            road: Bounds::NONE,
            start: [left, left + slope * stations[0].step],
        };
        let per_step_before: Column = from_fn(|i| stations[i.max(1) - 1].per_step);
        for (i, station) in stations.iter().enumerate() {
            let (point, square) = (&station.point, station.speed * station.speed);
            let (turning, before) = (point.curvature * square, per_step_before[i]);
            let scale = square / station.length;
            shaper.time[i] = station.length / station.speed;
            shaper.factors[0][i] = scale * before;
            shaper.factors[1][i] = turning * point.curvature - scale * (before + station.per_step);
            shaper.factors[2][i] = scale * station.per_step;

            // The share of the grip that the line takes for turning, and for braking.
            let used = (turning.abs() / grip).at_most(1.0);
            let pressed = (10.0 * station.speed / point.limit - 9.0).clamp(0.0, 1.0);
            let braking = if point.limit_slope < -3.0 { pressed } else { 0.0 };
            shaper.weights[0][i] = 1.0 + AT_THE_LIMIT * used * used;
            shaper.weights[1][i] = ASTRAY[0] + ASTRAY[1] * used * used;

            let spare = |most: f64, free: f64| {
                let most = most.at_most(envelope.sharpest_turn() * square);
                let most = turning.abs() + (most - turning.abs()).at_least(0.0) * free;
                [-most - turning, most - turning]
            };
            let can_slow = (10.1 - 10.0 * slowest[i] / point.limit).clamp(0.1, 1.0);
            let after_braking = 0.99 * grip * square / (slowest[i] * slowest[i]);
            shaper.grip[0].set(i, spare(EASY_GRIP * grip, 1.0 - 0.87 * braking), SLOWING);
            shaper.grip[1].set(i, spare(after_braking, can_slow), SLIDING);
            let room = |side: usize| (station.room[side] - EDGE_MARGIN).at_least(0.0);
            shaper.road.set(i, [-room(0), room(1)], OFF_ROAD);
        }
        for factors in &mut shaper.factors {
            (factors[0], factors[STATIONS - 1]) = (0.0, 0.0);
        }
        shaper
    }

    /// From now on it shapes swerves that turn as little as they can at first, so that the car can
    /// brake hard.
    pub fn prefer_braking(&mut self, envelope: &Envelope) {
        let stations = &self.horizon.stations;
        let grip = envelope.cornering(&stations[0].point.ground, stations[0].speed);
        self.weights = [[0.1; STATIONS], [0.05; STATIONS]];
        for (i, station) in stations.iter().enumerate() {
            let square = station.speed * station.speed;
            // The share of the square of its speed that is left here after braking.
            let left =
                (stations[0].speed * stations[0].speed - 1.5 * grip * station.ahead) / square;
            let (left, turning) = (left.clamp(0.2, 1.0), station.point.curvature * square);
            let most = turning.abs().at_least(0.9 * grip / left);
            self.grip[0].set(i, [-turning; 2], 10.0 * left * left);
            self.grip[1].set(i, [-most - turning, most - turning], SLIDING);
        }
    }

    /// How far to the left a swerve may be at a station, m: the least and the most.
    pub fn road(&self, station: usize) -> [f64; 2] {
        [self.road.low[station], self.road.high[station]]
    }

    /// The swerve that meets the wishes best, searched for from the control values of another.
    pub fn shape(&self, wishes: &Wishes, controls: &Column) -> Swerve {
        // The control values between two zeros, so that every station has neighbours.
        let mut padded = [0.0; STATIONS + 2];
        padded[1..=STATIONS].copy_from_slice(controls);
        padded[1..3].copy_from_slice(&self.start);
        let mut pulls = [Pulls::NONE; 2];
        for _ in 0..STEPS {
            if !self.update_pulls(wishes, &padded, &mut pulls) {
                break;
            }
            let before = padded;
            self.minimise(&pulls, &mut padded);
            let moved =
                (0..STATIONS).filter(|&i| (padded[i + 1] - before[i + 1]).abs() > TOLERANCE);
            if moved.count() == 0 {
                break;
            }
        }
        Swerve::new(self.horizon, from_fn(|i| padded[i + 1]))
    }

    /// Finds the squares that count at each station: of the sideways acceleration, and of the place.
    /// Tells whether they are others than before.
    #[inline(never)]
    fn update_pulls(
        &self,
        wishes: &Wishes,
        padded: &[f64; STATIONS + 2],
        [turn, place]: &mut [Pulls; 2],
    ) -> bool {
        let ([before, own, after], mut difference) = (&self.factors, 0);
        for i in 0..STATIONS {
            let moments = [turn.moment[i], place.moment[i], place.weight[i]];
            let left = padded[i + 1];
            let change = before[i] * padded[i] + own[i] * left + after[i] * padded[i + 2];
            (turn.weight[i], turn.moment[i]) = (self.weights[0][i], 0.0);
            self.grip[0].apply(i, change, turn);
            self.grip[1].apply(i, change, turn);
            place.weight[i] = wishes.pull.weight[i] + self.weights[1][i];
            place.moment[i] = wishes.pull.moment[i];
            self.road.apply(i, left, place);
            wishes.clear.apply(i, left, place);
            wishes.safe.apply(i, left, place);
            difference |= (moments[0].to_bits() ^ turn.moment[i].to_bits())
                | (moments[1].to_bits() ^ place.moment[i].to_bits())
                | (moments[2].to_bits() ^ place.weight[i].to_bits());
        }
        difference != 0
    }

    /// Finds the control values with the least sum of squares. The swerve ends on the line.
    #[inline(never)]
    fn minimise(&self, [turn, place]: &[Pulls; 2], padded: &mut [f64; STATIONS + 2]) {
        // Each equation's entry on the diagonal, the two to the right, and its right-hand side.
        let mut equations = [[0.0; STATIONS + 2]; 4];
        for j in 0..3 {
            for i in 0..STATIONS {
                let factor = self.time[i] * self.factors[j][i];
                (j..3).for_each(|k| {
                    equations[k - j][i + j] += factor * turn.weight[i] * self.factors[k][i];
                });
                equations[3][i + j] += factor * turn.moment[i];
            }
        }
        let [diagonal, near, far, right] = &mut equations;
        for i in 0..STATIONS {
            diagonal[i + 1] += self.time[i] * place.weight[i];
            right[i + 1] += self.time[i] * place.moment[i];
        }
        let [first, second] = self.start;
        for (i, value) in [(1, first), (2, second), (STATIONS - 1, 0.0), (STATIONS, 0.0)] {
            diagonal[i] += PINNED;
            right[i] += PINNED * value;
        }
        // What the equations above have left of this one, and have taken from the next.
        let (mut own, mut taken) = ([diagonal[1], near[1], right[1]], [0.0; 2]);
        for i in 1..=STATIONS {
            let (scale, beyond) = (1.0 / own[0], far[i]);
            (near[i], far[i], right[i]) = (own[1] * scale, beyond * scale, own[2] * scale);
            let next = [
                diagonal[i + 1] - taken[0] - near[i] * own[1],
                near[i + 1] - near[i] * beyond,
                right[i + 1] - taken[1] - near[i] * own[2],
            ];
            (own, taken) = (next, [far[i] * beyond, far[i] * own[2]]);
        }
        let mut after = [0.0; 2];
        for i in (1..=STATIONS).rev() {
            padded[i] = right[i] - far[i] * after[1] - near[i] * after[0];
            after = [padded[i], after[0]];
        }
    }
}

impl Envelope {
    /// The most sideways acceleration at about this speed, m/s².
    pub(super) fn cornering(&self, ground: &Ground, speed: f64) -> f64 {
        let curvature = (10.0 / (speed * speed)).clamp(0.004, 0.03);
        let level = Ground { banking: 0.0, ..*ground };
        let speed = self.corner_speed(&level, curvature);
        curvature * speed * speed
    }
}
