//! The socket of one car.

use super::ScrOptions;
use crate::Error;
use std::io::{self, ErrorKind};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket};
use std::sync::Arc;
use std::time::Duration;

/// More than any datagram, bytes. Windows fails a receive that would cut one short.
const MAX_DATAGRAM: usize = 1 << 16;

/// An open UDP port for one car's client. It stays open as long as any clone does, so that no
/// datagram is refused between a race and its restart.
#[derive(Clone, Debug)]
pub struct ScrPort {
    socket: Arc<UdpSocket>,
    /// With the port that was really opened.
    pub(super) options: ScrOptions,
}

impl ScrPort {
    /// Starts to listen.
    pub fn open(options: ScrOptions) -> Result<ScrPort, Error> {
        let (ip, port) = (options.address.ip(), options.address.port());
        let opened = UdpSocket::bind(options.address).and_then(|it| Ok((it.local_addr()?, it)));
        let what = format!("the SCR server cannot listen on port {port} of {ip}");
        let (address, socket) = opened.map_err(|error| match error.kind() {
            ErrorKind::AddrInUse => Error::Host(format!(
                "{what}: it is in use, perhaps by another race or by TORCS; \
                 end that, or choose another with -d scr:port=N"
            )),
            ErrorKind::AddrNotAvailable => Error::Host(format!(
                "{what}: that is no address of this machine; `listen=0.0.0.0` means all of them"
            )),
            _ => Error::host(what, &error),
        })?;
        Ok(ScrPort { socket: socket.into(), options: ScrOptions { address, ..options } })
    }

    /// Its number.
    pub fn number(&self) -> u16 {
        self.options.address.port()
    }

    /// The line that tells the user that the server waits here.
    pub(super) fn invitation(&self) -> String {
        let (number, address) = (self.number(), self.options.address);
        format!("Waiting for an SCR client on port {number} (UDP {address}).")
    }
}

/// A port as one race uses it.
pub(super) struct Link {
    pub port: ScrPort,
    buffer: Box<[u8]>,
    /// What the socket was last set to wait.
    patience: Option<Duration>,
}

impl Link {
    pub fn new(port: &ScrPort) -> Link {
        Link { port: port.clone(), buffer: vec![0; MAX_DATAGRAM].into(), patience: None }
    }

    pub fn send(&self, datagram: &[u8], to: SocketAddr) -> Result<(), Error> {
        match self.port.socket.send_to(datagram, to) {
            Err(error) if !is_about_earlier_datagram(&error) => Err(self.failure(&error)),
            _ => Ok(()),
        }
    }

    /// The next datagram and its sender, unless none comes within `patience`, which may be zero.
    pub fn receive(&mut self, patience: Duration) -> Result<Option<(&[u8], SocketAddr)>, Error> {
        self.set_patience(patience).map_err(|error| self.failure(&error))?;
        loop {
            match self.next_datagram() {
                Ok((length, sender)) => return Ok(Some((&self.buffer[..length], sender))),
                Err(error) if is_about_earlier_datagram(&error) => {}
                Err(error) if is_silence(&error) => return Ok(None),
                Err(error) => return Err(self.failure(&error)),
            }
        }
    }

    fn next_datagram(&mut self) -> io::Result<(usize, SocketAddr)> {
        // On Windows a receive that times out can lose a datagram that arrives just then, and a
        // peek cannot. A peek also leaves a connection reset in place, for the receive to clear.
        if cfg!(windows)
            && let Err(error) = self.port.socket.peek_from(&mut self.buffer)
            && !is_about_earlier_datagram(&error)
        {
            return Err(error);
        }
        self.port.socket.recv_from(&mut self.buffer)
    }

    fn set_patience(&mut self, patience: Duration) -> io::Result<()> {
        if self.patience.replace(patience) != Some(patience) {
            self.port.socket.set_nonblocking(patience.is_zero())?;
            self.port.socket.set_read_timeout(Some(patience).filter(|it| !it.is_zero()))?;
        }
        Ok(())
    }

    fn failure(&self, error: &io::Error) -> Error {
        Error::host(format_args!("the SCR server's port {} has failed", self.port.number()), error)
    }
}

/// Windows reports in this way that a datagram which was sent earlier found nobody. That may have
/// been the client before this one, so it says nothing about this one.
fn is_about_earlier_datagram(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::ConnectionReset | ErrorKind::ConnectionRefused)
}

fn is_silence(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut | ErrorKind::Interrupted)
}

/// Whether a client's socket is known to be closed. UDP does not tell, and a datagram to find out
/// would confuse a client that only stands at a breakpoint. But on this machine its port is then free.
pub(super) fn is_closed(client: SocketAddr) -> bool {
    let any = match client.ip() {
        IpAddr::V4(_) => IpAddr::from(Ipv4Addr::UNSPECIFIED),
        IpAddr::V6(_) => Ipv6Addr::UNSPECIFIED.into(),
    };
    let is_free = |ip| UdpSocket::bind((ip, client.port())).is_ok();
    // Windows lets one socket have a port of one address while another has it for all addresses.
    client.ip().is_loopback() && is_free(client.ip()) && (!cfg!(windows) || is_free(any))
}
