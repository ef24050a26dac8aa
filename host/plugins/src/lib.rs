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
mod info;
mod lineup;
mod linux;
mod native;
mod notes;
mod options;
mod package;
mod paddock;
mod probe;
mod scratch;
mod store;
mod worker;

pub use argument::split_list;
pub use catalogue::{Catalogue, Listing};
pub use drivers::{Drivers, Occupant, Pilot, Report};
pub use entry::Entry;
pub use error::{Error, Failure, Fault};
pub use info::{Info, Parameter, ParameterKind};
pub use linux::{guard_terminal, reserve_stdout};
pub use notes::{Drawing, LogLine, Notes, Shape};
pub use options::{Budgets, Options};
pub use package::Origin;
pub use paddock::{Finish, Heat, Observer, Paddock};
pub use probe::{Probe, ProbeCar};
pub use worker::{run_worker, worker_hook};
