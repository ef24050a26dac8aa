//! What can be read from a car on four wheels.

use super::{Chassis, WHEELS};
use crate::Track;
use crate::engine_car::Instruments;
use std::array::from_fn;

/// A four-wheel car after a tick. Wheels are in the order front right, front left, rear right, rear
/// left.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Readings {
    /// What every engine car has. Its `shake` is 0, because the body itself moves.
    pub engine: Instruments,
    /// rad/s.
    pub spin: [f64; WHEELS],
    /// The speed of the tread, m/s.
    pub wheel_speed: [f64; WHEELS],
    /// N.
    pub load: [f64; WHEELS],
    /// How far each wheel is above its place at rest, m.
    pub travel: [f64; WHEELS],
    /// Each tyre's slip along and across together: 1 for a locked wheel, and at most 1.5.
    pub slip: [f64; WHEELS],
    /// Each tyre's wear, from 0 when new to 1.
    pub wear: [f64; WHEELS],
    /// From the horizontal, rad, positive when the left side is the higher.
    pub roll: f64,
    /// From the horizontal, rad, positive when the nose is the lower.
    pub pitch: f64,
    /// The height of the centre of gravity in the world, m.
    pub z: f64,
    /// Its height above the ground under it, m.
    pub height: f64,
    /// Its velocity as the tyres feel it, one step late, m/s: forward, to the left and upward.
    pub velocity: [f64; 3],
}

impl Chassis {
    /// All but the `height` and the accelerations.
    #[inline(always)]
    pub fn readings(&self) -> Readings {
        let Chassis { body, wheels, design, .. } = self;
        Readings {
            engine: Instruments {
                wheel_speed: self.axle_treads(),
                steer: self.steering.angle,
                yaw_rate: body.yaw_rate,
                roll: body.roll,
                ..self.train.instruments(&design.car)
            },
            spin: wheels.spin,
            wheel_speed: from_fn(|wheel| wheels.spin[wheel] * design.tyres.radius[wheel]),
            load: wheels.load,
            travel: design.suspension.compression(&wheels.travel),
            slip: wheels.slip,
            wear: wheels.wear,
            roll: body.roll,
            pitch: body.pitch,
            z: body.z,
            height: 0.0,
            velocity: [body.own_velocity[0], body.own_velocity[1], body.climb],
        }
    }

    /// Whether the engine has stopped and can never run again.
    #[inline]
    pub fn is_engine_dead(&self) -> bool {
        self.train.instruments(&self.design.car).dead
    }

    /// The height of the centre of gravity above the ground under it, m.
    pub fn height(&self, track: &Track) -> f64 {
        let ground = track.ground();
        self.body.z - ground.height(ground.locate(self.footing.cell(0), self.body.position))
    }
}
