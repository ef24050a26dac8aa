//! TORCS's tracks and cars by name, and the server against what was recorded from TORCS's.

use crate::common::{Folder, shared};
use crate::conversation::*;
use race_formats::{car, track};
use race_sim::{Entrant, Placing, Race, RaceSpec, Rules};
use serde_json::Value;
use std::collections::HashMap;
use std::process::Command;
use std::sync::Arc;

const GREETING: &str = "SCR(init -90 -75 -60 -45 -30 -20 -15 -10 -5 0 5 10 15 20 30 45 60 75 90)";

#[test]
fn names_are_looked_for_in_torcs_data_after_every_other_place() {
    let folder = Folder::new();
    let track = include_str!("../../formats/src/torcs/tests/paddock.xml");
    folder.write("data/tracks/road/club/club.xml", track);
    folder.write("data/tracks/oval/oval/oval.xml", "broken");
    let car = include_str!("../../formats/src/torcs/tests/runabout.xml");
    folder.write("data/cars/runabout/runabout.xml", car);
    let category = include_str!("../../formats/src/torcs/tests/club-runabouts.xml");
    folder.write("data/categories/club-runabouts.xml", category);
    let run = |arguments: &str, data: &str| {
        let output = folder.command(arguments).env("TORCS_DATA", data).output().unwrap();
        (output.status.success(), String::from_utf8(output.stderr).unwrap())
    };
    for arguments in ["tracks show Club", "tracks show oval", "cars show runabout"] {
        assert!(run(arguments, "data").0, "{arguments}");
    }
    for (command, name) in [("tracks", "club"), ("cars", "runabout")] {
        let listing = folder.command(command).env("TORCS_DATA", "data").output().unwrap().stdout;
        let listing = String::from_utf8(listing).unwrap();
        assert!(listing.split_once("From TORCS:").unwrap().1.contains(name), "{listing}");
    }
    assert!(run("cars show runabuot", "data").1.contains("did you mean `runabout`"));
    assert!(run("tracks show club", "typo").1.contains("TORCS_DATA names typo, which holds no"));
}

/// The lines of one numbered part of the recorded exchanges.
fn recorded(part: usize) -> Vec<String> {
    let text = std::fs::read_to_string(shared("torcs/scr/exchanges.txt")).unwrap();
    let lines = text.lines().skip_while(|line| !line.starts_with(&format!("# {part}. "))).skip(1);
    lines.take_while(|line| !line.is_empty()).map(|line| line.replace("\\0", "\0")).collect()
}

/// A car in TORCS never quite settles on the grid, and pulls away in chaotic noise. So the readings
/// that magnify a small yaw are left out, and once it moves only its progress is compared.
#[track_caller]
fn assert_alike(ours: &str, theirs: &str) {
    if !theirs.starts_with('(') {
        return assert_eq!(ours, theirs);
    }
    let (ours, theirs) = (State::of(ours), State::of(theirs));
    let is_moving = theirs.get("speedX") > 1.0;
    assert_eq!(ours.0.len(), theirs.0.len());
    for ((name, values), (their_name, expected)) in ours.0.iter().zip(&theirs.0) {
        assert_eq!((name, values.len()), (their_name, expected.len()));
        let tolerance = match (name.as_str(), is_moving) {
            ("curLapTime" | "damage" | "gear" | "lastLapTime" | "racePos", _) => 0.0,
            ("speedX", true) => 2.0,
            ("distRaced", true) => 1.0,
            (_, true) => continue,
            // In gear, the engine follows the noise of the wheels.
            ("rpm", _) if theirs.get("gear") != 0.0 => continue,
            ("rpm", _) => 0.02 * expected[0],
            ("wheelSpinVel", _) => 10.0,
            ("speedX" | "speedY" | "speedZ", _) => 0.3,
            ("angle" | "fuel" | "trackPos" | "z", _) => 0.005,
            _ => 0.05,
        };
        let compared = (0..values.len()).filter(|it| name != "track" || !(3..16).contains(it));
        for index in compared {
            let (value, expected) = (values[index], expected[index]);
            assert!((value - expected).abs() <= tolerance, "{name}: {value}, not {expected}");
        }
    }
}

#[test]
#[ignore = "needs ../shared and torcs-data"]
fn two_clients_start_and_restart_as_recorded() {
    let folder = Folder::new();
    let mut server = Server::start(&folder, "g-track-1 fast -d scr:port=0,scr:port=0");
    let ports = [server.port(), server.port()];
    let (mut clients, mut actions) = (ports.map(Client::new), [String::new(), String::new()]);
    for line in recorded(1) {
        let (car, (head, text)) = (usize::from(line.starts_with('B')), line.split_at(3));
        if head.ends_with("> ") {
            clients[car].send(text);
            actions[car] = text.into();
        } else if head.ends_with("< ") && text != "(nothing)" {
            assert_alike(&clients[car].receive(), text);
        } else if let Some((ticks, _)) = line[2..].split_once(" ticks with the same actions") {
            for car in (0..2 * ticks.parse::<usize>().unwrap()).map(|turn| turn % 2) {
                clients[car].receive();
                clients[car].send(&actions[car]);
            }
        }
    }
    clients.iter().for_each(|client| drop(client.receive()));
    // The restart's first line is the state that its client had.
    for line in &recorded(6)[1..] {
        let (client, (head, text)) = (usize::from(line.starts_with('B')), line.split_at(3));
        match head {
            "A> " | "B> " => clients[client].send(text),
            "A< " | "B< " => assert_alike(&clients[client].receive(), text),
            _ if line.contains("new socket") => clients[0] = Client::new(ports[0]),
            _ => {}
        }
    }
}

#[test]
#[ignore = "needs ../shared and torcs-data"]
fn odd_actions_and_the_focus_are_taken_as_recorded() {
    let folder = Folder::new();
    let mut server = Server::start(&folder, "g-track-1 fast --car car1-ow1 -d scr:port=0");
    let client = Client::new(server.port());
    assert_eq!(client.ask(GREETING), IDENTIFIED);
    client.receive();
    let states = (0..250).map(|_| client.hold("(gear 0)(focus 0)", 1));
    let readings = states.filter(|state| state.get("focus") > 0.0);
    let times: Vec<_> = readings.map(|state| state.get("curLapTime").to_string()).collect();
    assert_eq!(times.join(" "), recorded(3)[0]);

    assert_eq!(client.ask("(meta 1)"), RESTART);
    assert_eq!(client.ask(GREETING), IDENTIFIED);
    client.receive();
    client.hold("(gear 0)", 55);
    for pair in recorded(2).chunks(2) {
        let state = client.hold(&pair[0][3..], 10);
        let (gear, rpm) =
            pair[1].trim().strip_prefix("gear ").unwrap().split_once(", rpm ").unwrap();
        assert_eq!(state.get("gear").to_string(), gear, "{}", pair[0]);
        let share = state.get("rpm") / rpm.parse::<f64>().unwrap();
        assert!((share - 1.0).abs() < 0.005, "{}: {share}", pair[0]);
    }
}

#[test]
#[ignore = "needs torcs-data"]
fn states_follow_the_flag_and_then_a_shutdown() {
    let folder = Folder::new();
    let mut server = Server::start(&folder, "e-track-5 1 1 fast -d scr:port=0");
    let states = server.client().drive();
    let after: Vec<_> = states.iter().filter(|state| state.get("lastLapTime") > 0.0).collect();
    // TORCS sent 28, and the last of them 14.9 m past the line, at a `distRaced` of 1661.64.
    assert!(after.len() >= 28 && after[0].get("curLapTime") < 0.022);
    let to_line = after[0].get("distRaced") - after[0].get("distFromStart");
    assert!((to_line - (1661.64 - 14.9042)).abs() < 0.05, "{to_line}");
}

#[test]
#[ignore = "needs torcs-data"]
fn a_car_that_leans_on_the_barrier_retires_unless_damage_has_no_effect() {
    let folder = Folder::new();
    for (option, reason) in [("", "damage".into()), ("--no-damage", Value::Null)] {
        let arguments = format!("michigan 1 1 fast --skill pro -d scr:port=0 {option}");
        let mut server = Server::start(&folder, &arguments);
        let states = server.client().drive_by(|state| {
            let (gear, angle) = (1.0 + state.get("speedX") / 70.0, state.get("angle"));
            format!("(accel 1)(gear {})(steer {})", gear.max(1.0), 2.0 * (angle - 0.15))
        });
        assert!(states.last().unwrap().get("damage") > 10_000.0);
        assert_eq!(server.result()["cars"][0]["reason"], reason);
    }
}

#[test]
#[ignore = "needs torcs-data"]
fn a_tracks_own_grid_overrules_that_of_a_quick_race() {
    let folder = Folder::new();
    let mut server = Server::start(&folder, "corkscrew fast --car car1-ow1 -d scr:port=0");
    let first = State::of(&server.client().receive());
    assert_eq!(first.get("fuel"), 100.0);
    assert!((first.get("distFromStart") - 3598.45).abs() < 0.05);
    assert!((first.get("trackPos") - 0.3334).abs() < 0.005);
}

/// Each row of a recorded lap has a place, a yaw and the range finders there.
#[test]
#[ignore = "needs ../shared and torcs-data"]
fn range_finders_read_what_they_read_in_torcs() {
    let entrant = Entrant { car: car::load("gt").unwrap().car, ..Entrant::named("") };
    let mut errors = Vec::new();
    for lap in
        ["corkscrew-car1-ow1", "dirt-1-car1-trb1", "g-track-1-car1-trb1", "michigan-car1-ow1"]
    {
        let track = Arc::new(track::load(lap.split_once("-car1").unwrap().0).unwrap().track);
        let spec =
            RaceSpec { track, entrants: vec![entrant.clone()], rules: Rules::default(), seed: 0 };
        let mut race = Race::new(spec).unwrap();
        let mut rows =
            csv::Reader::from_path(shared(&format!("torcs/scr/laps/{lap}.csv"))).unwrap();
        for row in rows.deserialize::<HashMap<String, f64>>().map(Result::unwrap) {
            let offset = row["trackPos"] * race.spec().track.segments[0].left.width[0];
            let (distance, angle) = (row["distFromStart"], -row["angle"]);
            race.place(0, Placing { distance, offset, angle, speed: 0.0 });
            for ray in 0..19 {
                let (sin, cos) = f64::from(90 - 10 * ray).to_radians().sin_cos();
                errors.push((race.range(0, [cos, sin], 200.0) - row[&format!("track{ray}")]).abs());
            }
        }
    }
    errors.sort_by(f64::total_cmp);
    let (median, nearly_all) = (errors[errors.len() / 2], errors[errors.len() * 995 / 1000]);
    // The recording is rounded to 0.1 m, which alone gives a median of 0.025 m.
    assert!(median < 0.03 && nearly_all < 0.3, "{median} m and {nearly_all} m");
}

/// `benches/scr.py` without `--part` races all of them.
#[test]
#[ignore = "needs ../shared, torcs-data and Python"]
fn the_reference_clients_lap_as_in_torcs() {
    let mut script = Command::new("python3");
    script.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/../benches/scr.py")).arg("--part");
    let output = script.env("RACE", Folder::new().command("").get_program()).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}
