//! A driver that fails costs its own car and no more.

use super::bench::*;
use race_run::BatchRunner;
use std::process::{Command, Stdio};

const TIGHT: &str = "--planning-budget 0.1 --reserve-budget 0.05 --memory-budget 64";

/// Each way to fail, with its reason and some words of its detail.
const FAILURES: [(&str, &str, &str); 12] = [
    ("segfault", "crashed", "segmentation fault"),
    ("abort", "crashed", "aborted, after printing: last words"),
    ("exit", "crashed", "exited with status 0"),
    ("overflow", "crashed", "stack overflow"),
    ("loop", "timeout", "-budget"),
    ("sleep", "timeout", "-budget"),
    ("stop", "timeout", "-budget"),
    ("hoard", "memory", "64 MiB"),
    ("beg", "memory", "64 MiB"),
    ("flood", "bad_output", "flooded"),
    ("big_file", "bad_output", "scratch"),
    ("many_files", "bad_output", "scratch"),
];

/// Tight budgets only for what needs them to end.
fn budgets(act: &str) -> &'static str {
    let hangs = ["loop", "sleep", "stop", "beg", "nap", "dawdle"].contains(&act);
    if hangs { TIGHT } else { "--memory-budget 64" }
}

#[track_caller]
fn assert_retires(folder: &Folder, when: &str, (act, reason, words): (&str, &str, &str)) {
    let drivers = format!("-d follower,./broken.so:act={act}:when={when} {}", budgets(act));
    let (result, _) = folder.race(2, &drivers);
    let broken = car(&result, 2);
    assert!(broken["status"] == "retired" && broken["reason"] == reason, "{act} {when}: {broken}");
    assert!(broken["detail"].as_str().unwrap().contains(words), "{act} {when}: {broken}");
    assert_eq!(car(&result, 1)["status"], "finished");
}

fn assert_all_retire(when: &str) -> Folder {
    let folder = Folder::new();
    folder.build("broken", "broken", &[]);
    FAILURES.into_iter().for_each(|failure| assert_retires(&folder, when, failure));
    folder
}

#[test]
fn a_failure_in_a_tick_retires_the_car_with_its_reason() {
    let folder = assert_all_retire("20");
    assert_retires(&folder, "0", ("loop", "timeout", "first tick"));
    assert_retires(&folder, "20", ("nan", "bad_output", "alpha"));
    assert_retires(&folder, "20", ("scribble", "bad_output", "garbled"));
    assert_retires(&folder, "20", ("give_up", "crashed", "no \\u{1b}[2Jmore"));
    assert_retires(&folder, "always", ("gush", "bad_output", "flooded"));
    assert_retires(&folder, "always", ("dawdle", "timeout", "a tick"));
    assert_retires(&folder, "always", ("nap", "timeout", "a tick"));
}

#[test]
fn a_failure_in_create_retires_the_car_with_its_reason() {
    assert_all_retire("create");
}

#[test]
fn a_failure_in_destroy_retires_the_car_even_after_the_flag() {
    assert_all_retire("destroy");
}

#[test]
fn a_failure_at_load_is_an_error_if_the_library_was_named_and_else_a_warning() {
    for (act, _, words) in &FAILURES[..10] {
        let (folder, budgets) = (Folder::new(), budgets(act));
        folder.build("broken", "drivers/broken", &[&format!("-DAT_LOAD=\"{act}\"")]);
        let error = folder.failure(&format!("oval 1 1 fast -d broken {budgets}"), 1);
        let (result, warning) = folder.race(1, budgets);
        for message in [error, warning] {
            let blamed = message.contains("broken.so: failed while it was being loaded");
            assert!(blamed && message.contains(words), "{act}: {message}");
        }
        assert_eq!(car(&result, 1)["status"], "finished");
    }
}

#[test]
fn a_crash_spares_the_other_cars_of_the_same_library() {
    let folder = Folder::new();
    folder.build("broken", "drivers/broken", &[]);
    let (result, _) = folder.race(3, "-d broken,broken:act=segfault:when=9,broken");
    let statuses = [1, 2, 3].map(|grid| car(&result, grid)["status"].clone());
    assert_eq!(statuses, ["finished", "retired", "finished"]);
}

#[test]
fn a_refusal_stops_the_race_from_starting() {
    let folder = Folder::new();
    folder.build("broken", "drivers/broken", &[]);
    for mode in ["", "--trust"] {
        let message =
            folder.failure(&format!("oval fast -d broken:act=refuse:when=create {mode}"), 1);
        assert!(message.contains("`broken` will not race: too twisty"), "{message}");
    }
}

#[test]
fn a_rust_driver_retires_if_it_panics_or_runs_out_of_memory_and_leaves_nothing_loaded() {
    let folder = Folder::new();
    let rustc = |arguments: &str, path: &str| {
        let mut rustc = Command::new("rustc");
        rustc
            .args(arguments.split(' '))
            .arg(source(path))
            .arg("--out-dir")
            .arg(folder.path("drivers"));
        assert!(rustc.arg("-L").arg(folder.path("drivers")).status().unwrap().success());
    };
    rustc("--edition=2024 --crate-type=rlib --crate-name=race_api", "../driver-api/src/lib.rs");
    let fixture = "tests/confinement/fixtures/panicker.rs";
    rustc("--edition=2024 --crate-type=cdylib -Cstrip=symbols --extern race_api", fixture);

    let [confined, trusted] =
        ["", "--trust"].map(|mode| folder.race(2, &format!("-d panicker,follower {mode}")).0);
    assert_eq!(car(&confined, 1)["reason"], "crashed");
    assert!(car(&confined, 1)["detail"].as_str().unwrap().contains("lost my way"));
    assert_eq!(confined["hash"], trusted["hash"]);
    assert_eq!(car(&folder.race(1, "-d panicker:hoards=1").0, 1)["reason"], "memory");

    let entries =
        [folder.catalogue(trusting(true)).open(&folder.path("drivers/libpanicker.so")).unwrap()];
    let jobs = [grid("oval", &entries, 0).into()];
    drop(entries);
    let season = std::thread::spawn(move || {
        BatchRunner::default().outcomes(&jobs).unwrap();
        std::fs::read_to_string("/proc/self/maps").unwrap()
    });
    assert!(!season.join().unwrap().contains("panicker"));
}

#[test]
fn a_trusted_drivers_crash_names_it() {
    let folder = Folder::new();
    folder.build("broken", "drivers/broken", &[]);
    for act in ["segfault", "abort", "exit", "overflow"] {
        let command = format!("oval 2 1 fast --trust -d follower,broken:act={act}:when=5");
        let message = folder.failure(&command, 1);
        assert!(message.contains("the driver `broken` crashed"), "{act}: {message}");
    }
}

#[test]
fn slow_work_within_the_budgets_is_allowed_and_reported() {
    let folder = Folder::new();
    folder.build("broken", "drivers/broken", &[]);
    let thinkers = ["create", "0", "50"].map(|when| format!("-d broken:act=think:when={when}"));
    let (result, _) = folder.race(4, &format!("{} -d broken", thinkers.join(" ")));
    for grid in 1..=4 {
        let car = car(&result, grid);
        assert_eq!(car["status"], "finished");
        assert_eq!(car["cpu_s"].as_f64().unwrap() > 0.14, grid < 4, "{car}");
    }
}

#[test]
fn waiting_for_a_core_costs_a_driver_nothing() {
    let folder = Folder::new();
    folder.build("broken", "drivers/broken", &[]);
    // Eight cars share one core, so each takes four times its reserve by the wall clock.
    let allowed = std::fs::read_to_string("/proc/self/status").unwrap();
    let cores = allowed.lines().find_map(|line| line.strip_prefix("Cpus_allowed_list:")).unwrap();
    let race = "oval 8 1 fast --json -d broken:act=think:when=5 --reserve-budget 0.3";
    let output = Command::new("taskset")
        .args(["-c", cores.trim().split(['-', ',']).next().unwrap(), env!("CARGO_BIN_EXE_race")])
        .args(race.split(' '))
        .current_dir(folder.path(""))
        .output();
    let result = serde_json::from_slice(&output.unwrap().stdout).unwrap();
    assert!((1..=8).all(|grid| car(&result, grid)["status"] == "finished"), "{result}");
}

#[test]
fn workers_die_with_a_host_that_is_killed() {
    let folder = Folder::new();
    folder.build("broken", "drivers/broken", &[]);
    let race = "oval 2 1 fast -d broken:act=sleep:when=create --planning-budget 100";
    let mut host = folder.command(race);
    let mut host = host.env("TMPDIR", folder.path("")).stdout(Stdio::null()).spawn().unwrap();
    let is_asleep = |worker: &u32| status(*worker).first().is_some_and(|state| state == "S");
    let both = |workers: &Vec<u32>| workers.len() == 2 && workers.iter().all(is_asleep);
    let workers = eventually(|| Some(workers_of(host.id())).filter(both));
    host.kill().unwrap();
    host.wait().unwrap();
    let is_dead = |worker: &u32| status(*worker).first().is_none_or(|state| state == "Z");
    eventually(|| workers.iter().all(is_dead).then_some(()));
}
