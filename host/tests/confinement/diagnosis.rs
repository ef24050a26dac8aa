//! A driver's failure is told with its tick, its place and its true cause.

use super::bench::*;
use std::path::Path;

fn detail(folder: &Folder, driver: &str) -> String {
    car(&folder.race(1, &format!("-d {driver}")).0, 1)["detail"].as_str().unwrap().into()
}

fn line_with(path: &Path, code: &str) -> usize {
    1 + std::fs::read_to_string(path).unwrap().lines().position(|it| it.contains(code)).unwrap()
}

#[test]
fn a_crash_has_its_tick_and_as_much_of_its_place_as_the_library_knows() {
    let (folder, troubled) = (Folder::new(), source("tests/fixtures/troubled.c"));
    let crash = "in tick 100: segmentation fault (a bad pointer or a stack overflow)";
    let line = line_with(&troubled, "*(volatile int *)0");
    for (flag, place) in [
        ("-g", format!(", in `drive` at troubled.c:{line}")),
        ("-g0", ", in `drive`".into()),
        ("-s", "".into()),
    ] {
        folder.compile(&troubled, "crashes", &["-DSEGFAULTS", flag]);
        assert_eq!(detail(&folder, "crashes.so"), format!("{crash}{place}"));
    }
}

#[test]
fn a_crash_within_the_c_library_is_placed_at_the_drivers_call() {
    let folder = Folder::new();
    folder.build("broken", "broken", &["-g"]);
    let line = line_with(&source("tests/confinement/fixtures/broken.c"), "abort();");
    for (when, words) in [("create", "before the start: "), ("destroy", "after the race: ")] {
        let detail = detail(&folder, &format!("broken.so:act=abort:when={when}"));
        let place = format!("in `misbehave` at broken.c:{line}");
        assert!(detail.starts_with(words) && detail.ends_with(&place), "{detail}");
    }
    assert!(detail(&folder, "broken.so:act=overflow:when=3").contains("in `descend`"));
}

#[test]
fn a_driver_that_needs_a_thread_is_told_that_it_may_have_none() {
    let folder = Folder::new();
    folder.build("everyday", "threads", &["-DTHREAD"]);
    assert!(detail(&folder, "threads.so").contains("threads are not allowed"));
}

#[test]
#[ignore = "needs a C++ compiler"]
fn an_uncaught_exception_gives_its_what() {
    let (folder, throws) = (Folder::new(), source("tests/confinement/fixtures/throws.cpp"));
    let flags = ["-g", "-Wl,--no-as-needed", "-lstdc++"];
    folder.compile(&throws, "throws", &flags);
    let (told, line) = (detail(&folder, "throws.so"), line_with(&throws, ".at("));
    assert!(
        told.starts_with("in tick 100: it threw an uncaught std::out_of_range (vector::"),
        "{told}"
    );
    assert!(told.ends_with(&format!("at throws.cpp:{line}")), "{told}");
    let trusted = folder.failure("oval 1 1 fast -d throws.so --trust", 1);
    assert!(
        trusted.contains("what():  vector::") && trusted.contains("`throws` crashed"),
        "{trusted}"
    );

    folder.compile(&throws, "threads", &[&flags[..], &["-DTHREAD"]].concat());
    assert!(detail(&folder, "threads.so").contains("threads are not allowed"));
}
