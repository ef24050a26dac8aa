use super::{INSTALLATION, assert_near};
use crate::car::setup::{Entry, Private, Tuned, apply};
use crate::car::{Loaded, load};
use crate::torcs::xml;
use race_sim::engine_car::EngineCar;
use race_sim::{CarSpec, Model};
use std::fs;
use std::path::Path;

const SETUP: &str = include_str!("runabout-setup.xml");

fn with_file(
    car: &Loaded,
    data_folder: Option<&Path>,
    file: Option<&Path>,
) -> Result<Tuned, String> {
    apply(car, &Entry { driver: "ace", data_folder, file, track: "oval" })
        .map_err(|error| format!("{}: {}", error.line.unwrap_or(0), error.cause))
}

/// The runabout with the driver's own setup, which has this file name, and the user's in XML.
fn runabout_with(own: Option<(&str, &str)>, users: Option<&str>) -> Result<Tuned, String> {
    let root = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| {
        let path = root.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, text).unwrap();
        path
    };
    write("categories/club-runabouts.xml", include_str!("club-runabouts.xml"));
    let car = load(write("runabout.xml", include_str!("runabout.xml"))).unwrap();
    own.map(|(name, text)| write(&format!("setups/{name}"), text));
    with_file(&car, Some(root.path()), users.map(|text| write("mine.XML", text)).as_deref())
}

fn engine_car(tuned: &Tuned) -> &EngineCar {
    match &tuned.car {
        CarSpec::Engine(car) | CarSpec::FourWheel(car) => car,
        CarSpec::PointMass => panic!("it has no engine"),
    }
}

#[test]
fn a_robots_setup_changes_the_car_and_gives_its_private_values() {
    for tuned in
        [runabout_with(None, Some(SETUP)), runabout_with(Some(("runabout.xml", SETUP)), None)]
    {
        let tuned = tuned.unwrap();
        let car = engine_car(&tuned);
        assert_eq!(
            (car.wings[1].angle_deg, car.gearbox.final_drive, car.body.mass),
            (6.0, 4.5, 900.0)
        );
        assert_eq!(car.tunable["wings.2.angle_deg"].max, 18.0, "a setup cannot widen a range");
        assert_eq!(tuned.private["robot private/margin"], Private::Number(0.5));
        assert_eq!(tuned.private["robot private/plan"], Private::Text("two stops".into()));
    }
}

#[test]
fn the_users_xml_replaces_the_drivers_own_values_but_not_its_private_ones() {
    let own = "format = 1\ngearbox.gears.2.ratio = 2.5\nprivate.bold = 1";
    let tuned = runabout_with(Some(("runabout.toml", own)), Some(SETUP)).unwrap();
    assert_eq!((engine_car(&tuned).gearbox.gears[1].ratio, tuned.private.len()), (2.0, 3));
}

#[test]
fn what_torcs_would_move_or_let_through_is_refused_on_its_line() {
    let tickover = r#"name="tickover" unit="rpm" val="1000""#;
    for (good, bad, error) in [
        (r#"val="6""#, r#"val="30""#, "3: `Rear Wing/angle` is 30, but the car allows 2 to 18"),
        (r#""4.5""#, r#""2""#, "4: `Front Differential/ratio` is 2, but the car allows 3 to 5"),
        ("FWD", "4WD", "5: `Drivetrain/type` is `4WD`, but the car allows `FWD`"),
        (r#""1000""#, r#""900""#, "6: `Engine/tickover` is 900, but the car allows only 1000"),
        (
            tickover,
            r#"name="brake coefficient" val="0.9""#,
            "6: `Engine/brake coefficient` is 0.9, but the car allows only 0.33",
        ),
        ("angle", "angel", "3: the car has no `Rear Wing/angel`; did you mean `angle`?"),
        (
            "Rear Wing",
            "Rear wing",
            "3: the car has no `Rear wing/angle`; did you mean `Rear Wing`?",
        ),
        (r#"attnum name="ratio""#, r#"attstr name="ratio""#, "4: the car has no `attstr` named"),
        ("deg", "grad", "3: the unit `grad` is unknown"),
        (r#""4.5""#, r#""4,5""#, "4: `ratio` has `4,5`; write a number such as 12.5"),
    ] {
        let found = runabout_with(None, Some(&SETUP.replacen(good, bad, 1))).unwrap_err();
        assert!(found.replace("setup of ace for runabout: ", "").starts_with(error), "{found}");
    }
}

#[test]
fn a_car_that_is_not_torcss_takes_no_setup_in_xml() {
    let error = with_file(&load("gt").unwrap(), None, Some(Path::new("a.xml"))).unwrap_err();
    assert!(error.contains("needs a car in TORCS's XML"), "{error}");
}

fn installed_car(name: &str) -> Option<Loaded> {
    let car = load(format!("{INSTALLATION}/cars/{name}/{name}.xml")).ok()?;
    Some(Loaded { car: car.car.with_model(Model::FourWheel).unwrap(), ..car })
}

#[test]
#[ignore = "needs torcs-data"]
fn the_setups_of_the_installed_robots_are_read_or_refused_for_a_range() {
    let (mut read, mut refused) = (0, Vec::new());
    for robot in fs::read_dir(format!("{INSTALLATION}/drivers")).unwrap() {
        let folder = robot.unwrap().path();
        let list = folder.join(folder.file_name().unwrap()).with_extension("xml");
        let Ok(list) = xml::read(&list, &mut Default::default()) else { continue };
        for driver in list.section("Robots/index").unwrap().children() {
            // Some robots drive cars that Debian leaves out.
            let Some(car) = installed_car(driver.text("car name").unwrap()) else { continue };
            let files =
                ["default.xml", "defaultcar.xml"].map(|it| folder.join(&driver.name).join(it));
            for file in files.iter().filter(|file| file.is_file()) {
                match with_file(&car, None, Some(file)) {
                    Ok(_) => read += 1,
                    Err(error) => refused.push(format!("{}:{error}", file.display())),
                }
            }
        }
    }
    let report = format!("{read} are read, and these refused:\n{}", refused.join("\n"));
    assert!(read == 67 && refused.len() == 1, "{report}");
    assert!(refused[0].ends_with("bellcrank` is 0.9, but the car allows 1 to 1.5"), "{report}");
}

#[test]
#[ignore = "needs torcs-data"]
fn bts_setup_reaches_the_suspension_and_its_reverse_gear_is_moved_into_range() {
    let file = format!("{INSTALLATION}/drivers/bt/2/default.xml");
    let tuned = with_file(&installed_car("car1-trb1").unwrap(), None, Some(file.as_ref())).unwrap();
    let car = engine_car(&tuned);
    let wheel = car.torcs.as_ref().unwrap().chassis.front.right;
    assert_eq!((car.gearbox.reverse.ratio, tuned.car.model()), (-3.0, Model::FourWheel));
    assert_near("ride height", wheel.ride_height, 0.1, 1e-9);
    assert_near("spring", wheel.spring.rate, 91_075.6, 0.1);
}
