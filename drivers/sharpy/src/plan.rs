//! The line through the road in sight, and the speeds along it.

use crate::band::{self, Knot};
use crate::decide::Lane;
use crate::sight::{BEHIND, STEP, Sight, Station};
use race_api::Situation;
use race_api::math::hypot;
use race_kit::line::{Envelope, Ground};

/// The speed at which it could cope with whatever is out of sight, and the least that it plans, m/s.
const BLIND_SPEED: f64 = 7.0;
const SLOWEST: f64 = 4.0;
/// How far beyond its braking distance it looks, and the furthest, m.
const LOOKOUT: [f64; 2] = [90.0, 1200.0];
/// How far from its line the car may be before the next starts from the car, m.
const ASTRAY: f64 = 1.2;
/// The limits on changing its offset for another car: m/s², and m/s.
const SWERVE: [f64; 2] = [2.5, 3.5];
/// The slope at which it comes back from beyond an edge.
const REJOINING: f64 = 0.1;
/// A verge is used if it has this share of the road's grip, and for at most this width, m.
const GOOD_VERGE: (f64, f64) = (0.9, 2.0);
/// The share of a turn's radius by which the line may cut inside it.
const DEEPEST_CUT: f64 = 0.5;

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
    pub envelope: Envelope,
    /// From the car's centre to the edge of what it may drive on, m.
    clearance: f64,
    knots: Vec<Knot>,
    pub waypoints: Vec<Waypoint>,
}

impl Plan {
    /// For a car whose body keeps `margin` metres from the edges.
    pub fn new(envelope: Envelope, margin: f64) -> Plan {
        let [length, width] = envelope.size();
        let clearance = width / 2.0 + 0.12 * length + margin;
        Plan { envelope, clearance, knots: Vec::new(), waypoints: Vec::new() }
    }

    /// How far ahead a turn can matter: the distance that it takes to stop, and a bit more, m.
    pub fn horizon(&self, now: &Situation) -> f64 {
        let slippery = self.waypoints.iter().map(|point| point.ground.friction).fold(1.0, f64::min);
        let ground = Ground { friction: slippery, ..Ground::FLAT };
        let braking = self.envelope.braking(&ground, 0.6 * now.speed, 0.0).max(1.0);
        (0.6 * now.speed * now.speed / braking + LOOKOUT[0]).min(LOOKOUT[1])
    }

    /// Carries the line on over a new survey, in which `passed` stations were dropped.
    pub fn update(
        &mut self,
        now: &Situation,
        sight: &mut Sight,
        passed: Option<usize>,
        lane: Lane,
    ) {
        self.carry_over(now, sight, passed);
        self.keep_to_road(now, &sight.stations);
        self.avoid_blocks(sight);
        self.keep_to_lane(now, &sight.stations, lane);
        band::relax(&mut self.knots, BEHIND + 1);
        self.trace(&sight.stations);
        self.find_speeds();
    }

    fn carry_over(&mut self, now: &Situation, sight: &Sight, passed: Option<usize>) {
        let passed = passed.filter(|passed| passed + BEHIND < self.knots.len());
        self.knots.drain(..passed.unwrap_or(self.knots.len()));
        self.knots.resize(sight.stations.len(), self.knots.last().copied().unwrap_or_default());
        if passed.is_none() || (self.offset_at(sight.place(0.0)) - now.offset).abs() > ASTRAY {
            let slope = (now.lateral_speed / now.forward_speed.max(1.0)).clamp(-0.5, 0.5);
            for (knot, station) in self.knots.iter_mut().zip(&sight.stations).take(BEHIND + 1) {
                knot.offset = now.offset + slope * station.road.ahead;
            }
        }
    }

    fn keep_to_road(&mut self, now: &Situation, stations: &[Station]) {
        for (index, (knot, station)) in self.knots.iter_mut().zip(stations).enumerate() {
            let next_turn = stations.get(index + 1).map_or(0.0, |next| next.turn);
            knot.bend = STEP * (station.turn + next_turn) / 2.0;
            let road = &station.road;
            let reach = |side: usize, sign: f64| {
                let good = road.verge_friction[side] >= GOOD_VERGE.0 * road.friction;
                let verge = if good { road.verge[side].min(GOOD_VERGE.1) } else { 0.0 };
                let room = ([road.to_left, road.to_right][side] + verge - self.clearance).max(0.0);
                let inward = (sign * station.turn).max(sign * next_turn).max(1e-9);
                let rejoining = sign * now.offset - REJOINING * (road.ahead - STEP);
                room.min(DEEPEST_CUT * STEP / inward).max(rejoining)
            };
            knot.limits = [-reach(1, -1.0), reach(0, 1.0)];
        }
    }

    fn avoid_blocks(&mut self, sight: &mut Sight) {
        let (start, last) = (sight.place(0.0), self.knots.len() - 1);
        let index = |ahead: f64| ((start + ahead / STEP) as usize).min(last);
        let knot = |ahead: f64| &self.knots[index(ahead)];
        for block in sight.blocks.thread(|at| knot(at).limits, |at| knot(at).offset) {
            // The line runs straight from knot to knot, so those on either side count too.
            let [right, left] = block.gap;
            let spare = ((left - right) / 2.0).min(0.5);
            for knot in &mut self.knots[index(block.along[0])..=index(block.along[1] + STEP)] {
                let [least, most] = knot.limits;
                knot.limits = match left + right > block.across[0] + block.across[1] {
                    true => [least.max(right + spare), most.max(right + spare)],
                    false => [least.min(left - spare), most.min(left - spare)],
                };
            }
        }
    }

    /// Narrows the limits to a lane, but no faster than the car may change its offset.
    fn keep_to_lane(&mut self, now: &Situation, stations: &[Station], lane: Lane) {
        let near = stations.iter().take_while(|station| station.road.ahead < lane.reach);
        for (knot, station) in self.knots.iter_mut().zip(near) {
            let time = station.road.ahead.max(0.0) / now.speed.max(SLOWEST);
            let furthest = |side: f64| now.offset + side * swerve(side * now.lateral_speed, time);
            let limits = [lane.limits[0].min(furthest(1.0)), lane.limits[1].max(furthest(-1.0))];
            knot.limits = limits.map(|limit| limit.max(knot.limits[0]).min(knot.limits[1]));
        }
    }

    fn trace(&mut self, stations: &[Station]) {
        self.waypoints.clear();
        let flat = self.envelope.is_point_mass();
        for (index, (knot, station)) in self.knots.iter().zip(stations).enumerate() {
            let (road, next) = (&station.road, &stations[(stations.len() - 1).min(index + 1)].road);
            let side = usize::from(knot.offset < 0.0);
            let on_verge = knot.offset.abs() > [road.to_left, road.to_right][side] - ASTRAY;
            let verge = if on_verge { road.verge_friction[side] } else { road.friction };
            let friction =
                road.friction.min(next.friction).min(verge.max(GOOD_VERGE.0 * road.friction));
            let slope = ((next.z - road.z) / STEP).clamp(-0.3, 0.3);
            let banking = road.banking * (1.0 - road.banking * road.banking / 6.0);
            let level = Ground { friction, ..Ground::FLAT };
            let ground = if flat { level } else { Ground { slope, banking, ..level } };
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

    /// Works back from the end of the line: each turn's radius and friction give a speed, and before
    /// it the car brakes with the grip that the traction circle leaves.
    fn find_speeds(&mut self) {
        let mut speed = BLIND_SPEED;
        for point in self.waypoints.iter_mut().rev().skip(1) {
            let braking = self.envelope.braking(&point.ground, speed, point.curvature).max(0.0);
            speed = (speed * speed + 2.0 * braking * point.length).sqrt();
            // A gentle bend cannot be the limit, and its speed is dear to work out.
            if speed * speed * point.curvature.abs() > 1.5 * point.ground.friction {
                speed = speed.min(self.envelope.corner_speed(&point.ground, point.curvature));
            }
            speed = speed.max(SLOWEST);
            point.limit = speed;
        }
        self.waypoints.last_mut().into_iter().for_each(|last| last.limit = BLIND_SPEED);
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

    /// How hard the car can slow at a place, m/s²: if it went straight, and on the line.
    pub fn braking(&self, place: f64, speed: f64) -> [f64; 2] {
        let point = &self.waypoints[self.split(place).0];
        [0.0, point.curvature]
            .map(|bend| self.envelope.braking(&point.ground, speed, bend).max(0.5))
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

/// How far a car that moves sideways at `speed`, m/s, may get that way within `time`, s.
fn swerve(speed: f64, time: f64) -> f64 {
    let speeding_up = ((SWERVE[1] - speed) / SWERVE[0]).clamp(0.0, time);
    speed * time + SWERVE[0] * speeding_up * (time - speeding_up / 2.0)
}
