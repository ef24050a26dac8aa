//! Starting a worker's process.

use super::protocol::{self, Charter, WORKER_FLAG};
use super::serve::HOOKED;
use crate::linux::{self, Channel, Process};
use crate::{Error, Options};
use std::fs::File;
use std::process::Command;
use std::sync::atomic::Ordering::Relaxed;
use std::{env, io};

/// Returns the process, the channel that holds its charter, and its output.
pub(super) fn launch(
    options: &Options,
    charter: &Charter,
) -> Result<(Process, Channel, File), Error> {
    spawn(command(options)?, charter)
        .map_err(|error| Error::Confinement(format!("a worker cannot be started ({error})")))
}

fn command(options: &Options) -> Result<Command, Error> {
    let mut command = match options.worker.split_first() {
        Some((program, arguments)) => {
            let mut command = Command::new(program);
            command.args(arguments);
            command
        }
        // The link still leads to this program when its file has been replaced.
        None if HOOKED.load(Relaxed) => {
            let program = env::current_exe().ok().filter(|program| program.exists());
            Command::new(program.unwrap_or_else(|| "/proc/self/exe".into()))
        }
        None => return Err(Error::Confinement("this program names no worker program".into())),
    };
    command.arg(WORKER_FLAG);
    Ok(command)
}

fn spawn(mut command: Command, charter: &Charter) -> io::Result<(Process, Channel, File)> {
    let (mut channel, shared) = Channel::create()?;
    if !channel.send(&protocol::encode(charter)) {
        return Err(io::ErrorKind::FileTooLarge.into());
    }
    let output = linux::memory_file("race-output")?;
    command.stdin(shared).stdout(output.try_clone()?).stderr(output.try_clone()?);
    Ok((Process::start(command)?, channel, output))
}
