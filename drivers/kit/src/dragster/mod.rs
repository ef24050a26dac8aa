//! The straight-line game of Activision's Dragster (1980): its exact rules, and the search for its
//! best play. The host runs these very rules, so a driver can look ahead with them.
//!
//! ```
//! use race_kit::dragster::{Buttons, Outcome, Run};
//!
//! let mut run = Run::new(0);
//! while run.outcome.is_none() {
//!     run.advance(Buttons::THROTTLE);
//! }
//! // Out of gear, the engine stands ten steps of throttle.
//! assert_eq!((run.outcome, run.step), (Some(Outcome::Blown), -68));
//! ```

mod rules;
mod run;
mod search;

pub use rules::{
    Buttons, MAX_ENGINE_SPEED, MAX_SPEED, PHASES, State, TOP_GEAR, TURBO_ENGINE_SPEED,
};
pub use run::{COUNTDOWN_STEPS, LAST_STEP, LINE, Outcome, Play, Run, STEP_LENGTH, Time};
pub use search::{Optimum, solve};
