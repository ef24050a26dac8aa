//! Racer's files.

use super::engine::output;
use super::{assert_all, assert_digits, engine_car, test_car, test_car_folder};
use crate::car::racer::{self, Ini, read_curve};
use crate::file::read_text;
use race_sim::engine_car::EngineCar;
use race_sim::four_wheel::ChassisOptions;
use std::path::{Path, PathBuf};

fn shared(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/racer").join(name)
}

fn reference(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/reference/racer").join(name)
}

fn sample_folder(car: &str) -> PathBuf {
    if car == "testcar" { test_car_folder() } else { shared("samples").join(car) }
}

fn rows(table: PathBuf, count: usize) -> Vec<csv::StringRecord> {
    let rows = csv::Reader::from_path(table).unwrap().into_records();
    let rows: Vec<_> = rows.collect::<Result<_, _>>().unwrap();
    assert_eq!(rows.len(), count);
    rows
}

fn ini(text: &str) -> Ini<'_> {
    Ini::parse(Path::new("car.ini"), text).unwrap()
}

fn warnings(ini: Ini) -> Vec<String> {
    ini.into_warnings().iter().map(ToString::to_string).collect()
}

/// The test car with one change, or the error without its folder.
fn changed(from: &str, to: &str) -> Result<(EngineCar, Vec<String>), String> {
    let path = test_car_folder().join("car.ini");
    let text = read_text(&path).unwrap();
    assert!(text.contains(from));
    let brief = |fault: &crate::FileError| format!("{}: {}", fault.line.unwrap(), fault.cause);
    let (car, warnings) =
        racer::parse(&path, &text.replacen(from, to, 1)).map_err(|it| brief(&it))?;
    Ok((car, warnings.iter().map(brief).collect()))
}

#[track_caller]
fn assert_whole_car(car: &EngineCar, front_share: f64, gears: usize, expected: &str) {
    let (torque, power) = (car.engine.peak_torque(), car.engine.peak_power());
    let figures = [
        car.mass(),
        car.front.distance,
        car.rear.distance,
        car.body.centre_of_gravity_height,
        torque.value,
        torque.rpm,
        power.value / 1000.0,
        power.rpm,
        car.engine.max_rpm,
        car.engine.idle_feed(),
    ];
    assert_all(figures, expected);
    assert_eq!((car.gearbox.front_share, car.gearbox.gears.len()), (front_share, gears));
}

#[test]
fn a_block_inherits_from_its_base_but_a_child_hides_the_bases_child() {
    let ini =
        ini("a\n{\n r=.3\n g=1\n sub { x=1\n y=2\n }\n}\nb~a\n{\n g=2\n sub { x=3\n }\n}\nc~b");
    let values = ["b.r", "b.g", "c.r", "c.sub.x", "c.sub.y"].map(|key| ini.number(key));
    assert_eq!(values, [Some(0.3), Some(2.0), Some(0.3), Some(3.0), None]);
}

#[test]
fn the_first_duplicate_wins_and_a_commented_name_disables_its_block() {
    let ini = ini("a=1\na=2\nb{x=1\n}\nb{y=2\n}\nc=1; {\n{z=3\n}\n;d\n{w=4\n}\ne.f=5");
    let found = ["a", "b.x", "b.y", "c", "c.z", "d.w", ".w", "w", "e.f"].map(|key| ini.text(key));
    assert_eq!(
        found,
        [Some("1"), Some("1"), None, Some("1; {"), Some("3"), None, None, None, None]
    );
}

#[test]
fn a_number_is_the_longest_prefix_and_anything_but_a_comment_after_it_is_warned_of() {
    let ini = ini("a=120 ;180\nb=5.\nc=-.5e1\nd=2*3\ne=inf\nv=1, 2 -3");
    let numbers = ["a", "b", "c", "d", "e"].map(|key| ini.number(key));
    assert_eq!(numbers, [Some(120.0), Some(5.0), Some(-5.0), Some(2.0), None]);
    assert_eq!(ini.vector("v"), Some([1.0, 2.0, -3.0]));
    let expected = [
        "car.ini:4: `d` is taken as 2, and `*3` is ignored",
        "car.ini:5: `e` is no number, and counts as missing",
    ];
    assert_eq!(warnings(ini), expected);
}

#[test]
fn stray_braces_and_unknown_bases_are_warnings() {
    let expected = [
        "car.ini:1: `}` closes no block",
        "car.ini:2: the base `b` is no earlier block, and is ignored",
        "car.ini:5: the base `b` is no earlier block, and is ignored",
        "car.ini:6: this block is never closed",
    ];
    assert_eq!(warnings(ini("}\na~b\nb{x=1\n}\n~b\nc{")), expected);
}

#[test]
fn a_sign_with_no_name_and_endless_depth_are_errors() {
    let error = |text: &str| Ini::parse(Path::new("car.ini"), text).err().unwrap().to_string();
    assert_eq!(error("\n=1"), "car.ini:2: `=` follows no name");
    assert_eq!(error(&"a{\n".repeat(65)), "car.ini:65: blocks are nested more than 64 deep");
    let chain: String = (0..70).map(|link| format!("b{}~b{link}\n{{x}}\n", link + 1)).collect();
    assert!(error(&chain).ends_with("bases are chained more than 64 deep"));
}

#[test]
fn a_curve_holds_its_ends_steps_at_a_shared_speed_and_ignores_leftovers() {
    let curve = |count: usize, points: &[(u32, u32)]| {
        let point = |(n, (x, y)): (usize, &(u32, u32))| format!("point{n}{{x={x}\ny={y}\n}}\n");
        let points: String = points.iter().enumerate().map(point).collect();
        read_curve(&ini(&format!("curve{{points={count}\n{points}}}"))).map_err(|it| it.to_string())
    };
    let points = [(10, 1), (20, 3), (20, 7), (30, 9), (5, 0)];
    let read = curve(4, &points).unwrap();
    assert_eq!([0.0, 15.0, 20.0, 25.0, 99.0].map(|x| read.at(x)), [1.0, 2.0, 7.0, 8.0, 9.0]);
    assert!(
        curve(5, &points).unwrap_err().starts_with("car.ini:14: `curve.point4.x` is 5 after 30")
    );
    assert!(curve(2, &points[..1]).unwrap_err().contains("`curve.point1.x` must be given"));
    assert!(curve(0, &points).unwrap_err().contains("`curve.points` is 0, but must be from 1"));
}

#[test]
fn the_test_car_has_its_figures() {
    let car = test_car();
    assert_whole_car(&car, 0.0, 5, "1100 1.200 1.400 0.510 300.0 4000 175.9 7000 7000 0.117647");
    assert_digits(car.road_speed(1, 4000.0), "10.334");
    let (downforce, drag) = car.wings[0].forces();
    assert_all([car.body_drag(), downforce, drag].map(|it| it * 900.0), "352.8 242.45 40.41");
    assert_eq!(
        (car.body.steer_lock_deg, car.brakes.torque, car.brakes.balance),
        (30.0, 4000.0, 0.65)
    );
}

#[test]
fn tyres_follow_pacejka_at_the_static_load() {
    // This mass puts 3 kN on each front wheel.
    let mass = 6000.0 / 9.80665 * 2.6 / 1.4 - 200.0;
    let tyre = changed("mass=900", &format!("mass={mass}")).unwrap().0.front.sideways;
    assert_all([tyre.grip * 3000.0, tyre.stiffness.to_radians() * 3000.0], "3330.000 880.734");
}

#[test]
fn a_missing_curve_or_an_impossible_value_gets_its_line_and_cause() {
    let cases = [
        ("=torque.crv", "=gone.crv", "33: the curve `gone.crv` is missing"),
        ("stall_rpm=500", "stall_rpm=1500", "38: `engine.stall_rpm` is 1500, but must be below"),
        ("engine=0.2", "engine=0", "59: with this `engine.inertia.engine`, `engine.inertia` is 0,"),
        ("mass=900", "mass=-5", "15: `body.mass` is -5, but must be above 0"),
        ("gears=6", "gears=1e9", "86: `gearbox.gears` is 1000000000, but must be from 2 to 11"),
        ("max_torque=500", "", "124: `clutch.max_torque` must be given a number"),
    ];
    for (from, to, expected) in cases {
        let error = changed(from, to).unwrap_err();
        assert!(error.starts_with(expected), "{error}");
    }
}

#[test]
fn doubtful_engines_are_warned_of() {
    let warning = |from, to| changed(from, to).unwrap().1.concat();
    assert!(warning("start_rpm=800", "start_rpm=500").contains("is not above `stall_rpm`"));
    assert!(
        warning("autoclutch_rpm=0", "autoclutch_rpm=1000").contains("dynamic automatic clutch")
    );
    assert!(warning("starter=1", "starter=0\nstart_stalled=1").contains("no starter can turn"));
    assert_eq!(warning("=torque.crv", "=TORQUE.CRV ; from Windows"), "");
}

#[test]
#[ignore = "needs ../shared"]
fn real_cars_have_their_figures() {
    let cars = [
        ("alfa_gt_junior", 0.0, 5, "1140 1.208 1.212 0.478 136.0 3000 74.6 5500 7800 0.120935"),
        ("bugatti_veyron", 0.5, 7, "1600 1.350 1.350 0.449 1250.0 2865 770.8 6870 9000 0.051439"),
        ("mazda3_dtm", 0.0, 6, "1213 1.200 1.270 0.266 530.0 8025 459.6 8280 9810 0.076701"),
    ];
    for (name, front_share, gears, expected) in cars {
        assert_whole_car(&engine_car(sample_folder(name)), front_share, gears, expected);
    }
}

#[test]
fn the_test_car_gives_every_listed_lookup_and_engine_point() {
    check_lookups(&rows(reference("lookups.csv"), 44));
    check_engine_points(&rows(reference("engine_points.csv"), 24));
}

#[test]
#[ignore = "needs ../shared"]
fn real_cars_give_every_listed_lookup_and_engine_point() {
    check_lookups(&rows(shared("lookups.csv"), 176));
    check_engine_points(&rows(shared("engine_points.csv"), 96));
}

fn check_lookups(rows: &[csv::StringRecord]) {
    for rows in rows.chunk_by(|one, other| one[0] == other[0]) {
        let text = read_text(&sample_folder(&rows[0][0]).join("car.ini")).unwrap();
        let ini = ini(&text);
        for row in rows {
            assert_eq!(ini.text(&row[1]), (&row[2] == "1").then_some(&row[3]), "{row:?}");
        }
    }
}

fn check_engine_points(rows: &[csv::StringRecord]) {
    for rows in rows.chunk_by(|one, other| one[0] == other[0]) {
        let engine = engine_car(sample_folder(&rows[0][0])).engine;
        for row in rows {
            let [rpm, pedal] = [1, 2].map(|column| row[column].parse().unwrap());
            let (throttle, torque) = output(&engine, rpm, pedal);
            let figures = [engine.full_torque(rpm), engine.braking_torque(rpm), throttle, torque];
            assert_all(figures, &row.iter().skip(3).collect::<Vec<_>>().join(" "));
        }
    }
}

#[test]
fn the_suspension_and_the_differential_are_those_of_the_file() {
    let blocks = "antirollbar\n{\ncount=1\narb0\n{\nsusp_left=2\nsusp_right=3\nk=9000\n}\n}\n\
                  differential\n{\ntype=1\nlocking_coeff=25\nratio=3.8\n}\ndifferential";
    let (car, warnings) = changed("differential", blocks).unwrap();
    let ChassisOptions { roll_inertia, pitch_inertia, front, rear, differential } = car.chassis;
    assert_eq!((roll_inertia, pitch_inertia, warnings), (Some(350.0), Some(1400.0), vec![]));
    assert_eq!((front.width, front.spring, front.bump), (Some(1.5), Some(30_000.0), None));
    assert_eq!((front.anti_roll, rear.anti_roll), (Some(0.0), Some(9000.0)));
    assert_eq!((differential.viscosity, differential.power_lock), (Some(25.0), Some(0.0)));

    // A wheel may take three times the other's torque under power, and no more when coasting.
    let plates = "type=2\npower_angle=0\ncoast_angle=90\nclutches=1\nclutch_factor=1";
    let differential = changed("type=0", plates).unwrap().0.chassis.differential;
    assert_eq!((differential.power_lock, differential.coast_lock), (Some(0.5), Some(0.0)));
}

#[test]
fn an_impossible_suspension_gives_a_warning_and_the_default() {
    for (good, bad, source) in [("z=350", "z=0", "`body.inertia.z`"), ("type=0", "type=7", "is 7")]
    {
        let (car, warnings) = changed(good, bad).unwrap();
        assert!(warnings.len() == 1 && warnings[0].contains(source), "{warnings:?}");
        assert_eq!(race_sim::four_wheel::check(&car), Ok(()));
    }
}

#[test]
#[ignore = "needs ../shared"]
fn the_alfa_keeps_its_dampers_and_its_toe() {
    let front = engine_car(sample_folder("alfa_gt_junior")).chassis.front;
    assert_eq!([front.bump, front.rebound], [Some(44_897.0), Some(14_725.0)]);
    assert_eq!([front.anti_roll, front.toe_in_deg], [Some(20_000.0), Some(0.14)]);
}
