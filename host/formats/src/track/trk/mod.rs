//! RARS's `.trk` format: the right rail as straights and arcs, in feet.

mod read;
mod records;

pub(super) use read::read;
