//! Why a worker died.

use crate::platform::sandbox::{Ending, MAX_FILE_BYTES};
use crate::{Budgets, Failure, Fault};

/// The most that a worker may have in its scratch folders, bytes.
pub(super) const MAX_SCRATCH_BYTES: u64 = 64 << 20;
/// Free Pascal's exit status when its heap cannot grow.
const HEAP_OVERFLOW: i32 = 203;

pub(super) fn out_of_memory(budgets: &Budgets) -> Fault {
    let limit = budgets.memory;
    Fault::new(
        Failure::Memory,
        format!("it needed more than {limit} MiB of memory (--memory-budget)"),
    )
}

pub(super) fn flood() -> Fault {
    Fault::new(Failure::BadOutput, "it flooded its output")
}

pub(super) fn scratch_full() -> Fault {
    let (file, all) = (MAX_FILE_BYTES >> 20, MAX_SCRATCH_BYTES >> 20);
    let limits = format!("{file} MiB a file and {all} MiB in all");
    Fault::new(Failure::BadOutput, format!("it overfilled its scratch folder ({limits})"))
}

/// The cause of an ending, given what the worker printed in its last turn.
pub(super) fn cause_of(ending: Ending, printed: &str, budgets: &Budgets) -> Fault {
    let cause = match ending {
        Ending::FileTooLarge => return scratch_full(),
        Ending::Exit(HEAP_OVERFLOW) => return out_of_memory(budgets),
        Ending::Exit(status) => format!("it exited with status {status}"),
        Ending::Signal(description) => description.into(),
    };
    match last_line(printed) {
        Some(words) => Fault::crashed(format!("{cause}, after printing: {words}")),
        None => Fault::crashed(cause),
    }
}

pub(super) fn last_line(printed: &str) -> Option<&str> {
    printed.lines().map(str::trim).rfind(|line| !line.is_empty())
}
