//! `race drivers`, `race drivers new` and `race drivers build`.

use crate::common::{Folder, as_shown, native};
use crate::{WITHOUT_LIBM, finisher, messages};
use race_plugins::System;
use std::fs;
use std::path::Path;
use std::process::Command;

const EXAMPLE: &str = include_str!("../../../drivers/examples/example.c");

/// Builds a driver's folder, sends the stripped library alone to another, and checks it there.
fn sent_alone(home: &Folder, name: &str) -> Folder {
    let said = messages(home, &format!("drivers build {name} --strip -o stripped.so"));
    assert!(!said.to_lowercase().contains("warning"), "{said}");
    let library = fs::read(home.path("stripped.so")).unwrap();
    let text = String::from_utf8_lossy(&library).to_lowercase();
    assert!(!text.contains("safe_speed") && !text.contains("safespeed"));
    let away = Folder::new();
    away.write("drivers/sent.so", library);
    let report = away.output("drivers check sent --trust");
    assert!(report.contains(WITHOUT_LIBM), "{report}");
    away
}

/// All four templates are the same driver.
pub fn laps_like_the_others(home: &Folder, name: &str) {
    let away = sent_alone(home, name);
    let lap = |settings| finisher(&away, &format!("track 1 2 fast --no-noise -d {name}{settings}"));
    let (usual, bolder) = (lap(""), lap(":grip=0.8"));
    assert_eq!((&usual["driver"], &usual["off_road_ticks"]), (&name.into(), &0.into()));
    assert!((usual["best_lap_s"].as_f64().unwrap() - 64.507).abs() < 0.01, "{usual}");
    assert!(bolder["best_lap_s"].as_f64() < usual["best_lap_s"].as_f64());
}

/// All four templates for a car with pedals are the same driver.
fn drives_a_car_with_pedals(language: &str) {
    let home = Folder::new();
    let made = home.output(&format!("drivers new mine --lang {language} --car hatch"));
    assert!(made.contains("race -d mine -d rookie --car hatch"), "{made}");
    if language == "rust" {
        // A lone source that names no toolbox is quicker to build.
        let source = fs::read_to_string(home.path("mine/src/lib.rs")).unwrap();
        home.write("mine.rs", source.replace("race_kit", "kit"));
    }
    let path = if language == "rust" { "mine.rs" } else { "mine" };
    assert!(home.output(&format!("drivers build {path}")).contains("-d rookie --car gt"));
    for car in ["hatch", "formula", "gt"] {
        let result = finisher(&home, &format!("track 1 2 fast -d mine --car {car}"));
        assert_eq!((&result["damage"], &result["off_road_ticks"]), (&0.into(), &0.into()), "{car}");
        let lap = result["best_lap_s"].as_f64().unwrap();
        assert!(car != "gt" || (lap - 57.597).abs() < 0.01, "{result}");
    }
}

#[test]
fn the_rust_template_for_a_car_with_pedals_drives_it() {
    drives_a_car_with_pedals("rust");
}

#[test]
fn a_template_is_for_a_car_that_exists() {
    let folder = Folder::new();
    assert!(folder.failure("drivers new mine --car gtx", 1).contains("gtx"));
    assert!(folder.failure("drivers new mine --car gt --dragster", 2).contains("--dragster"));
    folder.output("drivers new mine --lang c --car cinder");
    let source = fs::read_to_string(folder.path("mine/mine.c")).unwrap();
    assert!(source.contains("RACE_DRIVES_POINT_MASS") && folder.path("mine/race_kit.h").exists());
}

fn templates_race_without_their_source(language: &str) {
    let home = Folder::new();
    home.output(&format!("drivers new my-car --lang {language}"));
    laps_like_the_others(&home, "my-car");
    home.output(&format!("drivers new quick --lang {language} --dragster"));
    sent_alone(&home, "quick");
    drives_a_car_with_pedals(language);
}

#[test]
fn the_c_templates_race_without_their_source() {
    templates_race_without_their_source("c");
}

#[test]
#[ignore = "needs a C++ compiler"]
fn the_cpp_templates_race_without_their_source() {
    templates_race_without_their_source("cpp");
}

#[test]
#[ignore = "needs Free Pascal"]
fn the_pascal_templates_race_without_their_source() {
    templates_race_without_their_source("pascal");
}

#[test]
fn a_lone_rust_source_builds() {
    let folder = Folder::new();
    folder.output("drivers new quick --dragster");
    fs::copy(folder.path("quick/src/lib.rs"), folder.path("lone.rs")).unwrap();
    assert_eq!(folder.json("drivers build lone.rs")["driver"], "quick");
    folder.output("drivers check lone");
}

#[test]
fn a_new_folder_has_no_path_into_the_checkout_and_replaces_nothing() {
    let folder = Folder::new();
    folder.output("drivers new mine");
    let checkout = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap().display().to_string();
    let mut paths = vec![folder.path("mine")];
    while let Some(path) = paths.pop() {
        if path.is_dir() {
            paths.extend(fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
        } else {
            assert!(!fs::read_to_string(&path).unwrap().contains(&checkout), "{}", path.display());
        }
    }
    assert!(folder.failure("drivers new mine --lang c", 1).contains("mine: is there already"));
    assert!(folder.failure("drivers new 2\"fast", 2).contains("cannot name a driver"));
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 1);
}

#[test]
fn an_object_file_builds_with_its_debug_information() {
    let folder = Folder::new();
    folder.output("drivers new old --lang c");
    race_workshop::compile_unchecked(&folder.path("old/old.c"), &[], &folder.path("a.o")).unwrap();
    fs::rename(folder.path("a.o"), folder.path("OLD.OBJ")).unwrap();
    folder.output("drivers build OLD.OBJ -o out/linked.so");
    finisher(&folder, "oval 1 1 fast -d out/linked.so");

    folder.write("dos.obj", b"\x80\x09\x00\x07old.cpp");
    let cause = format!("is no object file for {}", System::HERE);
    assert!(folder.failure("drivers build dos.obj", 1).contains(&cause));
}

#[test]
#[ignore = "needs gdb"]
fn gdb_stops_at_a_breakpoint_in_the_source() {
    let folder = Folder::new();
    folder.output("drivers new mine --lang c");
    folder.output("drivers build mine --debug");
    let mut gdb = Command::new("gdb");
    for command in ["set breakpoint pending on", "break safe_speed", "run", "print now->tick"] {
        gdb.args(["-ex", command]);
    }
    gdb.args([
        "-nx",
        "-batch",
        "-iex",
        "set debuginfod enabled off",
        "--args",
        env!("CARGO_BIN_EXE_race"),
    ]);
    gdb.args(["oval", "1", "1", "fast", "-d", "mine", "--debug"]).current_dir(folder.path(""));
    let session = String::from_utf8(gdb.output().unwrap().stdout).unwrap();
    assert!(session.contains("RACE_ITEM(race_segment") && session.contains("$1 = 0"), "{session}");
}

#[test]
fn data_files_travel_with_the_library() {
    let folder = Folder::new();
    let reads = "uint64_t length; const race_host *host = setup->host;
        host->log(host->context, (const char *)host->read_data(host->context, \"a/b.txt\", &length));";
    let source = EXAMPLE.replacen("(void)state;", reads, 1);
    for (path, source_file, data) in [("f", "f/f.c", "f/data"), ("s.c", "s.c", "s.data")] {
        folder.write(source_file, &source);
        folder.write(&format!("{data}/a/b.txt"), "hello");
        folder.write("out.data/mine.txt", "kept");
        let built = folder.json(&format!("drivers build {path} -o out.so"));
        assert_eq!(built["data_files"], serde_json::json!([as_shown("out.data/a/b.txt")]));
        assert!(messages(&folder, "oval 1 1 fast -d out.so").contains("hello"));
        assert!(folder.path("out.data/mine.txt").exists());
        fs::remove_dir_all(folder.path("out.data")).unwrap();
    }
}

#[test]
fn a_failed_build_says_why_and_keeps_the_old_library() {
    let folder = Folder::new();
    folder.pacer("drivers/mine", "");
    let old = fs::read(folder.path("drivers/mine.so")).unwrap();
    for (source, words) in [
        ("int broken(", "mine.c:1"),
        ("int no_entry;", "does not export `race_driver_entry`"),
        ("int lost(void); int race_driver_entry(void) { return lost(); }", "lost"),
    ] {
        folder.write("mine.c", source);
        let message = folder.failure("drivers build mine.c", 1);
        assert!(message.contains(words), "{message}");
    }
    assert!(folder.failure("drivers build mine.c -o mine.c", 2).contains(&native("name it `.so`")));
    assert!(folder.failure("drivers build nothing", 1).contains("nothing: cannot be read"));
    assert!(folder.failure("drivers build drivers", 1).contains("holds no driver"));
    assert_eq!(fs::read(folder.path("drivers/mine.so")).unwrap(), old);
}

#[test]
fn a_build_writes_over_a_driver_but_not_over_an_input_or_another_file() {
    let folder = Folder::new();
    folder.write("mine.c", EXAMPLE);
    let table = folder.write("mine.data/table.bin", "kept");
    let notes = folder.write("notes.txt", "kept");
    folder.compile(&folder.write("other.c", "int other;"), "libother", &[]);
    for output in ["notes.txt", "libother.so"] {
        let message = folder.failure(&format!("drivers build mine.c -o {output}"), 1);
        assert!(message.contains("is not a driver") && message.contains("--force"), "{message}");
    }
    let message = folder.failure("drivers build mine.c -o mine.data/table.bin --force", 2);
    assert!(message.contains("is an input"), "{message}");
    assert_eq!([table, notes].map(|path| fs::read(path).unwrap()), [b"kept"; 2]);
    folder.output("drivers build mine.c -o libother.so --force");
    folder.output("drivers build mine.c -o libother.so");
}

#[test]
#[cfg(target_os = "linux")]
fn a_linked_library_must_be_where_a_confined_driver_can_load_it() {
    let folder = Folder::new();
    let helper = folder.write("helper.c", "double share(void) { return 0.5; }");
    folder.compile(&helper, "elsewhere/libhelper", &["-Wl,-soname,libhelper.so"]);
    let source =
        EXAMPLE.replace("return sqrt(limit);", "double share(void); return sqrt(limit * share());");
    folder.write("mine/mine.c", source);
    let build = |options: &str, flags: &str| {
        let mut build = folder.command(&format!("drivers build mine {options}"));
        let output = build.env("LDFLAGS", format!("{flags} -lhelper")).output().unwrap();
        (output.status.code(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
    };

    let elsewhere = format!("-L{0} -Wl,-rpath,{0}", folder.path("elsewhere").display());
    let (status, said) = build("", &elsewhere);
    assert!(
        status == Some(1) && !said.contains("Built") && !folder.path("drivers").exists(),
        "{said}"
    );
    for words in
        ["mine: makes a library that cannot be loaded", "libhelper.so", "confinement", "mine.data"]
    {
        assert!(said.contains(words), "{said}");
    }
    assert_eq!(build("--trust", &elsewhere).0, Some(0));

    // In the project's data folder, and then only in the installed one.
    fs::rename(folder.path("elsewhere"), folder.path("mine/data")).unwrap();
    assert_eq!(build("", "").0, Some(0));
    fs::remove_dir_all(folder.path("mine/data")).unwrap();
    assert_eq!(build("", "").0, Some(0));
    finisher(&folder, "oval 2 1 fast -d mine");
}

#[test]
#[cfg(target_os = "linux")]
fn a_crash_after_a_plain_build_names_its_function_and_line() {
    let folder = Folder::new();
    let source = include_str!("../fixtures/troubled.c");
    folder.write("mine.c", format!("#define SEGFAULTS\n{source}"));
    folder.output("drivers build mine.c");
    let line = 2 + source.lines().position(|line| line.contains("(volatile int *)0")).unwrap();
    let detail = folder.json("oval 1 1 fast -d mine")["cars"][0]["detail"].to_string();
    assert!(detail.contains("drive") && detail.contains(&format!("mine.c:{line}")), "{detail}");
}

#[test]
fn a_missing_compiler_is_named() {
    let folder = Folder::new();
    let [c, cpp] = if cfg!(windows) { ["`gcc`", "`g++`"] } else { ["`cc`", "`c++`"] };
    for (source, tool) in [("a.rs", "`cargo`"), ("a.c", c), ("a.cpp", cpp), ("a.pas", "`fpc`")] {
        folder.write(source, "");
        let mut build = folder.command(&format!("drivers build {source}"));
        for variable in ["CARGO", "CC", "CXX", "FPC"] {
            build.env_remove(variable);
        }
        let output = build.env("PATH", folder.path("")).output().unwrap();
        assert_eq!(output.status.code(), Some(1));
        assert!(String::from_utf8_lossy(&output.stderr).contains(tool), "{output:?}");
    }
}

#[test]
fn the_listing_says_what_is_found_where_and_what_hides_what() {
    let folder = Folder::new();
    folder.write("example.c", EXAMPLE);
    folder.output("drivers build example.c -o drivers/rookie.so");
    let library = fs::read(folder.path("drivers/rookie.so")).unwrap();
    folder.write(&Folder::in_data_folder("race/drivers/own.so"), library);
    folder.write("drivers/broken.so", "no library");

    let listing = folder.json("drivers");
    let drivers = listing["drivers"].as_array().unwrap();
    assert_eq!(drivers[0]["name"], "example");
    assert_eq!(drivers[0]["path"], as_shown("drivers/rookie.so"));
    assert_eq!(drivers[0]["parameters"][0]["default"], 0.55);
    assert_eq!(drivers[1]["origin"], "user_folder");
    let hidden: Vec<_> = drivers.iter().filter(|driver| driver["hidden"] == true).collect();
    assert!(
        matches!(hidden[..], [stock] if stock["name"] == "rookie" && stock["origin"] == "stock")
    );
    assert!(listing["warnings"][0].as_str().unwrap().starts_with(&as_shown("drivers/broken.so")));
    assert!(folder.output("drivers").contains("stock (hidden)"));
    assert!(folder.output("drivers list own").contains("grip=0.55  0.1 to 1"));
}
