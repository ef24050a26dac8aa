//! Rounds: the contest that `docs/contest.md` describes, and the rules of its standings.

use crate::*;
use std::process::Stdio;

const TERM: &str = r#"
format = 2
name = "Term"
entries = ["uploads/"]
laps = 1
points = [10, 6, 4, 3, 2]
drop_worst = 1
replays = 0

[[rounds]]
name = "Week 1"
tracks = ["oval"]
replays = 1

[[rounds]]
name = "Week 2"
tracks = ["oval"]
repeats = 24
points = [1]

[[rounds]]
name = "Week 3"
tracks = ["oval:48151"]
secret = true
cars = 3
heats = "seeded"

[[rounds]]
name = "Final"
tracks = ["oval"]
top = 3
"#;

/// Each entry's name and points, from first to last.
fn points(standings: &Value) -> Vec<(&str, u64)> {
    let rows = standings["standings"].as_array().unwrap().iter();
    rows.map(|row| (row["driver"].as_str().unwrap(), row["points"].as_u64().unwrap())).collect()
}

/// The entries of a race in the order of its grid.
fn grid(record: &Value) -> Vec<String> {
    let cars = record["result"]["cars"].as_array().unwrap().len();
    let name = |slot| common::car(&record["result"], slot)["driver"].as_str().unwrap().into();
    (1..=cars).map(name).collect()
}

/// Kills a command, as `kill -9` does, once it has saved a race into a folder.
fn kill_after_a_race(folder: &Folder, command: &str, round: &str) {
    let mut run =
        folder.command(command).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    while records(folder, round).is_empty() {
        assert!(run.try_wait().unwrap().is_none());
        std::thread::yield_now();
    }
    run.kill().unwrap();
    run.wait().unwrap();
}

#[test]
fn three_weeks_and_a_final_with_a_changed_a_late_and_a_crashing_entry() {
    let folder = Folder::new();
    upload(&folder, "ada", "SPEED=15 LANE=-7");
    upload(&folder, "bo", "SPEED=13 LANE=-3.5");
    upload(&folder, "cy", "SPEED=11 LANE=3.5");
    upload(&folder, "dee", "SPEED=12 LANE=7 CRASH_TICK=300");

    // A trial shows how it stands, and closing it runs nothing again.
    let trial = season(&folder, TERM, "");
    assert_eq!(points(&trial), [("ada", 10), ("bo", 6), ("cy", 4), ("dee", 0)]);
    assert_eq!(trial["rounds"][0]["closed"], false);
    assert!(!folder.failure("season --close 1", 0).contains("to run"));
    let week_1 = season(&folder, TERM, "--close 1")["rounds"][0].clone();
    let kept = files(&folder, "season/rounds/1");
    assert_eq!((&week_1["closed"], points(&week_1)), (&true.into(), points(&trial)));
    assert!(of(&week_1, "dee")["problem"].as_str().unwrap().contains("tick 300"));

    // Week 2 is killed, and an upload after its deadline does not count in what is left of it.
    upload(&folder, "cy", "SPEED=19 LANE=3.5");
    upload(&folder, "eve", "SPEED=17");
    for (name, bytes) in kept.iter().filter(|(_, bytes)| !bytes.is_empty()) {
        folder.write(&format!("unbroken/rounds/1/{name}"), bytes);
    }
    let unbroken = season(&folder, TERM, "--close 2 -o unbroken");
    kill_after_a_race(&folder, "season --close 2 -j 1", "season/rounds/2");
    let (name, _) = records(&folder, "season/rounds/2").pop_first().unwrap();
    folder.write(&format!("season/rounds/2/races/{name}"), "{\"format\":1,\"qual");
    upload(&folder, "bo", "SPEED=22 LANE=-3.5");
    let week_2 = season(&folder, TERM, "--close 2");
    assert_eq!(week_2, unbroken);
    for part in ["site", "private"] {
        assert!(
            files(&folder, &format!("season/{part}"))
                == files(&folder, &format!("unbroken/{part}"))
        );
    }
    assert_eq!(points(&week_2), [("cy", 24), ("ada", 10), ("bo", 6), ("eve", 0), ("dee", 0)]);

    let week_3 = season(&folder, TERM, "--close 3");
    let mut heats: Vec<_> = records(&folder, "season/rounds/3").values().map(grid).collect();
    heats.iter_mut().for_each(|heat| heat.sort());
    heats.sort();
    assert_eq!(heats, [&["ada", "bo"][..], &["cy", "dee", "eve"]], "places 2, 3 and 1, 4, 5");
    assert_eq!(points(&week_3), [("cy", 34), ("ada", 16), ("bo", 16), ("eve", 6), ("dee", 0)]);

    let last = season(&folder, TERM, "--close final");
    let finals: Vec<_> = records(&folder, "season/rounds/4").values().map(grid).collect();
    assert_eq!(finals, [["cy", "ada", "bo"]]);
    assert_eq!(points(&last), [("cy", 40), ("bo", 26), ("ada", 20), ("eve", 6), ("dee", 0)]);
    assert_eq!((&last["dropped"]["cy"][0], &last["dropped"]["ada"][0]), (&1.into(), &2.into()));
    assert!(
        fs::read_to_string(folder.path("season/rounds.csv")).unwrap().contains("\neve,6,,0,6,\n")
    );
    assert_links_lead_somewhere(&folder, "season/site");

    // Nothing outside the folder decides a closed round, not even when its race must be run again.
    fs::remove_dir_all(folder.path("uploads")).unwrap();
    for part in ["races", "replays"] {
        fs::remove_dir_all(folder.path("season/rounds/1").join(part)).unwrap();
    }
    let edited = TERM.replace("laps = 1", "laps = 2").replace("[1]", "[5]");
    assert_eq!(season(&folder, &edited, ""), last);
    assert!(
        folder.failure("season", 0).contains("`Week 2` is closed, so the change to its `points`")
    );
    assert_eq!((&last["rounds"][0], &last["rounds"][1]), (&week_1, &week_2["rounds"][1]));
    assert!(files(&folder, "season/rounds/1") == kept);
}

const SHORT: &str =
    "format = 2\nentries = ['follower', 'rookie']\ntracks = ['paddock']\nlaps = 1\nreplays = 0\n";

#[test]
fn a_mistake_in_any_round_gets_its_line() {
    let folder = Folder::new();
    for (rest, message) in [
        ("[[rounds]]\n[[rounds]]\nlapz = 2", ":8: unknown key `lapz`; did you mean `laps`?"),
        ("[[rounds]]\n[[rounds]]\nrepeats = 0", ":8: `repeats` must be"),
        ("[[rounds]]\ntracks = ['ovall']", ":7: ovall"),
        ("[[rounds]]\ntop = 2", ":7: `top` takes the best of the earlier rounds"),
        ("top = 2\n[[rounds]]", ":6: `top` makes a round a final"),
        ("[[rounds]]\ndrop_worst = 1", ":7: `drop_worst` is for the whole season"),
        ("[[rounds]]\nname = 'a'\n[[rounds]]\nname = 'A'", ":9: there is a round `A` already"),
        ("[[rounds]]\nname = ''", ":7: a round's `name` must not be empty"),
        ("rounds = 3", ":6: `rounds` must be from 1 to 100 tables"),
        ("heats = 'seeded'", ":6: this `heats` goes by the standings"),
    ] {
        folder.write("season.toml", format!("{SHORT}{rest}"));
        let said = folder.failure("season", 1);
        assert!(said.contains(message), "{rest}\n{said}");
    }
    folder.write("season.toml", format!("{FIELD}{SMALL}[[rounds]]"));
    assert!(folder.failure("season", 1).contains("needs the line `format = 2`"));
    folder.write("season.toml", SHORT);
    assert!(folder.failure("season --close 1", 2).contains("has no [[rounds]]"));
}

#[test]
fn a_closed_round_keeps_its_place_and_a_private_folder_never_becomes_a_site() {
    let (folder, file) = (Folder::new(), format!("{SHORT}[[rounds]]\nname = 'One'\n[[rounds]]\n"));
    season(&folder, &file, "--close one");
    assert!(folder.failure("season --close won", 2).contains("there is no round `won`"));
    folder.write("season.toml", file.replace("[[rounds]]\nname", "[[rounds]]\n[[rounds]]\nname"));
    assert!(folder.failure("season", 1).contains("round 1 was closed as `One`"));
    season(&folder, SHORT, "-o plain");
    assert!(folder.failure("season", 1).contains("holds a contest"));
    folder.write("season.toml", &file);
    assert!(folder.failure("season -o plain", 1).contains("is a site, which is public"));
}

#[test]
fn a_round_can_take_away_a_key_and_its_shards_merge() {
    let folder = Folder::new();
    let file = format!(
        "{SHORT}repeats = 2\n[qualifying]\nlaps = 1\n[[rounds]]\n[[rounds]]\nqualifying = false\n"
    );
    let whole = season(&folder, &file, "--close 2 -o whole");
    let qualified = |round| {
        let all = records(&folder, &format!("whole/rounds/{round}"));
        all.values().filter(|record| record["qualifying"][1].is_object()).count()
    };
    assert_eq!([qualified(1), qualified(2)], [2, 0]);
    for round in 1..=2 {
        for share in 1..=2 {
            season(&folder, &file, &format!("--close {round} --shard {share}/2"));
        }
    }
    assert!(!folder.failure("season", 0).contains("to run"));
    assert_eq!(season(&folder, &file, ""), whole);
}

#[test]
fn a_closed_round_keeps_data_files_and_in_format_2_their_line_ends_change_no_key() {
    let folder = Folder::new();
    folder.troubled("uploads/reader", "READS_TABLE");
    let file = "entries = ['uploads/']\ntracks = ['oval']\nlaps = 1\nreplays = 0\n";
    for (format, runs_again) in [(1, 1), (2, 0)] {
        folder.write("uploads/reader.data/table.bin", format!("{format}\n2\n"));
        season(&folder, &format!("format = {format}\n{file}"), "");
        folder.write("uploads/reader.data/table.bin", format!("{format}\r\n2\r\n"));
        assert!(plan(&folder).starts_with(&format!("{runs_again} race")));
    }
    let file = format!("format = 2\n{file}[[rounds]]");
    let closed = season(&folder, &file, "--close 1 -o contest");
    ["uploads", "contest/rounds/1/races"]
        .iter()
        .for_each(|it| fs::remove_dir_all(folder.path(it)).unwrap());
    assert_eq!(season(&folder, &file, "-o contest"), closed);
    assert_eq!(of(&closed, "reader")["wins"], 1);

    fs::remove_dir_all(folder.path("contest/rounds/1/races")).unwrap();
    folder.write("contest/rounds/1/closed/1/reader.data/table.bin", "other");
    assert!(folder.failure("season -o contest", 1).contains("the files of `reader` have changed"));
}
