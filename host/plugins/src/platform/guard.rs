//! What surrounds each call into a library that is not stock.

use super::family;
use super::float_mode::FloatMode;
use super::loader::{CRASH_REMEDY, CopyState, is_confined};
use race_formats::text::printable;
use std::cell::Cell;
use std::sync::Once;

thread_local! {
    /// The library whose code this thread is in; null in the host's own.
    static CURRENT: Cell<*const Guard> = const { Cell::new(std::ptr::null()) };
}

/// The host's side of one copy of a library.
pub(crate) struct Guard {
    name: String,
    pub(super) state: CopyState,
}

impl Guard {
    /// From now on, a crash within any guarded call in the host names its driver.
    pub fn new(name: &str) -> Guard {
        static HANDLERS: Once = Once::new();
        if !is_confined() {
            HANDLERS.call_once(|| family::on_death(report_crash));
        }
        Guard { name: printable(name), state: CopyState::new() }
    }

    /// The guard of a copy that has nothing of its own but these statics.
    #[cfg(target_os = "linux")]
    pub fn with_statics(mut self, statics: super::Statics) -> Guard {
        self.state.statics = Some(statics);
        self
    }

    /// Runs what the library has left to be done at the end of a thread.
    ///
    /// # Safety
    /// The library must still be loaded, and have no instance.
    pub unsafe fn prepare_to_unload(&self) {
        // SAFETY: the caller promises that the library is loaded and unused.
        self.call(|| unsafe { self.state.run_destructors() });
    }

    /// Runs the library's code, and undoes any change that it makes to floating-point arithmetic.
    #[inline]
    pub fn call<T>(&self, code: impl FnOnce() -> T) -> T {
        self.call_from(FloatMode::current(), || self.state.call(code))
    }

    /// The same for a copy with its own code, from a caller that makes many calls and has read the
    /// present `mode` once.
    #[inline(always)]
    pub fn call_from<T>(&self, mode: FloatMode, code: impl FnOnce() -> T) -> T {
        CURRENT.set(self);
        let result = code();
        CURRENT.set(std::ptr::null());
        mode.restore();
        result
    }
}

/// Gives `action` the guard of the library that this thread is in, if it is in one.
pub(super) fn with_current<T>(action: impl FnOnce(Option<&Guard>) -> T) -> T {
    // SAFETY: the pointer is set only while `Guard::call` borrows the guard on this thread.
    action(unsafe { CURRENT.get().as_ref() })
}

/// Ends the program if a driver is at fault. It must not allocate, as the heap may be broken.
fn report_crash(cause: &'static str) {
    with_current(|guard| {
        let Some(guard) = guard else { return };
        CURRENT.set(std::ptr::null());
        family::restore_terminal();
        let name = guard.name.as_str();
        family::exit_saying(&["race: the driver `", name, "` crashed: ", cause, CRASH_REMEDY]);
    });
}
