//! What the server answers, and to whom.

use super::Pace;
use super::http::Response;
use super::proxy::Proxy;
use super::request::Request;
use super::shared::{PageRequest, SharedState};
use crate::encoding::{EncodedRace, News};
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use std::time::Duration;

/// The longest that a request for news is held back while there is none.
const LONG_POLL: Duration = Duration::from_secs(1);

pub(super) struct Routes {
    pub token: String,
    pub proxy: Option<Proxy>,
    pub shared: Arc<SharedState>,
    pub page: String,
}

/// What a page already has.
#[derive(Deserialize)]
struct PageProgress {
    /// 0 if it wants whichever is the latest.
    run: u32,
    ticks: u64,
    moments: Option<usize>,
    /// Whether it has seen the end.
    complete: bool,
}

/// The `Bulletin` of `web/types.js`.
#[derive(Serialize)]
struct NewsResponse<'a> {
    run: u32,
    latest: u32,
    paced: bool,
    human: Option<usize>,
    notice: &'a str,
    news: Option<News<'a>>,
}

impl Routes {
    pub fn answer(&self, request: &Request) -> Response {
        let route = match self.authorise(request) {
            Ok(route) => route,
            Err(why) => return Response::refusal("403 Forbidden", why),
        };
        self.shared.lock().note_visit();
        let words: Vec<&str> = route.split('/').collect();
        let (method, body) = (request.method.as_str(), &request.body);
        let is_get = matches!(method, "GET" | "HEAD");
        let not_found = || Response::refusal("404 Not Found", "There is no such thing here.");
        let malformed = || Response::refusal("400 Bad Request", "The body is not understood.");
        let only = |methods| Response {
            allow: Some(methods),
            ..Response::refusal("405 Method Not Allowed", "This method is not answered here.")
        };
        match words[..] {
            [""] if is_get => Response::ok("text/html; charset=utf-8", self.page.clone().into()),
            ["part", run, name, from] if is_get => {
                self.part(run, name, from).unwrap_or_else(not_found)
            }
            [""] | ["part", _, _, _] => only("GET, HEAD"),
            ["news" | "wish"] if method != "POST" => only("POST"),
            ["news"] => self.news(body).unwrap_or_else(malformed),
            ["wish"] => self.take_page_request(body).unwrap_or_else(malformed),
            _ => not_found(),
        }
    }

    /// The path after the token, if the request is from our own page.
    fn authorise<'a>(&self, request: &'a Request) -> Result<&'a str, &'static str> {
        // Any port will do, so that the viewer works through a tunnel. The host's name is checked
        // because another site could point its own name at this machine.
        let host = request.host.as_deref().unwrap_or_default();
        let (name, port) = host.split_once(':').unwrap_or((host, "80"));
        let is_local = matches!(name, "127.0.0.1" | "localhost") && port.parse::<u16>().is_ok();
        let proxy = self.proxy.as_ref();
        if !is_local && !proxy.is_some_and(|proxy| proxy.is_host(host)) {
            return Err("The viewer answers only as 127.0.0.1, localhost or RACE_VIEWER_URL.");
        }
        let is_own = |origin: &String| {
            is_local && *origin == format!("http://{host}")
                || proxy.is_some_and(|proxy| proxy.origin == *origin)
        };
        if !request.origin.as_ref().is_none_or(is_own) {
            return Err(
                "The viewer answers only its own page. Behind a proxy, set RACE_VIEWER_URL.",
            );
        }
        let after_token = |path: &'a str| {
            let path = path.strip_prefix('/')?;
            let (token, route) = path.split_once('/').unwrap_or((path, ""));
            is_same_secret(token, &self.token).then_some(route)
        };
        // Some proxies remove their prefix, and some pass it on.
        let path = request.path.split('?').next().unwrap_or_default();
        let route = after_token(path).or_else(|| after_token(path.strip_prefix(&proxy?.prefix)?));
        route.ok_or("Open the whole address that `race` printed.")
    }

    fn part(&self, run: &str, name: &str, from: &str) -> Option<Response> {
        let mut state = self.shared.lock();
        let bytes = state.encoded_race(run.parse().ok()?)?.part(name, from.parse().ok()?).ok()?;
        Some(Response::ok("application/octet-stream", bytes))
    }

    fn news(&self, body: &[u8]) -> Option<Response> {
        let known: PageProgress = serde_json::from_slice(body).ok()?;
        let state = self.shared.wait_for_news(LONG_POLL, |state| {
            let grown = |encoded_race: &EncodedRace| {
                encoded_race.ticks() > known.ticks || encoded_race.is_complete() != known.complete
            };
            state.run != known.run || state.encoded_races.back().is_some_and(grown)
        });
        let run = if known.run == 0 { state.run } else { known.run };
        let encoded_race = state.index_of(run).map(|index| &state.encoded_races[index]);
        let news = encoded_race.map(|encoded_race| encoded_race.news(known.moments));
        let human = if let Pace::Human(car) = state.pace { Some(car) } else { None };
        let paced = state.pace != Pace::Fast;
        let response =
            NewsResponse { run, latest: state.run, paced, human, notice: &state.notice, news };
        Some(Response::ok("application/json", serde_json::to_vec(&response).ok()?))
    }

    fn take_page_request(&self, body: &[u8]) -> Option<Response> {
        self.shared.set_page_request(serde_json::from_slice::<PageRequest>(body).ok()?);
        Some(Response::ok("application/json", "{}".into()))
    }
}

/// Compares in a time that does not tell how much of a guess was right.
fn is_same_secret(guess: &str, secret: &str) -> bool {
    let difference = guess.bytes().zip(secret.bytes()).fold(0, |bits, (a, b)| bits | (a ^ b));
    guess.len() == secret.len() && difference == 0
}
