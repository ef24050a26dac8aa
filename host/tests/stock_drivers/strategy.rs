//! The fuel that the stock drivers carry, and the stops that they choose.

use crate::common::{Folder, shared};
use serde_json::Value;

/// The time, the fuel left and the number of stops of a lone car, which must finish.
#[track_caller]
fn finish(race: &str) -> (f64, f64, u64) {
    let car: Value = Folder::new().json(&format!("{race} fast"))["cars"][0].take();
    assert_eq!(car["status"], "finished", "{race}: {car}");
    let [time, fuel] = ["total_time_s", "fuel_kg"].map(|key| car[key].as_f64().unwrap());
    (time, fuel, car["pit_stops"].as_u64().unwrap())
}

/// What a race takes from a start with 60 kg.
fn burnt_in(race: &str) -> f64 {
    60.0 - finish(&format!("--fuel 60 {race}")).1
}

#[test]
fn they_start_with_little_more_fuel_than_the_race_takes() {
    for (driver, spare) in [("ace", 0.2), ("vixen", 0.25), ("sharpy", 0.45)] {
        for race in ["--car cinder moorland 1 5", "--car gt road:5 1 5"] {
            let race = format!("-d {driver} {race}");
            let (_, left, stops) = finish(&race);
            assert!(stops == 0 && left < spare * burnt_in(&race) + 0.5, "{race}: {left} kg");
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn ace_gains_nothing_from_being_given_its_fuel_at_spa() {
    let race = format!("-d ace --car gt {} 1 10", shared("circuits/Spa.csv").display());
    let ((own, left, _), (given, ..)) = (finish(&race), finish(&format!("--fuel 30 {race}")));
    assert!(left < 4.0 && own < given + 0.1, "{left} kg, {own} s against {given} s");
}

#[test]
fn a_small_tank_gets_the_fewest_stops_and_ends_nearly_empty() {
    for driver in ["ace", "warden", "sharpy", "rookie"] {
        for car in ["cinder", "gt"] {
            let race = format!("-d {driver} --car {car} oval 1 24");
            let burnt = burnt_in(&race);
            let (_, left, stops) = finish(&format!("--tank {} {race}", burnt / 2.4));
            assert!(stops == 2 && left < 1.0, "{race}: {stops} stops, {left} kg");
        }
    }
}

#[test]
fn a_stop_that_the_tank_does_not_force_is_made_if_it_saves_time() {
    let race = "-d ace --tank 400 moorland 1 120";
    let (own, _, stops) = finish(race);
    let (heavy, _, no_stops) = finish(&format!("--fuel 245 {race}"));
    assert!(stops >= 1 && no_stops == 0 && own < heavy, "{stops} stops: {own} s against {heavy} s");
}

#[test]
fn a_car_that_is_just_short_saves_fuel_and_does_not_stop() {
    let race = "-d ace oval 1 12";
    let burnt = burnt_in(race);
    let [(saving, _, none), (stopping, _, one)] =
        [0.95, 0.7].map(|share| finish(&format!("--fuel {} {race}", share * burnt)));
    assert!((none, one) == (0, 1) && saving < stopping, "{none}, {one}: {saving} s, {stopping} s");
}

#[test]
fn tyres_that_wear_faster_are_changed_more_often() {
    for driver in ["ace", "sunny", "sharpy"] {
        let race = format!("-d {driver} --car gt --model four-wheel track 1 24");
        let stops = [0.2, 3.0].map(|rate| finish(&format!("--tyre-wear={rate} {race}")).2);
        assert!(stops[0] == 0 && stops[1] >= 1, "{driver}: {stops:?}");
    }
}
