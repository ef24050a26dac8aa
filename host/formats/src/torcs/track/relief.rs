//! Height and banking, which TORCS keeps as the heights of the road's two edges.

use super::plan::is_spline;
use crate::torcs::params::{Result, Section};
use race_api::math::{atan2, sin_cos};
use race_sim::track::Bow;

/// The most that an edge may leave a straight line and still count as even, m.
const EVEN: f64 = 0.005;

/// The height of one edge along a segment. Pairs are for its start and its end.
#[derive(Clone, Copy, Default)]
struct Edge {
    height: [f64; 2],
    slope: [f64; 2],
}

impl Edge {
    /// The cubic Hermite curve, at the share `t` of a segment `length` metres long.
    fn height_at(self, t: f64, length: f64) -> f64 {
        let Edge { height: [start, end], slope } = self;
        let rise = (end - start) * t * t * (3.0 - 2.0 * t);
        start + rise + length * t * (1.0 - t) * (slope[0] * (1.0 - t) - slope[1] * t)
    }
}

/// The relief of the latest segment, from whose end the next goes on.
#[derive(Default)]
pub struct Relief {
    width: f64,
    length: f64,
    /// Left, then right.
    edges: [Edge; 2],
    /// It applies to the following segments too, until the file gives another.
    grade: Option<f64>,
}

impl Relief {
    pub fn level(width: f64) -> Relief {
        Relief { width, ..Relief::default() }
    }

    /// Moves on to `segment`, whose nominal length is `length`.
    pub fn advance(&mut self, segment: &Section, length: f64) -> Result<()> {
        self.length = length;
        self.grade = segment.number("grade")?.or(self.grade);
        let start = self.corners(segment, "start")?;
        let end = self.corners(segment, "end")?;
        let end_centre = match self.grade {
            Some(grade) if segment.value("z end").is_none() => mean(start) + length * grade,
            _ => mean(end),
        };
        let start = self.banked(mean(start), start, segment.number("banking start")?);
        let end = self.banked(end_centre, end, segment.number("banking end")?);
        for (index, hand) in ["left", "right"].into_iter().enumerate() {
            let (edge, height) = (&mut self.edges[index], [start[index], end[index]]);
            let slope = if is_spline(segment) {
                let given = |end| tangent(segment, end, hand, edge.slope[1]);
                [given("start")?, given("end")?]
            } else {
                [(height[1] - height[0]) / length; 2]
            };
            *edge = Edge { height, slope };
        }
        Ok(())
    }

    /// The height of the centre line and the banking at the share `t` of the segment.
    pub fn at(&self, t: f64) -> (f64, f64) {
        let [left, right] = self.edges.map(|edge| edge.height_at(t, self.length));
        (mean([left, right]), atan2(left - right, self.width))
    }

    /// Whether both edges run straight from end to end at each cut between `count` pieces.
    pub fn is_even(&self, count: usize) -> bool {
        (1..count).map(|cut| cut as f64 / count as f64).all(|t| {
            self.edges.iter().all(|edge| {
                let [start, end] = edge.height;
                (edge.height_at(t, self.length) - start - (end - start) * t).abs() <= EVEN
            })
        })
    }

    /// How the height of the centre line, and the tangent of the banking, leave a straight line.
    pub fn bows(&self) -> [Bow; 2] {
        let [left, right] = self.edges.map(|Edge { height: [start, end], slope }| {
            slope.map(|slope| slope * self.length - (end - start))
        });
        let bow = |slope: &dyn Fn(usize) -> f64| {
            Bow([0, 1].map(|end| slope(end).clamp(-Bow::MAX_SLOPE, Bow::MAX_SLOPE)))
        };
        [
            bow(&|end| mean([left[end], right[end]])),
            bow(&|end| (left[end] - right[end]) / self.width),
        ]
    }

    /// The heights of the left and right corner at one end, before grade and banking.
    fn corners(&self, segment: &Section, end: &str) -> Result<[f64; 2]> {
        if let Some(both) = segment.number(&format!("z {end}"))? {
            return Ok([both; 2]);
        }
        let corner =
            |hand, edge: Edge| segment.number_or(&format!("z {end} {hand}"), edge.height[1]);
        Ok([corner("left", self.edges[0])?, corner("right", self.edges[1])?])
    }

    /// The heights of the edges about `centre`, tilted by `banking` or else as the `corners` are.
    fn banked(&self, centre: f64, corners: [f64; 2], banking: Option<f64>) -> [f64; 2] {
        let tilt = banking.map(sin_cos).map(|(sin, cos)| sin / cos * self.width);
        let tilt = tilt.unwrap_or(corners[0] - corners[1]);
        [centre + tilt / 2.0, centre - tilt / 2.0]
    }
}

fn tangent(segment: &Section, end: &str, hand: &str, previous: f64) -> Result<f64> {
    let own = segment.number_or(&format!("profil {end} tangent {hand}"), previous)?;
    segment.number_or(&format!("profil {end} tangent"), own)
}

fn mean([a, b]: [f64; 2]) -> f64 {
    (a + b) / 2.0
}
