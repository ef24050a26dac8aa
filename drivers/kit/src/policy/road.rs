//! Means over the stretches of road ahead, from the track or from the points in sight.

use race_api::math::wrap_angle;
use race_api::{Items, RoadPoint, Segment, Situation, Track};

/// The ends of the stretches, m.
pub const MARKS: [f64; 12] =
    [5.0, 10.0, 20.0, 30.0, 45.0, 60.0, 80.0, 100.0, 130.0, 160.0, 200.0, 250.0];

const LENGTHS: [f64; MARKS.len()] = {
    let (mut lengths, mut index) = (MARKS, 1);
    while index < MARKS.len() {
        lengths[index] -= MARKS[index - 1];
        index += 1;
    }
    lengths
};

/// A quantity that varies along the road.
#[derive(Clone, Copy)]
pub enum Quantity {
    Curvature,
    Slope,
    Banking,
    Friction,
}

/// What a car knows of the road.
pub enum Road<'a> {
    /// Its route, up to so many metres ahead.
    Track(&'a Track, f64),
    /// These points, and no more than so many metres of them.
    Points(Items<'a, RoadPoint>, f64),
}

impl Road<'_> {
    /// The direction of the road beside the car, rad.
    #[inline(always)]
    pub fn heading(&self, now: &Situation) -> f64 {
        match self {
            Road::Track(track, _) => {
                let segment = &track.segments[now.segment as usize];
                segment.heading + segment.curvature * (segment.length - now.to_end)
            }
            Road::Points(points, _) => points.get(0).map_or(0.0, |point| point.heading),
        }
    }

    /// The mean of a quantity from each mark to the next, times `gain`. What is out of sight is 0.
    #[inline(always)]
    pub fn means(&self, quantity: Quantity, gain: f64, now: &Situation) -> [f64; MARKS.len()] {
        match self {
            Road::Track(track, sight) => {
                let first = (&track.segments[now.segment as usize], now.to_end.max(0.0));
                let next = |segment: &Segment| {
                    let next = &track.segments[segment.next as usize];
                    (next, next.length)
                };
                means(first, next, |segment, to_end| quantity.on(segment, to_end), gain, *sight)
            }
            Road::Points(points, sight) => {
                let pair = |index: usize| points.get(index).zip(points.get(index + 1));
                let piece = |index: usize| {
                    (index, pair(index).map_or(f64::INFINITY, |(from, to)| to.ahead - from.ahead))
                };
                let value = |index, _| pair(index).map_or(0.0, |pair| quantity.between(pair));
                means(piece(0), |index| piece(index + 1), value, gain, *sight)
            }
        }
    }
}

impl Quantity {
    /// Its value `to_end` metres before the end of a segment.
    #[inline(always)]
    fn on(self, segment: &Segment, to_end: f64) -> f64 {
        match self {
            Quantity::Curvature => segment.curvature,
            Quantity::Slope => (segment.height[1] - segment.height[0]) / segment.length,
            Quantity::Banking => segment.value_at(segment.banking, segment.length - to_end),
            Quantity::Friction => segment.friction,
        }
    }

    /// Its mean between two points.
    fn between(self, (from, to): (&RoadPoint, &RoadPoint)) -> f64 {
        match self {
            Quantity::Curvature => wrap_angle(to.heading - from.heading) / (to.ahead - from.ahead),
            Quantity::Slope => (to.z - from.z) / (to.ahead - from.ahead),
            Quantity::Banking => (from.banking + to.banking) / 2.0,
            Quantity::Friction => (from.friction + to.friction) / 2.0,
        }
    }
}

/// Walks along pieces of road, each of which comes with its length; the first with what is left of
/// it. `value` is given a piece and a distance to its end, and must be linear in that.
#[inline(always)]
fn means<P: Copy>(
    (mut piece, mut piece_end): (P, f64),
    next: impl Fn(P) -> (P, f64),
    value: impl Fn(P, f64) -> f64,
    gain: f64,
    sight: f64,
) -> [f64; MARKS.len()] {
    let mut reached = 0.0;
    let mut sums = for_each_mark(
        #[inline(always)]
        |mark| {
            let (mut sum, end) = (0.0, if mark < sight { mark } else { sight });
            while piece_end < end {
                sum += value(piece, (piece_end - reached) / 2.0) * (piece_end - reached);
                let (following, its_length) = next(piece);
                (piece, reached, piece_end) = (following, piece_end, piece_end + its_length);
            }
            sum += value(piece, piece_end - (reached + end) / 2.0) * (end - reached);
            reached = end;
            sum
        },
    );
    // In a loop of their own, the divisions use vector instructions.
    for (sum, length) in sums.iter_mut().zip(&LENGTHS) {
        *sum = gain * *sum / length;
    }
    sums
}

/// `MARKS.map`, unrolled so that the results stay in registers.
#[inline(always)]
fn for_each_mark(mut at: impl FnMut(f64) -> f64) -> [f64; MARKS.len()] {
    let [a, b, c, d, e, f, g, h, i, j, k, l] = MARKS;
    [at(a), at(b), at(c), at(d), at(e), at(f), at(g), at(h), at(i), at(j), at(k), at(l)]
}
