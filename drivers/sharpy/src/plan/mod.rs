//! The line through the road in sight, and the speeds along it.

mod limits;

use crate::band::{self, Knot};
use crate::decide::Lane;
use crate::sight::{BEHIND, STEP, Sight, Station, edges};
use limits::MIN_VERGE_GRIP;
use race_api::Situation;
use race_api::math::hypot;
use race_kit::line::{Envelope, Ground};

/// The speed at which it could cope with whatever is out of sight, and the least that it plans, m/s.
const BLIND_SPEED: f64 = 7.0;
const SLOWEST: f64 = 4.0;
/// How far beyond its braking distance it looks, m.
const HORIZON_MARGIN: f64 = 125.0;
/// The furthest that it looks, m.
const MAX_HORIZON: f64 = 1200.0;
/// How far from its line the car may be before the next starts from the car, m.
const MAX_LINE_ERROR: f64 = 1.2;

/// The line at a station.
#[derive(Clone, Copy)]
pub struct Waypoint {
    pub position: [f64; 2],
    /// To the next, m.
    length: f64,
    /// 1/m, positive turning left.
    curvature: f64,
    ground: Ground,
    /// The highest speed, m/s.
    limit: f64,
}

/// Places on it are counted in stations, as by [`Sight::place`].
pub struct Plan {
    /// What the car can do now, and on new tyres.
    pub envelope: Envelope,
    on_new_tyres: Envelope,
    /// From the car's centre to the edge of what it may drive on, m.
    clearance: f64,
    knots: Vec<Knot>,
    pub waypoints: Vec<Waypoint>,
    /// How hard the car can slow, m/s²: if it went straight, and on the line.
    pub braking: [f64; 2],
    /// A sideways acceleration that it holds at any speed on a level road, m/s².
    sure_grip: f64,
}

impl Plan {
    /// For a car whose body keeps `margin` metres from the edges.
    pub fn new(envelope: Envelope, margin: f64) -> Plan {
        let [length, width] = envelope.size();
        let clearance = width / 2.0 + 0.12 * length + margin;
        let speed = envelope.corner_speed(&Ground::FLAT, 0.1);
        let sure_grip = 0.85 * 0.1 * speed * speed;
        Plan {
            on_new_tyres: envelope.clone(),
            envelope,
            clearance,
            knots: Vec::new(),
            waypoints: Vec::new(),
            braking: [1.0; 2],
            sure_grip,
        }
    }

    /// How far ahead a turn can matter: the distance that it takes to stop, and a bit more, m.
    pub fn horizon(&self, now: &Situation) -> f64 {
        let slippery = self.waypoints.iter().map(|point| point.ground.friction).fold(1.0, f64::min);
        let ground = Ground { friction: slippery, ..Ground::FLAT };
        let braking = self.envelope.braking(&ground, 0.6 * now.speed, 0.0).max(1.0);
        (0.6 * now.speed * now.speed / braking + HORIZON_MARGIN).min(MAX_HORIZON)
    }

    /// Whether the car is on the line, and the line in a lane.
    pub fn suits(&self, now: &Situation, sight: &Sight, lane: Lane) -> bool {
        let (first, last) = (sight.place(0.0) as usize + 1, sight.place(lane.reach) as usize);
        let within = |knot: &Knot| (lane.limits[0]..=lane.limits[1]).contains(&knot.offset);
        self.is_near(now, sight) && self.knots.iter().take(last + 1).skip(first).all(within)
    }

    fn is_near(&self, now: &Situation, sight: &Sight) -> bool {
        (self.offset_at(sight.place(0.0)) - now.offset).abs() <= MAX_LINE_ERROR
    }

    /// Carries the line on over a new survey, in which `passed` stations were dropped.
    pub fn update(
        &mut self,
        now: &Situation,
        sight: &mut Sight,
        passed: Option<usize>,
        lane: Lane,
    ) {
        let grip_left = self.on_new_tyres.grip_left(now);
        self.envelope = self.on_new_tyres.with_grip(grip_left);
        self.carry_over(now, sight, passed);
        self.keep_to_road(now, sight);
        self.avoid_blocks(now, sight);
        self.keep_to_lane(now, &sight.stations, lane);
        band::relax(&mut self.knots, BEHIND + 1);
        self.trace(&sight.stations);
        self.learn_bends();
        self.find_speeds(sight.seen, grip_left);
    }

    fn carry_over(&mut self, now: &Situation, sight: &Sight, passed: Option<usize>) {
        let passed = passed.filter(|passed| passed + BEHIND < self.knots.len());
        self.knots.drain(..passed.unwrap_or(self.knots.len()));
        let mut last = self.knots.last().copied().unwrap_or_default();
        last.excess = 0.0;
        self.knots.resize(sight.stations.len(), last);
        if passed.is_none() || !self.is_near(now, sight) {
            let slope = (now.lateral_speed / now.forward_speed.max(1.0)).clamp(-0.5, 0.5);
            for (knot, station) in self.knots.iter_mut().zip(&sight.stations).take(BEHIND + 1) {
                knot.offset = now.offset + slope * station.road.ahead;
            }
        }
    }

    fn trace(&mut self, stations: &[Station]) {
        self.waypoints.clear();
        let flat = self.envelope.is_point_mass();
        for (index, (knot, station)) in self.knots.iter().zip(stations).enumerate() {
            let (road, next) = (&station.road, &stations[(stations.len() - 1).min(index + 1)].road);
            let side = usize::from(knot.offset < 0.0);
            let on_verge = knot.offset.abs() > [road.to_left, road.to_right][side] - MAX_LINE_ERROR;
            let verge = if on_verge { road.verge_friction[side] } else { road.friction };
            let friction =
                road.friction.min(next.friction).min(verge.max(MIN_VERGE_GRIP * road.friction));
            let slope = ((next.z - road.z) / STEP).clamp(-0.3, 0.3);
            let banking = road.banking * (1.0 - road.banking * road.banking / 6.0);
            let level = Ground { friction, ..Ground::FLAT };
            let crest = self.envelope.crest(|ahead| edges(stations, index as f64 + ahead / STEP));
            let ground = if flat { level } else { Ground { slope, banking, crest, ..level } };
            let position = station.point(knot.offset);
            self.waypoints.push(Waypoint {
                position,
                length: STEP,
                curvature: 0.0,
                ground,
                limit: 0.0,
            });
        }
        let mut before = [0.0; 2];
        for index in 0..self.waypoints.len() - 1 {
            let [from, to] = [index, index + 1].map(|i| self.waypoints[i].position);
            let chord = [to[0] - from[0], to[1] - from[1]];
            let length = hypot(chord[0], chord[1]).max(0.1);
            let span = hypot(chord[0] + before[0], chord[1] + before[1]).max(0.1);
            let sides = self.waypoints[index.max(1) - 1].length * length * span;
            self.waypoints[index].curvature =
                2.0 * (before[0] * chord[1] - before[1] * chord[0]) / sides;
            (self.waypoints[index].length, before) = (length, chord);
        }
    }

    /// Far from the centre line the rod's linear law is inexact, most of all where a turn begins. Each plan
    /// takes half of the error into the next, which smooths the line.
    fn learn_bends(&mut self) {
        for index in 1..self.knots.len() - 1 {
            let [before, here] = [&self.waypoints[index - 1], &self.waypoints[index]];
            let real = STEP * here.curvature * (before.length + here.length) / 2.0;
            let [back, own, on] = [index - 1, index, index + 1].map(|i| self.knots[i].offset);
            let knot = &mut self.knots[index];
            knot.excess += (real - (knot.bend + back - 2.0 * own + on)) / 2.0;
        }
    }

    /// Works back from the last of the `seen` points: each turn's radius and friction give a speed, and before
    /// it the car brakes with the grip that the traction circle leaves.
    fn find_speeds(&mut self, seen: usize, grip_left: f64) {
        let mut speed = BLIND_SPEED;
        let (points, blind) = self.waypoints.split_at_mut(seen - 1);
        blind.iter_mut().for_each(|point| point.limit = speed);
        for group in points.rchunks_mut(4) {
            // Speeds in bends are slow to work out, so they are found four at a time, and only if needed.
            let mut corners = None;
            for index in (0..group.len()).rev() {
                let Waypoint { ground, curvature, length, .. } = group[index];
                let braking = self.envelope.braking(&ground, speed, curvature).max(0.0);
                speed = (speed * speed + 2.0 * braking * length).sqrt();
                let sure =
                    self.sure_grip * (grip_left * ground.friction - 3.0 * ground.banking.abs());
                if speed * speed * curvature.abs() > sure || ground.crest > 0.0 {
                    let places = [0, 1, 2, 3].map(|i| &group[index.min(i)]);
                    let places = places.map(|point| (&point.ground, point.curvature));
                    let corners =
                        corners.get_or_insert_with(|| self.envelope.corner_speeds(places));
                    speed = speed.min(corners[index]);
                }
                speed = speed.max(SLOWEST);
                group[index].limit = speed;
            }
        }
    }

    /// The station before a place, and the share of the way to the next.
    fn split(&self, place: f64) -> (usize, f64) {
        let index = (place as usize).min(self.knots.len() - 2);
        (index, (place - index as f64).clamp(0.0, 1.0))
    }

    pub fn offset_at(&self, place: f64) -> f64 {
        let (index, share) = self.split(place);
        self.knots[index].offset * (1.0 - share) + self.knots[index + 1].offset * share
    }

    pub fn ground_at(&self, place: f64) -> &Ground {
        &self.waypoints[self.split(place).0].ground
    }

    /// The highest speed at a place, m/s, and the acceleration that keeps to it, m/s².
    pub fn limit_at(&self, place: f64) -> (f64, f64) {
        let (index, share) = self.split(place);
        let [from, to] =
            [index, index + 1].map(|i| self.waypoints[i].limit * self.waypoints[i].limit);
        ((from + (to - from) * share).sqrt(), (to - from) / (2.0 * self.waypoints[index].length))
    }

    /// Brings `braking` up to date for a place and a speed.
    pub fn update_braking(&mut self, place: f64, speed: f64) {
        let point = &self.waypoints[self.split(place).0];
        self.braking = [0.0, point.curvature]
            .map(|bend| self.envelope.braking(&point.ground, speed, bend).max(0.5));
    }

    /// The point of the line that is `distance` metres along it from a place.
    pub fn point_beyond(&self, place: f64, distance: f64) -> [f64; 2] {
        let (mut index, share) = self.split(place);
        let mut left = distance + share * self.waypoints[index].length;
        while left > self.waypoints[index].length && index + 2 < self.waypoints.len() {
            left -= self.waypoints[index].length;
            index += 1;
        }
        let [from, to] = [&self.waypoints[index], &self.waypoints[index + 1]];
        let (share, [x, y]) = (left / from.length, from.position);
        let chord = [to.position[0] - x, to.position[1] - y];
        // The arc bulges from its chord, away from the centre of the turn.
        let bulge = (from.curvature + to.curvature) * from.length / 4.0 * share * (1.0 - share);
        [x + chord[0] * share + chord[1] * bulge, y + chord[1] * share - chord[0] * bulge]
    }
}
