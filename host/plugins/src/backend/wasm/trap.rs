//! Why a module's call ended early. Each cause gets the reason that a native driver's would.

use super::guest::Guest;
use super::prepare::MAX_STACK;
use super::runtime::{self, Global};
use crate::{Error, Failure, Fault};

/// The traps that a module can cause.
#[derive(Clone, Copy)]
pub(super) enum Trap {
    Unreachable,
    Memory,
    BadCall,
    Arithmetic,
    StackOverflow,
}

pub(super) fn bad_pointer() -> Fault {
    Fault::crashed("it gave the host a bad pointer or length")
}

/// The fault that ended a call with this error, with the function that it was in if that has a name.
#[cold]
pub(super) fn explain(guest: &mut Guest, error: &runtime::Error) -> Fault {
    guest.own().has_trapped = true;
    let fault = match (guest.state().fault.take(), runtime::trap_of(error)) {
        (Some(fault), _) => fault,
        _ if guest.state().limiter.machine_failed => guest.out_of_memory(),
        (None, Some(trap)) => of_trap(guest, trap),
        (None, None) => Error::Host(format!("the WebAssembly runtime failed: {error:#}")).into(),
    };
    let index = read(guest, guest.exports().function);
    match guest.state().program.facts.names.get(&index) {
        Some(name) if fault.failure != Failure::Host => {
            Fault::new(fault.failure, format!("{fault}, in `{name}`"))
        }
        _ => fault,
    }
}

fn of_trap(guest: &mut Guest, trap: Trap) -> Fault {
    // The added code stops a module with `unreachable`, and leaves the reason in a global.
    if guest.fuel() < 0 {
        return guest.own().budget.timeout();
    }
    let has_overflowed = read(guest, guest.exports().stack) > MAX_STACK;
    let cause = match if has_overflowed { Trap::StackOverflow } else { trap } {
        Trap::Unreachable => "it aborted",
        Trap::Memory => "it reached outside its memory (a bad pointer or a stack overflow)",
        Trap::BadCall => "it called a function through a bad pointer, or one of another type",
        Trap::Arithmetic => "arithmetic fault, such as a whole number divided by zero",
        Trap::StackOverflow => "stack overflow",
    };
    crashed(guest, cause)
}

/// A crash, with what the driver said about it in this call.
pub(super) fn crashed(guest: &mut Guest, cause: &str) -> Fault {
    let own = guest.own();
    Fault::crashed(match (own.services.explanation.take(), own.wasi.last_printed()) {
        (Some(explanation), _) => explanation,
        (None, Some(words)) => format!("{cause}, after printing: {words}"),
        (None, None) => cause.into(),
    })
}

fn read(guest: &mut Guest, global: Global) -> u32 {
    global.get(&mut guest.0).i32().expect("it is an i32") as u32
}
