//! The defaults in which season files of format 1 and 2 differ.

use crate::*;

/// Runs a file into a folder, and gives the standings and the warnings.
fn run(folder: &Folder, file: &str, options: &str) -> (Value, String) {
    (season(folder, file, options), folder.failure(&format!("season {options}"), 0))
}

#[test]
fn a_car_without_a_lap_scores_only_in_format_1() {
    let folder = Folder::new();
    folder.troubled("crawls", "CRAWLS");
    let file = "entries = ['sharpy', 'crawls.so']\ngrid = 'entry'\ntracks = ['oval']\nlaps = 1\nreplays = 0\npoints = 'f1'\n";
    for (format, expected) in [("", [18, 1]), ("format = 1", [18, 1]), ("format = 2", [0, 0])] {
        let (standings, said) = run(&folder, &format!("{file}{format}"), "");
        assert_eq!(["points", "podiums"].map(|field| &of(&standings, "crawls")[field]), expected);
        assert_eq!(of(&standings, "sharpy")["points"], 25);
        assert_eq!(said.contains("without completing a lap (once)"), expected[0] > 0, "{said}");
    }
    assert_eq!(records(&folder, "season").len(), 1);
}

/// One fast car and three slow ones in two heats, so that one slow car meets the fast one.
const HEATS: &str = "entries = ['pacer:speed=14', 'pacer:speed=9', 'pacer:speed=9.1:lane=3', 'pacer:speed=9.2:lane=-3']\n\
                     tracks = ['oval']\nlaps = 1\nreplays = 0\ncars = 2\n[qualifying]\nlaps = 1\n";

fn starts(standings: &Value) -> u64 {
    standings["standings"]
        .as_array()
        .unwrap()
        .iter()
        .map(|row| row["starts"].as_u64().unwrap())
        .sum()
}

#[test]
fn format_2_has_no_cutoff_unless_asked_and_then_against_the_whole_field() {
    let folder = Folder::with_pacer();
    for (format, cutoff, expected, warning) in [
        (1, "", 3, "left out by the default cutoff"),
        (1, "cutoff = 1.2", 3, "its heat had a slow pole time (2 times)"),
        (1, "cutoff = 2", 4, ""),
        (2, "", 4, ""),
        (2, "cutoff = 1.2", 1, ""),
    ] {
        let (standings, said) = run(&folder, &format!("format = {format}\n{HEATS}{cutoff}"), "");
        assert_eq!(starts(&standings), expected, "{format} {cutoff}");
        assert!(
            said.contains(warning) && said.contains("format = 2") != warning.is_empty(),
            "{said}"
        );
    }
}

#[test]
fn the_whole_fields_cutoff_holds_across_shards_reruns_and_changes() {
    let (folder, file) =
        (Folder::with_pacer(), format!("format = 2\nrepeats = 3\n{HEATS}cutoff = 1.2"));
    assert_eq!(starts(&season(&folder, &file, "-j 1 -o whole")), 3);
    (1..=2).for_each(|shard| drop(season(&folder, &file, &format!("--shard {shard}/2"))));
    assert_eq!(plan(&folder), "0 races to run, 6 already done");
    for (name, _) in records(&folder, "season").iter().filter(|(_, it)| it["result"].is_null()) {
        fs::remove_file(folder.path("season/races").join(name)).unwrap();
    }
    assert_eq!(plan(&folder), "3 races to run, 3 already done");
    assert!(files(&folder, "season") == files(&folder, "whole"));
    // This changes the heats that it is not in, too.
    assert_eq!(starts(&season(&folder, &file.replace("speed=14", "speed=10"), "")), 12);
}

#[test]
fn without_a_cutoff_a_car_that_set_no_time_starts_last_and_a_refusal_is_told() {
    let folder = Folder::with_pacer();
    for grid in ["qualifying", "reverse"] {
        let entries = "entries = ['pacer:crash_tick=9', 'pacer:lane=4', 'pacer:refuse=1']";
        let file = format!("format = 2\n{entries}\n{SMALL}grid = '{grid}'\n[qualifying]\nlaps = 1");
        let standings = season(&folder, &file, "");
        assert!(
            of(&standings, "pacer:refuse=1")["problem"].as_str().unwrap().contains("will not race")
        );
    }
    for record in records(&folder, "season").values() {
        let last = &record["result"]["cars"][1];
        assert_eq!((&last["driver"], &last["grid"]), (&"pacer:crash_tick=9".into(), &2.into()));
    }
}
