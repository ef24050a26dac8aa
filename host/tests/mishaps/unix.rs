//! The mishaps that a test can bring about only with a shell: signals, and a limit on the size of files.

use crate::common::Folder;
use crate::said;
use std::fs;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, Output, Stdio};
use std::time::Duration;

const SHORT_RACE: &str = "paddock 1 1 fast -d follower --record a.race --telemetry a.csv";
const LONG_RACE: &str = "oval 2 100000 fast -d rookie --record a.race --telemetry a.csv";

/// The name and contents of each file in a folder.
fn contents(folder: &Folder) -> Vec<(String, Vec<u8>)> {
    let files = fs::read_dir(folder.path("")).unwrap().map(|file| file.unwrap());
    let named = |file: fs::DirEntry| {
        (file.file_name().into_string().unwrap(), fs::read(file.path()).unwrap_or_default())
    };
    let mut files: Vec<_> = files.map(named).collect();
    files.sort();
    files
}

/// Starts a command, and sends it a signal once `is_ready`.
fn signalled(mut command: Command, signal: &str, is_ready: impl Fn() -> bool) -> Output {
    let mut child: Child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    while !is_ready() {
        assert_eq!(child.try_wait().unwrap(), None);
        std::thread::sleep(Duration::from_millis(5));
    }
    Command::new("sh").args(["-c", &format!("kill -{signal} {}", child.id())]).status().unwrap();
    child.wait_with_output().unwrap()
}

fn has_grown(folder: &Folder, name: &str) -> bool {
    folder.path(name).metadata().is_ok_and(|file| file.len() > 10_000)
}

/// Runs a command that cannot make any file longer than 512 bytes.
fn on_a_full_disk(folder: &Folder, arguments: &str) -> Output {
    let script = format!("ulimit -f 1; exec \"$0\" {arguments}");
    let mut shell = Command::new("sh");
    shell.args(["-c", &script, env!("CARGO_BIN_EXE_race")]).current_dir(folder.path(""));
    shell.output().unwrap()
}

#[test]
fn a_full_disk_leaves_every_file_as_it_was() {
    let folder = Folder::new();
    folder.output(SHORT_RACE);
    for old in [
        "tracks import oval -o track.toml",
        "cars import gt -o car.toml",
        "tracks show eight -o old.svg",
    ] {
        folder.output(old);
    }
    let before = contents(&folder);
    for arguments in [
        "tracks generate -o track.toml",
        "tracks show oval -o old.svg",
        "cars import gt -o car.toml",
        "replay a.race --csv a.csv",
        "drivers new mine --lang c",
    ] {
        let output = on_a_full_disk(&folder, arguments);
        assert_eq!(output.status.code(), Some(1), "{arguments}");
        assert!(said(&output).contains("cannot be written"), "{arguments}");
        assert!(contents(&folder) == before, "{arguments}");
    }
}

#[test]
fn ctrl_c_stops_a_race_and_ends_its_files_properly() {
    let folder = Folder::new();
    let output = signalled(folder.command(LONG_RACE), "INT", || has_grown(&folder, "a.race"));
    assert_eq!(output.status.signal(), Some(2));
    assert!(said(&output).contains("This is how it stood"));
    assert!(folder.failure("replay a.race fast", 0).contains("a race that was stopped"));
    assert!(fs::read(folder.path("a.csv")).unwrap().ends_with(b",rookie\n"));
}

#[test]
fn an_unfinished_race_replaces_no_file_and_prints_no_json() {
    for signal in ["INT", "TERM", "KILL"] {
        let folder = Folder::new();
        folder.output(SHORT_RACE);
        let before = contents(&folder);
        let command = folder.command(&format!("{LONG_RACE} --json"));
        let output = signalled(command, signal, || has_grown(&folder, "a.race.part"));
        assert!(output.stdout.is_empty());
        assert!(before.iter().all(|file| contents(&folder).contains(file)));
        assert!(folder.failure("replay a.race.part fast", 0).contains("plays up to tick"));
        folder.output(SHORT_RACE);
        assert!(contents(&folder) == before);
    }
}

#[test]
fn ctrl_c_leaves_no_draft_of_an_export() {
    let folder = Folder::new();
    folder.output("paddock 9 20 fast -d rookie --record a.race");
    folder.output("paddock 1 1 fast -d follower --telemetry a.csv");
    let before = contents(&folder);
    let has_draft = || fs::read_dir(folder.path("")).unwrap().count() > before.len();
    let output = signalled(folder.command("replay a.race --csv a.csv"), "INT", has_draft);
    assert_eq!(output.status.signal(), Some(2));
    assert!(contents(&folder) == before);
}
