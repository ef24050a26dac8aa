//! Racing among other cars: passing them, lapping them, and keeping clear of those in trouble.

#[path = "../fixtures/veteran.rs"]
mod veteran;

use crate::common::Folder;
use crate::laps::CHARACTERS;
use crate::stage::{Meeting, laps, track};
use race_api::math::Random;
use race_api::{Controls, View};
use race_sim::{CarResult, Event, Placing, Race, Rules, Status};
use veteran::Veteran;

/// The highest closing speed, m/s, of a car's contacts in the latest tick.
fn hardest_hit(race: &Race, own: usize) -> f64 {
    let speeds = race.events().iter().filter_map(|event| match *event {
        Event::Contact { car, other, speed } if car == own || other == Some(own) => Some(speed),
        _ => None,
    });
    speeds.fold(0.0, f64::max)
}

fn result_of(race: &Race, car: usize) -> CarResult {
    race.outcome().cars.into_iter().find(|result| result.grid as usize == car + 1).unwrap()
}

/// A short form of `benches/ace.py traffic`, with the slower ten of its field.
#[test]
fn ace_wins_from_behind_ten_veterans_with_little_loss() {
    const VETERANS: usize = 10;
    let drivers = [&["rookie"; VETERANS][..], &["ace"]].concat();
    for name in ["track", "speed", "speedway"] {
        let meeting = Meeting { rules: laps(10), ..Meeting::new(&track(name), &drivers) };
        let briefing = meeting.line_up().briefing(0);
        let enter = |car: usize| {
            Veteran::new(car + 3, &meeting.track, &briefing.car, briefing.tick_length, car as u64)
        };
        let mut veterans: Vec<_> = (0..VETERANS).map(enter).collect();
        let race = meeting.run_for(f64::INFINITY, |race| {
            for (car, veteran) in veterans.iter_mut().enumerate() {
                if race.is_driven(car) {
                    *race.controls_mut(car) = veteran.controls(&View::new(race.cockpit(car), &[]));
                }
            }
        });
        let (ace, alone) = (result_of(&race, VETERANS), Meeting { drivers: &["ace"], ..meeting });
        let loss = ace.total_time_s / alone.run()[0].total_time_s - 1.0;
        // The start from the back is a larger part of so short a race.
        assert!(ace.position == 1 && loss < 0.045 && ace.damage < 1000, "{name}: {loss}, {ace:?}");
    }
}

#[test]
fn ace_hits_no_crawling_car_hard_whichever_way_it_points() {
    const CRAWLERS: usize = 6;
    let (paddock, drivers) = (track("paddock"), [&["rookie"; CRAWLERS][..], &["ace"]].concat());
    for seed in 0..12 {
        let mut random = Random::new(seed);
        let placings: [_; CRAWLERS] = std::array::from_fn(|_| Placing {
            distance: paddock.length * random.between(0.1, 0.8),
            offset: random.between(-6.0, 6.0),
            angle: random.between(-1.5, 1.5),
            speed: 0.5,
        });
        let meeting = Meeting {
            seed,
            rules: laps(9),
            placings: &placings,
            ..Meeting::new(&paddock, &drivers)
        };
        let mut hardest = 0.0_f64;
        let race = meeting.run_for(100.0, |race| {
            (0..CRAWLERS).for_each(|car| *race.controls_mut(car) = Controls::point_mass(0.0, 0.5));
            hardest = hardest.max(hardest_hit(race, CRAWLERS));
        });
        let laps = race.rival(CRAWLERS).laps_done;
        assert!(hardest < 5.0 && laps >= 2, "seed {seed}: {hardest} m/s, {laps} laps");
    }
}

#[test]
#[ignore = "needs TORCS's data"]
fn ace_survives_a_rubber_band_on_a_narrow_fast_track() {
    let forza = "/usr/share/games/torcs/tracks/road/forza/forza.xml";
    let race = Folder::new().json(&format!("{forza} 8 12 fast --seed 19 --rubber-band"));
    let ace = race["cars"].as_array().unwrap().iter().find(|car| car["driver"] == "ace").unwrap();
    assert!(ace["status"] == "finished" && ace["damage"].as_u64().unwrap() < 3000, "{ace}");
}

#[test]
fn a_character_that_is_3_s_a_lap_faster_gets_past_within_two_laps() {
    for name in ["track", "speed", "harbour"] {
        let track = track(name);
        let lap = |driver| Meeting::new(&track, &[driver]).run()[0].best_lap_s.unwrap();
        let slower = lap("sharpy");
        for character in CHARACTERS {
            assert!(lap(character) < slower - 3.0, "{character} on {name}");
            let winner = &Meeting::new(&track, &["sharpy", character]).run()[0];
            assert_eq!(winner.driver, character, "{name}");
        }
    }
}

#[test]
fn the_characters_all_finish_ahead_of_sharpy_who_starts_first() {
    let drivers = ["sharpy", "warden", "sunny", "vixen"];
    let meeting = Meeting { rules: laps(12), seed: 1, ..Meeting::new(&track("track"), &drivers) };
    assert_eq!(meeting.run()[3].driver, "sharpy");
}

#[test]
fn ace_and_the_characters_keep_to_the_road_in_a_pack_of_engine_cars() {
    for model in ["single-track", "four-wheel"] {
        let field = "sharpy,warden,sunny,vixen,sunny,vixen,ace";
        let race =
            Folder::new().json(&format!("track 7 6 fast -d {field} --car gt --model {model}"));
        let incidents = race["incidents"].as_array().unwrap();
        let excursions = incidents.iter().filter(|it| it["kind"] == "off_road").count();
        let hits = incidents.iter().filter_map(|it| it["speed_mps"].as_f64());
        let hardest = hits.fold(0.0, f64::max);
        assert!(excursions <= 2 && hardest < 8.0, "{model}: {excursions} times, {hardest} m/s");
        for car in race["cars"].as_array().unwrap() {
            assert_eq!(car["status"], "finished", "{model}");
        }
    }
}

#[test]
fn nobody_is_hit_hard_when_boost_and_a_rubber_band_change_the_rivals_speeds() {
    let rules = Rules { rubber_band: true, boost: true, ..laps(6) };
    let drivers = ["bulldog", "warden", "rookie", "vixen", "sharpy", "ace"];
    for car in (Meeting { rules, ..Meeting::new(&track("speedway"), &drivers) }).run() {
        assert!(car.status == Status::Finished && car.damage < 3000, "{car:?}");
    }
}
