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
    assert_eq!(status(&page, ""), "400");
    for host in ["\r\nHost: other.example", "\r\nHost: 127.0.0.1.other.example"] {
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
        r#""pass" 1 null"#,
        r#""reaction" 1 3"#,
        r#""finished" 1 null"#,
        r#""reaction" 1 5"#,
        r#""finished" 0 null"#,
        r#""reaction" 0 1"#,
    ];
    assert_eq!(told, expected);
}

/// All that the server sends until it closes the connection. The client leaves its side open.
fn exchange(server: &str, requests: &str) -> String {
    let (mut stream, mut replies) = (TcpStream::connect(server).unwrap(), String::new());
    stream.set_read_timeout(Some(std::time::Duration::from_secs(20))).unwrap();
    stream.write_all(requests.as_bytes()).unwrap();
    stream.read_to_string(&mut replies).unwrap();
    replies
}

#[test]
fn head_gives_the_fields_of_get_and_a_last_request_closes_the_connection() {
    let viewer = Viewer::start().unwrap();
    let (host, token) = parts(&viewer);
    for (route, status) in [("", "200"), ("nothing", "404")] {
        for ending in ["1.1\r\nConnection: TE, Close", "1.0"] {
            let [get, head] = ["GET", "HEAD"].map(|method| {
                let request =
                    format!("{method} /{token}/{route} HTTP/{ending}\r\nHost: {host}\r\n\r\n");
                let reply = exchange(host, &request.repeat(2));
                reply
                    .split_inclusive('\n')
                    .filter(|it| !it.starts_with("Date: "))
                    .collect::<String>()
            });
            assert_eq!(&head[9..12], status);
            assert!(head.contains("Connection: close\r\n") && head.ends_with("\r\n\r\n"));
            let length = get.strip_prefix(&head).unwrap().len();
            assert!(length > 0 && head.contains(&format!("Content-Length: {length}\r\n")));
        }
    }
}

#[test]
fn each_request_on_a_connection_gets_one_response() {
    let viewer = Viewer::start().unwrap();
    let (host, token) = parts(&viewer);
    let request = |method, target: &str, rest| {
        format!("{method} {target} HTTP/1.1\r\nHost: {host}\r\n{rest}")
    };
    let wish = format!("/{token}/wish");
    let requests = [
        request(
            "POST",
            &wish,
            "Transfer-Encoding: chunked\r\n\r\n2\r\n{\"\r\n7\r\nrun\":1}\r\n0\r\n\r\n",
        ),
        request("POST", &wish, "Expect: 100-continue\r\nContent-Length: 1\r\n\r\n?"),
        request("GET", &format!("http://{host}{wish}"), "\r\n"),
        request("PUT", &format!("/{token}/"), "\r\n"),
        request("POST", &wish, "Content-Length: 1\r\nContent-Length: 2\r\n\r\n"),
        request("GET", &wish, "\r\n"),
    ];
    let replies = exchange(host, &requests.concat());
    let replies: Vec<_> = replies.split("HTTP/1.1 ").skip(1).collect();
    let statuses: Vec<_> = replies.iter().map(|reply| &reply[..3]).collect();
    assert_eq!(statuses, ["200", "100", "400", "405", "405", "400"]);
    assert!(replies[3].contains("Allow: POST\r\n") && replies[4].contains("Allow: GET, HEAD\r\n"));
}

#[test]
fn the_named_proxy_is_answered_and_other_sites_still_are_not() {
    let viewer = Viewer::start_behind(Some("https://hub.example/proxy/{port}/")).unwrap();
    let path = viewer.address().strip_prefix("https://hub.example").unwrap();
    let ["", "proxy", port, token, ""] = path.split('/').collect::<Vec<_>>()[..] else {
        panic!("{path}")
    };
    let local = format!("127.0.0.1:{port}");
    let status = |path: &str, host: &str, origin: &str| {
        let fields = format!("Host: {host}\r\nOrigin: {origin}\r\nConnection: close");
        exchange(&local, &format!("HEAD {path} HTTP/1.1\r\n{fields}\r\n\r\n"))[9..12].to_string()
    };
    for path in [path, &format!("/{token}/")] {
        for host in [&local, "hub.example"] {
            assert_eq!(status(path, host, "https://hub.example"), "200");
            for origin in ["http://hub.example", "https://hub.example.other.example", "null"] {
                assert_eq!(status(path, host, origin), "403", "{origin}");
            }
        }
        assert_eq!(status(path, "other.example", "https://hub.example"), "403");
    }
    assert_eq!(status(&format!("/proxy/{port}/"), "hub.example", "https://hub.example"), "403");
}
