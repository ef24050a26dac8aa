//! `race dragster`, as its users call it.

mod common;

use common::Folder;
use serde_json::{Value, json};

fn column(list: &Value, key: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item[key].clone()).collect()
}

#[test]
fn what_solve_writes_run_plays_to_the_same_time() {
    let folder = Folder::new();
    let offsets = &folder.json("dragster solve -o best.txt -o best.svg")["offsets"];
    assert_eq!(column(offsets, "steps"), json!([167, 167, 167, 167, 168, 168, 167, 167]));
    assert_eq!(column(&offsets[7]["shortfalls"], "short_by"), json!([155, 408]));
    assert_eq!(offsets[7]["inputs"].as_str().unwrap().len(), 167);
    let expected = json!({
        "format": 1, "offset": 7, "outcome": "finished", "steps": 167, "time": "5.57", "distance": 24930
    });
    assert_eq!(folder.json("dragster run best.txt"), expected);
    assert!(std::fs::read_to_string(folder.path("best.svg")).unwrap().contains("finished in 5.57"));
}

#[test]
fn run_names_the_step_at_which_it_went_wrong() {
    let folder = Folder::new();
    folder.write("blown.txt", "222222 222222");
    folder.write("early.txt", "countdown = 1000\n2");
    assert!(folder.output("dragster run blown.txt").contains("blew at step 11"));
    assert!(folder.output("dragster run early.txt").contains("released at step -2"));
}

#[test]
fn bad_input_is_refused_with_its_cause() {
    let folder = Folder::new();
    folder.write("bad.txt", "22\n2 2x");
    for (arguments, status, cause) in [
        ("run bad.txt", 1, "bad.txt:2: column 4: `x`"),
        ("solve --offset 8", 2, "0..8"),
        ("solve -o best.png", 2, "must end in .svg"),
        ("play", 2, "needs a terminal"),
        ("-d follower", 1, "`follower` is no dragster driver"),
    ] {
        let message = folder.failure(&format!("dragster {arguments}"), status);
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn perfect_loses_no_step_and_shifter_always_finishes() {
    let drivers = &Folder::new().json("dragster -d shifter:shift=20 -d shifter,perfect")["drivers"];
    assert_eq!(column(drivers, "driver"), json!(["perfect", "shifter", "shifter:shift=20"]));
    assert_eq!(column(drivers, "finished"), json!([8, 8, 8]));
    assert_eq!(column(drivers, "optimal"), json!([8, 0, 0]));
}

/// Plays well enough to finish, but dies in step 5 of offset 2.
#[cfg(target_os = "linux")]
const FRAGILE: &str = r#"
#include <stdlib.h>
#include <string.h>
#include "race.h"

static int32_t create(const race_setup *setup, void **state) { return RACE_OK; }
static void destroy(void *state) {}
static int32_t step(void *state, const race_dragster_situation *car, race_dragster_controls *out) {
    if (car->offset == 2 && car->step == 5) abort();
    out->throttle = car->engine_speed < 28;
    out->clutch = car->step <= 0 || (!car->clutch && car->gear < 4 && car->engine_speed >= 28);
    return RACE_OK;
}
static const race_dragster dragster = { .size = sizeof dragster, .step = step };
static const void *extension(const char *id) { return strcmp(id, "race.dragster/1") ? 0 : &dragster; }
static const race_driver driver = {
    .size = sizeof driver, .abi_version = RACE_ABI_VERSION, .name = "fragile",
    .create = create, .destroy = destroy, .get_extension = extension,
};
const race_driver *race_driver_entry(void) { return &driver; }
"#;

#[test]
#[cfg(target_os = "linux")]
fn a_confined_driver_that_crashes_loses_that_run_alone() {
    let folder = Folder::new();
    folder.compile(&folder.write("fragile.c", FRAGILE), "fragile", &[]);
    folder.compile(&folder.write("sound.c", FRAGILE.replace("abort()", "{}")), "sound", &[]);
    let drivers = &folder.json("dragster -d ./fragile.so -d ./sound.so")["drivers"];
    assert_eq!(column(drivers, "finished"), json!([8, 7]));
    let run = &drivers[1]["runs"][2];
    let ending = json!([run["outcome"], run["reason"], run["steps"]]);
    assert_eq!(ending, json!(["retired", "crashed", 5]));
}
