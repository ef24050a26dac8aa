//! `race season`, `race compare` and `race tune`.

mod common;

use common::Folder;
use serde_json::Value;
use std::collections::BTreeMap;
use std::fs;
use std::process::Stdio;

const SMALL: &str = "tracks = [\"paddock\", \"oval\"]\nlaps = 1\nreplays = 0\n";
/// Any three cars that lap.
const FIELD: &str = "entries = [\"rookie:cornering=0.9\", \"rookie\", \"follower\"]\n";

fn season(folder: &Folder, file: &str, options: &str) -> Value {
    folder.write("season.toml", file);
    folder.json(&format!("season season.toml {options}"))
}

fn of<'a>(standings: &'a Value, driver: &str) -> &'a Value {
    standings["standings"].as_array().unwrap().iter().find(|row| row["driver"] == driver).unwrap()
}

/// The records in a season's folder, by the name of their file.
fn records(folder: &Folder, name: &str) -> BTreeMap<String, Value> {
    let files =
        fs::read_dir(folder.path(name).join("races")).into_iter().flatten().map(Result::unwrap);
    let named = files.map(|file| (file.file_name().into_string().unwrap(), file.path()));
    let whole = named.filter(|(name, _)| name.ends_with(".json"));
    whole
        .map(|(name, path)| (name, serde_json::from_slice(&fs::read(path).unwrap()).unwrap()))
        .collect()
}

fn plan(folder: &Folder) -> String {
    let said = folder.failure("season", 0);
    said.lines().find(|line| line.contains("to run")).unwrap().into()
}

#[test]
fn the_file_from_init_runs_as_it_is_and_is_never_overwritten() {
    let folder = Folder::new();
    folder.output("season --init");
    assert!(folder.failure("season --init", 1).contains("is there already"));
    let standings = folder.json("season season.toml");
    assert_eq!(standings["races"], 8);
    assert_eq!(of(&standings, "ace")["starts"], 8);
    let index = fs::read_to_string(folder.path("season/index.html")).unwrap();
    let links: Vec<_> =
        index.split("href=\"").skip(1).filter_map(|rest| rest.split('"').next()).collect();
    assert!(
        links.len() == 8 && links.iter().all(|link| folder.path("season").join(link).is_file())
    );
    let replay = folder.json(&format!("replay season/{}", links[1].replace(".html", ".race")));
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
fn standings_depend_neither_on_jobs_nor_on_shards_nor_on_trust() {
    let folder = Folder::new();
    folder.pacer("slow", "");
    let file = format!("{}{SMALL}repeats = 3\ncars = 2", FIELD.replace(']', ", \"slow.so\"]"));
    let whole = season(&folder, &file, "-j 1 -o one");
    assert_eq!((&whole["races"], &of(&whole, "slow")["starts"]), (&12.into(), &6.into()));
    assert_eq!(season(&folder, &file, "-j 5 -o five"), whole);
    assert_eq!(records(&folder, "five"), records(&folder, "one"));
    assert_eq!(season(&folder, &file, "--trust -o trusted"), whole);
    for share in 1..=3 {
        assert_eq!(
            season(&folder, &file, &format!("--shard {share}/3 -o share{share}"))["missing"],
            8
        );
        for (name, record) in records(&folder, &format!("share{share}")) {
            folder.write(&format!("season/races/{name}"), record.to_string());
        }
    }
    assert_eq!(plan(&folder), "0 races to run, 12 already done");
    assert_eq!(season(&folder, &file, ""), whole);
}

#[test]
fn a_killed_season_resumes_to_the_standings_of_an_unbroken_one() {
    let (folder, file) = (Folder::new(), format!("{FIELD}{SMALL}repeats = 150"));
    let unbroken = season(&folder, &file, "-o unbroken");
    let mut run =
        folder.command("season -j 1").stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    while records(&folder, "season").is_empty() {
        assert!(run.try_wait().unwrap().is_none());
        std::thread::yield_now();
    }
    run.kill().unwrap();
    run.wait().unwrap();
    let (name, _) = records(&folder, "season").pop_first().unwrap();
    folder.write(&format!("season/races/{name}"), "{\"format\":1,\"qual");
    assert_eq!(season(&folder, &file, ""), unbroken);
}

#[test]
fn only_the_races_that_a_change_affects_run_again() {
    let folder = Folder::new();
    folder.pacer("mine", "");
    folder.output("tracks generate --seed 1 --style oval -o own.toml");
    let file = "entries = [\"rookie\", \"follower\", \"mine.so\"]\ntracks = [\"paddock\", \"own.toml\"]\nlaps = 1\ncars = 1\nreplays = 0\n";
    season(&folder, file, "");
    folder.pacer("mine", "SPEED=13");
    assert_eq!(plan(&folder), "2 races to run, 4 already done");
    folder.output("tracks generate --seed 2 --style oval -o own.toml");
    assert_eq!(plan(&folder), "3 races to run, 3 already done");
    folder.write("season.toml", file.replace("[\"paddock\"", "[\"oval\", \"paddock\""));
    assert_eq!(plan(&folder), "3 races to run, 6 already done");
    folder.write("season.toml", format!("{file}noise = false"));
    assert_eq!(plan(&folder), "6 races to run, 0 already done");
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
    folder.pacer("in/=<b>crashes", "CRASH_TICK=200 LANE=5");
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
        ["quick", "works", "=<b>crashes", "refuses", "junk"].map(row),
        [[42, 2, 0], [32, 2, 0], [0, 2, 2], [0; 3], [0; 3]]
    );
    let read = |name: &str| fs::read_to_string(folder.path("season").join(name)).unwrap();
    assert!(read("standings.csv").contains(",'=<b>crashes,"));
    let page = read("track-1-1.html");
    assert!(
        page.contains("=&lt;b&gt;crashes")
            && page.contains("crashed: ")
            && page.contains("refuses</b> did not start")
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
fn compare_finds_half_a_per_cent_either_way_alone_and_a_gap_in_traffic() {
    let folder = Folder::with_pacer();
    let compare =
        |drivers: &str| folder.json(&format!("compare {drivers} -t oval,paddock --laps 1 --trust"));
    let finding = compare("pacer:speed=12 pacer:speed=12.06 --independent");
    let gain = finding["difference"]["percent"].as_f64().unwrap();
    assert!(finding["verdict"] == "better" && (-0.6..-0.4).contains(&gain), "{finding}");
    assert_eq!(compare("pacer:speed=12.06 pacer:speed=12")["verdict"], "worse");
    let traffic = "--traffic pacer:speed=13";
    let in_lanes = format!("pacer:speed=12:lane=-5 pacer:speed=15:lane=5 {traffic}");
    assert_eq!(compare(&in_lanes)["verdict"], "better");
    let same = compare(&format!("pacer pacer {traffic}"));
    assert_eq!((&same["verdict"], &same["races"]), (&"cannot_tell".into(), &32.into()));
}

#[test]
fn compare_keeps_its_error_rate_for_a_driver_against_itself() {
    let folder = Folder::new();
    let claims = |seed: &u32| {
        let options = format!(
            "-t paddock --laps 1 --independent --rounds 16 --error-rate 0.2 --seed {seed} -j 1"
        );
        folder.json(&format!("compare follower follower {options}"))["verdict"] != "cannot_tell"
    };
    assert!((0..60).filter(claims).count() <= 12);
}

#[test]
fn tune_improves_a_driver_on_tracks_that_it_never_saw() {
    let folder = Folder::with_pacer();
    let tracks = "-t oval,paddock --unseen oval,eight,road:5 --laps 1";
    let tuned =
        folder.json(&format!("tune pacer --only speed,lane {tracks} --generations 5 --trust"));
    let unseen = tuned["unseen"].as_array().unwrap();
    assert_eq!(unseen.iter().map(|times| &times["track"]).collect::<Vec<_>>(), ["eight", "road-5"]);
    assert!(unseen.iter().all(
        |times| times["after_s"].as_f64().unwrap() < 0.97 * times["before_s"].as_f64().unwrap()
    ));
    folder.output(&format!("oval 1 1 fast -d {}", tuned["argument"].as_str().unwrap()));
    assert!(folder.failure("tune follower", 1).contains("nothing to tune"));
    assert!(folder.failure("tune pacer --only sped", 1).contains("did you mean `speed`"));
}
