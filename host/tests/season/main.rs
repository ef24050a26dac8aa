//! `race season`, `race compare` and `race tune`.

mod championship;
#[path = "../common/mod.rs"]
mod common;
mod compare;
mod folder;
mod formats;
mod tune;

use common::Folder;
use serde_json::Value;
use std::collections::BTreeMap;
use std::fs;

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

/// Every file in a season's folder, hidden ones too, by its path there.
fn files(folder: &Folder, name: &str) -> BTreeMap<String, Vec<u8>> {
    let children = |part| {
        fs::read_dir(folder.path(name).join(part)).unwrap().map(move |it| (part, it.unwrap()))
    };
    let all = ["", "races", "replays"].into_iter().flat_map(children);
    all.map(|(part, it)| {
        (format!("{part}/{}", it.file_name().display()), fs::read(it.path()).unwrap_or_default())
    })
    .collect()
}
