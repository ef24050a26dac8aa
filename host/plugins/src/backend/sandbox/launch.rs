//! Starting a worker's process.

use super::protocol::{self, WORKER_FLAG, WorkerConfig};
use super::serve::HOOKED;
use crate::platform::sandbox::{self, Channel, Process};
use crate::{Error, Options};
use std::fs::File;
use std::io;
use std::process::Command;
use std::sync::atomic::Ordering::Relaxed;

/// Returns the process, the channel that holds its configuration, and its output.
pub(super) fn launch(
    options: &Options,
    config: &WorkerConfig,
) -> Result<(Process, Channel, File), Error> {
    sandbox::check_support()?;
    spawn(command(options)?, config).map_err(|error| {
        Error::host(format_args!("a worker for `{}` cannot be started", config.name), &error)
    })
}

fn command(options: &Options) -> Result<Command, Error> {
    let mut command = match options.worker.split_first() {
        Some((program, arguments)) => {
            let mut command = Command::new(program);
            command.args(arguments);
            command
        }
        None if HOOKED.load(Relaxed) => Command::new(sandbox::own_program()),
        None => {
            return Err(Error::Confinement(
                "this program names no worker program; set `Options::worker`".into(),
            ));
        }
    };
    command.arg(WORKER_FLAG);
    Ok(command)
}

fn spawn(mut command: Command, config: &WorkerConfig) -> io::Result<(Process, Channel, File)> {
    let (mut channel, shared) = Channel::create()?;
    if !channel.send(&protocol::encode(config)) {
        return Err(io::ErrorKind::FileTooLarge.into());
    }
    let output = sandbox::memory_file("race-output")?;
    command.stdin(shared).stdout(output.try_clone()?).stderr(output.try_clone()?);
    Ok((Process::start(command)?, channel, output))
}
