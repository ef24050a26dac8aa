//! The list of a race's incidents.

use crate::stage::*;
use race_api::abi::RIVAL_PARKED;
use race_api::{Controls, Situation};
use race_sim::{Incident, IncidentKind, IncidentList, IncidentLog, Race};

/// Runs a race for at most this long, s. Also counts the incidents that were told as they began.
fn follow(
    race: &mut Race,
    seconds: f64,
    mut driver: impl FnMut(usize, &Situation) -> Controls,
) -> (IncidentList, usize) {
    let (mut log, mut told) = (IncidentLog::new(race), 0);
    while !race.is_over() && race.time() < seconds {
        told += log.follow(race).len();
        step(race, &mut driver);
    }
    told += log.finish(race).len();
    (log.list_of(race, 0), told)
}

#[test]
fn a_car_that_pushes_another_runs_into_it_once() {
    let mut race = staged(oval(), &[[20.0, 0.0, 20.0], [5.0, 0.0, 24.0]]);
    let (list, told) = follow(&mut race, 5.0, |car, now| cruise(now, [20.0, 24.0][car], 0.0));
    let result = &race.outcome().cars[0];
    assert!(result.contacts > 1 && result.incidents == Some(1), "{result:?}");
    let [Incident { car: 1, lap: 1, kind: IncidentKind::Contact { other, speed_mps }, .. }] =
        list.incidents[..]
    else {
        panic!("{list:?}")
    };
    assert!(other == Some(0) && (speed_mps - 4.0).abs() < 1.0 && told == 1, "{list:?}");
}

#[test]
fn a_pass_counts_once_the_car_is_clear_and_not_if_the_other_has_retired() {
    let cars = [[20.0, 5.0, 20.0], [5.0, -5.0, 26.0]];
    let drive = |car: usize, now: &Situation| cruise(now, cars[car][2], cars[car][1]);
    assert_eq!(follow(&mut staged(oval(), &cars), 3.0, drive).0.incidents, []);
    let (list, _) = follow(&mut staged(oval(), &cars), 5.0, drive);
    let passes: Vec<_> = list.incidents.iter().map(|it| (it.car, it.kind)).collect();
    assert_eq!(passes, [(1, IncidentKind::Pass { other: 0, position: 1 })]);

    let mut race = staged(oval(), &cars);
    race.retire(0, race_sim::Reason::Crashed, "");
    assert_eq!(follow(&mut race, 5.0, drive).0.incidents, []);
}

#[test]
fn each_trip_off_the_road_lasts_as_long_as_the_race_counts() {
    let mut race = staged(oval(), &[[0.0, 13.0, 8.0]]);
    let lane = |time: f64| if time % 8.0 < 3.0 { WIDTH / 2.0 + 1.5 } else { 12.0 };
    let (list, _) = follow(&mut race, 16.0, |_, now| cruise(now, 8.0, lane(now.time)));
    let duration = |incident: &Incident| match incident.kind {
        IncidentKind::OffRoad { duration_s } => duration_s,
        other => panic!("{other:?}"),
    };
    let counted = race.outcome().cars[0].off_road_ticks as f64 * race.tick_length();
    assert_eq!(list.incidents.len(), 2, "{list:?}");
    assert!((list.incidents.iter().map(duration).sum::<f64>() - counted).abs() < 0.002);
}

#[test]
fn a_stop_lasts_as_long_as_the_car_stands() {
    let mut race = race(oval(), 1, 3);
    let (mut log, mut parked) = (IncidentLog::new(&race), 0.0);
    while !race.is_over() {
        log.follow(&race);
        parked += if race.rival(0).state == RIVAL_PARKED { race.tick_length() } else { 0.0 };
        step(&mut race, |_, now| Controls {
            fuel: if now.tick == 0 { 10.0 } else { 20.0 },
            request_pit: (now.fuel < 15.0 && now.laps_done >= 0).into(),
            ..cruise(now, 20.0, 0.0)
        });
    }
    let list = log.list_of(&race, 0);
    let [Incident { kind: IncidentKind::PitStop { duration_s }, .. }] = list.incidents[..] else {
        panic!("{list:?}")
    };
    assert!(parked > 1.0 && (duration_s - parked).abs() < 0.001, "{duration_s} {parked}");
}

#[test]
fn only_a_cars_first_thousand_are_kept_but_all_are_told() {
    let mut race = race(oval(), 2, 1000);
    let (mut log, mut told) = (IncidentLog::new(&race), 0);
    while told < 2100 && !race.is_over() {
        told += log.follow(&race).len();
        // Whoever has been passed becomes the faster.
        let speed = |car| if car == log.order()[0] { 6.0 } else { 10.0 };
        step(&mut race, |car, now| cruise(now, speed(car), [5.0, -5.0][car]));
    }
    let list = log.list_of(&race, 0);
    assert_eq!(list.incidents.len() as u64 + list.incidents_omitted, told as u64);
    assert!(list.incidents.len() == 2000 && list.incidents_omitted > 0, "{told}");
}
