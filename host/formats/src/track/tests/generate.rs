use super::assert_closed;
use crate::track::check::check;
use crate::track::generate::{Recipe, RecipeError, Style, generate, random};
use race_api::Segment;
use race_api::math::Random;

#[test]
fn any_recipe_gives_a_faultless_track_of_its_size() {
    let mut random_numbers = Random::new(1);
    for seed in 0..90 {
        let width = random_numbers.between(6.0, 50.0);
        let length = [30.0, 31.0, 60.0, 150.0][seed as usize % 4] * width.max(14.0);
        let style = Style::ALL[seed as usize % 3];
        let recipe = Recipe { seed, style, length: Some(length), width: Some(width) };
        let track = generate(&recipe).unwrap();
        assert_closed(&track);
        assert!((track.length - length).abs() < 1e-6 && track.pits.is_some());
        assert_eq!(track.segments[0].left.width, [width / 2.0; 2]);
        assert_eq!(check(&track.into()), Default::default(), "{recipe:?}");
    }
}

#[test]
fn the_shortest_laps_are_generated_too() {
    for (seed, style) in (0..30).zip(Style::ALL.into_iter().cycle()) {
        let recipe = Recipe { seed, style, length: Some(400.0 + 10.0 * seed as f64), width: None };
        assert_eq!(check(&generate(&recipe).unwrap().into()), Default::default(), "{recipe:?}");
    }
}

#[test]
fn a_road_circuit_has_a_long_straight_a_hairpin_a_sweeper_and_bends_both_ways() {
    for seed in 0..20 {
        let track = random(seed);
        let count =
            |test: &dyn Fn(&Segment) -> bool| track.segments.iter().filter(|it| test(it)).count();
        let (radius, turn) =
            (|it: &Segment| 1.0 / it.curvature.abs(), |it: &Segment| it.length * it.curvature);
        assert!(count(&|it| it.curvature == 0.0 && it.length > 400.0) >= 1, "{seed}");
        assert!(count(&|it| radius(it) < 45.0 && turn(it).abs() > 2.3) >= 1, "{seed}");
        assert!(count(&|it| radius(it) > 80.0 && turn(it).abs() > 0.4) >= 1, "{seed}");
        assert!(count(&|it| turn(it) > 0.0) >= 3 && count(&|it| turn(it) < 0.0) >= 3, "{seed}");
    }
}

#[test]
fn the_seed_alone_decides_the_track() {
    assert_eq!(random(7).layout(), random(7).layout());
    assert_ne!(random(7).layout().pieces, random(8).layout().pieces);
}

#[test]
fn sizes_beyond_the_limits_are_refused() {
    let error = |length, width| generate(&Recipe { length, width, ..Recipe::default() }).err();
    assert_eq!(error(Some(f64::NAN), None), Some(RecipeError::Length));
    assert_eq!(error(Some(1e9), None), Some(RecipeError::Length));
    assert_eq!(error(None, Some(2.0)), Some(RecipeError::Width));
    assert_eq!(error(Some(500.0), Some(40.0)), Some(RecipeError::TooShortForWidth(1200.0)));
}
