//! Adds gates where a line needs them closer than the road's own turns do.

use super::corridor::Corridor;
use super::envelope::Ground;
use super::gate::Gate;
use super::path::{Line, unit};
use super::survey::Surveyor;
use race_api::math::hypot;

/// The most pieces that the road between two gates is cut into.
const MOST_PIECES: f64 = 8.0;
/// How fast the spacing may grow with the distance from a close one.
const GRADING: f64 = 0.15;

impl Corridor {
    /// Cuts up the road where a smooth line turns sharply, and beside a hairpin. A hairpin's gates
    /// almost meet at the apex, and a car cannot follow a line whose long chords end in such short ones.
    pub(super) fn refine(&mut self, surveyor: &Surveyor) {
        let (line, count) = (Line::shaped(self, &self.smoothest()), self.gates.len());
        self.gates.push(Gate { distance: self.gates[0].distance + self.lap, ..self.gates[0] });
        let chord = |index: usize| line.points[index + 1].along - line.points[index].along;
        let wanted = |index: usize| {
            let inside = self.gates[index].shortest_way_to(&self.gates[index + 1]);
            let [from, to] = [index, index + 1].map(|i| line.points[i].curvature.abs());
            (surveyor.turn / from.max(to)).min(4.0 * inside).max(surveyor.spacing / 5.0)
        };
        let mut spacings: Vec<f64> = (0..count).map(wanted).collect();
        let forward = (0..2 * count).map(|i| (i % count, (i + 1) % count));
        for (from, to) in forward.clone().chain(forward.rev().map(|(from, to)| (to, from))) {
            spacings[to] = spacings[to].min(spacings[from] + GRADING * chord(from));
        }
        let refined = self.gates.windows(2).enumerate().flat_map(|(index, gates)| {
            let pieces = (chord(index) / spacings[index]).ceil().clamp(1.0, MOST_PIECES);
            (0..pieces as usize).map(move |i| gates[0].towards(&gates[1], i as f64 / pieces))
        });
        self.gates = refined.collect();
    }
}

impl Gate {
    /// The length of the shorter edge of the road up to the next gate, m.
    fn shortest_way_to(&self, next: &Gate) -> f64 {
        let [right, left] = [0, 1].map(|end| {
            let (from, to) = (self.point(self.span[end]), next.point(next.span[end]));
            hypot(to[0] - from[0], to[1] - from[1])
        });
        right.min(left)
    }

    /// The gate whose ends are a `share` of the way to those of the next.
    fn towards(&self, next: &Gate, share: f64) -> Gate {
        if share == 0.0 {
            return *self;
        }
        let mix = |from: f64, to: f64| from + (to - from) * share;
        let mix_pairs = |from: [f64; 2], to: [f64; 2]| [0, 1].map(|i| mix(from[i], to[i]));
        let mut gate = Gate {
            centre: mix_pairs(self.centre, next.centre),
            left: unit(mix_pairs(self.left, next.left)),
            span: [f64::MIN, f64::MAX],
            distance: mix(self.distance, next.distance),
            ground: Ground {
                friction: self.ground.friction.min(next.ground.friction),
                banking: mix(self.ground.banking, next.ground.banking),
                crest: self.ground.crest.max(next.ground.crest),
                ..next.ground
            },
        };
        let ends =
            [0, 1].map(|end| mix_pairs(self.point(self.span[end]), next.point(next.span[end])));
        gate.narrow(ends.map(|end| gate.relative(end)[1]));
        gate
    }
}
