//! From what a user calls a track to its file.

use super::format::EXTENSIONS;
use super::seeded::Seeded;
use super::stock::{self, Stock};
use crate::FileError;
use crate::file::{children, existing};
use crate::text::suggestion;
use crate::torcs::installed;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

/// A file in the current folder is preferred to a stock track only if it has one of these extensions:
/// `oval.csv` is more often the telemetry of a race on `oval` than a track.
const PREFERRED_EXTENSIONS: &[&str] = &["trk", "toml"];
const FOLDER: &str = "tracks";

pub(super) enum Found {
    File(PathBuf),
    Stock(&'static Stock),
    Random,
    Seeded(Seeded),
}

/// The track to race on when none is named: `trackfil.trk` if it is in the current folder.
pub fn default_name() -> &'static str {
    if file_called(Path::new("trackfil.trk"), &[]).is_some() { "trackfil.trk" } else { "track.trk" }
}

/// The track files in `./tracks`, by name.
pub fn local_files() -> Vec<PathBuf> {
    track_files(Path::new(FOLDER))
}

/// Whether a name stands for a stock or generated track, or for a file with a track's extension.
pub fn is_known(name: &Path) -> bool {
    find(name).is_ok_and(|found| match found {
        Found::File(path) => EXTENSIONS.contains(&lowercase(path.extension()).as_str()),
        Found::Stock(_) | Found::Random | Found::Seeded(_) => true,
    })
}

pub(super) fn find(name: &Path) -> Result<Found, FileError> {
    let stock = || name.to_str().and_then(stock::find).map(Found::Stock);
    let file = |path: &Path, extensions| file_called(path, extensions).map(Found::File);
    file(name, PREFERRED_EXTENSIONS)
        .or_else(|| file(&Path::new(FOLDER).join(name), &EXTENSIONS))
        .or_else(stock)
        .or_else(|| is_random(Some(name.as_os_str())).then_some(Found::Random))
        .or_else(|| file(name, &EXTENSIONS))
        // TORCS keeps each track in a folder of its name.
        .or_else(|| file(&name.join(name.file_name()?), &EXTENSIONS))
        .map(Ok)
        .or_else(|| Some(Seeded::parse(name)?.map(Found::Seeded)))
        .or_else(|| installed::find(installed::tracks(), name).map(Found::File).map(Ok))
        .unwrap_or_else(|| Err(not_found(name)))
}

/// Whether this is the name of the generated track.
pub(super) fn is_random(name: Option<&OsStr>) -> bool {
    matches!(lowercase(name).as_str(), "random" | "random.trk")
}

/// The file that `path` names, as it stands or with one of the `extensions`. The exact spelling is
/// preferred to one in another case.
fn file_called(path: &Path, extensions: &[&str]) -> Option<PathBuf> {
    let mut spellings = vec![path.to_path_buf()];
    spellings.extend(extensions.iter().map(|extension| path.with_added_extension(extension)));
    // Not `is_file`, since a pipe can be read too.
    let readable = |path: &PathBuf| path.exists() && !path.is_dir();
    let exact = spellings.iter().find(|path| readable(path)).cloned();
    exact.or_else(|| spellings.iter().filter_map(|path| existing(path)).find(readable))
}

fn lowercase(name: Option<&OsStr>) -> String {
    name.unwrap_or_default().to_string_lossy().to_lowercase()
}

fn track_files(folder: &Path) -> Vec<PathBuf> {
    let is_track = |path: &PathBuf| EXTENSIONS.contains(&lowercase(path.extension()).as_str());
    children(folder).into_iter().filter(|path| is_track(path) && path.is_file()).collect()
}

fn not_found(name: &Path) -> FileError {
    if name.is_dir() {
        return FileError::new(name, "is a folder; name a track file in it");
    }
    let folder = name.parent().unwrap_or(Path::new(""));
    let mut known = track_files(folder);
    if folder.as_os_str().is_empty() {
        known.extend(local_files());
        known.extend(stock::ALL.iter().map(|stock| stock.file_name.into()));
        known.push("random".into());
        known.extend(installed::tracks());
    }
    let stems = known.iter().filter_map(|path| path.file_stem()?.to_str());
    let hint = match suggestion(&lowercase(name.file_stem()), stems) {
        hint if hint.is_empty() => format!("; `race tracks` lists them{}", installed::advice()),
        hint => hint,
    };
    FileError::new(name, format_args!("there is no such track{hint}"))
}
