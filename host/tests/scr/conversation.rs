//! A server in a process of its own, and clients that talk to it.

use crate::common::Folder;
use serde_json::Value;
use std::io::{BufRead, BufReader, Read};
use std::net::UdpSocket;
use std::process::{Child, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

/// Only a test that has failed waits this long.
const PATIENCE: Duration = Duration::from_secs(120);

pub const IDENTIFIED: &str = "***identified***\0";
pub const RESTART: &str = "***restart***\0";
pub const SHUTDOWN: &str = "***shutdown***\0";

pub struct Server {
    pub process: Child,
    lines: Receiver<String>,
    /// What it has printed on standard error so far.
    pub messages: String,
}

impl Server {
    /// `race ARGUMENTS --json`. Clients should be given as `scr:port=0`.
    pub fn start(folder: &Folder, arguments: &str) -> Server {
        let mut command = folder.command(&format!("{arguments} --json"));
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut process = command.spawn().unwrap();
        let (stderr, (sender, lines)) = (BufReader::new(process.stderr.take().unwrap()), channel());
        std::thread::spawn(move || {
            stderr.lines().map(Result::unwrap).try_for_each(|it| sender.send(it))
        });
        Server { process, lines, messages: String::new() }
    }

    /// Reads messages up to the next that has these words, and returns what follows them there.
    #[track_caller]
    pub fn says(&mut self, words: &str) -> String {
        while let Ok(line) = self.lines.recv_timeout(PATIENCE) {
            self.messages += &format!("{line}\n");
            if let Some((_, rest)) = line.split_once(words) {
                return rest.into();
            }
        }
        panic!("no `{words}` in:\n{}", self.messages)
    }

    /// The next port that it says it is waiting on.
    #[track_caller]
    pub fn port(&mut self) -> u16 {
        self.says("Waiting for an SCR client on port ").split(' ').next().unwrap().parse().unwrap()
    }

    /// A client on that port, which has identified itself.
    #[track_caller]
    pub fn client(&mut self) -> Client {
        Client::identified(self.port())
    }

    /// The result, once it has ended well.
    #[track_caller]
    pub fn result(&mut self) -> Value {
        while let Ok(line) = self.lines.recv_timeout(PATIENCE) {
            self.messages += &format!("{line}\n");
        }
        let mut json = String::new();
        self.process.stdout.take().unwrap().read_to_string(&mut json).unwrap();
        assert!(self.process.wait().unwrap().success(), "{}", self.messages);
        serde_json::from_str(&json).unwrap()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill().and_then(|()| self.process.wait()).unwrap();
    }
}

pub struct Client(UdpSocket);

impl Client {
    pub fn new(port: u16) -> Client {
        let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
        socket.connect(("127.0.0.1", port)).unwrap();
        socket.set_read_timeout(Some(PATIENCE)).unwrap();
        Client(socket)
    }

    #[track_caller]
    pub fn identified(port: u16) -> Client {
        let client = Client::new(port);
        assert_eq!(client.ask("SCR"), IDENTIFIED);
        client
    }

    pub fn send(&self, datagram: impl AsRef<[u8]>) {
        self.0.send(datagram.as_ref()).unwrap();
    }

    /// The next datagram, which must fit into the buffer of the C++ client.
    #[track_caller]
    pub fn receive(&self) -> String {
        let mut buffer = [0; 2000];
        let length = self.0.recv(&mut buffer).unwrap();
        assert!(length < 1000);
        String::from_utf8(buffer[..length].into()).unwrap()
    }

    #[track_caller]
    pub fn ask(&self, datagram: impl AsRef<[u8]>) -> String {
        self.send(datagram);
        self.receive()
    }

    /// Answers the latest state and more with one action, and returns the state after them.
    #[track_caller]
    pub fn hold(&self, action: &str, ticks: usize) -> State {
        (1..ticks).for_each(|_| drop(self.ask(action)));
        State::of(&self.ask(action))
    }

    /// Drives from the next state until the shutdown, and returns all the states.
    pub fn drive(&self) -> Vec<State> {
        self.drive_by(State::cruise)
    }

    /// The same with another action for each state.
    pub fn drive_by(&self, action: impl Fn(&State) -> String) -> Vec<State> {
        let mut states = Vec::new();
        loop {
            match self.receive().as_str() {
                SHUTDOWN => return states,
                text => states.push(State::of(text)),
            }
            self.send(action(states.last().unwrap()));
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct State(pub Vec<(String, Vec<f64>)>);

impl State {
    /// Reads it as strictly as snakeoil does: one last byte, and no spare space.
    #[track_caller]
    pub fn of(text: &str) -> State {
        let inner = text.strip_prefix('(').and_then(|text| text.strip_suffix(")\0"));
        let groups = inner.unwrap_or_else(|| panic!("{text:?} is no state")).split(")(");
        let field = |group: &str| {
            let (name, values) = group.split_once(' ').unwrap();
            (name.into(), values.split(' ').map(|word| word.parse().unwrap()).collect())
        };
        State(groups.map(field).collect())
    }

    pub fn all(&self, name: &str) -> &[f64] {
        &self.0.iter().find(|(own, _)| own == name).unwrap().1
    }

    pub fn get(&self, name: &str) -> f64 {
        self.all(name)[0]
    }

    /// An action that follows the middle of the road.
    pub fn cruise(&self) -> String {
        let speed = self.get("speedX") / 3.6;
        let steer = 2.5 * self.get("angle") - 20.0 * self.get("trackPos") / (speed.abs() + 10.0);
        let lack = 2.4 * self.all("track")[9].clamp(5.0, 50.0).powf(0.6) - speed;
        let (accel, brake, gear) = ((0.3 * lack).min(0.5), -0.1 * lack, 1 + u8::from(speed > 15.0));
        format!("(accel {accel})(brake {brake})(gear {gear})(steer {steer})")
    }
}
