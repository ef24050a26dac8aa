//! The ground as four wheels meet it: its height and surface at any point, and what is solid.
//!
//! Each segment is cut into cells that turn so little that a short series locates a point in one.
//! Across a cell lie strips: the road and, on either hand, a border and a side.

mod patch;
mod strips;

pub(crate) use patch::Patch;

use super::{Bow, Surface, Track};
use race_api::Segment;
use race_api::math::{Real, sin_cos};
use strips::{CrossSection, Ramp, Strips};

/// The most that a cell turns, rad.
const MAX_TURN: f64 = 0.2;
/// The most cells that a search passes.
const MAX_WALK: usize = 256;
/// How far along the road a corner of a car can be from the nearest wheel, m, generously.
const OVERHANG: f64 = 8.0;
/// Allows for locating a corner in the cell of its wheel, which may curve otherwise, m.
const CLEARANCE_MARGIN: f64 = 0.25;
/// The factor from right (0) and left (1) to offsets.
pub(crate) const SIGN_OF_HAND: [f64; 2] = [-1.0, 1.0];

/// The centre line of a cell, by its middle: of one cell, or of one in each lane.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Frame<R> {
    pub x: R,
    pub y: R,
    pub cos: R,
    pub sin: R,
    pub curvature: R,
}

impl<R: Real> Frame<R> {
    /// How far a point is along the centre line from the middle, and to the left of it, m.
    #[inline(always)]
    pub fn project(&self, [x, y]: [R; 2]) -> [R; 2] {
        let (dx, dy, one) = (x - self.x, y - self.y, x.like(1.0));
        let (ahead, left) = (dx * self.cos + dy * self.sin, dy * self.cos - dx * self.sin);
        let flat = ahead / (one - left * self.curvature).at_least(x.like(0.01));
        let tangent = (flat * self.curvature).at_most(one).at_least(-one);
        let square = tangent * tangent;
        // The series of atan(t) / t, and of (√(1 + t²) − 1) / t².
        let along = flat * ((square * 0.2 - 1.0 / 3.0) * square + 1.0);
        [along, left - ahead * tangent * (square * -0.125 + 0.5)]
    }
}

/// A short stretch of the track. Its ramps run from its middle.
#[derive(Clone, Debug)]
pub(crate) struct Cell {
    pub frame: Frame<f64>,
    pub half_length: f64,
    pub next: usize,
    pub previous: usize,
    segment: usize,
    /// From the start of the segment to the middle, m.
    middle: f64,
    /// From where bumps begin to the middle, m.
    since_cut: f64,
    /// From the middle to that of the piece which TORCS cut, m.
    to_middle_of_cut: f64,
    /// The height of the centre line, m.
    height: Ramp,
    /// The height gained for each metre to the left.
    tilt: Ramp,
    /// How far from the centre line nothing is solid, here or nearby, m: right, then left.
    clear: [f64; 2],
}

impl Cell {
    /// The direction in the world of the line `offset` metres to the left, `along` from the middle,
    /// whose offset grows by `spread` in each metre of the centre line.
    pub fn direction(&self, along: f64, offset: f64, spread: f64) -> [f64; 2] {
        let Frame { cos, sin, curvature, .. } = self.frame;
        let (turn_sin, turn_cos) = sin_cos(along * curvature);
        let [cos, sin] = [cos * turn_cos - sin * turn_sin, sin * turn_cos + cos * turn_sin];
        let ahead = (1.0 - curvature * offset).max(0.01);
        let length = (ahead * ahead + spread * spread).sqrt();
        [(ahead * cos - spread * sin) / length, (ahead * sin + spread * cos) / length]
    }

    /// The direction of the chord of such a line over the whole piece that TORCS cut. In a hairpin
    /// that is one piece, it is held within a radian of the line, so that it still runs forwards.
    pub fn chord(&self, offset: f64, spread: f64) -> [f64; 2] {
        let radius = 1.0 / self.frame.curvature.abs();
        self.direction(self.to_middle_of_cut.clamp(-radius, radius), offset, spread)
    }
}

/// A point of the ground.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Spot {
    pub cell: usize,
    /// From the cell's middle, m.
    pub along: f64,
    /// To the left of the centre line, m.
    pub offset: f64,
}

/// The ground of a whole track.
#[derive(Clone, Debug)]
pub(crate) struct Ground {
    pub cells: Vec<Cell>,
    pub surfaces: Vec<Surface>,
    /// For each segment, its first cell, and at the end the number of cells.
    first_cells: Vec<usize>,
    /// One for each segment.
    sections: Vec<CrossSection>,
}

impl Ground {
    pub fn new(track: &Track) -> Ground {
        let (sections, surfaces) = strips::cross_sections(track);
        let mut ground = Ground { cells: Vec::new(), surfaces, first_cells: vec![0], sections };
        for (index, segment) in track.segments.iter().enumerate() {
            let piece = track.layout().torcs.as_ref().map(|torcs| &torcs.pieces[index]);
            let (cuts, bows) = piece.map_or((1, Default::default()), |it| (it.cuts, it.bows));
            ground.add_cells(index, segment, cuts as usize, bows);
        }
        for (index, segment) in track.segments.iter().enumerate() {
            let starts = &ground.first_cells;
            ground.cells[starts[index]].previous = starts[segment.previous as usize + 1] - 1;
            ground.cells[starts[index + 1] - 1].next = starts[segment.next as usize];
        }
        if track.layout().torcs.is_some() {
            (0..ground.cells.len()).for_each(|cell| ground.measure_clearance(cell));
        }
        ground
    }

    fn add_cells(&mut self, index: usize, segment: &Segment, cuts: usize, bows: [Bow; 2]) {
        let turn = (segment.length * segment.curvature).abs() / cuts as f64;
        let in_cut = (turn / MAX_TURN) as usize + 1;
        let length = segment.length / (cuts * in_cut) as f64;
        let tilts = segment.banking.map(sin_cos).map(|(sin, cos)| sin / cos);
        // Height and tilt change evenly within each of TORCS's pieces.
        let along_cut = |cut: usize, [start, end]: [f64; 2], bow: Bow| {
            let shares = [cut, cut + 1].map(|cut| cut as f64 / cuts as f64);
            let ends = shares.map(|share| start + (end - start) * share + bow.at(share));
            Ramp::between(ends, in_cut as f64 * length)
        };
        for number in 0..cuts * in_cut {
            let middle = (number as f64 + 0.5) * length;
            let since_cut = ((number % in_cut) as f64 + 0.5) * length;
            let pose = segment.pose_at(middle, 0.0);
            let (sin, cos) = sin_cos(pose.heading);
            self.cells.push(Cell {
                frame: Frame { x: pose.x, y: pose.y, cos, sin, curvature: segment.curvature },
                half_length: length / 2.0,
                next: self.cells.len() + 1,
                previous: self.cells.len().saturating_sub(1),
                segment: index,
                middle,
                since_cut,
                to_middle_of_cut: in_cut as f64 * length / 2.0 - since_cut,
                height: along_cut(number / in_cut, segment.height, bows[0]).starting_at(since_cut),
                tilt: along_cut(number / in_cut, tilts, bows[1]).starting_at(since_cut),
                clear: [f64::MAX; 2],
            });
        }
        self.first_cells.push(self.cells.len());
    }

    fn measure_clearance(&mut self, index: usize) {
        let half_length = self.cells[index].half_length;
        let clear = [0, 1].map(|hand| {
            let nearest = self.near(index, [-half_length - OVERHANG, half_length + OVERHANG]);
            let solids = nearest.map(|cell| {
                let solid = self.strips(cell, hand).first_solid();
                solid.value - solid.slope.abs() * self.cells[cell].half_length
            });
            solids.fold(f64::MAX, f64::min) - CLEARANCE_MARGIN
        });
        self.cells[index].clear = clear;
    }

    /// The cells that reach into a stretch of road, which is measured from the middle of `cell`.
    pub fn near(&self, cell: usize, [from, to]: [f64; 2]) -> impl Iterator<Item = usize> {
        let half_length = self.cells[cell].half_length;
        let walk = move |reach: f64, step: fn(&Cell) -> usize| {
            let further = move |&(cell, covered): &(usize, f64)| {
                let next = step(&self.cells[cell]);
                (covered < reach).then(|| (next, covered + 2.0 * self.cells[next].half_length))
            };
            let cells = std::iter::successors(Some((cell, half_length)), further);
            cells.map(|(cell, _)| cell).take(MAX_WALK)
        };
        walk(to, |cell| cell.next).chain(walk(-from, |cell| cell.previous).skip(1))
    }

    /// The cell `along` metres from the start of a segment.
    #[inline]
    pub fn cell_at(&self, segment: usize, along: f64) -> usize {
        let (first, end) = (self.first_cells[segment], self.first_cells[segment + 1]);
        let passed = (along / (2.0 * self.cells[first].half_length)) as usize;
        first + passed.min(end - first - 1)
    }

    /// The segment that a spot is in, and how far it is from its start, m.
    pub fn in_segment(&self, spot: Spot) -> (usize, f64) {
        let cell = &self.cells[spot.cell];
        (cell.segment, cell.middle + spot.along)
    }

    /// Finds a point by walking from a cell near it. The walk never turns back, because where the
    /// ends of a track do not meet, a point can be in neither cell.
    #[inline]
    pub fn locate(&self, mut cell: usize, point: [f64; 2]) -> Spot {
        let [mut along, mut offset] = self.cells[cell].frame.project(point);
        let forward = along > 0.0;
        for _ in 0..MAX_WALK {
            let here = &self.cells[cell];
            if along.negated_if(!forward) <= here.half_length {
                break;
            }
            cell = if forward { here.next } else { here.previous };
            [along, offset] = self.cells[cell].frame.project(point);
        }
        Spot { cell, along, offset }
    }

    /// The strips on one hand of a cell, with their ramps from its middle.
    #[inline]
    pub fn strips(&self, cell: usize, hand: usize) -> Strips {
        let cell = &self.cells[cell];
        let strips = self.sections[cell.segment].hands[hand];
        Strips { edges: strips.edges.map(|edge| edge.starting_at(cell.middle)), ..strips }
    }
}
