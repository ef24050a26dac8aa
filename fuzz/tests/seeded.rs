//! The quick form of `fuzz/run`: the same readers and laws, with seeded damage.

use race_api::math::Random;
use race_fuzz::{READERS, Scratch};

const ROUNDS: usize = 150;

fn damaged(sample: &[u8], dice: &mut Random) -> Vec<u8> {
    let quoted = include_str!("../words").lines().filter_map(|line| line.strip_prefix('"'));
    let words: Vec<_> = quoted.map(|word| word.trim_end_matches('"').as_bytes()).collect();
    let mut pick = |count: usize| dice.bits() as usize % count;
    let mut bytes = sample.to_vec();
    let (place, word) = (pick(bytes.len()), words[pick(words.len())]);
    let end = bytes.len().min(place + pick(20));
    let in_number = |byte: &u8| byte.is_ascii_digit() || *byte == b'.';
    let number = (place..bytes.len()).find(|&at| bytes[at].is_ascii_digit());
    match (pick(8), number) {
        (0, _) => bytes.truncate(place),
        (1, _) => drop(bytes.splice(place..end, word.iter().copied())),
        (2, _) => drop(bytes.splice(place..place, sample[pick(place + 1)..end].iter().copied())),
        (3 | 4, _) | (_, None) => bytes[place] = pick(256) as u8,
        (_, Some(start)) => {
            let length = bytes[start..].iter().take_while(|byte| in_number(byte)).count();
            bytes.splice(start..start + length, word.iter().copied());
        }
    }
    bytes
}

#[test]
fn every_reader_refuses_damage_or_gives_something_sound() {
    for reader in READERS {
        println!("{}", reader.name);
        let (scratch, samples, mut dice) = (Scratch::default(), (reader.samples)(), Random::new(1));
        assert!(samples.iter().all(|sample| (reader.feed)(sample, &scratch)));
        let inputs = samples.iter().cycle().take(ROUNDS).map(|sample| damaged(sample, &mut dice));
        let accepted = inputs.filter(|input| (reader.feed)(input, &scratch)).count();
        assert!(0 < accepted && accepted < ROUNDS, "{accepted}");
    }
}
