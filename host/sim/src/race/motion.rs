//! What the two chassis of an engine car share in a race: being steered by the host, and handing
//! their motion and their dashboard to the race.

use super::car::Car;
use crate::RaceSpec;
use crate::block::{Block, pair, put};
use crate::engine_car::{Instruments, Motion};
use crate::lanes::Lane;
use crate::pit_stop::Steering;
use crate::plane::moved;
use race_api::math::{atan2, sin_cos, wrap_angle};
use race_api::{Controls, Situation};

/// Below this speed, m/s, the direction of travel is taken to be that of the nose.
const CREEPING_SPEED: f64 = 0.05;
/// How hard the host slows a car that it is steering, m/s².
const HOST_BRAKING: f64 = 15.0;
/// How hard the host speeds such a car up, m/s².
const HOST_ACCELERATION: f64 = 5.0;
/// How fast the host turns such a car for each radian of its `alpha`, 1/s.
const HOST_TURN_RATE: f64 = 6.0;

/// What a tick works on, with the cars' replies in their order.
pub(super) struct Tick<'a> {
    pub blocks: &'a mut [Block],
    pub cars: &'a [Car],
    pub replies: &'a [Controls],
    pub spec: &'a RaceSpec,
}

/// The motion and the speed after `time` seconds of a car with this `yaw` that the host steers, on a
/// road of this `curvature`. The tyres and the engine are not simulated, so this works for any car on
/// any track.
pub(super) fn follow_host(
    block: &Block,
    lane: usize,
    (yaw, curvature): (f64, f64),
    steering: Steering,
    time: f64,
) -> (Motion, f64) {
    let road_turn_rate =
        block.forward_speed[lane] * curvature / (1.0 - curvature * block.offset[lane]).max(0.2);
    let gain =
        (steering.vc - block.speed[lane]).clamp(-HOST_BRAKING * time, HOST_ACCELERATION * time);
    let speed = (block.speed[lane] + gain).max(0.0);
    let turn_rate = HOST_TURN_RATE * steering.alpha.clamp(-0.3, 0.3) + road_turn_rate;
    let heading = block.heading[lane] + turn_rate * time;
    let (sin, cos) = sin_cos(heading);
    let [x, y] = moved(block.position(lane), [cos, sin], speed * time);
    let yaw = wrap_angle(heading + 0.9 * wrap_angle(yaw - heading));
    (Motion { x, y, vx: speed * cos, vy: speed * sin, yaw }, speed)
}

impl Block {
    /// Gives a car the position, the velocity and the nose that it has after `time` seconds.
    #[inline(always)]
    pub(super) fn set_motion(
        &mut self,
        lane: usize,
        [position, velocity, nose]: [[f64; 2]; 3],
        time: f64,
    ) {
        let (before, [cos, sin]) = (self.velocity(lane), pair(&self.travel, lane));
        let gain = [velocity[0] - before[0], velocity[1] - before[1]].map(|gain| gain / time);
        self.forward_acceleration[lane] = gain[0] * cos + gain[1] * sin;
        self.lateral_acceleration[lane] = gain[1] * cos - gain[0] * sin;
        [self.x[lane], self.y[lane]] = position;
        [self.vx[lane], self.vy[lane]] = velocity;
        put(&mut self.nose, lane, nose);
        if self.update_travel(Lane(lane), velocity[0], velocity[1]) < CREEPING_SPEED {
            put(&mut self.travel, lane, nose);
        }
    }
}

/// Adds the dashboard and the slip angle to a car's situation.
#[inline(always)]
pub(super) fn show_dashboard(
    instruments: &Instruments,
    block: &mut Block,
    lane: usize,
    situation: &mut Situation,
) {
    let ([x, y], [cos, sin]) = (pair(&block.travel, lane), pair(&block.nose, lane));
    block.alpha[lane] = atan2(x * sin - y * cos, x * cos + y * sin);
    (situation.alpha, situation.vc) = (block.alpha[lane], 0.0);
    (situation.power, situation.power_request) = (instruments.power, 0.0);
    (situation.rpm, situation.gear) = (instruments.rpm, instruments.gear);
    situation.shift_warning = instruments.shift_warning.into();
    situation.stalled = instruments.stalled.into();
    situation.wheel_speed = instruments.wheel_speed;
    situation.yaw_rate = instruments.yaw_rate;
}
