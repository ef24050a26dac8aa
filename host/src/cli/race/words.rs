//! The words of RARS's command line: `[TRACK] [CARS] [LAPS] [fast]`.

use crate::cli::Usage;
use race_sim::{MAX_CARS, MAX_LAPS};
use std::ffi::OsString;
use std::path::PathBuf;

#[derive(Debug, Default, PartialEq)]
pub(super) struct Words {
    pub track: Option<PathBuf>,
    pub cars: Option<usize>,
    pub laps: Option<u32>,
    pub fast: bool,
}

impl Words {
    pub fn parse(words: &[OsString]) -> Result<Words, Usage> {
        let mut parsed = Words::default();
        for (place, raw) in words.iter().enumerate() {
            let word = raw.to_string_lossy();
            let is_number = !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit());
            if parsed.laps.is_some() || word.eq_ignore_ascii_case("fast") {
                parsed.fast = true;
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
            Ok(Words { track, cars: Some(9), laps: Some(12), fast: false })
        );
    }

    #[test]
    fn fast_may_stand_anywhere_and_any_word_after_both_numbers_means_it() {
        for line in ["oval FAST 9 12", "oval 9 fast 12", "oval 9 12 xxx", "oval 9 12 3"] {
            assert_eq!(parse(line), parse("oval 9 12 fast"));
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
