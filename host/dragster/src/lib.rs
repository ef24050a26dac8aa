//! The dragster game as the host needs it: the rules and the solver, which it shares with drivers
//! through `race_kit`, contests between drivers, the text form of a play, and the chart of a run.
#![forbid(unsafe_code)]

mod attempt;
mod input_list;
mod plot;
mod report;
mod score;

pub use attempt::{Attempt, Contestant, Notice};
pub use input_list::{InputList, digits};
pub use plot::plot;
pub use race_kit::dragster::*;
pub use report::RunReport;
pub use score::{Score, ScoredRun, score};
