//! Writing a track to a file.

use super::centre_line::{self, HEADER};
use super::format::Format;
use super::{native, trk};
use crate::file::{self, Kind};
use crate::{FileError, text};
use race_api::{Segment, Side};
use race_sim::Track;
use std::path::Path;

const CSV: Format = Format::Line(centre_line::Kind::Table);

/// Other tables have an x and a y too, such as telemetry, so only our own header counts.
const CENTRE_LINE: Kind =
    Kind { name: "a centre line", matches: |bytes| text::decode(bytes).starts_with(HEADER) };
const TRACK: Kind = Kind { name: "a track in TOML or RARS's format", matches: is_track };

fn is_track(bytes: &[u8]) -> bool {
    let text = text::decode(bytes);
    match Format::of_text(&text) {
        Format::Toml => true,
        Format::Trk | Format::Line(_) => trk::read(Path::new(""), &text).is_ok(),
        Format::Torcs => false,
    }
}

/// Whether [`save`] can write a file of this name.
pub fn can_save(path: &Path) -> bool {
    matches!(Format::of_name(path), Some(Format::Trk | Format::Toml | CSV))
}

/// The kind of file that [`save`] writes under this name.
pub fn kind_for(path: &Path) -> Kind {
    if Format::of_name(path) == Some(CSV) { CENTRE_LINE } else { TRACK }
}

/// Writes a track as `.trk` or `.csv` if `path` ends so, and otherwise as TOML. Gives what the file loses.
pub fn save(track: &Track, path: &Path) -> Result<Vec<String>, FileError> {
    let (text, losses) = match Format::of_name(path) {
        Some(Format::Trk) => to_trk(track),
        Some(CSV) => to_csv(track),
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

/// A track's centre line and widths as CSV, and a sentence for each thing that it loses.
pub fn to_csv(track: &Track) -> (String, Vec<String>) {
    centre_line::write(track)
}

/// What a track has beyond the outline of its main route and its pits.
pub(super) fn beyond_the_outline(track: &Track) -> Vec<String> {
    let any = |test: &dyn Fn(&Segment) -> bool| track.main().iter().any(test);
    let on_a_side = |test: &dyn Fn(&Side) -> bool| any(&|it| test(&it.left) || test(&it.right));
    let parts = [
        (on_a_side(&|side| side.verge != [0.0; 2]), "the verges"),
        (on_a_side(&|side| side.has_barrier()), "the barriers"),
        (any(&|it| it.friction != 1.0 || it.rolling_resistance != 0.0), "the surfaces' friction"),
        (any(&|it| it.height != [0.0; 2]), "the heights"),
        (any(&|it| it.banking != [0.0; 2]), "the banking"),
        (!track.routes.is_empty(), "the alternative routes"),
        (!track.obstacles.is_empty(), "the obstacles"),
    ];
    parts.into_iter().filter(|(is_there, _)| *is_there).map(|(_, what)| what.into()).collect()
}
