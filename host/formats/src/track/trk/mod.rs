//! RARS's `.trk` format: the right rail as straights and arcs, in feet.

mod read;
mod records;
mod write;

pub(super) use read::read;
pub(super) use write::write;

/// Whether a file has enough records of numbers to be meant as a track.
pub(super) fn has_segments(path: &std::path::Path, text: &str) -> bool {
    records::Records::new(path, text).filter(|record| record.count() >= 2).nth(5).is_some()
}
