//! Taking over the terminal, and giving it back whatever happens.

use ratatui::DefaultTerminal;
use ratatui::crossterm::event::{self, Event, KeyCode, KeyEvent, KeyModifiers};
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
use signal_hook::flag;
use std::io;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::Duration;

/// The whole terminal in raw mode, until this is dropped or the program panics. A signal that would
/// end the program arrives as Ctrl-C, and takes effect once the terminal is restored.
pub struct Screen {
    terminal: DefaultTerminal,
    closed: Arc<AtomicBool>,
    signal: Arc<AtomicUsize>,
}

impl Screen {
    /// Takes over the terminal.
    pub fn open() -> io::Result<Screen> {
        let (closed, signal) = (Arc::new(AtomicBool::new(false)), Arc::new(AtomicUsize::new(0)));
        for number in [SIGHUP, SIGINT, SIGQUIT, SIGTERM] {
            flag::register_conditional_default(number, Arc::clone(&closed))?;
            flag::register_usize(number, Arc::clone(&signal), number as usize)?;
        }
        race_plugins::guard_terminal(true);
        Ok(Screen { terminal: ratatui::try_init()?, closed, signal })
    }

    /// The next key, if one comes within `wait`.
    pub fn key(&self, wait: Duration) -> io::Result<Option<KeyEvent>> {
        if self.signal.load(Ordering::Relaxed) != 0 {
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
        race_plugins::guard_terminal(false);
        self.closed.store(true, Ordering::Relaxed);
        if let signal @ 1.. = self.signal.load(Ordering::Relaxed) {
            let _ = signal_hook::low_level::emulate_default_handler(signal as i32);
        }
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
