//! Running races on the screen, in real time.

use super::drag_race::DragRace;
use super::keys::ButtonKeys;
use super::view;
use crate::cli::Usage;
use crate::terminal::Screen;
use anyhow::Result;
use race_dragster::STEP_LENGTH;
use ratatui::crossterm::event::{
    KeyCode, KeyEvent, KeyEventKind, KeyboardEnhancementFlags as Flags,
    PopKeyboardEnhancementFlags, PushKeyboardEnhancementFlags,
};
use ratatui::crossterm::execute;
use std::io::{IsTerminal, stdin, stdout};
use std::time::{Duration, Instant};

/// How often a still picture is drawn again, in case the window has changed.
const IDLE: Duration = Duration::from_millis(200);

const PLAYER_HELP: [&str; 4] = [
    " ↑ throttle on   ↓ throttle off   ← hold the clutch   → or Space shift up",
    " Hold the clutch in the countdown, and shift on green: any sooner is early.",
    " Shift up before the revs reach the red: beyond 31 the engine blows.",
    " Enter next race   q quit",
];
const SPECTATOR_HELP: [&str; 1] = [" Enter next offset   q quit"];

/// Refuses `command` where there is no terminal to play on.
pub fn require_terminal(command: &str) -> Result<()> {
    if stdin().is_terminal() && stdout().is_terminal() {
        return Ok(());
    }
    Err(Usage(format!("`{command}` needs a terminal; `race dragster -d NAME` does not")).into())
}

/// The terminal, taken over for the game.
pub struct GameDisplay {
    screen: Screen,
    step: Duration,
    has_player: bool,
    /// Whether a race has been shown.
    begun: bool,
}

impl GameDisplay {
    /// `speed` is the share of the console's pace.
    pub fn open(speed: f64, has_player: bool) -> Result<GameDisplay> {
        let display = GameDisplay {
            screen: Screen::open()?,
            step: Duration::from_secs_f64(STEP_LENGTH / speed),
            has_player,
            begun: false,
        };
        // A terminal that cannot report releases ignores the request. Windows always reports them.
        if !cfg!(windows) {
            let releases = Flags::DISAMBIGUATE_ESCAPE_CODES | Flags::REPORT_EVENT_TYPES;
            execute!(stdout(), PushKeyboardEnhancementFlags(releases))?;
        }
        Ok(display)
    }

    /// Runs a race until the user asks for the next (true) or quits (false).
    pub fn show(&mut self, race: &mut DragRace) -> Result<bool> {
        let is_first_race = self.has_player && !std::mem::replace(&mut self.begun, true);
        if is_first_race && !self.pause(race, "Press Enter to start")? {
            return Ok(false);
        }
        let mut keys = ButtonKeys::default();
        let mut due = Instant::now();
        while !race.is_over() {
            self.draw(race, if race.step < 0 { "Get ready" } else { "Go!" })?;
            // After a delay, go on at the same pace; do not hurry to catch up.
            due = (due + self.step).max(Instant::now());
            loop {
                let wait = due.saturating_duration_since(Instant::now());
                let key = self.screen.key_event(wait.min(IDLE))?;
                if let Some(goes_on) = key.and_then(choice) {
                    return Ok(goes_on);
                }
                match key {
                    Some(key) => keys.take(key),
                    None if wait.is_zero() => break,
                    None => {}
                }
            }
            race.advance(keys.buttons());
        }
        self.pause(race, &race.result())
    }

    /// Shows a still picture until the user goes on or quits.
    fn pause(&mut self, race: &DragRace, status: &str) -> Result<bool> {
        loop {
            self.draw(race, status)?;
            if let Some(goes_on) = self.screen.key(IDLE)?.and_then(choice) {
                return Ok(goes_on);
            }
        }
    }

    fn draw(&mut self, race: &DragRace, status: &str) -> Result<()> {
        let help: &[&str] = if self.has_player { &PLAYER_HELP } else { &SPECTATOR_HELP };
        self.screen.draw(|frame| view::draw(frame, race, status, help))?;
        Ok(())
    }
}

impl Drop for GameDisplay {
    fn drop(&mut self) {
        // There is nothing to be done about a terminal that has gone away.
        let _ = execute!(stdout(), PopKeyboardEnhancementFlags);
    }
}

/// Whether a key asks to go on (true) or to quit (false), if it does either.
fn choice(key: KeyEvent) -> Option<bool> {
    let goes_on = key.code == KeyCode::Enter;
    (key.kind == KeyEventKind::Press && (goes_on || Screen::quits(key))).then_some(goes_on)
}
