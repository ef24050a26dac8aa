//! Drivers' binaries and sources.

use crate::common::Folder;
use crate::{assert_near, copy_of, version_1};
use std::process::Command;

/// Builds a library without `race`, against what lies beside its source, as it was built in its day.
fn build_as_then(folder: &Folder, command: &str) {
    let mut words = command.split(' ');
    let mut compiler = Command::new(words.next().unwrap());
    assert!(compiler.args(words).current_dir(folder.path("")).status().unwrap().success());
}

/// Builds `old.so`. The first release was for Linux alone, so elsewhere it has no command of its day.
pub fn build_c_as_then(folder: &Folder, source: &str) {
    if cfg!(target_os = "linux") {
        build_as_then(folder, &format!("cc -shared -fPIC {source} -o old.so -lm"));
    } else {
        race_workshop::compile_unchecked(&folder.path(source), &[], &folder.path("old.so"))
            .unwrap();
    }
}

/// The drivers in C, Rust and Pascal are the same one.
fn laps_as_it_did(folder: &Folder) {
    for trust in ["", "--trust"] {
        let race =
            folder.json(&format!("sprint.trk 1 2 fast -d ./old.so:grip=0.7 --no-noise {trust}"));
        assert_near(&race["cars"][0]["best_lap_s"], 37.496518, 1e-5);
    }
}

fn builds_today_and_laps(source: &str, interface: &str) {
    let folder = version_1();
    std::fs::remove_file(folder.path(interface)).unwrap();
    folder.output(&format!("drivers build {source} -o old.so"));
    laps_as_it_did(&folder);
}

#[test]
fn a_binary_built_with_the_frozen_header_races() {
    let folder = version_1();
    build_c_as_then(&folder, "driver.c");
    laps_as_it_did(&folder);
    build_c_as_then(&folder, "dragster.c");
    let contest = folder.json("dragster -d ./old.so --offset 0");
    assert_eq!(contest["drivers"][0]["runs"][0]["time"], "6.24");
}

/// They are version 1's drivers in C, built for WebAssembly.
#[test]
fn the_frozen_modules_race_and_use_the_same_fuel() {
    let (folder, modules) = (version_1(), copy_of("v2"));
    for module in ["driver.wasm", "dragster.wasm"] {
        std::fs::copy(modules.path(module), folder.path(module)).unwrap();
    }
    let race = folder.json("sprint.trk 1 2 fast -d driver.wasm:grip=0.7 --no-noise --physics 1");
    assert_near(&race["cars"][0]["best_lap_s"], 37.496518, 1e-5);
    assert_eq!(race["cars"][0]["cpu_s"], 0.000132);
    let contest = folder.json("dragster -d dragster.wasm --offset 0");
    assert_eq!(contest["drivers"][0]["runs"][0]["time"], "6.24");
}

#[test]
fn a_c_source_builds_with_todays_header() {
    builds_today_and_laps("driver.c", "race.h");
}

/// The toolbox may come to drive better, so its times are not frozen.
#[test]
fn a_c_source_builds_with_the_frozen_toolbox_and_with_todays() {
    let folder = copy_of("v2");
    let builds_and_laps = || {
        folder.output("drivers build toolbox.c -o old.so");
        let race = folder.json("oval 1 1 fast -d ./old.so --car gt");
        assert_eq!(race["cars"][0]["status"], "finished");
    };
    builds_and_laps();
    // A header beside the source comes first. Without it the source gets today's.
    std::fs::remove_file(folder.path("race_kit.h")).unwrap();
    builds_and_laps();
}

#[test]
fn the_c_toolbox_keeps_its_public_functions() {
    let names = |header: &'static str| {
        let words = header.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
        words.filter(|word| word.starts_with("race_") && !word.starts_with("race__"))
    };
    let todays: Vec<_> = names(include_str!("../../../driver-api/include/race_kit.h")).collect();
    for name in names(include_str!("v2/race_kit.h")) {
        assert!(todays.contains(&name), "race_kit.h has lost {name}");
    }
}

#[test]
#[ignore = "needs Free Pascal"]
fn a_pascal_source_builds_with_the_frozen_unit_and_with_todays() {
    let folder = version_1();
    build_as_then(&folder, "fpc -v0 -Cg -oold.so driver.pas");
    laps_as_it_did(&folder);
    builds_today_and_laps("driver.pas", "raceapi.pas");
}

#[test]
fn rust_sources_build_with_todays_api_and_toolbox() {
    let folder = version_1();
    folder.output("drivers new package --lang rust");
    let build = |source: &str| {
        folder.write("package/src/lib.rs", std::fs::read(folder.path(source)).unwrap());
        folder.output("drivers build package -o old.so");
    };
    build("driver.rs");
    laps_as_it_did(&folder);
    // The toolbox may come to drive better, so its times are not frozen.
    build("toolbox.rs");
    let race = folder.json("sprint.trk 1 1 fast -d ./old.so");
    assert_eq!(race["cars"][0]["status"], "finished");
    // A driver's own layer is called in every tick, also where a plain character's are not.
    folder.write("layered.rs", include_str!("../fixtures/layered.rs"));
    build("layered.rs");
    let car = &folder.json("oval 1 1 fast --car gt -d ./old.so")["cars"][0];
    assert_eq!(car["status"], "finished", "{car}");
}
