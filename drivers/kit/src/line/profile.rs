//! The speeds along a line.

use super::corridor::Corridor;
use super::envelope::{Envelope, Ground};
use super::path::{Line, Point};
use race_api::math::Real;

/// The lowest speed of a profile, m/s.
const CRAWL: f64 = 1.5;

impl Line {
    /// The line through an offset at each of a corridor's gates, as fast as a car can drive it.
    pub fn through(corridor: &Corridor, offsets: &[f64], envelope: &Envelope) -> Line {
        Line::capped(corridor, offsets, envelope, &[])
    }

    /// The same, but no faster at the first gates than `caps`, m/s.
    pub(super) fn capped(
        corridor: &Corridor,
        offsets: &[f64],
        envelope: &Envelope,
        caps: &[f64],
    ) -> Line {
        let mut line = Line::shaped(corridor, offsets);
        line.find_limits(envelope, caps);
        line.accelerate(envelope);
        line.finish()
    }

    /// The same path, as fast as another envelope allows.
    pub(super) fn driven_with(&self, envelope: &Envelope) -> Line {
        let mut line = self.clone();
        line.points.iter_mut().for_each(|point| point.speed = 0.0);
        line.find_limits(envelope, &[]);
        line.accelerate(envelope);
        for (point, before) in line.points.iter_mut().zip(&self.points) {
            // The first speeds may have been held down by more than the tyres.
            (point.speed, point.limit) =
                (point.speed.min(before.speed), point.limit.min(before.limit));
        }
        line.finish()
    }

    /// The line whose planned speed from each gate to the next is given.
    pub(super) fn with_chord_speeds(
        corridor: &Corridor,
        offsets: &[f64],
        chords: &[f64],
        envelope: &Envelope,
        caps: &[f64],
    ) -> Line {
        let mut line = Line::shaped(corridor, offsets);
        let count = chords.len();
        for index in 0..count {
            let sides = [(index + count - 1) % count, index];
            let [before, after] = sides.map(|i| line.step(i));
            let [square_in, square_out] = sides.map(|i| chords[i] * chords[i]);
            let square = (square_in * after + square_out * before) / (before + after);
            line.points[index].speed = square.sqrt();
        }
        line.find_limits(envelope, caps);
        line.finish()
    }

    /// The length from a point to the next, m.
    fn step(&self, index: usize) -> f64 {
        self.points[index + 1].along - self.points[index].along
    }

    /// Works back from the slowest corner. A speed that is already planned is known to be safe.
    fn find_limits(&mut self, envelope: &Envelope, caps: &[f64]) {
        let count = self.points().len();
        for point in &mut self.points {
            point.limit = envelope.corner_speed(&point.ground, point.curvature).max(CRAWL);
        }
        for (point, &cap) in self.points.iter_mut().zip(caps) {
            point.limit = point.limit.min(cap);
        }
        let slowest = self.slowest();
        for index in (0..count).rev().map(|i| (slowest + i) % count) {
            let (next, step) = (self.points[(index + 1) % count], self.step(index));
            let point = &mut self.points[index];
            let curvatures = [point.curvature, next.curvature];
            let entry = envelope.entry_speed(&point.ground, curvatures, step, next.limit);
            point.limit = point.limit.min(entry).max(point.speed);
        }
    }

    /// Works forward from the slowest corner, twice round since the car may not reach its limit there.
    fn accelerate(&mut self, envelope: &Envelope) {
        let (count, slowest) = (self.points().len(), self.slowest());
        let mut speed = self.points[slowest].limit;
        for index in (0..2 * count).map(|i| (slowest + i) % count) {
            let step = self.step(index);
            let point = &mut self.points[index];
            point.speed = speed.min(point.limit);
            speed = envelope.exit_speed(&point.ground, point.curvature, step, point.speed);
        }
    }

    fn slowest(&self) -> usize {
        let limits = self.points().iter().map(|point| point.limit).zip(0..);
        limits.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(0, |slowest| slowest.1)
    }

    /// Fills in what follows from the speeds.
    fn finish(mut self) -> Line {
        let count = self.points().len();
        let Point { speed, limit, .. } = self.points[0];
        (self.points[count].speed, self.points[count].limit) = (speed, limit);
        for index in 0..count {
            let (from, to, step) = (self.points[index], self.points[index + 1], self.step(index));
            self.points[index].curvature_slope = (to.curvature - from.curvature) / step;
            self.points[index].limit_slope =
                (to.limit * to.limit - from.limit * from.limit) / (2.0 * step);
            self.points[index + 1].time = from.time + 2.0 * step / (from.speed + to.speed);
        }
        self
    }
}

impl Envelope {
    /// The highest speed from which the car slows to `exit` in `length` metres, m/s, given the
    /// curvature at the start of them and at the end.
    #[inline(always)]
    pub fn entry_speed(
        &self,
        ground: &Ground,
        curvatures: [f64; 2],
        length: f64,
        exit: f64,
    ) -> f64 {
        let curvature = (curvatures[0] + curvatures[1]) / 2.0;
        let guess = self.braking(ground, exit, curvature);
        let braking = self.mean_braking(ground, curvature, length, exit, guess);
        speed_before_braking(exit, length, braking)
    }

    /// How hard it slows half way along `length` metres that end at the speed `exit`, m/s², given a
    /// `guess` at that.
    #[inline(always)]
    pub(super) fn mean_braking(
        &self,
        ground: &Ground,
        curvature: f64,
        length: f64,
        exit: f64,
        guess: f64,
    ) -> f64 {
        self.braking(ground, (speed_before_braking(exit, length, guess) + exit) / 2.0, curvature)
    }

    /// The highest speed that it reaches from `entry` in `length` metres of a curvature, m/s.
    pub fn exit_speed(&self, ground: &Ground, curvature: f64, length: f64, entry: f64) -> f64 {
        let gain = 2.0 * length * self.acceleration(ground, entry, curvature);
        (entry * entry + gain).max(CRAWL * CRAWL).sqrt()
    }
}

/// The speed from which `braking`, m/s², leads to `exit` in `length` metres, m/s.
#[inline(always)]
pub(super) fn speed_before_braking(exit: f64, length: f64, braking: f64) -> f64 {
    (exit * exit + 2.0 * length * braking).at_least(CRAWL * CRAWL).sqrt()
}
