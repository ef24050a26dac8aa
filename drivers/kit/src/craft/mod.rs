//! Racecraft: handling the car, recovering from a spin, pit stops and traffic.
//!
//! A driver decides how it wants to accelerate, and [`Basics`] does the rest, in either car model.
//!
//! ```no_run
//! # fn example(setup: &race_api::Setup, view: &race_api::View) -> race_api::Controls {
//! use race_kit::craft::{Basics, Demand};
//!
//! // Before the start:
//! let mut basics = Basics::of(setup);
//!
//! // In a tick: 20 m/s along the centre line.
//! let bend = view.speed * view.speed * view.ahead[0].curvature;
//! let lateral = bend - view.offset - 2.0 * view.lateral_speed;
//! basics.controls(view, Demand { forward: 20.0 - view.speed, lateral, friction: 1.0 })
//! # }
//! ```

mod axle;
mod basics;
mod blocks;
mod handling;
mod lap_model;
mod pedals;
mod pit_plan;
mod recovery;
mod strategy;
mod stuck;
mod traffic;
pub mod yoke;

pub use crate::line::Demand;
pub use basics::Basics;
pub use blocks::{Block, Blocks};
pub use handling::Handling;
pub use pit_plan::PitPlan;
pub use recovery::Recovery;
pub use stuck::stuck;
pub use traffic::{Neighbour, Traffic};
