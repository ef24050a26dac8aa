//! A module races as a library does, with the same services.

use super::*;
use race_formats::{car, track};
use race_plugins::{Catalogue, Options};
use race_run::{Field, Run};
use race_sim::Rules;
use std::path::Path;

fn confinement_fixture(name: &str) -> std::path::PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/confinement/fixtures").join(name)
}

#[test]
fn a_module_gives_the_hash_of_the_library_that_does_the_same_sums() {
    let folder = with_module(&[]);
    folder.compile(&confinement_fixture("plain.c"), "twin", &["-DNAME=\"steady\""]);
    let [module, library] = ["steady", "twin.so"].map(|it| folder.race(3, &format!("-d {it}")).0);
    assert_eq!(module["hash"], library["hash"]);
    assert_eq!(common::car(&module, 3)["status"], "finished");
}

#[test]
#[cfg(target_os = "linux")]
fn it_needs_neither_landlock_nor_trust_nor_a_temporary_folder() {
    let folder = with_module(&[]);
    folder.compile(&confinement_fixture("old_kernel.c"), "old_kernel", &["-w"]);
    let mut race = folder.command("oval 2 1 fast -d steady");
    race.env("LD_PRELOAD", folder.path("old_kernel.so")).env("TMPDIR", "/nonexistent");
    let output = race.output().unwrap();
    assert!(output.status.success(), "{output:?}");
}

#[test]
fn it_is_listed_checked_and_entered_in_a_season() {
    let folder = with_module(&[]);
    assert!(folder.output("drivers").contains("steady"));
    assert_eq!(folder.json("drivers check drivers/steady.wasm")["passed"], true);
    folder.write("season.toml", "entries = ['steady', 'follower']\ntracks = ['oval']\nlaps = 1");
    let standings = folder.json("season")["standings"].clone();
    assert_eq!([&standings[0]["driver"], &standings[1]["driver"]], ["follower", "steady"]);
    assert!(standings[1]["points"].as_f64().unwrap() > 0.0, "{standings}");
}

#[test]
fn it_logs_prints_reads_its_data_and_keeps_a_store() {
    let create = "(call $log (call $read_data (i32.const 1340) (i32.const 0))) \
        (call $log (call $recall (i32.const 1320)))";
    let destroy = "(drop (call $store (i32.const 1320) (i32.const 1305) (i64.const 4)))";
    let print = "(call $print (i32.const 1300) (i32.const 11))";
    let folder = with_module(&[("CREATE", create), ("TICK_20", print), ("DESTROY", destroy)]);
    folder.write("drivers/steady.data/line.txt", "apex");
    let first = race(&folder, "--store kept").1;
    assert!(first.contains("apex") && first.contains("tick 20] last words"), "{first}");
    assert!(!first.contains("] word\n") && race(&folder, "--store kept").1.contains("] word\n"));
}

#[test]
fn the_interpreter_mentions_the_faster_build_once_in_a_long_job() {
    let notes = |code: &str| {
        let folder = with_module(&[("CREATE", code)]);
        folder.race(3, "-d steady").1.matches("--features jit").count()
    };
    let is_interpreter = Folder::new().output("--version").contains("wasmi");
    // Sleep is charged as fuel, so it stands in for seconds of work.
    assert_eq!(notes("(call $sleep (i64.const 2000000000))"), usize::from(is_interpreter));
    assert_eq!(notes(""), 0);
}

/// Each tick it adds the time and some random bits to its memory, and sets its speed from the sum.
const WANDERER: [(&str, &str); 2] = [
    (
        "IMPORTS",
        r#"(import "wasi_snapshot_preview1" "random_get" (func $random (param i32 i32) (result i32)))
        (import "wasi_snapshot_preview1" "clock_time_get" (func $clock (param i32 i64 i32) (result i32)))"#,
    ),
    (
        "ALWAYS",
        "(drop (call $random (i32.const 3000) (i32.const 4)))
        (drop (call $clock (i32.const 0) (i64.const 0) (i32.const 3008)))
        (i32.store (i32.const 3016) (i32.add (i32.load (i32.const 3016))
            (i32.add (i32.load (i32.const 3000)) (i32.load (i32.const 3008)))))
        (global.set $speed (f64.convert_i32_u (i32.rem_u (i32.load (i32.const 3016)) (i32.const 17))))",
    ),
];

#[test]
fn its_clock_and_its_random_bytes_are_the_races() {
    let folder = with_module(&WANDERER);
    let lap = |seed: u32| {
        let (result, _) = folder.race(1, &format!("-d steady --seed {seed} --no-noise"));
        common::car(&result, 1)["total_time_s"].as_f64().unwrap()
    };
    assert_eq!(lap(1), lap(1));
    assert_ne!(lap(1), lap(2));
}

#[test]
fn a_restored_run_goes_on_exactly_as_the_saved_one_did() {
    let folder = with_module(&WANDERER);
    let folders = Some(vec![folder.path("drivers")]);
    let entry = Catalogue::new(Options { folders, ..Options::default() }).entry("steady").unwrap();
    let field = Field::of(car::load("cinder").unwrap(), Rules::default(), vec![entry; 2]);
    let grid = field.grid(&track::load("oval").unwrap().track.into(), 3).unwrap();
    let hash_after_200_ticks = |run: &mut Run| {
        (0..200).for_each(|_| _ = run.tick(&mut ()).unwrap());
        run.race().outcome().hash
    };
    let mut run = Run::start(&grid, false).unwrap();
    hash_after_200_ticks(&mut run);
    let (saved, race) = (run.save(), run.race().clone());
    let future = hash_after_200_ticks(&mut run);
    assert_eq!(hash_after_200_ticks(&mut Run::restore(&saved, &grid.drivers).unwrap()), future);
    assert_ne!(hash_after_200_ticks(&mut Run::from_race(race, &grid.drivers).unwrap()), future);
}
