//! The system calls that a confined driver may make. Any other fails with `EPERM`.

use libc::*;
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule,
};
use std::collections::BTreeMap;

#[rustfmt::skip]
const ALLOWED: &[c_long] = &[
    // Files, as far as Landlock lets them be opened.
    SYS_read, SYS_readv, SYS_pread64, SYS_write, SYS_writev, SYS_pwrite64, SYS_lseek, SYS_close,
    SYS_fstat, SYS_newfstatat, SYS_statx, SYS_faccessat, SYS_faccessat2, SYS_getdents64,
    SYS_ftruncate, SYS_getcwd, SYS_chdir, SYS_fchdir, SYS_dup, SYS_dup3,
    // Its own memory.
    SYS_brk, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise, SYS_msync,
    // Waiting, which its budget pays for.
    SYS_futex, SYS_sched_yield, SYS_nanosleep, SYS_clock_nanosleep, SYS_ppoll, SYS_pselect6,
    SYS_rt_sigsuspend, SYS_restart_syscall,
    // Its own signals and end.
    SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_sigaltstack, SYS_exit,
    SYS_exit_group,
    // Questions that language runtimes ask.
    SYS_clock_gettime, SYS_clock_getres, SYS_gettimeofday, SYS_times, SYS_getrusage, SYS_getrandom,
    SYS_getpid, SYS_gettid, SYS_sysinfo, SYS_sched_getaffinity,
];

/// Older forms of those, which Free Pascal uses.
#[cfg(target_arch = "x86_64")]
#[rustfmt::skip]
const OLDER: &[c_long] = &[
    SYS_stat, SYS_lstat, SYS_access, SYS_getdents, SYS_creat, SYS_dup2, SYS_pause, SYS_poll,
    SYS_select, SYS_time, SYS_getrlimit,
];
#[cfg(not(target_arch = "x86_64"))]
const OLDER: &[c_long] = &[];

/// Calls that get an answer without being made: 0 for success, or else an error.
const ANSWERED: [(c_int, &[c_long]); 2] = [
    // Scratch files are thrown away, and waiting for a disk would be charged to no budget.
    (0, &[SYS_fsync, SYS_fdatasync]),
    // "It is not a link" lets `realpath` work, and tells nothing of where the user's links lead.
    (EINVAL, READING_LINKS),
];
#[cfg(target_arch = "x86_64")]
const READING_LINKS: &[c_long] = &[SYS_readlink, SYS_readlinkat];
#[cfg(not(target_arch = "x86_64"))]
const READING_LINKS: &[c_long] = &[SYS_readlinkat];

/// The signals with which the system or the user ends a process. A driver that sends itself one dies
/// of `SIGSYS` instead, so a worker that dies of one of these was killed from outside.
pub(super) const SIGNALS_FROM_OUTSIDE: [(c_int, &str); 5] = [
    (SIGKILL, "SIGKILL, as when the machine runs out of memory"),
    (SIGTERM, "SIGTERM"),
    (SIGINT, "SIGINT"),
    (SIGHUP, "SIGHUP"),
    (SIGXCPU, "SIGXCPU, from the limit that `ulimit -t` sets"),
];

/// A call's conditions. It matches if all those of any one list hold, or if there is no list.
type Rules = BTreeMap<c_long, Vec<Vec<SeccompCondition>>>;

/// That an argument, by its index, has a value in the bits of a mask.
fn masked(argument: u8, mask: c_int, value: c_int) -> SeccompCondition {
    let test = SeccompCmpOp::MaskedEq(u64::from(mask as u32));
    SeccompCondition::new(argument, SeccompCmpArgLen::Dword, test, value as u64)
        .expect("the index is that of an argument")
}

fn equals(argument: u8, value: c_int) -> SeccompCondition {
    masked(argument, -1, value)
}

fn allowed() -> Rules {
    // Landlock does not check a file that is opened for neither reading nor writing. Before Linux
    // 6.2, it lets one that is opened for reading be truncated.
    let open = |flags: u8| {
        let kind = (O_TMPFILE & !O_DIRECTORY) | O_PATH | O_ACCMODE;
        let modes = [(kind | O_TRUNC, O_RDONLY), (kind, O_WRONLY), (kind, O_RDWR)];
        modes.map(|(mask, mode)| vec![masked(flags, mask, mode)]).into()
    };
    // Shared memory that is no file would stay in use when only a page of it is still mapped.
    let mappings = [MAP_SHARED, MAP_ANONYMOUS].map(|flag| vec![masked(3, flag | MAP_HUGETLB, 0)]);
    let no_new_limit = SeccompCondition::new(2, SeccompCmpArgLen::Qword, SeccompCmpOp::Eq, 0);
    let to_itself = vec![vec![equals(0, std::process::id() as c_int)]];
    let conditional = [
        (SYS_openat, open(2)),
        #[cfg(target_arch = "x86_64")]
        (SYS_open, open(1)),
        (SYS_mmap, mappings.into()),
        (SYS_fcntl, [F_GETFD, F_SETFD, F_GETFL].map(|command| vec![equals(1, command)]).into()),
        (SYS_prlimit64, vec![vec![equals(0, 0), no_new_limit.expect("it has that argument")]]),
        (SYS_prctl, vec![vec![equals(0, PR_SET_DUMPABLE), equals(1, 0)]]),
        (SYS_kill, to_itself.clone()),
        (SYS_tgkill, to_itself),
    ];
    // Of several filters, one that gives an answer wins over one that allows the call.
    let answered = ANSWERED.iter().flat_map(|(_, calls)| *calls);
    always(ALLOWED.iter().chain(OLDER).chain(answered)).into_iter().chain(conditional).collect()
}

fn always<'a>(calls: impl IntoIterator<Item = &'a c_long>) -> Rules {
    calls.into_iter().map(|&call| (call, Vec::new())).collect()
}

fn ending_itself() -> Rules {
    let to_itself = equals(0, std::process::id() as c_int);
    let sends = |argument| {
        let rule = |(signal, _)| vec![to_itself.clone(), equals(argument, signal)];
        SIGNALS_FROM_OUTSIDE.map(rule).into()
    };
    [(SYS_kill, sends(1)), (SYS_tgkill, sends(2))].into()
}

pub(super) fn restrict() -> Result<(), seccompiler::Error> {
    use SeccompAction::{Allow, Errno, KillProcess};
    for (answer, calls) in ANSWERED {
        apply(always(calls), Errno(answer as u32), Allow)?;
    }
    apply(ending_itself(), KillProcess, Allow)?;
    // Last, since it forbids further filters.
    apply(allowed(), Allow, Errno(EPERM as u32))
}

fn apply(
    rules: Rules,
    matched: SeccompAction,
    otherwise: SeccompAction,
) -> Result<(), seccompiler::Error> {
    let mut checked = BTreeMap::new();
    for (call, lists) in rules {
        checked.insert(call, lists.into_iter().map(SeccompRule::new).collect::<Result<_, _>>()?);
    }
    let filter =
        SeccompFilter::new(checked, otherwise, matched, std::env::consts::ARCH.try_into()?)?;
    seccompiler::apply_filter(&BpfProgram::try_from(filter)?)
}
