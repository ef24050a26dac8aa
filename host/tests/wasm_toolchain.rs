//! `race drivers build --wasm`. `.ci/wasm` installs the toolchains and runs these tests.

mod common;

use common::Folder;
use std::fs;
use std::path::Path;

const EXAMPLE_C: &str = include_str!("../../drivers/examples/example.c");
const EXAMPLE_RS: &str = include_str!("../../drivers/examples/example.rs");

/// Each frozen struct's name, size, and members with their offsets.
fn frozen_layout()
-> impl Iterator<Item = (&'static str, &'static str, Vec<(&'static str, &'static str)>)> {
    include_str!("frozen/v2/wasm32-layout.txt").lines().skip(1).map(|line| {
        let words: Vec<_> = line.split(' ').collect();
        (words[0], words[1], words[2..].iter().map(|it| it.split_once(':').unwrap()).collect())
    })
}

#[test]
fn the_manual_gives_the_frozen_offsets() {
    for (name, _, members) in frozen_layout() {
        let manual = include_str!("../../docs/webassembly.md");
        let row = manual.lines().find(|line| line.starts_with(&format!("| `{name}` |"))).unwrap();
        let members: Vec<_> = members.iter().map(|(name, at)| format!("`{name}` {at}")).collect();
        assert!(row.contains(&members.join(", ")), "{row}");
    }
}

#[test]
fn what_cannot_be_a_module_is_refused() {
    let folder = Folder::new();
    for (source, text, words) in [
        ("a.pas", "library a;", "is in Pascal"),
        ("a.cpp", "#include \"car.h\"", "is a RARS robot"),
        ("a.o", "", "is compiled already"),
        ("a.wasm", "", "is built already"),
    ] {
        folder.write(source, text);
        let message = folder.failure(&format!("drivers build {source} --wasm"), 1);
        assert!(message.contains(words), "{message}");
    }
    assert!(folder.failure("drivers build a.cpp --wasm -o b.so", 2).contains("name it `.wasm`"));
    assert!(folder.failure("drivers build a.cpp -o b.wasm", 2).contains("add --wasm"));
}

/// What a build of `a.c` or `a.rs` says when a variable of the environment makes it fail.
fn failure_with(source: &str, variable: &str, value: &str) -> String {
    let folder = Folder::new();
    folder.write("a.c", EXAMPLE_C);
    folder.write("a.rs", EXAMPLE_RS);
    let mut build = folder.command(&format!("drivers build {source} --wasm"));
    let output = build.env_remove("WASM_CC").env(variable, value).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn a_missing_toolchain_is_named_with_what_to_install() {
    let empty = Folder::new();
    let said = failure_with("a.c", "PATH", &empty.path("").display().to_string());
    assert!(said.contains("pip install ziglang"), "{said}");
    let said = failure_with("a.c", "WASM_CC", if cfg!(windows) { "reg" } else { "false" });
    assert!(said.contains("WASM_CC or WASM_CXX cannot build"), "{said}");
}

#[test]
fn a_missing_target_for_a_rust_source_is_named_with_what_to_install() {
    let empty = Folder::new();
    let said =
        failure_with("a.rs", "RUSTFLAGS", &format!("--sysroot={}", empty.path("").display()));
    assert!(said.contains("; run `rustup target add wasm32-wasip1`"), "{said}");
}

mod with_wasm_toolchain {
    use super::*;

    /// Builds `drivers/NAME.so` and `drivers/NAME.wasm`, which must drive alike.
    #[track_caller]
    fn drives_alike_both_ways(folder: &Folder, path: &str, name: &str, races: &[&str]) {
        for options in ["", "--wasm"] {
            let built = folder.json(&format!("drivers build {path} {options}"));
            assert_eq!(built["warnings"], serde_json::json!([]));
        }
        for race in races {
            let [library, module] = ["so", "wasm"]
                .map(|it| folder.json(&format!("{race} fast -d drivers/{name}.{it}")));
            assert_eq!(module["cars"][0]["status"], "finished", "{module}");
            assert_eq!(library["hash"], module["hash"], "{name} in {race}");
        }
    }

    fn text_of(path: &Path) -> String {
        String::from_utf8_lossy(&fs::read(path).unwrap()).into()
    }

    fn crash(folder: &Folder, module: &str) -> String {
        let car = &folder.json(&format!("oval 1 1 fast -d {module}"))["cars"][0];
        assert_eq!(car["reason"], "crashed", "{car}");
        car["detail"].as_str().unwrap().into()
    }

    #[test]
    #[ignore = "needs a wasm toolchain"]
    fn the_templates_give_the_same_hash_as_libraries_and_as_modules() {
        let folder = Folder::new();
        for (name, language) in [("in-c", "c"), ("in-cpp", "cpp"), ("in-rust", "rust")] {
            folder.output(&format!("drivers new {name} --lang {language}"));
            drives_alike_both_ways(&folder, name, name, &["track 3 2", "eight 1 1"]);
        }
        folder.output("drivers check in-c.wasm");
    }

    #[test]
    #[ignore = "needs a wasm toolchain"]
    fn the_c_toolbox_gives_the_same_hash_as_a_library_and_as_a_module() {
        let folder = Folder::new();
        folder.write("own.c", include_str!("../../drivers/examples/toolbox.c"));
        drives_alike_both_ways(&folder, "own.c", "own", &["paddock 2 2", "--car gt paddock 1 1"]);
    }

    #[test]
    #[ignore = "needs a wasm toolchain"]
    fn a_module_sees_four_wheels_as_a_library_does() {
        let folder = Folder::new();
        folder.write("own.c", include_str!("fixtures/four_wheels.c"));
        let race = "--car gt --model four-wheel --tyre-wear --plots roll,pitch,speed,load,wear";
        let [library, module] = [("so", ""), ("wasm", "--wasm")].map(|(kind, option)| {
            folder.output(&format!("drivers build own.c {option}"));
            folder.output(&format!("oval 1 1 fast {race} -d drivers/own.{kind} --telemetry a.csv"));
            text_of(&folder.path("a.csv"))
        });
        assert!(library == module && module.lines().count() > 1000);
    }

    #[test]
    #[ignore = "needs a wasm toolchain"]
    fn ace_gives_the_same_hash_as_a_library_and_as_a_module() {
        let folder = Folder::new();
        folder.write("own.rs", include_str!("../../drivers/ace/src/lib.rs"));
        drives_alike_both_ways(&folder, "own.rs", "own", &["oval 2 2"]);
    }

    #[test]
    #[ignore = "needs a wasm toolchain"]
    fn the_dragster_templates_run_as_their_libraries_do() {
        let folder = Folder::new();
        folder.write("in-c.c", include_str!("../../drivers/examples/dragster.c"));
        folder.write("in-rust.rs", include_str!("../../drivers/examples/dragster.rs"));
        for source in ["in-c.c", "in-rust.rs"] {
            let [library, module] = ["-o quick.so", "-o quick.wasm --wasm"].map(|options| {
                let built = folder.json(&format!("drivers build {source} {options}"));
                let driver = built["library"].as_str().unwrap();
                let contest = folder.json(&format!("dragster -d ./{driver} --offset 0"));
                contest["drivers"][0]["runs"][0]["time"].as_str().unwrap().to_owned()
            });
            assert_eq!(library, module);
        }
    }

    #[test]
    #[ignore = "needs a wasm toolchain"]
    fn a_module_brings_its_own_libm_and_finds_its_data_files() {
        let folder = Folder::new();
        let source = include_str!("fixtures/troubled.c");
        folder.write("mine.c", format!("#define CALLS_LIBM\n#define READS_TABLE\n{source}"));
        folder.write("mine.data/table.bin", "1");
        let built = folder.json("drivers build mine.c --wasm");
        assert_eq!(built["data_files"][0], "drivers/mine.data/table.bin");
        let hashes = ["", "glibc.cpu.hwcaps=-FMA,-AVX2,-FMA4"].map(|tunables| {
            let mut race = folder.command("oval 1 8 fast -d mine --json");
            let output = race.env("GLIBC_TUNABLES", tunables).output().unwrap();
            let race: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
            assert_eq!(race["cars"][0]["status"], "finished", "{race}");
            race["hash"].clone()
        });
        assert_eq!(hashes[0], hashes[1]);
        // This build has wasmi, while `RACE_PROGRAM` may name one that has Wasmtime.
        let mut own_build = std::process::Command::new(env!("CARGO_BIN_EXE_race"));
        own_build.args("oval 1 8 fast -d mine --json".split(' ')).current_dir(folder.path(""));
        let race: serde_json::Value =
            serde_json::from_slice(&own_build.output().unwrap().stdout).unwrap();
        assert_eq!(race["hash"], hashes[0]);
    }

    #[test]
    #[ignore = "needs a wasm toolchain"]
    fn a_rust_module_reads_files_as_a_library_does() {
        let folder = Folder::new();
        let read = r#"std::fs::read_to_string("grip.txt").unwrap().parse::<f64>().unwrap()"#;
        let source = EXAMPLE_RS.replace(r#"setup.number("grip")"#, read).replace("race_kit", "");
        folder.write("mine.rs", source);
        folder.write("mine.data/grip.txt", "0.6");
        drives_alike_both_ways(&folder, "mine.rs", "mine", &["oval 1 1"]);
    }

    #[test]
    #[ignore = "needs a wasm toolchain"]
    fn a_failure_is_explained_and_strip_leaves_no_names_or_paths() {
        let folder = Folder::new();
        let c =
            EXAMPLE_C.replace("return sqrt(limit);", "assert(now->tick < 9); return sqrt(limit);");
        let c = c.replace("static double safe", "__attribute__((noinline)) static double safe");
        folder.write("secret.c", format!("#include <assert.h>\n{c}"));
        let rust = EXAMPLE_RS
            .replace("limit.sqrt()", r#"assert!(view.tick < 9, "too late"); limit.sqrt()"#);
        let rust = rust.replace("fn safe_speed", "#[inline(never)] fn safe_speed");
        folder.write("secret.rs", rust.replace("race_kit", ""));
        for (source, plain, stripped) in [
            ("secret.c", "now->tick < 9", "Assertion failed"),
            ("secret.rs", "too late", "too late"),
        ] {
            folder.output(&format!("drivers build {source} --wasm -o plain.wasm"));
            let detail = crash(&folder, "plain.wasm");
            assert!(detail.contains(plain) && detail.contains(source), "{detail}");
            assert!(text_of(&folder.path("plain.wasm")).contains("safe_speed"));

            folder.output(&format!("drivers build {source} --wasm --strip -o sent.wasm"));
            let detail = crash(&folder, "sent.wasm");
            assert!(detail.contains(stripped), "{detail}");
            let text = text_of(&folder.path("sent.wasm"));
            let home = folder.path("").display().to_string();
            for word in
                ["secret", "safe_speed", "Racer", "tick <", ".rs", "/src/", "rustc", "clang", &home]
            {
                assert!(!text.contains(word), "{source} leaves `{word}`");
            }
        }
    }

    #[test]
    #[ignore = "needs a wasm toolchain"]
    fn the_header_has_the_frozen_layout() {
        let mut source = String::from(EXAMPLE_C);
        for (name, size, members) in frozen_layout() {
            // A struct may grow, unless it is a member of another.
            let relation = if name == "race_list" { "==" } else { ">=" };
            source += &format!("_Static_assert(sizeof({name}) {relation} {size}, \"{name}\");\n");
            for (member, offset) in members {
                let claim = format!("offsetof({name}, {member}) == {offset}");
                source += &format!("_Static_assert({claim}, \"{claim}\");\n");
            }
        }
        let folder = Folder::new();
        folder.write("layout.c", source);
        folder.output("drivers build layout.c --wasm");
        assert!(folder.failure("drivers build layout.c", 1).contains("offsetof(race_list, count)"));
    }
}
