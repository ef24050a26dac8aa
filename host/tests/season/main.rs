//! `race season`, `race compare` and `race tune`.

mod championship;
#[path = "../common/mod.rs"]
mod common;
mod compare;
mod contest;
mod feedback;
mod folder;
mod formats;
mod site;
mod tune;

use base64::prelude::{BASE64_STANDARD, Engine};
use common::Folder;
use miniz_oxide::inflate::decompress_to_vec_zlib;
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

/// Every file below a folder, hidden ones too, by its path there.
fn files(folder: &Folder, name: &str) -> BTreeMap<String, Vec<u8>> {
    let mut found = BTreeMap::new();
    for child in fs::read_dir(folder.path(name)).unwrap().map(Result::unwrap) {
        let own = child.file_name().into_string().unwrap();
        if child.path().is_dir() {
            let below = files(folder, &format!("{name}/{own}"));
            found.extend(below.into_iter().map(|(path, bytes)| (format!("{own}/{path}"), bytes)));
            found.insert(own, Vec::new());
        } else {
            found.insert(own, fs::read(child.path()).unwrap());
        }
    }
    found
}

/// All that can be read in a file. For the page of a replay that is its embedded parts.
fn readable(bytes: &[u8]) -> String {
    let text = String::from_utf8_lossy(bytes);
    let part = |line: &str| {
        let encoded = line
            .strip_prefix("<script type=\"text/plain\" id=\"part-")?
            .split(['>', '<'])
            .nth(1)?;
        let part = decompress_to_vec_zlib(&BASE64_STANDARD.decode(encoded).unwrap()).unwrap();
        Some(String::from_utf8_lossy(&part).into_owned())
    };
    let parts: String = text.lines().filter_map(part).collect();
    if parts.is_empty() { text.into() } else { parts }
}

/// The names and the [`readable`] contents of all files below a folder.
fn all_text(folder: &Folder, name: &str) -> String {
    files(folder, name).into_iter().map(|(name, bytes)| name + "\n" + &readable(&bytes)).collect()
}

/// The words of a page, with one space between them.
fn words(folder: &Folder, page: &str) -> String {
    let html = fs::read_to_string(folder.path(page)).unwrap();
    let parts =
        html.split_once("<main>").unwrap().1.split('<').map(|it| it.rsplit('>').next().unwrap());
    parts.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ")
}

/// Asserts that every link of the pages in a folder leads to a file there, and to a place in a page.
fn assert_links_lead_somewhere(folder: &Folder, name: &str) {
    let all = files(folder, name);
    let pages = all.iter().map(|(name, bytes)| (name, String::from_utf8_lossy(bytes)));
    let pages: BTreeMap<_, _> =
        pages.filter(|(_, html)| html.contains("name=\"generator\"")).collect();
    assert!(pages.contains_key(&"index.html".to_owned()));
    for (page, html) in &pages {
        let links = html.split("href=\"").skip(1).map(|rest| rest.split('"').next().unwrap());
        for link in links.filter(|link| *link != "data:,") {
            let (file, place) = link.split_once('#').unwrap_or((link, ""));
            let file = if file.is_empty() { (*page).clone() } else { file.into() };
            let has_place = |html: &_| str::contains(html, &format!("id=\"{place}\""));
            assert!(all.contains_key(&file), "{page}: {link}");
            assert!(
                place.is_empty() || pages.get(&file).is_none_or(|it| has_place(it)),
                "{page}: {link}"
            );
        }
    }
}

/// Builds `fixtures/student.c` as `uploads/NAME.so`, with the macros of `Folder::pacer`.
fn upload(folder: &Folder, name: &str, defaults: &str) {
    let defaults = format!("STUDENT={name} {defaults}");
    let flags: Vec<_> = defaults.split_whitespace().flat_map(|value| ["-D", value]).collect();
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/student.c");
    folder.compile(source.as_ref(), &format!("uploads/{name}"), &flags);
}
