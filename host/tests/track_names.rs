//! One syntax for a track's name, in every command.

mod common;

use common::Folder;
use race_formats::track::stock;

#[test]
fn a_seed_names_the_track_that_the_generator_makes_from_it() {
    let folder = Folder::new();
    let made = folder.json("tracks generate --style street --seed 3 -o made.toml");
    assert_eq!(folder.json("tracks check street:3")["length_m"], made["length_m"]);
    let race = |track: &str| folder.json(&format!("{track} 1 1 fast -d follower --seed 7"));
    let seeded = race("road:7");
    assert_eq!(seeded["cars"][0]["status"], "finished");
    assert_eq!(seeded["hash"], race("random")["hash"]);
}

#[test]
fn a_range_is_refused_where_one_track_is_wanted() {
    let folder = Folder::new();
    for command in ["road:1-20 fast", "learn road:1-20 -o a.line", "tracks show road:1-20"] {
        let message = folder.failure(command, 1);
        assert!(message.contains("is 20 tracks; name only one here, as in road:1"), "{message}");
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs a colon in a file's name")]
fn a_file_with_the_name_of_a_seed_still_races() {
    let folder = Folder::new();
    let hash = |track: &str| folder.json(&format!("{track} 1 1 fast -d follower"))["hash"].clone();
    for name in ["road:7", "road:1-3"] {
        folder.write(name, stock::find("paddock").unwrap().text);
        assert_eq!(hash(name), hash("paddock"));
    }
}
