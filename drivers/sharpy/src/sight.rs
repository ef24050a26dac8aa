//! The road ahead as a row of stations, from the track or from what the host reveals of it.

use race_api::math::{round, sin_cos, wrap_angle};
use race_api::{Car, RoadPoint, Situation, Track, View};
use race_kit::craft::{Blocks, Traffic};

/// From one station to the next along the centre line, m.
pub const STEP: f64 = 5.0;
/// The stations behind the car.
pub const BEHIND: usize = 2;
/// The least change of direction that counts as a turn, rad.
const TURN: f64 = 0.25;
/// The least road that a line can be laid along, m. What is out of sight of it is taken to go on
/// turning as it last did.
const LEAST_ROAD: f64 = 45.0;

/// A place on the centre line. Stations stay where they are as the car passes them.
#[derive(Clone, Copy, Default)]
pub struct Station {
    /// The road there. Its `curvature` and `blocked` are not filled in.
    pub road: RoadPoint,
    /// The unit vector across the road, to the left.
    pub left: [f64; 2],
    /// How far the road turns from the station before, rad.
    pub turn: f64,
}

impl Station {
    /// The point `offset` metres to the left.
    pub fn point(&self, offset: f64) -> [f64; 2] {
        [self.road.x + self.left[0] * offset, self.road.y + self.left[1] * offset]
    }
}

pub struct Sight {
    /// It has no segments when visibility is limited.
    track: Track,
    pub stations: Vec<Station>,
    /// How many of them are in sight or behind.
    pub seen: usize,
    /// The first of them that the latest survey read.
    pub fresh: usize,
    /// The route that the car was on then.
    route: u32,
    pub blocks: Blocks,
    /// How far the car is beyond the first station, m.
    travelled: f64,
    last_distance: f64,
}

impl Sight {
    pub fn new(track: Track, car: &Car) -> Sight {
        let blocks = Blocks::new(&track, car);
        Sight {
            track,
            stations: Vec::new(),
            seen: 0,
            fresh: 0,
            route: 0,
            blocks,
            travelled: 0.0,
            last_distance: 0.0,
        }
    }

    /// Keeps up with the car. Call it before each use.
    pub fn advance(&mut self, now: &Situation) {
        let gone = now.distance - std::mem::replace(&mut self.last_distance, now.distance);
        self.travelled += gone - round(gone / self.track.length) * self.track.length;
    }

    /// The place `ahead` metres from the car, counted in stations from the first.
    pub fn place(&self, ahead: f64) -> f64 {
        (self.travelled + ahead) / STEP
    }

    /// Surveys `reach` metres of road, or as much as is in sight. Gives the number of stations that
    /// were dropped behind, or `None` if the car is not where the old ones were.
    pub fn survey(&mut self, view: &View, reach: f64, traffic: &Traffic) -> Option<usize> {
        let passed = self.place(0.0).floor() - (BEHIND - 1) as f64;
        let kept = passed >= 0.0 && passed as usize + BEHIND < self.stations.len();
        self.travelled -= passed * STEP;
        self.stations.drain(..if kept { passed as usize } else { self.stations.len() });
        // On the main route of a known track, what was read before is still true.
        let route = self.track.segments.get(view.segment as usize).map(|segment| segment.route);
        if route != Some(0) || self.route != 0 {
            self.stations.truncate(BEHIND);
        }
        (self.fresh, self.route) = (self.stations.len(), route.unwrap_or(0));

        let reach = view.road().last().map_or(reach, |end| reach.min(end.ahead));
        let seen = (self.place(reach) as usize + 1).max(BEHIND + 2);
        let count = seen.max(self.place(LEAST_ROAD) as usize + 1);
        let mut walk = (view.segment as usize, view.to_end);
        let mut read = |ahead: f64| match self.track.segments.is_empty() {
            true => revealed(view, ahead),
            false => surveyed(&self.track, &mut walk, ahead),
        };
        let here = read(0.0);
        for index in self.stations.len()..count {
            let road = read(index as f64 * STEP - self.travelled);
            self.stations.push(Station { road, ..Station::default() });
        }
        self.seen = if view.road().len() == 0 { self.stations.len() } else { seen };
        self.lay_out(view, here.heading);
        self.find_blocks(view, reach, traffic);
        kept.then_some(passed as usize)
    }

    /// Finds the stations' positions from their headings, starting at the car. Unlike the track's own,
    /// they have no jump where the end of a lap misses its start.
    fn lay_out(&mut self, now: &Situation, heading: f64) {
        let mut before = self.stations[self.fresh.max(1) - 1].road;
        for station in &mut self.stations[self.fresh..] {
            station.turn = wrap_angle(station.road.heading - before.heading);
            let (sin, cos) = sin_cos(station.road.heading);
            // The chord from the station before points half-way round the turn.
            let (half, square) = (station.turn / 2.0, station.turn * station.turn);
            let [along, across] =
                [STEP * (1.0 - square / 6.0), STEP * half * (1.0 - square / 12.0)];
            station.left = [-sin, cos];
            station.road.x = before.x + along * cos + across * sin;
            station.road.y = before.y + along * sin - across * cos;

            before = station.road;
        }
        let (next, ahead) = (self.stations[BEHIND].road, BEHIND as f64 * STEP - self.travelled);
        let (sin, cos) = sin_cos(heading);
        let (chord_sin, chord_cos) = sin_cos(heading + wrap_angle(next.heading - heading) / 2.0);
        let x = now.x + now.offset * sin + ahead * chord_cos - next.x;
        let y = now.y - now.offset * cos + ahead * chord_sin - next.y;
        for (index, station) in self.stations.iter_mut().enumerate() {
            station.road.ahead = index as f64 * STEP - self.travelled;
            (station.road.x, station.road.y) = (station.road.x + x, station.road.y + y);
        }
    }

    fn find_blocks(&mut self, view: &View, reach: f64, traffic: &Traffic) {
        self.blocks.look(view, reach, &[self.route]);
        for (point, next) in view.road().zip(view.road().skip(1)) {
            let ([right, left], along) = (point.blocked, [point.ahead, next.ahead]);
            if point.opening != [0.0; 2] {
                self.blocks.add(along, [right, point.opening[0]]);
                self.blocks.add(along, [point.opening[1], left]);
            } else if point.blocked != [0.0; 2] {
                self.blocks.add(along, point.blocked);
            }
        }
        for other in traffic.neighbours().iter().filter(|other| other.is_slow(view)) {
            self.blocks.add_car(view, other);
        }
    }

    /// The way that the present or the next turn goes: 1 left, -1 right, 0 if none is in sight.
    pub fn coming_turn(&self) -> f64 {
        let mut turned = 0.0;
        let mut ahead = self.stations.iter().skip(self.place(STEP) as usize).map(|station| {
            turned += station.turn;
            turned
        });
        ahead.find(|turned: &f64| turned.abs() > TURN).map_or(0.0, f64::signum)
    }
}

/// The heights of the road's edges, m, at a place that is counted in stations. Beyond the first and the
/// last the road keeps its slope.
pub fn edges(stations: &[Station], place: f64) -> [f64; 2] {
    let index = (place as usize).min(stations.len() - 2);
    let [from, to] = [index, index + 1].map(|index| {
        let road = &stations[index].road;
        [road.to_left, -road.to_right].map(|offset| road.z + offset * road.banking)
    });
    [0, 1].map(|edge| from[edge] + (to[edge] - from[edge]) * (place - index as f64))
}

/// The road `ahead` of the car on the track. `walk` is a segment and the distance to its end, and
/// moves on to the one that holds the point.
fn surveyed(track: &Track, (index, end): &mut (usize, f64), ahead: f64) -> RoadPoint {
    while ahead > *end {
        *index = track.segments[*index].next as usize;
        *end += track.segments[*index].length;
    }
    let segment = &track.segments[*index];
    let along = segment.length - (*end - ahead);
    let share = (along / segment.length).clamp(0.0, 1.0);
    let here = |[start, end]: [f64; 2]| start + (end - start) * share;
    RoadPoint {
        z: here(segment.height),
        heading: segment.heading + segment.curvature * along,
        banking: here(segment.banking),
        friction: segment.friction,
        to_left: here(segment.left.width),
        to_right: here(segment.right.width),
        verge: [here(segment.left.verge), here(segment.right.verge)],
        verge_friction: [segment.left.verge_friction, segment.right.verge_friction],
        ..RoadPoint::default()
    }
}

/// The road `ahead` of the car, between the points that the host reveals.
fn revealed(view: &View, ahead: f64) -> RoadPoint {
    let road = view.road();
    let point = |index: usize| road.get(index).copied().unwrap_or_default();
    let place = ahead / point(1).ahead.max(0.01);
    let index = (place as usize).min(road.len().saturating_sub(2));
    let (from, to, share) = (point(index), point(index + 1), place - index as f64);
    let mix = |from: f64, to: f64| from + (to - from) * share.clamp(0.0, 1.0);
    // A long view has its points far apart, but the nearest segments are known exactly.
    let heading = match turn_within(view, ahead) {
        Some(turn) => point(0).heading + turn,
        None => from.heading + wrap_angle(to.heading - from.heading) * share,
    };
    RoadPoint {
        heading,
        z: mix(from.z, to.z),
        banking: mix(from.banking, to.banking),
        friction: from.friction.min(to.friction),
        to_left: mix(from.to_left, to.to_left),
        to_right: mix(from.to_right, to.to_right),
        verge: [0, 1].map(|side| from.verge[side].min(to.verge[side])),
        ..from
    }
}

/// How far the road turns in the next `distance` metres, rad, if the situation's segments tell.
fn turn_within(now: &Situation, mut distance: f64) -> Option<f64> {
    let mut turn = 0.0;
    for (index, stretch) in now.ahead.iter().enumerate() {
        let length = if index == 0 { now.to_end } else { stretch.length };
        if distance <= length {
            return Some(turn + distance * stretch.curvature);
        }
        (turn, distance) = (turn + length * stretch.curvature, distance - length);
    }
    None
}
