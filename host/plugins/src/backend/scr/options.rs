//! The driver's argument `scr[:port=N][:timeout=S][:listen=ADDRESS]`.

use crate::{Argument, Error};
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::time::Duration;

/// The name of the driver that is an SCR client.
pub const SCR: &str = "scr";
/// As in TORCS.
const MAX_CLIENTS: usize = 10;
const FIRST_PORT: u16 = 3001;

/// How the server treats the client of one car.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ScrOptions {
    /// Where it listens. With port 0 the system chooses one.
    pub address: SocketAddr,
    /// How long it waits for an action before it repeats the last; by default for ever.
    pub timeout: Option<Duration>,
}

impl ScrOptions {
    /// The options in the argument of a race's client number `index`, from 0.
    pub fn parse(argument: &Argument, index: usize) -> Result<ScrOptions, Error> {
        if index >= MAX_CLIENTS {
            return Err(Error::Parameter(format!(
                "a race takes {MAX_CLIENTS} SCR clients at most"
            )));
        }
        if argument.driver.contains(':') {
            let cause =
                format!("a setting needs a key and a value, as in `{SCR}:port={FIRST_PORT}`");
            return Err(Error::Parameter(cause));
        }
        let mut address = SocketAddr::from((Ipv4Addr::LOCALHOST, FIRST_PORT + index as u16));
        let mut timeout = None;
        for (key, value) in argument.settings() {
            let wrong = |rule: &str| {
                Error::Parameter(format!("`{key}` of `{SCR}` must be {rule}, not `{value}`"))
            };
            let text = value.trim();
            match key.as_str() {
                "port" => {
                    address.set_port(text.parse().map_err(|_| wrong("a number from 0 to 65535"))?);
                }
                "timeout" => {
                    let seconds = text.parse().ok().filter(|it| (1e-4..=1e6).contains(it));
                    let seconds =
                        seconds.ok_or_else(|| wrong("from 0.0001 to 1,000,000 seconds"))?;
                    timeout = Some(Duration::from_secs_f64(seconds));
                }
                "listen" => address.set_ip(ip_address(text).ok_or_else(|| {
                    wrong("an address of this machine without a port, or 0.0.0.0 for all of them")
                })?),
                _ => {
                    return Err(Error::Parameter(format!(
                        "`{SCR}` has no parameter `{key}`; it takes port, timeout, listen"
                    )));
                }
            }
        }
        Ok(ScrOptions { address, timeout })
    }

    /// Whether an argument asks for an SCR client, even if its settings are wrong.
    pub fn is_asked_for(argument: &Argument) -> bool {
        argument.driver.split(':').next().is_some_and(|name| name.eq_ignore_ascii_case(SCR))
    }
}

fn ip_address(text: &str) -> Option<IpAddr> {
    match text {
        "localhost" => Some(Ipv4Addr::LOCALHOST.into()),
        _ => text.parse().ok(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str, index: usize) -> Result<ScrOptions, Error> {
        ScrOptions::parse(&Argument::parse(text)?, index)
    }

    #[test]
    fn ports_count_from_3001_on_the_loopback_address_and_there_is_no_timeout() {
        let options = parse("scr", 2).unwrap();
        assert_eq!((options.address.to_string(), options.timeout), ("127.0.0.1:3003".into(), None));
        let options = parse("scr:listen=::1:port=9:timeout=0.01", 0).unwrap();
        assert_eq!(options.address.to_string(), "[::1]:9");
        assert_eq!(options.timeout, Some(Duration::from_millis(10)));
    }
}
