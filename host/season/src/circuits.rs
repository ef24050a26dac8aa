//! Lists of tracks, named or generated from seeds.

use race_formats::FileError;
use race_formats::track::generate::{Recipe, Style, generate};
use race_formats::track::{self, Loaded};
use std::path::Path;

/// The most tracks in a range of seeds.
const MAX_RANGE: u64 = 10_000;

/// The tracks that a word stands for: a name or a path, which is looked for in `folder` first, or
/// `STYLE:SEED` or `STYLE:FIRST-LAST` for generated ones.
pub fn load(word: &str, folder: &Path) -> Result<Vec<Loaded>, FileError> {
    let generated =
        word.split_once(':').and_then(|(style, seeds)| Some((style_called(style)?, seeds)));
    let Some((style, seeds)) = generated else {
        let mut beside = [folder.join(word), folder.join("tracks").join(word)].into_iter();
        let found =
            beside.find_map(|path| track::load(path).ok()).filter(|_| folder != Path::new(""));
        let named = if folder.join(word).is_file() { folder.join(word) } else { word.into() };
        return Ok(vec![found.map_or_else(|| track::load(named), Ok)?]);
    };
    let (first, last) = seeds.split_once('-').unwrap_or((seeds, seeds));
    let range = first.parse::<u64>().ok().zip(last.parse::<u64>().ok());
    let (first, last) = range
        .filter(|(first, last)| first <= last && last - first < MAX_RANGE)
        .ok_or_else(|| {
            FileError::new(
                word,
                "needs a seed or a range of up to 10,000, as in road:7 or road:1-20",
            )
        })?;
    let made = (first..=last).map(|seed| generate(&Recipe { seed, style, ..Recipe::default() }));
    made.map(|track| track.map(Loaded::from).map_err(|error| FileError::new(word, error))).collect()
}

fn style_called(name: &str) -> Option<Style> {
    let name = if name == "random" { Style::default().name() } else { name };
    Style::ALL.into_iter().find(|style| style.name() == name)
}
