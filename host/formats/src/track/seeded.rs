//! The names of generated tracks: `STYLE:SEED`, and `STYLE:FIRST-LAST` for a range of seeds.

use super::Loaded;
use super::generate::{Recipe, Style, generate};
use crate::FileError;
use std::ops::RangeInclusive;
use std::path::Path;

/// The most tracks in a range of seeds.
const MAX_RANGE: u64 = 10_000;

/// The generated tracks that a name stands for.
pub(super) struct Seeded {
    style: Style,
    seeds: RangeInclusive<u64>,
}

impl Seeded {
    /// Reads a name. Gives nothing unless it starts with a style and a colon, and an error if no seed
    /// or range follows.
    pub fn parse(name: &Path) -> Option<Result<Seeded, FileError>> {
        let (style, seeds) = name.to_str()?.split_once(':')?;
        let style = style_called(style)?;
        let (first, last) = seeds.split_once('-').unwrap_or((seeds, seeds));
        Some(match (first.parse::<u64>(), last.parse::<u64>()) {
            (Ok(first), Ok(last)) if first <= last && last - first < MAX_RANGE => {
                Ok(Seeded { style, seeds: first..=last })
            }
            _ => Err(FileError::new(
                name,
                "needs a seed or a range of up to 10,000, as in road:7 or road:1-20",
            )),
        })
    }

    /// The number of tracks.
    pub fn count(&self) -> usize {
        self.seeds.clone().count()
    }

    /// Generates every track. `name` is for messages.
    pub fn generate_all(&self, name: &Path) -> Result<Vec<Loaded>, FileError> {
        self.seeds.clone().map(|seed| self.generate(seed, name)).collect()
    }

    /// Generates the track, or refuses a range of several. `name` is for messages.
    pub fn generate_one(&self, name: &Path) -> Result<Loaded, FileError> {
        let first = *self.seeds.start();
        if self.count() > 1 {
            let (count, style) = (crate::text::grouped(self.count()), self.style.name());
            let cause = format!("is {count} tracks; name only one here, as in {style}:{first}");
            return Err(FileError::new(name, cause));
        }
        self.generate(first, name)
    }

    fn generate(&self, seed: u64, name: &Path) -> Result<Loaded, FileError> {
        let track = generate(&Recipe { seed, style: self.style, ..Recipe::default() });
        track.map(Loaded::from).map_err(|error| FileError::new(name, error))
    }
}

fn style_called(name: &str) -> Option<Style> {
    let name = if name == "random" { Style::default().name() } else { name };
    Style::ALL.into_iter().find(|style| style.name() == name)
}
