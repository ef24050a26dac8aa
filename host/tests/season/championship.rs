//! Entries, sessions and points.

use crate::*;
use race_plugins::System;

#[test]
fn the_file_from_init_runs_as_it_is_and_is_never_overwritten() {
    let folder = Folder::new();
    folder.output("season --init");
    assert!(folder.failure("season --init", 1).contains("is there already"));
    let standings = folder.json("season season.toml");
    assert_eq!(standings["races"], 8);
    assert_eq!(of(&standings, "ace")["starts"], 8);
    assert_links_lead_somewhere(&folder, "season");
    let page = fs::read_to_string(folder.path("season/track-1-1.html")).unwrap();
    let key = page.split("href=\"replays/").nth(1).unwrap().split_once(".html").unwrap().0;
    let replay = folder.json(&format!("replay season/replays/{key}.race"));
    assert!(
        records(&folder, "season")
            .values()
            .any(|record| record["result"]["hash"] == replay["hash"])
    );
}

#[test]
fn points_follow_the_table() {
    let folder = Folder::with_pacer();
    let drivers = ["pacer:speed=14", "pacer:speed=13", "pacer:speed=12"];
    let points = |table: &str| {
        let file = format!("entries = {drivers:?}\n{SMALL}grid = \"entry\"\n{table}");
        let standings = season(&folder, &file, "");
        drivers.map(|driver| of(&standings, driver)["points"].as_u64().unwrap())
    };
    assert_eq!(points(""), [2 * 21, 2 * 16, 2 * 14]);
    assert_eq!(points("points = \"F1\""), [2 * 25, 2 * 18, 2 * 15]);
    assert_eq!(points("points = [3, 1]"), [6, 2, 0]);
    assert_eq!(points("points = { places = [3], fastest_lap = 5 }"), [16, 0, 0]);
    assert_eq!(plan(&folder), "0 races to run, 2 already done");
}

#[test]
fn a_race_in_a_vector_lane_has_the_hash_that_it_has_alone() {
    let folder = Folder::new();
    season(&folder, &format!("{FIELD}{SMALL}cars = 1\nrepeats = 3"), "-j 1");
    let records = records(&folder, "season");
    assert_eq!(records.len(), 18);
    for result in records.values().map(|record| &record["result"]) {
        let [track, driver] = [&result["track"]["name"], &result["cars"][0]["driver"]]
            .map(|text| text.as_str().unwrap());
        assert_eq!(
            folder.json(&format!("{track} 1 1 fast -d {driver} --seed {}", result["seed"]))["hash"],
            result["hash"]
        );
    }
}

#[test]
fn broken_entries_score_nothing_and_stop_nothing() {
    let folder = Folder::new();
    folder.pacer("quick", "SPEED=14");
    folder.pacer("in/=&crashes", "CRASH_TICK=200 LANE=5");
    folder.pacer("in/refuses", "REFUSE=1");
    folder.pacer("in/works", "");
    folder.write("in/junk.so", "no library");
    let standings =
        season(&folder, &format!("entries = [\"quick.so\", \"in/\"]\n{SMALL}grid = \"entry\""), "");
    let row = |driver| {
        ["points", "starts", "retirements"]
            .map(|field| of(&standings, driver)[field].as_u64().unwrap())
    };
    assert_eq!(
        ["quick", "works", "=&crashes", "refuses", "junk"].map(row),
        [[42, 2, 0], [32, 2, 0], [0, 2, 2], [0; 3], [0; 3]]
    );
    let read = |name: &str| fs::read_to_string(folder.path("season").join(name)).unwrap();
    assert!(read("standings.csv").contains(",'=&crashes,"));
    let page = read("track-1-1.html");
    assert!(
        page.contains("=&amp;crashes")
            && page.contains("crashed: ")
            && words(&folder, "season/track-1-1.html").contains("refuses : did not start")
    );
}

#[test]
fn qualifying_sets_the_grid_and_practice_is_remembered() {
    let folder = Folder::new();
    folder.pacer("learns", "SPEED=12 PRACTISED_SPEED=15");
    folder.pacer("steady", "SPEED=14");
    folder.pacer("slow", "SPEED=9");
    let file = |practice: u32| {
        format!(
            "entries = [\"slow.so\", \"steady.so\", \"learns.so\"]\n{SMALL}practice = {practice}\n[qualifying]\nlaps = 1\n"
        )
    };
    assert_eq!(of(&season(&folder, &file(0), "-o without"), "steady")["poles"], 2);
    let standings = season(&folder, &file(1), "");
    assert_eq!(["poles", "points"].map(|field| &of(&standings, "learns")[field]), [2, 2 * 22]);
    assert_eq!(of(&standings, "slow")["starts"], 0);
    assert!(
        records(&folder, "season").values().all(|record| record["result"]["cars"][0]["grid"] == 1)
    );
}

#[test]
fn a_mistake_gets_its_line_before_any_race_starts() {
    let folder = Folder::new();
    for (file, message) in [
        (
            format!("{FIELD}{SMALL}repeets = 2"),
            "season.toml:5: unknown key `repeets`; did you mean `repeats`?",
        ),
        (format!("{FIELD}{SMALL}repeats = 0"), "season.toml:5: `repeats` must be"),
        (
            format!("{FIELD}{SMALL}points = \"rarz\""),
            "season.toml:5: unknown value `rarz`; did you mean `rars`?",
        ),
        (
            format!("{FIELD}{SMALL}[qualifying]\nlaps = 0"),
            "season.toml:6: `qualifying.laps` must be",
        ),
        (format!("{FIELD}{SMALL}cars = 200"), "season.toml:2: the grid of `paddock` has room for"),
        (format!("{FIELD}tracks = [\n\"oval\",\n\"sped\"]"), "season.toml:4: sped"),
        (format!("{FIELD}tracks = [\"road:9-1\"]"), "season.toml:2: road:9-1: needs a seed"),
        (
            format!("{SMALL}entries = [\"ace\",\n\"rokie\"]"),
            "season.toml:5: there is no driver `rokie`; did you mean `rookie`?",
        ),
        (format!("{SMALL}entries = [\"rookie:braking=7\"]"), "season.toml:4: "),
        (format!("{SMALL}entries = [\"gone.so\"]"), "season.toml:4: there is no library"),
        (SMALL.into(), "season.toml: `entries` must list"),
    ] {
        folder.write("season.toml", &file);
        let said = folder.failure("season", 1);
        assert!(said.contains(message), "{file}\n{said}");
        assert!(!folder.path("season").exists());
    }
}

#[test]
fn a_crash_before_the_race_is_told_with_its_detail() {
    let folder = Folder::new();
    folder.troubled("falls", "SEGFAULTS");
    for (sessions, session) in [
        ("[qualifying]\nlaps = 1", "qualifying"),
        ("practice = 1\n[qualifying]\nlaps = 1", "practice"),
    ] {
        let standings = season(
            &folder,
            &format!("entries = ['follower', 'falls.so']\n{SMALL}{sessions}"),
            &format!("-o {session}"),
        );
        let problem = of(&standings, "falls")["problem"].as_str().unwrap();
        let told = format!("crashed in {session}: ");
        assert!(problem.starts_with(&told) && problem.contains("tick 100"), "{problem}");
        assert_eq!(of(&standings, "falls")["starts"], 0);
        for record in records(&folder, session).values() {
            let failure = &record["failures"][0];
            assert_eq!(
                [&failure["driver"], &failure["session"], &failure["reason"]],
                ["falls", session, "crashed"]
            );
        }
        assert!(
            fs::read_to_string(folder.path(session).join("track-1-1.html"))
                .unwrap()
                .contains(&told)
        );
        assert!(folder.output(&format!("season -o {session}")).contains(problem));
    }
}

#[test]
fn what_cannot_be_entered_from_a_folder_gets_a_row_and_changes_no_race() {
    let folder = Folder::new();
    folder.pacer("in/one", "");
    folder.pacer("in/two", "SPEED=13 LANE=4");
    let file = format!("entries = ['in/', 'follower']\n{SMALL}cars = 2");
    let before = season(&folder, &file, "");
    let systems = [System::Linux, System::MacOs, System::Windows];
    let foreign = systems.into_iter().filter(|&system| system != System::HERE);
    for (stem, system) in ["a", "b"].into_iter().zip(foreign) {
        fs::write(folder.path("in").join(stem).with_extension(system.suffix()), "anything")
            .unwrap();
    }
    for name in
        "c.c d/d.so e.zip one.c old.data/x.c two/two.c race.h README.md notes/a.txt".split(' ')
    {
        folder.write(&format!("in/{name}"), "anything");
    }
    assert!(folder.failure("season", 0).contains("`a` cannot race: `a."));
    let after = season(&folder, &file, "");
    assert_eq!(records(&folder, "season").len(), 4);
    let (racers, others) = after["standings"].as_array().unwrap().split_at(3);
    assert_eq!((racers, others.len()), (&before["standings"].as_array().unwrap()[..], 5));
    for (name, cause) in [
        ("a", "another system"),
        ("b", "another system"),
        ("c", "source code"),
        ("d", &common::native("`d/d.so` is in a folder")),
        ("e", "archive"),
    ] {
        assert!(of(&after, name)["problem"].as_str().unwrap().contains(cause), "{after}");
    }
    folder.write("only/c.c", "");
    folder.write("season.toml", format!("entries = ['only/']\n{SMALL}"));
    assert!(folder.failure("season", 1).contains("nobody to race: `c.c` is source code"));
}
