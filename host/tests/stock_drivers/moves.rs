//! The five moves, each staged with two cars and compared with a driver that lacks the trait.

use crate::stage::{Meeting, laps, runway};
use race_api::abi::{GESTURE_FIST, GESTURE_NO_WAY, GESTURE_TAUNT, GESTURE_WAVE};
use race_kit::craft::{Demand, Handling};
use race_sim::{Event, Placing, Rules};

const SPEED: f64 = 30.0;
const START: f64 = 600.0;

/// What a character did beside a stooge that holds its offset.
#[derive(Debug, Default)]
struct Duel {
    gestures: Vec<u32>,
    contacts: usize,
    /// The least distance between the two across the road, and that at the end, m.
    closest: f64,
    apart: f64,
    /// How far the character is ahead at the end, m.
    lead: f64,
    speed: f64,
    boosted: bool,
}

/// The stooge starts `ahead` of the character and beside it, m, turned towards it by `swipe`, rad.
/// `pace` gives its speed from the character's.
fn duel(
    traits: &str,
    car: &str,
    [ahead, left, swipe]: [f64; 3],
    time: f64,
    pace: impl Fn(f64) -> f64,
) -> Duel {
    let meek = ["aggression", "courtesy", "defence", "daring", "temper", "boost"]
        .map(|name| if traits.contains(name) { String::new() } else { format!(":{name}=0") });
    let driver = format!("vixen{}{traits}", meek.concat());
    let drivers = [driver.as_str(), "rookie"];
    // The racing line's offset there, so that the character has no other reason to move.
    let mut placings = [Placing { distance: START - 300.0, speed: SPEED, ..Placing::default() }; 2];
    let mut offset = 0.0;
    Meeting { car, placings: &placings[..1], ..Meeting::new(&runway(), &drivers[..1]) }.run_for(
        10.0,
        |race| {
            offset = if race.rival(0).distance < START { race.rival(0).offset } else { offset };
        },
    );
    let left = -left * offset.signum();
    placings[0] = Placing { distance: START, offset, ..placings[0] };
    placings[1] = Placing {
        distance: START + ahead,
        offset: offset + left,
        speed: pace(SPEED),
        angle: -swipe * left.signum(),
    };

    let rules = Rules { boost: traits.contains("boost"), ..laps(5) };
    let meeting = Meeting { car, rules, placings: &placings, ..Meeting::new(&runway(), &drivers) };
    let briefing = meeting.line_up().briefing(1);
    let mut stooge = Handling::new(&briefing.car, rules.surface, briefing.tick_length);
    let mut duel = Duel { closest: f64::INFINITY, ..Duel::default() };
    meeting.run_for(time, |race| {
        let [own, other] = [0, 1].map(|car| race.cockpit(car).situation);
        let forward = 5.0 * (pace(own.speed) - other.speed);
        let lateral = 2.0 * (offset + left - other.offset) - 3.0 * other.lateral_speed;
        *race.controls_mut(1) =
            stooge.controls(&other, Demand { forward, lateral, friction: 1.0 }, 1.0);
        for event in race.events() {
            match *event {
                Event::Gesture { car: 0, gesture } => duel.gestures.push(gesture),
                Event::Contact { .. } => duel.contacts += 1,
                _ => {}
            }
        }
        (duel.apart, duel.lead) =
            ((own.offset - other.offset).abs(), own.distance - other.distance);
        (duel.closest, duel.speed) = (duel.closest.min(duel.apart), own.speed);
        duel.boosted |= race.controls(0).boost != 0;
    });
    duel
}

/// Stages a duel in both car models, without a trait and with it.
fn compare(
    traits: &str,
    [ahead, left]: [f64; 2],
    time: f64,
    pace: impl Fn(f64) -> f64,
    rule: impl Fn(&Duel, &Duel) -> bool,
) {
    for car in ["cinder", "hatch"] {
        let [without, with] =
            ["", traits].map(|traits| duel(traits, car, [ahead, left, 0.0], time, &pace));
        assert!(
            without.gestures.is_empty() && rule(&without, &with),
            "{car}\n{without:?}\n{with:?}"
        );
    }
}

#[test]
fn aggression_rams_a_car_that_draws_level() {
    compare(
        ":aggression=1",
        [0.0, 4.0],
        3.0,
        |speed| speed + 0.5,
        |without, with| {
            without.contacts == 0 && with.contacts > 0 && with.gestures == [GESTURE_TAUNT]
        },
    );
}

#[test]
fn aggression_rams_a_car_from_behind() {
    compare(
        ":aggression=1",
        [9.0, 0.0],
        4.0,
        |_| SPEED,
        |without, with| {
            without.contacts == 0 && with.contacts > 0 && with.gestures == [GESTURE_TAUNT]
        },
    );
}

#[test]
fn courtesy_gives_way() {
    compare(
        ":courtesy=1",
        [-11.0, 1.5],
        2.5,
        |speed| speed + 1.5,
        |without, with| {
            with.apart > without.apart + 1.0
                && with.speed < without.speed
                && with.gestures == [GESTURE_WAVE]
        },
    );
}

#[test]
fn daring_pulls_out_and_overtakes() {
    compare(
        ":daring=1",
        [14.0, 0.0],
        10.0,
        |_| SPEED - 2.0,
        |without, with| without.lead < 0.0 && with.lead > 6.0 && with.contacts == 0,
    );
}

#[test]
fn defence_covers_the_car_behind_and_lifts() {
    compare(
        ":defence=1",
        [-10.0, 2.5],
        2.0,
        |speed| speed,
        |without, with| {
            with.apart < without.apart - 1.0
                && with.speed < without.speed - 1.0
                && with.gestures == [GESTURE_NO_WAY]
        },
    );
}

#[test]
fn a_car_that_hit_it_is_remembered() {
    let swipe = |traits| duel(traits, "cinder", [0.0, 3.3, 0.08], 5.0, |speed| speed + 0.5);
    let (forgiving, vengeful) = (swipe(""), swipe(":temper=1"));
    assert!(forgiving.contacts > 0 && forgiving.gestures.is_empty(), "{forgiving:?}");
    assert!(
        vengeful.contacts > forgiving.contacts && vengeful.gestures.contains(&GESTURE_FIST),
        "{vengeful:?}"
    );
}

#[test]
fn boost_is_spent_freely_or_kept_for_a_fight() {
    let boosted = |traits, ahead| duel(traits, "cinder", [ahead, 0.0, 0.0], 6.0, |_| SPEED).boosted;
    assert!(boosted(":boost=1", 900.0));
    assert!(!boosted(":boost=0", 900.0));
    assert!(boosted(":boost=0:daring=1", 14.0));
}
