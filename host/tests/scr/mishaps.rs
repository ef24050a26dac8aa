//! Clients that send nonsense, are late, leave or never come, and commands that are wrong.

use crate::common::Folder;
use crate::conversation::*;
use crate::protocol::ALONE;
use std::net::UdpSocket;

#[test]
fn nonsense_is_named_once_and_the_race_goes_on() {
    let folder = Folder::new();
    let mut server = Server::start(&folder, ALONE);
    let client = Client::new(server.port());
    client.send("hello\x1b[2J");
    assert_eq!(client.ask("SCR(init 0 1 2)"), IDENTIFIED);
    client.receive();
    client.hold("(steer 0,5)", 3);
    client.hold("", 3);
    State::of(&client.ask([0xff; 5000]));
    drop(client);
    server.result();
    for words in ["sent `hello", "gave 3 angles", "`(steer 0,5)`", "no field of an action"] {
        assert_eq!(server.messages.matches(words).count(), 1, "{words}: {}", server.messages);
    }
    assert!(!server.messages.contains('\x1b'));
}

#[test]
fn neither_another_address_nor_a_repeated_greeting_drives_the_car() {
    let folder = Folder::new();
    let mut server = Server::start(&folder, ALONE);
    let port = server.port();
    let (client, stranger) = (Client::identified(port), Client::new(port));
    client.receive();
    client.send("SCR");
    stranger.send("SCR");
    stranger.send("(meta 1)");
    assert_eq!(client.hold("(accel 1)", 1).get("curLapTime"), -0.962);
    server.says("are ignored");
    assert_eq!(client.ask("(meta 1)"), RESTART);
}

#[test]
fn a_client_that_leaves_retires_its_car_and_the_replay_agrees() {
    let folder = Folder::new();
    let mut server = Server::start(&folder, &format!("{ALONE} --record a.race"));
    let client = server.client();
    client.receive();
    client.hold("(accel 1)", 60);
    drop(client);
    let result = server.result();
    assert_eq!(result["cars"][0]["reason"], "crashed");
    assert!(result["cars"][0]["detail"].as_str().unwrap().ends_with("has left"));
    assert_eq!(folder.json("replay a.race fast")["hash"], result["hash"]);
}

#[test]
fn a_client_that_leaves_after_the_flag_has_still_finished() {
    let folder = Folder::new();
    let mut server = Server::start(&folder, ALONE);
    let client = server.client();
    let mut state = State::of(&client.receive());
    while state.get("lastLapTime") == 0.0 {
        state = State::of(&client.ask(state.cruise()));
    }
    drop(client);
    assert_eq!(server.result()["cars"][0]["status"], "finished");
}

#[test]
fn a_client_that_leaves_before_the_start_frees_its_car() {
    let folder = Folder::new();
    let mut server = Server::start(&folder, "oval fast --car gt -d scr:port=0,scr:port=0");
    let ports = [server.port(), server.port()];
    drop(Client::identified(ports[0]));
    server.says("has left before the start");
    let clients = ports.map(Client::identified);
    assert_eq!(State::of(&clients[0].receive()).get("racePos"), 1.0);
}

#[test]
fn with_a_timeout_the_last_action_is_repeated() {
    let folder = Folder::new();
    let mut server = Server::start(&folder, &format!("{ALONE}:timeout=0.01"));
    let client = server.client();
    let times = [(); 3].map(|()| State::of(&client.receive()).get("curLapTime"));
    assert_eq!(times, [-0.982, -0.962, -0.942]);
    server.says("did not answer within the timeout");
    client.send("(accel 1)");
    assert!((0..2000).any(|_| State::of(&client.receive()).get("speedX") > 10.0));
}

#[test]
#[cfg(unix)]
fn ctrl_c_ends_the_wait_for_a_client_or_for_its_action() {
    let folder = Folder::new();
    let interrupt = |server: &Server| {
        let id = server.process.id().to_string();
        assert!(std::process::Command::new("kill").args(["-INT", &id]).status().unwrap().success());
    };
    let mut server = Server::start(&folder, &format!("{ALONE} --record a.race"));
    let port = server.port();
    interrupt(&server);
    server.says(&format!("No SCR client came to port {port}"));
    assert!(!folder.path("a.race").exists());

    let mut server = Server::start(&folder, &format!("{ALONE} --record a.race"));
    let client = server.client();
    client.receive();
    client.hold("(accel 1)", 5);
    interrupt(&server);
    assert_eq!(client.receive(), SHUTDOWN);
    server.says("stopped before its end");
    assert!(folder.failure("replay a.race fast", 0).contains("plays up to tick 5"));
}

#[test]
fn a_port_in_use_is_named_with_the_remedy() {
    let taken = UdpSocket::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port();
    let message = Folder::new().failure(&format!("oval --car gt -d scr:port={port}"), 1);
    assert!(message.contains(&format!("port {port} of 127.0.0.1: it is in use")), "{message}");
    assert!(message.contains("scr:port=N"), "{message}");
}

#[test]
fn wrong_usage_is_explained() {
    let (folder, eleven) = (Folder::new(), ["scr:port=0"; 11].join(","));
    for (arguments, words) in [
        ("-d scr:port=70000", "from 0 to 65535"),
        ("-d scr:timeout=0", "seconds, not `0`"),
        ("-d scr:listen=127.0.0.1:3001", "without a port"),
        ("-d scr:prot=1", "it takes port, timeout, listen"),
        ("-d scr:3001", "scr:port=3001"),
        ("-d scr:port=0 --car cinder", "needs a car with an engine"),
        (&format!("-d {eleven}"), "10 SCR clients at most"),
        ("--rules torcs", "--rules needs a car with an engine"),
        ("--model four-wheel", "--model needs a car with an engine"),
        ("--car gt --no-damage", "--no-damage needs the rules `torcs`"),
        ("--car gt --skill pro", "--skill needs the model `four-wheel`"),
    ] {
        let message = folder.failure(&format!("oval fast {arguments}"), 2);
        assert!(message.contains(words), "{arguments}: {message}");
    }
    assert!(folder.failure("compare scr rookie", 1).contains("only in a single race"));
    folder.write("season.toml", "entries = ['rookie']\ntracks = ['oval']\nrules = 'scr'");
    assert!(folder.failure("season", 1).contains("season.toml:3: `rules` must be `rars` or"));
}
