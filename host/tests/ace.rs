//! `ace`, `race learn` and `learner`, through the real command.

mod common;

use common::{Folder, shared};
use serde_json::Value;

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is no number"))
}

/// The cars of a race, in finishing order.
fn cars(folder: &Folder, arguments: &str) -> Vec<Value> {
    folder.json(arguments)["cars"].as_array().unwrap().clone()
}

/// The result of a lone car that must finish without leaving the road or touching anything.
#[track_caller]
fn clean(folder: &Folder, arguments: &str) -> Value {
    let car = cars(folder, arguments).remove(0);
    assert_eq!(car["status"], "finished", "{arguments}");
    for fault in ["damage", "off_road_ticks", "contacts"] {
        assert_eq!(car[fault], 0, "{fault} in {arguments}");
    }
    car
}

fn best_lap(folder: &Folder, arguments: &str) -> f64 {
    number(&clean(folder, arguments)["best_lap_s"])
}

#[test]
fn ace_laps_cleanly_past_obstacles_on_any_surface_and_in_any_car() {
    let folder = Folder::new();
    for options in ["--surface 0", "--surface 2", "--boost", "--car hatch", "--car formula"] {
        clean(&folder, &format!("slalom 1 2 fast -d ace {options}"));
    }
    clean(&folder, "hills 1 2 fast -d ace --car gt");
}

#[test]
fn ace_keeps_to_the_road_round_needle_hairpins_and_over_a_bad_seam() {
    let folder = Folder::new();
    let header = "6\n2000 2000\n90\n0 0 0\n0 0\n0 0\n0 0\n0 0\n.5 2\n1\n2200 2300\n50 100\n60\n";
    // The hairpins' inner radii are 1 ft and 20 ft, and the lap ends 38 ft beside its start.
    folder.write("needle.trk", format!("{header}0 600\n0 400\n91 180\n0 1200\n110 180\n0 215\n"));
    clean(&folder, "needle.trk 1 3 fast -d ace --no-noise");
}

#[test]
fn ace_holds_a_flat_out_flick_in_a_light_car() {
    let folder = Folder::new();
    folder.output("tracks generate --seed 468 -o flick.toml");
    clean(&folder, "flick.toml 1 2 fast -d ace");
}

#[test]
fn ace_takes_the_quicker_route() {
    let folder = Folder::new();
    clean(&folder, "fork 1 2 fast -d ace --record ace.race");
    let learnt = folder.json("learn fork --from ace.race --laps 0 -o ace.line");
    assert_eq!(learnt["lines"][0]["routes"][0], "short cut");
}

#[test]
fn ace_passes_eight_sharpies_in_ten_laps() {
    let field = "sharpy,".repeat(8);
    assert_eq!(cars(&Folder::new(), &format!("eight 9 10 fast -d {field}ace"))[0]["driver"], "ace");
}

#[test]
fn twelve_aces_all_finish_a_race_with_pit_stops() {
    for car in cars(&Folder::new(), "oval 12 20 fast -d ace --fuel 4") {
        assert_eq!(car["status"], "finished");
        assert!(number(&car["pit_stops"]) >= 1.0);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn ace_beats_every_champion_and_comes_close_to_the_limit() {
    type Row = std::collections::BTreeMap<String, String>;
    let rows = |name: &str| -> Vec<Row> {
        csv::Reader::from_path(shared(name)).unwrap().deserialize().map(Result::unwrap).collect()
    };
    let figure = |row: &Row, column: &str| row[column].parse::<f64>().unwrap();
    let (folder, limits, mut ratios) = (Folder::new(), rows("rars/limit.csv"), Vec::new());
    for record in rows("rars/champions.csv").iter().filter(|row| row["track"] != "longrand.trk") {
        let track = &record["track"];
        folder.write(track, std::fs::read(shared(&format!("rars/tracks/{track}"))).unwrap());
        let car = clean(&folder, &format!("{track} 1 5 fast -d ace --no-noise --fuel 68.03"));
        let lap = number(&car["best_lap_s"]);
        assert!(lap < figure(record, "best"), "{track}");
        assert!(number(&car["total_time_s"]) < figure(record, "best_total"), "{track}");
        let limit = limits.iter().find(|row| row["track"] == *track);
        assert!(limit.is_none_or(|limit| lap < 1.003 * figure(limit, "limit_lap")), "{track}");
        ratios.push(lap / figure(record, "best"));
    }
    ratios.sort_by(f64::total_cmp);
    assert!(ratios[ratios.len() / 2] <= 0.993);
}

#[test]
#[ignore = "needs ../shared"]
fn ace_finishes_longrand_on_a_tank_a_lap() {
    let folder = Folder::new();
    folder.write("long.trk", std::fs::read(shared("rars/tracks/longrand.trk")).unwrap());
    let car = &cars(&folder, "long.trk 1 3 fast -d ace")[0];
    assert_eq!((&car["status"], &car["laps"]), (&"finished".into(), &3.into()));
}

#[test]
#[ignore = "needs ../shared"]
fn ace_drives_the_sample_cars_without_damage() {
    let folder = Folder::new();
    for car in ["alfa_gt_junior", "bugatti_veyron", "mazda3_dtm"] {
        let path = shared(&format!("racer/samples/{car}"));
        for track in ["harbour", "switchback", "speed"] {
            clean(&folder, &format!("{track} 1 2 fast -d ace --car {}", path.display()));
        }
    }
}

#[test]
fn learning_from_follower_never_gets_worse_and_comes_near_ace() {
    let folder = Folder::new();
    let teacher = best_lap(&folder, "oval 1 2 fast -d follower --record teacher.race");
    let learnt = folder.json("learn oval --from teacher.race --laps 150 -o oval.line --plot a.svg");
    let [first, best] = ["first_lap_s", "best_lap_s"].map(|key| number(&learnt[key]));
    let laps = learnt["progress"].as_array().unwrap().iter().map(|step| number(&step["lap_s"]));
    assert!((first / teacher - 1.0).abs() < 0.02);
    assert!(laps.is_sorted_by(|earlier, later| later < earlier));
    assert!(best < 1.05 * best_lap(&folder, "oval 1 2 fast -d ace"));
    let raced = best_lap(&folder, "oval 1 2 fast -d learner:line=oval.line");
    assert!((raced / best - 1.0).abs() < 0.01);
    assert!(std::fs::read_to_string(folder.path("a.svg")).unwrap().contains("Best lap of oval"));
    let text = std::fs::read_to_string(folder.path("oval.line")).unwrap();
    assert_eq!(text.parse::<toml::Table>().unwrap()["format"], 1.into());
}

#[test]
fn the_teacher_is_the_person_who_raced_or_whoever_is_named() {
    let folder = Folder::new();
    folder.output("paddock 2 2 fast -d sharpy,follower --record robots.race");
    let teacher = |options: &str| {
        let _ = std::fs::remove_file(folder.path("a.line"));
        let learnt = folder.json(&format!("learn paddock --laps 0 -o a.line --from {options}"));
        learnt["lines"][0]["teacher"].clone()
    };
    assert_eq!(teacher("robots.race"), "sharpy");
    assert_eq!(teacher("robots.race --teacher follower"), "follower");
    assert_eq!(teacher("robots.race --teacher 2"), "follower");
    let refusal = folder.failure("learn paddock -o b.line --from robots.race --teacher ace", 1);
    assert!(refusal.contains("one of: 1 sharpy, 2 follower"), "{refusal}");

    // The same race, with a person in the slower car.
    let mut player = race_replay::Player::open(&folder.path("robots.race")).unwrap();
    let mut spec = player.race().spec().clone();
    spec.entrants[1].name = "human".into();
    let mut recorder = race_replay::Recorder::create(&folder.path("me.race"), &spec).unwrap();
    while player.advance().unwrap() {
        race_run::Observer::observe(&mut recorder, player.race(), player.notes());
    }
    recorder.finish(player.race(), player.notes()).unwrap();
    assert_eq!(teacher("me.race"), "human");
    assert_eq!(teacher("me.race --teacher sharpy"), "sharpy");
}

#[test]
fn a_teachers_slower_route_survives_learning_and_racing() {
    let folder = Folder::new();
    folder.output("fork 1 2 fast -d follower --record teacher.race");
    folder.output("learn fork --from teacher.race --laps 60 -o fork.line");
    clean(&folder, "fork 1 2 fast -d learner:line=fork.line --record pupil.race");
    let raced = folder.json("learn fork --from pupil.race --laps 0 -o raced.line");
    assert_eq!(raced["lines"][0]["routes"], Value::Array(Vec::new()));
}

#[test]
#[cfg(unix)]
fn interrupted_learning_resumes_from_its_file() {
    use std::io::{BufRead, BufReader};
    use std::process::{Command, Stdio};

    let folder = Folder::new();
    let mut command = folder.command("learn oval --laps 300 -o oval.line --json");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut progress = BufReader::new(child.stderr.take().unwrap()).lines();
    assert!(progress.next().unwrap().unwrap().starts_with("attempt 30/300"));
    Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    let cut: Value = serde_json::from_slice(&child.wait_with_output().unwrap().stdout).unwrap();
    assert_eq!(cut["interrupted"], true);

    let resumed = folder.json("learn oval --laps 40 -o oval.line");
    assert_eq!(number(&resumed["attempts"]), number(&cut["attempts"]) + 40.0);
    assert_eq!(resumed["first_lap_s"], cut["first_lap_s"]);
    assert!(number(&resumed["best_lap_s"]) < number(&cut["best_lap_s"]));
}

#[test]
fn a_line_or_a_replay_of_another_track_or_car_is_refused() {
    let folder = Folder::new();
    folder.output("learn oval --laps 0 -o oval.line");
    folder.output("oval 1 1 fast -d follower --record oval.race");
    for (arguments, cause) in [
        ("track 1 1 fast -d learner:line=oval.line", "the track `oval`, not `track`"),
        ("oval 1 1 fast -d learner:line=oval.line --car gt", "the car `cinder`, not `gt`"),
        ("learn track -o oval.line", "the track `oval`, not `track`"),
        ("learn track --from oval.race -o track.line", "recorded on another track"),
    ] {
        assert!(folder.failure(arguments, 1).contains(cause), "{arguments}");
    }
}

#[test]
fn learning_does_not_overwrite_another_file() {
    let folder = Folder::new();
    let notes = folder.write("notes.txt", "buy tyres");
    assert!(folder.failure("learn oval -o notes.txt", 1).contains("not a line file"));
    assert_eq!(std::fs::read_to_string(notes).unwrap(), "buy tyres");
}
