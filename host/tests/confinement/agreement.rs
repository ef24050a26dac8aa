//! A race is the same whichever command runs it.

use super::bench::*;
use serde_json::Value;
use std::fs;

const OPTIONS: &str =
    "--surface 2 --no-noise --fuel 9 --boost --rubber-band --visibility 90 --physics 1";
const KEYS: &str = "surface = 2\nnoise = false\nfuel = 9.0\nboost = true\nrubber_band = true\n\
                    visibility = 90.0\nphysics = 1\n";

/// Runs a season, and returns the paths of the files in a part of its folder that have an extension.
fn season_files(folder: &Folder, file: &str, part: &str, extension: &str) -> Vec<String> {
    folder.write("season.toml", file);
    folder.output("season -j1");
    let files = fs::read_dir(folder.path("season").join(part)).unwrap();
    let names = files.map(|file| file.unwrap().file_name().into_string().unwrap());
    names
        .filter(|name| name.ends_with(extension))
        .map(|name| format!("season/{part}/{name}"))
        .collect()
}

fn only_result(folder: &Folder, file: &str) -> Value {
    let [record] = &season_files(folder, file, "races", "json")[..] else { panic!("not one race") };
    let record: Value = serde_json::from_slice(&fs::read(folder.path(record)).unwrap()).unwrap();
    record["result"].clone()
}

#[test]
fn a_seasons_race_is_the_single_race_with_the_same_options() {
    let folder = talker();
    let file = format!(
        "entries = ['talker.so', 'sharpy']\ntracks = ['road:7']\nlaps = 1\ngrid = 'entry'\n{KEYS}"
    );
    let in_season = only_result(&folder, &file);
    let seed = &in_season["seed"];
    let alone =
        folder.json(&format!("road:7 2 1 fast -d talker.so,sharpy --seed {seed} {OPTIONS}"));
    for field in ["hash", "options", "physics", "track"] {
        assert_eq!(alone[field], in_season[field], "{field}");
    }
}

#[test]
fn a_season_takes_setups_and_a_changed_one_runs_its_races_again() {
    let folder = Folder::new();
    folder.write("wet.toml", "format = 1\nbrakes.balance = 0.68");
    let file = "entries = ['rookie']\ntracks = ['oval']\nlaps = 1\ncar = 'gt'\nsetups = { rookie = 'wet.toml' }";
    let in_season = only_result(&folder, file);
    let race = format!("oval 1 1 fast -d rookie --car gt --seed {}", in_season["seed"]);
    assert_eq!(folder.json(&format!("{race} --setup rookie=wet.toml"))["hash"], in_season["hash"]);
    assert_ne!(folder.json(&race)["hash"], in_season["hash"]);
    folder.write("wet.toml", "format = 1\nbrakes.balance = 0.66");
    assert!(folder.failure("season", 0).contains("1 race to run"));
    folder.write("season.toml", file.replace("{ rookie", "{ rokie"));
    assert!(folder.failure("season", 1).contains("season.toml:5: a setup names `rokie`"));
}

#[test]
fn a_seasons_replays_hold_what_drivers_log_and_print_though_they_share_workers() {
    let folder = talker();
    let file = "entries = ['talker.so:grip=0.9,motto=13:30', 'talker.so:motto=12:30']\n\
                tracks = ['oval', 'paddock']\nlaps = 1";
    let replays = season_files(&folder, file, "replays", "race");
    assert_eq!(replays.len(), 2);
    for replay in replays {
        let log = folder.failure(&format!("replay {replay} fast"), 0);
        for words in ["motto is 0 '12:30'", "motto is 0 '13:30'", "grip is 0.9"] {
            assert!(log.contains(words), "no `{words}` in:\n{log}");
        }
        assert_eq!(log.matches("printed").count(), 2, "{log}");
    }
}

#[test]
fn compare_and_tune_race_under_the_options_of_a_race() {
    let folder = Folder::new();
    // A lap needs more fuel than this.
    let compared = folder.json("compare rookie follower -t oval --rounds 8 --laps 1 --fuel 0.01");
    assert_eq!(compared["tracks"][0]["retirements"], serde_json::json!([8, 8]));
    let refusal = folder.failure("tune ace --visibility 50", 1);
    assert!(refusal.contains("needs the whole track"), "{refusal}");
}

#[test]
fn an_unknown_revision_of_the_physics_is_refused_everywhere() {
    let folder = Folder::new();
    for command in ["oval fast", "compare ace rookie", "tune rookie", "learn oval -o line"] {
        assert!(folder.failure(&format!("{command} --physics 99"), 2).contains("update race"));
    }
    folder.write("season.toml", "entries = ['ace']\ntracks = ['oval']\nphysics = 99");
    assert!(folder.failure("season", 1).contains("season.toml:3: `physics` must be a revision"));
}
