//! The engine car's part in a tick. The race keeps its position and velocity, like the point mass's;
//! its chassis keeps the rest.

use super::Race;
use crate::Stage;
use crate::block::{Block, pair, put};
use crate::engine_car::{Chassis, Conditions, Motion, Stride, TICK};
use crate::lanes::{LANES, Lane};
use crate::pit_stop::Steering;
use crate::plane::moved;
use crate::point_mass::WRECKED;
use race_api::math::{atan2, sin_cos, wrap_angle};
use race_api::{Controls, Segment};

/// Below this speed, m/s, the direction of travel is taken to be that of the nose.
const CREEPING: f64 = 0.05;
/// How hard the host slows a car that it is moving itself, and speeds it up, m/s².
const CARRYING: [f64; 2] = [-15.0, 5.0];
/// How fast the host turns such a car for each radian of its `alpha`, 1/s.
const TURNING: f64 = 6.0;
/// Damage points a second off the road, for each (m/s)² of speed.
const SHAKING: f64 = 0.05;

/// An engine car in a race.
#[derive(Clone, Debug)]
pub(super) struct EngineState {
    pub chassis: Chassis,
    /// The direction of the nose, rad.
    pub yaw: f64,
    /// The host's own controls for this tick, which replace the driver's.
    pub steering: Option<Steering>,
    /// Whether the engine can never run again.
    pub dead: bool,
    /// The part of a damage point that has not been counted yet.
    wear: f64,
}

impl EngineState {
    pub fn new(chassis: Chassis) -> EngineState {
        EngineState { chassis, yaw: 0.0, steering: None, dead: false, wear: 0.0 }
    }
}

/// A reply within its ranges, and no more precise than a replay stores it.
fn accepted(reply: &Controls) -> Controls {
    let limit = |value: f64, low: f64| f64::from(value.clamp(low, 1.0) as f32);
    Controls {
        throttle: limit(reply.throttle, 0.0),
        brake: limit(reply.brake, 0.0),
        clutch: limit(reply.clutch, 0.0),
        steer: limit(reply.steer, -1.0),
        ..*reply
    }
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
        power: block.tune[lane],
    }
}

impl Race {
    #[inline(always)]
    pub(super) fn move_engine_cars(&mut self) {
        for index in 0..self.blocks.len() {
            let mut rolling = [false; LANES];
            for car in index * LANES..self.cars.len().min((index + 1) * LANES) {
                match self.cars[car].engine.as_mut().map(|engine| engine.steering.take()) {
                    _ if !self.is_driven(car) => {}
                    Some(Some(steering)) => self.carry(car, steering),
                    _ => rolling[car % LANES] = true,
                }
            }
            for (car, end) in (index * LANES..).zip(self.stride(index, rolling)) {
                if let Some((motion, burnt)) = end {
                    self.wear(car, burnt);
                    self.set_motion(car, motion);
                }
            }
        }
    }

    /// Drives the `rolling` cars of a block through the tick. Gives each one's motion and fuel burnt.
    #[inline(always)]
    fn stride(&mut self, index: usize, rolling: [bool; LANES]) -> [Option<(Motion, f64)>; LANES] {
        let (block, mut strides) = (&self.blocks[index], [const { None }; LANES]);
        for (lane, car) in self.cars[index * LANES..].iter_mut().take(LANES).enumerate() {
            let Some(engine) = car.engine.as_mut().filter(|_| rolling[lane]) else { continue };
            let ([x, y], [vx, vy]) = (block.position(lane), block.velocity(lane));
            strides[lane] = Some(Stride::begin(
                &mut engine.chassis,
                Motion { x, y, vx, vy, yaw: engine.yaw },
                &accepted(&self.controls[index][lane]),
                &conditions(block, lane, &self.spec.track.segments[car.place.segment]),
            ));
        }
        Stride::run(&mut strides);
        strides.each_mut().map(|stride| stride.as_mut().map(Stride::end))
    }

    /// Takes the fuel that a tick burnt, kg, and adds the damage of rough ground.
    fn wear(&mut self, car: usize, burnt: f64) {
        let (block, lane) = (&mut self.blocks[car / LANES], car % LANES);
        let Some(engine) = &mut self.cars[car].engine else { return };
        block.fuel[lane] -= burnt;
        if block.rough[lane] > 0.0 && self.spec.rules.stage != Stage::Practice {
            engine.wear += SHAKING * block.speed[lane] * block.speed[lane] * TICK;
            block.damage[lane] += engine.wear.floor();
            engine.wear -= engine.wear.floor();
        }
    }

    /// Moves a car as if on a trolley, which works for any car on any track.
    fn carry(&mut self, car: usize, steering: Steering) {
        let (block, lane) = self.lane(car);
        let curvature = self.spec.track.segments[self.cars[car].place.segment].curvature;
        let bend =
            block.forward_speed[lane] * curvature / (1.0 - curvature * block.offset[lane]).max(0.2);
        let gain = (steering.vc - block.speed[lane]).clamp(CARRYING[0] * TICK, CARRYING[1] * TICK);
        let speed = (block.speed[lane] + gain).max(0.0);
        let heading =
            block.heading[lane] + (TURNING * steering.alpha.clamp(-0.3, 0.3) + bend) * TICK;
        let (sin, cos) = sin_cos(heading);
        let [x, y] = moved(block.position(lane), [cos, sin], speed * TICK);
        let Some(engine) = &mut self.cars[car].engine else { return };
        engine.chassis.carry(speed);
        let yaw = wrap_angle(heading + 0.9 * wrap_angle(engine.yaw - heading));
        self.set_motion(car, Motion { x, y, vx: speed * cos, vy: speed * sin, yaw });
    }

    fn set_motion(&mut self, car: usize, motion: Motion) {
        let (block, lane) = (&mut self.blocks[car / LANES], car % LANES);
        let (before, [cos, sin]) = (block.velocity(lane), pair(&block.travel, lane));
        let gain = [motion.vx - before[0], motion.vy - before[1]].map(|gain| gain / TICK);
        block.forward_acceleration[lane] = gain[0] * cos + gain[1] * sin;
        block.lateral_acceleration[lane] = gain[1] * cos - gain[0] * sin;
        (block.x[lane], block.y[lane], block.vx[lane], block.vy[lane]) =
            (motion.x, motion.y, motion.vx, motion.vy);
        let (sin, cos) = sin_cos(motion.yaw);
        put(&mut block.nose, lane, [cos, sin]);
        if block.aim(Lane(lane), motion.vx, motion.vy) < CREEPING {
            put(&mut block.travel, lane, [cos, sin]);
        }
        if let Some(engine) = &mut self.cars[car].engine {
            engine.yaw = motion.yaw;
        }
    }

    /// Adds an engine car's dashboard to its situation.
    pub(super) fn show_instruments(&mut self, car: usize) {
        let Some(engine) = &mut self.cars[car].engine else { return };
        let (block, lane) = (&mut self.blocks[car / LANES], car % LANES);
        let (instruments, situation) =
            (engine.chassis.instruments(), &mut self.cockpits[car / LANES][car % LANES].situation);
        let ([x, y], [cos, sin]) = (pair(&block.travel, lane), pair(&block.nose, lane));
        block.alpha[lane] = atan2(x * sin - y * cos, x * cos + y * sin);
        engine.dead = instruments.dead;
        (situation.alpha, situation.vc) = (block.alpha[lane], 0.0);
        (situation.power, situation.power_request) = (instruments.power, 0.0);
        (situation.rpm, situation.gear) = (instruments.rpm, instruments.gear);
        (situation.shift_warning, situation.stalled) =
            (instruments.shift_warning.into(), instruments.stalled.into());
        (situation.wheel_speed, situation.yaw_rate) =
            (instruments.wheel_speed, instruments.yaw_rate);
    }
}
