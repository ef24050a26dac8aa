//! `race tracks`, finding a track by name, and racing on tracks of every origin.

mod common;

use common::{Folder, shared};
use race_api::math::Random;
use race_formats::track::{self, stock};
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

/// An oval with straights of this length.
fn oval(straight: u32) -> String {
    let half = format!("{{ straight = {straight} }},\n{{ left = 180, radius = 50 }},\n");
    format!("segments = [\n{half}{half}]\n")
}

fn length_of(folder: &Folder, name: &str) -> f64 {
    folder.json(&format!("tracks check {name}"))["length_m"].as_f64().unwrap().round()
}

/// The cars of a race in which all must finish.
#[track_caller]
fn finishers(folder: &Folder, race: &str) -> Vec<Value> {
    let cars = folder.json(race)["cars"].as_array().unwrap().clone();
    assert!(cars.iter().all(|car| car["status"] == "finished"), "race {race}: {cars:#?}");
    cars
}

#[test]
fn a_name_is_a_path_then_a_file_in_tracks_then_a_stock_track_in_any_case() {
    let folder = Folder::new();
    folder.write("oval.csv", "tick,car\n");
    assert_eq!(length_of(&folder, "OVAL.TRK"), 1001.0);
    assert_eq!(length_of(&folder, "oval"), 1001.0);
    folder.write("tracks/Oval.toml", oval(200));
    assert_eq!(length_of(&folder, "oval"), 714.0);
    folder.write("OVAL.TOML", oval(300));
    assert_eq!(length_of(&folder, "oval"), 914.0);
    assert_eq!(length_of(&folder, "tracks/oval"), 714.0);
    assert!(folder.failure("tracks check harbor", 1).contains("did you mean `harbour`?"));
    assert!(folder.failure("tracks check elsewhere/oval.trk", 1).contains("no such track"));
}

#[test]
fn the_list_has_stock_and_local_tracks_and_survives_a_broken_one() {
    let folder = Folder::new();
    folder.write("tracks/mine.toml", oval(200));
    folder.write("tracks/broken.trk", "nonsense");
    let list = folder.json("tracks")["tracks"].take();
    assert_eq!(list.as_array().unwrap().len(), stock::ALL.len() + 1);
    assert_eq!(list[stock::ALL.len()]["source"], common::as_shown("tracks/mine.toml"));
    assert!(folder.output("tracks").contains("Figure of eight"));
}

#[test]
fn a_check_that_finds_a_problem_gives_its_line_and_fails() {
    let folder = Folder::new();
    let open = oval(200).replacen("200", "208", 1);
    for (text, kind, line) in [(open, "gap", 5), (oval(200).replace("left", "lfet"), "invalid", 3)]
    {
        folder.write("a.toml", text);
        let output = folder.command("tracks check a.toml --json").output().unwrap();
        let report: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!(output.status.code(), Some(1));
        assert_eq!(
            [&report["problems"][0]["kind"], &report["problems"][0]["line"]],
            [&json!(kind), &json!(line)]
        );
    }
}

#[test]
fn a_generated_file_is_the_track_called_random() {
    let folder = Folder::new();
    for file in ["a.toml", "a.trk"] {
        assert_eq!(
            folder.json(&format!("tracks generate --seed 5 -o {file}"))["losses"],
            json!([])
        );
        assert_eq!(length_of(&folder, file), length_of(&folder, "random --seed 5"));
    }
    assert!(folder.failure("tracks generate --length 10 -o b.toml", 2).contains("from 400"));
    assert!(folder.failure("tracks generate -o b.png", 2).contains(".toml or .trk"));
}

#[test]
fn an_export_names_its_losses_and_never_replaces_its_source() {
    let folder = Folder::new();
    let report = folder.json("tracks import slalom -o a.trk");
    assert_eq!(report["losses"], json!(["the verges", "the barriers", "the obstacles"]));
    assert!(folder.failure("tracks import a -o ./a.trk", 2).contains("would replace"));
}

#[test]
fn a_picture_shows_routes_obstacles_and_the_line_and_keeps_a_name_as_text() {
    let folder = Folder::new();
    folder.write("a.toml", format!("name = \"<b>&\"\n{}", oval(200)));
    for (track, mark) in [
        ("fork", "class=\"route\""),
        ("slalom", "class=\"obstacle\""),
        ("a --line", "km/h"),
        ("a", "&lt;b&gt;&amp;"),
    ] {
        folder.output(&format!("tracks show {track} -o a.svg"));
        assert!(std::fs::read_to_string(folder.path("a.svg")).unwrap().contains(mark), "{track}");
    }
    let is_braille = |letter: &char| ('\u{2801}'..='\u{28ff}').contains(letter);
    assert!(folder.output("tracks show oval").chars().filter(is_braille).count() > 50);
}

#[test]
fn a_driver_that_keeps_to_the_centre_line_laps_every_stock_track_unharmed() {
    let folder = Folder::new();
    for stock in stock::ALL {
        let cars = finishers(&folder, &format!("{} 1 1 fast -d follower", stock.name()));
        assert_eq!([&cars[0]["damage"], &cars[0]["off_road_ticks"]], [0, 0], "{}", stock.name());
    }
}

#[test]
fn the_manual_s_example_is_a_faultless_track() {
    let manual = Folder::new();
    let text =
        std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/tracks.md")).unwrap();
    manual.write("a.toml", text.split("```toml").nth(1).unwrap().split("```").next().unwrap());
    let report = manual.json("tracks check a.toml");
    assert_eq!(
        [&report["routes"], &report["obstacles"], &report["warnings"]],
        [&json!(1), &json!(1), &json!([])]
    );
}

/// `RACE_SEEDS` sets the number of seeds.
#[test]
fn ace_laps_generated_tracks_without_damage() {
    let folder = Folder::new();
    let mut harmful = Vec::new();
    for seed in 0..std::env::var("RACE_SEEDS").map_or(12, |seeds| seeds.parse().unwrap()) {
        let style = ["road", "street", "road", "oval"][seed % 4];
        folder.output(&format!("tracks generate --seed {seed} --style {style} -o a.toml"));
        folder.output("tracks check a.toml");
        let cars = finishers(&folder, "a.toml 1 2 fast -d ace");
        if cars[0]["damage"] != 0 {
            harmful.push((style, seed));
        }
    }
    assert_eq!(harmful, []);
}

#[test]
#[ignore = "needs ../shared"]
fn a_historic_track_keeps_its_lap_times_through_both_formats() {
    let folder = Folder::new();
    for name in ["monaco", "spa", "v03"] {
        std::fs::copy(shared(&format!("rars/tracks/{name}.trk")), folder.path("a.trk")).unwrap();
        folder.output("tracks import a.trk -o b.toml");
        folder.output("tracks import b.toml -o c.trk");
        let [original, ours, exported] = ["a", "b", "c"].map(|track| {
            let cars = finishers(&folder, &format!("{track} 1 2 fast -d follower --no-noise"));
            cars[0]["total_time_s"].as_f64().unwrap()
        });
        assert!((ours - original).abs().max((exported - original).abs()) < 0.002, "{name}");
    }
}

#[test]
fn a_pit_stop_does_no_damage_on_any_stock_track() {
    let folder = Folder::with_pacer();
    for stock in stock::ALL {
        let race = format!("{} 1 3 fast -d pacer:speed=30:pit_lap=2 --trust", stock.name());
        let cars = finishers(&folder, &race);
        assert!(
            cars[0]["pit_stops"] != 0 && cars[0]["damage"] == 0,
            "{}: {}",
            stock.name(),
            cars[0]
        );
    }
}

fn ace_and_sharpy_finish_on(track: &Path) {
    let folder = Folder::new();
    for driver in ["ace", "sharpy"] {
        let output =
            folder.command("").arg(track).args(["1", "2", "fast", "--json", "-d", driver]).output();
        let result: Value = serde_json::from_slice(&output.unwrap().stdout).unwrap();
        assert_eq!(result["cars"][0]["status"], "finished", "{driver} on {track:?}");
    }
}

fn files_in(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    folder.read_dir().into_iter().flatten().map(|entry| entry.unwrap().path())
}

#[test]
#[ignore = "needs ../shared"]
fn ace_and_sharpy_finish_on_real_circuits() {
    let is_csv = |path: &PathBuf| path.extension().is_some_and(|extension| extension == "csv");
    let circuits: Vec<_> = files_in(&shared("circuits")).filter(is_csv).collect();
    assert!(circuits.len() >= 6);
    circuits.iter().for_each(|circuit| ace_and_sharpy_finish_on(circuit));
}

#[test]
#[ignore = "needs ../shared"]
fn real_maps_pass_the_check_keep_their_length_and_are_lapped() {
    let is_map = |path: &PathBuf| path.extension().is_some_and(|extension| extension == "geojson");
    let maps: Vec<_> = files_in(&shared("circuits/maps")).filter(is_map).collect();
    assert!(maps.len() >= 8);
    for map in maps {
        let (folder, text) = (Folder::new(), std::fs::read_to_string(&map).unwrap());
        folder.write("a.geojson", &text);
        let mut file: Value = serde_json::from_str(&text).unwrap();
        let points = file["features"][0]["geometry"]["coordinates"].take();
        let points: Vec<[f64; 2]> = serde_json::from_value(points).unwrap();
        // A sphere is within 0.4% of the Earth.
        let step = |pair: &[[f64; 2]]| {
            let [east, north] = [0, 1].map(|axis| (pair[1][axis] - pair[0][axis]).to_radians());
            6_371_000.0 * north.hypot(east * pair[0][1].to_radians().cos())
        };
        let length: f64 = points.windows(2).map(step).sum();
        assert!((length_of(&folder, "a.geojson") / length - 1.0).abs() < 0.006, "{map:?}");
        assert_eq!(finishers(&folder, "a.geojson 1 2 fast -d ace")[0]["damage"], 0, "{map:?}");
    }
}

/// A lap as a phone logs it: a point every second, at the speeds of the racing line, with a normal
/// error of 3 m in each coordinate.
fn phone_trace(folder: &Folder, name: &str, seed: u64) -> String {
    folder.output(&format!("tracks show {name} --line -o line.csv"));
    let (track, mut dice) = (track::load(name).unwrap().track, Random::new(seed));
    let mut noise = || 3.0 * (0..12).map(|_| dice.between(-0.5, 0.5)).sum::<f64>();
    let (mut points, mut second) = (String::new(), 0.0);
    for row in std::fs::read_to_string(folder.path("line.csv")).unwrap().lines().skip(1) {
        let cells: Vec<f64> = row.split(',').map(|cell| cell.parse().unwrap()).collect();
        let [.., time, distance, _] = cells[..] else { panic!("{row}") };
        if time >= second {
            let [x, y] = track.pose_at(distance, 0.0).point().map(|it| it + noise());
            let [lon, lat] = [10.0 + x / 71_695.8, 50.0 + y / 111_229.1];
            points += &format!("<trkpt lat=\"{lat:.7}\" lon=\"{lon:.7}\"/>\n");
            second += 1.0;
        }
    }
    format!("<gpx version=\"1.1\"><trk><trkseg>\n{points}</trkseg></trk></gpx>")
}

/// `RACE_SEEDS` sets the number of seeds.
#[test]
fn a_phone_s_trace_gives_the_circuit_s_length_and_lap_time() {
    let (folder, mut missed) = (Folder::new(), Vec::new());
    for seed in 0..std::env::var("RACE_SEEDS").map_or(3, |seeds| seeds.parse().unwrap()) {
        let name = format!("{}:{seed}", ["road", "street", "oval"][seed as usize % 3]);
        folder.write("a.gpx", phone_trace(&folder, &name, seed));
        let width = folder.json(&format!("tracks check {name}"))["width_m"][0].take();
        folder.output(&format!("tracks import a.gpx --width {width} -o a.toml"));
        let [original, traced] = [name.as_str(), "a.toml"].map(|track| {
            let cars = finishers(&folder, &format!("{track} 1 2 fast -d ace --no-noise"));
            [length_of(&folder, track), cars[0]["best_lap_s"].as_f64().unwrap()]
        });
        let [length, time] = [0, 1].map(|figure| 100.0 * (traced[figure] / original[figure] - 1.0));
        println!("{name}: length {length:+.2}%, lap time {time:+.2}%");
        missed.extend((length.abs() > 1.0 || time.abs() > 3.0).then_some(name));
    }
    assert!(missed.is_empty(), "{missed:?}");
}

#[test]
fn a_track_and_its_racing_line_are_written_as_csv_and_never_over_another_table() {
    let folder = Folder::new();
    folder.output("tracks export oval -o centre.csv");
    assert!((length_of(&folder, "centre.csv") - 1001.0).abs() <= 2.0);
    let line = folder.json("tracks show oval --line -o line.csv")["line"].take();
    let text = std::fs::read_to_string(folder.path("line.csv")).unwrap();
    let numbers = |row: &str| row.split(',').map(|cell| cell.parse().unwrap()).collect();
    let rows: Vec<Vec<f64>> = text.lines().skip(1).map(numbers).collect();
    let step =
        |(a, b): (&Vec<f64>, &Vec<f64>)| 2.0 * (b[1] - a[1]).hypot(b[2] - a[2]) / (a[5] + b[5]);
    let time: f64 = rows.iter().zip(rows.iter().cycle().skip(1)).map(step).sum();
    assert!((time / line["lap_time_s"].as_f64().unwrap() - 1.0).abs() < 0.005, "{time}");
    assert!(rows[0][0] == 0.0 && rows.is_sorted_by_key(|row| (row[0], row[6], row[7])));
    assert!(folder.failure("tracks show oval -o a.csv", 2).contains("--line"));
    assert!(folder.failure("tracks export oval -o line.csv", 1).contains("not a centre line"));
    assert!(
        folder.failure("tracks show oval --line -o centre.csv", 1).contains("not a racing line")
    );
}

#[test]
fn the_options_of_a_centre_line_reach_every_command() {
    let folder = Folder::new();
    folder.output("tracks export paddock -o a.csv");
    // Neither the header nor the widths can be read without the options.
    let text = std::fs::read_to_string(folder.path("a.csv")).unwrap();
    folder.write("a.csv", text.replace("x_m,y_m", "u,v"));
    let options = "--columns x,y --width 15";
    assert_eq!(
        folder.json(&format!("tracks check a.csv {options}"))["width_m"],
        json!([15.0, 15.0])
    );
    for command in [
        "a.csv 1 1 fast",
        "compare ace rookie -t a.csv --laps 1 --rounds 8",
        "learn a.csv --laps 1 -o a.line",
    ] {
        assert!(folder.failure(command, 1).contains("--columns"), "{command}");
        folder.output(&format!("{command} {options}"));
    }
    let season = "entries = ['ace']\ntracks = ['a.csv']\nlaps = 1\ncolumns = 'x,y'\n";
    folder.write("s.toml", format!("{season}width = 900"));
    assert!(folder.failure("season s.toml", 1).contains("the width must be"));
    folder.write("s.toml", format!("{season}width = 15"));
    folder.output("season s.toml");
}

#[test]
#[ignore = "needs TORCS"]
fn ace_and_sharpy_finish_on_torcs_s_tracks() {
    let kinds = files_in(Path::new("/usr/share/games/torcs/tracks"));
    let folders: Vec<_> = kinds.flat_map(|kind| files_in(&kind)).collect();
    assert!(folders.len() >= 38);
    folders.iter().for_each(|folder| ace_and_sharpy_finish_on(folder));
}
