//! Recording races and playing them back from the command line.

mod common;
#[path = "replay/outputs.rs"]
mod outputs;

use common::Folder;
use serde_json::Value;
use std::fs;

/// A result without the drivers' CPU time, which a replay does not hold.
fn without_cpu(mut result: Value) -> Value {
    for car in result["cars"].as_array_mut().unwrap() {
        car.as_object_mut().unwrap().remove("cpu_s");
    }
    result
}

#[test]
fn a_replay_gives_the_result_and_the_telemetry_of_its_race() {
    for race in
        ["paddock 3 2 fast -d rookie,bulldog --boost", "paddock 2 1 fast -d sharpy --car gt"]
    {
        let folder = Folder::new();
        let result = folder.json(&format!("{race} --record a.race --telemetry live.csv"));
        assert_eq!(result["hash"], folder.json(race)["hash"]);
        assert_eq!(folder.json("replay a.race --csv again.csv"), without_cpu(result));
        assert!(
            fs::read(folder.path("live.csv")).unwrap()
                == fs::read(folder.path("again.csv")).unwrap()
        );
    }
}

#[test]
fn stock_drivers_drawing_is_recorded_only_on_request_and_changes_no_race() {
    let (folder, race) = (Folder::new(), "paddock 2 1 fast -d sharpy --record a.race");
    let draws = |words: &str| {
        let hash = folder.json(words)["hash"].clone();
        let mut player = race_replay::Player::open(&folder.path("a.race")).unwrap();
        player.advance().unwrap();
        (hash, !player.notes().drawings.is_empty())
    };
    let (hash, drawn) = draws(race);
    assert!(!drawn);
    assert_eq!(draws(&format!("{race} --drawing all")), (hash, true));
}

#[test]
fn a_cut_replay_warns_and_a_damaged_one_fails_and_exports_nothing() {
    let folder = Folder::new();
    folder.output("paddock 2 1 fast -d follower --record a.race");
    let mut bytes = fs::read(folder.path("a.race")).unwrap();
    let middle = bytes.len() / 2;
    folder.write("cut.race", &bytes[..middle]);
    assert!(
        folder.failure("replay cut.race --json", 0).contains("warning: cut.race: is cut short")
    );
    bytes[middle] ^= 1;
    folder.write("bad.race", bytes);
    for export in ["--json", "--html out", "--csv out"] {
        let message = folder.failure(&format!("replay bad.race {export}"), 1);
        assert!(message.starts_with("race: bad.race: is damaged at tick "), "{message}");
        assert!(!folder.path("out").exists());
    }
}

#[test]
fn telemetry_that_cannot_be_written_fails_but_the_result_is_still_printed() {
    let folder = Folder::new();
    let output =
        folder.command("paddock 1 1 fast -d follower --telemetry /dev/full").output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stdout).contains("follower"));
    assert!(String::from_utf8_lossy(&output.stderr).contains("/dev/full: cannot be written"));
}

#[test]
fn what_cannot_work_says_why() {
    let folder = Folder::new();
    folder.output("paddock 1 1 fast -d follower --record a.race");
    assert!(folder.failure("a.race", 1).contains("play it with `race replay a.race`"));
    assert!(folder.failure("oval 1 1 fast -d human --web", 2).contains("drop `fast`"));
    assert!(folder.failure("oval -d human", 2).contains("add --web"));
    assert!(folder.failure("oval -d human,human --web", 2).contains("only one car"));
    assert!(folder.failure("oval -d follower --watch", 2).contains("no library to watch"));
}
