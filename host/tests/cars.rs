//! `race cars`, setups, and the stock drivers in engine cars.

mod common;

use common::{Folder, shared};
use serde_json::Value;

const TORCS: &str = "/usr/share/games/torcs";

fn names(list: &Value) -> Vec<&str> {
    list.as_array().unwrap().iter().map(|item| item["name"].as_str().unwrap()).collect()
}

/// Copies a Racer car into `./cars`.
fn add_racer_car(folder: &Folder, source: &str) -> String {
    let name = source.rsplit('/').next().unwrap();
    for file in ["car.ini", "torque.crv"] {
        let bytes = std::fs::read(shared(&format!("racer/{source}/{file}"))).unwrap();
        folder.write(&format!("cars/{name}/{file}"), bytes);
    }
    name.into()
}

#[test]
fn an_imported_car_is_listed_and_races_as_its_source_did() {
    let folder = Folder::new();
    folder.write("cars/broken.toml", "format = 1");
    folder.output("cars import hatch -o cars/mine.toml");
    assert_eq!(
        names(&folder.json("cars")["cars"]),
        ["cinder", "gt", "hatch", "formula", "prototype", "mine"]
    );
    let hash = |car| folder.json(&format!("oval 2 1 fast -d ace --car {car}"))["hash"].clone();
    assert_eq!(hash("mine"), hash("hatch"));
    assert_ne!(hash("mine"), hash("gt"));
}

#[test]
fn import_prints_a_car_or_replaces_the_file_that_it_is_given() {
    let folder = Folder::new();
    folder.write("gt.toml", folder.output("cars import gt"));
    folder.output("cars import hatch -o gt.toml");
    assert_eq!(folder.json("cars show gt")["drive"], "front");
    assert!(folder.failure("cars import cinder", 1).contains("point mass"));
}

#[test]
fn the_dyno_tells_the_stock_cars_apart_and_keeps_a_name_as_text() {
    let folder = Folder::new();
    let reports = ["formula", "gt", "hatch"].map(|car| folder.json(&format!("cars dyno {car}")));
    for figure in ["to_100_kmh_s", "standing_400_m_s", "braking_from_100_kmh_m"] {
        let [formula, gt, hatch] =
            reports.each_ref().map(|report| report[figure].as_f64().unwrap());
        assert!(formula < 0.9 * gt && gt < 0.9 * hatch, "{figure}");
    }
    folder.write("a.toml", include_str!("../../cars/gt.toml").replace("\"gt\"", "\"<b>&\""));
    folder.output("cars dyno a -o a.svg");
    let picture = std::fs::read_to_string(folder.path("a.svg")).unwrap();
    assert!(picture.contains(">&lt;b&gt;&amp;<") && picture.contains("520 N m at 5500 rpm"));
}

#[test]
fn a_setup_changes_the_race_only_on_its_track_and_only_within_the_cars_ranges() {
    let folder = Folder::new();
    folder.write("short.toml", "format = 1\n[track.speed]\ngearbox.final_drive = 5");
    let time = |race: &str| {
        let result = folder.json(&format!("{race} 1 1 fast -d ace --car gt"));
        result["cars"][0]["total_time_s"].as_f64().unwrap()
    };
    assert_ne!(time("--setup ace=short.toml speed"), time("speed"));
    assert_eq!(time("--setup ace=short.toml oval"), time("oval"));

    folder.write("light.toml", "format = 1\nbody.mass = 600");
    let refusal = folder.failure("oval 1 1 fast -d ace --car gt --setup ace=light.toml", 1);
    assert!(refusal.contains("light.toml:2: setup of ace for gt: `body.mass` is not tunable"));
}

#[test]
fn a_drivers_argument_sets_its_own_cars_values_as_a_setup_does_and_over_it() {
    let folder = Folder::new();
    folder.write("short.toml", "format = 1\ngearbox.final_drive = 5");
    folder.write("long.toml", "format = 1\ngearbox.final_drive = 3");
    let hash = |words: &str| folder.race(2, &format!("--car gt {words}")).0["hash"].clone();
    let short = hash("-d sharpy,ace --setup sharpy=short.toml");
    assert_ne!(hash("-d sharpy,ace"), short);
    assert_eq!(hash("-d sharpy:gearbox.final_drive=5,ace --setup sharpy=long.toml"), short);

    for (setting, cause) in [
        ("gearbox.final_drive=6 --car gt", "is 6, but the car allows 2.8 to 5"),
        ("gearbox.final_drive=4,5 --car gt", "not `4,5`; write a decimal point"),
        ("gearbox.final_drive=nan --car gt", "must be a number, not `nan`"),
        ("gearbox.final_driv=4 --car gt", "did you mean `gearbox.final_drive`?"),
        ("body.mass=600 --car gt", "`body.mass` is not tunable"),
        ("brakes.balance=0.6", "the point mass takes only"),
    ] {
        let refusal = folder.failure(&format!("oval 1 1 fast -d sharpy:{setting}"), 2);
        assert!(refusal.contains(cause) && refusal.contains("sharpy"), "{refusal}");
    }
}

#[test]
fn the_prototype_wants_flat_wings_on_a_fast_track_and_steep_ones_on_a_twisty_track() {
    let folder = Folder::new();
    let lap = |track: &str, angle: u32| {
        let driver = format!("ace:wings.1.angle_deg={angle}:wings.2.angle_deg={angle}");
        let result = folder.json(&format!("{track} 1 2 fast --car prototype -d {driver}"));
        result["cars"][0]["best_lap_s"].as_f64().unwrap()
    };
    assert!(lap("speedway", 5) < 0.98 * lap("speedway", 20));
    assert!(lap("harbour", 20) < 0.98 * lap("harbour", 5));
}

/// Sends `ace` and `sharpy` round every stock track alone in each car.
fn assert_clean_laps(folder: &Folder, cars: &[String]) {
    let (tracks, mut failures) = (folder.json("tracks")["tracks"].take(), Vec::new());
    for track in names(&tracks) {
        for (car, driver) in cars.iter().flat_map(|car| [(car, "ace"), (car, "sharpy")]) {
            let race = format!("{track} 1 2 fast -d {driver} --car {car}");
            let result = &folder.json(&race)["cars"][0];
            if result["status"] != "finished" || result["damage"] != 0 {
                failures.push(format!(
                    "race {race}: {}, damage {}",
                    result["status"], result["damage"]
                ));
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn ace_and_sharpy_finish_undamaged_in_every_stock_car_on_every_stock_track() {
    let folder = Folder::new();
    let cars: Vec<String> =
        names(&folder.json("cars")["cars"]).into_iter().map(String::from).collect();
    assert_clean_laps(&folder, &cars);
}

#[test]
#[ignore = "needs ../shared and TORCS"]
fn ace_and_sharpy_finish_undamaged_in_every_sample_car_on_every_stock_track() {
    let folder = Folder::new();
    let racer = [
        "samples/alfa_gt_junior",
        "samples/bugatti_veyron",
        "samples/mazda3_dtm",
        "synthetic/testcar",
    ];
    let mut cars = racer.map(|source| add_racer_car(&folder, source)).to_vec();
    cars.push(format!("{TORCS}/cars/car1-trb1"));
    assert_clean_laps(&folder, &cars);
}

#[test]
#[ignore = "needs TORCS"]
fn ace_laps_torcss_track_in_torcss_car_within_a_tenth_of_its_robot() {
    let race = format!(
        "{TORCS}/tracks/road/g-track-1/g-track-1.xml 1 20 fast -d ace --car {TORCS}/cars/car1-trb1"
    );
    let best = Folder::new().json(&race)["cars"][0]["best_lap_s"].as_f64().unwrap();
    assert!((best / 40.30 - 1.0).abs() < 0.1, "{best}");
}

#[test]
fn the_dynos_peaks_lie_between_idle_and_the_limiter() {
    let folder = Folder::new();
    let hatch = folder.output("cars import hatch");
    let start = hatch.find("torque_curve = [").unwrap();
    let end = start + hatch[start..].find("\n]").unwrap();
    let curve = "torque_curve = [[0, 8], [10, 0.5], [3000, 1], [7800, 0.4]";
    folder.write("spike.toml", [&hatch[..start], curve, &hatch[end..]].concat());
    let report = folder.json("cars dyno spike.toml");
    assert_eq!(report["peak_torque_rpm"], 3000.0);
    assert_eq!(report["peak_torque_nm"], 245.0);
}

#[test]
fn an_axle_without_brakes_gets_a_warning() {
    let folder = Folder::new();
    let car = include_str!("frozen/v1/car.toml").split("[tunable").next().unwrap();
    let line = car.lines().find(|line| line.starts_with("balance")).unwrap();
    for (balance, warning) in [(0, "no front brakes"), (1, "no rear brakes")] {
        folder.write("mine.toml", car.replace(line, &format!("balance = {balance}")));
        assert!(folder.failure("cars show mine.toml", 0).contains(warning));
    }
}

#[test]
#[ignore = "needs ../shared"]
fn the_veyrons_missing_front_brakes_are_traced_to_their_line() {
    let car = race_formats::car::load(common::shared("racer/samples/bugatti_veyron")).unwrap();
    let warning = car.warnings.iter().find(|it| it.cause.contains("no front brakes")).unwrap();
    assert_eq!(warning.line, Some(347), "{warning}");
}

#[test]
fn a_stated_suspension_is_shown_tuned_and_imported_and_changes_only_four_wheels() {
    let folder = Folder::new();
    let stated = "[chassis.front]\nspring = 40000\n\n[tunable]\n\
                  \"chassis.front.spring\" = { min = 30000, max = 90000 }";
    folder.write("soft.toml", folder.output("cars import gt").replace("[tunable]", stated));
    folder.output("cars import soft.toml -o copy.toml");
    let shown = folder.json("cars show copy.toml --model four-wheel");
    assert_eq!(shown["chassis"]["front"]["spring"], 40_000.0);
    assert_eq!(shown["chassis"]["front"]["anti_roll"], 10_000.0, "a default follows the spring");
    assert!(names(&shown["tunable"]).contains(&"chassis.front.spring"));
    assert!(!folder.output("cars show copy.toml").contains("chassis"));

    let hash = |car: &str, model: &str| {
        folder.json(&format!("oval 1 1 fast --model {model} --car {car}"))["hash"].take()
    };
    let cars =
        ["gt -d sharpy", "soft.toml -d sharpy", "soft.toml -d sharpy:chassis.front.spring=9e4"];
    let [usual, soft, stiff] = cars.map(|car| hash(car, "four-wheel"));
    assert!(usual != soft && soft != stiff);
    assert_eq!(hash(cars[0], "single-track"), hash(cars[1], "single-track"));
    let refusal = folder.failure(&format!("oval 1 1 fast --car {}", cars[2]), 2);
    assert!(refusal.contains("only with the model `four-wheel`"), "{refusal}");
}

#[test]
fn a_fault_in_the_table_chassis_is_refused_with_its_line() {
    let folder = Folder::new();
    let gt = folder.output("cars import gt");
    let line = gt.lines().count() + 2;
    for (fault, cause) in [
        ("front.spring = -1", "`chassis.front.spring` is -1, but must be from 100"),
        ("differential.power_lock = 40", "is 40, but must be from 0 to 1"),
        ("front.springs = 1", "springs"),
    ] {
        folder.write("mine.toml", format!("{gt}[chassis]\n{fault}"));
        let message = folder.failure("cars show mine.toml", 1);
        assert!(message.contains(cause) && message.contains(&format!(":{line}:")), "{message}");
    }
}

#[test]
#[ignore = "needs TORCS"]
fn a_torcs_robots_setup_changes_the_race_and_is_kept_in_its_replay() {
    let folder = Folder::new();
    let race = format!("oval 1 1 fast -d sharpy --car {TORCS}/cars/car1-trb1 --model four-wheel");
    let setup = format!("--setup sharpy={TORCS}/drivers/bt/2/default.xml");
    let tuned = folder.json(&format!("{race} {setup} --record a.race"));
    assert_ne!(tuned["hash"], folder.json(&race)["hash"]);
    assert_eq!(tuned["hash"], folder.json("replay a.race")["hash"]);
}
