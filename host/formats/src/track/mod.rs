//! Track files, the stock tracks and the generator.
//!
//! [`load`] finds a track by name and hands its text to the reader of its format. Every reader
//! makes a [`Layout`] and notes the lines that its parts came from.

mod centre_line;
pub mod check;
mod close;
pub mod export;
mod foreign;
mod format;
pub mod generate;
mod ground;
mod lookup;
mod native;
mod number;
mod pits;
mod seeded;
mod source;
pub mod stock;
#[cfg(test)]
mod tests;
mod trk;

pub use lookup::{default_name, is_known, local_files};
pub use source::Source;

use crate::{FileError, file, torcs};
use centre_line::Kind;
use format::Format;
use lookup::Found;
use race_sim::Track;
use race_sim::track::Layout;
use seeded::Seeded;
use std::path::Path;

/// Ends that miss each other by more than these, m and rad, suggest that a file says something other
/// than its author meant. Historic tracks miss by up to 17 m and 0.084 rad.
const SUSPECT_GAP: f64 = 20.0;
const SUSPECT_KINK: f64 = 0.1;

/// A track, and its reader's warnings.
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
#[derive(Clone, Debug, PartialEq)]
pub struct Options {
    /// The factor on every length in a centre line: a CSV, GeoJSON or GPX file.
    pub scale: f64,
    /// The width of a centre line's road, m, in place of any that its file gives.
    pub width: Option<f64>,
    /// The names of a CSV file's columns, with commas between them, in place of any header.
    pub columns: Option<String>,
    /// The number or name of the line to use, in a GeoJSON or GPX file that has several.
    pub part: Option<String>,
    /// The seed of the track called `random`.
    pub seed: u64,
}

impl Default for Options {
    fn default() -> Options {
        Options { scale: 1.0, width: None, columns: None, part: None, seed: 0 }
    }
}

impl Options {
    /// A warning for each option that means nothing to a track of this kind, or to one that is no line.
    fn unused(&self, path: &Path, kind: Option<Kind>) -> Vec<FileError> {
        let is_map = matches!(kind, Some(Kind::GeoJson | Kind::Gpx));
        let options = [
            (
                self.scale != 1.0 && kind.is_none(),
                "is not scaled: only CSV, GeoJSON and GPX can be",
            ),
            (
                self.width.is_some() && kind.is_none(),
                "keeps its width: `--width` is for CSV, GeoJSON and GPX",
            ),
            (
                self.columns.is_some() && kind != Some(Kind::Table),
                "has no columns: `--columns` is for CSV",
            ),
            (self.part.is_some() && !is_map, "has no parts: `--part` is for GeoJSON and GPX"),
        ];
        let unused = options.into_iter().filter(|(is_unused, _)| *is_unused);
        unused.map(|(_, cause)| FileError::new(path, cause)).collect()
    }
}

/// Loads a track with the default [`Options`].
pub fn load(name_or_path: impl AsRef<Path>) -> Result<Loaded, FileError> {
    load_with(name_or_path, &Options::default())
}

/// Loads a track. The name is looked for as a path, then in `./tracks`, then among the stock
/// tracks, in any letter case and with or without its extension. `random` is a generated one, and
/// so is `STYLE:SEED`, such as `road:7`, unless a file has that name.
pub fn load_with(name_or_path: impl AsRef<Path>, options: &Options) -> Result<Loaded, FileError> {
    let name = name_or_path.as_ref();
    let generated = |loaded: Loaded| Loaded { warnings: options.unused(name, None), ..loaded };
    match lookup::find(name)? {
        // TORCS's reader opens the file itself, and a pipe can be read only once.
        Found::File(path) if Format::of_name(&path) == Some(Format::Torcs) && !path.is_file() => {
            parse(&path, "", options)
        }
        Found::File(path) => parse(&path, &file::read_text(&path)?, options),
        Found::Stock(stock) => parse(Path::new(stock.file_name), &stock.decoded(), options),
        Found::Random => Ok(generated(generate::random(options.seed).into())),
        Found::Seeded(seeded) => seeded.generate_one(name).map(generated),
    }
}

/// Loads the tracks that one word in a list stands for. It is a range of seeds such as `road:1-20`,
/// or any name that [`load_with`] takes, which is looked for in `folder` first. The empty path is the
/// current folder.
///
/// In a list `road:7` is always generated, so that a stored season keeps its tracks. A file of that
/// name is `./road:7`.
pub fn load_list(word: &str, folder: &Path, options: &Options) -> Result<Vec<Loaded>, FileError> {
    let name = Path::new(word);
    if let Some(Ok(seeded)) = Seeded::parse(name) {
        return seeded.generate_all(name);
    }
    if folder != Path::new("") {
        let beside = [folder.join(name), folder.join("tracks").join(name)];
        if let Some(loaded) = beside.iter().find_map(|path| load_with(path, options).ok()) {
            return Ok(vec![loaded]);
        }
    }
    // A file in `folder` that does not load is reported, not passed over.
    let path = if folder.join(name).is_file() { folder.join(name) } else { name.into() };
    Ok(vec![load_with(path, options)?])
}

/// The number of tracks that [`load_list`] gives for a word if it succeeds. It loads nothing.
pub fn count_in_list(word: &str) -> usize {
    Seeded::parse(Path::new(word)).and_then(Result::ok).map_or(1, |seeded| seeded.count())
}

/// Reads a track from `text`, which came from `path`. A TORCS track is read from its file instead.
pub fn parse(path: &Path, text: &str, options: &Options) -> Result<Loaded, FileError> {
    foreign::refuse(path, text)?;
    let format = match Format::of(path, text) {
        // A table of two or three columns does not show what it is.
        Format::Trk if options.columns.is_some() && Format::of_name(path).is_none() => {
            Format::Line(Kind::Table)
        }
        format => format,
    };
    let mut draft = match format {
        // RARS comes with a `random.trk` that is only a placeholder for a generated track.
        Format::Trk if lookup::is_random(path.file_name()) && !trk::has_segments(path, text) => {
            return Ok(generate::random(options.seed).into());
        }
        Format::Trk => trk::read(path, text)?,
        Format::Toml => native::read(path, text)?,
        Format::Line(kind) => centre_line::read(path, text, kind, options)?,
        Format::Torcs => {
            let (layout, warnings) = torcs::read_track(path)?;
            Draft { layout, warnings, source: Source::new(path) }
        }
    };
    let kind = if let Format::Line(kind) = format { Some(kind) } else { None };
    draft.warnings.extend(options.unused(path, kind));
    draft.build()
}

impl From<Track> for Loaded {
    /// A track that came from no file.
    fn from(track: Track) -> Loaded {
        Loaded { source: Source::new(Path::new(&track.name)), warnings: Vec::new(), track }
    }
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
        let track = source.build(layout)?;
        let (gap, kink) = track.closure_gap();
        if gap > SUSPECT_GAP || kink.abs() > SUSPECT_KINK {
            let remedy = "look at it with `race tracks show`";
            let cause = format!("{}; {remedy}", check::describe_gap(gap, kink));
            warnings.push(source.error_at(source::last_piece(&track), cause));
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
