//! The car with an engine, a gearbox and tyres: a single-track model, driven by pedals and a wheel.
//!
//! An [`EngineCar`] is the plain data. A [`Chassis`] is one such car in motion.

mod chassis;
mod check;
mod constants;
mod crankshaft;
mod curve;
mod drive_lanes;
mod driveline;
mod dyno;
mod engine;
mod engine_spec;
mod gearbox;
mod instruments;
mod rotation;
mod slip_curve;
mod spec;
mod step;
mod tick;
mod tick_constants;
mod wheel;
mod world;

pub use chassis::Chassis;
pub use check::{CarError, MAX_WINGS};
pub use curve::Curve;
pub(crate) use curve::Line;
pub(crate) use driveline::Driveline;
pub use dyno::Performance;
pub(crate) use dyno::Straight;
pub use engine::{Demand, Engine};
pub use engine_spec::{EngineSpec, IdleMethod, Jitter, Peak, RPM};
pub(crate) use gearbox::ShiftPoints;
pub use instruments::Instruments;
pub use spec::{
    AIR_DENSITY, Axle, Body, Brakes, EngineCar, GRAVITY, Gear, GearboxSpec, Grip, Range, Shift,
    Wing,
};
pub(crate) use tick::tick_together;
pub(crate) use wheel::Contact;
pub use world::{Conditions, Motion};

/// The time between two sets of controls, s.
pub const TICK: f64 = 0.02;
/// The steps of physics in a tick.
const STEPS: u32 = 10;
/// The length of a step, s.
const STEP: f64 = TICK / STEPS as f64;

/// The number of whole steps of length `step` that it takes for `time` to pass.
fn whole_steps(time: f64, step: f64) -> u32 {
    (time / step - 1e-9).ceil() as u32
}
