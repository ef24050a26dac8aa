//! What surrounds each call into a library that is not stock.

use super::libc_random::LibcRandom;
use super::thread_destructor::ThreadDestructor;
use super::{sandbox, signals, terminal};
use crate::platform::float_mode::FloatMode;
use race_formats::text::printable;
use std::cell::Cell;
use std::sync::{LazyLock, Mutex, Once, PoisonError};

thread_local! {
    /// The library whose code this thread is in; null in the host's own.
    static CURRENT: Cell<*const Guard> = const { Cell::new(std::ptr::null()) };
}

/// The host's side of one copy of a library.
pub(crate) struct Guard {
    name: String,
    random: Mutex<LibcRandom>,
    destructors: Mutex<Vec<ThreadDestructor>>,
}

impl Guard {
    /// From now on, a crash or an exit within any guarded call in the host names its driver.
    pub fn new(name: &str) -> Guard {
        static HANDLERS: Once = Once::new();
        if !sandbox::is_confined() {
            HANDLERS.call_once(|| signals::on_death(report_crash));
        }
        Guard { name: printable(name), random: Mutex::default(), destructors: Mutex::default() }
    }

    /// Runs the destructors that the library has registered for the end of a thread, latest first.
    ///
    /// # Safety
    /// The library must still be loaded, and have no instance.
    pub unsafe fn prepare_to_unload(&self) {
        let latest = || self.destructors.lock().unwrap_or_else(PoisonError::into_inner).pop();
        while let Some(destructor) = latest() {
            // SAFETY: the caller promises that the library is loaded and unused.
            self.call(|| unsafe { destructor.run() });
        }
    }

    /// Runs the library's code, and undoes any change that it makes to floating-point arithmetic.
    #[inline]
    pub fn call<T>(&self, code: impl FnOnce() -> T) -> T {
        let mode = FloatMode::current();
        CURRENT.set(self);
        let result = code();
        CURRENT.set(std::ptr::null());
        mode.restore();
        result
    }
}

fn with_current<T>(action: impl FnOnce(Option<&Guard>) -> T) -> T {
    // SAFETY: the pointer is set only while `Guard::call` borrows the guard on this thread.
    action(unsafe { CURRENT.get().as_ref() })
}

pub(super) fn with_random<T>(draw: impl FnOnce(&mut LibcRandom) -> T) -> T {
    /// For threads that a trusted driver starts itself.
    static SPARE: LazyLock<Mutex<LibcRandom>> = LazyLock::new(Mutex::default);
    with_current(|guard| {
        let random = guard.map_or_else(|| &*SPARE, |guard| &guard.random);
        draw(&mut random.lock().unwrap_or_else(PoisonError::into_inner))
    })
}

/// Keeps a destructor for the library that this thread is in, if it is in one.
pub(super) fn keep(destructor: impl FnOnce() -> ThreadDestructor) -> bool {
    let keep = |guard: &Guard| {
        guard.destructors.lock().unwrap_or_else(PoisonError::into_inner).push(destructor())
    };
    with_current(|guard| guard.map(keep).is_some())
}

/// Ends the program if a driver is at fault. It must not allocate, as the heap may be broken.
fn report_crash(cause: &'static str) {
    with_current(|guard| {
        let Some(guard) = guard else { return };
        CURRENT.set(std::ptr::null());
        terminal::restore_terminal();
        let remedy = "; without --trust or --debug only its car would retire, and the result would \
                      give the tick and the function\n";
        signals::exit_saying(&["race: the driver `", &guard.name, "` crashed: ", cause, remedy]);
    });
}
