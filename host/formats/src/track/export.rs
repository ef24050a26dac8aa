//! Writing a track to a file.

use super::format::Format;
use super::{native, trk};
use crate::file::{self, Kind};
use crate::{FileError, text};
use race_sim::Track;
use std::path::Path;

/// A track in either of the formats that are written.
pub const TRACK: Kind = Kind { name: "a track in TOML or RARS's format", matches: is_track };

fn is_track(bytes: &[u8]) -> bool {
    let text = text::decode(bytes);
    match Format::of_text(&text) {
        Format::Toml => true,
        Format::Trk | Format::Csv => trk::read(Path::new(""), &text).is_ok(),
        Format::Torcs => false,
    }
}

/// Whether [`save`] can write a file of this name.
pub fn can_save(path: &Path) -> bool {
    matches!(Format::of_name(path), Some(Format::Trk | Format::Toml))
}

/// Writes a track as `.trk` if `path` ends so, and otherwise as TOML. Gives what the file loses.
pub fn save(track: &Track, path: &Path) -> Result<Vec<String>, FileError> {
    let (text, losses) = match Format::of_name(path) {
        Some(Format::Trk) => to_trk(track),
        _ => (to_toml(track), Vec::new()),
    };
    file::write(path, text).map(|()| losses)
}

/// A track in our own format, which holds everything.
pub fn to_toml(track: &Track) -> String {
    native::write(track.layout())
}

/// A track in RARS's format, and a sentence for each thing that it loses.
pub fn to_trk(track: &Track) -> (String, Vec<String>) {
    trk::write(track)
}
