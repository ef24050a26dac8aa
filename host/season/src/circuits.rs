//! Lists of tracks, named or generated from seeds.

use race_formats::FileError;
use race_formats::track::generate::{Recipe, Style, generate};
use race_formats::track::{self, Loaded};
use std::ops::RangeInclusive;
use std::path::Path;

/// The most tracks in a range of seeds.
const MAX_RANGE: u64 = 10_000;

/// The tracks that a word stands for: a name or a path, which is looked for in `folder` first, or
/// `STYLE:SEED` or `STYLE:FIRST-LAST` for generated ones.
pub fn load(word: &str, folder: &Path) -> Result<Vec<Loaded>, FileError> {
    let Some((style, seeds)) = generated(word)? else {
        let mut beside = [folder.join(word), folder.join("tracks").join(word)].into_iter();
        let found =
            beside.find_map(|path| track::load(path).ok()).filter(|_| folder != Path::new(""));
        let named = if folder.join(word).is_file() { folder.join(word) } else { word.into() };
        return Ok(vec![found.map_or_else(|| track::load(named), Ok)?]);
    };
    let made = seeds.map(|seed| generate(&Recipe { seed, style, ..Recipe::default() }));
    made.map(|track| track.map(Loaded::from).map_err(|error| FileError::new(word, error))).collect()
}

/// The number of tracks that [`load`] would give for a sound word.
pub(crate) fn count(word: &str) -> usize {
    generated(word).ok().flatten().map_or(1, |(_, seeds)| seeds.count())
}

/// The style and the seeds, if the word stands for generated tracks.
fn generated(word: &str) -> Result<Option<(Style, RangeInclusive<u64>)>, FileError> {
    let styled =
        word.split_once(':').and_then(|(style, seeds)| Some((style_called(style)?, seeds)));
    let Some((style, seeds)) = styled else { return Ok(None) };
    let (first, last) = seeds.split_once('-').unwrap_or((seeds, seeds));
    match (first.parse::<u64>(), last.parse::<u64>()) {
        (Ok(first), Ok(last)) if first <= last && last - first < MAX_RANGE => {
            Ok(Some((style, first..=last)))
        }
        _ => Err(FileError::new(
            word,
            "needs a seed or a range of up to 10,000, as in road:7 or road:1-20",
        )),
    }
}

fn style_called(name: &str) -> Option<Style> {
    let name = if name == "random" { Style::default().name() } else { name };
    Style::ALL.into_iter().find(|style| style.name() == name)
}
