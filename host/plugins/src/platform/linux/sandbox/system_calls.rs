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
    SYS_brk, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise,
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

/// That an argument, by its index, has a value in the bits of a mask.
type Condition = (u8, c_int, c_int);
const ALL: c_int = -1;

/// The calls that are allowed with some arguments: each if any of its conditions is met.
fn conditional() -> Vec<(c_long, Vec<Condition>)> {
    // Before Linux 6.2, Landlock lets a file that is opened for reading be truncated.
    let open = |flags: u8| {
        let unusual = (O_TMPFILE & !O_DIRECTORY) | O_PATH;
        let writing = |mode| (flags, unusual | O_ACCMODE, mode);
        vec![(flags, unusual | O_TRUNC, 0), writing(O_WRONLY), writing(O_RDWR)]
    };
    let to_itself = vec![(0, ALL, std::process::id() as c_int)];
    vec![
        (SYS_openat, open(2)),
        #[cfg(target_arch = "x86_64")]
        (SYS_open, open(1)),
        // Shared memory stays in use when only a page of it is still mapped.
        (SYS_mmap, vec![(3, MAP_SHARED | MAP_HUGETLB, 0)]),
        (SYS_fcntl, [F_GETFD, F_SETFD, F_GETFL].map(|command| (1, ALL, command)).into()),
        (SYS_kill, to_itself.clone()),
        (SYS_tgkill, to_itself),
    ]
}

pub(super) fn restrict() -> Result<(), seccompiler::Error> {
    let mut rules: BTreeMap<_, _> =
        ALLOWED.iter().chain(OLDER).map(|&call| (call, vec![])).collect();
    let rule = |(argument, mask, value): Condition| {
        let masked = SeccompCmpOp::MaskedEq(u64::from(mask as u32));
        let condition =
            SeccompCondition::new(argument, SeccompCmpArgLen::Dword, masked, value as u64);
        SeccompRule::new(vec![condition?])
    };
    for (call, conditions) in conditional() {
        rules.insert(call, conditions.into_iter().map(rule).collect::<Result<_, _>>()?);
    }
    let (denied, processor) =
        (SeccompAction::Errno(EPERM as u32), std::env::consts::ARCH.try_into()?);
    let filter = SeccompFilter::new(rules, denied, SeccompAction::Allow, processor)?;
    seccompiler::apply_filter(&BpfProgram::try_from(filter)?)
}
