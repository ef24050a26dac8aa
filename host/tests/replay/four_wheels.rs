//! What drivers, telemetry and replays hold of a car on four wheels.

use crate::common::Folder;
use crate::{column, numbers};
use std::fs;

const RACE: &str = "oval 1 1 fast --car gt --model four-wheel --tyre-wear";

#[track_caller]
fn assert_sees_the_wheels(folder: &Folder, driver: &str) {
    let plots = "--plots roll,pitch,speed,load,wear";
    let result = folder.json(&format!("{RACE} -d {driver} --telemetry a.csv {plots}"));
    assert_eq!(result["cars"][0]["status"], "finished");
    for (plot, own) in [
        ("plot_roll", "roll_rad"),
        ("plot_pitch", "pitch_rad"),
        ("plot_speed", "wheel_speed_front_left_mps"),
        ("plot_load", "load_rear_right_n"),
        ("plot_wear", "wear_rear_left"),
    ] {
        let [seen, real] = [plot, own].map(|name| numbers(folder, "a.csv", name));
        // Plots are kept in single precision.
        let agree = seen.iter().zip(&real).all(|(seen, real)| *seen as f32 == *real as f32);
        assert!(agree && real[1000] != real[1001], "{own}");
    }
}

#[test]
fn a_library_sees_the_wheels_and_the_body_whether_confined_or_not() {
    let folder = Folder::new();
    folder.write("own.c", include_str!("../fixtures/four_wheels.c"));
    folder.output("drivers build own.c");
    assert_sees_the_wheels(&folder, "drivers/own.so");
    assert_sees_the_wheels(&folder, "drivers/own.so --trust");
}

#[test]
fn a_replay_gives_the_same_telemetry_in_which_left_turns_load_the_right_wheels() {
    let folder = Folder::new();
    let live = folder.json(&format!("{RACE} -d sharpy --telemetry a.csv --record a.race"));
    assert_eq!(folder.json("replay a.race")["hash"], live["hash"]);
    folder.output("replay a.race --csv b.csv");
    assert!(fs::read(folder.path("a.csv")).unwrap() == fs::read(folder.path("b.csv")).unwrap());

    let sum = |name: &str| numbers(&folder, "a.csv", name).iter().sum::<f64>();
    assert!(sum("yaw_rate_radps") > 0.0 && sum("roll_rad") > 0.0);
    for name in ["load_front_#_n", "load_rear_#_n", "wheel_speed_front_#_mps", "wear_front_#"] {
        assert!(sum(&name.replace('#', "right")) > sum(&name.replace('#', "left")), "{name}");
    }
    folder.output("oval 1 1 fast -d sharpy --car gt --telemetry c.csv");
    assert!(column(&folder, "c.csv", "roll_rad").iter().all(String::is_empty));
}
