//! An axle's two wheels as one: their tyres, their spin and their brakes.
//!
//! A tyre is far too stiff for explicit steps. So within a step it is a damper on the speed of slip,
//! as strong as the tyre's curve says at the step's start, and the wheel's spin is solved against
//! that damper implicitly. A damper only ever takes energy away.

use super::slip_curve::SlipCurve;
use super::{EngineCar, Grip, STEP};
use race_api::math::Real;
use std::sync::Arc;

/// Slip is measured against at least this rolling speed, m/s.
const MIN_ROLLING_SPEED: f64 = 1.0;

/// A tyre in one direction.
#[derive(Clone, Debug)]
struct Direction {
    grip: f64,
    /// Scaled slip for a unit of slip.
    sharpness: f64,
    /// The factor on grip under no load, and what each newton takes from it.
    unloaded: f64,
    fade: f64,
}

impl Direction {
    fn new(grip: &Grip, static_load: f64) -> Direction {
        Direction {
            grip: grip.grip,
            sharpness: grip.stiffness / grip.grip,
            unloaded: 1.0 + grip.load_sensitivity,
            fade: grip.load_sensitivity / static_load,
        }
    }

    /// The greatest force, N.
    #[inline]
    fn peak(&self, load: f64, friction: f64) -> f64 {
        (self.unloaded - self.fade * load).at_least(0.5) * (self.grip * friction * load)
    }
}

/// How an axle meets the road in a tick.
pub(super) struct AxleConditions {
    /// The load on it, N.
    pub load: f64,
    /// The road's factor on grip.
    pub friction: f64,
    /// The speed of its hub the way that it points, m/s.
    pub along: f64,
    /// The brake pedal.
    pub pedal: f64,
    /// The road's rolling resistance, as a share of the load.
    pub rolling_resistance: f64,
}

/// An axle's wheels. Everything about them is referred to the tread: torques are forces there, and
/// inertia is a mass.
#[derive(Clone, Debug)]
pub(super) struct Wheel {
    /// The speed of the tread, m/s.
    pub tread: f64,
    curve: Arc<SlipCurve>,
    lengthways: Direction,
    sideways: Direction,
    /// The speed that 1 N adds to the tread in a step when off the ground, m/s.
    response: f64,
    brake_force: f64,
    rolling_resistance: f64,
    /// The strongest damper, N/(m/s), with which an explicit step of the body does not overshoot.
    max_damping: f64,
}

impl Wheel {
    /// The front (0) or rear (1) wheels of `car`, at rest.
    pub fn new(car: &EngineCar, end: usize) -> Wheel {
        let (axle, load) = (car.axles()[end], car.static_load()[end]);
        let radius = axle.wheel_radius;
        let mobility = 1.0 / car.mass() + axle.distance * axle.distance / car.body.yaw_inertia;
        Wheel {
            tread: 0.0,
            curve: Arc::new(SlipCurve::new(axle)),
            lengthways: Direction::new(&axle.lengthways, load),
            sideways: Direction::new(&axle.sideways, load),
            response: STEP * radius * radius / car.axle_inertia()[end],
            brake_force: car.brake_torque()[end] / radius,
            rolling_resistance: axle.rolling_resistance,
            max_damping: 0.5 / (STEP * mobility),
        }
    }

    /// Its properties for a tick.
    #[inline]
    pub fn patch(&self, conditions: &AxleConditions) -> Patch {
        let AxleConditions { load, friction, along, pedal, rolling_resistance } = *conditions;
        let per_speed = 1.0 / along.abs().at_least(MIN_ROLLING_SPEED);
        let sharpness = [self.lengthways.sharpness, self.sideways.sharpness].map(|s| s * per_speed);
        let peak = [self.lengthways.peak(load, friction), self.sideways.peak(load, friction)];
        Patch {
            peak,
            hold: pedal * self.brake_force + (self.rolling_resistance + rolling_resistance) * load,
            sharpness,
            damping: [peak[0] * sharpness[0], peak[1] * sharpness[1]],
        }
    }

    /// Begins a step, given the speed of the hub, m/s: the way that it points, and to its left.
    #[inline(always)]
    pub fn begin_step(&self, patch: &Patch, [along, across]: [f64; 2]) -> Contact {
        let slip = [(self.tread - along) * patch.sharpness[0], across * patch.sharpness[1]];
        let secant = self.curve.secant(slip[0] * slip[0] + slip[1] * slip[1]);
        let damping = (patch.damping[0] * secant).at_most(self.max_damping);
        let softening = 1.0 / (1.0 + self.response * damping);
        Contact {
            tread: along + (self.tread - along) * softening,
            response: self.response * softening,
            hold: patch.hold,
            held: 0.0,
            along,
            damping,
            side_force: -across * (patch.damping[1] * secant).at_most(self.max_damping),
            side_share: slip[1] * secant,
        }
    }

    /// Ends the step, and gives the force on the car, N: the way that the wheel points, and to its left.
    #[inline(always)]
    pub fn end_step(&mut self, patch: &Patch, mut contact: Contact) -> [f64; 2] {
        let mut force = contact.damping * (contact.tread - contact.along);
        let spare = (1.0 - contact.side_share * contact.side_share).at_least(0.0);
        let most_squared = patch.peak[0] * patch.peak[0] * spare;
        if force * force > most_squared {
            // Slip grew so fast that the damper passed the tyre's grip. The excess spins the wheel.
            let most = most_squared.sqrt().copysign(force);
            contact.response = self.response;
            contact.push(force - most);
            contact.brake();
            force = most;
        }
        self.tread = contact.tread;
        [force, contact.side_force]
    }
}

/// A tyre's properties under its present load and speed. They change slowly, so they are worked out
/// once in a tick.
pub(super) struct Patch {
    /// The tyre's greatest force, N. This and the other pairs are lengthways and sideways.
    pub peak: [f64; 2],
    /// The most force that the brake and rolling resistance can give, N.
    pub hold: f64,
    /// Scaled slip for each m/s of sliding.
    sharpness: [f64; 2],
    /// Force for each m/s of sliding, while there is little, N/(m/s).
    damping: [f64; 2],
}

/// A wheel in the course of a step.
#[derive(Clone, Copy, Default)]
pub(crate) struct Contact {
    /// The speed that the tread will have, given the forces so far, m/s.
    pub tread: f64,
    /// What a further 1 N adds to that.
    pub response: f64,
    hold: f64,
    held: f64,
    along: f64,
    damping: f64,
    side_force: f64,
    /// The share of its sideways grip that is in use.
    side_share: f64,
}

impl Contact {
    /// An axle whose tyres and brakes have acted already, so that only the clutch is still to come.
    #[inline]
    pub fn turning(tread: f64, response: f64) -> Contact {
        Contact { tread, response, ..Contact::default() }
    }

    /// Drives the tread with a force, N.
    #[inline]
    pub fn push(&mut self, force: f64) {
        self.tread += force * self.response;
    }

    /// Lets the brake stop the wheel if it can, and slow it if not. Call it again after a push.
    #[inline]
    pub fn brake(&mut self) {
        let unbraked = self.tread + self.held * self.response;
        if unbraked.abs() > self.hold * self.response {
            self.held = self.hold.copysign(unbraked);
            self.tread = unbraked - self.held * self.response;
        } else {
            (self.held, self.tread) = (unbraked / self.response, 0.0);
        }
    }
}
