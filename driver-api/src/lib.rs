//! The contract between `race` and its drivers.
//!
//! A driver implements [`Driver`] and names itself in [`export_driver!`]. It needs no `unsafe`, and
//! a panic only retires its car.
//!
//! ```
//! use race_api::{Controls, Driver, Info, Refusal, Setup, View};
//!
//! struct Snail;
//!
//! impl Driver for Snail {
//!     const INFO: Info = Info::new("snail", "Creeps along the centre line");
//!
//!     fn new(_: &Setup) -> Result<Self, Refusal> {
//!         Ok(Snail)
//!     }
//!
//!     fn drive(&mut self, view: &View) -> Controls {
//!         let alpha = -0.02 * view.offset - view.lateral_speed / view.speed.max(1.0);
//!         Controls::point_mass(alpha, 10.0)
//!     }
//! }
//!
//! race_api::export_driver!(Snail);
//! ```
//!
//! Units are SI. The world's y axis is a quarter turn anticlockwise from its x axis, angles grow
//! anticlockwise, and whatever is sideways is positive to the left.

pub mod abi;
mod cockpit;
mod driver;
mod edges;
#[doc(hidden)]
pub mod export;
mod host;
mod list;
pub mod math;
#[doc(hidden)]
pub mod plane;
mod setup;
mod track;
pub mod tyre;
pub mod units;
mod view;

pub use abi::{
    Car, Controls, DragsterControls, DragsterSituation, Nearby, Obstacle, Pits, Rival, RoadPoint,
    Route, Segment, Side, Situation, Stretch,
};
pub use cockpit::Cockpit;
pub use driver::{DragsterDriver, Driver, Info, Parameter, Refusal};
pub use edges::Edges;
pub use host::{Host, Layer};
pub use list::Items;
pub use setup::Setup;
pub use track::{Pose, Track};
pub use view::View;
