//! What surrounds each call into a library that is not stock.

use super::dice::Dice;
use super::leftovers::Leftover;
use crate::linux::{self, FloatMode};
use race_formats::text::printable;
use std::cell::Cell;
use std::sync::{LazyLock, Mutex, Once, PoisonError};

thread_local! {
    /// The library whose code this thread is in; null in the host's own.
    static CURRENT: Cell<*const Guard> = const { Cell::new(std::ptr::null()) };
}

/// The host's side of one copy of a library.
pub(super) struct Guard {
    name: String,
    dice: Mutex<Dice>,
    leftovers: Mutex<Vec<Leftover>>,
}

impl Guard {
    pub fn new(name: &str) -> Guard {
        Guard { name: printable(name), dice: Mutex::default(), leftovers: Mutex::default() }
    }

    /// Makes a crash or an exit within any guarded call name its driver.
    pub fn watch_for_crashes() {
        static HANDLERS: Once = Once::new();
        HANDLERS.call_once(|| linux::on_death(name_culprit));
    }

    /// The latest of the library's leftovers.
    pub fn take_leftover(&self) -> Option<Leftover> {
        self.leftovers.lock().unwrap_or_else(PoisonError::into_inner).pop()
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

pub(super) fn with_dice<T>(roll: impl FnOnce(&mut Dice) -> T) -> T {
    /// For threads that a trusted driver starts itself.
    static SPARE: LazyLock<Mutex<Dice>> = LazyLock::new(Mutex::default);
    with_current(|guard| {
        let dice = guard.map_or_else(|| &*SPARE, |guard| &guard.dice);
        roll(&mut dice.lock().unwrap_or_else(PoisonError::into_inner))
    })
}

/// Keeps a leftover for the library that this thread is in, if it is in one.
pub(super) fn keep(leftover: impl FnOnce() -> Leftover) -> bool {
    let keep = |guard: &Guard| {
        guard.leftovers.lock().unwrap_or_else(PoisonError::into_inner).push(leftover())
    };
    with_current(|guard| guard.map(keep).is_some())
}

/// Ends the program if a driver is at fault. It must not allocate, as the heap may be broken.
fn name_culprit(cause: &'static str) {
    with_current(|guard| {
        let Some(guard) = guard else { return };
        CURRENT.set(std::ptr::null());
        linux::restore_terminal();
        let remedy = "; without --trust or --debug only its car would retire\n";
        linux::exit_saying(&["race: the driver `", &guard.name, "` crashed: ", cause, remedy]);
    });
}
