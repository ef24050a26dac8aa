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

/// The most steps of Newton's method. It usually ends after three.
const STEPS: usize = 8;
/// The room that a swerve leaves to the edges of the corridor, m.
const EDGE_MARGIN: f64 = 0.3;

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

/// A range of values, and the weight of the square of the distance beyond it.
#[derive(Clone, Copy)]
pub(super) struct Bound {
    pub range: [f64; 2],
    pub weight: f64,
}

impl Bound {
    const NONE: Bound = Bound { range: [f64::MIN, f64::MAX], weight: 0.0 };

    /// Moves one end inwards to a value: the lower for a `side` of 1, the upper for -1.
    pub fn keep(&mut self, side: f64, value: f64, weight: f64) {
        let [low, high] = self.range;
        self.range = if side > 0.0 { [low.max(value), high] } else { [low, high.min(value)] };
        self.weight = self.weight.max(weight);
    }

    #[inline(always)]
    fn apply(&self, value: f64, pull: &mut Pull) {
        if value < self.range[0] {
            pull.add(self.range[0], self.weight);
        }
        if value > self.range[1] {
            pull.add(self.range[1], self.weight);
        }
    }
}

/// A sum of squares of the distances from some targets.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Pull {
    weight: f64,
    /// The sum of the targets, each times its weight.
    moment: f64,
}

impl Pull {
    #[inline(always)]
    pub fn add(&mut self, target: f64, weight: f64) {
        self.weight += weight;
        self.moment += weight * target;
    }
}

/// What traffic asks of a swerve's distance to the left at one station, m.
#[derive(Clone, Copy)]
pub(super) struct Wishes {
    /// What keeps clear of the rivals.
    pub clear: Bound,
    /// What also leaves them room to do the unexpected.
    pub safe: Bound,
    /// Where else it should be, as in a slipstream.
    pub pull: Pull,
}

impl Wishes {
    pub const NONE: Wishes =
        Wishes { clear: Bound::NONE, safe: Bound::NONE, pull: Pull { weight: 0.0, moment: 0.0 } };
}

/// What the road and the car ask at one station.
#[derive(Clone, Copy)]
struct Terms {
    /// The time that the station stands for, s.
    time: f64,
    /// The change in sideways acceleration for a metre of the control value before, here and after.
    row: [f64; 3],
    /// The weights of that change and of the distance from the line.
    weights: [f64; 2],
    /// Bounds on that change.
    grip: [Bound; 2],
    road: Bound,
}

/// Shapes the swerves of one decision.
pub(super) struct Shaper<'a> {
    horizon: &'a Horizon,
    terms: [Terms; STATIONS],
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
        slowest: &[f64; STATIONS],
    ) -> Shaper<'a> {
        let stations = &horizon.stations;
        let grip = envelope.cornering(&stations[0].point.ground, stations[0].speed);
        let terms = from_fn(|i| {
            let (station, before) = (&stations[i], stations[i.max(1) - 1].per_step);
            let (point, square) = (&station.point, station.speed * station.speed);
            let turning = point.curvature * square;
            let scale = if i == 0 { 0.0 } else { square / station.length };
            let own = turning * point.curvature - scale * (before + station.per_step);
            // The share of the grip that the line takes for turning, and for braking.
            let used = (turning.abs() / grip).at_most(1.0);
            let pressed = (10.0 * station.speed / point.limit - 9.0).clamp(0.0, 1.0);
            let braking = pressed * f64::from(point.limit_slope < -3.0);
            let spare = |most: f64, free: f64, weight: f64| {
                let most = most.at_most(envelope.sharpest_turn() * square);
                let most = turning.abs() + (most - turning.abs()).at_least(0.0) * free;
                Bound { range: [-most - turning, most - turning], weight }
            };
            let can_slow = (10.1 - 10.0 * slowest[i] / point.limit).clamp(0.1, 1.0);
            let [right, left] = station.room.map(|room| (room - EDGE_MARGIN).at_least(0.0));
            Terms {
                time: station.length / station.speed,
                row: [scale * before, own, scale * station.per_step],
                weights: [1.0 + AT_THE_LIMIT * used * used, ASTRAY[0] + ASTRAY[1] * used * used],
                grip: [
                    spare(EASY_GRIP * grip, 1.0 - 0.87 * braking, SLOWING),
                    spare(0.99 * grip * square / (slowest[i] * slowest[i]), can_slow, SLIDING),
                ],
                road: Bound { range: [-right, left], weight: OFF_ROAD },
            }
        });
        Shaper { horizon, terms, start: [left, left + slope * stations[0].step] }
    }

    /// For swerves that turn as little as they can at first, so that the car can brake hard.
    pub fn for_braking(&self, envelope: &Envelope) -> Shaper<'a> {
        let stations = &self.horizon.stations;
        let grip = envelope.cornering(&stations[0].point.ground, stations[0].speed);
        let mut terms = self.terms;
        for (terms, station) in terms.iter_mut().zip(stations) {
            let square = station.speed * station.speed;
            // The share of the square of its speed that is left here after braking.
            let left =
                (stations[0].speed * stations[0].speed - 1.5 * grip * station.ahead) / square;
            let (left, turning) = (left.clamp(0.2, 1.0), station.point.curvature * square);
            let most = turning.abs().at_least(0.9 * grip / left);
            terms.weights = [0.1, 0.05];
            terms.grip = [
                Bound { range: [-turning; 2], weight: 10.0 * left * left },
                Bound { range: [-most - turning, most - turning], weight: SLIDING },
            ];
        }
        Shaper { terms, ..*self }
    }

    /// How far to the left a swerve may be at a station, m: the least and the most.
    pub fn road(&self, station: usize) -> [f64; 2] {
        self.terms[station].road.range
    }

    /// The swerve that meets the wishes best, searched for from the control values of another.
    pub fn shape(&self, wishes: &[Wishes; STATIONS], mut controls: [f64; STATIONS]) -> Swerve {
        controls[..2].copy_from_slice(&self.start);
        let mut pulls = [[Pull::default(); 2]; STATIONS];
        for _ in 0..STEPS {
            let mut changed = false;
            for (i, pulls) in pulls.iter_mut().enumerate() {
                let now = self.pulls(i, &wishes[i], &controls);
                changed |= now != *pulls;
                *pulls = now;
            }
            if !changed {
                break;
            }
            controls = self.minimum(&pulls);
        }
        Swerve::new(self.horizon, controls)
    }

    /// The squares that count at a station: of the sideways acceleration, and of the place.
    #[inline(always)]
    fn pulls(&self, i: usize, wishes: &Wishes, controls: &[f64; STATIONS]) -> [Pull; 2] {
        let terms = &self.terms[i];
        let (mut turn, mut place) = (Pull::default(), wishes.pull);
        if (1..STATIONS - 1).contains(&i) {
            let [before, own, after] = terms.row;
            let change = before * controls[i - 1] + own * controls[i] + after * controls[i + 1];
            turn.weight = terms.weights[0];
            terms.grip.iter().for_each(|bound| bound.apply(change, &mut turn));
        }
        place.weight += terms.weights[1];
        for bound in [&terms.road, &wishes.clear, &wishes.safe] {
            bound.apply(controls[i], &mut place);
        }
        [turn, place]
    }

    /// The control values with the least sum of squares. The swerve ends on the line.
    fn minimum(&self, pulls: &[[Pull; 2]; STATIONS]) -> [f64; STATIONS] {
        // Each equation: its entry on the diagonal, the two to the right, and its right-hand side.
        let mut rows = [[0.0; 4]; STATIONS + 2];
        for (i, (terms, [turn, place])) in self.terms.iter().zip(pulls).enumerate() {
            rows[i][0] += terms.time * place.weight;
            rows[i][3] += terms.time * place.moment;
            let (weight, moment) = (terms.time * turn.weight, terms.time * turn.moment);
            for j in 0..if i > 0 { 3 } else { 0 } {
                let row = &mut rows[i + j - 1];
                (j..3).for_each(|k| row[k - j] += weight * terms.row[j] * terms.row[k]);
                row[3] += moment * terms.row[j];
            }
        }
        let [first, second] = self.start;
        for (i, value) in [(0, first), (1, second), (STATIONS - 2, 0.0), (STATIONS - 1, 0.0)] {
            rows[i][0] += PINNED;
            rows[i][3] += PINNED * value;
        }
        for i in 0..STATIONS {
            let [diagonal, near, far, right] = rows[i];
            rows[i] = rows[i].map(|entry| entry * (1.0 / diagonal));
            let [_, near_share, far_share, _] = rows[i];
            rows[i + 1][0] -= near_share * near;
            rows[i + 1][1] -= near_share * far;
            rows[i + 1][3] -= near_share * right;
            rows[i + 2][0] -= far_share * far;
            rows[i + 2][3] -= far_share * right;
        }
        for i in (0..STATIONS).rev() {
            rows[i][3] -= rows[i][1] * rows[i + 1][3] + rows[i][2] * rows[i + 2][3];
        }
        from_fn(|i| rows[i][3])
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
