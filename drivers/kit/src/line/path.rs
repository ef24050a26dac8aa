//! A line round the track, and where a car is on it.

use super::corridor::Corridor;
use super::envelope::Ground;
use super::gate::{Gate, Neighbours};
use race_api::math::{Real, atan2, hypot, round};

/// A place on a [`Line`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Point {
    /// Position, m.
    pub x: f64,
    /// Position, m.
    pub y: f64,
    /// The unit vector along the line.
    pub direction: [f64; 2],
    /// One over the line's radius, 1/m, positive turning left.
    pub curvature: f64,
    /// How the curvature changes along the line, 1/m².
    pub curvature_slope: f64,
    /// How far it is along the line, m, from 0 up to [`Line::length`].
    pub along: f64,
    /// Its lap distance, m; negative from the start of segment 0 to the finish line.
    pub distance: f64,
    /// From the centre line, m, positive to the left.
    pub offset: f64,
    /// How far a car may stray from the line, m: to the right, then to the left.
    pub room: [f64; 2],
    /// The speed on a flying lap, m/s.
    pub speed: f64,
    /// The highest speed from which the line ahead can still be held, m/s; at least `speed`.
    pub limit: f64,
    /// The acceleration of a car that keeps to `limit`, m/s².
    pub limit_slope: f64,
    /// The time from the start of the line on a flying lap, s.
    pub time: f64,
    /// The road there.
    pub ground: Ground,
}

impl Point {
    /// The point `left` metres to the left of it.
    pub fn beside(&self, left: f64) -> [f64; 2] {
        [self.x - self.direction[1] * left, self.y + self.direction[0] * left]
    }

    /// The parts of a vector along the line and to the left of it.
    pub fn resolve(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        let [cos, sin] = self.direction;
        [x * cos + y * sin, y * cos - x * sin]
    }

    /// The line's direction, rad, anticlockwise from x.
    pub fn heading(&self) -> f64 {
        atan2(self.direction[1], self.direction[0])
    }

    fn relative(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        self.resolve([x - self.x, y - self.y])
    }
}

/// Where a car is, seen from a line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Place {
    /// The point of the line that it is level with.
    pub point: Point,
    /// How far it is to the left of that, m.
    pub left: f64,
}

impl Place {
    /// How far the car is outside the line's corridor, m; negative within it.
    pub fn outside(&self) -> f64 {
        (self.left - self.point.room[1]).max(-self.left - self.point.room[0])
    }
}

/// A closed path round the track with its speeds.
#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    /// One for each gate, and the first again, a lap later.
    pub(super) points: Vec<Point>,
    routes: Vec<u32>,
    /// Finds points by lap distance, and by length along the line.
    indices: [Index; 2],
}

impl Line {
    /// The path through an offset at each gate, still without speeds.
    pub(super) fn shaped(corridor: &Corridor, offsets: &[f64]) -> Line {
        let (gates, count) = (&corridor.gates, corridor.gates.len());
        let mut points = Vec::with_capacity(count + 1);
        let mut along = 0.0;
        for (index, gate) in gates.iter().enumerate() {
            let around = [(index + count - 1) % count, index, (index + 1) % count];
            let shape = Neighbours::of(gates, index).corner(around.map(|i| offsets[i]));
            let [from, [x, y], to] = around.map(|i| gates[i].point(offsets[i]));
            // The tangent of the circle through the three points.
            let ratio = shape.chords[1] / shape.chords[0];
            let direction =
                unit([0, 1].map(|i| ([x, y][i] - from[i]) * ratio + (to[i] - [x, y][i]) / ratio));

            let offset = offsets[index];
            points.push(Point {
                x,
                y,
                direction,
                curvature: shape.curvature,
                curvature_slope: 0.0,
                along,
                distance: gate.distance,
                offset,
                room: room(gate, offset, direction),
                speed: 0.0,
                limit: 0.0,
                limit_slope: 0.0,
                time: 0.0,
                ground: gate.ground,
            });
            along += shape.chords[1];
        }
        points.push(Point { along, distance: points[0].distance + corridor.lap, ..points[0] });
        let indices = [Index::new(&points, |p| p.distance), Index::new(&points, |p| p.along)];
        Line { points, routes: corridor.routes.clone(), indices }
    }

    /// The same line with the room of a wider corridor through the same gates.
    pub(super) fn within(mut self, corridor: &Corridor) -> Line {
        for (point, gate) in self.points.iter_mut().zip(corridor.gates.iter().cycle()) {
            point.room = room(gate, point.offset, point.direction);
        }
        self
    }

    /// Its points, one for each gate of its corridor.
    pub fn points(&self) -> &[Point] {
        &self.points[..self.points.len() - 1]
    }

    /// Its length, m.
    pub fn length(&self) -> f64 {
        self.points[self.points.len() - 1].along
    }

    /// The time of a flying lap, s.
    pub fn lap_time(&self) -> f64 {
        self.points[self.points.len() - 1].time
    }

    /// How far one must drive on from one place `along` it to reach another, m; negative if going
    /// back is shorter.
    pub fn ahead(&self, from: f64, to: f64) -> f64 {
        to - from - round((to - from) / self.length()) * self.length()
    }

    /// The alternative routes that it takes, numbered as in [`race_api::Segment::route`].
    pub fn routes(&self) -> &[u32] {
        &self.routes
    }

    /// The point `along` the line, m, in any lap.
    #[inline(always)]
    pub fn at(&self, along: f64) -> Point {
        let (_, pair, share) = self.indices[1].find(&self.points, |point| point.along, along);
        Line::between(pair, share)
    }

    /// The point at a lap distance, m, in any lap.
    #[inline]
    pub fn at_distance(&self, distance: f64) -> Point {
        let (_, pair, share) = self.indices[0].find(&self.points, |point| point.distance, distance);
        Line::between(pair, share)
    }

    /// Where a `position` is, given its lap distance, which tells the branches of a crossing apart.
    #[inline(always)]
    pub fn locate(&self, position: [f64; 2], distance: f64) -> Place {
        let (pair, share) = self.level_with(position, distance);
        let point = Line::between(pair, share);
        Place { point, left: point.relative(position)[1] }
    }

    /// The points before and after a position, and the share of the way between them.
    fn level_with(&self, position: [f64; 2], distance: f64) -> (&[Point; 2], f64) {
        const FURTHEST_WALK: usize = 40;
        let count = self.points().len();
        let mut index = self.indices[0].find(&self.points, |point| point.distance, distance).0;
        let mut walked = 0;
        loop {
            let pair: &[Point; 2] =
                self.points[index..].first_chunk().expect("the first point comes again");
            let (past, short) = (pair[0].relative(position)[0], -pair[1].relative(position)[0]);
            if walked == FURTHEST_WALK || !(past < 0.0 || short < 0.0) {
                let past = past.at_least(0.0);
                return (pair, past / (past + short.at_least(1e-12)));
            }
            (index, walked) =
                ((index + if past < 0.0 { count - 1 } else { 1 }) % count, walked + 1);
        }
    }

    /// The point a `share` of the way from one of a line's own to the next.
    #[inline(always)]
    fn between([from, to]: &[Point; 2], share: f64) -> Point {
        let mix = |from: f64, to: f64| from + (to - from) * share;
        let mix_speeds = |from: f64, to: f64| mix(from * from, to * to).sqrt();
        // The arc bulges from its chord, away from the centre of the turn.
        let bulge = (from.curvature + to.curvature) * (to.along - from.along) / 4.0;
        let bulge = bulge * share * (1.0 - share);
        Point {
            x: mix(from.x, to.x) + (to.y - from.y) * bulge,
            y: mix(from.y, to.y) - (to.x - from.x) * bulge,
            direction: unit([0, 1].map(|i| mix(from.direction[i], to.direction[i]))),
            curvature: mix(from.curvature, to.curvature),
            curvature_slope: from.curvature_slope,
            along: mix(from.along, to.along),
            distance: mix(from.distance, to.distance),
            offset: mix(from.offset, to.offset),
            room: [0, 1].map(|i| mix(from.room[i], to.room[i])),
            speed: mix_speeds(from.speed, to.speed),
            limit: mix_speeds(from.limit, to.limit),
            limit_slope: from.limit_slope,
            time: mix(from.time, to.time),
            ground: from.ground,
        }
    }
}

/// The room square to a line that passes through a gate at an offset and in a direction.
fn room(gate: &Gate, offset: f64, direction: [f64; 2]) -> [f64; 2] {
    let squareness = direction[0] * gate.left[1] - direction[1] * gate.left[0];
    [offset - gate.span[0], gate.span[1] - offset].map(|room| room * squareness)
}

pub(super) fn unit([x, y]: [f64; 2]) -> [f64; 2] {
    let scale = 1.0 / hypot(x, y);
    [x * scale, y * scale]
}

/// The whole part of a number from 0 to 2³², or perhaps one less if the number is whole. It takes fewer
/// instructions than `as`, which must handle every number.
#[inline(always)]
pub(crate) fn whole(number: f64) -> usize {
    const NO_FRACTION: f64 = (1u64 << 52) as f64;
    ((number - 0.5).at_least(0.0) + NO_FRACTION).to_bits() as u32 as usize
}

/// Finds a line's points in constant time by a key that rises along it.
#[derive(Clone, Debug, PartialEq)]
struct Index {
    start: f64,
    period: f64,
    /// Steps for each unit of the key.
    density: f64,
    /// The last point at or before each of some even steps of the key.
    firsts: Vec<u32>,
}

impl Index {
    fn new(points: &[Point], key: impl Fn(&Point) -> f64) -> Index {
        let count = points.len() - 1;
        let (start, period) = (key(&points[0]), key(&points[count]) - key(&points[0]));
        let first = |step: usize| {
            let value = start + period * step as f64 / count as f64;
            points[1..count].partition_point(|point| key(point) <= value) as u32
        };
        Index {
            start,
            period,
            density: count as f64 / period,
            firsts: (0..count).map(first).collect(),
        }
    }

    /// The index of the point before a value of the key, that point and the next, and the share of the
    /// way between them.
    #[inline(always)]
    fn find<'a>(
        &self,
        points: &'a [Point],
        key: impl Fn(&Point) -> f64,
        value: f64,
    ) -> (usize, &'a [Point; 2], f64) {
        let mut past = value - self.start;
        if !(0.0..self.period).contains(&past) {
            past = (past - round(past / self.period - 0.5) * self.period).at_least(0.0);
        }
        let (value, last) = (self.start + past, self.firsts.len() - 1);
        let mut index = self.firsts[whole(past * self.density).min(last)] as usize;
        loop {
            let pair: &[Point; 2] =
                points[index..].first_chunk().expect("the first point comes again");
            let [from, to] = [key(&pair[0]), key(&pair[1])];
            if index == last || to > value {
                return (index, pair, (value - from) / (to - from));
            }
            index += 1;
        }
    }
}
