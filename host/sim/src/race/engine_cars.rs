//! The engine car's part in a tick. The race keeps its position and velocity, like the point mass's;
//! its chassis keeps the rest.

use super::Race;
use super::car::{Car, Presence};
use super::motion::{follow_host, show_dashboard};
use crate::block::Block;
use crate::engine_car::{Chassis, ChassisTick, Conditions, EngineCar, Instruments, Motion, TICK};
use crate::lanes::{LANES, lanes_of};
use crate::model::limit_pedals;
use crate::pit_stop::Steering;
use crate::point_mass::WRECKED;
use crate::{RaceSpec, Stage};
use race_api::math::{sin_cos, wrap_angle};
use race_api::{Controls, Segment, Situation};
use std::sync::Arc;

/// Damage points a second off the road, for each (m/s)² of speed.
const OFF_ROAD_DAMAGE: f64 = 0.05;

/// An engine car in a race.
#[derive(Clone, Debug)]
pub(super) struct EngineState {
    chassis: Chassis,
    /// The direction of the nose, rad.
    yaw: f64,
    /// The host's own controls for this tick, which replace the driver's.
    pub host_steering: Option<Steering>,
    /// Whether the engine can never run again.
    pub dead: bool,
    /// The part of a damage point that has not been counted yet.
    damage_fraction: f64,
}

/// The height that the ground loses for each metre along x and y.
#[inline(always)]
fn downhill(segment: &Segment, along: f64) -> [f64; 2] {
    if segment.height[0] == segment.height[1] && segment.banking == [0.0; 2] {
        return [0.0; 2];
    }
    let climb = ((segment.height[1] - segment.height[0]) / segment.length).clamp(-1.0, 1.0);
    let (bank_sin, bank_cos) = sin_cos(segment.value_at(segment.banking, along));
    let (sin, cos) = sin_cos(segment.heading + segment.curvature * along);
    let tilt = bank_sin / bank_cos;
    [tilt * sin - climb * cos, -tilt * cos - climb * sin]
}

/// What the road and the race do to the car in a lane of a block, which is on this segment.
#[inline(always)]
fn conditions(block: &Block, lane: usize, segment: &Segment) -> Conditions {
    Conditions {
        friction: block.grip[lane],
        rolling_resistance: segment.rolling_resistance,
        downhill: downhill(segment, block.along[lane]),
        off_road: block.rough[lane] > 0.0,
        draft: block.draft[lane],
        damage: block.damage[lane].min(WRECKED),
        fuel: block.fuel[lane],
        power: block.power_factor[lane],
    }
}

impl Race {
    /// An engine car has no fast path: every reply is checked on its own.
    #[inline(always)]
    pub(super) fn control_engine_cars(&mut self) {
        for index in 0..self.blocks.len() {
            for lane in lanes_of(self.blocks[index].needs_slow_path) {
                self.control_slow_path(index * LANES + lane);
            }
        }
    }
}

/// Moves the cars that are on the track by one tick, a block at a time.
#[inline(always)]
pub(super) fn advance(
    engines: &mut [EngineState],
    blocks: &mut [Block],
    cars: &[Car],
    replies: &[[Controls; LANES]],
    spec: &RaceSpec,
) {
    for (index, engines) in engines.chunks_mut(LANES).enumerate() {
        advance_block(engines, &mut blocks[index], &cars[index * LANES..], &replies[index], spec);
    }
}

/// `engines`, `cars` and `replies` all start with the car in the block's first lane.
#[inline(always)]
fn advance_block(
    engines: &mut [EngineState],
    block: &mut Block,
    cars: &[Car],
    replies: &[Controls; LANES],
    spec: &RaceSpec,
) {
    let mut ticks = [const { None }; LANES];
    for (lane, (engine, car)) in (0..LANES).zip(engines.iter_mut().zip(cars)) {
        let host_steering = engine.host_steering.take();
        if car.presence != Presence::OnTrack {
            continue;
        }
        let segment = &spec.track.segments[car.place.segment];
        if let Some(steering) = host_steering {
            let (motion, speed) =
                follow_host(block, lane, (engine.yaw, segment.curvature), steering, TICK);
            engine.chassis.match_speed(speed);
            engine.set_motion(block, lane, motion);
            continue;
        }
        let ([x, y], [vx, vy]) = (block.position(lane), block.velocity(lane));
        ticks[lane] = Some(ChassisTick::begin(
            &mut engine.chassis,
            Motion { x, y, vx, vy, yaw: engine.yaw },
            &limit_pedals(&replies[lane]),
            &conditions(block, lane, segment),
        ));
    }
    ChassisTick::run(&mut ticks);
    let results = ticks.each_mut().map(|tick| tick.as_mut().map(ChassisTick::end));
    for (lane, engine) in (0..LANES).zip(engines) {
        let Some((motion, fuel_burnt)) = results[lane] else { continue };
        block.fuel[lane] -= fuel_burnt;
        if block.rough[lane] > 0.0 && spec.rules.stage != Stage::Practice {
            engine.add_off_road_damage(block, lane);
        }
        engine.set_motion(block, lane, motion);
    }
}

impl EngineState {
    pub fn new(car: &Arc<EngineCar>, seed: u64) -> EngineState {
        let chassis = Chassis::new(car, seed);
        EngineState { chassis, yaw: 0.0, host_steering: None, dead: false, damage_fraction: 0.0 }
    }

    pub fn reset(&mut self, seed: u64) {
        *self = EngineState::new(self.chassis.car(), seed);
    }

    pub fn place(&mut self, heading: f64, speed: f64) {
        self.yaw = wrap_angle(heading);
        if speed > 0.0 {
            self.chassis.match_speed(speed);
        }
    }

    pub fn instruments(&self) -> Instruments {
        self.chassis.instruments()
    }

    fn add_off_road_damage(&mut self, block: &mut Block, lane: usize) {
        self.damage_fraction += OFF_ROAD_DAMAGE * block.speed[lane] * block.speed[lane] * TICK;
        block.damage[lane] += self.damage_fraction.floor();
        self.damage_fraction -= self.damage_fraction.floor();
    }

    #[inline(always)]
    fn set_motion(&mut self, block: &mut Block, lane: usize, motion: Motion) {
        let (sin, cos) = sin_cos(motion.yaw);
        block.set_motion(lane, [[motion.x, motion.y], [motion.vx, motion.vy], [cos, sin]], TICK);
        self.yaw = motion.yaw;
    }

    /// Adds the dashboard to the car's situation, and notes whether the engine has died.
    #[inline]
    pub fn show_instruments(&mut self, block: &mut Block, lane: usize, situation: &mut Situation) {
        let instruments = self.chassis.instruments();
        self.dead = instruments.dead;
        show_dashboard(&instruments, block, lane, situation);
    }
}
