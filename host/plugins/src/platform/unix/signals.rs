//! The ways in which a process dies.

use crate::platform::loader::is_confined;
use libc::{SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGTRAP, c_int};
use libc::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXFSZ};
use signal_hook::iterator::Signals;
use std::sync::{OnceLock, mpsc};
use std::{mem, ptr, thread};

const FATAL: [c_int; 6] = [SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP];

static HANDLER: OnceLock<fn(&'static str)> = OnceLock::new();
static EARLIER_HANDLERS: OnceLock<[libc::sigaction; FATAL.len()]> = OnceLock::new();

pub(crate) fn describe_signal(signal: c_int) -> &'static str {
    match signal {
        SIGSEGV => "segmentation fault (a bad pointer or a stack overflow)",
        SIGBUS => "bus error",
        SIGILL | SIGTRAP => "illegal instruction or trap",
        SIGFPE => "arithmetic fault, such as a whole number divided by zero",
        SIGABRT => "it aborted",
        _ => "it was killed by a signal",
    }
}

/// Calls `handler` with the cause when the process crashes or exits. If that returns, the process
/// goes on to die as it would have. Only the first call counts.
pub(crate) fn on_death(handler: fn(&'static str)) {
    extern "C" fn exiting() {
        HANDLER.get().inspect(|handler| handler("it called exit"));
    }
    if HANDLER.set(handler).is_err() {
        return;
    }
    // SAFETY: zero bytes are a valid action, and both functions last as long as the process.
    unsafe {
        let mut action: libc::sigaction = mem::zeroed();
        action.sa_sigaction = crashing as *const () as usize;
        // Rust gives its threads a spare stack, so this also works after an overflow.
        action.sa_flags = libc::SA_SIGINFO | libc::SA_ONSTACK;
        EARLIER_HANDLERS.get_or_init(|| {
            FATAL.map(|signal| {
                let mut earlier = mem::zeroed();
                libc::sigaction(signal, &action, &mut earlier);
                earlier
            })
        });
        libc::atexit(exiting);
    }
}

extern "C" fn crashing(signal: c_int, info: *mut libc::siginfo_t, context: *mut libc::c_void) {
    HANDLER.get().inspect(|handler| handler(describe_signal(signal)));
    let index = FATAL.iter().position(|fatal| *fatal == signal);
    // SAFETY: these calls are allowed in a handler, and the kernel passes valid information.
    unsafe {
        // After a real fault the instruction runs again on return, and so reaches the earlier
        // handler. A signal that was sent with `kill` or `raise` must be raised again.
        let recurs = (*info).si_code > 0 && signal != SIGTRAP;
        let earlier = EARLIER_HANDLERS.get().zip(index).map(|(earlier, index)| &earlier[index]);
        match earlier.filter(|_| recurs && !is_confined()) {
            // It may deal with the fault, as Wasmtime does with a module's, so ours must stay.
            Some(earlier)
                if earlier.sa_flags & libc::SA_SIGINFO != 0 && earlier.sa_sigaction > 1 =>
            {
                type Handler = extern "C" fn(c_int, *mut libc::siginfo_t, *mut libc::c_void);
                mem::transmute::<usize, Handler>(earlier.sa_sigaction)(signal, info, context);
            }
            Some(earlier) => _ = libc::sigaction(signal, earlier, ptr::null_mut()),
            None => {
                libc::signal(signal, libc::SIG_DFL);
                libc::raise(signal);
            }
        }
    }
}

/// Writes to standard error and ends the process with status 1. It is safe in a signal handler.
pub(crate) fn exit_saying(parts: &[&str]) -> ! {
    // SAFETY: each write reads only its text.
    unsafe {
        for part in parts {
            libc::write(libc::STDERR_FILENO, part.as_ptr().cast(), part.len());
        }
        libc::_exit(1)
    }
}

/// Calls `handler`, on a thread of its own, with the first signal that asks the program to end. If
/// signals cannot be caught, they keep their usual effect.
pub fn on_termination(handler: fn(i32)) {
    let hangup = (!ignores_hangups()).then_some(SIGHUP);
    // Once it is caught, SIGXFSZ lets a write beyond `ulimit -f` fail as on a full disk.
    let wanted = [SIGINT, SIGQUIT, SIGTERM, SIGXFSZ].into_iter().chain(hangup);
    let (ready, is_ready) = mpsc::channel::<()>();
    let watcher = move || {
        let mut signals = Signals::new(wanted).ok()?;
        drop(ready);
        signals.forever().find(|&signal| signal != SIGXFSZ).map(handler)
    };
    thread::Builder::new().name("signals".into()).spawn(watcher).ok();
    is_ready.recv().ok();
}

/// Ends the process as the signal would have, so that a shell's loop stops too.
pub fn die_of(signal: i32) -> ! {
    signal_hook::low_level::emulate_default_handler(signal).ok();
    std::process::exit(128 + signal)
}

/// Whether the process ignores hang-ups, as it does under `nohup`.
fn ignores_hangups() -> bool {
    // SAFETY: zero bytes are a valid action, and the call only writes the present one there.
    unsafe {
        let mut action: libc::sigaction = mem::zeroed();
        libc::sigaction(SIGHUP, ptr::null(), &mut action);
        action.sa_sigaction == libc::SIG_IGN
    }
}
