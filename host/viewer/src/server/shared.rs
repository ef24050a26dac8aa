//! What the race and the pages share.

use super::Pace;
use crate::HumanInput;
use crate::encoding::EncodedRace;
use serde::Deserialize;
use std::collections::VecDeque;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

#[derive(Default)]
pub(super) struct SharedState {
    state: Mutex<State>,
    changed: Condvar,
    request_arrived: Condvar,
}

#[derive(Default)]
pub(super) struct State {
    /// The number of the latest run, from 1.
    pub run: u32,
    /// That run, and before it the previous one, which is shown as a ghost.
    pub encoded_races: VecDeque<EncodedRace>,
    /// The pace of the latest run.
    pub pace: Pace,
    /// A message from the command to the page.
    pub notice: String,
    pub page_request: PageRequest,
    /// When a page last asked for anything.
    pub visited_at: Option<Instant>,
    /// Whether a page may be waiting for news. It saves a system call in most ticks.
    has_waiters: bool,
}

/// What a page asks of the latest run. Only `input` can change a race, and only with a human in it.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default)]
pub(super) struct PageRequest {
    pub run: u32,
    /// The tick that it wants to show soon, so that the race may run ahead of the clock.
    pub tick: u64,
    /// How fast the person is driving, as a multiple of real time; 0 holds their race.
    pub pace: f64,
    #[serde(rename = "hands")]
    pub input: HumanInput,
}

impl State {
    pub fn note_visit(&mut self) {
        self.visited_at = Some(Instant::now());
    }

    pub fn index_of(&self, run: u32) -> Option<usize> {
        self.encoded_races.len().checked_sub(1 + self.run.checked_sub(run)? as usize)
    }

    pub fn encoded_race(&mut self, run: u32) -> Option<&mut EncodedRace> {
        self.index_of(run).map(|index| &mut self.encoded_races[index])
    }
}

impl SharedState {
    pub fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Changes the state, and wakes the pages that wait for news.
    pub fn update(&self, change: impl FnOnce(&mut State)) {
        let mut state = self.lock();
        change(&mut state);
        if std::mem::take(&mut state.has_waiters) {
            self.changed.notify_all();
        }
    }

    /// The state, as soon as `is_news` holds for it, or after `limit`.
    pub fn wait_for_news(
        &self,
        limit: Duration,
        is_news: impl Fn(&State) -> bool,
    ) -> MutexGuard<'_, State> {
        let waited = self.changed.wait_timeout_while(self.lock(), limit, |state| {
            state.has_waiters = true;
            !is_news(state)
        });
        waited.unwrap_or_else(PoisonError::into_inner).0
    }

    /// Stores a request, unless it is for an earlier run.
    pub fn set_page_request(&self, page_request: PageRequest) {
        let mut state = self.lock();
        if page_request.run == state.run {
            state.page_request = page_request;
            self.request_arrived.notify_all();
        }
    }

    /// Sleeps until a page sends a request, or for `limit`.
    pub fn wait_for_page_request(&self, state: MutexGuard<'_, State>, limit: Duration) {
        drop(self.request_arrived.wait_timeout(state, limit));
    }
}
