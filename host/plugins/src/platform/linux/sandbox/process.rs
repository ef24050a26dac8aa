//! A worker's process, as the host sees it.

use super::system_calls::SIGNALS_FROM_OUTSIDE;
use crate::platform::unix::describe_signal;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::PathBuf;
use std::process::{self, Child, Command, ExitStatus};
use std::sync::{Mutex, PoisonError, mpsc};
use std::{env, fs, io, thread};

/// How a process ended.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Ending {
    /// It exited with this status.
    Exit(i32),
    /// It wrote beyond the largest file that it may.
    FileTooLarge,
    /// A signal that a confined driver cannot send, so it came from outside. With its name.
    KilledFromOutside(&'static str),
    /// Any other signal, in words.
    Signal(&'static str),
}

/// A path that starts this program again, even if its file has been replaced or removed.
pub(crate) fn own_program() -> PathBuf {
    let program = env::current_exe().ok().filter(|program| program.exists());
    program.unwrap_or_else(|| "/proc/self/exe".into())
}

/// A child that is killed when dropped.
pub(crate) struct Process {
    child: Child,
    clock: libc::clockid_t,
}

impl Process {
    /// Starts it in a group of its own, so that Ctrl-C does not look like a driver's crash.
    pub fn start(mut command: Command) -> io::Result<Process> {
        command.env_clear().process_group(0);
        // The worker's program may need it to start, as some builds of Python do.
        command.envs(env::var_os("LD_LIBRARY_PATH").map(|path| ("LD_LIBRARY_PATH", path)));
        let mut process = Process { child: spawn_from_lasting_thread(command)?, clock: 0 };
        // SAFETY: it writes only to the clock.
        match unsafe { libc::clock_getcpuclockid(process.child.id() as i32, &mut process.clock) } {
            0 => Ok(process),
            code => Err(io::Error::from_raw_os_error(code)),
        }
    }

    /// Its CPU time by the kernel's count, s. Ask before `ending` has returned one.
    pub fn cpu_time(&self) -> f64 {
        super::clock_time(self.clock)
    }

    /// Whether it is asleep or stopped, rather than running or waiting for a core or a disk.
    pub fn is_idle(&self) -> bool {
        let status = fs::read(format!("/proc/{}/stat", self.child.id())).unwrap_or_default();
        let after_name = status.rsplit(|&byte| byte == b')').next().unwrap_or_default();
        matches!(after_name, [b' ', b'S' | b'T', ..])
    }

    /// The size of its address space, bytes.
    pub fn address_space(&self) -> io::Result<u64> {
        super::address_space(self.child.id())
    }

    pub fn working_folder(&self) -> io::Result<PathBuf> {
        fs::read_link(format!("/proc/{}/cwd", self.child.id()))
    }

    /// Lets it run on no other core. Call it before `ending` has returned one.
    pub fn pin_to(&self, core: &super::CoreClaim) {
        core.extend_to(self.child.id());
    }

    /// How it ended, if it has.
    pub fn ending(&mut self) -> io::Result<Option<Ending>> {
        let status = match self.child.try_wait() {
            // In a program that ignores SIGCHLD, the kernel keeps no status.
            Err(error) if error.raw_os_error() == Some(libc::ECHILD) => Some(ExitStatus::default()),
            status => status?,
        };
        Ok(status.map(|status| match status.signal() {
            Some(libc::SIGXFSZ) => Ending::FileTooLarge,
            Some(signal) => match SIGNALS_FROM_OUTSIDE.iter().find(|(known, _)| *known == signal) {
                Some((_, name)) => Ending::KilledFromOutside(name),
                None => Ending::Signal(describe_signal(signal)),
            },
            None => Ending::Exit(status.code().unwrap_or(0)),
        }))
    }

    /// Kills it without waiting.
    pub fn kill(&mut self) {
        // It fails only if the process is gone already.
        self.child.kill().ok();
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
        self.child.wait().ok();
    }
}

/// A worker asks to be killed when its parent dies, by which Linux means the thread that started
/// it. So all are started by one thread that lasts as long as the host.
fn spawn_from_lasting_thread(command: Command) -> io::Result<Child> {
    type JobRequest = (Command, mpsc::Sender<io::Result<Child>>);
    /// With the id of the process that it runs in, since a forked child does not inherit threads.
    static THREAD: Mutex<Option<(u32, mpsc::Sender<JobRequest>)>> = Mutex::new(None);

    let (reply, result) = mpsc::channel();
    let mut thread = THREAD.lock().unwrap_or_else(PoisonError::into_inner);
    if thread.as_ref().is_none_or(|(owner, _)| *owner != process::id()) {
        let (sender, requests) = mpsc::channel::<JobRequest>();
        thread::Builder::new().name("workers".into()).spawn(|| {
            for (mut command, reply) in requests {
                reply.send(command.spawn()).ok();
            }
        })?;
        std::mem::forget(thread.replace((process::id(), sender)));
    }
    thread.as_ref().and_then(|(_, requests)| requests.send((command, reply)).ok());
    drop(thread);
    result.recv().map_err(io::Error::other)?
}
