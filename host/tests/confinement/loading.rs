//! Finding libraries, telling what is wrong with them, and keeping their copies apart.

use super::bench::*;
use race_api::math::Random;
use race_plugins::{Options, Origin};
use race_sim::{CarSpec, Rules};
use std::fs;

fn assert_sixteen_cars_drive_as_sixteen_drivers(flags: &[&str]) {
    let folder = Folder::new();
    folder.build("statics", "drivers/statics", flags);
    let twins: Vec<_> = (0..16).map(|twin| format!("./twin{twin}.so")).collect();
    for twin in &twins {
        fs::copy(folder.path("drivers/statics.so"), folder.path(twin)).unwrap();
    }
    let (apart, _) = folder.race(16, &format!("-d {}", twins.join(",")));
    assert!((1..=16).all(|grid| car(&apart, grid)["status"] == "finished"), "{apart}");
    for mode in ["", "--trust", "--debug"] {
        assert_eq!(
            folder.race(16, &format!("-d statics {mode}")).0["hash"],
            apart["hash"],
            "{mode}"
        );
    }
}

#[test]
fn a_c_driver_with_only_statics_drives_sixteen_cars_as_sixteen_drivers_would() {
    assert_sixteen_cars_drive_as_sixteen_drivers(&[]);
}

#[test]
#[ignore = "needs a C++ compiler"]
fn the_statics_of_inline_functions_are_private_too() {
    assert_sixteen_cars_drive_as_sixteen_drivers(&["-xc++", "-Wl,--no-as-needed", "-lstdc++"]);
}

#[test]
fn a_stock_library_races_to_the_same_hash_when_it_is_confined() {
    let folder = Folder::new();
    let catalogue = folder.catalogue(Options::default());
    for name in ["ace", "rookie"] {
        folder.write(&format!("{name}.so"), catalogue.entry(name).unwrap().bytes());
    }
    let stock = folder.race(6, "-d rookie,ace --seed 3").0;
    assert_eq!(folder.race(6, "-d ./rookie.so,./ace.so --seed 3").0["hash"], stock["hash"]);
}

#[test]
fn a_library_that_changes_the_rules_of_arithmetic_changes_nobody_elses() {
    let folder = Folder::new();
    folder.build("tiny", "drivers/careful", &[]).build(
        "tiny",
        "drivers/hasty",
        &["-DMEDDLE", "-ffast-math"],
    );
    let [confined, trusted] =
        ["", "--trust"].map(|mode| folder.race(3, &format!("-d hasty,careful,follower {mode}")).0);
    assert_eq!(car(&trusted, 2)["status"], "finished");
    assert_eq!(confined["hash"], trusted["hash"]);
}

#[test]
fn drivers_are_found_in_three_places_and_the_first_of_a_name_races() {
    let folder = Folder::new();
    for library in ["drivers/near", "elsewhere/far", "race/drivers/home", "race/drivers/near"] {
        folder.build("plain", library, &[]);
    }
    folder.write("drivers/source/src/lib.rs", "");
    let mut race = folder.command("oval 4 1 fast --json");
    let output = race.env("RACE_DRIVER_PATH", "missing::elsewhere").output().unwrap();
    let result = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(
        [1, 2, 3, 4].map(|grid| car(&result, grid)["driver"].clone()),
        ["near", "far", "home", "sharpy"]
    );
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
}

#[test]
fn the_stock_field_runs_from_ace_to_follower_and_holds_only_those_that_fit() {
    let catalogue = Folder::new().catalogue(Options::default());
    let field = |visibility| {
        let listing =
            catalogue.default_field(&CarSpec::PointMass, &Rules { visibility, ..Rules::default() });
        assert!(
            listing.warnings.is_empty()
                && listing.entries.iter().all(|e| e.origin() == Origin::Stock)
        );
        listing.entries
    };
    let names: Vec<_> = field(None).iter().map(|entry| entry.name().to_owned()).collect();
    assert!(
        names[0] == "sharpy" && names.ends_with(&["rookie".into(), "follower".into()]),
        "{names:?}"
    );
    assert!(!names.iter().any(|name| ["learner", "perfect", "shifter"].contains(&name.as_str())));
    assert!(
        field(Some(100.0)).iter().all(|entry| entry.info().has(race_api::abi::DRIVES_ON_SIGHT))
    );
}

#[test]
fn what_is_no_driver_or_does_not_fit_says_why() {
    let folder = Folder::new();
    folder.build("plain", "plain", &[]).build("plain", "future", &["-DVERSION=99"]);
    folder.build("plain", "mute", &["-Drace_driver_entry=other"]).build(
        "plain",
        "idle",
        &["-DFLAGS=0"],
    );
    folder.build("plain", "object", &["-c"]);
    folder.build("plain", "geared", &["-DFLAGS=RACE_DRIVES_ENGINE_CAR"]);
    folder.write("text.so", "int main() {}");
    folder.write("windows.so", "MZ");
    folder.write("short.so", &fs::read(folder.path("plain.so")).unwrap()[..5000]);
    for (driver, words) in [
        ("text.so", "text.so: is not a shared library"),
        ("windows.so", "is built for Windows"),
        ("short.so", "is cut short"),
        ("object.so", "is an object file"),
        ("mute.so", "lacks the entry symbol `race_driver_entry`"),
        ("future.so", "needs a newer ABI: version 99"),
        ("idle.so", "declares no car"),
        ("./absent.so", "absent.so: cannot be read"),
        ("folower", "did you mean `follower`?"),
        ("geared.so", "`geared` drives only cars with an engine"),
        ("plain.so --visibility 100", "`plain` needs the whole track"),
    ] {
        for mode in ["", "--trust"] {
            let message = folder.failure(&format!("oval fast -d {driver} {mode}"), 1);
            assert!(message.contains(words), "{message}");
        }
    }
}

#[test]
fn a_name_full_of_escape_codes_stays_text() {
    let folder = Folder::new();
    folder.build("plain", "drivers/loud", &["-UNAME", r#"-DNAME="\033[2J\n\xff<b>""#]);
    let shown = folder.output("oval 1 1 fast");
    assert!(shown.contains("\\u{1b}[2J\\n\u{fffd}<b>") && !shown.contains('\x1b'), "{shown}");
}

#[test]
fn no_damaged_library_harms_the_host() {
    let folder = Folder::new();
    let sound = fs::read(folder.build("statics", "statics", &[]).path("statics.so")).unwrap();
    let budgets = race_plugins::Budgets { planning: 0.1, ..Default::default() };
    let (catalogue, mut random) =
        (folder.catalogue(Options { budgets, ..trusting(false) }), Random::new(7));
    let mut refused = 0;
    for _ in 0..60 {
        let mut bytes = sound.clone();
        for _ in 0..8 {
            // The headers and symbols are at the start, and the table of sections at the end.
            let place = (sound.len() - 2000 + random.bits() as usize % 4000) % sound.len();
            bytes[place] = random.bits() as u8;
        }
        if let Err(error) = catalogue.from_bytes("damaged", bytes) {
            assert!(error.to_string().starts_with("damaged: "), "{error}");
            refused += 1;
        }
    }
    assert!(refused > 10);
}

#[test]
#[ignore = "needs gdb"]
fn a_debugger_stops_in_the_drivers_source() {
    let folder = Folder::new();
    folder.build("plain", "drivers/plain", &["-g"]);
    let mut gdb = std::process::Command::new("gdb");
    for order in ["set breakpoint pending on", "break plain.c:5", "run", "print now->tick", "kill"]
    {
        gdb.args(["-ex", order]);
    }
    gdb.args(["-nx", "-batch", "--args", env!("CARGO_BIN_EXE_race")]).current_dir(folder.path(""));
    let output = gdb
        .args("oval 2 1 fast --debug -d plain".split(' '))
        .env("TMPDIR", folder.path(""))
        .output();
    let shown = String::from_utf8(output.unwrap().stdout).unwrap();
    assert!(
        shown.contains("keep_to_the_middle(now, out, 14);") && shown.contains("$1 = 0"),
        "{shown}"
    );
}
