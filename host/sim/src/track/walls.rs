//! Barriers and obstacles as short walls in the world, indexed by a grid.

use super::branches::on_road;
use super::{Part, TrackError};
use crate::plane::{between, length, moved};
use race_api::Segment;

/// The side of a cell of the grid, m.
const CELL: f64 = 16.0;
/// The furthest from a wall that a car's centre can be and touch it, m.
pub(crate) const REACH: f64 = 10.5;
/// The longest wall, m.
const MAX_WALL: f64 = 8.0;
/// How far a wall may stray from the curved barrier that it stands for, m.
const SAG: f64 = 0.03;
/// How far from another road a barrier stops, m.
const CLEARANCE: f64 = 2.0;
/// The most entries in a grid, and in one of its cells.
const MAX_ENTRIES: usize = 4_000_000;
const MAX_IN_CELL: usize = 2_000;

/// A thin, straight wall, by its two ends. It is solid from both sides.
pub type Wall = [[f64; 2]; 2];

/// A spatial index: pairs of a cell and the index of something that reaches into it.
#[derive(Clone, Debug, Default)]
struct Grid(Vec<([i32; 2], u32)>);

fn cell_of(point: [f64; 2]) -> [i32; 2] {
    point.map(|coordinate| (coordinate / CELL).floor() as i32)
}

fn too_many_walls() -> TrackError {
    let cause =
        "there are more barriers and obstacles than a race can hold; use fewer, or a smaller track";
    TrackError { part: Part::Whole, cause: cause.into() }
}

impl Grid {
    /// Adds `index` to every cell within `margin` of a line.
    fn add(&mut self, index: usize, [from, to]: Wall, margin: f64) -> Result<(), TrackError> {
        let low = cell_of([0, 1].map(|axis| from[axis].min(to[axis]) - margin));
        let high = cell_of([0, 1].map(|axis| from[axis].max(to[axis]) + margin));
        for x in low[0]..=high[0] {
            self.0.extend((low[1]..=high[1]).map(|y| ([x, y], index as u32)));
        }
        if self.0.len() > MAX_ENTRIES { Err(too_many_walls()) } else { Ok(()) }
    }

    fn finish(mut self) -> Result<Grid, TrackError> {
        self.0.sort_unstable();
        self.0.dedup();
        let crowded = self.0.chunk_by(|a, b| a.0 == b.0).any(|cell| cell.len() > MAX_IN_CELL);
        if crowded { Err(too_many_walls()) } else { Ok(self) }
    }

    fn at(&self, point: [f64; 2]) -> impl Iterator<Item = usize> + Clone {
        let cell = cell_of(point);
        let first = self.0.partition_point(|entry| entry.0 < cell);
        self.0[first..]
            .iter()
            .take_while(move |entry| entry.0 == cell)
            .map(|entry| entry.1 as usize)
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Walls {
    /// The barriers, and then the sides of the obstacles.
    walls: Vec<Wall>,
    barrier_count: usize,
    grid: Grid,
}

impl Walls {
    pub fn new(track: &race_api::Track) -> Result<Walls, TrackError> {
        let mut walls = barriers(track)?;
        let barrier_count = walls.len();
        for corners in track.obstacles.iter().map(|obstacle| obstacle.corners()) {
            walls.extend((0..4).flat_map(|side| split([corners[side], corners[(side + 1) % 4]])));
        }
        let mut grid = Grid::default();
        for (index, &wall) in walls.iter().enumerate() {
            grid.add(index, wall, REACH)?;
        }
        Ok(Walls { walls, barrier_count, grid: grid.finish()? })
    }

    pub fn is_empty(&self) -> bool {
        self.walls.is_empty()
    }

    pub fn barriers(&self) -> &[Wall] {
        &self.walls[..self.barrier_count]
    }

    /// The walls that a car at `point` could touch, and some more.
    pub fn near(&self, point: [f64; 2]) -> impl Iterator<Item = Wall> + Clone {
        self.grid.at(point).map(|index| self.walls[index])
    }
}

/// A line as walls no longer than the limit; none if it has almost no length.
fn split([from, to]: Wall) -> impl Iterator<Item = Wall> {
    let line = between(from, to);
    let count = if length(line) < 1e-3 { 0 } else { (length(line) / MAX_WALL) as usize + 1 };
    (0..count)
        .map(move |part| [part, part + 1].map(|end| moved(from, line, end as f64 / count as f64)))
}

/// A segment's barrier on the left (1) or right (-1), as the points of a chain.
fn barrier_line(segment: &Segment, side_sign: f64) -> Vec<[f64; 2]> {
    let side = if side_sign > 0.0 { segment.left } else { segment.right };
    let furthest = side.barrier[0].max(side.barrier[1]);
    // On the inside of a tight turn it would lie beyond the centre, and fold back on itself.
    if !side.has_barrier() || furthest * side_sign * segment.curvature > 1.0 {
        return Vec::new();
    }
    let count = segment.chords(furthest, SAG).min(1000);
    let alongs = (0..=count).map(|step| segment.length * step as f64 / count as f64);
    alongs
        .map(|along| {
            segment.pose_at(along, side_sign * segment.value_at(side.barrier, along)).point()
        })
        .collect()
}

/// The barriers, joined from segment to segment and left open where they would stand on a road.
fn barriers(track: &race_api::Track) -> Result<Vec<Wall>, TrackError> {
    let mut walls = Vec::new();
    if !track
        .segments
        .iter()
        .any(|segment| segment.left.has_barrier() || segment.right.has_barrier())
    {
        return Ok(walls);
    }
    let roads = index_roads(&track.segments)?;
    for (segment, side_sign) in
        track.segments.iter().flat_map(|segment| [(segment, 1.0), (segment, -1.0)])
    {
        let (mut line, next) =
            (barrier_line(segment, side_sign), &track.segments[segment.next as usize]);
        line.extend(barrier_line(next, side_sign).first());
        let obstructs = |point: [f64; 2]| {
            roads.at(point).map(|index| &track.segments[index]).any(|road| {
                let gap = track
                    .ahead(segment.distance + segment.span / 2.0, road.distance + road.span / 2.0);
                let apart = gap.min(track.length - gap) - (segment.span + road.span) / 2.0;
                let same_road = road.route == segment.route && apart < 30.0;
                on_road(road, point, if same_road { -0.1 } else { CLEARANCE }).is_some()
            })
        };
        let pieces = line.windows(2).flat_map(|ends| split([ends[0], ends[1]]));
        walls.extend(pieces.filter(|&[from, to]| {
            ![0.0, 0.5, 1.0]
                .into_iter()
                .any(|share| obstructs(moved(from, between(from, to), share)))
        }));
        if walls.len() > MAX_ENTRIES / 4 {
            return Err(too_many_walls());
        }
    }
    Ok(walls)
}

fn index_roads(segments: &[Segment]) -> Result<Grid, TrackError> {
    let mut grid = Grid::default();
    for (index, segment) in segments.iter().enumerate() {
        let widest = segment.left.width.into_iter().chain(segment.right.width).fold(0.0, f64::max);
        let count = (segment.length / CELL) as usize + 1;
        for step in 0..count {
            let middle =
                segment.pose_at(segment.length * (step as f64 + 0.5) / count as f64, 0.0).point();
            grid.add(index, [middle; 2], widest + CLEARANCE + segment.length / count as f64 / 2.0)?;
        }
    }
    grid.finish()
}
