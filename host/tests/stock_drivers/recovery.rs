//! Getting going again.

use crate::common::reference;
use crate::laps::CHARACTERS;
use crate::stage::{Meeting, runway, track};
use race_api::math::Random;
use race_api::units::FOOT;
use race_api::{Controls, Situation};
use race_sim::{Model, Placing, Race};
use std::f64::consts::PI;

/// Whether the first car is racing again after 45 s, and well on its way.
fn recovers(meeting: &Meeting, meddle: impl FnMut(&mut Race)) -> bool {
    let start = meeting.line_up().state(0).progress;
    let state = meeting.run_for(45.0, meddle).state(0);
    state.retired.is_none() && state.progress > start + 250.0
}

#[test]
fn stuck_proposes_what_rars_does() {
    let mut rows = csv::Reader::from_path(reference("rars/stuck.csv")).unwrap();
    let rows: Vec<[f64; 8]> = rows.deserialize().map(Result::unwrap).collect();
    assert_eq!(rows.len(), 200);
    for row @ [backward, speed, across, to_left, to_right, active, alpha, vc] in rows {
        let now = Situation {
            forward_speed: 1.0 - 2.0 * backward,
            speed: speed * FOOT,
            lateral_speed: across * FOOT,
            to_left: to_left * FOOT,
            to_right: to_right * FOOT,
            ..Situation::default()
        };
        let proposal = race_kit::craft::stuck(&now);
        assert_eq!(proposal.is_some(), active == 1.0, "{row:?}");
        let controls = proposal.unwrap_or_default();
        assert!((controls.alpha - alpha).abs() + (controls.vc / FOOT - vc).abs() < 1e-9, "{row:?}");
    }
}

#[test]
fn everybody_recovers_from_a_spin() {
    let track = track("track");
    for driver in CHARACTERS.into_iter().chain(["sharpy", "rookie"]) {
        for car in ["cinder", "gt"] {
            let placings = &[Placing { distance: 20.0, offset: 3.0, angle: 2.8, speed: 15.0 }];
            let drivers = [driver];
            assert!(
                recovers(&Meeting { car, placings, ..Meeting::new(&track, &drivers) }, |_| {}),
                "{driver} in {car}"
            );
        }
    }
}

#[test]
fn a_car_gets_going_from_any_place_and_angle() {
    let (mut random, mut failures) = (Random::new(1), Vec::new());
    for name in ["harbour", "slalom", "hills"] {
        let track = track(name);
        let usual = ["cinder", "gt", "hatch", "formula"].map(|car| (car, None));
        let on_four_wheels = ["gt", "hatch", "formula"].map(|car| (car, Some(Model::FourWheel)));
        for (car, model) in [usual.repeat(8), on_four_wheels.repeat(3)].concat() {
            let distance = random.between(0.0, track.length);
            let side = track.segments[track.find(distance).0].left;
            let reach =
                if side.has_barrier() { side.barrier[0] - 3.5 } else { side.width[0] + 5.0 };
            let (offset, angle) = (random.between(-reach, reach), random.between(-PI, PI));
            let placing =
                Placing { distance, offset, angle, speed: random.between(-3.0, 10.0).max(0.0) };
            let [x, y] = track.pose_at(distance, offset).point();
            let inside = track
                .obstacles
                .iter()
                .any(|o| (o.x - x).hypot(o.y - y) < o.length.hypot(o.width) / 2.0 + 3.5);
            let placings = &[placing];
            if !inside
                && !recovers(
                    &Meeting { car, model, placings, ..Meeting::new(&track, &["sharpy"]) },
                    |_| {},
                )
            {
                failures.push(format!("{name} in {car}, {model:?}: {placing:?}"));
            }
        }
    }
    assert!(failures.is_empty(), "{failures:#?}");
}

#[test]
fn a_car_backs_away_from_an_obstacle_and_goes_round_it() {
    let (slalom, mut failures) = (track("slalom"), Vec::new());
    for obstacle in &slalom.obstacles {
        for (driver, car) in
            [("sharpy", "cinder"), ("sharpy", "gt"), ("vixen", "cinder"), ("rookie", "hatch")]
        {
            let distance = obstacle.distance - obstacle.length / 2.0 - 5.5;
            let placings = &[Placing { distance, offset: obstacle.offset, angle: 0.0, speed: 6.0 }];
            if !recovers(&Meeting { car, placings, ..Meeting::new(&slalom, &[driver]) }, |_| {}) {
                failures.push(format!("{driver} in {car}: {placings:?}"));
            }
        }
    }
    assert!(failures.is_empty(), "{failures:#?}");
}

#[test]
fn a_slide_is_caught_and_a_stalled_engine_restarted() {
    let placings = &[Placing { distance: 100.0, speed: 25.0, ..Placing::default() }];
    let meeting = Meeting { car: "gt", placings, ..Meeting::new(&runway(), &["sharpy"]) };
    let (mut kicked, mut widest) = (false, 0.0_f64);
    let caught = recovers(&meeting, |race| {
        let slide = race.cockpit(0).situation.alpha.abs();
        (kicked, widest) = (kicked || slide > 0.2, widest.max(slide));
        if !kicked {
            let flick = if race.time() % 1.0 < 0.4 { 0.3 } else { -0.4 };
            *race.controls_mut(0) = Controls::pedals(flick, 1.0, 0.0);
        }
    });
    assert!(kicked && caught && widest < 0.6, "the widest slide was {widest} rad");

    let mut stalled = false;
    let restarted = recovers(&meeting, |race| {
        stalled |= race.cockpit(0).situation.stalled != 0;
        if !stalled {
            *race.controls_mut(0) = Controls { gear: 3, brake: 1.0, ..Controls::NONE };
        }
    });
    assert!(stalled && restarted);
}

#[test]
fn a_stopped_car_is_avoided() {
    for driver in ["sharpy", "sunny", "rookie"] {
        for car in ["cinder", "gt"] {
            let drivers = [driver, "rookie"];
            let mut placings = [Placing { distance: 700.0, speed: 30.0, ..Placing::default() }; 2];
            // The second car stands just where the first would pass if it were alone.
            let alone =
                Meeting { car, placings: &placings[..1], ..Meeting::new(&runway(), &drivers[..1]) };
            let passing = alone.run_for(7.0, |_| {}).rival(0);
            placings[1] = Placing {
                distance: passing.distance,
                offset: passing.offset,
                ..Placing::default()
            };
            let meeting = Meeting { car, placings: &placings, ..Meeting::new(&runway(), &drivers) };
            let race = meeting.run_for(28.0, |race| {
                *race.controls_mut(1) = Controls { brake: 1.0, ..Controls::NONE }
            });
            let result = race.rival(0);
            assert!(
                result.distance > passing.distance + 50.0 && result.damage == 0,
                "{driver} in {car}: {result:?}"
            );
        }
    }
}
