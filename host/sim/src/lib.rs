//! The simulation: tracks, cars, rules and the tick. It uses no files, clock or threads, and the
//! same inputs give the same bits on every machine. Start at [`Race`].
#![forbid(unsafe_code)]

mod block;
mod collision;
mod digest;
pub mod engine_car;
mod event;
pub mod four_wheel;
mod grid;
mod incident;
mod incidents;
mod lanes;
mod model;
mod nearby;
mod notes;
mod outcome;
mod physics;
mod pit_stop;
pub mod point_mass;
mod race;
#[cfg(test)]
mod reference;
mod rulebook;
mod spec;
mod timing;
pub mod track;
mod traffic;
mod wall_contact;

use race_api::plane;

pub use event::Event;
pub use grid::{MAX_CARS, grid_capacity};
pub use incident::{Incident, IncidentKind, IncidentList};
pub use model::Model;
pub use notes::{Drawing, LogLine, Notes, Shape};
pub use outcome::{CarResult, Outcome, RaceOptions, Reason, Status, TrackSummary};
pub use physics::{Physics, UnknownPhysics};
pub use race::{Briefing, CarInstruments, CarState, IncidentLog, Placing, Race, Seat, SensorNoise};
pub use rulebook::{Rulebook, Skill};
pub use spec::{CarSpec, Entrant, MAX_LAPS, RaceSpec, Rules, SpecError, Stage};
pub use track::Track;
