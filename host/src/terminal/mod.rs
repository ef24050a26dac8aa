//! Races and tracks drawn in the terminal.

mod leaderboard;
mod live;
mod map;
mod plain;
mod screen;

pub use map::{Stroke, track_picture};
pub use plain::play_fast;
pub use screen::Screen;

use anyhow::Result;
use race_sim::Race;
use std::io::{IsTerminal, stdin};

/// A race or a replay, as a view drives it.
pub trait Feed {
    /// The race as it stands.
    fn race(&self) -> &Race;

    /// Runs a tick, or tells that there are no more.
    fn advance(&mut self) -> Result<bool>;

    /// As that many calls of [`advance`](Feed::advance), for a feed that can do them more quickly.
    fn advance_by(&mut self, ticks: u32) -> Result<bool> {
        advance_each(self, ticks)
    }

    /// The lines that drivers have logged since the last call, safe to print.
    fn take_log(&mut self) -> Vec<String> {
        Vec::new()
    }
}

/// Advances a feed tick by tick, and tells whether there may be more.
pub fn advance_each(feed: &mut (impl Feed + ?Sized), ticks: u32) -> Result<bool> {
    for _ in 0..ticks {
        if !feed.advance()? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// How the showing of a race ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// The feed ran out.
    Complete,
    /// The user left before that.
    Quit,
}

/// Shows a race in real time: on the screen at a terminal, and otherwise as a line a lap. With
/// `stdout_is_taken` those lines go to standard error.
pub fn play(feed: &mut dyn Feed, stdout_is_taken: bool) -> Result<Ending> {
    let dumb = std::env::var_os("TERM").is_some_and(|name| name == "dumb");
    match crate::output::is_terminal() && stdin().is_terminal() && !dumb && !stdout_is_taken {
        true => live::play(feed),
        false => plain::play(feed, stdout_is_taken),
    }
}
