//! Laps, the order, and the end of a race.

use crate::stage::*;
use proptest::prelude::*;
use race_api::Controls;
use race_api::tyre::Surface;
use race_sim::track::Layout;
use race_sim::{Event, Placing, Race, Reason, Stage, Status};

#[test]
fn a_lap_takes_its_length_over_the_speed() {
    let mut race = race(oval(), 1, 3);
    run(&mut race, |_, now| cruise(now, 15.0, 0.0));
    let lap = race.lap_times(0)[2];
    assert!((lap / (LAP / seen(&race, 0).speed) - 1.0).abs() < 0.005, "{lap}");
}

#[test]
fn a_track_that_starts_in_a_full_circle_counts_laps() {
    let mut race =
        race(Layout { finish: 100.0, ..Layout::new("ring", vec![turn(100.0, 360.0)]) }, 2, 3);
    run(&mut race, |_, now| cruise(now, 15.0, 0.0));
    assert!(race.outcome().cars.iter().all(|car| car.laps == 3 && car.off_road_ticks == 0));
}

#[test]
fn a_car_that_stands_still_is_retired_and_the_race_ends() {
    let mut race = race(oval(), 2, 2);
    run(&mut race, |car, now| if car == 0 { Controls::NONE } else { cruise(now, 20.0, -8.0) });
    let cars = race.outcome().cars;
    assert_eq!(
        (cars[0].grid, cars[0].status, cars[1].reason),
        (2, Status::Finished, Some(Reason::Stalled))
    );
}

#[test]
fn a_car_at_rest_pulls_away_along_its_heading() {
    let mut race = staged(oval(), &[[10.0, 0.0, 0.0]]);
    (0..20).for_each(|_| step(&mut race, |_, _| Controls::point_mass(0.0, 5.0)));
    assert!(seen(&race, 0).forward_speed > 4.0);
}

#[test]
fn reverse_burns_fuel_and_obeys_the_power_limit() {
    let mut race = staged(oval(), &[[10.0, 0.0, 3.0]]);
    let before = seen(&race, 0).fuel;
    step(&mut race, |_, _| Controls::point_mass(0.0, -500.0));
    let now = seen(&race, 0);
    assert!(now.fuel < before && now.power_request > 10.0 && (now.power - 0.9975).abs() < 1e-5);
}

#[test]
fn a_reply_that_is_no_number_retires_only_its_car() {
    let mut race = race(oval(), 2, 1);
    run(&mut race, |car, now| match (car, now.tick) {
        (0, 9) => Controls::point_mass(0.0, f64::NAN),
        _ => cruise(now, 20.0, 0.0),
    });
    let cars = race.outcome().cars;
    assert_eq!((cars[0].status, cars[1].reason), (Status::Finished, Some(Reason::BadOutput)));
    assert_eq!(cars[1].detail.as_deref(), Some("in tick 9: `vc` is NaN"));
}

#[test]
fn cars_that_finish_in_one_tick_are_ranked_by_their_times() {
    // The slower car is on the line first, and the faster further past it when that is noticed.
    let mut found = 0;
    for head_start in 0..300 {
        let mut race = Race::new(spec(oval(), 2, 1)).unwrap();
        race.place(
            0,
            Placing {
                distance: -40.0 + 0.1 * f64::from(head_start),
                offset: 0.0,
                angle: 0.0,
                speed: 20.0,
            },
        );
        race.place(1, Placing { distance: -5.0, offset: -5.0, angle: 0.0, speed: 20.0 });
        run(&mut race, |car, now| match car {
            0 => cruise(
                now,
                if now.laps_done == 0 && now.distance > LAP - 120.0 { 30.0 } else { 19.0 },
                0.0,
            ),
            _ => cruise(now, 20.0, -5.0),
        });
        let times: Vec<f64> = race.outcome().cars.iter().map(|car| car.total_time_s).collect();
        assert!(times[0] <= times[1]);
        found += usize::from(
            (times[0] / race.tick_length()).ceil() == (times[1] / race.tick_length()).ceil(),
        );
    }
    assert!(found > 0);
}

#[test]
fn a_car_that_breaks_after_the_flag_does_not_end_the_race_early() {
    let mut race = race(oval(), 2, 1);
    run(&mut race, |car, now| match (car, now.laps_done) {
        (0, 1) => cruise(now, 30.0, -200.0),
        (0, _) => cruise(now, 22.0, 0.0),
        _ => cruise(now, 8.0, 0.0),
    });
    let cars = race.outcome().cars;
    assert_eq!([cars[0].status, cars[1].status], [Status::Finished; 2]);
    assert_eq!([cars[0].laps, cars[1].laps], [1, 1]);
}

#[test]
fn practice_does_no_damage_and_qualifying_starts_before_the_line() {
    let damage = |stage| {
        let mut spec = spec(oval(), 1, 1);
        spec.rules.stage = stage;
        let mut race = Race::new(spec).unwrap();
        let start = seen(&race, 0);
        (0..400).for_each(|_| step(&mut race, |_, _| Controls::point_mass(0.0, 40.0)));
        (seen(&race, 0).damage, [start.x, start.y])
    };
    assert_eq!(damage(Stage::Practice).0, 0.0);
    assert!(matches!(damage(Stage::Qualifying), (1.0.., [0.0, 0.0])));
}

proptest! {
    #![proptest_config(cases(24))]

    #[test]
    fn reversing_over_the_line_gains_no_lap(back_to in 5.0..400.0f64, on_to in 5.0..200.0) {
        let (mut race, mut returns, mut going_back) = (race(oval(), 1, 5), 0, false);
        while !race.is_over() {
            let (progress, now) = (race.state(0).progress, seen(&race, 0));
            returns += u32::from(!going_back && progress > on_to);
            going_back = if going_back { progress > -back_to } else { progress > on_to };
            let way = if going_back { -1.0 } else { 1.0 };
            let target = race.spec().track.pose_at(progress + 15.0 * way, 0.0).point();
            step(&mut race, |_, _| match now.forward_speed * way < 0.0 {
                true => Controls::point_mass(0.0, -5.0),
                false => head_for(&now, 20.0, target),
            });
        }
        prop_assert!(returns >= 1 && race.lap_times(0).is_empty());
        prop_assert_eq!(race.outcome().cars[0].reason, Some(Reason::Stalled));
    }

    #[test]
    fn cutting_across_the_grass_gains_no_lap(inside in 27.0..42.0) {
        let mut spec = spec(oval(), 1, 1);
        (spec.rules.surface, spec.rules.stage) = (Surface::Racing, Stage::Practice);
        let (mut race, mut shortcuts) = (Race::new(spec).unwrap(), 0);
        while !race.is_over() {
            let target = race.spec().track.pose_at(race.state(0).progress + 20.0, inside).point();
            step(&mut race, |_, now| Controls { vc: 12.0, ..head_for(now, 12.0, target) });
            shortcuts += race.events().iter().filter(|event| matches!(event, Event::Shortcut { .. })).count();
        }
        prop_assert!(shortcuts > 0 && race.lap_times(0).is_empty());
    }
}
