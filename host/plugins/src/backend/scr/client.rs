//! The conversation with the client of one car.

use super::datagram::{self, Action, Flaw};
use super::port::{Link, ScrPort, is_closed};
use super::sensors::Sensors;
use crate::{Error, Fault};
use race_api::Controls;
use race_sim::{Race, Rulebook};
use std::mem::{Discriminant, discriminant};
use std::net::SocketAddr;
use std::time::{Duration, Instant};

/// Clients compare these exactly, the NUL included.
const IDENTIFIED: &[u8] = b"***identified***\0";
const RESTART: &[u8] = b"***restart***\0";
const SHUTDOWN: &[u8] = b"***shutdown***\0";

/// The longest that one call waits, so that the caller can attend to the user.
const WAIT: Duration = Duration::from_millis(20);
/// How often the server looks whether a silent client has left.
const LOOK_INTERVAL: Duration = Duration::from_millis(250);
/// After this long, the user is told that a client is silent or has not come.
const LONG_SILENCE: Duration = Duration::from_secs(10);
/// The most queued datagrams that are read at once, so that a flood cannot hold the server.
const MAX_QUEUED: usize = 1000;

/// What the user is told only once for each client.
#[derive(PartialEq)]
enum Topic {
    NoGreeting,
    Stranger,
    Late,
    Flaw(Discriminant<Flaw>),
}

pub(super) struct Client {
    car: usize,
    link: Link,
    sensors: Sensors,
    /// Where the client is, from when it identifies itself until it leaves or is dismissed.
    address: Option<SocketAddr>,
    /// The latest action, and whether there has been one.
    action: Action,
    has_acted: bool,
    /// Since when a greeting or an action has been awaited, if one is.
    awaited_since: Option<Instant>,
    silence_is_told: bool,
    /// When the client was last heard from or looked for.
    looked_at: Instant,
    /// Whether its socket was found closed. What it sent before that is still read.
    is_closed: bool,
    missed_ticks: u64,
    told: Vec<Topic>,
    top_gear: i32,
}

impl Client {
    pub fn new(race: &Race, car: usize, port: &ScrPort) -> Client {
        Client {
            car,
            link: Link::new(port),
            sensors: Sensors::new(race, car),
            address: None,
            action: Action::ABSENT,
            has_acted: false,
            awaited_since: Some(Instant::now()),
            silence_is_told: false,
            looked_at: Instant::now(),
            is_closed: false,
            missed_ticks: 0,
            told: Vec::new(),
            top_gear: race.briefing(car).car.gear_count as i32,
        }
    }

    pub fn port(&self) -> u16 {
        self.link.port.number()
    }

    /// What messages call it, at the start of a sentence.
    pub fn name(&self) -> String {
        format!("The SCR client on port {}", self.port())
    }

    pub fn is_identified(&self) -> bool {
        self.address.is_some()
    }

    pub fn is_awaited(&self) -> bool {
        self.awaited_since.is_some()
    }

    pub fn wants_restart(&self) -> bool {
        self.action.restart
    }

    /// Waits a little for a client to identify itself. One that has, and leaves before the start,
    /// frees the car for another.
    pub fn await_greeting(&mut self, messages: &mut Vec<String>) -> Result<(), Error> {
        if self.is_identified() {
            self.look_whether_closed();
            if std::mem::take(&mut self.is_closed) {
                self.address = None;
                self.discard_queue()?;
                messages.push(format!("{} has left before the start.", self.name()));
                messages.push(self.link.port.invitation());
            }
            return Ok(());
        }
        match self.link.receive(WAIT)? {
            Some((datagram, sender)) if datagram::is_greeting(datagram) => {
                let (angles, flaw) = datagram::read_angles(datagram);
                self.sensors.aim(angles);
                self.tell_flaw(flaw, messages);
                (self.address, self.awaited_since) = (Some(sender), None);
                self.discard_queue()?;
                self.link.send(IDENTIFIED, sender)?;
            }
            // Actions are left over from before a restart, and are no fault.
            Some((datagram, sender)) => {
                if let (_, Some(Flaw::NoAction(text))) = Action::read(datagram) {
                    let port = self.port();
                    self.tell(Topic::NoGreeting, messages, |_| {
                        format!(
                            "{sender} sent `{text}` to port {port}, which is ignored: \
                             a client starts with `SCR(init …)`."
                        )
                    });
                }
            }
            None => messages.extend(self.silence_is_news().then(|| self.advice_on_absence())),
        }
        Ok(())
    }

    fn advice_on_absence(&self) -> String {
        let address = self.link.port.options.address;
        let reach = match address.ip().is_loopback() {
            true => "; for one on another machine or in a container, give -d scr:listen=0.0.0.0",
            false => ", and no firewall may be in its way",
        };
        let port = address.port();
        format!("No client yet. It must send `SCR(init …)` by UDP to port {port}{reach}.")
    }

    fn discard_queue(&mut self) -> Result<(), Error> {
        for _ in 0..MAX_QUEUED {
            if self.link.receive(Duration::ZERO)?.is_none() {
                break;
            }
        }
        Ok(())
    }

    /// Sends this tick's state, if the client is due one.
    pub fn send_state(&mut self, race: &Race, messages: &mut Vec<String>) -> Result<(), Error> {
        // TORCS calls no driver at the very start.
        let is_start = race.spec().rules.rulebook == Rulebook::Torcs && race.time() == 0.0;
        let is_due = race.is_driven(self.car) && !is_start;
        let Some(address) = self.address.filter(|_| is_due) else { return Ok(()) };
        // Late actions are used up now, so that the client does not stay behind for good.
        let most_late_actions = if self.missed_ticks > 0 { MAX_QUEUED } else { 0 };
        for _ in 0..most_late_actions {
            if self.wants_restart() || !self.receive(Duration::ZERO, messages)? {
                break;
            }
        }
        if !self.wants_restart() {
            self.link.send(self.sensors.state(race, self.action.focus), address)?;
            (self.awaited_since, self.silence_is_told) = (Some(Instant::now()), false);
        }
        Ok(())
    }

    /// Waits a little for the answer to this tick's state, if that is still due.
    pub fn await_action(&mut self, messages: &mut Vec<String>) -> Result<(), Error> {
        let Some(since) = self.awaited_since else { return Ok(()) };
        let timeout = self.link.port.options.timeout;
        let time_left = || timeout.map_or(WAIT, |limit| limit.saturating_sub(since.elapsed()));
        if !self.receive(time_left().min(WAIT), messages)? {
            if self.is_closed {
                (self.address, self.awaited_since) = (None, None);
                return Ok(());
            }
            self.look_whether_closed();
        }
        if self.is_awaited() && time_left().is_zero() {
            (self.awaited_since, self.missed_ticks) = (None, self.missed_ticks + 1);
            self.tell(Topic::Late, messages, |name| {
                format!("{name} did not answer within the timeout; its last action is repeated.")
            });
        } else if self.silence_is_news() {
            let (name, seconds) = (self.name(), LONG_SILENCE.as_secs());
            messages.push(format!("{name} has not answered for {seconds} s; the race waits."));
        }
        Ok(())
    }

    /// Reads one datagram as an action, and returns whether there was one.
    fn receive(&mut self, patience: Duration, messages: &mut Vec<String>) -> Result<bool, Error> {
        let Some((datagram, sender)) = self.link.receive(patience)? else { return Ok(false) };
        if Some(sender) != self.address {
            self.tell(Topic::Stranger, messages, |name| {
                format!("{name} has the car, so datagrams from {sender} are ignored.")
            });
        // A greeting that crossed its answer would put the client one tick behind for good.
        } else if self.has_acted || !datagram::is_greeting(datagram) {
            let (action, flaw) = Action::read(datagram);
            (self.action, self.has_acted, self.awaited_since) = (action, true, None);
            self.looked_at = Instant::now();
            self.tell_flaw(flaw, messages);
        }
        Ok(true)
    }

    fn look_whether_closed(&mut self) {
        if self.looked_at.elapsed() >= LOOK_INTERVAL {
            self.looked_at = Instant::now();
            self.is_closed = self.address.is_some_and(is_closed);
        }
    }

    fn silence_is_news(&mut self) -> bool {
        let is_long = self.awaited_since.is_some_and(|since| since.elapsed() >= LONG_SILENCE);
        is_long && !std::mem::replace(&mut self.silence_is_told, true)
    }

    fn tell(&mut self, topic: Topic, messages: &mut Vec<String>, text: impl Fn(String) -> String) {
        if !self.told.contains(&topic) {
            self.told.push(topic);
            messages.push(text(self.name()));
        }
    }

    fn tell_flaw(&mut self, flaw: Option<Flaw>, messages: &mut Vec<String>) {
        if let Some(flaw) = flaw {
            self.tell(Topic::Flaw(discriminant(&flaw)), messages, |name| format!("{name} {flaw}."));
        }
    }

    /// Gives the car the latest action. A client that has left retires it, unless it has finished.
    pub fn drive(&self, race: &mut Race, faults: &mut Vec<(usize, Fault)>) {
        if !race.is_driven(self.car) {
            return;
        }
        if !self.is_identified() && !race.state(self.car).finished {
            let cause = format!("its client on port {} has left", self.port());
            faults.push((self.car, Fault::crashed(cause)));
        }
        let Action { accel, brake, clutch, steer, gear, .. } = self.action;
        let has_gear = (-1..=self.top_gear).contains(&gear);
        *race.controls_mut(self.car) = Controls {
            throttle: accel,
            brake,
            clutch,
            steer,
            gear: if has_gear { gear } else { race.cockpit(self.car).situation.gear },
            // SCR has no starter, and its clients count on an engine that cannot stall. TORCS's own
            // cars cannot, and on four wheels they ignore both.
            starter: 1,
            auto_clutch: 1,
            ..Controls::NONE
        };
    }

    /// Tells the client that this race is over: by a restart if it asked for one, and else for good.
    pub fn dismiss(&mut self, messages: &mut Vec<String>) {
        let farewell = if self.wants_restart() { RESTART } else { SHUTDOWN };
        let sent = self.address.take().map(|address| self.link.send(farewell, address));
        messages.extend(sent.and_then(Result::err).map(|error| error.to_string()));
        if let missed @ 2.. = std::mem::take(&mut self.missed_ticks) {
            messages.push(format!("{} missed the timeout in {missed} ticks.", self.name()));
        }
    }
}

/// A race that ends in an error must not leave its client waiting.
impl Drop for Client {
    fn drop(&mut self) {
        self.dismiss(&mut Vec::new());
    }
}
