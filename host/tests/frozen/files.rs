//! What users store.

use crate::common::Folder;
use crate::{assert_near, copy_of, version_1};
use race_formats::car::{self, setup};
use race_sim::CarSpec;
use serde_json::Value;

pub fn stored(folder: &Folder, name: &str) -> Value {
    serde_json::from_slice(&std::fs::read(folder.path(name)).unwrap()).unwrap()
}

/// Asserts that `now` holds all of `then`. It may have more fields.
pub fn assert_holds(now: &Value, then: &Value) {
    match (now, then) {
        (_, Value::Object(fields)) => {
            fields.iter().for_each(|(key, then)| assert_holds(now.get(key).expect(key), then));
        }
        (Value::Array(now), Value::Array(then)) if now.len() == then.len() => {
            now.iter().zip(then).for_each(|(now, then)| assert_holds(now, then));
        }
        _ => assert_eq!(now, then),
    }
}

#[test]
fn replays_play_to_their_original_result() {
    let folder = version_1();
    for name in ["point-mass", "engine"] {
        let result = folder.json(&format!("replay {name}.race"));
        assert_holds(&result, &stored(&folder, &format!("{name}.json")));
    }
}

/// The same driver runs far off the road in both. The first release recorded the first.
#[test]
fn a_replay_in_the_deep_grass_plays_in_its_own_revision() {
    let folder = copy_of("v2");
    for (physics, status) in [(1, "retired"), (2, "finished")] {
        let result = folder.json(&format!("replay grass-physics-{physics}.race"));
        assert_holds(&result, &stored(&folder, &format!("grass-physics-{physics}.json")));
        assert_eq!(result["physics"], physics);
        assert_eq!(result["cars"][0]["status"], status);
    }
}

/// Its cars start away from the grid, and it ends long before the flag.
#[test]
fn an_episode_plays_to_its_end() {
    let result = copy_of("v2").json("replay episode.race");
    assert_eq!(result["hash"], "44a19956c013a393");
    assert_eq!(result["ticks"], 55);
}

/// It has every kind of layer, and every value of its observation has a weight.
#[test]
fn a_policy_sees_and_acts_as_it_did() {
    let result = copy_of("v2").json("oval 3 1 fast -d sensing.policy --boost --physics 2");
    assert_eq!(result["cars"][0]["driver"], "sensing");
    assert_eq!(result["cars"][0]["status"], "finished");
    assert_eq!(result["hash"], "48ce9559d6197af6");
}

#[test]
fn tracks_keep_their_shape() {
    let folder = version_1();
    for (name, length, segments, routes, obstacles) in [
        ("sprint.trk", 698.050497, 10, 0, 0),
        ("track.toml", 692.104249, 14, 1, 1),
        ("centre-line.csv", 461.462196, 9, 0, 0),
    ] {
        let track = folder.json(&format!("tracks check ./{name}"));
        assert_near(&track["length_m"], length, 1e-5);
        let counts = ["segments", "routes", "obstacles"].map(|key| track[key].clone());
        assert_eq!(counts, [segments, routes, obstacles]);
    }
}

#[test]
fn maps_and_traces_keep_their_shape() {
    let folder = copy_of("v2");
    for (name, length, segments) in [
        ("map.geojson", 232.800209, 24),
        ("trace.gpx", 236.202663, 24),
        ("trace.csv", 229.963204, 24),
    ] {
        let track = folder.json(&format!("tracks check {name}"));
        assert_near(&track["length_m"], length, 1e-5);
        assert_eq!(track["segments"], segments);
    }
}

#[test]
fn stock_and_generated_tracks_and_stock_cars_stay_as_they_are() {
    let folder = Folder::new();
    for (command, then) in stored(&version_1(), "stock.json").as_object().unwrap() {
        assert_holds(&folder.json(command), then);
    }
}

#[test]
fn a_car_and_its_setup_give_the_car_that_was_raced() {
    let folder = version_1();
    let file = folder.path("setup.toml");
    let entry = setup::Entry { driver: "", data_folder: None, file: Some(&file), track: "quarry" };
    let tuned = setup::apply(&car::load(folder.path("car.toml")).unwrap(), &entry).unwrap();
    let replay = race_replay::Player::open(&folder.path("engine.race")).unwrap();
    assert_eq!(tuned.car, replay.race().spec().entrants[0].car);
    assert!(matches!(&tuned.car, CarSpec::Engine(car) if car.brakes.balance == 0.6));
    assert_eq!(tuned.private["margin"], setup::Private::Number(0.5));
}

#[test]
fn a_learnt_line_resumes_and_races() {
    let folder = version_1();
    let resumed = folder.json("learn sprint.trk -o learnt.line --laps 0");
    assert_eq!(resumed["attempts"], 30);
    assert_near(&resumed["best_lap_s"], 26.037472, 1e-5);
    let race = folder.json("sprint.trk 1 1 fast -d learner:line=learnt.line");
    assert_eq!(race["cars"][0]["status"], "finished");
}

#[test]
fn a_list_of_dragster_inputs_gives_its_time() {
    let run = version_1().json("dragster run dragster.txt");
    assert_eq!((&run["time"], &run["distance"]), (&"5.57".into(), &24930.into()));
}

#[test]
fn a_season_folder_opens_whole_and_no_race_runs_again() {
    let folder = version_1();
    let then = stored(&folder, "season/standings.json");
    let said = folder.failure("season season.toml", 0);
    assert!(said.contains("0 races to run, 2 already done"), "{said}");
    assert_holds(&stored(&folder, "season/standings.json"), &then);
    let replays = std::fs::read_dir(folder.path("season/replays")).unwrap();
    assert_eq!(replays.count(), 2, "the replay, and the page that was made from it");
}

#[test]
fn a_season_folder_of_format_2_opens_whole_and_no_race_runs_again() {
    let folder = crate::copy_of("v2");
    let then = stored(&folder, "season/standings.json");
    let said = folder.failure("season season.toml", 0);
    assert!(said.contains("0 races to run, 2 already done"), "{said}");
    assert_holds(&stored(&folder, "season/standings.json"), &then);
}

/// Its entries were copies of `driver.wasm` in a folder `uploads`, which is gone.
#[test]
fn a_contests_folder_opens_whole_and_its_kept_drivers_race_as_they_did() {
    let folder = crate::copy_of("v2");
    let then = stored(&folder, "contest/standings.json");
    let said = folder.failure("season contest.toml", 0);
    assert!(!said.contains("to run"), "{said}");
    assert_holds(&stored(&folder, "contest/standings.json"), &then);
    assert!(folder.path("contest/private/ada/round-1-track-1-replay.html").is_file());
    std::fs::remove_dir_all(folder.path("contest/rounds/2/races")).unwrap();
    assert_holds(&folder.json("season contest.toml"), &then);
}
