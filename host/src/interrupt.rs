//! Ctrl-C, and the other signals that end the program.
//!
//! A signal removes the temporary files and ends the process, unless somebody holds an
//! [`InterruptGuard`]. That code calls [`is_requested`] as it goes, and stops by itself.

use race_plugins::platform;
use std::sync::atomic::{AtomicI32, AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

/// How long guarded code may take to stop. A trusted driver may never return.
const GRACE_PERIOD: Duration = Duration::from_secs(3);

static GUARDS: AtomicUsize = AtomicUsize::new(0);
/// The signal that came while there was a guard, or 0.
static SIGNAL: AtomicI32 = AtomicI32::new(0);

/// Starts watching for signals.
pub fn watch() {
    platform::on_termination(|signal| {
        if GUARDS.load(Relaxed) > 0 {
            SIGNAL.store(signal, Relaxed);
            std::thread::sleep(GRACE_PERIOD);
        }
        die_of(signal)
    });
}

/// While it exists, a signal gives the program time to stop by itself.
pub struct InterruptGuard(());

impl InterruptGuard {
    pub fn new() -> InterruptGuard {
        GUARDS.fetch_add(1, Relaxed);
        InterruptGuard(())
    }

    /// Ends the guard, for a command that treats a signal as a normal end. Returns whether one came.
    pub fn take_request(self) -> bool {
        SIGNAL.swap(0, Relaxed) != 0
    }
}

impl Drop for InterruptGuard {
    fn drop(&mut self) {
        GUARDS.fetch_sub(1, Relaxed);
    }
}

/// Whether a signal has asked the program to stop.
pub fn is_requested() -> bool {
    SIGNAL.load(Relaxed) != 0
}

/// Dies of the signal that came, if one did, so that a shell's loop stops too.
pub fn pass_on() {
    if let signal @ 1.. = SIGNAL.load(Relaxed) {
        die_of(signal);
    }
}

fn die_of(signal: i32) -> ! {
    platform::restore_terminal();
    race_formats::file::remove_temp_files();
    platform::die_of(signal)
}
