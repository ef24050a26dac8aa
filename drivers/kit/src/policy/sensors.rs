//! What a policy sees, scaled to about ±1.

use super::ranges::Rays;
use super::road::{MARKS, Quantity, Road};
use super::{Interface, RangeFinders};
use race_api::abi::{MAX_NEARBY, RANGE_FINDERS, RANGE_LIMIT, RIVAL_RUNNING, WHEELS};
use race_api::math::{sin_cos, wrap_angle};
use race_api::{Car, Edges, Rival, Situation, Track, View};
use std::ops::Range;

/// The radius that shows as a curvature of 1, m.
const UNIT_RADIUS: f64 = 50.0;
/// How far behind a car is seen, m of lap distance.
const REAR_VIEW: f64 = 100.0;

const SITUATION: [&str; 10] = [
    "forward_speed",
    "lateral_speed",
    "angle",
    "alpha",
    "to_left",
    "to_right",
    "forward_acceleration",
    "lateral_acceleration",
    "fuel",
    "damage",
];
const DASHBOARD: [&str; 5] = ["yaw_rate", "rpm", "gear", "front_wheel_spin", "rear_wheel_spin"];
const OTHER_CAR: [&str; 5] = ["present", "ahead", "left", "ahead_speed", "left_speed"];
/// Each with the factor that scales it.
const TERRAIN: [(&str, Quantity, f64); 3] = [
    ("slope", Quantity::Slope, 10.0),
    ("banking", Quantity::Banking, 10.0),
    ("friction", Quantity::Friction, 1.0),
];
const WHEEL_NAMES: [&str; WHEELS] = ["front_right", "front_left", "rear_right", "rear_left"];
const PITS: [&str; 4] = ["to_pit_entry", "pit_side", "in_pits", "laps_to_go"];

/// What does not change during a race.
#[derive(Clone, Copy)]
pub struct Scene<'a> {
    /// The car's constants.
    pub car: &'a Car,
    /// The track. Under limited visibility it needs no segments.
    pub track: &'a Track,
    /// The edges of its segments. Only range finders need them.
    pub edges: Option<&'a Edges>,
    /// The car's index in the view's field.
    pub index: usize,
}

impl Scene<'_> {
    /// The shorter way round the lap from one lap distance to another, m; negative backwards.
    pub(super) fn gap(&self, from: f64, to: f64) -> f64 {
        let (gap, lap) = (to - from, self.track.length);
        match gap.abs() > lap / 2.0 {
            true => gap - lap.copysign(gap),
            false => gap,
        }
    }

    /// The other cars that are on the track.
    pub(super) fn rivals<'v>(&self, view: &View<'v>) -> impl Iterator<Item = &'v Rival> + use<'v> {
        let own = self.index;
        let others = view.field().enumerate().filter(move |(index, _)| *index != own);
        others.map(|(_, car)| car).filter(|car| car.state == RIVAL_RUNNING)
    }
}

/// Makes the observations of an [`Interface`].
#[derive(Clone, Debug)]
pub struct Sensors {
    interface: Interface,
    /// Of the range finders, as unit vectors from the nose.
    directions: Vec<[f64; 2]>,
    width: usize,
}

impl Sensors {
    /// No value of an observation goes beyond this either way.
    pub const LIMIT: f32 = 10.0;

    /// The sensors of an interface that has passed its [`check`](Interface::check).
    pub fn new(interface: &Interface) -> Sensors {
        let angles = match &interface.range_finders {
            RangeFinders::None => Vec::new(),
            RangeFinders::Edges => {
                (0..RANGE_FINDERS).map(|ray| (10.0 * ray as f64 - 90.0).to_radians()).collect()
            }
            RangeFinders::Angles(angles) => angles.clone(),
        };
        let directions = angles.into_iter().map(sin_cos).map(|(sin, cos)| [cos, sin]).collect();
        let sensors = Sensors { interface: interface.clone(), directions, width: 0 };
        Sensors { width: sensors.names().len(), ..sensors }
    }

    /// The number of values in an observation.
    #[inline]
    pub fn width(&self) -> usize {
        self.width
    }

    /// Where the range finders' readings are in an observation.
    pub fn range_columns(&self) -> Range<usize> {
        let dashboard = if self.interface.engine { DASHBOARD.len() } else { 0 };
        let first = SITUATION.len() + MARKS.len() + dashboard;
        first..first + self.directions.len()
    }

    /// The name of each value of an observation.
    pub fn names(&self) -> Vec<String> {
        let Interface { engine, nearby, behind, terrain, wheels, boost, pit_stops, .. } =
            self.interface;
        let ahead = |name: &str| MARKS.map(|mark| format!("{name}_{mark}"));
        let cars = |place: &'static str, count: usize| {
            (0..count).flat_map(move |car| OTHER_CAR.map(|name| format!("{place}_{car}_{name}")))
        };
        let mut names = SITUATION.map(String::from).to_vec();
        names.extend(ahead("curvature"));
        if engine {
            names.extend(DASHBOARD.map(String::from));
        }
        names.extend((0..self.directions.len()).map(|index| format!("range_{index}")));
        names.extend(cars("nearby", nearby).chain(cars("behind", behind)));
        if terrain {
            names.extend(TERRAIN.into_iter().flat_map(|(name, ..)| ahead(name)));
        }
        if wheels {
            let each = |name| WHEEL_NAMES.map(|wheel| format!("{wheel}_{name}"));
            names.extend(["spin", "load", "wear"].into_iter().flat_map(each));
            names.extend(["roll", "pitch"].map(String::from));
        }
        names.extend(boost.then(|| "boost".into()));
        if pit_stops {
            names.extend(PITS.map(String::from));
        }
        names
    }

    /// Fills `row` in the order of the [`names`](Sensors::names).
    ///
    /// # Panics
    /// If the row is too short, or the scene lacks what the interface needs.
    pub fn observe(&self, scene: &Scene, view: &View, row: &mut [f32]) {
        // The usual case is compiled apart, with no limit of sight to test for.
        match self.interface.sight {
            None => self.observe_on(&Road::Track(scene.track, f64::INFINITY), scene, view, row),
            Some(sight) => self.observe_on_sight(sight, scene, view, row),
        }
    }

    #[inline(never)]
    fn observe_on_sight(&self, sight: f64, scene: &Scene, view: &View, row: &mut [f32]) {
        let road = match view.road().len() {
            0 => Road::Track(scene.track, sight),
            _ => Road::Points(view.road(), sight),
        };
        self.observe_on(&road, scene, view, row);
    }

    #[inline(always)]
    fn observe_on(&self, road: &Road, scene: &Scene, view: &View, row: &mut [f32]) {
        let Interface { engine, nearby, behind, terrain, wheels, boost, pit_stops, .. } =
            self.interface;
        let (heading, curvature) =
            (road.heading(view), road.means(Quantity::Curvature, UNIT_RADIUS, view));
        let mut rest = put(put(row, situation(scene.car, heading, view)), curvature);
        if engine {
            rest = put(rest, dashboard(scene.car, view));
        }
        if !self.directions.is_empty() {
            rest = self.put_ranges(rest, road, scene, view);
        }
        if nearby > 0 {
            let seen = view.nearby().map(|it| [it.ahead, it.left, it.ahead_speed, it.left_speed]);
            rest = put_cars(rest, nearby, seen);
        }
        if behind > 0 {
            rest = put_cars_behind(rest, behind, scene, view);
        }
        if terrain || wheels || boost || pit_stops {
            self.put_extras(rest, road, scene, view);
        }
    }

    #[inline(never)]
    fn put_extras(&self, mut rest: &mut [f32], road: &Road, scene: &Scene, view: &View) {
        let Interface { terrain, wheels, boost, pit_stops, .. } = self.interface;
        if terrain {
            for (_, quantity, gain) in TERRAIN {
                rest = put(rest, road.means(quantity, gain, view));
            }
        }
        if wheels {
            let weight = (scene.car.mass + view.fuel) * scene.car.gravity;
            rest = put(rest, view.wheel_speeds.map(|tread| (tread - view.speed) / 10.0));
            rest = put(rest, view.wheel_loads.map(|load| load / weight));
            rest = put(put(rest, view.tyre_wear), [10.0 * view.roll, 10.0 * view.pitch]);
        }
        if boost {
            rest = put(rest, [view.boost / 4.0]);
        }
        if pit_stops {
            put(rest, pits(scene.track, view));
        }
    }

    #[inline(never)]
    fn put_ranges<'r>(
        &self,
        row: &'r mut [f32],
        road: &Road,
        scene: &Scene,
        view: &View,
    ) -> &'r mut [f32] {
        let (start, rest) = row.split_at_mut(self.directions.len());
        let sees_solids = self.interface.range_finders != RangeFinders::Edges;
        // A driver gets the host's readings only from its second tick.
        if !sees_solids && view.ranges().len() == RANGE_FINDERS {
            let mut readings = view.ranges();
            let next = |_| readings.next().map_or(0.0, |range| range / RANGE_LIMIT);
            put::<RANGE_FINDERS>(start, std::array::from_fn(next));
            return rest;
        }
        let mut rays = Rays::to_edges(&self.directions, road, scene, view);
        if sees_solids {
            rays.stop_at_solids(road, scene, view);
        }
        let readings = start.iter_mut().zip(rays.ranges);
        readings.for_each(|(value, range)| *value = limited(range / RANGE_LIMIT));
        rest
    }
}

#[inline(always)]
fn situation(car: &Car, road_heading: f64, now: &Situation) -> [f64; SITUATION.len()] {
    [
        now.forward_speed / 50.0,
        now.lateral_speed / 10.0,
        wrap_angle(now.heading + now.alpha - road_heading),
        now.alpha,
        now.to_left / 10.0,
        now.to_right / 10.0,
        now.forward_acceleration / 10.0,
        now.lateral_acceleration / 10.0,
        now.fuel / car.tank,
        now.damage / car.max_damage,
    ]
}

fn dashboard(car: &Car, now: &Situation) -> [f64; DASHBOARD.len()] {
    let [front, rear] = now.wheel_speed.map(|tread| (tread - now.speed) / 10.0);
    let gear = f64::from(now.gear) / f64::from(car.gear_count);
    [now.yaw_rate, now.rpm / car.max_rpm, gear, front, rear]
}

fn pits(track: &Track, now: &Situation) -> [f64; PITS.len()] {
    let [to_entry, side] =
        track.pits.map_or([0.0; 2], |pits| [track.ahead(now.distance, pits.entry), pits.side]);
    [to_entry / 1000.0, side, f64::from(now.pit_phase != 0), f64::from(now.laps_to_go) / 10.0]
}

/// Writes the nearest cars behind, nearest first. Each is given as the host gives a nearby one: its
/// place and its velocity relative to the car's, along its path and to the left.
#[inline(never)]
fn put_cars_behind<'r>(
    row: &'r mut [f32],
    wanted: usize,
    scene: &Scene,
    view: &View,
) -> &'r mut [f32] {
    let (mut nearest, mut count) = ([[0.0; 4]; MAX_NEARBY], 0);
    let squared_distance = |car: &[f64; 4]| car[0] * car[0] + car[1] * car[1];
    let mut travel = None;
    for car in scene.rivals(view) {
        let is_hidden = car.in_pit_lane != 0 && car.rejoining == 0;
        if is_hidden || !(-REAR_VIEW..0.0).contains(&scene.gap(view.distance, car.distance)) {
            continue;
        }
        let (sin, cos) = *travel.get_or_insert_with(|| match view.speed > 1.0 {
            true => (view.vy / view.speed, view.vx / view.speed),
            false => sin_cos(view.heading),
        });
        let [x, y, vx, vy] = [car.x - view.x, car.y - view.y, car.vx - view.vx, car.vy - view.vy];
        let seen = [x * cos + y * sin, y * cos - x * sin, vx * cos + vy * sin, vy * cos - vx * sin];
        let is_nearer = |other: &&[f64; 4]| squared_distance(other) <= squared_distance(&seen);
        let place = nearest[..count].iter().take_while(is_nearer).count();
        if place < MAX_NEARBY {
            count = MAX_NEARBY.min(count + 1);
            (place + 1..count).rev().for_each(|later| nearest[later] = nearest[later - 1]);
            nearest[place] = seen;
        }
    }
    put_cars(row, wanted, nearest[..count].iter().copied())
}

/// Writes `count` cars at the start of a row, with zeros for any that are missing, and returns the
/// rest of it.
#[inline(always)]
fn put_cars(row: &mut [f32], count: usize, cars: impl Iterator<Item = [f64; 4]>) -> &mut [f32] {
    let (start, rest) = row.split_at_mut(count * OTHER_CAR.len());
    start.fill(0.0);
    for (place, [ahead, left, ahead_speed, left_speed]) in
        start.chunks_exact_mut(OTHER_CAR.len()).zip(cars)
    {
        place[0] = 1.0;
        put(&mut place[1..], [ahead / 50.0, left / 10.0, ahead_speed / 10.0, left_speed / 10.0]);
    }
    rest
}

/// Writes values at the start of a row, and returns the rest of it.
#[inline(always)]
fn put<const N: usize>(row: &mut [f32], values: [f64; N]) -> &mut [f32] {
    let (start, rest) = row.split_at_mut(N);
    for index in 0..N {
        start[index] = limited(values[index]);
    }
    rest
}

#[inline(always)]
fn limited(value: f64) -> f32 {
    (value as f32).clamp(-Sensors::LIMIT, Sensors::LIMIT)
}
