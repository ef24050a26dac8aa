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

#[test]
fn tune_searches_a_cars_values_and_compare_confirms_the_gain() {
    let folder = Folder::new();
    let options = "--car prototype --laps 1 -t paddock";
    let start = "sharpy:wings.1.angle_deg=3:wings.2.angle_deg=3";
    let tuned = folder
        .json(&format!("tune {start} --only wings {options} --unseen paddock --generations 3"));
    let found = tuned["parameters"].as_object().unwrap();
    assert!(found.keys().eq(["wings.1.angle_deg", "wings.2.angle_deg"]), "{tuned}");
    assert!(found["wings.1.angle_deg"].as_f64().unwrap() > 4.0, "{tuned}");
    let argument = tuned["argument"].as_str().unwrap();
    let finding = folder.json(&format!("compare {start} {argument} {options} --rounds 8"));
    assert_eq!(finding["b"], argument);
    assert!(finding["pace"]["percent"].as_f64().unwrap() < -0.1, "{finding}");

    let all = folder.json(
        "tune sharpy --car-values --car hatch --laps 1 -t oval --unseen oval --generations 1",
    );
    assert!(all["parameters"]["gearbox.final_drive"].is_number(), "{all}");
    assert!(folder.failure("tune sharpy --car-values", 1).contains("nothing in the car `cinder`"));
    let typo = folder.failure("tune sharpy --car gt --only brakes.balanse", 1);
    assert!(typo.contains("did you mean `brakes.balance`"), "{typo}");
}
