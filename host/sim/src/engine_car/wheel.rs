//! An axle's two wheels as one: their tyres, their spin and their brakes.
//!
//! A tyre is far too stiff for explicit steps. So within a step it is a damper on the speed of slip,
//! as strong as the tyre's curve says at the step's start, and the wheel's spin is solved against
//! that damper implicitly. A damper only ever takes energy away.

use super::slip_curve::SlipCurve;
use super::{EngineCar, Grip, STEP};
use crate::lanes::{Gather, Width};
use race_api::math::{Mask, Real};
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
}

impl<W: Width> Gather<'_, W, Direction> {
    /// The greatest force, N.
    #[inline(always)]
    fn peak(&self, load: W::Real, friction: W::Real) -> W::Real {
        let kept = self.get(|it| it.unloaded) - self.get(|it| it.fade) * load;
        kept.at_least(load.like(0.5)) * (self.get(|it| it.grip) * friction * load)
    }
}

/// How an axle meets the road in a tick.
#[derive(Clone, Copy)]
pub(super) struct AxleConditions<R> {
    /// The road's factor on grip.
    pub friction: R,
    /// The speed of its hub the way that it points, m/s.
    pub along: R,
    /// The brake pedal.
    pub pedal: R,
    /// The road's rolling resistance, as a share of the load.
    pub rolling_resistance: R,
}

/// An axle's wheels. Everything about them is referred to the tread: torques are forces there, and
/// inertia is a mass.
#[derive(Clone, Debug)]
pub(super) struct Wheel {
    /// The speed of the tread, m/s.
    pub tread: f64,
    pub curve: Arc<SlipCurve>,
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
}

/// A tyre's properties under its present load and speed. They change slowly, so they are worked out
/// once in a tick.
pub(super) struct Patch<R> {
    /// The tyre's greatest force, N. This and the other pairs are lengthways and sideways.
    pub peak: [R; 2],
    /// The most force that the brake and rolling resistance can give, N.
    pub hold: R,
    /// Scaled slip for each m/s of sliding.
    sharpness: [R; 2],
    /// Force for each m/s of sliding, while there is little, N/(m/s).
    damping: [R; 2],
    /// As in [`Wheel`].
    response: R,
    max_damping: R,
}

impl<R: Real> Patch<R> {
    /// That of some wheels under a `load`, N.
    #[inline(always)]
    pub fn new<W: Width<Real = R>>(
        wheel: Gather<W, Wheel>,
        load: R,
        AxleConditions { friction, along, pedal, rolling_resistance }: AxleConditions<R>,
    ) -> Patch<R> {
        let per_speed = along.like(1.0) / along.abs().at_least(along.like(MIN_ROLLING_SPEED));
        let (lengthways, sideways) =
            (wheel.part(|it| &it.lengthways), wheel.part(|it| &it.sideways));
        let sharpness = [
            lengthways.get(|it| it.sharpness) * per_speed,
            sideways.get(|it| it.sharpness) * per_speed,
        ];
        let peak = [lengthways.peak(load, friction), sideways.peak(load, friction)];
        let rolling_resistance = wheel.get(|it| it.rolling_resistance) + rolling_resistance;
        Patch {
            peak,
            hold: pedal * wheel.get(|it| it.brake_force) + rolling_resistance * load,
            sharpness,
            damping: [peak[0] * sharpness[0], peak[1] * sharpness[1]],
            response: wheel.get(|it| it.response),
            max_damping: wheel.get(|it| it.max_damping),
        }
    }

    /// Begins a step, given the speeds of the tread and of the hub, m/s. The hub's is the way that it
    /// points, and to its left.
    #[inline(always)]
    pub fn begin_step<W: Width<Real = R>>(
        &self,
        curve: Gather<W, SlipCurve>,
        tread: R,
        [along, across]: [R; 2],
    ) -> Contact<R> {
        let slip = [(tread - along) * self.sharpness[0], across * self.sharpness[1]];
        let secant = curve.secant(slip);
        let damping = (self.damping[0] * secant).at_most(self.max_damping);
        let softening = tread.like(1.0) / (self.response * damping + 1.0);
        Contact {
            tread: along + (tread - along) * softening,
            response: self.response * softening,
            held: tread.like(0.0),
            along,
            damping,
            side_force: -across * (self.damping[1] * secant).at_most(self.max_damping),
            side_share: slip[1] * secant,
        }
    }

    /// Lets the brake stop the wheel if it can, and slow it if not. Call it again after a push.
    #[inline(always)]
    pub fn brake(&self, contact: &mut Contact<R>) {
        let (response, zero) = (contact.response, self.hold.like(0.0));
        let unbraked = contact.tread + contact.held * response;
        let turns = unbraked.abs().above(self.hold * response);
        let held = self.hold.negated_if(unbraked.below(zero));
        (contact.held, contact.tread) = (held, unbraked - held * response);
        if (!turns).any() {
            std::hint::cold_path();
            contact.held = R::select(turns, held, unbraked / response);
            contact.tread = R::select(turns, contact.tread, zero);
        }
    }

    /// Ends the step. Sets the speed of the `tread`, and gives the force on the car, N: the way that the
    /// wheel points, and to its left.
    #[inline(always)]
    pub fn end_step(&self, contact: Contact<R>, tread: &mut R) -> [R; 2] {
        let force = contact.damping * (contact.tread - contact.along);
        let (zero, one) = (force.like(0.0), force.like(1.0));
        let spare = (one - contact.side_share * contact.side_share).at_least(zero);
        let most_squared = self.peak[0] * self.peak[0] * spare;
        let beyond = (force * force).above(most_squared);
        if !beyond.any() {
            *tread = contact.tread;
            return [force, contact.side_force];
        }
        std::hint::cold_path();
        // Slip grew so fast that the damper passed the tyre's grip. The excess spins the wheel.
        let most = most_squared.sqrt().negated_if(force.below(zero));
        let mut spinning = Contact { response: self.response, ..contact };
        spinning.push(force - most);
        self.brake(&mut spinning);
        *tread = R::select(beyond, spinning.tread, contact.tread);
        [R::select(beyond, most, force), contact.side_force]
    }
}

/// A wheel in the course of a step.
#[derive(Clone, Copy)]
pub(crate) struct Contact<R> {
    /// The speed that the tread will have, given the forces so far, m/s.
    pub tread: R,
    /// What a further 1 N adds to that.
    pub response: R,
    /// The brake's force so far, N.
    held: R,
    along: R,
    damping: R,
    side_force: R,
    /// The share of its sideways grip that is in use.
    side_share: R,
}

impl<R: Real> Contact<R> {
    /// An axle whose tyres and brakes have acted already, so that only the clutch is still to come.
    #[inline(always)]
    pub fn turning(tread: R, response: R) -> Contact<R> {
        let zero = tread.like(0.0);
        let [held, along, damping, side_force, side_share] = [zero; 5];
        Contact { tread, response, held, along, damping, side_force, side_share }
    }

    /// Drives the tread with a force, N.
    #[inline(always)]
    pub fn push(&mut self, force: R) {
        self.tread = self.tread + force * self.response;
    }
}
