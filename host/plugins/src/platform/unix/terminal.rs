//! Restoring the terminal when a signal or a trusted driver ends the program.

use std::fs::File;
use std::io::Write;
use std::os::fd::AsRawFd;
use std::sync::{Mutex, PoisonError};

static SAVED: Mutex<Option<(File, libc::termios)>> = Mutex::new(None);

/// Turn this on just before taking over the terminal, and off after giving it back. Meanwhile a
/// trusted driver's crash or exit restores its settings, its main screen and its cursor.
pub fn guard_terminal(on: bool) {
    let terminal = on.then(|| File::options().write(true).open("/dev/tty").ok()).flatten();
    *SAVED.lock().unwrap_or_else(PoisonError::into_inner) = terminal.and_then(|terminal| {
        // SAFETY: zero bytes are valid settings, and the call writes only to them.
        unsafe {
            let mut settings = std::mem::zeroed();
            (libc::tcgetattr(terminal.as_raw_fd(), &mut settings) == 0)
                .then_some((terminal, settings))
        }
    });
}

/// Restores a guarded terminal. It neither waits nor allocates, so a signal handler may call it.
pub fn restore_terminal() {
    if let Ok(Some((terminal, settings))) = SAVED.try_lock().as_deref_mut() {
        // SAFETY: the descriptor is open, and the call only reads the settings.
        unsafe { libc::tcsetattr(terminal.as_raw_fd(), libc::TCSANOW, settings) };
        terminal.write_all(crate::platform::NORMAL_SCREEN).ok();
    }
}
