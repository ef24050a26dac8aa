//! How drivers are found and run.

use std::ffi::OsString;
use std::path::PathBuf;

/// How drivers are found and run. The default confines all but the stock ones.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Options {
    /// Runs every driver in this process, where budgets do not apply.
    pub trust: bool,
    /// As `trust`, and keeps libraries where a debugger can read them.
    pub debug: bool,
    /// What a confined driver may use.
    pub budgets: Budgets,
    /// The folder in which drivers keep data between races. Without one they keep nothing.
    pub store: Option<PathBuf>,
    /// Where to look for drivers, in place of `./drivers`, `RACE_DRIVER_PATH` and the user's data
    /// folder.
    pub folders: Option<Vec<PathBuf>>,
    /// The command that starts a worker: a program's path, then any arguments. It gets no
    /// environment and must call [`worker_hook`](crate::worker_hook) or
    /// [`run_worker`](crate::run_worker). If empty it is this program, which must have called the hook.
    pub worker: Vec<OsString>,
}

/// Whether `RACE_TRUST=1` asks for [`Options::trust`].
pub fn is_trusted_by_environment() -> bool {
    std::env::var_os("RACE_TRUST").is_some_and(|value| value == "1")
}

/// What each confined car may use. Times are CPU time, to which time spent asleep is added.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Budgets {
    /// For loading the library and for `create`, s.
    pub planning: f64,
    /// For each tick, s. What a tick leaves refills the reserve.
    pub tick: f64,
    /// For ticks that take longer, and again for `destroy`, s. The first tick, in which historic
    /// robots plan, has twice this to itself.
    pub reserve: f64,
    /// Address space, MiB.
    pub memory: u64,
}

impl Budgets {
    /// The budgets of a user who sets none.
    pub const DEFAULT: Budgets = Budgets { planning: 10.0, tick: 0.005, reserve: 3.0, memory: 512 };
}

impl Default for Budgets {
    fn default() -> Budgets {
        Budgets::DEFAULT
    }
}
