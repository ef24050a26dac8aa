//! An axle's two wheels as one: their tyres, their spin and their brakes.
//!
//! A tyre is far too stiff for explicit steps. So within a step it is a damper on the speed of slip,
//! as strong as the tyre's curve says at the step's start, and the wheel's spin is solved against
//! that damper implicitly. A damper only ever takes energy away.

use super::{Axle, EngineCar, Grip, STEP};
use race_api::math::{Real, atan, hypot, sin};
use std::sync::Arc;

/// Slip is measured against at least this rolling speed, m/s.
const CRAWL: f64 = 1.0;
/// The intervals in a tyre's table.
const INTERVALS: usize = 96;
/// The slip that falls in the middle of the table.
const MIDDLE_SLIP: f64 = 4.0;

/// Pacejka's curve for slip in any direction. Slip is scaled so that the curve starts with a slope
/// of 1, and force so that it peaks at 1.
#[derive(Debug)]
struct SlipCurve {
    /// Force / `place` at even steps of `place` = slip / (slip + `MIDDLE_SLIP`), which covers every
    /// slip, and is smooth at both ends.
    table: [f64; INTERVALS + 2],
}

impl SlipCurve {
    fn new(axle: &Axle) -> SlipCurve {
        let table = std::array::from_fn(|index| {
            let place = (index as f64 / INTERVALS as f64).clamp(1e-9, 1.0 - 1e-9);
            let slip = MIDDLE_SLIP * place / (1.0 - place) / axle.shape;
            sin(axle.shape * atan(slip - axle.curvature * (slip - atan(slip)))) / place
        });
        SlipCurve { table }
    }

    /// Force over slip.
    #[inline]
    fn secant(&self, slip: f64) -> f64 {
        let scale = 1.0 / (slip + MIDDLE_SLIP);
        let place = slip * scale * INTERVALS as f64;
        let index = (place as u32).min(INTERVALS as u32);
        let (low, high) = (self.table[index as usize], self.table[index as usize + 1]);
        (low + (high - low) * (place - f64::from(index))) * scale
    }
}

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

/// How an axle meets the road in a step.
pub(super) struct Footing {
    /// The load on it, N.
    pub load: f64,
    /// The road's factor on grip.
    pub friction: f64,
    /// The speed of its hub the way that it points, m/s.
    pub along: f64,
    /// The speed of its hub to its left, m/s.
    pub across: f64,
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
    /// The strongest damper, N/(m/s), that an explicit step of the body bears without overshooting.
    firmest: f64,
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
            firmest: 0.5 / (STEP * mobility),
        }
    }

    /// Begins a step.
    #[inline(always)]
    pub fn touch(&self, footing: &Footing) -> Contact {
        let Footing { load, friction, along, across, .. } = *footing;
        let per_speed = 1.0 / along.abs().at_least(CRAWL);
        let sharpness = [self.lengthways.sharpness, self.sideways.sharpness].map(|s| s * per_speed);
        let slip = hypot((self.tread - along) * sharpness[0], across * sharpness[1]);
        let secant = self.curve.secant(slip);
        let peak = [self.lengthways.peak(load, friction), self.sideways.peak(load, friction)];
        let [damping, side_damping] =
            [0, 1].map(|way| (peak[way] * sharpness[way] * secant).at_most(self.firmest));
        let side_share = across * sharpness[1] * secant;
        let softening = 1.0 / (1.0 + self.response * damping);
        let rolling_resistance = self.rolling_resistance + footing.rolling_resistance;
        Contact {
            tread: along + (self.tread - along) * softening,
            response: self.response * softening,
            along,
            damping,
            side_force: -side_damping * across,
            peak,
            spare: (1.0 - side_share * side_share).at_least(0.0),
            hold: footing.pedal * self.brake_force + rolling_resistance * load,
            held: 0.0,
        }
    }

    /// Ends the step, and gives the force on the car, N: the way that the wheel points, and to its left.
    #[inline]
    pub fn roll(&mut self, mut contact: Contact) -> [f64; 2] {
        let mut force = contact.damping * (contact.tread - contact.along);
        let most_squared = contact.peak[0] * contact.peak[0] * contact.spare;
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

/// A wheel in the course of a step.
pub(super) struct Contact {
    /// The speed that the tread will have, given the forces so far, m/s.
    pub tread: f64,
    /// What a further 1 N adds to that.
    pub response: f64,
    /// The tyre's greatest force, N, lengthways and sideways.
    pub peak: [f64; 2],
    /// The most force that the brake and rolling resistance put up, N.
    pub hold: f64,
    held: f64,
    along: f64,
    damping: f64,
    side_force: f64,
    /// The square of the share of lengthways grip that cornering leaves.
    spare: f64,
}

impl Contact {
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
