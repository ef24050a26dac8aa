//! The race command.

mod common;

use common::{Folder, native, reference, shared};
use serde_json::Value;
use std::collections::HashMap;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

/// A small square with round corners, in the short header of 1995.
const SQUARE: &str = "8\n900 900\n80\n200 20\n0 0\n0 0\n0 0\n.5\n0 400\n150 90\n0 400\n150 90\n0 400\n150 90\n0 400\n150 90\n";

fn column<'a>(result: &'a Value, field: &str) -> Vec<&'a Value> {
    result["cars"].as_array().unwrap().iter().map(|car| &car[field]).collect()
}

fn grid(result: &Value) -> Vec<&str> {
    let mut cars: Vec<_> =
        column(result, "grid").into_iter().zip(column(result, "driver")).collect();
    cars.sort_by_key(|(slot, _)| slot.as_u64());
    cars.into_iter().map(|(_, driver)| driver.as_str().unwrap()).collect()
}

#[test]
fn nine_cars_race_twelve_laps_from_an_empty_folder() {
    let text = Folder::new().output("track.trk 9 12 fast");
    assert!(text.starts_with("track: 12 laps of "), "{text}");
    let places: Vec<_> =
        text.lines().skip(3).filter_map(|line| line.split_whitespace().next()).collect();
    assert_eq!(places, ["1", "2", "3", "4", "5", "6", "7", "8", "9"]);
    assert!(!text.contains("out:"), "{text}");
}

#[test]
fn the_result_has_the_fields_of_the_contract() {
    let result = Folder::new().json("fast");
    assert_eq!(
        (&result["format"], &result["track"]["name"], &result["seed"]),
        (&1.into(), &"track".into(), &0.into())
    );
    assert!(
        result["track"]["length_m"].is_f64()
            && result["ticks"].is_u64()
            && result["hash"].is_string()
    );
    assert_eq!(column(&result, "position"), [1, 2, 3, 4, 5, 6]);
    let winner = &result["cars"][0];
    assert_eq!(
        (&winner["status"], &winner["reason"], &winner["laps"]),
        (&"finished".into(), &Value::Null, &4.into())
    );
    let laps: Vec<f64> = serde_json::from_value(winner["lap_times_s"].clone()).unwrap();
    assert_eq!(winner["best_lap_s"], laps.iter().copied().fold(f64::MAX, f64::min));
    assert!(
        winner["total_time_s"].as_f64().unwrap() > laps.iter().sum() && winner["fuel_kg"].is_f64()
    );
    assert!(
        ["damage", "pit_stops", "off_road_ticks", "contacts"]
            .iter()
            .all(|count| winner[count].is_u64())
    );
}

#[test]
fn the_hash_depends_on_the_seed_and_on_nothing_else() {
    let hash =
        |options: &str| Folder::new().json(&format!("oval 7 2 fast {options}"))["hash"].clone();
    assert_eq!(hash(""), hash("--seed 0"));
    assert_ne!(hash(""), hash("--seed 1"));
}

/// CI runs this in the debug and in the release build. It changes only with the physics.
#[test]
fn a_race_of_followers_has_its_golden_hash() {
    assert_eq!(
        Folder::new().json("oval 9 3 fast -d follower --seed 7")["hash"],
        "c01fc5462de3725c"
    );
}

#[test]
fn the_drivers_are_the_grid_and_are_cycled_to_fill_it() {
    let folder = Folder::new();
    assert_eq!(
        grid(&folder.json("fast -d rookie,follower -d rookie")),
        ["rookie", "follower", "rookie"]
    );
    assert_eq!(
        grid(&folder.json("3 1 fast -d follower,rookie")),
        ["follower", "rookie", "follower"]
    );
}

#[test]
fn a_track_is_looked_for_as_a_path_then_in_tracks_then_in_stock() {
    let folder = Folder::new();
    let length = |track: &str| {
        folder.json(&format!("{track} 1 1 fast -d follower"))["track"]["length_m"].clone()
    };
    let (stock_speed, stock_default) = (length("SPEED.TRK"), length(""));
    folder.write("tracks/Speed.trk", SQUARE);
    let square = length("speed");
    assert_ne!(square, stock_speed);
    assert_eq!(length("track"), stock_default);
    folder.write("TRACKFIL.TRK", SQUARE);
    assert_eq!(length(""), square);
}

#[test]
fn fuel_is_the_same_for_all_and_running_dry_is_no_failure_of_the_command() {
    let result = Folder::with_pacer().json("oval 2 9 fast -d pacer:speed=30 --fuel 0.5");
    assert_eq!(column(&result, "reason"), ["fuel", "fuel"]);
}

#[test]
fn mistakes_are_named_with_their_remedy() {
    let folder = Folder::new();
    folder.write("square.trk", SQUARE);
    folder.write("comma.trk", SQUARE.replace(".5", "0,5"));
    folder.write("notes.so", "no library");
    for (arguments, status, message) in [
        ("sped fast", 1, "did you mean `speed"),
        ("drivres", 1, "`race drivers`"),
        ("fast -d rokie", 1, "did you mean `rookie`"),
        ("fast -d ./notes.so", 1, "notes.so"),
        ("comma fast", 1, "comma.trk:8:"),
        ("257 1 fast", 2, "256 cars"),
        ("2 100001 fast", 2, "100000 laps"),
        ("square 200 1 fast -d follower", 2, "has room for"),
        ("fast --surface 3", 2, "0..=2"),
        ("fast --fuel 500", 2, "tank"),
        ("fast --fuel NaN", 2, "tank"),
        ("fast --car gt -d follower", 1, "follower"),
        ("fast --setup nobody=a.toml", 2, "not in the race"),
    ] {
        let said = folder.failure(arguments, status);
        assert!(said.contains(&native(message)), "race {arguments}: {said}");
    }
}

#[test]
fn into_a_pipe_a_race_in_real_time_prints_a_line_a_lap() {
    let folder = Folder::new();
    folder.write("ring.trk", "2\n99 99\n30\n0 0\n0 0\n0 0\n0 0\n0\n0 1\n40 360\n");
    let mut race = folder
        .command("ring 1 50 -d follower")
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let line = BufReader::new(race.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    assert!(line.starts_with("Lap 1 of 50: follower"), "{line}");
    race.kill().unwrap();
    race.wait().unwrap();
}

#[test]
#[ignore = "needs ../shared"]
fn follower_laps_every_historic_track_as_it_did_in_rars() {
    let (folder, mut table) =
        (Folder::new(), csv::Reader::from_path(reference("rars/follower.csv")).unwrap());
    let rows: Vec<HashMap<String, String>> = table.deserialize().map(Result::unwrap).collect();
    assert!(rows.len() >= 44);
    for row in rows {
        let number = |column: &str| row[column].parse::<f64>().unwrap();
        let (name, laps, surface) = (&row["track"], &row["laps"], &row["surface"]);
        folder.write(name, std::fs::read(shared("rars/tracks").join(name)).unwrap());
        let result = folder.json(&format!(
            "{name} 1 {laps} fast -d follower --no-noise --surface {surface} --physics 1"
        ));
        let times: Vec<f64> =
            serde_json::from_value(result["cars"][0]["lap_times_s"].clone()).unwrap();
        assert_eq!(times.len() as f64, number("laps"), "{name}");
        let tolerance = if ["oval2.trk", "v01.trk", "monaco.trk"].contains(&name.as_str()) {
            0.002
        } else {
            0.1
        };
        for (lap, time) in (1..).zip(times) {
            let wanted = number(&format!("lap{lap}"));
            assert!(
                (time - wanted).abs() <= tolerance,
                "{name}, surface {surface}, lap {lap}: {time} s, not {wanted}"
            );
        }
        assert!((result["ticks"].as_f64().unwrap() - number("ticks")).abs() <= 1.0, "{name}");
        assert_eq!(column(&result, "off_road_ticks"), [0], "{name}");
    }
}

#[test]
fn a_driver_that_strays_far_comes_back_on_every_surface() {
    let folder = Folder::new();
    folder.troubled("strays", "STRAYS");
    for surface in 0..3 {
        let result = folder.json(&format!("oval 1 2 fast -d ./strays.so --surface {surface}"));
        let car = &result["cars"][0];
        assert!(car["status"] == "finished" && car["laps"] == 2, "{surface}: {car}");
        assert!(car["off_road_ticks"].as_u64() > Some(100), "{surface}: {car}");
    }
}

#[test]
fn cars_that_lean_on_each_other_have_many_contacts_but_few_incidents() {
    let result = Folder::new().json("speedway 2 20 fast -d follower,follower");
    let [contacts, incidents] =
        ["contacts", "incidents"].map(|count| result["cars"][0][count].as_u64().unwrap());
    assert!(incidents > 0 && contacts > 10 * incidents, "{contacts}, {incidents}");
}

#[test]
fn a_dropped_word_that_names_something_gets_a_warning() {
    let folder = Folder::new();
    folder.pacer("mine", "");
    folder.write("notes.txt", "");
    for (command, warning) in [
        ("oval 2 1 fast -d ace rookie", "`rookie` names a driver"),
        ("oval 2 1 fast mine.so", "`mine.so` names a driver"),
        ("2 1 hills", "`hills` names a track"),
        ("oval 2 1 notes.txt", "`notes.txt` names a file"),
    ] {
        let said = folder.failure(command, 0);
        assert!(said.contains(&native(warning)), "{command}: {said}");
    }
    assert_eq!(folder.failure("oval 2 1 xxx", 0), "");
}

#[test]
fn a_line_file_races_however_it_was_saved() {
    let (folder, line) = (Folder::new(), include_str!("frozen/v1/learnt.line"));
    folder.write("sprint.trk", include_str!("frozen/v1/sprint.trk"));
    let hash = |bytes: &[u8]| {
        folder.write("saved.line", bytes);
        folder.json("sprint 1 1 fast -d learner:line=saved.line")["hash"].clone()
    };
    let clean = hash(line.as_bytes());
    for text in [line.to_string(), format!("\u{feff}{}", line.replace('\n', "\r\n"))] {
        assert_eq!(hash(text.as_bytes()), clean);
        for unit in [u16::to_le_bytes, u16::to_be_bytes] {
            assert_eq!(hash(&text.encode_utf16().flat_map(unit).collect::<Vec<_>>()), clean);
        }
    }
    assert_eq!(hash(&[b"# caf\xe9\n", line.as_bytes()].concat()), clean);
}

#[test]
fn a_folder_enters_its_drivers_and_equal_names_are_told_apart() {
    let folder = Folder::new();
    let library = |name: &str| format!("{name}.{}", std::env::consts::DLL_EXTENSION);
    folder.pacer("class/ada", "");
    let bytes = std::fs::read(folder.path(&library("class/ada"))).unwrap();
    for name in ["class/bo", "other/ada"] {
        folder.write(&library(name), &bytes);
    }
    folder.write(&library("class/junk"), "no library");
    folder.write("class/late.c", "");
    let (result, said) = folder.race(3, "-d class:speed=14,follower");
    assert_eq!(grid(&result), ["ada", "bo", "follower"]);
    assert!(said.contains("`junk` cannot race") && said.contains("`late.c` is source"), "{said}");

    let [ada, bo, other] = ["class/ada", "class/bo", "other/ada"].map(library);
    assert_eq!(grid(&folder.race(2, &format!("-d {ada},{ada}:lane=3")).0), ["pacer", "pacer"]);
    assert_eq!(grid(&folder.race(2, &format!("-d {ada},{bo}")).0), ["ada", "bo"]);
    assert_eq!(grid(&folder.race(3, &format!("-d {ada},{bo},{other}")).0), [&ada, "bo", &other]);
    assert!(folder.failure("oval fast -d other --car gt", 1).contains("no driver in `other`"));
}

#[test]
fn a_result_and_its_replay_list_the_same_incidents_and_they_agree_with_the_counts() {
    let folder = Folder::new();
    let result = folder.json("speedway 6 12 fast -d follower,rookie,ace --fuel 6 --record a.race");
    assert_eq!(folder.json("replay a.race")["incidents"], result["incidents"]);
    let count = |kind: &str, car: &Value, fields: &[&str]| {
        let index = car["grid"].as_u64().unwrap() - 1;
        let all = result["incidents"].as_array().unwrap().iter();
        all.filter(|it| it["kind"] == kind && fields.iter().any(|key| it[key] == index)).count()
    };
    let cars = result["cars"].as_array().unwrap();
    for car in cars {
        assert_eq!(car["incidents"], count("contact", car, &["car", "other"]));
        assert_eq!(car["pit_stops"], count("pit_stop", car, &["car"]));
    }
    for kind in ["contact", "pass", "pit_stop"] {
        assert!(cars.iter().any(|car| count(kind, car, &["car"]) > 0), "no {kind}");
    }
    let listed = |words| folder.output(words).split_once("Incident\n").unwrap().1.to_owned();
    let lines = listed("speedway 6 12 fast -d follower,rookie,ace --fuel 6 --incidents");
    assert_eq!(lines, listed("replay a.race fast --incidents"));
    assert_eq!(lines.trim_end().lines().count(), result["incidents"].as_array().unwrap().len());
    assert!(lines.contains("ace (grid 3) passed "), "{lines}");
}
