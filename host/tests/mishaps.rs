//! Closed pipes, full disks, Ctrl-C and input beyond the limits.

mod common;
#[cfg(unix)]
#[path = "mishaps/unix.rs"]
mod unix;

use common::Folder;
use std::process::Output;

/// Each prints its result on standard output.
const REPORTS: [&str; 9] = [
    "1 1 fast -d follower",
    "1 1 fast -d follower --json",
    "drivers",
    "tracks",
    "tracks show oval",
    "tracks generate",
    "cars import gt",
    "dragster -d shifter --offset 0",
    "--completions bash",
];

fn said(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).into()
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let folder = Folder::new();
    for arguments in REPORTS {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let piped = folder.command(arguments).stdout(writer).output().unwrap();
        assert_eq!((piped.status.code(), said(&piped)), (Some(0), "".into()), "{arguments}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_device_ends_with_a_message() {
    let folder = Folder::new();
    for arguments in REPORTS {
        let full = std::fs::File::create("/dev/full").unwrap();
        let refused = folder.command(arguments).stdout(full).output().unwrap();
        assert_eq!(refused.status.code(), Some(1), "{arguments}");
        assert!(said(&refused).contains("No space left"), "{arguments}");
    }
}

#[test]
fn input_beyond_a_limit_is_refused_by_that_limit() {
    let folder = Folder::new();
    let season = |more: &str| format!("entries = ['ace']\n{more}");
    for (command, name, text, limit) in [
        (
            "tracks check",
            "a.toml",
            "segments = [".to_owned() + &"{left=1},".repeat(100_001) + "]",
            "100,000 segments",
        ),
        ("tracks check", "a.csv", "0,0\n".repeat(1_000_001), "1,000,000 points"),
        (
            "tracks check",
            "a.xml",
            "<params>".to_owned() + &"<attnum name='' val=''/>".repeat(200_000),
            "200,000 elements",
        ),
        ("cars show", "car.ini", "a\n".repeat(1 << 20), "1 MiB"),
        ("season", "s.toml", season("tracks = ['road:1-10000', 'oval']"), "10,000 tracks"),
        (
            "season",
            "s.toml",
            season("tracks = ['road:1-10000']\nrepeats = 1001"),
            "10,000,000 races",
        ),
    ] {
        folder.write(name, text);
        let message = folder.failure(&format!("{command} {name}"), 1);
        assert!(message.contains(name) && message.contains(limit), "{message}");
    }
}
