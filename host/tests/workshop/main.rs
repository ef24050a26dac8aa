//! `race drivers`: listing, making, building and checking drivers.

mod building;
mod checks;
#[path = "../common/mod.rs"]
mod common;
mod guide;
mod robots;
mod toolbox;

use common::Folder;
use serde_json::Value;

/// What the checks say of a library that calls none of the system's inexact maths.
const WITHOUT_LIBM: &str = if cfg!(windows) { "skip  libm" } else { "ok    libm" };

/// The first car's result in a race that it must finish.
#[track_caller]
fn finisher(folder: &Folder, race: &str) -> Value {
    let car = folder.json(race)["cars"][0].take();
    assert_eq!(car["status"], "finished", "race {race}: {car}");
    car
}

/// The standard error of a command that must succeed.
#[track_caller]
fn messages(folder: &Folder, arguments: &str) -> String {
    folder.failure(arguments, 0)
}
