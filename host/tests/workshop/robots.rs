//! Robots written for RARS. One that finds a rule broken exits with the number of that line.

use crate::common::{Folder, as_shown, reference, shared};
use crate::{finisher, messages};
use serde_json::{Value, json};
use std::fs;
use std::path::Path;

/// A folder with all the test robots in `old`.
fn with_robots() -> Folder {
    let folder = Folder::new();
    let robots = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/workshop/robots");
    for robot in fs::read_dir(robots).unwrap().map(Result::unwrap) {
        let name = format!("old/{}", robot.file_name().display());
        folder.write(&name, fs::read(robot.path()).unwrap());
    }
    folder
}

/// The cars in grid order, in a race that is the same confined and trusted.
#[track_caller]
fn cars(folder: &Folder, race: &str) -> Vec<Value> {
    let [confined, trusted] = ["", "--trust"].map(|mode| folder.json(&format!("{race} {mode}")));
    assert_eq!(confined["hash"], trusted["hash"], "{confined}\n{trusted}");
    let mut cars = confined["cars"].as_array().unwrap().clone();
    cars.sort_by_key(|car| car["grid"].as_u64());
    cars
}

#[track_caller]
fn assert_all_finish(cars: &[Value]) {
    cars.iter().for_each(|car| assert_eq!(car["status"], "finished", "{car}"));
}

#[test]
#[ignore = "needs a C++ compiler and ../shared"]
fn a_robot_with_the_followers_formula_laps_as_it_did_in_rars() {
    let folder = with_robots();
    assert_eq!(folder.json("drivers build old/follower.cpp")["driver"], "Old Follower");
    folder.output("drivers check follower");
    let mut runs = 0;
    for row in csv::Reader::from_path(reference("rars/follower.csv")).unwrap().records() {
        let row = row.unwrap();
        let (track, surface, laps) = (&row[0], &row[1], &row[2]);
        folder.write(track, fs::read(shared("rars/tracks").join(track)).unwrap());
        let race =
            format!("{track} 1 {laps} fast -d follower --no-noise --surface {surface} --trust");
        let car = finisher(&folder, &race);
        for (lap, time) in car["lap_times_s"].as_array().unwrap().iter().enumerate() {
            let error = time.as_f64().unwrap() - row[5 + lap].parse::<f64>().unwrap();
            assert!(error.abs() < 0.1, "{track}, lap {lap}: {error} s");
        }
        runs += 1;
    }
    assert!(runs >= 50);
}

#[test]
#[ignore = "needs a C++ compiler and ../shared"]
fn a_robot_is_given_what_rars_gave_and_stuck_answers_as_it_did() {
    let folder = with_robots();
    for (name, source) in [
        ("old/stuck.csv", "stuck.csv"),
        ("old/pack.csv", "pack-oval2.csv"),
        ("old/trace.csv", "trace-monaco.csv"),
        ("monaco.trk", "tracks/monaco.trk"),
        ("oval2.trk", "tracks/oval2.trk"),
    ] {
        folder.write(name, fs::read(shared("rars").join(source)).unwrap());
    }
    folder.output("drivers build old/witness.cpp");
    assert_all_finish(&cars(&folder, "monaco.trk 1 2 fast -d witness --no-noise"));
    assert_all_finish(&cars(&folder, "oval2.trk 4 1 fast -d witness --no-noise"));
}

#[test]
#[ignore = "needs a C++ compiler"]
fn every_constant_global_and_member_keeps_its_rule() {
    let folder = with_robots();
    let built = folder.json("drivers build old/surveyor.cpp");
    assert_eq!((&built["driver"], &built["data_files"]), (&json!("Surveyor"), &json!([])));
    let cars = cars(&folder, "oval 4 3 fast -d surveyor --surface 2");
    assert_all_finish(&cars);
    assert!(cars.iter().all(|car| car["pit_stops"] == 1));
}

#[test]
#[ignore = "needs a C++ compiler"]
fn a_class_robot_is_chosen_by_name_and_introduces_itself() {
    let folder = with_robots();
    let message = folder.failure("drivers build old/twins.cpp", 1);
    assert!(message.contains("choose one with --entry: Castor, Pollux"), "{message}");
    folder.output("drivers build old/twins.cpp --entry pollux");
    let found = &folder.json("drivers list twins")["drivers"][0];
    let told = ["name", "author", "description", "colour"].map(|key| found[key].as_str().unwrap());
    assert_eq!(told, ["Twin 2", "René", "One of two", "#aa0000"]);
    assert!(messages(&folder, "oval 1 1 fast -d twins").contains("Twin 2 is deleted after 100"));

    let crowd = folder.json("moorland 40 1 fast -d twins --trust");
    assert!(crowd["cars"].as_array().unwrap().iter().all(|car| car["reason"] != "crashed"));
}

#[test]
#[ignore = "needs a C++ compiler"]
fn a_robot_with_every_bad_habit_builds_and_finds_its_files() {
    let folder = with_robots();
    let source = fs::read_to_string(folder.path("old/relic.c")).unwrap();
    folder.write("old/relic.c", source.replace('\n', "\r\n") + "\x1a\x1a rubbish");
    for (name, text) in [
        ("RELIC.dat", "beside"),
        ("robots/inner.dat", "inner"),
        ("tables/GRIP.TBL", "grip"),
        ("oval.trk.txt", "line"),
        ("letter.doc", "private"),
        ("car.h", "#error RARS's own"),
    ] {
        folder.write(&format!("old/{name}"), text);
    }
    let built = folder.json("drivers build old/relic.c");
    let travelling =
        ["oval.trk.txt", "relic.c", "relic.dat", "robots/inner.dat", "tables/grip.tbl"];
    assert_eq!(
        built["data_files"],
        json!(travelling.map(|name| as_shown(&format!("drivers/relic.data/{name}"))))
    );
    assert!(built["warnings"][0].as_str().unwrap().contains("without `return`"));
    fs::remove_dir_all(folder.path("old")).unwrap();
    assert_all_finish(&cars(&folder, "oval 2 2 fast -d relic"));
    assert_eq!(fs::read(folder.path("drivers/relic.data/relic.dat")).unwrap(), b"beside");
}

#[test]
#[ignore = "needs a C++ compiler"]
fn a_robot_that_goes_wrong_retires_alone_and_leaves_nothing_behind() {
    let folder = with_robots();
    folder.output("drivers build old/moody.cpp");
    let cars = cars(&folder, "oval 5 1 fast -d moody");
    let ends = [
        ("crashed", "exit(0)"),
        ("crashed", "my_ID != 1"),
        ("crashed", "exception"),
        ("bad_output", "NaN"),
    ];
    for (car, (reason, words)) in cars.iter().zip(ends) {
        assert!(
            car["reason"] == reason && car["detail"].as_str().unwrap().contains(words),
            "{car}"
        );
    }
    assert_all_finish(&cars[4..]);
    assert!(messages(&folder, "oval 5 1 fast -d moody").contains("hello from 4"));
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 2);
}

#[test]
#[ignore = "needs a C++ compiler"]
fn a_robot_of_another_day_builds_on_a_later_attempt() {
    let folder = Folder::new();
    let robot = |body| format!("#include \"../car.h\"\ncon_vec Odd(situation& s) {{ {body} }}");
    folder.write("early.cpp", robot("con_vec c = {delta_time, collide(1, 1, 0)}; return c;"));
    let utf16 = robot("return {0, std::abs(s.v)};");
    folder.write("late.cpp", Vec::from_iter(utf16.encode_utf16().flat_map(u16::to_le_bytes)));
    for source in ["early.cpp", "late.cpp"] {
        assert_eq!(folder.json(&format!("drivers build {source}"))["driver"], "Odd");
    }
    folder.write("broken.cpp", robot("return nonsense;") + "\nconst int MAXCARS = 8;");
    let message = folder.failure("drivers build broken.cpp", 1);
    assert!(message.contains("broken.cpp:2") && !message.contains("MAXCARS"), "{message}");
}

#[test]
#[ignore = "needs a C++ compiler"]
fn a_robots_object_file_builds() {
    let folder = with_robots();
    let headers = concat!("-I", env!("CARGO_MANIFEST_DIR"), "/../driver-api/rars/include");
    let mut compiler = std::process::Command::new("c++");
    compiler.args(["-c", "-fPIC", headers, "old/follower.cpp"]).current_dir(folder.path(""));
    assert!(compiler.status().unwrap().success());
    folder.output("drivers build follower.o");
    assert_eq!(finisher(&folder, "oval 1 1 fast -d follower")["driver"], "Old Follower");
}

#[test]
#[ignore = "needs a C++ compiler"]
fn what_a_robot_never_set_is_zero() {
    let folder = with_robots();
    let headers = concat!("-I", env!("CARGO_MANIFEST_DIR"), "/../driver-api/rars/include");
    let mut compiler = std::process::Command::new("c++");
    compiler.args(["-c", "-fPIC", "-O2", "-DAS_OBJECT", headers, "old/forgetful.cpp"]);
    assert!(compiler.current_dir(folder.path("")).status().unwrap().success());
    for entry in ["Forgetful", "Absent"] {
        for source in ["old/forgetful.cpp", "old/forgetful.cpp --debug", "forgetful.o"] {
            folder.output(&format!("drivers build {source} --entry {entry}"));
            assert_all_finish(&cars(&folder, "oval 2 1 fast -d forgetful"));
        }
    }
}

#[test]
#[ignore = "needs a C++ compiler"]
fn statics_have_the_track_and_their_own_files_from_first_to_last() {
    let folder = with_robots();
    folder.write("old/hoard.dat", "17 1 2 3");
    assert_eq!(folder.json("drivers build old/hoarder.cpp")["warnings"], json!([]));
    folder.output("drivers check hoarder");
    assert_all_finish(&cars(&folder, "oval 2 1 fast -d hoarder"));
    for mode in ["", "--trust"] {
        let said = messages(&folder, &format!("oval 2 1 fast -d hoarder {mode}"));
        assert_eq!(said.matches("the hoard of oval.trk is closed").count(), 2, "{said}");
    }
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 2);

    fs::remove_file(folder.path("drivers/hoarder.data/hoard.dat")).unwrap();
    let car = &cars(&folder, "oval 1 1 fast -d hoarder")[0];
    assert!(car["detail"].as_str().unwrap().contains("called exit"), "{car}");
}

#[test]
#[ignore = "needs a C++ compiler"]
fn rare_names_of_rars_are_there_unless_the_robot_has_its_own() {
    let folder = with_robots();
    for robot in ["old_globals", "own_globals"] {
        folder.output(&format!("drivers build old/{robot}.cpp"));
        finisher(&folder, &format!("oval 1 2 fast -d {robot}"));
    }
}
