//! Damaged files are refused or read, and never cause a panic or a hang.

use super::centre_line::stadium;
use crate::track::check::check;
use crate::track::export::{to_toml, to_trk};
use crate::track::{Options, parse, stock};
use race_api::math::Random;
use std::path::Path;

const NUMBERS: [&str; 12] =
    ["0", "-1", "1e308", "1e-308", "nan", "inf", "1e7", "0.001", "360", "900", "[0, 1e9]", "1,5"];

fn mutated(text: &str, dice: &mut Random) -> String {
    let mut words: Vec<&str> = text.split_inclusive([' ', '\n', ',']).collect();
    let mut pick = |count: usize| dice.bits() as usize % count;
    let (place, other) = (pick(words.len()), pick(words.len()));
    let number =
        (place..words.len()).find(|&it| words[it].starts_with(|c: char| c.is_ascii_digit()));
    let replacement;
    match (pick(8), number) {
        (0, _) => words.truncate(place),
        (1, _) => words.swap(place, other),
        (2, _) | (_, None) => drop(words.remove(place)),
        (_, Some(number)) => {
            let ending = words[number].trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
            replacement = format!("{}{ending}", NUMBERS[pick(NUMBERS.len())]);
            words[number] = &replacement;
        }
    }
    words.concat()
}

fn survives(file_name: &str, text: &str, rounds: usize) {
    let (mut dice, mut accepted) = (Random::new(5), 0);
    for _ in 0..rounds {
        let text = mutated(text, &mut dice);
        if let Ok(loaded) = parse(Path::new(file_name), &text, &Options::default()) {
            check(&loaded);
            to_trk(&loaded.track);
            parse(Path::new("a.toml"), &to_toml(&loaded.track), &Options::default()).expect(&text);
            accepted += 1;
        }
    }
    assert!(0 < accepted && accepted < rounds);
}

#[test]
fn damaged_stock_tracks_do_no_harm() {
    for name in ["track.trk", "fork.toml", "slalom.toml", "hills.toml"] {
        survives(name, stock::find(name).unwrap().text, 100);
    }
}

#[test]
fn a_damaged_centre_line_does_no_harm() {
    survives("a.csv", &stadium(), 80);
}
