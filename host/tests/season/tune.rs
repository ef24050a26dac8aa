//! `race tune`.

use crate::*;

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

#[test]
fn tune_tells_failures_and_recommends_nothing_if_no_values_finish() {
    let folder = Folder::with_pacer();
    let options = "-t paddock --unseen oval --laps 1 --generations 2";
    let output = folder
        .command(&format!("tune pacer:crash_tick=5 --only speed {options}"))
        .output()
        .unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert_eq!((output.status.code(), output.stdout.len()), (Some(1), 0), "{said}");
    assert!(
        said.contains("nothing to recommend")
            && said.contains(" × crashed")
            && said.contains("tick 5"),
        "{said}"
    );

    let said = folder.output(&format!("tune pacer --only speed,refuse {options}"));
    assert!(said.contains(" × refused") && said.contains("Race it with"), "{said}");
    let said = folder.output(&format!("tune pacer:crash_tick=5 --only crash_tick {options}"));
    assert!(said.contains("Before, on oval: crashed: ") && said.contains("Race it with"), "{said}");
}
