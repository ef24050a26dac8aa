//! How a worker confines itself.

use super::{checked, system_calls};
use crate::platform::linux::limits::Limit;
use landlock::{
    ABI, Access, AccessFs, PathBeneath, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetStatus,
};
use std::error::Error;
use std::fs::{self, File};
use std::io;
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// The largest file that a worker can write, its own output included, bytes.
pub(crate) const MAX_FILE_BYTES: u64 = 16 << 20;
/// The descriptors that a worker may have, its standard input and output included.
pub(crate) const OPEN_FILES: u64 = 65;
/// What a library may need to be loaded, such as the C++ runtime.
const SYSTEM_LIBRARIES: [&str; 6] =
    ["/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/etc/ld.so.cache"];

static CONFINED: AtomicBool = AtomicBool::new(false);

/// Whether this process is a worker that has been confined.
#[inline]
pub(crate) fn is_confined() -> bool {
    CONFINED.load(Relaxed)
}

/// All that a worker may use.
pub(crate) struct Sandbox<'a> {
    pub data: Option<&'a Path>,
    pub scratch: Option<&'a Path>,
    /// Address space beyond what it has now, bytes.
    pub memory: u64,
}

impl Sandbox<'_> {
    /// Ties this process's life to its parent's, which must be `host`.
    pub fn tie_to_host(host: u32) -> io::Result<()> {
        // SAFETY: these calls take only numbers.
        unsafe {
            checked(libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL as libc::c_ulong))?;
            if libc::getppid() as u32 != host {
                return Err(io::Error::other("the worker is not a child of the host"));
            }
            // A host may ignore it, and Python does.
            libc::signal(libc::SIGXFSZ, libc::SIG_DFL);
        }
        Ok(())
    }

    /// Lets this process have that many descriptors above [`OPEN_FILES`], until it is confined.
    pub fn reserve_descriptors(count: usize) -> Result<(), String> {
        Limit::OpenFiles.require(OPEN_FILES + count as u64, 4096)
    }

    /// Confines this process for good. An error is the reason that it could not.
    pub fn enter(&self) -> Result<(), String> {
        // The filters bind only this thread, and a driver could take over any other.
        let threads =
            fs::read_dir("/proc/self/task").and_then(Iterator::collect::<io::Result<Vec<_>>>);
        if threads.map_err(|error| format!("/proc cannot be read: {error}"))?.len() != 1 {
            return Err("the worker's program has started threads".into());
        }
        self.set_limits()?;
        drop_capabilities().map_err(|error| format!("it cannot drop its capabilities: {error}"))?;
        self.restrict_files().map_err(|error| format!("Landlock failed: {error}"))?;
        system_calls::restrict().map_err(|error| {
            format!("seccomp failed: {error}; use a kernel that has it, or --trust")
        })?;
        CONFINED.store(true, Relaxed);
        Ok(())
    }

    /// A driver gets its whole budget or does not run, so that the user's limits never retire it.
    fn set_limits(&self) -> Result<(), String> {
        let failed = |error| format!("its limits cannot be set: {error}");
        let memory = super::address_space("self").map_err(failed)?.saturating_add(self.memory);
        let lower_budget = |advice| format!("{advice}, or lower --memory-budget");
        Limit::AddressSpace.require(memory, memory).map_err(lower_budget)?;
        Limit::OpenFiles.require(OPEN_FILES, OPEN_FILES)?;
        Limit::FileSize.require(MAX_FILE_BYTES, MAX_FILE_BYTES)?;
        // The kernel ignores a limit of 0 when it pipes dumps to a program, but dumps nothing at 1.
        Limit::CoreSize.set_up_to(1).map_err(failed)?;
        Limit::PendingSignals.set_up_to(64).map(drop).map_err(failed)
    }

    /// Landlock also keeps a process from the memory and descriptors of every other.
    fn restrict_files(&self) -> Result<(), Box<dyn Error>> {
        use AccessFs::{MakeReg, ReadDir, ReadFile, Truncate, WriteFile};
        let open = |path: &Path| File::options().read(true).custom_flags(libc::O_PATH).open(path);
        let mut rules = Ruleset::default().handle_access(AccessFs::from_all(ABI::V5))?.create()?;
        for path in SYSTEM_LIBRARIES {
            match open(path.as_ref()) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                opened => rules = rules.add_rule(PathBeneath::new(opened?, ReadFile))?,
            }
        }
        // Nothing can be removed, since a file that is open but has no name would escape the cap.
        let writing = ReadFile | ReadDir | WriteFile | MakeReg | Truncate;
        for (folder, access) in [(self.data, ReadFile | ReadDir), (self.scratch, writing)] {
            if let Some(folder) = folder {
                rules = rules.add_rule(PathBeneath::new(open(folder)?, access))?;
            }
        }
        match rules.restrict_self()?.ruleset {
            RulesetStatus::FullyEnforced | RulesetStatus::PartiallyEnforced => Ok(()),
            RulesetStatus::NotEnforced => Err("the kernel does not enforce it".into()),
        }
    }
}

/// With no capabilities left, even root cannot raise its limits or ignore permissions.
fn drop_capabilities() -> io::Result<()> {
    let (version_3_for_self, none) = ([0x2008_0522u32, 0], [0u32; 6]);
    // SAFETY: the arrays have the layout of the kernel's header and its two sets.
    checked(unsafe { libc::syscall(libc::SYS_capset, &version_3_for_self, &none) }).map(drop)
}
