//! The importers, tried on samples of our own and on all that `torcs-data` installs.

mod car;
mod track;

use race_api::math::Random;

/// Where Debian's `torcs-data` puts its files.
const INSTALLATION: &str = "/usr/share/games/torcs";

/// `text` with a few stretches cut out, doubled, or replaced by something awkward.
fn mutated(text: &str, random: &mut Random) -> String {
    let awkward = ["", "0", "-1", "1e38", "1e-38", "nan", "<", "\"", "&a;", "é", "</section>"];
    let mut words: Vec<String> = text.split('"').map(String::from).collect();
    for _ in 0..=random.bits() % 3 {
        let mut pick = |count: usize| random.bits() as usize % count;
        let (target, other) = (pick(words.len()), pick(words.len()));
        let values = (target | 1).min(words.len() - 1);
        match pick(4) {
            0 => words[target] = words[other].clone(),
            1 => words[target] = words[target].chars().take(pick(20)).collect(),
            _ => words[values] = awkward[pick(awkward.len())].into(),
        }
    }
    words.join("\"")
}

#[track_caller]
fn assert_near(what: &str, got: f64, expected: f64, tolerance: f64) {
    assert!((got - expected).abs() <= tolerance, "{what} is {got}, not {expected}");
}
