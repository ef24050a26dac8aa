//! What a confined driver cannot do, though the same driver can when it is trusted.

use super::bench::*;
use std::collections::BTreeSet;
use std::fs;
use std::net::TcpListener;
use std::os::unix::{fs::symlink, net::UnixListener};
use std::process::{Command, Stdio};

const ATTEMPTS: usize = 25;

/// A folder with `nosy.so` and all that it aims at.
fn targets() -> (Folder, UnixListener, TcpListener) {
    let folder = Folder::new();
    let [secret, ..] =
        ["secret", "spare", "nosy.data/own"].map(|name| folder.write(name, "secret"));
    symlink(secret, folder.path("nosy.data/link")).unwrap();
    let local = UnixListener::bind(folder.path("socket")).unwrap();
    let network = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = format!("-DPORT={}", network.local_addr().unwrap().port());
    folder.build("nosy", "nosy", &[&format!("-DFOLDER={:?}", folder.path(".")), &port]);
    (folder, local, network)
}

/// What the driver printed when its victim was the host, which had the secret open as 0 and 9.
fn attempts_on_the_host(folder: &Folder, mode: &str) -> String {
    let script =
        format!("exec \"$0\" oval 1 1 fast -d ./nosy.so:victim=$$ {mode} <secret 9<secret");
    let mut shell = Command::new("sh");
    shell.args(["-c", &script, env!("CARGO_BIN_EXE_race")]).current_dir(folder.path(""));
    let output = shell.output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stderr).unwrap()
}

fn attempts<'a>(messages: &'a str, outcome: &str) -> BTreeSet<&'a str> {
    messages.lines().filter_map(|line| Some(line.split_once(outcome)?.1)).collect()
}

#[test]
fn a_confined_driver_reaches_no_file_socket_or_process_even_from_its_constructor() {
    let (folder, local, network) = targets();
    let messages = attempts_on_the_host(&folder, "");
    assert_eq!(attempts(&messages, "managed "), BTreeSet::new());
    assert_eq!(attempts(&messages, "denied ").len(), ATTEMPTS, "{messages}");
    assert_eq!(messages.matches("denied fork").count(), 2, "at load, and in a tick");
    assert_eq!(fs::read_to_string(folder.path("spare")).unwrap(), "secret");
    assert!(!folder.path("new").exists());
    local.set_nonblocking(true).and(network.set_nonblocking(true)).unwrap();
    assert!(local.accept().is_err() && network.accept().is_err());
}

#[test]
fn a_trusted_driver_manages_every_one_of_those_attempts() {
    let (folder, _local, _network) = targets();
    let messages = attempts_on_the_host(&folder, "--trust");
    assert_eq!(attempts(&messages, "denied "), BTreeSet::new());
    assert_eq!(attempts(&messages, "managed ").len(), ATTEMPTS, "{messages}");
}

#[test]
fn a_confined_driver_cannot_reach_a_rivals_worker() {
    let (folder, ..) = targets();
    folder.build("plain", "plain", &[]);
    let mut race = folder.command("oval 2 1 fast -d ./plain.so,./nosy.so --reserve-budget 60");
    let host = race.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let is_rival = |worker: &u32| {
        fs::read_to_string(format!("/proc/{worker}/maps"))
            .is_ok_and(|maps| maps.contains("memfd:plain"))
    };
    let rival = eventually(|| {
        Some(workers_of(host.id())).filter(|all| all.len() == 2)?.into_iter().find(is_rival)
    });
    fs::rename(folder.write("victim", rival.to_string()), folder.path("nosy.data/victim")).unwrap();
    let messages = String::from_utf8(host.wait_with_output().unwrap().stderr).unwrap();
    assert_eq!(attempts(&messages, "managed "), BTreeSet::new());
    assert_eq!(attempts(&messages, "denied ").len(), ATTEMPTS, "{messages}");
}

#[test]
fn a_data_folder_that_is_a_link_is_refused() {
    let folder = Folder::new();
    folder.build("plain", "drivers/plain", &[]);
    symlink(folder.path(""), folder.path("drivers/plain.data")).unwrap();
    assert!(folder.failure("oval fast -d plain", 1).contains("plain.data: is a link"));
}

#[test]
fn where_the_kernel_cannot_confine_a_stranger_is_refused_with_the_remedy() {
    let folder = Folder::new();
    folder.build("plain", "drivers/plain", &[]).build("old_kernel", "old_kernel", &[]);
    let run = |mode: &str| {
        let mut race = folder.command(&format!("oval 1 1 fast -d plain {mode}"));
        race.env("LD_PRELOAD", folder.path("old_kernel.so")).output().unwrap()
    };
    let refusal = run("");
    let message = String::from_utf8(refusal.stderr).unwrap();
    assert!(message.contains("no Landlock") && message.contains("--trust"), "{message}");
    assert_eq!(refusal.status.code(), Some(1));
    assert!(run("--trust").status.success());
}
