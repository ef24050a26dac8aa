use crate::{drive_slowly, race_of};
use race_sim::{Notes, Race, Reason, Rules};
use race_viewer::{Pace, Viewer};
use serde_json::{Value, json};
use std::io::{Read, Write};
use std::net::{Shutdown, TcpStream};

/// The host with its port, and the token.
fn parts(viewer: &Viewer) -> (&str, &str) {
    viewer.address().trim_start_matches("http://").trim_end_matches('/').split_once('/').unwrap()
}

fn ask(viewer: &Viewer, head: &str, body: &str) -> String {
    let (mut stream, mut reply) = (TcpStream::connect(parts(viewer).0).unwrap(), String::new());
    write!(stream, "{head}\r\nContent-Length: {}\r\n\r\n{body}", body.len()).unwrap();
    stream.shutdown(Shutdown::Write).unwrap();
    stream.read_to_string(&mut reply).unwrap();
    reply
}

fn post(viewer: &Viewer, route: &str, body: Value) -> Value {
    let (host, token) = parts(viewer);
    let head = format!("POST /{token}/{route} HTTP/1.1\r\nHost: {host}");
    serde_json::from_str(ask(viewer, &head, &body.to_string()).split_once("\r\n\r\n").unwrap().1)
        .unwrap()
}

/// The moments that a page is told of a race.
fn moments(mut race: Race, intervene: impl Fn(&mut Race)) -> Vec<Value> {
    let viewer = Viewer::start().unwrap();
    let mut broadcast = viewer.show(&race, Pace::Fast);
    while !race.is_over() {
        drive_slowly(&mut race);
        intervene(&mut race);
        broadcast.tick(&race, &Notes::default());
        race.step();
    }
    broadcast.finish(&race, &Notes::default(), None);
    let bulletin = post(&viewer, "news", json!({ "run": 0, "ticks": 0, "complete": false }));
    bulletin["news"]["moments"].as_array().unwrap().clone()
}

#[test]
fn only_our_own_page_with_the_token_is_answered() {
    let viewer = Viewer::start().unwrap();
    let (host, token) = parts(&viewer);
    assert!(host.starts_with("127.0.0.1:"));
    let status = |path: &str, headers: &str| {
        ask(&viewer, &format!("GET {path} HTTP/1.1{headers}"), "")[9..12].to_string()
    };
    let (page, own) = (format!("/{token}/"), format!("\r\nHost: {host}"));
    assert_eq!(status(&page, &own), "200");
    assert_eq!(status(&page, &format!("{own}\r\nOrigin: http://{host}")), "200");
    for path in ["/", "//", &format!("/{}/", &token[1..]), &format!("/{}/", "0".repeat(32))] {
        assert_eq!(status(path, &own), "403", "{path}");
    }
    for host in ["", "\r\nHost: other.example", "\r\nHost: 127.0.0.1.other.example"] {
        assert_eq!(status(&page, host), "403", "{host}");
    }
    for origin in ["null", "http://other.example", "http://127.0.0.1:1"] {
        assert_eq!(status(&page, &format!("{own}\r\nOrigin: {origin}")), "403", "{origin}");
    }
    assert_eq!(status(&format!("{page}part/9/frames-0/0"), &own), "404");
}

#[test]
fn a_persons_race_waits_for_them_and_gets_their_input() {
    let (viewer, mut race) = (Viewer::start().unwrap(), race_of("oval", "gt", 1, Rules::default()));
    let mut broadcast = viewer.show(&race, Pace::Human(0));
    assert!(broadcast.wait_for_tick(&race));
    race.step();
    assert!(!broadcast.wait_for_tick(&race) && !broadcast.wait_for_tick(&race));
    post(&viewer, "wish", json!({ "run": 1, "pace": 1, "hands": { "steer": -0.5 } }));
    assert!(broadcast.wait_for_tick(&race));
    assert_eq!(broadcast.human_input().steer, -0.5);
}

#[test]
fn a_pass_a_retirement_and_the_flag_are_each_told_once_with_their_gestures() {
    let race = race_of("oval", "cinder", 3, Rules { laps: 1, ..Rules::default() });
    let told = moments(race, |race| {
        race.controls_mut(0).vc = 15.0;
        race.controls_mut(0).alpha += 0.2;
        race.controls_mut(1).gesture = race_api::abi::GESTURE_TAUNT * u32::from(race.tick() == 1);
        race.retire(2, Reason::Crashed, "");
    });
    let brief =
        |moment: &Value| format!("{} {} {}", moment["kind"], moment["car"], moment["gesture"]);
    let told: Vec<_> = told.iter().filter(|moment| moment["kind"] != "lap").map(brief).collect();
    let expected = [
        r#""retired" 2 null"#,
        r#""gesture" 1 3"#,
        r#""overtake" 1 null"#,
        r#""reaction" 1 3"#,
        r#""finished" 1 null"#,
        r#""reaction" 1 5"#,
        r#""finished" 0 null"#,
        r#""reaction" 0 1"#,
    ];
    assert_eq!(told, expected);
}
