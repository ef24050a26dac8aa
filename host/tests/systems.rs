//! What differs between Linux, Windows and macOS, and must come to the same for a user.

mod common;

use common::{Folder, HAS_SANDBOX, car, native};
use race_plugins::System;
use std::process::{Output, Stdio};
use std::time::Duration;
use std::{env, fs, thread};

/// The start of a library of each system.
const LIBRARIES: [(System, &[u8]); 3] = [
    (System::Linux, b"\x7fELF\x02\x01"),
    (System::MacOs, b"\xcf\xfa\xed\xfe"),
    (System::Windows, b"MZ\x90\x00"),
];

/// Runs a command as a user does who has not set `RACE_TRUST`.
fn untrusting(folder: &Folder, arguments: &str) -> (Option<i32>, String) {
    let output = folder.command(arguments).env_remove("RACE_TRUST").output().unwrap();
    let Output { status, stdout, stderr } = output;
    (status.code(), String::from_utf8([stdout, stderr].concat()).unwrap())
}

/// A driver that prints in its first tick, and fails if another car has used its statics.
fn with_statics(folder: &Folder, first_tick: &str) {
    let source = include_str!("fixtures/troubled.c").replace(
        "    double wanted = 17;",
        &format!(
            "static uint64_t calls; double wanted = 17;
            if (calls++ != now->tick) return RACE_FAILED;
            if (now->tick == 0) {{ {first_tick}; }}"
        ),
    );
    folder.compile(&folder.write("statics.c", source), "drivers/statics", &[]);
}

#[test]
fn a_library_for_another_system_is_named_as_such() {
    for (system, start) in LIBRARIES.into_iter().filter(|(system, _)| *system != System::HERE) {
        let folder = Folder::with_pacer();
        let place = |stem| folder.path("drivers").join(stem).with_extension(system.suffix());
        for stem in ["theirs", "pacer", "rookie"] {
            fs::write(place(stem), start).unwrap();
        }
        let cause = format!("theirs.{}: is built for {system}; ask", system.suffix());
        assert!(folder.failure("oval 1 1 fast -d theirs", 1).contains(&cause));
        let by_path = folder.command("oval 1 1 fast -d").arg(place("theirs")).output().unwrap();
        assert!(String::from_utf8_lossy(&by_path.stderr).contains(&cause));
        // One that has a build for this system too is passed over in silence.
        let (_, warnings) = folder.race(2, "");
        assert_eq!(Vec::from_iter(warnings.lines().map(|line| line.contains(&cause))), [true]);
    }
}

#[test]
fn a_library_is_confined_or_else_refused_until_it_is_trusted() {
    let folder = Folder::with_pacer();
    let (status, said) = untrusting(&folder, "oval 1 1 fast -d pacer");
    assert_eq!(status, Some(if HAS_SANDBOX { 0 } else { 1 }), "{said}");
    for way_out in ["`pacer`", "--trust", "RACE_TRUST=1", "--wasm"] {
        assert_eq!(said.contains(way_out), !HAS_SANDBOX, "{said}");
    }
    assert_eq!(untrusting(&folder, "oval 1 1 fast -d pacer --trust").0, Some(0));
    let listing = folder.command("drivers list pacer --json").env("RACE_TRUST", "1").output();
    let listing: serde_json::Value = serde_json::from_slice(&listing.unwrap().stdout).unwrap();
    assert_eq!(listing["drivers"][0]["confined"], false);
}

#[test]
fn the_commands_that_new_and_build_print_work_as_they_stand() {
    let folder = Folder::new();
    let mut said = untrusting(&folder, "drivers new mine --lang c").1;
    let build = said.lines().find_map(|line| line.strip_prefix("  race ")).unwrap().to_owned();
    said += &untrusting(&folder, &build).1;
    said += &untrusting(&folder, "drivers build mine -o out/").1;
    let races = said.lines().filter_map(|line| line.split_once("race -d "));
    let races: Vec<_> = races.map(|(_, rest)| format!("oval 2 1 fast -d {rest}")).collect();
    assert_eq!(races.len(), 3, "{said}");
    for race in races {
        assert_eq!(race.ends_with("--trust"), !HAS_SANDBOX);
        assert_eq!(untrusting(&folder, &race).0, Some(0), "{race}");
    }
}

#[test]
fn a_driver_is_found_by_its_whole_path_on_the_search_path_and_in_the_data_folder() {
    let folder = Folder::new();
    folder.pacer("a=b/Mine", "");
    let library = fs::read(folder.path("a=b/Mine.so")).unwrap();
    folder.write(&Folder::in_data_folder("race/drivers/stored.so"), library);
    let search_path = env::join_paths(["empty", "a=b"].map(|it| folder.path(it))).unwrap();
    let whole = folder.path("a=b").join(native("Mine.so")).display().to_string();
    let results = [&whole, "mine", &native("MINE.so").to_uppercase(), "stored"].map(|driver| {
        let mut race = folder.command("oval 1 1 fast --json -d");
        race.arg(format!("{driver}:speed=20")).env("RACE_DRIVER_PATH", &search_path);
        let output = race.output().unwrap();
        assert!(output.status.success(), "{output:?}");
        serde_json::from_slice::<serde_json::Value>(&output.stdout).unwrap()["hash"].take()
    });
    assert!(results.iter().all(|hash| *hash == results[0]));
    assert_ne!(folder.race(1, "-d stored").0["hash"], results[0]);
}

#[test]
fn each_car_has_its_own_statics_and_what_it_prints_stays_out_of_the_result() {
    let folder = Folder::new();
    with_statics(&folder, r#"puts("hello"); fflush(stdout)"#);
    let (result, messages) = folder.race(3, "-d statics --trust");
    assert!((1..=3).all(|grid| car(&result, grid)["status"] == "finished"), "{result}");
    assert_eq!(messages.matches("hello").count(), 3, "{messages}");
}

#[test]
fn a_trusted_crash_names_its_driver() {
    let folder = Folder::new();
    with_statics(&folder, "*(volatile int *)0 = 1");
    let message = folder.failure("oval 1 1 fast -d statics --trust", 1);
    assert!(message.starts_with("race: the driver `statics` crashed: "), "{message}");
    assert!(message.contains("a bad pointer"), "{message}");
}

#[test]
fn a_race_leaves_no_temporary_file() {
    let (folder, temporary) = (Folder::with_pacer(), Folder::new());
    let mut race = folder.command("oval 3 1 fast -d pacer,sharpy --trust");
    race.envs(["TMP", "TMPDIR"].map(|variable| (variable, temporary.path(""))));
    assert!(race.output().unwrap().status.success());
    assert_eq!(fs::read_dir(temporary.path("")).unwrap().count(), 0);
}

#[test]
fn a_library_can_be_built_again_while_it_races() {
    let folder = Folder::new();
    folder.output("drivers new mine --lang c");
    folder.output("drivers build mine");
    let source = fs::read_to_string(folder.path("mine/mine.c")).unwrap();
    let log = fs::File::create(folder.path("log")).unwrap();
    let mut race = folder.command("oval 1 1 fast -d mine --watch");
    race.envs(["TMP", "TMPDIR"].map(|variable| (variable, folder.path(""))));
    let mut race = race.stdout(log).stderr(Stdio::null()).spawn().unwrap();
    let mut await_result_of = |name: &str| {
        while !fs::read_to_string(folder.path("log")).unwrap().contains(name) {
            assert_eq!(race.try_wait().unwrap(), None);
            thread::sleep(Duration::from_millis(20));
        }
    };
    await_result_of("mine");
    folder.write("mine/mine.c", source.replace("\"mine\"", "\"rebuilt\""));
    folder.output("drivers build mine");
    await_result_of("rebuilt");
    race.kill().and_then(|()| race.wait()).unwrap();
}
