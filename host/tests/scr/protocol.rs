//! Races with clients that behave, in a stock car on a stock track.

use crate::common::{Folder, car};
use crate::conversation::*;
use std::process::Command;

pub const ALONE: &str = "oval 1 1 fast --car gt -d scr:port=0";

#[test]
fn a_client_laps_among_other_drivers_and_the_race_repeats_and_replays() {
    let folder = Folder::new();
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/../drivers/examples/pedals.c");
    folder.compile(source.as_ref(), "drivers/pedals", &[]);
    let race = || {
        let arguments = "oval 3 1 fast --car gt -d scr:port=0,sharpy,pedals --record a.race";
        let mut server = Server::start(&folder, arguments);
        (server.client().drive(), server.result())
    };
    let (states, result) = race();
    let (last, own) = (states.last().unwrap(), car(&result, 1));
    assert_eq!((&own["driver"], &own["status"]), (&"scr".into(), &"finished".into()));
    assert!((last.get("lastLapTime") - own["lap_times_s"][0].as_f64().unwrap()).abs() < 1e-3);
    assert_eq!(last.get("racePos"), own["position"]);
    assert_eq!(result["options"]["rules"], "torcs");
    assert!(states.iter().filter(|state| state.get("lastLapTime") > 0.0).count() >= 28);

    let (states_again, result_again) = race();
    assert!(states_again == states);
    assert_eq!(result_again["hash"], result["hash"]);
    assert_eq!(folder.json("replay a.race fast")["hash"], result["hash"]);
}

#[test]
fn every_model_and_rulebook_is_served() {
    let folder = Folder::new();
    for (options, first_time) in [("--model single-track", -0.982), ("--rules rars", 0.0)] {
        let mut server = Server::start(&folder, &format!("{ALONE} {options}"));
        assert_eq!(server.client().drive()[0].get("curLapTime"), first_time);
        assert_eq!(server.result()["cars"][0]["laps"], 1, "{options}");
    }
}

#[test]
fn a_state_has_the_fields_of_scr_in_their_order_and_the_clock_skips_the_start() {
    let folder = Folder::new();
    let mut server = Server::start(&folder, ALONE);
    let client = server.client();
    let first = State::of(&client.receive());
    let fields = first.0.iter().map(|(name, values)| format!("{name}:{}", values.len()));
    assert_eq!(
        fields.collect::<Vec<_>>().join(" "),
        "angle:1 curLapTime:1 damage:1 distFromStart:1 distRaced:1 fuel:1 gear:1 lastLapTime:1 \
         opponents:36 racePos:1 rpm:1 speedX:1 speedY:1 speedZ:1 track:19 trackPos:1 \
         wheelSpinVel:4 z:1 focus:5"
    );
    let clock_and_gear = |state: State| (state.get("curLapTime"), state.get("gear"));
    assert_eq!(clock_and_gear(client.hold("(accel 1)", 48)), (-0.022, 0.0));
    assert_eq!(clock_and_gear(client.hold("(accel 1)", 1)), (0.018, 0.0));
    assert_eq!(clock_and_gear(client.hold("(accel 1)", 1)), (0.038, 1.0));
}

#[test]
fn a_restart_from_a_new_socket_begins_the_same_race_again() {
    let folder = Folder::new();
    let mut server = Server::start(&folder, &format!("{ALONE} --record a.race"));
    let port = server.port();
    let mut client = Client::identified(port);
    let first = client.receive();
    for _ in 0..3 {
        client.hold("(accel 1.000)(gear 1.000)(meta 0.000)", 70);
        // As gym_torcs does: it asks twice, reads no answer, and closes its socket.
        client.send("(meta 1.000)");
        client.send("(meta 1.000)");
        client = Client::new(port);
        assert_eq!(
            client
                .ask("SCR(init -90 -80 -70 -60 -50 -40 -30 -20 -10 0 10 20 30 40 50 60 70 80 90)"),
            IDENTIFIED
        );
        assert_eq!(client.receive(), first);
    }
    // As the C++ client does.
    assert_eq!(client.ask("(meta 1)\0"), RESTART);
    assert_eq!(client.ask("SCR"), IDENTIFIED);
    client.drive();
    let result = server.result();
    assert_eq!(folder.json("replay a.race fast")["hash"], result["hash"]);
    assert_eq!(server.messages.matches("has asked for a restart").count(), 4);
    assert!(!server.messages.contains("ignored"), "{}", server.messages);
}

#[test]
fn a_race_that_ends_in_a_restart_replaces_the_files_of_the_one_before() {
    let folder = Folder::new();
    let mut server = Server::start(&folder, &format!("{ALONE} --record a.race --telemetry a.csv"));
    let mut port = server.port();
    for ticks in [20, 7] {
        let client = Client::identified(port);
        client.receive();
        client.hold("(accel 1)", ticks);
        assert_eq!(client.ask("(meta 1)"), RESTART);
        port = server.port();
    }
    assert!(!server.messages.contains("warning"), "{}", server.messages);
    assert!(folder.failure("replay a.race fast", 0).contains("plays up to tick 7"));
    assert_eq!(std::fs::read_to_string(folder.path("a.csv")).unwrap().lines().count(), 1 + 7);
}

#[test]
fn ten_clients_identify_in_any_order_and_a_restart_shuts_the_others_down() {
    let folder = Folder::new();
    let drivers = ["scr:port=0"; 10].join(",");
    let mut server = Server::start(&folder, &format!("oval fast --car gt -d {drivers}"));
    let ports: Vec<_> = (0..10).map(|_| server.port()).collect();
    for _ in 0..2 {
        let clients: Vec<_> = ports.iter().rev().map(|&port| Client::identified(port)).collect();
        for (client, position) in clients.iter().rev().zip(1..) {
            let state = State::of(&client.receive());
            assert_eq!(state.get("racePos"), f64::from(position));
            assert!(state.all("opponents").iter().any(|&distance| distance < 20.0));
        }
        assert_eq!(clients[3].ask("(meta 1)"), RESTART);
        assert!((0..10).filter(|&it| it != 3).all(|it| clients[it].receive() == SHUTDOWN));
    }
}

#[test]
fn a_retired_car_gets_no_more_states_and_still_shows_to_the_others() {
    let folder = Folder::new();
    let arguments = "oval fast --car gt --fuel 0.002 -d scr:port=0,scr:port=0";
    let mut server = Server::start(&folder, arguments);
    let (thirsty, idle) = (server.client(), server.client());
    let mut fuel = f64::MAX;
    // A car at rest is lifted off in the tick that shows it dry.
    while fuel > 0.0 {
        fuel = State::of(&thirsty.receive()).get("fuel");
        thirsty.send("(gear 0)(accel 1)(brake 1)");
        idle.receive();
        idle.send("(gear 0)(brake 1)");
    }
    idle.receive();
    let state = idle.hold("(gear 0)(brake 1)", 5);
    assert!(state.all("opponents").iter().any(|&distance| distance < 50.0));
    assert_eq!(idle.ask("(meta 1)"), RESTART);
    assert_eq!(thirsty.receive(), SHUTDOWN);
}

#[test]
fn noise_follows_the_seed() {
    let folder = Folder::new();
    let first = |options: &str| {
        let mut server = Server::start(&folder, &format!("{ALONE} {options}"));
        State::of(&server.client().receive())
    };
    let (exact, noisy) = (first(""), first("--noisy-sensors"));
    assert_eq!(first("--noisy-sensors"), noisy);
    assert_ne!(first("--noisy-sensors --seed 1"), noisy);
    for (name, values) in &exact.0 {
        assert_eq!(values != noisy.all(name), name == "track" || name == "opponents", "{name}");
    }
}

#[test]
fn a_setup_reaches_the_clients_car() {
    let folder = Folder::new();
    folder.write("short.toml", "format = 1\ngearbox.final_drive = 4.2");
    let speed = |options: &str| {
        let mut server = Server::start(&folder, &format!("{ALONE} {options}"));
        let client = server.client();
        client.receive();
        client.hold("(accel 0.3)", 200).get("speedX")
    };
    assert!(speed("--setup scr=short.toml") > speed(""));
}

#[test]
#[ignore = "needs Python"]
fn the_example_client_drives_a_lap() {
    let folder = Folder::new();
    let mut server = Server::start(&folder, "track 1 1 fast --car gt -d scr:port=0");
    let example = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/scr_client.py");
    let output = Command::new("python3").arg(example).arg(server.port().to_string()).output();
    let own = &server.result()["cars"][0];
    let told = format!("A lap in {:.3} s", own["lap_times_s"][0].as_f64().unwrap());
    assert_eq!(String::from_utf8(output.unwrap().stdout).unwrap().trim(), told);
    assert_eq!((&own["off_road_ticks"], &own["damage"]), (&0.into(), &0.into()));
}
