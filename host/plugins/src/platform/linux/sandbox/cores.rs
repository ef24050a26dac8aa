//! Keeping a thread and its workers on one core.
//!
//! When every core has a thread with workers, a worker that runs on another thread's core must wait
//! for that thread's physics, and its own thread waits meanwhile. On one core, a thread and its
//! workers each run exactly once in a tick.

use libc::cpu_set_t;
use std::marker::PhantomData;
use std::mem::zeroed;
use std::sync::{Mutex, PoisonError};

/// The core of each claim in this process.
static CLAIMED: Mutex<Vec<usize>> = Mutex::new(Vec::new());

/// Holds the thread that made it on one core, until it is dropped.
pub(crate) struct CoreClaim {
    core: usize,
    allowed: cpu_set_t,
    _stays_on_its_thread: PhantomData<*const ()>,
}

impl CoreClaim {
    /// Takes the least claimed core. Among equals it is the one that the kernel has chosen, which
    /// knows of other programs too.
    pub fn new() -> Option<CoreClaim> {
        // SAFETY: zero bytes are an empty set, and the call writes only to that.
        let (allowed, current) = unsafe {
            let mut allowed = zeroed();
            super::checked(libc::sched_getaffinity(0, size_of::<cpu_set_t>(), &mut allowed))
                .ok()?;
            (allowed, libc::sched_getcpu() as usize)
        };
        // SAFETY: the cores are within the set.
        let is_allowed = |core: &usize| unsafe { libc::CPU_ISSET(*core, &allowed) };
        let mut claimed = CLAIMED.lock().unwrap_or_else(PoisonError::into_inner);
        let claims = |core: usize| claimed.iter().filter(|other| **other == core).count();
        let cores = (0..libc::CPU_SETSIZE as usize).filter(is_allowed);
        let core = cores.min_by_key(|&core| (claims(core), core != current))?;
        claimed.push(core);
        let claim = CoreClaim { core, allowed, _stays_on_its_thread: PhantomData };
        claim.extend_to(0);
        Some(claim)
    }

    /// Holds a process on the core too, for good; 0 is this thread.
    pub(super) fn extend_to(&self, process: u32) {
        // SAFETY: zero bytes are an empty set, which has room for the core.
        let only = unsafe {
            let mut only = zeroed();
            libc::CPU_SET(self.core, &mut only);
            only
        };
        allow(process, &only);
    }
}

impl Drop for CoreClaim {
    fn drop(&mut self) {
        allow(0, &self.allowed);
        let mut claimed = CLAIMED.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(place) = claimed.iter().position(|core| *core == self.core) {
            claimed.swap_remove(place);
        }
    }
}

fn allow(process: u32, cores: &cpu_set_t) {
    // SAFETY: it only reads the set. A failure costs nothing but speed.
    unsafe { libc::sched_setaffinity(process as libc::pid_t, size_of_val(cores), cores) };
}
