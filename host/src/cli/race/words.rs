//! The words of RARS's command line: `[TRACK] [CARS] [LAPS] [fast]`.

use super::grid::HUMAN;
use crate::cli::Usage;
use race_formats::text::printable;
use race_formats::track;
use race_plugins::{Catalogue, SCR, is_library_path, split_list};
use race_sim::{MAX_CARS, MAX_LAPS};
use std::ffi::OsString;
use std::path::{Path, PathBuf, is_separator};

#[derive(Debug, Default, PartialEq)]
pub(super) struct Words {
    pub track: Option<PathBuf>,
    pub cars: Option<usize>,
    pub laps: Option<u32>,
    pub fast: bool,
    /// The other words after both numbers. As in RARS, they only mean `fast`.
    pub dropped: Vec<String>,
}

impl Words {
    pub fn parse(words: &[OsString]) -> Result<Words, Usage> {
        let mut parsed = Words::default();
        for (place, raw) in words.iter().enumerate() {
            let word = raw.to_string_lossy();
            let is_number = !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit());
            if word.eq_ignore_ascii_case("fast") {
                parsed.fast = true;
            } else if parsed.laps.is_some() {
                parsed.fast = true;
                parsed.dropped.push(word.into());
            } else if is_number && parsed.cars.is_none() {
                parsed.cars = Some(count(&word, MAX_CARS as u32, "cars")? as usize);
            } else if is_number {
                parsed.laps = Some(count(&word, MAX_LAPS, "laps")?);
            } else if place == 0 {
                parsed.track = Some(raw.into());
            } else {
                return Err(Usage(format!(
                    "`{word}` is neither a whole number nor `fast`; the order is race [TRACK] [CARS] [LAPS] [fast]"
                )));
            }
        }
        Ok(parsed)
    }

    /// One for each dropped word that the user probably meant as something else.
    pub fn warnings(&self, catalogue: &Catalogue) -> impl Iterator<Item = String> {
        self.dropped.iter().filter_map(|word| {
            let (what, remedy) = meaning(word, catalogue)?;
            Some(printable(&format!("`{word}` names {what}, but here only means `fast`; {remedy}")))
        })
    }
}

/// What a word names, and how to say that.
fn meaning(word: &str, catalogue: &Catalogue) -> Option<(&'static str, &'static str)> {
    let path = Path::new(word);
    let is_driver = |argument: &String| {
        let name = argument.split(':').next().unwrap_or_default();
        let is_library = is_library_path(Path::new(name));
        // A path is not opened: a word that is dropped must not load a library.
        let is_name = !Path::new(name).exists() && !name.contains(is_separator);
        let is_external = [HUMAN, SCR].iter().any(|known| name.eq_ignore_ascii_case(known));
        is_library || is_external || is_name && catalogue.driver(name).is_ok()
    };
    if split_list(word).iter().any(is_driver) {
        Some(("a driver", "give each driver its own -d, or separate them by commas"))
    } else if track::is_known(path) {
        Some(("a track", "put the track first: race TRACK CARS LAPS"))
    } else {
        path.exists().then_some(("a file", "put a track first, or any other file after its option"))
    }
}

fn count(word: &str, limit: u32, what: &str) -> Result<u32, Usage> {
    let count = word.parse().ok().filter(|count| (1..=limit).contains(count));
    count.ok_or_else(|| Usage(format!("a race has from 1 to {limit} {what}, not {word}")))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(line: &str) -> Result<Words, String> {
        Words::parse(&line.split_whitespace().map(OsString::from).collect::<Vec<_>>())
            .map_err(|usage| usage.0)
    }

    #[test]
    fn the_first_number_is_the_cars_and_the_second_the_laps() {
        assert_eq!(parse(""), Ok(Words::default()));
        assert_eq!(parse("7"), Ok(Words { cars: Some(7), ..Words::default() }));
        let track = Some("speed".into());
        assert_eq!(
            parse("speed 9 12"),
            Ok(Words { track, cars: Some(9), laps: Some(12), ..Words::default() })
        );
    }

    #[test]
    fn fast_may_stand_anywhere_and_any_word_after_both_numbers_means_it() {
        for line in ["oval FAST 9 12", "oval 9 fast 12", "oval 9 12 xxx", "oval 9 12 3"] {
            let kept = parse(line).map(|words| Words { dropped: Vec::new(), ..words });
            assert_eq!(kept, parse("oval 9 12 fast"));
        }
        assert_eq!(parse("fast"), Ok(Words { fast: true, ..Words::default() }));
    }

    #[test]
    fn other_words_and_numbers_beyond_the_limits_are_refused() {
        assert!(parse("oval 9 fats").unwrap_err().starts_with("`fats` is neither"));
        assert_eq!(parse("257").unwrap_err(), "a race has from 1 to 256 cars, not 257");
        assert!(
            parse("0").is_err()
                && parse("2 100001").is_err()
                && parse("2 99999999999999999999").is_err()
        );
    }
}
