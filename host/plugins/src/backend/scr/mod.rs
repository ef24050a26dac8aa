//! The backend for clients of SCR, the protocol of TORCS's Simulated Car Racing patch. Each car has a
//! UDP port. Its client identifies itself there, and then answers each state with an action.

mod client;
pub mod datagram;
mod number;
mod options;
mod port;
mod sensors;

pub use options::{SCR, ScrOptions};
pub use port::ScrPort;

use super::{Backend, Caller, InstanceResult, Shared};
use crate::Error;
use client::Client;
use race_sim::{Model, Race};

/// How the SCR clients of a race stand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Clients {
    /// The tick can run without waiting for any. So it always is in a race that has none.
    Ready,
    /// Some have yet to identify themselves.
    Absent,
    /// Some have yet to answer this tick's state.
    Busy,
    /// One has asked for a restart. Finish this race, and start its grid again.
    Restart,
}

pub(crate) struct Scr {
    clients: Vec<Client>,
    phase: Phase,
}

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Identifying,
    /// This tick's states are still to be sent.
    Sending,
    Receiving,
    Restarting,
}

impl Scr {
    pub fn start(
        race: &Race,
        cars: Vec<(usize, &ScrPort)>,
        shared: &mut Shared,
    ) -> Result<Scr, Error> {
        if race.model() == Model::PointMass {
            let cause = "drives only cars with an engine; choose one with --car".into();
            return Err(Error::Unfit { driver: SCR.into(), cause });
        }
        shared.messages.extend(cars.iter().map(|(_, port)| port.invitation()));
        let clients = cars.into_iter().map(|(car, port)| Client::new(race, car, port)).collect();
        Ok(Scr { clients, phase: Phase::Identifying })
    }

    /// Returns whether every client has identified itself.
    fn identify(&mut self, messages: &mut Vec<String>) -> Result<bool, Error> {
        self.clients.iter_mut().try_for_each(|client| client.await_greeting(messages))?;
        Ok(self.clients.iter().all(Client::is_identified))
    }

    /// If a client has asked for a restart, tells them all.
    fn restarts(&mut self, messages: &mut Vec<String>) -> bool {
        let Some(asking) = self.clients.iter().find(|it| it.wants_restart()) else { return false };
        messages.push(format!("{} has asked for a restart.", asking.name()));
        self.clients.iter_mut().for_each(|client| client.dismiss(messages));
        self.phase = Phase::Restarting;
        true
    }
}

impl Backend for Scr {
    fn await_clients(&mut self, race: &Race, shared: &mut Shared) -> Result<Clients, Error> {
        let messages = &mut shared.messages;
        if self.phase == Phase::Identifying && self.identify(messages)? {
            self.phase = Phase::Sending;
        }
        match self.phase {
            Phase::Restarting => return Ok(Clients::Restart),
            Phase::Identifying => return Ok(Clients::Absent),
            Phase::Sending => {
                self.clients.iter_mut().try_for_each(|client| client.send_state(race, messages))?;
                self.phase = Phase::Receiving;
            }
            Phase::Receiving => {}
        }
        self.clients.iter_mut().try_for_each(|client| client.await_action(messages))?;
        Ok(match self.restarts(messages) {
            true => Clients::Restart,
            false if self.clients.iter().any(Client::is_awaited) => Clients::Busy,
            false => Clients::Ready,
        })
    }

    fn send(&mut self, _: &Race) -> Result<(), Error> {
        Ok(())
    }

    fn collect(&mut self, race: &mut Race, shared: &mut Shared, _: Caller) -> Result<(), Error> {
        loop {
            match self.await_clients(race, shared)? {
                Clients::Ready => break,
                Clients::Absent | Clients::Busy => {}
                Clients::Restart => {
                    let cause = "an SCR client has asked for a restart, which this race cannot do";
                    return Err(Error::Host(cause.into()));
                }
            }
        }
        self.clients.iter_mut().for_each(|client| client.drive(race, &mut shared.faults));
        self.phase = Phase::Sending;
        Ok(())
    }

    fn finish(&mut self, shared: &mut Shared) -> Result<Vec<(usize, InstanceResult)>, Error> {
        for client in &mut self.clients {
            if self.phase == Phase::Identifying && !client.is_identified() {
                shared.messages.push(format!("No SCR client came to port {}.", client.port()));
            }
            client.dismiss(&mut shared.messages);
        }
        Ok(Vec::new())
    }
}
