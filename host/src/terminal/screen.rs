//! Taking over the terminal, and giving it back whatever happens.

use crate::interrupt::{self, InterruptGuard};
use ratatui::DefaultTerminal;
use ratatui::crossterm::event::{self, Event, KeyCode, KeyEvent, KeyModifiers};
use std::io;
use std::ops::{Deref, DerefMut};
use std::time::Duration;

/// The whole terminal in raw mode, until this is dropped or the program panics. A signal that would
/// end the program arrives as Ctrl-C, and takes effect once the terminal is restored.
pub struct Screen {
    terminal: DefaultTerminal,
    _guard: InterruptGuard,
}

impl Screen {
    /// Takes over the terminal.
    pub fn open() -> io::Result<Screen> {
        let _guard = InterruptGuard::new();
        race_plugins::platform::guard_terminal(true);
        Ok(Screen { terminal: ratatui::try_init()?, _guard })
    }

    /// The next key that is pressed, if one is within `wait`.
    pub fn key(&self, wait: Duration) -> io::Result<Option<KeyEvent>> {
        // Windows reports releases without being asked.
        Ok(self.key_event(wait)?.filter(|key| !key.is_release()))
    }

    /// As [`Screen::key`], with the releases that the terminal reports.
    pub fn key_event(&self, wait: Duration) -> io::Result<Option<KeyEvent>> {
        if interrupt::is_requested() {
            return Ok(Some(KeyEvent::new(KeyCode::Char('c'), KeyModifiers::CONTROL)));
        }
        match event::poll(wait)?.then(event::read).transpose()? {
            Some(Event::Key(key)) => Ok(Some(key)),
            _ => Ok(None),
        }
    }

    /// Whether a key is one of those that quit: `q`, Escape and Ctrl-C.
    pub fn quits(key: KeyEvent) -> bool {
        let interrupt =
            key.code == KeyCode::Char('c') && key.modifiers.contains(KeyModifiers::CONTROL);
        interrupt || matches!(key.code, KeyCode::Char('q' | 'Q') | KeyCode::Esc)
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        // There is nothing to be done about a terminal that has gone away.
        let _ = self.terminal.show_cursor();
        let _ = ratatui::try_restore();
        race_plugins::platform::guard_terminal(false);
    }
}

impl Deref for Screen {
    type Target = DefaultTerminal;

    fn deref(&self) -> &DefaultTerminal {
        &self.terminal
    }
}

impl DerefMut for Screen {
    fn deref_mut(&mut self) -> &mut DefaultTerminal {
        &mut self.terminal
    }
}
