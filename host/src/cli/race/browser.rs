//! Opening the browser viewer, and keeping it served.

use crate::interrupt::{self, InterruptGuard};
use crate::output;
use anyhow::{Context, Result, bail};
use race_plugins::platform;
use race_viewer::Viewer;
use std::io::{ErrorKind, IsTerminal, stdin};
use std::thread;
use std::time::{Duration, Instant};

/// The variable of the environment that gives the address of a reverse proxy.
const PROXY_VARIABLE: &str = "RACE_VIEWER_URL";
/// With nobody at a terminal, how long after the start a first page may take to open.
const FIRST_PAGE: Duration = Duration::from_secs(30);
/// A page that has been silent for this long is closed, and not just being reloaded.
const CLOSED: Duration = Duration::from_secs(4);

pub struct Browser {
    pub viewer: Viewer,
    opened_at: Instant,
}

impl Browser {
    /// Starts the server, prints its address, and opens that where there is a desktop.
    pub fn open() -> Result<Browser> {
        let proxy = std::env::var_os(PROXY_VARIABLE).filter(|url| !url.is_empty());
        let viewer = match Viewer::start_behind(
            proxy.as_ref().map(|url| url.to_string_lossy()).as_deref(),
        ) {
            Err(error) if error.kind() == ErrorKind::InvalidInput => {
                bail!("{PROXY_VARIABLE}: {error}")
            }
            started => started.context("the viewer cannot be served on 127.0.0.1")?,
        };
        // In one piece, for scripts that read it.
        output::note(format!("The viewer is at {}", viewer.address()));
        if platform::has_desktop() {
            let address = viewer.address().to_owned();
            // The call waits a moment for the launcher. If no browser opens, the user has the address.
            thread::spawn(move || open::that_detached(address));
        }
        Ok(Browser { viewer, opened_at: Instant::now() })
    }

    /// Goes on serving after a race. A script has no Ctrl-C, so for one it ends when no page is open.
    pub fn linger(&self) {
        match stdin().is_terminal() {
            true => self.serve(),
            false => serve_until("it is closed", || match self.viewer.time_since_last_request() {
                Some(idle) => idle > CLOSED,
                None => self.opened_at.elapsed() > FIRST_PAGE,
            }),
        }
    }

    /// Goes on serving until Ctrl-C.
    pub fn serve(&self) {
        serve_until("Ctrl-C", || false)
    }
}

fn serve_until(what: &str, is_done: impl Fn() -> bool) {
    let guard = InterruptGuard::new();
    if !interrupt::is_requested() && !is_done() {
        output::note(format_args!("The viewer is served until {what}."));
    }
    while !interrupt::is_requested() && !is_done() {
        thread::sleep(Duration::from_millis(100));
    }
    guard.take_request();
}
