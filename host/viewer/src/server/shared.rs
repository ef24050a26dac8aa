//! What the race and the pages share.

use super::Pace;
use crate::HumanInput;
use crate::film::Film;
use serde::Deserialize;
use std::collections::VecDeque;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

#[derive(Default)]
pub(super) struct Studio {
    state: Mutex<State>,
    news: Condvar,
    wishes: Condvar,
}

#[derive(Default)]
pub(super) struct State {
    /// The number of the latest run, from 1.
    pub run: u32,
    /// The films of that run and of the one before it, which is shown as a ghost.
    pub films: VecDeque<Film>,
    /// That of the latest run.
    pub pace: Pace,
    /// A message from the command to the page.
    pub notice: String,
    pub wish: Wish,
    /// When a page last asked for anything.
    pub visited_at: Option<Instant>,
    /// Whether a page may be waiting for news. It spares a system call in most ticks.
    awaited: bool,
}

/// What a page asks of the latest run. Only `hands` can change a race, and only with a human in it.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default)]
pub(super) struct Wish {
    pub run: u32,
    /// The tick that it wants to show soon, so that the race may run ahead of the clock.
    pub tick: u64,
    /// How fast the person is driving, as a multiple of real time; 0 holds their race.
    pub pace: f64,
    pub hands: HumanInput,
}

impl State {
    pub fn note_visit(&mut self) {
        self.visited_at = Some(Instant::now());
    }

    pub fn index_of(&self, run: u32) -> Option<usize> {
        self.films.len().checked_sub(1 + self.run.checked_sub(run)? as usize)
    }

    pub fn film(&mut self, run: u32) -> Option<&mut Film> {
        self.index_of(run).map(|index| &mut self.films[index])
    }
}

impl Studio {
    pub fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Changes the state, and wakes the pages that wait for news.
    pub fn announce(&self, change: impl FnOnce(&mut State)) {
        let mut state = self.lock();
        change(&mut state);
        if std::mem::take(&mut state.awaited) {
            self.news.notify_all();
        }
    }

    /// The state, as soon as it is news or after `limit`.
    pub fn await_news(
        &self,
        limit: Duration,
        is_news: impl Fn(&State) -> bool,
    ) -> MutexGuard<'_, State> {
        let waited = self.news.wait_timeout_while(self.lock(), limit, |state| {
            state.awaited = true;
            !is_news(state)
        });
        waited.unwrap_or_else(PoisonError::into_inner).0
    }

    pub fn grant(&self, wish: Wish) {
        let mut state = self.lock();
        if wish.run == state.run {
            state.wish = wish;
            self.wishes.notify_all();
        }
    }

    /// Sleeps until a page makes a wish, or for `limit`.
    pub fn await_wish(&self, state: MutexGuard<'_, State>, limit: Duration) {
        drop(self.wishes.wait_timeout(state, limit));
    }
}
