//! Our own car files, and finding cars.

use super::{engine_car, test_car, test_car_folder};
use crate::car::{load, own, stock};
use race_sim::CarSpec;
use race_sim::engine_car::EngineCar;
use std::path::Path;

fn gt_text() -> &'static str {
    stock::find("gt").unwrap().text.unwrap()
}

#[test]
fn stock_cars_load_without_warnings_by_any_spelling() {
    for stock in stock::ALL {
        let loaded = load(format!("{}.toml", stock.name.to_uppercase())).unwrap();
        assert_eq!((&*loaded.name, loaded.warnings), (stock.name, vec![]));
        assert_eq!(matches!(loaded.car, CarSpec::PointMass), stock.name == "cinder");
    }
    assert_eq!(load("formual").unwrap_err().cause, "no such car; did you mean `formula`?");
}

#[test]
fn a_racer_car_is_named_after_its_folder() {
    for path in [test_car_folder(), test_car_folder().join("car.ini")] {
        assert_eq!(load(path).unwrap().name, "testcar");
    }
}

#[test]
fn a_written_car_reads_back_the_same() {
    let awkward = EngineCar { name: "a \"b\"\n'c'\\".into(), ..test_car() };
    for car in [engine_car("gt"), engine_car("hatch"), engine_car("formula"), awkward] {
        assert_eq!(own::read(Path::new("car.toml"), &own::write(&car)).unwrap().0, car);
    }
}

#[test]
fn a_fault_in_our_format_gets_its_line_and_cause() {
    let cases = [
        ("format = 1", "format = 2", "this release reads only `format = 1`"),
        ("mass = 1040", "mass = nan", "`body.mass` is NaN, but must be from 20 to 100000"),
        ("drag_area", "drag_arae", "unknown key `drag_arae`; did you mean `drag_area`?"),
        ("ratio = 0.94", "ratio = 0", "`gearbox.gears.6.ratio` is 0, but must be from 0.05"),
        ("grip = 1.65", "grip = 0", "`rear.lengthways.grip` is 0"),
        ("max = 0.85", "max = 0.6", "`tunable.brakes.balance` runs from 0.5 to 0.6"),
        ("\"wings.1", "\"wings.2", "`tunable.wings.2.angle_deg` names no number of this car"),
        ("torque_curve = [", "torque_curve = [[5, 1],", "`engine.torque_curve` has 0 rpm after 5"),
    ];
    for (from, to, cause) in cases {
        let error = own::read(Path::new("a.toml"), &gt_text().replace(from, to)).unwrap_err();
        let line = gt_text().lines().position(|line| line.contains(from)).unwrap() + 1;
        assert!(error.to_string().starts_with(&format!("a.toml:{line}: {cause}")), "{error}");
    }
}
