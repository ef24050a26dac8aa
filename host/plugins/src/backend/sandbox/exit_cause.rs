//! Why a worker died.

use crate::backend::budget::out_of_memory;
use crate::backend::last_line;
use crate::platform::sandbox::{Ending, MAX_FILE_BYTES, starts_threads};
use crate::{Budgets, Failure, Fault};

/// The most that a worker may have in its scratch folders, bytes.
pub(super) const MAX_SCRATCH_BYTES: u64 = 64 << 20;
/// Free Pascal's exit status when its heap cannot grow.
const HEAP_OVERFLOW: i32 = 203;

pub(super) fn scratch_full() -> Fault {
    let (file, all) = (MAX_FILE_BYTES >> 20, MAX_SCRATCH_BYTES >> 20);
    let limits = format!("{file} MiB a file and {all} MiB in all");
    Fault::new(Failure::BadOutput, format!("it overfilled its scratch folder ({limits})"))
}

/// The cause of an ending, given what the worker printed in its last turn, and where in its library
/// it was if that is known.
pub(super) fn cause_of(
    ending: Ending,
    printed: &str,
    site: Option<String>,
    budgets: &Budgets,
) -> Fault {
    let cause = match ending {
        Ending::FileTooLarge => return scratch_full(),
        Ending::Exit(HEAP_OVERFLOW) => return out_of_memory(budgets),
        Ending::KilledFromOutside(signal) => {
            return Fault::new(
                Failure::Host,
                format!("its worker was killed from outside by {signal}"),
            );
        }
        Ending::Exit(status) => format!("it exited with status {status}"),
        Ending::Signal(description) => description.into(),
    };
    let site = site.map(|site| format!(", {site}")).unwrap_or_default();
    Fault::crashed(match (uncaught_exception(printed), last_line(printed)) {
        (Some((kind, what)), _) => format!("it threw an uncaught {kind}{what}{site}"),
        (None, Some(words)) => format!("{cause}, after printing: {words}{site}"),
        (None, None) => format!("{cause}{site}"),
    })
}

/// The type of an exception and any `what()` in brackets, as GCC's C++ runtime prints them.
fn uncaught_exception(printed: &str) -> Option<(&str, String)> {
    let (_, rest) = printed.rsplit_once("terminate called after throwing an instance of '")?;
    let (kind, rest) = rest.split_once('\'')?;
    let what = rest.split_once("what():").map(|(_, what)| format!(" ({})", what.trim()));
    Some((kind, what.unwrap_or_default()))
}

/// Adds the likely cause to the failure of a library that tries to start threads.
pub(super) fn with_thread_hint(fault: Fault, library: &[u8]) -> Fault {
    let may_be_threads = matches!(fault.failure, Failure::Crashed | Failure::Refused);
    if !may_be_threads || !starts_threads(library) {
        return fault;
    }
    Fault::new(fault.failure, format!("{fault}; note that threads are not allowed in confinement"))
}
