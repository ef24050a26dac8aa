//! Where the line may go: on the road and its good verges, past obstacles, and in its lane.

use super::{Plan, SLOWEST};
use crate::decide::Lane;
use crate::sight::{STEP, Sight, Station};
use race_api::math::Real;
use race_api::{RoadPoint, Situation};

/// The most sideways acceleration with which it changes its offset for another car, m/s².
const SWERVE_ACCELERATION: f64 = 2.5;
/// The most sideways speed for that, m/s.
const SWERVE_SPEED: f64 = 3.5;
/// The slope at which it comes back from beyond an edge.
const REJOINING: f64 = 0.1;
/// A verge is used if it has this share of the road's grip.
pub const MIN_VERGE_GRIP: f64 = 0.9;
/// The most of its width that is used, m.
const MAX_VERGE_WIDTH: f64 = 2.0;
/// The room that it leaves beside an obstacle, m, and what it leaves at speed, s. The faster it is, the
/// further ahead it steers, and the more it cuts the corners of its line.
const BLOCK_ROOM: f64 = 0.5;
const BLOCK_ROOM_TIME: f64 = 0.025;
/// The share of a turn's radius by which the line may cut inside it.
const DEEPEST_CUT: f64 = 0.5;

impl Plan {
    pub(super) fn keep_to_road(&mut self, now: &Situation, sight: &Sight) {
        let stations = &sight.stations;
        for index in 0..stations.len() {
            let (station, next_turn) =
                (&stations[index], stations.get(index + 1).map_or(0.0, |next| next.turn));
            if index + 1 >= sight.fresh {
                self.knots[index].road = self.room(stations, index);
            }
            let knot = &mut self.knots[index];
            knot.bend = STEP * (station.turn + next_turn) / 2.0 + knot.excess;
            let slack = REJOINING * (station.road.ahead - STEP);
            knot.limits = [
                knot.road[0].at_most(now.offset + slack),
                knot.road[1].at_least(now.offset - slack),
            ];
        }
    }

    /// The least and the greatest offset that the road allows at a station, m.
    fn room(&self, stations: &[Station], index: usize) -> [f64; 2] {
        // The body is longer than a step, and stands at a greater angle to the road in a tight turn.
        let around = &stations[index.max(1) - 1..stations.len().min(index + 2)];
        let turn =
            |sign: f64| around.iter().map(|station| sign * station.turn).fold(1e-9, f64::max);
        let body_angle = (turn(1.0).max(turn(-1.0)) / 4.0).min(0.1);
        let clearance = self.clearance + self.envelope.size()[0] * body_angle;
        [(1, -1.0), (0, 1.0)].map(|(side, sign)| {
            let widths = around.iter().map(|station| usable_width(&station.road, side));
            let room = (widths.fold(f64::MAX, f64::min) - clearance).max(0.0);
            sign * room.min(DEEPEST_CUT * STEP / turn(sign))
        })
    }

    pub(super) fn avoid_blocks(&mut self, now: &Situation, sight: &mut Sight) {
        let (start, last) = (sight.place(0.0), self.knots.len() - 1);
        let index = |ahead: f64| ((start + ahead / STEP) as usize).min(last);
        let knot = |ahead: f64| &self.knots[index(ahead)];
        for block in sight.blocks.thread(|at| knot(at).limits, |at| knot(at).offset) {
            // The line runs straight from knot to knot, so those on either side count too.
            let [right, left] = block.gap;
            let spare = ((left - right) / 2.0).min(BLOCK_ROOM.max(BLOCK_ROOM_TIME * now.speed));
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
    pub(super) fn keep_to_lane(&mut self, now: &Situation, stations: &[Station], lane: Lane) {
        let near = stations.iter().take_while(|station| station.road.ahead < lane.reach);
        for (knot, station) in self.knots.iter_mut().zip(near) {
            let time = station.road.ahead.max(0.0) / now.speed.max(SLOWEST);
            let furthest = |side: f64| now.offset + side * swerve(side * now.lateral_speed, time);
            let limits = [lane.limits[0].min(furthest(1.0)), lane.limits[1].max(furthest(-1.0))];
            knot.limits = limits.map(|limit| limit.max(knot.limits[0]).min(knot.limits[1]));
        }
    }
}

/// From the centre line to the edge of the road or of a good verge, m: on the left (0) or right (1).
fn usable_width(road: &RoadPoint, side: usize) -> f64 {
    let good = road.verge_friction[side] >= MIN_VERGE_GRIP * road.friction;
    // A wall may stand at its far edge.
    let verge = if good { (0.7 * road.verge[side]).min(MAX_VERGE_WIDTH) } else { 0.0 };
    [road.to_left, road.to_right][side] + verge
}

/// How far a car that moves sideways at `speed`, m/s, may get that way within `time`, s.
fn swerve(speed: f64, time: f64) -> f64 {
    let speeding_up = ((SWERVE_SPEED - speed) / SWERVE_ACCELERATION).clamp(0.0, time);
    speed * time + SWERVE_ACCELERATION * speeding_up * (time - speeding_up / 2.0)
}
