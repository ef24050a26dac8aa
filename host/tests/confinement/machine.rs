//! A failure of the machine stops the job and names its cause. It never counts against a driver.

use super::bench::*;
use std::fs;
use std::process::{Command, Output, Stdio};

fn table_reader() -> Folder {
    let folder = Folder::new();
    folder.troubled("reads", "READS_TABLE").write("reads.data/table.bin", [0; 1 << 16]);
    folder.write("season.toml", "entries = ['reads.so', 'follower']\ntracks = ['oval']\nlaps = 1");
    folder
}

/// Runs `race` from a shell, after some commands of that shell.
fn after(folder: &Folder, shell: &[&str], commands: &str, arguments: &str) -> Output {
    let script = format!("{commands} && exec \"$0\" {arguments}");
    let mut command = Command::new(shell[0]);
    command.args(&shell[1..]).args(["-c", &script, env!("CARGO_BIN_EXE_race")]);
    command.current_dir(folder.path("")).output().unwrap()
}

#[track_caller]
fn assert_stops(folder: &Folder, output: Output, words: &str) {
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(1) && message.contains(words), "{output:?}");
    assert!(!message.contains("crashed") && output.stdout.is_empty(), "{output:?}");
    assert!(fs::read_dir(folder.path("season/races")).map_or(0, Iterator::count) == 0);
}

#[test]
fn a_missing_temporary_folder_is_named_and_nothing_is_saved() {
    let folder = table_reader();
    folder.troubled("drivers/found", "PLAIN");
    let commands = [
        "season",
        "season --trust",
        "oval fast -d reads.so",
        "oval fast",
        "compare reads.so reads.so",
    ];
    for command in commands {
        let output = folder.command(command).env("TMPDIR", "/nonexistent").output().unwrap();
        assert_stops(&folder, output, "scratch folders in /nonexistent");
    }
}

#[test]
#[ignore = "needs the right to make a mount namespace"]
fn a_full_temporary_folder_is_named_and_nothing_is_saved() {
    let folder = table_reader();
    let shell = ["unshare", "-rm", "sh"];
    let small =
        "mkdir -p small && mount -t tmpfs -o size=32k none small && export TMPDIR=$PWD/small";
    assert_stops(&folder, after(&folder, &shell, small, "season"), "no space left on device");
    // This one fills the disk long before it reaches its own limit.
    folder.build("broken", "broken", &[]);
    let writer = "oval 1 1 fast -d broken.so:act=big_file:when=5 --reserve-budget 0.2";
    assert_stops(&folder, after(&folder, &shell, small, writer), "set TMPDIR");
}

#[test]
#[ignore = "needs the right to make a mount namespace"]
fn without_proc_stock_and_trusted_drivers_race_and_confinement_names_it() {
    let folder = table_reader();
    let without =
        |race| after(&folder, &["unshare", "-rm", "sh"], "mount -t tmpfs none /proc", race);
    assert!(without("oval 2 1 fast -d follower,reads.so --trust").status.success());
    assert_stops(&folder, without("season"), "/proc is not mounted");
}

#[test]
fn a_low_limit_is_named_with_what_to_raise_it_to() {
    let folder = table_reader();
    for (limit, advice) in [
        ("-n 7", "open files is 7: raise it with `ulimit -n 4096`"),
        ("-n 40", "open files is 40: raise it with `ulimit -n 66`"),
        ("-f 20000", "raise it with `ulimit -f "),
        ("-v 500000", "address space is 500000 KiB: raise it with `ulimit -v "),
    ] {
        let output = after(&folder, &["sh"], &format!("ulimit {limit}"), "season -j1");
        assert!(!String::from_utf8_lossy(&output.stderr).contains("--trust"), "{output:?}");
        assert_stops(&folder, output, advice);
    }
}

#[test]
fn each_reason_for_a_lack_of_landlock_is_named_and_close_range_is_not_needed() {
    let folder = table_reader();
    let with = |flags: &[&str]| {
        folder.build("old_kernel", "kernel", flags);
        let mut race = folder.command("oval 1 1 fast -d reads.so");
        race.env("LD_PRELOAD", folder.path("kernel.so")).output().unwrap()
    };
    assert_stops(&folder, with(&[]), "RHEL 9 before 9.6 and gVisor");
    assert_stops(&folder, with(&["-DERROR=EOPNOTSUPP"]), "off at boot");
    assert_stops(&folder, with(&["-DERROR=EPERM"]), "seccomp profile");
    let raced = with(&["-DCALL=SYS_close_range"]);
    assert!(raced.status.success() && !String::from_utf8_lossy(&raced.stdout).contains("out:"));
}

#[test]
fn a_worker_that_is_killed_from_outside_stops_the_race_but_one_that_kills_itself_retires() {
    let folder = Folder::new();
    folder.build("broken", "drivers/broken", &[]);
    let mut race = folder.command("oval 1 1 fast -d broken:act=sleep:when=5 --reserve-budget 100");
    let host = race.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    // An earlier worker only reads the library's name, and has no car's folder.
    let is_racing = |worker: &u32| {
        fs::read_link(format!("/proc/{worker}/cwd")).is_ok_and(|folder| folder.ends_with("1"))
    };
    let worker = eventually(|| workers_of(host.id()).into_iter().find(is_racing));
    assert!(
        Command::new("sh").args(["-c", &format!("kill -9 {worker}")]).status().unwrap().success()
    );
    assert_stops(&folder, host.wait_with_output().unwrap(), "killed from outside by SIGKILL");
    assert_eq!(car(&folder.race(1, "-d broken:act=kill:when=5").0, 1)["reason"], "crashed");
}
