//! A pit stop, for which the host drives the car: in, to its box, and out again.

use crate::Track;
use crate::block::{Block, STANDSTILL};
use race_api::Pits;
use race_api::abi::{PIT_IN, PIT_OUT};
use race_api::units::{FOOT, POUND_OF_FUEL};

/// How far after the entry a request is accepted, m.
const REQUEST_WINDOW: f64 = 100.0 * FOOT;
/// How far after the entry [`is_near_entry`] holds, m. It must cover the whole `REQUEST_WINDOW`.
const NEAR_ENTRY: f64 = 31.0;
const _: () = assert!(NEAR_ENTRY >= REQUEST_WINDOW);
/// How far before the exit a car is announced as rejoining, and how far after it the host steers, m.
const MERGE_LENGTH: f64 = 200.0 * FOOT;
/// How much further the host steers a car that has not reached the road by then, m.
const OVERRUN: f64 = 150.0;
/// How far ahead the host looks for bends, m.
const LOOK_AHEAD: f64 = 100.0;
/// How hard the host corners, m/s². It brakes half as hard.
const HOST_CORNERING: f64 = 6.0;
/// Fuel flow, kg/s.
pub(crate) const REFUEL_RATE: f64 = 20.0 * POUND_OF_FUEL;
/// The time to repair a point of damage, s.
pub(crate) const REPAIR_TIME: f64 = 0.005;

/// The host's own controls for a car, in the point mass's terms.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Steering {
    pub alpha: f64,
    pub vc: f64,
}

impl Steering {
    /// Turns a car to cross the road at `angle` rad, positive to the left.
    pub fn across(block: &Block, lane: usize, angle: f64, vc: f64) -> Steering {
        let present = block.lateral_speed[lane] / block.speed[lane].max(STANDSTILL);
        Steering { alpha: (angle - present).clamp(-1.5, 1.5), vc }
    }
}

/// Whether a lap distance is just after the pit entry. Anywhere else a request has no effect.
pub(crate) fn is_near_entry(track: &Track, distance: f64) -> bool {
    track.pits.is_some_and(|pits| track.ahead(pits.entry, distance) < NEAR_ENTRY)
}

/// The speed from which a car `along` a segment can slow for the bends ahead, m/s. The host's steering
/// knows nothing of them, and would otherwise carry a car off at a hairpin after the exit.
pub(crate) fn safe_speed(track: &Track, segment: usize, along: f64) -> f64 {
    let (mut segment, mut distance, mut squared) =
        (&track.segments[segment], -along, f64::INFINITY);
    while distance < LOOK_AHEAD {
        let in_bend = 1.0 / segment.curvature.abs();
        squared =
            squared.min(HOST_CORNERING * segment.friction.min(1.0) * (in_bend + distance.max(0.0)));
        distance += segment.length.max(0.1);
        segment = &track.segments[segment.next as usize];
    }
    squared.sqrt()
}

/// What a stop does with its car in a tick.
pub(crate) enum Order {
    Steer(Steering),
    /// The car has just come to rest in its box.
    Park,
    Wait,
    HandBack,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Phase {
    Arriving,
    Parked { until: f64, fuel: f64 },
    Leaving,
}

#[derive(Clone, Debug)]
pub(crate) struct PitStop {
    pits: Pits,
    phase: Phase,
    /// Places along the lane, as the car's progress, m. Unlike lap distance, that never wraps round.
    box_at: f64,
    rejoining_at: f64,
    exit_at: f64,
    repair: f64,
    refuel: f64,
    tyre_time: f64,
    /// Whether other drivers may ignore the car.
    pub in_lane: bool,
    pub rejoining: bool,
}

/// What a driver asks of a stop, within what its car can take.
pub(crate) struct Service {
    /// Damage points.
    pub repair: f64,
    /// kg.
    pub refuel: f64,
    /// The time that new tyres take, s.
    pub tyre_time: f64,
}

impl PitStop {
    /// Begins a stop if the car is at the entry. Its box is `box_share` of the way down the lane.
    pub fn begin(
        track: &Track,
        block: &Block,
        lane: usize,
        box_share: f64,
        service: Service,
    ) -> Option<PitStop> {
        let pits = track.pits?;
        let past_entry = track.ahead(pits.entry, block.distance[lane]);
        let [start, end, exit] = [pits.lane_start, pits.lane_end, pits.exit]
            .map(|place| block.progress[lane] - past_entry + track.ahead(pits.entry, place));
        (past_entry > 0.0 && past_entry < REQUEST_WINDOW).then(|| PitStop {
            pits,
            phase: Phase::Arriving,
            box_at: start + (end - start) * box_share,
            rejoining_at: exit - MERGE_LENGTH.min(exit - end),
            exit_at: exit,
            repair: service.repair,
            refuel: service.refuel,
            tyre_time: service.tyre_time,
            in_lane: false,
            rejoining: false,
        })
    }

    /// The ABI's `PIT_` phase.
    pub fn phase(&self) -> u32 {
        if self.phase == Phase::Leaving { PIT_OUT } else { PIT_IN }
    }

    /// Carries on with the stop for the tick that starts at `time`.
    pub fn order(&mut self, block: &mut Block, lane: usize, time: f64, tick_length: f64) -> Order {
        match self.phase {
            Phase::Arriving => self.arrive(block, lane, time),
            Phase::Parked { until, fuel } if time <= until => {
                block.fuel[lane] = fuel.min(block.fuel[lane] + REFUEL_RATE * tick_length);
                Order::Wait
            }
            Phase::Parked { fuel, .. } => {
                block.fuel[lane] = fuel;
                block.damage[lane] -= self.repair;
                self.phase = Phase::Leaving;
                self.leave(block, lane)
            }
            Phase::Leaving => self.leave(block, lane),
        }
    }

    /// How far the car is inside the edge of the road on the side of the pits, m.
    fn inside_edge(&self, block: &Block, lane: usize) -> f64 {
        if self.pits.side > 0.0 { block.to_left[lane] } else { block.to_right[lane] }
    }

    /// Steers for a line `inside` metres inside that edge, by `gain` radians for each foot from it.
    fn steer(&self, block: &Block, lane: usize, inside: f64, gain: f64, vc: f64) -> Order {
        let angle = gain / FOOT * self.pits.side * (self.inside_edge(block, lane) - inside);
        Order::Steer(Steering::across(block, lane, angle, vc))
    }

    fn arrive(&mut self, block: &Block, lane: usize, time: f64) -> Order {
        let (speed, limit) = (block.speed[lane], self.pits.speed);
        if block.progress[lane] >= self.box_at {
            if speed >= 15.0 * FOOT {
                return Order::Steer(Steering { alpha: block.steered[lane], vc: 0.0 });
            }
            let work = (REPAIR_TIME * self.repair).max(self.refuel / REFUEL_RATE);
            let until = time + work.max(self.tyre_time);
            self.phase = Phase::Parked { until, fuel: block.fuel[lane] + self.refuel };
            Order::Park
        } else if speed > limit {
            let vc = if speed > limit + FOOT { 0.8 * speed } else { limit };
            self.steer(block, lane, 5.0 * FOOT, 0.004, vc)
        } else {
            self.in_lane |= self.inside_edge(block, lane) < -self.pits.lane_offset / 3.0;
            self.steer(block, lane, -self.pits.lane_offset, 0.008, limit)
        }
    }

    fn leave(&mut self, block: &Block, lane: usize) -> Order {
        let (speed, limit) = (block.speed[lane], self.pits.speed);
        let past_exit = block.progress[lane] - self.exit_at;
        if past_exit <= 0.0 {
            self.rejoining |= block.progress[lane] > self.rejoining_at;
            let vc = if speed < limit { speed + 5.0 * FOOT } else { limit };
            self.steer(block, lane, -self.pits.lane_offset, 0.005, vc)
        } else if past_exit < MERGE_LENGTH
            || (self.inside_edge(block, lane) < 0.0 && past_exit < MERGE_LENGTH + OVERRUN)
        {
            self.in_lane = false;
            // A box beyond the exit leaves the car standing here, so it must speed up harder.
            let push = if speed < limit / 2.0 { 5.0 } else { 0.2 };
            self.steer(block, lane, 6.0 * FOOT, 0.01, speed + push * FOOT)
        } else {
            Order::HandBack
        }
    }
}

#[cfg(test)]
impl PitStop {
    /// Has a parked car leave with this much less fuel than it ordered, kg.
    pub fn fall_short(&mut self, shortfall: f64) {
        if let Phase::Parked { fuel, .. } = &mut self.phase {
            *fuel -= shortfall;
        }
    }
}
