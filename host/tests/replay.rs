//! Recording races and playing them back from the command line.

mod common;
#[path = "replay/four_wheels.rs"]
mod four_wheels;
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

/// The cells of a column of telemetry.
fn column(folder: &Folder, file: &str, name: &str) -> Vec<String> {
    let text = fs::read_to_string(folder.path(file)).unwrap();
    let index = text.lines().next().unwrap().split(',').position(|it| it == name).expect(name);
    text.lines().skip(1).map(|line| line.split(',').nth(index).unwrap().into()).collect()
}

fn numbers(folder: &Folder, file: &str, name: &str) -> Vec<f64> {
    column(folder, file, name).iter().map(|cell| cell.parse().unwrap()).collect()
}

#[test]
fn telemetrys_yaw_rate_and_wheel_speeds_agree_with_the_cars_motion() {
    let folder = Folder::new();
    folder.output("oval 1 1 fast -d sharpy --car gt --telemetry a.csv");
    let sum = |name| numbers(&folder, "a.csv", name).iter().sum::<f64>() * 0.02;
    let yaw = numbers(&folder, "a.csv", "yaw_rad");
    let turned: f64 = yaw.windows(2).map(|it| race_api::math::wrap_angle(it[1] - it[0])).sum();
    assert!(turned.abs() > 6.0 && (sum("yaw_rate_radps") - turned).abs() < 0.05);
    let [front, rear] = ["wheel_speed_front_mps", "wheel_speed_rear_mps"].map(sum);
    assert!((front / sum("speed_mps") - 1.0).abs() < 0.02 && rear > front, "{front}, {rear}");
}

#[test]
fn telemetry_shows_the_fuel_asked_for_and_each_contact() {
    let folder = Folder::new();
    folder.output("oval 1 1 fast -d sharpy --telemetry a.csv");
    let [asked, fuel] = ["fuel_asked_kg", "fuel_kg"].map(|name| numbers(&folder, "a.csv", name));
    assert!((asked[0] - fuel[1]).abs() < 0.01 && asked[1] == 0.0, "{}, {}", asked[0], fuel[1]);

    let result = folder.json("oval 4 1 fast -d follower --telemetry b.csv");
    let most = numbers(&folder, "b.csv", "contacts").into_iter().fold(0.0, f64::max) as u64;
    let counted = result["cars"].as_array().unwrap().iter().map(|car| car["contacts"].as_u64());
    // No row follows the last step, in which a car may hit both of its neighbours.
    let counted = counted.max().flatten().unwrap();
    assert!(most > 10 && (most..=most + 2).contains(&counted), "{most} of {counted}");
}

#[test]
fn telemetry_takes_the_plots_that_are_named_and_warns_of_a_wrong_name() {
    let folder = Folder::new();
    let with_plots = |words: &str, names: &str| {
        let output = folder.command(words).args(["--plots", names]).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stderr).unwrap()
    };
    let race = "paddock 2 1 fast -d sharpy,follower --telemetry live.csv";
    with_plots(&format!("{race} --record a.race --drawing all"), "speed limit");
    let limits = column(&folder, "live.csv", "plot_speed limit");
    let (sharpys, followers) = (&limits[200], &limits[201]);
    assert!(sharpys.parse::<f64>().unwrap() > 5.0 && followers.is_empty());
    with_plots("replay a.race --csv again.csv", "speed limit");
    assert_eq!(column(&folder, "again.csv", "plot_speed limit"), limits);

    let warning = with_plots(race, "speed");
    assert!(warning.contains("no driver plots `speed`") && warning.contains("`speed limit`"));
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
#[cfg(target_os = "linux")]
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
