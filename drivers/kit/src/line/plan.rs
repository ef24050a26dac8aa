//! The lap as an optimisation: an offset at each gate, and a speed on each chord between two.

use super::corridor::{Corridor, Gate};
use super::envelope::{Envelope, Ground, Motion};
use super::jet::Number;
use super::path::Line;
use super::solver::{Effort, Problem, minimise};

/// The lowest speed that is planned, m/s.
const CRAWL: f64 = 0.2;

impl Corridor {
    /// The offsets of the line of least curvature, m. It suits any car, and is some 3% slower than
    /// [`Corridor::quickest`].
    pub fn smoothest(&self) -> Vec<f64> {
        let mut offsets = self.middle();
        let bounds: Vec<_> = self.gates.iter().map(|gate| gate.span).collect();
        let effort = Effort { first_weight: 0.1, last_weight: 1e-3, most_steps: 40 };
        minimise(&Smoothest(&self.gates), &mut offsets, &bounds, effort);
        offsets
    }

    /// The line of least lap time, with its path and its speeds optimised together.
    pub fn quickest(&self, envelope: &Envelope) -> Line {
        let offsets = self.smoothest();
        let start = Line::through(self, &offsets, &envelope.with_grip(0.8).with_power(0.8));
        let speeds = [CRAWL, envelope.top_speed()];
        let bounds: Vec<_> = self.gates.iter().flat_map(|gate| [gate.span, speeds]).collect();
        // A lighter barrier at first pins the line to the edges before it has found its shape.
        let effort = Effort { first_weight: 0.1, last_weight: 5e-5, most_steps: 120 };
        let lap = Quickest { gates: &self.gates, envelope };
        for caution in [0.98, 0.9, 0.8, 0.6, 0.4, 0.2] {
            let mut unknowns = first_guess(&start, caution);
            let solved = if envelope.is_point_mass() {
                minimise::<5, 2>(&lap, &mut unknowns, &bounds, effort)
            } else {
                minimise::<5, 4>(&lap, &mut unknowns, &bounds, effort)
            };
            if solved {
                let offsets: Vec<f64> = unknowns.iter().step_by(2).copied().collect();
                let chords: Vec<f64> = unknowns.iter().skip(1).step_by(2).copied().collect();
                return Line::with_chord_speeds(self, &offsets, &chords, envelope);
            }
        }
        Line::through(self, &offsets, envelope)
    }
}

/// A line's offsets, each followed by a share of its speed on the next chord.
fn first_guess(line: &Line, share: f64) -> Vec<f64> {
    let points = line.points();
    let chords = points.iter().zip(points.iter().cycle().skip(1));
    chords.flat_map(|(from, to)| [from.offset, share * (from.speed + to.speed) / 2.0]).collect()
}

/// A path's shape at a gate.
pub(super) struct Corner<N> {
    /// The lengths of the chord before it and the chord after it, m.
    pub chords: [N; 2],
    pub curvature: N,
}

/// The shape at gate `index` of the path with these offsets before, at and after it.
#[inline(always)]
pub(super) fn corner<N: Number>(gates: &[Gate], index: usize, offsets: [N; 3]) -> Corner<N> {
    let gate = &gates[index];
    let before = &gates[if index == 0 { gates.len() } else { index } - 1];
    let after = gates.get(index + 1).unwrap_or(&gates[0]);
    // In the frame of the middle gate, from the path's point on it.
    let chord = |other: &Gate, offset: N| {
        let [ahead, left] = gate.relative(other.centre);
        let sin = other.left[0] * gate.left[1] - other.left[1] * gate.left[0];
        let cos = other.left[0] * gate.left[0] + other.left[1] * gate.left[1];
        (offset * sin + ahead, offset * cos + left - offsets[1])
    };
    let ((back_x, back_y), (x, y)) = (chord(before, offsets[0]), chord(after, offsets[2]));
    let chords = [(back_x.squared() + back_y.squared()).root(), (x.squared() + y.squared()).root()];
    // Twice the tangent of half the turn: unlike its sine, it grows all the way to a reversal.
    let aligned = chords[0] * chords[1] - back_x * x - back_y * y;
    let curvature = (back_y * x - back_x * y) * 4.0 / (aligned * (chords[0] + chords[1]));
    Corner { chords, curvature }
}

struct Smoothest<'a>(&'a [Gate]);

impl Problem<3, 0> for Smoothest<'_> {
    const STRIDE: usize = 1;

    #[inline(always)]
    fn node<N: Number>(&self, index: usize, offsets: [N; 3]) -> (N, [N; 0]) {
        // Length costs a little too, or a long turn would be taken right round its outside.
        const LENGTH_COST: f64 = 2e-5;
        let Corner { chords, curvature } = corner(self.0, index, offsets);
        ((curvature.squared() + LENGTH_COST) * (chords[0] + chords[1]), [])
    }
}

struct Quickest<'a> {
    gates: &'a [Gate],
    envelope: &'a Envelope,
}

impl Quickest<'_> {
    /// The time on the chord after a gate, and the motion and the ground at the gate.
    #[inline(always)]
    fn pass<N: Number>(&self, index: usize, window: [N; 5]) -> (N, Motion<N>, &Ground) {
        let [before, speed_in, offset, speed_out, after] = window;
        let Corner { chords, curvature } = corner(self.gates, index, [before, offset, after]);
        let speed_squared = speed_in * speed_out;
        let forward = (speed_out.squared() - speed_in.squared()) / (chords[0] + chords[1]);
        let motion = Motion { speed_squared, forward, lateral: speed_squared * curvature };
        (chords[1] / speed_out, motion, &self.gates[index].ground)
    }
}

impl Problem<5, 2> for Quickest<'_> {
    const STRIDE: usize = 2;

    #[inline(always)]
    fn node<N: Number>(&self, index: usize, window: [N; 5]) -> (N, [N; 2]) {
        let (time, motion, ground) = self.pass(index, window);
        (time, self.envelope.point_mass_strains(ground, motion))
    }
}

impl Problem<5, 4> for Quickest<'_> {
    const STRIDE: usize = 2;

    #[inline(always)]
    fn node<N: Number>(&self, index: usize, window: [N; 5]) -> (N, [N; 4]) {
        let (time, motion, ground) = self.pass(index, window);
        (time, self.envelope.engine_car_strains(ground, motion))
    }
}
