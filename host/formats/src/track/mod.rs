//! Track files, the stock tracks and the generator.
//!
//! [`load`] finds a track by name and hands its text to the reader of its format. Every reader
//! makes a [`Layout`] and notes the lines that its parts came from.

mod lookup;
pub mod pits;
mod source;
pub mod stock;
#[cfg(test)]
mod tests;
pub mod trk;

pub use lookup::{default_name, local_files};
pub use source::Source;

use crate::{FileError, file};
use lookup::Found;
use race_sim::Track;
use race_sim::track::Layout;
use std::path::Path;

/// Ends that miss each other by more than this, m or rad, suggest that a file says something other
/// than its author meant. Historic tracks miss by up to 17 m and 0.084 rad.
const SUSPECT_GAP: (f64, f64) = (20.0, 0.1);

/// A track, and what its reader has to say.
#[derive(Clone, Debug)]
pub struct Loaded {
    /// The track.
    pub track: Track,
    /// What was doubtful or had to be changed. Show these to the user.
    pub warnings: Vec<FileError>,
    /// Where its parts came from.
    pub source: Source,
}

/// What a name alone does not say about a track.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Options {
    /// The factor on every length in a centre-line CSV file.
    pub scale: f64,
    /// The seed of the track called `random`.
    pub seed: u64,
}

impl Default for Options {
    fn default() -> Options {
        Options { scale: 1.0, seed: 0 }
    }
}

/// Loads a track with the default [`Options`].
pub fn load(name_or_path: impl AsRef<Path>) -> Result<Loaded, FileError> {
    load_with(name_or_path, &Options::default())
}

/// Loads a track. The name is looked for as a path, then in `./tracks`, then among the stock
/// tracks, in any letter case and with or without its extension.
pub fn load_with(name_or_path: impl AsRef<Path>, options: &Options) -> Result<Loaded, FileError> {
    match lookup::find(name_or_path.as_ref())? {
        Found::File(path) if path.extension().is_some_and(|it| it.eq_ignore_ascii_case("xml")) => {
            let (layout, warnings) = crate::torcs::read_track(&path)?;
            Draft { layout, warnings, source: Source::new(&path) }.build()
        }
        Found::File(path) => parse(&path, &file::read_text(&path)?, options),
        Found::Stock(stock) => stock.load(),
    }
}

/// Reads a track from `text`, which came from `path`.
pub fn parse(path: &Path, text: &str, _: &Options) -> Result<Loaded, FileError> {
    trk::read(path, text)?.build()
}

/// What a reader makes of a file.
struct Draft {
    layout: Layout,
    warnings: Vec<FileError>,
    source: Source,
}

impl Draft {
    fn build(self) -> Result<Loaded, FileError> {
        let Draft { layout, mut warnings, source } = self;
        let track = Track::new(layout).map_err(|error| source.blame(error.part, error.cause))?;
        let (gap, kink) = track.closure_gap();
        if gap > SUSPECT_GAP.0 || kink.abs() > SUSPECT_GAP.1 {
            let degrees = kink.abs().to_degrees();
            let cause = format!(
                "the end of the track misses its start by {gap:.1} m and {degrees:.1} degrees; \
                 look at it with `race tracks show`"
            );
            warnings.push(source.blame(source::last_piece(&track), cause));
        }
        Ok(Loaded { track, warnings, source })
    }
}

/// A layout of these pieces that is named after its file.
fn layout_for(path: &Path, pieces: Vec<race_sim::track::Piece>) -> Layout {
    let [name, file_name] = [path.file_stem(), path.file_name()]
        .map(|part| part.unwrap_or_default().to_string_lossy().into_owned());
    Layout { file_name, ..Layout::new(&name, pieces) }
}
