//! Each kind of system call that a season makes fails in turn, and the standings never change.

use super::bench::*;
use libc::*;
use std::collections::BTreeMap;
use std::fs;
use std::process::{Command, Output};

const SEASON: &str = "entries = ['entries/', 'follower']\ntracks = ['paddock']\nlaps = 1\n\
                      repeats = 2\npractice = 1\n";

/// Calls that never fail, or that do their work even when they report an error, as `close` does.
#[rustfmt::skip]
const INFALLIBLE: [c_long; 12] = [
    SYS_brk, SYS_close, SYS_exit, SYS_exit_group, SYS_getpid, SYS_getppid, SYS_gettid, SYS_munmap,
    SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_set_tid_address, SYS_kill,
];

/// An error that the call really has when the machine is in trouble.
#[allow(non_upper_case_globals)]
fn error_of(call: c_long) -> c_int {
    match call {
        SYS_openat | SYS_memfd_create | SYS_pipe2 | SYS_socketpair | SYS_fcntl => EMFILE,
        SYS_mmap | SYS_mremap | SYS_mprotect | SYS_execve | SYS_seccomp => ENOMEM,
        SYS_clone | SYS_clone3 => EAGAIN,
        SYS_write | SYS_ftruncate => ENOSPC,
        SYS_getrandom => ENOSYS,
        _ => EIO,
    }
}

fn contest() -> Folder {
    let folder = Folder::new();
    folder.troubled("entries/reads", "READS_TABLE").troubled("entries/crashes", "SEGFAULTS");
    folder.pacer("entries/learns", "PRACTISED_SPEED=19");
    folder.write("entries/reads.data/table.bin", "table");
    folder.write("season.toml", SEASON);
    fs::create_dir(folder.path("temporary")).unwrap();
    let mut cc = Command::new("cc");
    cc.arg(source("tests/confinement/fixtures/inject.c")).arg("-o").arg(folder.path("inject"));
    assert!(cc.status().unwrap().success());
    folder
}

/// Runs the season into the folder `output`, with the arguments of `inject`.
fn season(folder: &Folder, injection: &str, output: &str) -> Output {
    let mut command = Command::new(folder.path("inject"));
    command.args(injection.split(' ')).arg(env!("CARGO_BIN_EXE_race"));
    command.args(["season", "--json", "-j1", "-o", output]).current_dir(folder.path(""));
    command.env("XDG_DATA_HOME", folder.path("")).env("TMPDIR", folder.path("temporary"));
    command.env_remove("LD_LIBRARY_PATH").env_remove("RUST_BACKTRACE").output().unwrap()
}

/// What is wrong with a disturbed run and with the rerun after it, if anything is.
fn judge(folder: &Folder, injection: &str, undisturbed: &[u8]) -> Option<String> {
    let output = injection.replace(' ', "_");
    let disturbed = season(folder, injection, &output);
    let rerun = season(folder, "9999 0 0 0", &output);
    let said = |run: &Output| String::from_utf8_lossy(&run.stderr).into_owned();
    let cause = if disturbed.status.success() && disturbed.stdout != undisturbed {
        "it succeeded with other standings"
    } else if disturbed.status.code() == Some(101) || disturbed.status.code().is_none() {
        "it panicked or hung"
    } else if rerun.stdout != undisturbed {
        "the rerun gave other standings"
    } else {
        return None;
    };
    Some(format!("inject {injection}: {cause}\n{}{}", said(&disturbed), said(&rerun)))
}

#[test]
#[ignore = "needs a few minutes, and seccomp's user notification"]
fn no_failure_of_a_system_call_changes_a_seasons_standings() {
    let folder = contest();
    let undisturbed = season(&folder, "-1 0 0 0", "undisturbed");
    assert!(undisturbed.status.success(), "{undisturbed:?}");
    let count = |line: &str| {
        let (call, uses) = line.strip_prefix("call ")?.split_once(' ')?;
        call.parse().ok().zip(uses.parse().ok())
    };
    let mut calls: BTreeMap<c_long, u64> =
        String::from_utf8_lossy(&undisturbed.stderr).lines().filter_map(count).collect();
    calls.retain(|call, _| !INFALLIBLE.contains(call));
    assert!(calls.len() > 30 && calls.contains_key(&SYS_landlock_restrict_self), "{calls:?}");

    let mut injections = Vec::new();
    for (call, uses) in calls {
        // Once at each of several points, and for good from a few. Opening files does the most.
        let points = uses.min(if call == SYS_openat { 24 } else { 6 });
        for point in 1..=points {
            let (first, error) = (point * uses / points - (uses / points) / 2, error_of(call));
            injections.push(format!("{call} {first} {first} {error}"));
            injections
                .extend((point % 3 == 0).then(|| format!("{call} {first} 999999999 {error}")));
        }
    }
    let judge_all = |injections: &[String]| -> Vec<String> {
        injections.iter().filter_map(|it| judge(&folder, it, &undisturbed.stdout)).collect()
    };
    let halves = injections.split_at(injections.len() / 2);
    let faults = std::thread::scope(|scope| {
        let other = scope.spawn(|| judge_all(halves.0));
        [judge_all(halves.1), other.join().unwrap()].concat()
    });
    println!("{} injections", injections.len());
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
