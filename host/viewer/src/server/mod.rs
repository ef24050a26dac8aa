//! The server that shows races in a browser as they run.

mod http;
mod proxy;
mod request;
mod routes;
mod shared;

use crate::encoding::{EncodedRace, FrameEncoder};
use crate::{HumanInput, page};
use proxy::Proxy;
use race_formats::file::describe;
use race_sim::{Notes, Race};
use routes::Routes;
use shared::{PageRequest, SharedState, State};
use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;
use std::time::{Duration, Instant};

/// The longest that [`Broadcast::wait_for_tick`] sleeps.
const MAX_SLEEP: Duration = Duration::from_millis(100);
/// A race that has fallen further behind the clock than this does not try to catch up.
const MAX_LAG: Duration = Duration::from_millis(100);
/// If a person's page makes no request for this long, their race goes on without them.
const PAGE_TIMEOUT: Duration = Duration::from_secs(10);

/// The browser viewer, served on a free port of 127.0.0.1 until the process ends.
pub struct Viewer {
    address: String,
    shared: Arc<SharedState>,
}

/// How fast a race that is shown may run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Pace {
    /// As fast as it goes.
    #[default]
    Fast,
    /// In real time, and faster when a page plays faster. A page that pauses does not hold it.
    RealTime,
    /// As the page plays on which a person drives this car. It waits for them to start.
    Human(usize),
}

impl Viewer {
    /// Starts the server.
    pub fn start() -> io::Result<Viewer> {
        Viewer::start_behind(None)
    }

    /// Starts the server, and also answers through the reverse proxy at this URL, in which `{port}`
    /// stands for the server's port. It still listens only on 127.0.0.1.
    pub fn start_behind(proxy: Option<&str>) -> io::Result<Viewer> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        let mut secret = [0; 16];
        getrandom::fill(&mut secret).map_err(|error| io::Error::other(error.to_string()))?;
        let token = format!("{:032x}", u128::from_le_bytes(secret));
        let local = listener.local_addr()?;
        let proxy = proxy.map(|url| Proxy::parse(url, local.port())).transpose();
        let proxy = proxy.map_err(|cause| io::Error::new(io::ErrorKind::InvalidInput, cause))?;
        let address = match &proxy {
            Some(Proxy { origin, prefix, .. }) => format!("{origin}{prefix}/{token}/"),
            None => format!("http://{local}/{token}/"),
        };
        let shared = Arc::<SharedState>::default();
        let routes = Routes { token, proxy, shared: Arc::clone(&shared), page: page::viewer() };
        http::serve(listener, move |request| routes.answer(request))?;
        Ok(Viewer { address, shared })
    }

    /// The address of the page, with the token without which the server answers nobody.
    pub fn address(&self) -> &str {
        &self.address
    }

    /// Starts to show a race that stands on the grid. The race shown before stays, as a ghost to
    /// compare with.
    pub fn show(&self, race: &Race, pace: Pace) -> Broadcast {
        let encoded_race = EncodedRace::new(race);
        self.shared.update(|state| {
            state.run += 1;
            state.encoded_races.drain(..state.encoded_races.len().saturating_sub(1));
            state.encoded_races.push_back(encoded_race);
            state.pace = pace;
            (state.page_request, state.notice) = (PageRequest::default(), String::new());
        });
        let (shared, encoder) = (Arc::clone(&self.shared), FrameEncoder::new(race));
        Broadcast { shared, encoder, pace, ticked_at: Instant::now() }
    }

    /// Puts a message on the page until the next race. An empty one removes it.
    pub fn set_notice(&self, notice: &str) {
        self.shared.update(|state| state.notice = notice.into());
    }

    /// How long ago a page was last heard from, if ever. An open one calls every second or two.
    pub fn time_since_last_request(&self) -> Option<Duration> {
        self.shared.lock().visited_at.map(|at| at.elapsed())
    }
}

/// Sends one race to the pages as it runs.
pub struct Broadcast {
    shared: Arc<SharedState>,
    encoder: FrameEncoder,
    pace: Pace,
    /// When the last tick was due.
    ticked_at: Instant,
}

impl Broadcast {
    /// Whether it is time for the race's next tick. If not it has slept a little; ask again.
    pub fn wait_for_tick(&mut self, race: &Race) -> bool {
        let (state, now) = (self.shared.lock(), Instant::now());
        let speed = match self.pace {
            // The first tick puts the grid on the page.
            _ if race.tick() == 0 => f64::INFINITY,
            Pace::Fast => f64::INFINITY,
            Pace::RealTime if race.tick() < state.page_request.tick => f64::INFINITY,
            Pace::RealTime => 1.0,
            Pace::Human(_) if has_left(&state) => 1.0,
            Pace::Human(_) => state.page_request.pace,
        };
        if speed < 0.01 {
            self.shared.wait_for_page_request(state, MAX_SLEEP);
            return false;
        }
        let due = self.ticked_at + Duration::from_secs_f64(race.tick_length() / speed);
        if now < due {
            self.shared.wait_for_page_request(state, MAX_SLEEP.min(due - now));
            return false;
        }
        self.ticked_at = if now - due > MAX_LAG || speed.is_infinite() { now } else { due };
        true
    }

    /// What the person is doing with the keys or the gamepad.
    pub fn human_input(&self) -> HumanInput {
        let state = self.shared.lock();
        if has_left(&state) { HumanInput::default() } else { state.page_request.input }
    }

    /// Shows a tick: call it when the drivers have replied, before the race steps.
    pub fn tick(&mut self, race: &Race, notes: &Notes) {
        let encoded = self.encoder.encode(race, notes);
        self.shared.update(|state| {
            let encoded_race =
                state.encoded_races.back_mut().filter(|encoded_race| !encoded_race.is_complete());
            if let Some(encoded_race) = encoded_race
                && let Err(error) = encoded_race.add(encoded)
            {
                let why = describe(&error);
                encoded_race
                    .end(race, Some(format!("The rest of the race cannot be kept: {why}.")));
            }
        });
    }

    /// Shows the race as it ended, with a warning if something went wrong.
    pub fn finish(mut self, race: &Race, notes: &Notes, warning: Option<String>) {
        self.tick(race, notes);
        self.shared.update(|state| {
            if let Some(encoded_race) =
                state.encoded_races.back_mut().filter(|encoded_race| !encoded_race.is_complete())
            {
                encoded_race.end(race, warning);
            }
        });
    }
}

/// Whether a person started to drive, but their page has stopped making requests.
fn has_left(state: &State) -> bool {
    state.page_request.run != 0 && state.visited_at.is_some_and(|at| at.elapsed() > PAGE_TIMEOUT)
}
