//! What users made with version 1 works in every later release: `docs/compatibility.md`.
//!
//! The files in `v1` are never changed or made again, and neither are the values expected of them.
//! A new version of a format gets a folder beside it.

#[path = "../common/mod.rs"]
mod common;
mod digests;
mod drivers;
mod files;
mod four_wheels;
mod interface;

use common::Folder;
use serde_json::Value;
use std::fs;
use std::path::Path;

fn version_1() -> Folder {
    copy_of("v1")
}

/// A folder with a copy of the frozen files of a version.
fn copy_of(version: &str) -> Folder {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/frozen").join(version);
    let (folder, mut waiting) = (Folder::new(), vec![root.clone()]);
    while let Some(path) = waiting.pop() {
        if path.is_dir() {
            waiting.extend(fs::read_dir(path).unwrap().map(|child| child.unwrap().path()));
        } else {
            let name = path.strip_prefix(&root).unwrap().to_str().unwrap();
            folder.write(name, fs::read(&path).unwrap());
        }
    }
    folder
}

#[track_caller]
fn assert_near(found: &Value, expected: f64, tolerance: f64) {
    assert!((found.as_f64().unwrap() - expected).abs() <= tolerance, "{found} is not {expected}");
}
