//! The one rule for the output files of every command.

use crate::common::Folder;
use std::fs;

const RACE: &str = "paddock 1 1 fast -d follower";

/// A folder with a file of each kind that commands read.
fn with_inputs() -> Folder {
    let folder = Folder::with_pacer();
    folder.write("line.csv", include_str!("../frozen/v1/centre-line.csv"));
    folder.write("track.toml", include_str!("../frozen/v1/track.toml"));
    folder.write("sprint.trk", include_str!("../frozen/v1/sprint.trk"));
    folder.write("car.toml", include_str!("../frozen/v1/car.toml"));
    folder.write("setup.toml", include_str!("../frozen/v1/setup.toml"));
    folder.write("season.toml", include_str!("../frozen/v1/season.toml"));
    folder.write("learnt.line", include_str!("../frozen/v1/learnt.line"));
    folder.write("list.txt", include_str!("../frozen/v1/dragster.txt"));
    folder.write("a.race", include_bytes!("../frozen/v1/point-mass.race"));
    folder
}

#[track_caller]
fn assert_spared(folder: &Folder, command: &str, file: &str, status: i32, cause: &str) {
    let before = fs::read(folder.path(file)).unwrap();
    let message = folder.failure(command, status);
    assert!(message.contains(cause), "{command}: {message}");
    assert_eq!(fs::read(folder.path(file)).unwrap(), before, "{command}");
}

#[test]
fn an_input_is_refused_even_with_force() {
    let folder = with_inputs();
    for (command, file) in [
        ("line.csv 1 1 fast --telemetry", "line.csv"),
        ("track 1 1 fast --car car --record", "car.toml"),
        ("oval 1 1 fast --car gt -d ace --setup ace=setup.toml --record", "setup.toml"),
        ("oval 1 1 fast -d pacer --telemetry", "drivers/pacer.so"),
        ("sprint 1 1 fast -d learner:line=learnt.line --record", "learnt.line"),
        ("replay a.race --html", "a.race"),
        ("learn sprint -o", "sprint.trk"),
        ("learn sprint --from a.race -o new.line --plot", "a.race"),
        ("tracks import track.toml -o", "track.toml"),
        ("cars import car.toml -o", "car.toml"),
        ("cars dyno car.toml -o", "car.toml"),
        ("dragster run list.txt -o", "list.txt"),
    ] {
        assert_spared(&folder, &format!("{command} ./{file} --force"), file, 2, "is an input");
    }
}

#[test]
#[cfg(unix)]
fn a_file_is_known_through_links() {
    let folder = with_inputs();
    fs::hard_link(folder.path("line.csv"), folder.path("hard")).unwrap();
    for (target, link) in [("line.csv", "soft"), ("new", "dangling"), (".", "here")] {
        std::os::unix::fs::symlink(target, folder.path(link)).unwrap();
    }
    for name in ["hard", "soft", "here/line.csv"] {
        let race = format!("line.csv 1 1 fast --force --telemetry {name}");
        assert_spared(&folder, &race, "line.csv", 2, "is an input");
    }
    assert_spared(&folder, "tracks show line.csv --force -o soft", "line.csv", 2, "is an input");
    for name in ["./new", "dangling", "here/new"] {
        let message = folder.failure(&format!("{RACE} --record new --telemetry {name}"), 2);
        assert!(message.contains("a file each"), "{message}");
    }
    folder.failure("replay a.race --html new --csv new --force", 2);
    folder.failure("learn sprint -o new --plot new", 2);
    assert!(!folder.path("new").exists());
    folder.output("replay a.race --html /dev/null --csv /dev/null");
}

#[test]
fn another_kind_is_replaced_only_with_force_and_the_same_kind_always() {
    for (command, file) in [
        (format!("{RACE} --record"), "car.toml"),
        (format!("{RACE} --telemetry"), "line.csv"),
        ("replay a.race --html".into(), "track.toml"),
        ("replay a.race --csv".into(), "line.csv"),
        ("learn sprint --laps 0 -o".into(), "season.toml"),
        ("learn sprint --laps 0 -o new.line --plot".into(), "a.race"),
        ("cars dyno gt -o".into(), "a.race"),
        ("cars import gt -o".into(), "season.toml"),
        ("cars import gt -o".into(), "setup.toml"),
        ("cars import gt -o".into(), "track.toml"),
        ("tracks import oval -o".into(), "car.toml"),
        ("tracks generate -o".into(), "season.toml"),
        ("tracks generate -o".into(), "notes.trk"),
        ("tracks show oval -o".into(), "notes.svg"),
        ("dragster run list.txt -o".into(), "notes.svg"),
        ("dragster run list.txt -o".into(), "notes.txt"),
    ] {
        let (folder, command) = (with_inputs(), format!("{command} {file}"));
        if file.starts_with("notes") {
            folder.write(file, "my notes");
        }
        assert_spared(&folder, &command, file, 1, "`--force`");
        folder.output(&format!("{command} --force"));
        folder.output(&command);
        folder.write(file, "");
        folder.output(&command);
    }
}

#[test]
fn nothing_is_written_if_any_output_is_refused() {
    let folder = with_inputs();
    assert_spared(&folder, "replay a.race --html new --csv line.csv", "line.csv", 1, "telemetry");
    folder.write("notes.txt", "my notes");
    assert_spared(&folder, "dragster solve -o new -o notes.txt", "notes.txt", 1, "input list");
    assert_spared(&folder, "dragster play -o notes.txt", "notes.txt", 1, "input list");
    assert!(!folder.path("new").exists());
    folder.write("man/race-cars.1", "my notes");
    assert_spared(&folder, "--man man", "man/race-cars.1", 1, "is not a man page");
    assert!(!folder.path("man/race.1").exists());
    folder.output("--man man --force");
    folder.output("--man man");
    folder.failure("--man man --json", 2);
}

#[test]
fn the_part_file_of_a_stream_is_an_output_too() {
    let folder = with_inputs();
    folder.failure(&format!("{RACE} --record a.race --telemetry a.race.part"), 2);
    folder.write("a.race.part", include_str!("../frozen/v1/track.toml"));
    assert_spared(&folder, &format!("{RACE} --record a.race"), "a.race.part", 1, "not a replay");
    let command = "a.race.part 1 1 fast --record a.race --force";
    assert_spared(&folder, command, "a.race.part", 2, "is an input");
}
