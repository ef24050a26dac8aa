//! Racing lines: planning the quickest lap, and driving it.
//!
//! An [`Envelope`] says what a car can do, and a [`Corridor`] where it may go. The planner finds the
//! [`Line`] of least lap time between them, and [`shared`] does so once for all of a driver's cars.
//! A [`Navigator`] drives such lines through traffic, and gives a [`Demand`] in each tick that
//! [`craft`](crate::craft) turns into controls. A [`Habit`] is a line that was learnt from driving
//! instead, and a [`LineFile`] keeps it.
//!
//! ```no_run
//! # fn example(setup: &race_api::Setup, view: &race_api::View) {
//! use race_kit::line::{self, Envelope};
//!
//! // Before the start: leave 5% of the grip unused, and keep half a metre from the edges.
//! let lines = line::shared(&setup.track(), &Envelope::of(setup).with_grip(0.95), 0.5);
//!
//! // In a tick:
//! let line = lines.quickest();
//! let place = line.locate([view.x, view.y], view.distance);
//! let ahead = line.at(place.point.along + 20.0);
//! println!("{} m off the line, {} m/s ahead", place.left, ahead.speed);
//! # }
//! ```

mod corridor;
mod course;
mod cyclic_matrix;
mod drive;
mod effort;
mod encounter;
mod envelope;
mod evaluate;
mod file;
mod forecast;
mod gate;
mod habit;
mod horizon;
mod jet;
mod lines;
mod navigator;
mod obstacles;
mod opening;
mod path;
mod plan;
mod profile;
mod refine;
mod search;
mod shaping;
pub mod sketch;
mod solid;
mod solver;
mod surroundings;
mod survey;
mod tactics;
#[cfg(test)]
mod tests;
mod trail;
mod tread;

pub use corridor::Corridor;
pub use course::Demand;
pub(crate) use effort::Effort;
pub use envelope::{Envelope, Ground};
pub use file::{Fault, LearntLine, LineFile, MAX_LINES, Subject};
pub use gate::Gate;
pub use habit::{Habit, Trace, Waypoint};
pub use lines::{Lines, Way, shared};
pub use navigator::Navigator;
pub(crate) use path::whole;
pub use path::{Line, Place, Point};
pub use plan::Taste;
pub use tread::Tread;
