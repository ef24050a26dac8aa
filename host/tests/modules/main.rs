//! Drivers that are WebAssembly modules. They are written as text, so no toolchain is needed.
//! With `RACE_PROGRAM` set to a build with `jit`, the same values are required of Wasmtime.

#[path = "../common/mod.rs"]
mod common;
mod failures;
mod loading;
mod racing;

use common::Folder;
use serde_json::Value;

/// `fixtures/steady.wat`, with code in each of the places that are named.
fn module(places: &[(&str, &str)]) -> Vec<u8> {
    let mut text = include_str!("../fixtures/steady.wat").to_owned();
    for (place, code) in places {
        let comment = format!("(;{place};)");
        assert!(text.contains(&comment), "there is no place {place}");
        text = text.replace(&comment, code);
    }
    wat::parse_str(text).unwrap()
}

/// A folder in which `steady` names that module.
fn with_module(places: &[(&str, &str)]) -> Folder {
    let folder = Folder::new();
    folder.write("drivers/steady.wasm", module(places));
    folder
}

/// The module's result in a lap behind `follower`, who must finish, and the messages.
#[track_caller]
fn race(folder: &Folder, options: &str) -> (Value, String) {
    let (result, messages) = folder.race(2, &format!("-d follower,steady {options}"));
    assert_eq!(common::car(&result, 1)["status"], "finished");
    (common::car(&result, 2).clone(), messages)
}
