//! What can be read from a car in motion.

use super::driveline::STANDING;
use super::{Chassis, Driveline, EngineCar};
use std::f64::consts::TAU;

/// The frequency at which the body bounces on its springs, Hz.
const RIDE_FREQUENCY: f64 = 3.0;

/// A car's instruments after a tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Instruments {
    /// The engine's speed.
    pub rpm: f64,
    /// The speed that its note suggests, which wobbles after a shift.
    pub heard_rpm: f64,
    /// The gear that the car is in or is shifting to: -1 is reverse, 0 neutral and 1 first.
    pub gear: i32,
    /// Whether the engine's speed is in the warning range.
    pub shift_warning: bool,
    /// Whether the engine is not running.
    pub stalled: bool,
    /// Whether it will never run again: it has no starter, or too weak a one and the car stands.
    pub dead: bool,
    /// The speed of the tread at the front and at the rear, m/s.
    pub wheel_speed: [f64; 2],
    /// The angle of the front wheels, rad, positive to the left.
    pub steer: f64,
    /// How fast the nose turns, rad/s, positive to the left.
    pub yaw_rate: f64,
    /// The engine's power as a share of its greatest, negative when it brakes.
    pub power: f64,
    /// The body's roll from cornering, the engine's torque and its rumble, rad, positive when the left
    /// side rises.
    pub roll: f64,
    /// How far the engine's rumble lifts the body, m.
    pub shake: f64,
    /// The tick's acceleration towards the nose, m/s².
    pub forward_acceleration: f64,
    /// The tick's acceleration to the left of the nose, m/s².
    pub lateral_acceleration: f64,
}

impl Driveline {
    /// The instruments of the engine and the gearbox, with the treads at these speeds, m/s. The others
    /// are zero. `peak_power` is the engine's, W.
    #[inline(always)]
    pub fn instruments(
        &self,
        car: &EngineCar,
        peak_power: f64,
        wheel_speed: [f64; 2],
    ) -> Instruments {
        let (engine, wobble) = (&self.engine, &self.wobble);
        let (rpm, stalled) = (engine.rpm(), !engine.is_running());
        let standing = wheel_speed.iter().all(|speed| speed.abs() < STANDING);
        Instruments {
            rpm,
            heard_rpm: rpm
                * car.engine.jitter.bend(wobble.duration, wobble.frequency, wobble.since),
            gear: self.lever.gear,
            shift_warning: car.engine.warns(rpm),
            stalled,
            dead: stalled && (!car.engine.starter || standing && !car.engine.starter_suffices()),
            wheel_speed,
            power: engine.power() / peak_power,
            ..Instruments::default()
        }
    }
}

impl Chassis {
    /// Reads the instruments.
    #[inline(always)]
    pub fn instruments(&self) -> Instruments {
        let (car, wheel_speed) = (&*self.car, self.treads());
        let (upward, sideways) = self.driveline.engine.rumble();
        let springs = car.mass() * (TAU * RIDE_FREQUENCY) * (TAU * RIDE_FREQUENCY);
        Instruments {
            steer: self.steer,
            yaw_rate: self.yaw_rate,
            roll: self.roll
                + sideways * car.body.centre_of_gravity_height / car.body.roll_stiffness,
            shake: upward / springs,
            forward_acceleration: self.acceleration[0],
            lateral_acceleration: self.acceleration[1],
            ..self.driveline.instruments(car, self.peak_power, wheel_speed)
        }
    }
}
