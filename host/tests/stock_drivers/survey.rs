//! How the characters differ over many races.

#[path = "../../examples/characters/tally.rs"]
mod tally;

use tally::{Survey, Tally};

#[test]
fn the_characters_differ_as_their_names_say() {
    // In fewer races, chance outweighs the gap between `sunny` and `warden` in being passed.
    let survey = Survey::run(200, false).unwrap();
    let most = |count: fn(&Tally) -> f64| {
        let tallies = survey.tallies.iter();
        tallies.max_by(|a, b| count(a).total_cmp(&count(b))).unwrap().name
    };
    assert_eq!(most(|tally| tally.rams), "bulldog");
    assert_eq!(most(|tally| tally.contacts), "bulldog");
    assert_eq!(most(|tally| tally.waves), "sunny");
    assert_eq!(most(|tally| tally.passed), "sunny");
    assert_eq!(most(|tally| tally.blocks), "warden");
    assert_eq!(most(|tally| tally.passes - tally.passed), "vixen");
    assert!(Survey::run(60, true).unwrap().spread < 0.9 * survey.spread);
}
