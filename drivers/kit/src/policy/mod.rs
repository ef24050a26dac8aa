//! Learnt policies: what one observes, what its actions mean, and the file that holds it.
//!
//! The Python package's environments and the stock driver of `.policy` files both use this, so a
//! policy gets the same numbers in a race as in training. So can a driver with a model of its own:
//!
//! ```no_run
//! # fn example(setup: &race_api::Setup, view: &race_api::View) -> race_api::Controls {
//! use race_kit::policy::{Actions, Form, Interface, Scene, Sensors};
//!
//! // Before the start: the defaults of `Race-v1` for the point mass.
//! let interface = Interface { form: Form::Wide, ..Interface::default() };
//! let (sensors, actions) = (Sensors::new(&interface), Actions::new(&interface));
//! let (car, track) = (setup.car(), setup.track());
//!
//! // In a tick:
//! let scene = Scene { car: &car, track: &track, edges: None, index: setup.car_index as usize };
//! let mut observation = vec![0.0; sensors.width()];
//! sensors.observe(&scene, view, &mut observation);
//! let action = [0.0, 0.5]; // from your model
//! actions.controls(&action, &car, view)
//! # }
//! ```

mod actions;
mod file;
mod interface;
mod network;
mod ranges;
mod road;
mod sensors;

pub use actions::Actions;
pub use file::Policy;
pub use interface::{Form, Interface, RangeFinders};
pub use network::{Layer, Network, Workspace};
pub use sensors::{Scene, Sensors};
