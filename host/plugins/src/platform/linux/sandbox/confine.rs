//! How a worker confines itself.

use super::{checked, system_calls};
use landlock::{
    ABI, Access, AccessFs, PathBeneath, PathFd, Ruleset, RulesetAttr, RulesetCreatedAttr,
    RulesetError, RulesetStatus, path_beneath_rules,
};
use std::io;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// The largest file that a worker can write, its own output included, bytes.
pub(crate) const MAX_FILE_BYTES: u64 = 16 << 20;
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
    pub open_files: u64,
}

impl Sandbox<'_> {
    /// Ties this process's life to its parent's, which must be `host`, and lets it open many files.
    pub fn tie_to_host(host: u32) -> io::Result<()> {
        // SAFETY: these calls take numbers, and pointers to a local variable.
        unsafe {
            checked(libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL as libc::c_ulong))?;
            if libc::getppid() as u32 != host {
                return Err(io::Error::other("the worker is not a child of the host"));
            }
            // A host may ignore it, and Python does.
            libc::signal(libc::SIGXFSZ, libc::SIG_DFL);
        }
        limit(libc::RLIMIT_NOFILE, 4096)
    }

    /// Confines this process for good. An error is the reason that it could not.
    pub fn enter(&self) -> Result<(), String> {
        // The filters bind only this thread, and a driver could take over any other.
        if std::fs::read_dir("/proc/self/task").map_or(0, Iterator::count) != 1 {
            return Err("/proc is missing, or the worker's program has started threads".into());
        }
        self.set_limits().map_err(|error| format!("its limits cannot be set ({error})"))?;
        match self.restrict_files() {
            Ok(RulesetStatus::FullyEnforced | RulesetStatus::PartiallyEnforced) => {}
            _ => return Err("the kernel offers no Landlock, which came with Linux 5.13".into()),
        }
        system_calls::restrict().map_err(|error| format!("seccomp is not available ({error})"))?;
        CONFINED.store(true, Relaxed);
        Ok(())
    }

    fn set_limits(&self) -> io::Result<()> {
        limit(libc::RLIMIT_AS, super::address_space("self").saturating_add(self.memory))?;
        limit(libc::RLIMIT_NOFILE, self.open_files)?;
        limit(libc::RLIMIT_FSIZE, MAX_FILE_BYTES)?;
        limit(libc::RLIMIT_CORE, 0)?;
        limit(libc::RLIMIT_SIGPENDING, 64)?;
        // With no capabilities left, even root cannot raise its limits or ignore permissions.
        let (version_3_for_self, none) = ([0x2008_0522u32, 0], [0u32; 6]);
        // SAFETY: the arrays have the layout of the kernel's header and its two sets.
        checked(unsafe { libc::syscall(libc::SYS_capset, &version_3_for_self, &none) }).map(drop)
    }

    /// Landlock also keeps a process from the memory and descriptors of every other.
    fn restrict_files(&self) -> Result<RulesetStatus, RulesetError> {
        use AccessFs::{MakeReg, ReadDir, ReadFile, Truncate, WriteFile};
        // Nothing can be removed, since a file that is open but has no name would escape the cap.
        let own = [
            (self.data, ReadFile | ReadDir),
            (self.scratch, ReadFile | ReadDir | WriteFile | MakeReg | Truncate),
        ];
        let own = own.into_iter().filter_map(|(folder, access)| {
            Some(Ok::<_, RulesetError>(PathBeneath::new(PathFd::new(folder?).ok()?, access)))
        });
        let ruleset = Ruleset::default().handle_access(AccessFs::from_all(ABI::V5))?.create()?;
        let ruleset = ruleset.add_rules(path_beneath_rules(SYSTEM_LIBRARIES, ReadFile))?;
        Ok(ruleset.add_rules(own)?.restrict_self()?.ruleset)
    }
}

/// Sets both limits on a resource, as far as the hard one allows.
fn limit(resource: impl TryInto<libc::c_int>, most: u64) -> io::Result<()> {
    let resource = resource.try_into().unwrap_or(-1) as _;
    let mut limits = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
    // SAFETY: both calls use only `limits`.
    unsafe {
        checked(libc::getrlimit(resource, &mut limits))?;
        let most = most.min(limits.rlim_max);
        checked(libc::setrlimit(resource, &libc::rlimit { rlim_cur: most, rlim_max: most }))
            .map(drop)
    }
}
