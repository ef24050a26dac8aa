//! Setups.

use super::engine_car;
use crate::car::load;
use crate::car::setup::{Entry, Private, Tuned, apply};
use race_sim::CarSpec;
use race_sim::engine_car::EngineCar;
use std::fs;

const SETUP: &str = "format = 1
brakes.balance = 0.6
wings.1.angle_deg = 12

[track.Oval]
wings.1.angle_deg = 3
private.margin = 0.2

[private]
margin = 0.5
plan = 'two stops'
bold = true
";

/// Applies the driver's own setup and the user's, either of which may be empty for none.
fn tune(car: &str, own: &str, users: &str, track: &str) -> Result<Tuned, String> {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("mine.toml");
    fs::write(&file, users).unwrap();
    fs::create_dir(folder.path().join("setups")).unwrap();
    if !own.is_empty() {
        fs::write(folder.path().join(format!("setups/{car}.toml")), own).unwrap();
    }
    let file = (!users.is_empty()).then_some(&*file);
    let entry = Entry { driver: "ace", data_folder: Some(folder.path()), file, track };
    apply(&load(car).unwrap(), &entry).map_err(|it| format!("{}: {}", it.line.unwrap(), it.cause))
}

fn gt_with(balance: f64, wing_angle: f64) -> CarSpec {
    let mut car: EngineCar = engine_car("gt");
    (car.brakes.balance, car.wings[0].angle_deg) = (balance, wing_angle);
    CarSpec::Engine(car.into())
}

#[test]
fn a_tracks_values_go_over_the_general_ones_and_the_users_over_the_drivers() {
    assert_eq!(tune("gt", "", "", "oval").unwrap().car, load("gt").unwrap().car);
    assert_eq!(tune("gt", SETUP, "", "speed").unwrap().car, gt_with(0.6, 12.0));
    assert_eq!(tune("gt", SETUP, "", "oval.trk").unwrap().car, gt_with(0.6, 3.0));
    let users = "format = 1\n[wings.1]\nangle_deg = 16";
    assert_eq!(tune("gt", SETUP, users, "oval").unwrap().car, gt_with(0.6, 16.0));
}

#[test]
fn private_values_merge_too_and_work_for_the_point_mass() {
    let private = tune("gt", SETUP, "", "oval").unwrap().private;
    let expected = [Private::Number(1.0), Private::Number(0.2), Private::Text("two stops".into())];
    assert!(private.keys().eq(["bold", "margin", "plan"]) && private.values().eq(&expected));
    let cinder = tune("cinder", "format = 1\nprivate.a = 2", "", "oval").unwrap();
    assert_eq!(cinder.private["a"], Private::Number(2.0));
    assert!(
        tune("cinder", SETUP, "", "oval").unwrap_err().contains("`brakes.balance` is not tunable")
    );
}

#[test]
fn a_value_out_of_range_on_either_side_or_not_tunable_is_refused_by_name() {
    let cases = [
        ("brakes.balance = 0.49", "`brakes.balance` is 0.49, but the car allows 0.5 to 0.85"),
        ("brakes.balance = 0.86", "`brakes.balance` is 0.86, but the car allows 0.5 to 0.85"),
        ("brakes.balance = nan", "`brakes.balance` is NaN, but the car allows 0.5 to 0.85"),
        ("brakes.balance = 'x'", "`brakes.balance` must be a number from 0.5 to 0.85"),
        ("body.mass = 600", "`body.mass` is not tunable; `race cars show` lists what is"),
        ("brakes.balanse = 0.6", "`brakes.balanse` is not tunable; did you mean `brakes.balance`?"),
        (
            "track.far.wings.1.angle_deg = 40",
            "`wings.1.angle_deg` is 40, but the car allows 2 to 16",
        ),
        ("private.a = inf", "`private.a` must be a finite number, a text or a switch"),
    ];
    for (line, cause) in cases {
        let error = tune("gt", "", &format!("format = 1\n{line}"), "oval").unwrap_err();
        assert_eq!(error, format!("2: setup of ace for gt: {cause}"));
    }
}
