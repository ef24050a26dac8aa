//! What the C library keeps for a whole process, kept here for each copy of a driver's library.

use super::libc_random::LibcRandom;
use super::statics::Statics;
use super::thread_destructor::ThreadDestructor;
use crate::platform::guard::with_current;
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

pub(in crate::platform) struct CopyState {
    random: Mutex<LibcRandom>,
    destructors: Mutex<Vec<ThreadDestructor>>,
    /// Set if it shares its code with other copies.
    pub statics: Option<Statics>,
}

impl CopyState {
    pub fn new() -> CopyState {
        CopyState { random: Mutex::default(), destructors: Mutex::default(), statics: None }
    }

    /// Runs the copy's code.
    #[inline]
    pub fn call<T>(&self, code: impl FnOnce() -> T) -> T {
        match &self.statics {
            Some(statics) => statics.swapped_in(code),
            None => code(),
        }
    }

    /// Runs the destructors that the library has registered for the end of a thread, latest first.
    ///
    /// # Safety
    /// The library must still be loaded, and have no instance.
    pub unsafe fn run_destructors(&self) {
        let latest = || self.destructors().pop();
        while let Some(destructor) = latest() {
            // SAFETY: the caller promises that the library is loaded and unused.
            unsafe { destructor.run() };
        }
    }

    fn destructors(&self) -> MutexGuard<'_, Vec<ThreadDestructor>> {
        self.destructors.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(super) fn with_random<T>(draw: impl FnOnce(&mut LibcRandom) -> T) -> T {
    /// For threads that a trusted driver starts itself.
    static SPARE: LazyLock<Mutex<LibcRandom>> = LazyLock::new(Mutex::default);
    with_current(|guard| {
        let random = guard.map_or_else(|| &*SPARE, |guard| &guard.state.random);
        draw(&mut random.lock().unwrap_or_else(PoisonError::into_inner))
    })
}

/// Keeps a destructor for the library that this thread is in, if it is in one.
pub(super) fn keep(destructor: impl FnOnce() -> ThreadDestructor) -> bool {
    with_current(|guard| guard.map(|guard| guard.state.destructors().push(destructor())).is_some())
}
