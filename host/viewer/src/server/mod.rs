//! The server that shows races in a browser as they run.

mod http;
mod routes;
mod studio;

use crate::film::{Camera, Film};
use crate::{HumanInput, page};
use race_formats::file::describe;
use race_sim::{Notes, Race};
use routes::Routes;
use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;
use std::time::{Duration, Instant};
use studio::{State, Studio, Wish};

/// The longest that [`Broadcast::wait_for_tick`] sleeps.
const NAP: Duration = Duration::from_millis(100);
/// A race that has fallen further behind the clock than this does not try to catch up.
const LAG: Duration = Duration::from_millis(100);
/// A person whose page has been silent for this long has left, and their race goes on without them.
const ABSENCE: Duration = Duration::from_secs(10);

/// The browser viewer, served on a free port of 127.0.0.1 until the process ends.
pub struct Viewer {
    address: String,
    studio: Arc<Studio>,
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
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        let mut secret = [0; 16];
        getrandom::fill(&mut secret).map_err(|error| io::Error::other(error.to_string()))?;
        let token = format!("{:032x}", u128::from_le_bytes(secret));
        let address = format!("http://{}/{token}/", listener.local_addr()?);
        let studio = Arc::<Studio>::default();
        let routes = Routes { token, studio: Arc::clone(&studio), page: page::viewer() };
        http::serve(listener, move |request| routes.answer(request))?;
        Ok(Viewer { address, studio })
    }

    /// The address of the page, with the token without which the server answers nobody.
    pub fn address(&self) -> &str {
        &self.address
    }

    /// Starts to show a race that stands on the grid. The race shown before becomes its ghost.
    pub fn show(&self, race: &Race, pace: Pace) -> Broadcast {
        let film = Film::new(race);
        self.studio.announce(|state| {
            state.run += 1;
            state.films.drain(..state.films.len().saturating_sub(1));
            state.films.push_back(film);
            state.pace = pace;
            (state.wish, state.notice) = (Wish::default(), String::new());
        });
        let (studio, camera) = (Arc::clone(&self.studio), Camera::new(race));
        Broadcast { studio, camera, pace, ticked_at: Instant::now() }
    }

    /// Puts a message on the page until the next race.
    pub fn set_notice(&self, notice: &str) {
        self.studio.announce(|state| state.notice = notice.into());
    }

    /// How long ago a page was last heard from, if ever. An open one calls every second or two.
    pub fn time_since_last_request(&self) -> Option<Duration> {
        self.studio.lock().visited_at.map(|at| at.elapsed())
    }
}

/// One race on its way to the pages.
pub struct Broadcast {
    studio: Arc<Studio>,
    camera: Camera,
    pace: Pace,
    /// When the last tick was due.
    ticked_at: Instant,
}

impl Broadcast {
    /// Whether it is time for the race's next tick. If not it has slept a little; ask again.
    pub fn wait_for_tick(&mut self, race: &Race) -> bool {
        let (state, now) = (self.studio.lock(), Instant::now());
        let speed = match self.pace {
            // The first tick puts the grid on the page.
            _ if race.tick() == 0 => f64::INFINITY,
            Pace::Fast => f64::INFINITY,
            Pace::RealTime if race.tick() < state.wish.tick => f64::INFINITY,
            Pace::RealTime => 1.0,
            Pace::Human(_) if has_left(&state) => 1.0,
            Pace::Human(_) => state.wish.pace,
        };
        if speed < 0.01 {
            self.studio.await_wish(state, NAP);
            return false;
        }
        let due = self.ticked_at + Duration::from_secs_f64(race.tick_length() / speed);
        if now < due {
            self.studio.await_wish(state, NAP.min(due - now));
            return false;
        }
        self.ticked_at = if now - due > LAG || speed.is_infinite() { now } else { due };
        true
    }

    /// What the person is doing with the keys or the gamepad.
    pub fn human_input(&self) -> HumanInput {
        let state = self.studio.lock();
        if has_left(&state) { HumanInput::default() } else { state.wish.hands }
    }

    /// Shows a tick: call it when the drivers have replied, before the race steps.
    pub fn tick(&mut self, race: &Race, notes: &Notes) {
        let footage = self.camera.shoot(race, notes);
        self.studio.announce(|state| {
            let film = state.films.back_mut().filter(|film| !film.is_complete());
            if let Some(film) = film
                && let Err(error) = film.add(footage)
            {
                let why = describe(&error);
                film.end(race, Some(format!("The rest of the race cannot be kept: {why}.")));
            }
        });
    }

    /// Shows the race as it ended, with a warning if that was not as it should be.
    pub fn finish(mut self, race: &Race, notes: &Notes, warning: Option<String>) {
        self.tick(race, notes);
        self.studio.announce(|state| {
            if let Some(film) = state.films.back_mut().filter(|film| !film.is_complete()) {
                film.end(race, warning);
            }
        });
    }
}

/// Whether a page took the wheel and has since fallen silent.
fn has_left(state: &State) -> bool {
    state.wish.run != 0 && state.visited_at.is_some_and(|at| at.elapsed() > ABSENCE)
}
