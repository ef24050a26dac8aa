use super::{INSTALLATION, assert_near};
use crate::FileError;
use crate::torcs::read_car;
use race_sim::engine_car::{AIR_DENSITY, EngineCar};
use race_sim::four_wheel::{ChassisSpec, Differential};
use std::fs;
use std::path::Path;

const RUNABOUT: &str = include_str!("runabout.xml");
const CATEGORY: &str = include_str!("club-runabouts.xml");

/// Reads a car from an installation that holds only it and its category.
fn read(car: &str, category: &str) -> Result<(EngineCar, Vec<FileError>), FileError> {
    let root = tempfile::tempdir().unwrap();
    let files = [("cars/runabout/runabout.xml", car), ("categories/club-runabouts.xml", category)];
    for (path, text) in files {
        let path = root.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    read_car(&root.path().join(files[0].0))
}

fn altered(from: &str, to: &str) -> Result<(EngineCar, Vec<FileError>), FileError> {
    read(&RUNABOUT.replacen(from, to, 1), CATEGORY)
}

fn ratios(car: &EngineCar) -> Vec<f64> {
    car.gearbox.gears.iter().map(|gear| gear.ratio).collect()
}

#[test]
fn the_category_gives_what_the_car_leaves_out() {
    let (car, warnings) = read(RUNABOUT, CATEGORY).unwrap();
    assert_eq!(warnings, []);
    assert_eq!((car.body.mass, car.wings[1].area, car.gearbox.front_share), (900.0, 0.5, 1.0));
    assert_eq!(ratios(&car), [3.5, 2.0]);
    assert_eq!((car.front.distance, car.rear.distance), (1.0, 1.5));
    assert_eq!(car.engine.braking_curve.0, [[1000.0, 0.0], [7000.0, 49.5]]);
}

#[test]
fn a_value_is_tunable_where_both_files_allow_but_the_mass_never() {
    let (car, _) = read(RUNABOUT, CATEGORY).unwrap();
    let ranges: Vec<_> = car.tunable.iter().map(|(key, at)| (&**key, at.min, at.max)).collect();
    let expected = [
        ("gearbox.final_drive", 3.0, 5.0),
        ("gearbox.gears.2.ratio", 1.0, 3.0),
        ("wings.2.angle_deg", 2.0, 18.0),
    ];
    assert_eq!(ranges, expected);
}

#[test]
fn the_category_overrules_the_car_with_a_warning() {
    let (car, warnings) = altered(r#"val="14""#, r#"val="25""#).unwrap();
    assert_eq!((car.wings[1].angle_deg, warnings[0].line), (18.0, Some(12)));
    assert!(warnings[0].cause.ends_with("it is 18"), "{warnings:?}");
    let (car, warnings) = altered("FWD", "4WD").unwrap();
    assert_eq!((car.gearbox.front_share, warnings[0].line), (0.0, Some(10)));
}

#[test]
fn a_car_without_its_category_is_read_with_a_warning() {
    let (car, warnings) = altered("club-runabouts", "lost-runabouts").unwrap();
    assert_eq!((ratios(&car), warnings[0].line), (vec![3.5], Some(4)));
}

#[test]
fn a_fault_gets_its_line_and_cause() {
    for (good, bad, line, cause) in [
        ("club-runabouts", "../categories/club-runabouts", 4, "not a path"),
        (r#"val="900" min="700" max="1000""#, r#"val="-9""#, 5, "`mass` gives an impossible car"),
        (r#"val="1.25""#, r#"val="-2""#, 8, "`xpos` gives an impossible car"),
        (r#"val="1000""#, r#"val="6500""#, 14, "must be below `max_rpm`"),
        ("data points", "points", 13, "`engine.torque_curve` is missing"),
        (r#"name="Car""#, r#"name="Header""#, 2, "no TORCS car"),
    ] {
        let error = altered(good, bad).unwrap_err();
        assert!(error.line == Some(line) && error.cause.contains(cause), "{bad}: {error}");
    }
    let error = read(RUNABOUT, &CATEGORY.replace("0.5", "half")).unwrap_err();
    assert!(error.to_string().contains("club-runabouts.xml:7: `area` has `half`"), "{error}");
}

/// The chassis of the sample car with more values at the end of its front axle and its differential.
fn chassis_with(axle: &str, differential: &str) -> ChassisSpec {
    let text = RUNABOUT.replacen(r#"val="1.25"/>"#, &format!(r#"val="1.25"/>{axle}"#), 1).replacen(
        r#"max="9"/>"#,
        &format!(r#"max="9"/>{differential}"#),
        1,
    );
    read(&text, CATEGORY).unwrap().0.torcs.unwrap().chassis
}

#[test]
fn a_third_spring_needs_a_course_but_its_damper_does_not() {
    let third = |values: &str| {
        let spring = chassis_with(values, "").front.third_spring;
        spring.map(|it| [it.rate, it.course, it.bump.fast])
    };
    let damper = r#"<attnum name="slow bump" val="900"/>"#;
    let course = |metres| format!(r#"{damper}<attnum name="suspension course" val="{metres}"/>"#);
    assert_eq!([third(""), third(&course(0.0))], [None, None]);
    assert_eq!(third(damper), Some([0.0, 0.5, 900.0]));
    assert_eq!(third(&course(0.1)), Some([175_000.0, 0.1, 900.0]));
}

#[test]
fn a_limited_slip_differential_locks_sooner_in_braking() {
    let values = r#"<attstr name="type" val="LIMITED SLIP"/>
        <attnum name="locking input torque" val="1000"/>"#;
    let expected =
        Differential::LimitedSlip { allowance: 0.03, locking: 1000.0, braking_locking: 330.0 };
    assert_eq!(chassis_with("", values).front.differential, expected);
}

fn installed(name: &str) -> (EngineCar, Vec<FileError>) {
    read_car(Path::new(&format!("{INSTALLATION}/cars/{name}/{name}.xml"))).unwrap()
}

#[test]
#[ignore = "needs torcs-data"]
fn every_installed_car_is_read() {
    let folders: Vec<_> = fs::read_dir(format!("{INSTALLATION}/cars")).unwrap().collect();
    assert!(folders.len() >= 17);
    for folder in folders {
        let (car, warnings) = installed(folder.unwrap().file_name().to_str().unwrap());
        assert!(warnings.iter().all(|warning| warning.cause.contains("as in TORCS")));
        assert!(car.gearbox.gears.len() >= 4 && car.tunable.contains_key("gearbox.final_drive"));
    }
    let [front_driven, four_wheel_driven] =
        ["p406", "155-DTM"].map(|name| installed(name).0.gearbox);
    assert_eq!((front_driven.front_share, front_driven.final_drive), (1.0, 3.7));
    assert_eq!((four_wheel_driven.front_share, four_wheel_driven.final_drive), (0.5, 6.0));
}

#[test]
#[ignore = "needs torcs-data"]
fn car1_trb1_has_the_figures_that_torcs_gives_it() {
    let (car, warnings) = installed("car1-trb1");
    assert_eq!(warnings, []);
    let [front_wing, rear_wing] = [0, 1].map(|index| car.wings[index].forces());
    for (what, got, expected) in [
        ("mass", car.body.mass + car.engine.mass + car.body.tank, 1244.0),
        ("front axle", car.front.distance, 1.267),
        ("rear axle", car.rear.distance, 1.373),
        ("yaw inertia", car.body.yaw_inertia, 1113.0),
        ("front radius", car.front.wheel_radius, 0.3306),
        ("rear radius", car.rear.wheel_radius, 0.3276),
        ("body drag", car.body.drag_area * AIR_DENSITY / 2.0, 0.433),
        ("front wing's downforce", front_wing.0, 0.129),
        ("rear wing's downforce", rear_wing.0, 0.833),
        ("rear wing's drag", rear_wing.1, 0.208),
        ("front ground effect", car.front.downforce, 0.97),
        ("rear ground effect", car.rear.downforce, 0.99),
        ("front brake", car.brakes.torque * car.brakes.balance / 2.0, 5951.0),
        ("rear brake", car.brakes.torque * (1.0 - car.brakes.balance) / 2.0, 2201.0),
        ("power", car.engine.peak_power().value, 405e3),
        ("engine inertia", car.engine.inertia, 0.2),
        ("tyre shape", car.front.shape, 1.410),
        ("tyre's B", car.front.sideways.stiffness / car.front.sideways.grip / 1.410, 14.19),
    ] {
        assert_near(what, got, expected, 0.005 * expected);
    }
    assert_eq!(ratios(&car), [3.0, 1.9, 1.4, 1.1, 0.9, 0.77]);
    let wing = car.tunable["wings.2.angle_deg"];
    assert_eq!((wing.min, wing.max, car.engine.max_rpm), (0.0, 18.0, 9152.0));
}
