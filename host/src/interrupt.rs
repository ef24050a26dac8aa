//! Ctrl-C, and the other signals that end the program.
//!
//! A signal removes the temporary files and ends the process, unless somebody holds a [`Heed`]. That
//! code asks [`came`] as it goes, and winds up by itself.

use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXFSZ};
use signal_hook::iterator::Signals;
use std::sync::atomic::{AtomicI32, AtomicUsize, Ordering::Relaxed};
use std::thread;
use std::time::Duration;

/// How long winding up may take. A trusted driver may never return.
const GRACE: Duration = Duration::from_secs(3);

static HEEDS: AtomicUsize = AtomicUsize::new(0);
/// The signal that is being heeded, or 0.
static SIGNAL: AtomicI32 = AtomicI32::new(0);

/// Starts watching for signals. If that fails, they keep their usual effect.
pub fn watch() {
    let hangup = (!race_plugins::ignores_hangups()).then_some(SIGHUP);
    // Once it is caught, SIGXFSZ lets a write beyond `ulimit -f` fail as on a full disk.
    let wanted = [SIGINT, SIGQUIT, SIGTERM, SIGXFSZ].into_iter().chain(hangup);
    let (ready, is_ready) = std::sync::mpsc::channel::<()>();
    let watcher = move || {
        let mut signals = Signals::new(wanted).ok()?;
        drop(ready);
        let signal = signals.forever().find(|&signal| signal != SIGXFSZ)?;
        if HEEDS.load(Relaxed) > 0 {
            SIGNAL.store(signal, Relaxed);
            thread::sleep(GRACE);
        }
        die_of(signal)
    };
    thread::Builder::new().name("signals".into()).spawn::<_, Option<()>>(watcher).ok();
    is_ready.recv().ok();
}

/// While it lasts, a signal waits for the program to wind up.
pub struct Heed(());

impl Heed {
    pub fn new() -> Heed {
        HEEDS.fetch_add(1, Relaxed);
        Heed(())
    }

    /// Ends it, for a command to which a signal is a proper end. Tells whether one came.
    pub fn absorb(self) -> bool {
        SIGNAL.swap(0, Relaxed) != 0
    }
}

impl Drop for Heed {
    fn drop(&mut self) {
        HEEDS.fetch_sub(1, Relaxed);
    }
}

/// Whether it is time to wind up.
pub fn came() -> bool {
    SIGNAL.load(Relaxed) != 0
}

/// Dies of the signal that came, if one did, so that a shell's loop stops too.
pub fn pass_on() {
    if let signal @ 1.. = SIGNAL.load(Relaxed) {
        die_of(signal);
    }
}

fn die_of(signal: i32) -> ! {
    race_plugins::restore_terminal();
    race_formats::file::remove_temp_files();
    signal_hook::low_level::emulate_default_handler(signal).ok();
    std::process::exit(128 + signal)
}
