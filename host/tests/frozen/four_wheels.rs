//! Cars on four wheels: their files, their replays and their telemetry, and old drivers in them.

use crate::drivers::build_c_as_then;
use crate::files::{assert_holds, stored};
use crate::{copy_of, version_1};
use race_formats::{car, track};
use race_sim::Model;

#[test]
fn a_binary_of_version_1_drives_four_wheels_as_it_does_two_axles() {
    let folder = version_1();
    folder.write("pedals.c", include_str!("v2/pedals.c"));
    build_c_as_then(&folder, "pedals.c");
    let [two, four] = ["single-track", "four-wheel"].map(|model| {
        let race = folder.json(&format!("oval 1 2 fast -d ./old.so --car gt --model {model}"));
        assert_eq!((&race["cars"][0]["laps"], &race["cars"][0]["damage"]), (&2.into(), &0.into()));
        race["cars"][0]["best_lap_s"].as_f64().unwrap()
    });
    assert!(two != four && (four / two - 1.0).abs() < 0.01, "{two} and {four}");
}

/// One car states every key of `chassis`, and the other none. Both wear their tyres and make a stop.
#[test]
fn replays_on_four_wheels_play_to_their_original_result_with_the_same_columns() {
    let folder = copy_of("v2");
    for name in ["sprung", "usual-chassis"] {
        let result = folder.json(&format!("replay {name}.race --csv now.csv"));
        assert_holds(&result, &stored(&folder, &format!("{name}.json")));
    }
    let columns = |name: &str| -> Vec<String> {
        let text = std::fs::read_to_string(folder.path(name)).unwrap();
        text.lines().next().unwrap().split(',').map(String::from).collect()
    };
    let now = columns("now.csv");
    for column in columns("telemetry-columns.csv") {
        assert!(now.contains(&column), "telemetry has lost {column}");
    }
}

#[test]
fn a_car_with_a_suspension_is_the_car_that_was_raced() {
    let folder = copy_of("v2");
    let car = car::load(folder.path("sprung.toml")).unwrap().car.with_model(Model::FourWheel);
    let replay = race_replay::Player::open(&folder.path("sprung.race")).unwrap();
    assert_eq!(car.unwrap(), replay.race().spec().entrants[0].car);
}

/// A four-wheel-drive car in TORCS's format weaves over kerbs, grass and dirt, and hits another car, a
/// pit wall and barriers.
#[test]
fn torcs_s_files_give_the_car_and_the_track_of_a_replay_that_plays_as_it_did() {
    let folder = copy_of("v2");
    assert_holds(&folder.json("replay torcs.race"), &stored(&folder, "torcs.json"));
    let replay = race_replay::Player::open(&folder.path("torcs.race")).unwrap();
    let (car, raced) = (car::load(folder.path("torcs-car.xml")).unwrap().car, replay.race().spec());
    assert_eq!(car.with_model(Model::FourWheel).unwrap(), raced.entrants[0].car);
    let track = track::load(folder.path("torcs-track.xml")).unwrap().track;
    assert_eq!(track.layout(), raced.track.layout());
}

#[test]
fn the_prototype_keeps_every_figure() {
    let then = car::load(copy_of("v2").path("prototype.toml")).unwrap();
    assert_eq!(car::stock::find("prototype").unwrap().load().unwrap().car, then.car);
}
