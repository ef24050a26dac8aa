//! The limits that `ulimit` sets on a process.

use super::checked;
use super::sandbox::{CHANNEL_BYTES, is_confined};
use std::io;

#[derive(Clone, Copy)]
pub(super) enum Limit {
    AddressSpace,
    CoreSize,
    FileSize,
    OpenFiles,
    PendingSignals,
    Processes,
}

impl Limit {
    /// The present limit and the highest that this process may set.
    fn get(self) -> io::Result<libc::rlimit> {
        let mut limits = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
        // SAFETY: it writes only to `limits`.
        checked(unsafe { libc::getrlimit(self.resource() as _, &mut limits) }).map(|_| limits)
    }

    /// Sets it for good, to `most` or as near to that as is allowed. Returns what it was set to.
    pub fn set_up_to(self, most: u64) -> io::Result<u64> {
        let most = most.min(self.get()?.rlim_max);
        let limits = libc::rlimit { rlim_cur: most, rlim_max: most };
        // SAFETY: it only reads `limits`.
        checked(unsafe { libc::setrlimit(self.resource() as _, &limits) }).map(|_| most)
    }

    /// Sets it for good, to at most `most`. If `needed` is not allowed, the error says so.
    pub fn require(self, needed: u64, most: u64) -> Result<(), String> {
        match self.set_up_to(most) {
            Ok(set) if set >= needed => Ok(()),
            Ok(set) => Err(self.advice(set, needed)),
            Err(error) => Err(format!("its limits cannot be set: {error}")),
        }
    }

    fn resource(self) -> libc::c_int {
        (match self {
            Limit::AddressSpace => libc::RLIMIT_AS,
            Limit::CoreSize => libc::RLIMIT_CORE,
            Limit::FileSize => libc::RLIMIT_FSIZE,
            Limit::OpenFiles => libc::RLIMIT_NOFILE,
            Limit::PendingSignals => libc::RLIMIT_SIGPENDING,
            Limit::Processes => libc::RLIMIT_NPROC,
        }) as libc::c_int
    }

    fn advice(self, present: u64, wanted: u64) -> String {
        let (what, flag, unit, shift) = match self {
            Limit::AddressSpace => ("address space", 'v', " KiB", 10),
            Limit::CoreSize => ("the size of a core dump", 'c', " KiB", 10),
            Limit::FileSize => ("the size of a file", 'f', " KiB", 10),
            Limit::OpenFiles => ("open files", 'n', "", 0),
            Limit::PendingSignals => ("pending signals", 'i', "", 0),
            Limit::Processes => ("processes and threads", 'u', "", 0),
        };
        let (present, wanted) = (present >> shift, wanted.div_ceil(1 << shift));
        format!("the limit on {what} is {present}{unit}: raise it with `ulimit -{flag} {wanted}`")
    }
}

/// If a limit on the process may be the cause of an error, what it is and how to raise it.
pub(crate) fn limit_advice(error: &io::Error) -> Option<String> {
    let (limit, ample) = match error.raw_os_error()? {
        libc::EMFILE => (Limit::OpenFiles, 4096),
        libc::EAGAIN => (Limit::Processes, 4096),
        libc::EFBIG => (Limit::FileSize, CHANNEL_BYTES.next_power_of_two() * 2),
        libc::ENOMEM => (Limit::AddressSpace, 8 << 30),
        _ => return None,
    };
    let present = limit.get().ok()?.rlim_cur;
    let is_the_users = present != libc::RLIM_INFINITY && !is_confined();
    is_the_users.then(|| limit.advice(present, present.saturating_mul(2).max(ample)))
}

/// Whether an error comes from a confined driver's own limits on memory and open files.
pub(crate) fn is_own_limit(error: &io::Error) -> bool {
    is_confined() && matches!(error.raw_os_error(), Some(libc::EMFILE | libc::ENOMEM))
}

/// Whether this thread's latest error was a lack of memory. It clears the error.
pub(crate) fn take_out_of_memory() -> bool {
    // SAFETY: the C library returns the address of this thread's `errno`.
    unsafe { libc::__errno_location().replace(0) == libc::ENOMEM }
}
