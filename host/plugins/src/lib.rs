//! Finding, loading and confining drivers, and calling them in a race.
//!
//! A [`Catalogue`] turns what the user wrote into an [`Entry`]. [`Drivers`] seats entries in one
//! race, a [`Paddock`] runs many races together, and a [`Probe`] makes single calls. Stock and
//! trusted libraries run in this process and all others in confined workers; callers see no
//! difference. A program calls [`worker_hook`] first, so that it can serve as its own worker.
//!
//! ```
//! # use race_plugins::*;
//! # use race_sim::{*, track::*};
//! # let circle = Layout::new("circle", vec![Piece::road(628.3185, 0.01, 20.0)]);
//! # let track = Track::new(circle).unwrap().into();
//! let entries = [Catalogue::new(Options::default()).entry("follower")?];
//! let entrants = vec![entries[0].entrant(CarSpec::PointMass)];
//! let mut race = Race::new(RaceSpec { track, entrants, rules: Rules::default(), seed: 0 })?;
//! let mut drivers = Drivers::seat(&mut race, &entries)?;
//! while !race.is_over() {
//!     drivers.drive(&mut race);
//!     race.step();
//! }
//! let report = drivers.finish(&mut race);
//! assert_eq!(report.outcome(&race).cars[0].laps, 4);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod argument;
mod batch;
mod catalogue;
mod data;
mod drivers;
mod entry;
mod error;
mod heat;
mod info;
mod lineup;
mod linux;
mod native;
mod notes;
mod occupant;
mod options;
mod package;
mod paddock;
mod probe;
mod report;
mod scratch;
mod store;
mod worker;

pub use argument::split_list;
pub use catalogue::{Catalogue, Listing, libraries_in};
pub use drivers::Drivers;
pub use entry::Entry;
pub use error::{Error, Failure, Fault};
pub use heat::{Finish, Heat, Observer};
pub use info::{Info, Parameter, ParameterKind};
pub use linux::{guard_terminal, ignores_hangups, reserve_stdout, restore_terminal};
pub use occupant::{Occupant, Pilot};
pub use options::{Budgets, Options};
pub use package::Origin;
pub use paddock::Paddock;
pub use probe::{Probe, ProbeCar};
pub use race_sim::{Drawing, LogLine, Notes, Shape};
pub use report::Report;
#[doc(hidden)]
pub use worker::fuzzing;
pub use worker::{run_worker, worker_hook};
