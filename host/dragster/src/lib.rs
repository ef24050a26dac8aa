//! The dragster game as the host needs it: the rules and the solver, which it shares with drivers
//! through `race_kit`, the text form of a play, and the plot of a run.
#![forbid(unsafe_code)]

mod input_list;
mod plot;

pub use input_list::{InputList, digits};
pub use plot::plot;
pub use race_kit::dragster::*;
