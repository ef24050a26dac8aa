//! A quantity that depends on the engine's speed.

use serde::{Deserialize, Serialize};

/// Points of rpm and value, in order of rpm, joined by straight lines. The first and last values hold
/// beyond the ends, and of two points at one rpm the later applies from there on.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Curve(pub Vec<[f64; 2]>);

impl Curve {
    /// The most points that a curve may have.
    pub const MAX_POINTS: usize = 4096;

    /// The value at `rpm`; 0 if there are no points.
    pub fn at(&self, rpm: f64) -> f64 {
        self.line_at(rpm).at(rpm)
    }

    /// The straight piece on which `rpm` lies.
    pub(super) fn line_at(&self, rpm: f64) -> Line {
        let next = self.0.partition_point(|point| point[0] <= rpm);
        let level = |from, to, value| Line { from, to, value, slope: 0.0 };
        match (self.0[..next].last(), self.0.get(next)) {
            (Some(&[from, value]), Some(&[to, end])) => {
                // Points at almost the same rpm make a step, not an infinite slope.
                Line { from, to, value, slope: (end - value) / (to - from).max(1e-9) }
            }
            (Some(&[from, value]), None) => level(from, f64::MAX, value),
            (None, Some(&[to, value])) => level(f64::MIN, to, value),
            (None, None) => level(f64::MIN, f64::MAX, 0.0),
        }
    }
}

/// One straight piece of a curve. An engine stays on a piece for many steps, so it keeps the last.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Line {
    pub from: f64,
    pub to: f64,
    pub value: f64,
    pub slope: f64,
}

impl Line {
    #[inline]
    pub fn at(&self, rpm: f64) -> f64 {
        self.value + self.slope * (rpm - self.from)
    }

    /// The value of `curve` at `rpm`, moving to the piece that holds it.
    #[inline]
    pub fn follow(&mut self, curve: &Curve, rpm: f64) -> f64 {
        if !(self.from..self.to).contains(&rpm) {
            *self = curve.line_at(rpm);
        }
        self.at(rpm)
    }
}
