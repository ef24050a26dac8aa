//! The browser viewer of race: a server for races as they run, and a page made from a replay.
//!
//! It is shown each tick after the drivers have replied and before the race steps, and once more at
//! the end. It only reads a race, and never changes one.
#![forbid(unsafe_code)]

mod encoding;
mod input;
mod page;
mod server;

pub use encoding::{Gap, Gaps};
pub use input::HumanInput;
pub use page::{PAGE, write_page, write_page_with_link};
pub use server::{Broadcast, Pace, Viewer};
