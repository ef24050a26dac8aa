//! The lap as an optimisation: an offset at each gate, and a speed on each chord between two.

use super::corridor::Corridor;
use super::envelope::{Envelope, Ground, Motion};
use super::gate::{Corner, Gate, Neighbours};
use super::jet::Number;
use super::path::Line;
use super::solver::{Problem, Schedule, minimise};

/// The lowest speed that is planned, m/s.
const CRAWL: f64 = 0.2;
/// How far from the ends of a gate a search starts at least, m.
const CLEARANCE: f64 = 0.02;
/// A smooth lap starts from the one through every so many gates, if that leaves enough of them.
const COARSENING: usize = 5;
const FEWEST_COARSE_GATES: usize = 30;
/// The barrier's first weight. With a smaller one, a line that starts far from the optimum sticks to
/// the edges before it has found its shape.
const FIRST_WEIGHT: f64 = 0.1;
/// The shares by which the smoothest line may miss the optimum, and a rough one.
const SMOOTH: f64 = 1e-3;
const ROUGH: f64 = 1e-2;

/// What counts as smooth.
#[derive(Clone, Copy, Debug)]
pub struct Taste {
    /// A metre of length costs as much as one of this curvature, 1/m. With none, a long turn would
    /// be taken right round its outside.
    pub shortness: f64,
    /// How much more curvature costs at the end than at the start, from -1 to 1. More makes for a
    /// late apex.
    pub lateness: f64,
}

impl Taste {
    /// What suits most cars and turns.
    pub const PLAIN: Taste = Taste { shortness: 0.0045, lateness: 0.0 };

    /// The offsets of the smoothest line from the first of some gates to the last. The search starts
    /// from a `known` line, which on a wide road saves most of its steps.
    pub(super) fn smoothest_stretch(self, gates: &[Gate], known: &[f64]) -> Vec<f64> {
        let start = gates.iter().zip(known).map(|(gate, &offset)| inside(gate, offset)).collect();
        self.smoothest(Path { gates, closed: false }, start, [FIRST_WEIGHT, SMOOTH])
    }

    /// The search starts from `offsets`, which must be strictly within the gates.
    fn smoothest(
        self,
        path: Path,
        mut offsets: Vec<f64>,
        [first_weight, last_weight]: [f64; 2],
    ) -> Vec<f64> {
        let bounds: Vec<_> = path.gates.iter().map(|gate| gate.span).collect();
        let schedule = Schedule { first_weight, last_weight, most_steps: 80 };
        minimise(&Smoothest::new(path, self), &mut offsets, &bounds, schedule);
        offsets
    }
}

impl Corridor {
    /// The offsets of the line of least curvature, m. It suits any car, and is some 3% slower than
    /// [`Corridor::quickest`].
    pub fn smoothest(&self) -> Vec<f64> {
        self.smooth(SMOOTH)
    }

    /// Nearly the same in fewer steps, for a line that is only a start or a lane to pass in.
    pub(super) fn roughly_smoothest(&self) -> Vec<f64> {
        self.smooth(ROUGH)
    }

    fn smooth(&self, last_weight: f64) -> Vec<f64> {
        let path = Path { gates: &self.gates, closed: true };
        if self.gates.len() < COARSENING * FEWEST_COARSE_GATES {
            let middle = self.gates.iter().map(|gate| (gate.span[0] + gate.span[1]) / 2.0);
            return Taste::PLAIN.smoothest(path, middle.collect(), [FIRST_WEIGHT, last_weight]);
        }
        let gates = self.gates.iter().step_by(COARSENING).copied().collect();
        let coarse = Corridor { gates, routes: Vec::new(), lap: self.lap, obstacles: Vec::new() };
        let line = Line::shaped(&coarse, &coarse.smooth(last_weight));
        let start = self.gates.iter().map(|gate| {
            let point = line.at_distance(gate.distance);
            inside(gate, gate.relative([point.x, point.y])[1])
        });
        Taste::PLAIN.smoothest(path, start.collect(), [last_weight; 2])
    }

    /// The line of least lap time, with its path and its speeds optimised together.
    pub fn quickest(&self, envelope: &Envelope) -> Line {
        let offsets = self.roughly_smoothest();
        let line = self.quickest_from(&offsets, envelope, None);
        line.unwrap_or_else(|| Line::through(self, &self.smoothest(), envelope))
    }

    /// The quickest line from the first gate to the last, with at most these speeds there, m/s.
    /// The search starts from `known` offsets, which must not jump.
    pub(super) fn quickest_stretch(
        &self,
        envelope: &Envelope,
        known: &[f64],
        ends: [f64; 2],
    ) -> Option<Line> {
        let offsets = Taste::PLAIN.smoothest_stretch(&self.gates, known);
        self.quickest_from(&offsets, envelope, Some(ends))
    }

    /// `None` if the car cannot drive these offsets at any speed, as on a slope too steep for it.
    fn quickest_from(
        &self,
        offsets: &[f64],
        envelope: &Envelope,
        ends: Option<[f64; 2]>,
    ) -> Option<Line> {
        let mut highest = vec![envelope.top_speed(); offsets.len()];
        if let Some([first, last]) = ends {
            (highest[0], highest[offsets.len() - 2]) = (first, last);
        }
        let cautious = envelope.with_grip(0.8).with_power(0.8);
        let start = Line::capped(self, offsets, &cautious, &highest);
        let bounds =
            self.gates.iter().zip(&highest).flat_map(|(gate, &top)| [gate.span, [CRAWL, top]]);
        let bounds: Vec<_> = bounds.collect();
        let last_weight = if envelope.is_point_mass() { 5e-5 } else { 1e-3 };
        // A start from a coarser lap does not pay here: the steps go on lowering the barrier.
        let schedule = Schedule { first_weight: FIRST_WEIGHT, last_weight, most_steps: 200 };
        let path = Path { gates: &self.gates, closed: ends.is_none() };
        let on_path = start.points().iter().zip(0..).filter(|&(_, index)| path.bends_at(index));
        let needed = on_path.map(|(point, _)| 1.05 * point.curvature.abs());
        let lap = Quickest::new(path, envelope, needed.fold(envelope.sharpest_turn(), f64::max));
        [0.98, 0.9, 0.8, 0.6, 0.4, 0.2, 0.1].into_iter().find_map(|caution| {
            let mut unknowns = first_guess(&start, caution);
            let solved = if envelope.is_point_mass() {
                minimise::<5, 2>(&lap, &mut unknowns, &bounds, schedule)
            } else {
                minimise::<7, 6>(&lap, &mut unknowns, &bounds, schedule)
            };
            let (offsets, chords): (Vec<_>, Vec<_>) =
                unknowns.chunks(2).map(|node| (node[0], node[1])).unzip();
            solved.then(|| Line::with_chord_speeds(self, &offsets, &chords, envelope, &highest))
        })
    }
}

/// The nearest offset that is strictly within a gate.
fn inside(&Gate { span: [right, left], .. }: &Gate, offset: f64) -> f64 {
    let clearance = CLEARANCE.min((left - right) / 4.0);
    offset.max(right + clearance).min(left - clearance)
}

/// A line's offsets, each followed by a share of its speed on the next chord.
fn first_guess(line: &Line, share: f64) -> Vec<f64> {
    let points = line.points();
    let chords = points.iter().zip(points.iter().cycle().skip(1));
    chords.flat_map(|(from, to)| [from.offset, share * (from.speed + to.speed) / 2.0]).collect()
}

#[derive(Clone, Copy)]
struct Path<'a> {
    gates: &'a [Gate],
    /// Whether the last gate leads to the first.
    closed: bool,
}

impl Path<'_> {
    /// Whether a gate has the path on both sides of it.
    fn bends_at(&self, index: usize) -> bool {
        self.closed || (index > 0 && index + 1 < self.gates.len())
    }

    /// The indices of those gates, from the second on.
    fn bends(&self) -> impl Iterator<Item = usize> {
        let count = self.gates.len();
        (1..=count).map(move |index| index % count).filter(|&index| self.bends_at(index))
    }
}

struct Smoothest {
    /// Each gate's neighbours, and the weight of its curvature.
    sites: Vec<(Neighbours, f64)>,
    shortness: f64,
}

impl Smoothest {
    fn new(path: Path, Taste { shortness, lateness }: Taste) -> Smoothest {
        let weight = |i: usize| 1.0 + lateness * (2.0 * i as f64 / path.gates.len() as f64 - 1.0);
        let sites = path.bends().map(|index| (Neighbours::of(path.gates, index), weight(index)));
        Smoothest { sites: sites.collect(), shortness }
    }
}

impl Problem<3, 0> for Smoothest {
    const STRIDE: usize = 1;
    type Site = (Neighbours, f64);

    fn sites(&self) -> &[Self::Site] {
        &self.sites
    }

    #[inline(always)]
    fn node<N: Number>(&self, (gates, weight): &Self::Site, offsets: [N; 3]) -> (N, [N; 0]) {
        let Corner { chords, curvature } = gates.corner(offsets);
        let per_metre = curvature.squared() * *weight + self.shortness * self.shortness;
        (per_metre * (chords[0] + chords[1]), [])
    }
}

struct Quickest {
    sites: Vec<Site>,
    envelope: Envelope,
    /// The greatest curvature that an engine car is asked to steer, 1/m.
    sharpest: f64,
}

struct Site {
    gates: Neighbours,
    ground: Ground,
    /// The next gate's neighbours, and 1 if the path bends there, or else 0.
    coming: (Neighbours, f64),
}

impl Quickest {
    fn new(path: Path, envelope: &Envelope, sharpest: f64) -> Quickest {
        let site = |index: usize| {
            let next = (index + 1) % path.gates.len();
            Site {
                gates: Neighbours::of(path.gates, index),
                ground: path.gates[index].ground,
                coming: match path.bends_at(next) {
                    true => (Neighbours::of(path.gates, next), 1.0),
                    false => (Neighbours::of(path.gates, index), 0.0),
                },
            }
        };
        Quickest { sites: path.bends().map(site).collect(), envelope: envelope.clone(), sharpest }
    }
}

impl Site {
    /// The time on the chord after the gate, and the motion and the curvature at it.
    #[inline(always)]
    fn pass<N: Number>(
        &self,
        [before, speed_in, offset, speed_out, after]: [N; 5],
    ) -> (N, Motion<N>, N) {
        let Corner { chords, curvature } = self.gates.corner([before, offset, after]);
        let speed_squared = speed_in * speed_out;
        let forward = (speed_out.squared() - speed_in.squared()) / (chords[0] + chords[1]);
        let motion = Motion { speed_squared, forward, lateral: speed_squared * curvature };
        (chords[1] / speed_out, motion, curvature)
    }
}

impl Problem<5, 2> for Quickest {
    const STRIDE: usize = 2;
    type Site = Site;

    fn sites(&self) -> &[Site] {
        &self.sites
    }

    #[inline(always)]
    fn node<N: Number>(&self, site: &Site, window: [N; 5]) -> (N, [N; 2]) {
        let (time, motion, _) = site.pass(window);
        (time, self.envelope.point_mass_strains(&site.ground, motion))
    }
}

impl Problem<7, 6> for Quickest {
    const STRIDE: usize = 2;
    type Site = Site;

    fn sites(&self) -> &[Site] {
        &self.sites
    }

    /// A car with wheels takes time to change its turn, so it also looks at the next gate's.
    #[inline(always)]
    fn node<N: Number>(&self, site: &Site, window: [N; 7]) -> (N, [N; 6]) {
        let [before, speed_in, offset, speed_out, after, _, beyond] = window;
        let (time, motion, curvature) = site.pass([before, speed_in, offset, speed_out, after]);
        let [front, rear, power, brakes] = self.envelope.engine_car_strains(&site.ground, motion);
        let coming = site.coming.0.corner([offset, after, beyond]);
        let change = (coming.curvature - curvature) * site.coming.1 / coming.chords[0];
        let steering = self.envelope.steering_strain(speed_out, change);
        (time, [front, rear, power, brakes, (curvature / self.sharpest).squared(), steering])
    }
}
