//! A worker's side: setting up, and then serving the host's calls.

use super::backoff::YieldBackoff;
use super::protocol::{Reply, WORKER_FLAG, WorkerConfig, unpack_call};
use crate::Fault;
use crate::backend::native::{InstanceServer, Library, SharedCode};
use crate::backend::{Job, MAX_INSTANCES};
use crate::platform::sandbox::{self, Channel, Header, Sandbox};
use crate::platform::{self, Image};
use race_api::{Controls, abi};
use std::env;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::Instant;

/// Whether this program can be its own worker.
pub(super) static HOOKED: AtomicBool = AtomicBool::new(false);
static CRASH_REPORT: OnceLock<(&Header, &[AtomicU32])> = OnceLock::new();

/// Call this first in `main`. If the program was started as a worker it serves as one, and never
/// returns.
pub fn worker_hook() {
    if env::args_os().skip(1).last().is_some_and(|last| last == WORKER_FLAG) {
        run_worker();
    }
    HOOKED.store(true, Relaxed);
}

/// Serves as a worker, in a program that [`Options::worker`](crate::Options::worker) names. The
/// process must have only one thread.
pub fn run_worker() -> ! {
    let Ok(mut channel) = Channel::inherit() else {
        sandbox::exit_saying(&["race: only `race` itself starts workers\n"]);
    };
    match set_up(&channel) {
        Ok((server, is_shared)) => {
            platform::without_unwinding(|| serve(&mut channel, server, is_shared))
        }
        Err(cause) => sandbox::exit_saying(&[&cause]),
    }
}

fn serve(channel: &mut Channel, mut server: InstanceServer, is_shared: bool) -> ! {
    let (mut reply, mut clock) = (Reply::default(), Stopwatch::default());
    let mut backoff = YieldBackoff::default();
    loop {
        let header = channel.header();
        header.out_of_memory.store(sandbox::take_out_of_memory().into(), Relaxed);
        header.printed.store(sandbox::has_printed().into(), Relaxed);
        if is_shared && sandbox::has_open_files() {
            header.keeps_files.store(1, Relaxed);
        }
        reply.notes = server.notes.take();
        channel.send(&reply.encode());
        await_turn(channel, &mut backoff);
        reply = match channel.header().calls.load(Relaxed) {
            0 => do_job(channel, &mut server),
            _ => drive(channel, &mut server, &mut clock),
        };
    }
}

/// Reads its configuration, makes the copies of the library, and confines the process. None of the
/// library's code has run by then. It also returns whether the worker will have several instances.
fn set_up(channel: &Channel) -> Result<(InstanceServer, bool), String> {
    let message = channel.receive(usize::MAX).unwrap_or_default();
    let WorkerConfig { host, name, library, copies, is_shared, folders, memory } =
        postcard::from_bytes(&message).map_err(|_| "the worker's program is of another version")?;
    let (data, scratch) = (folders.data.as_deref(), folders.scratch.as_deref());
    sandbox::erase_environment();
    Sandbox::tie_to_host(host)
        .and_then(|()| sandbox::close_inherited())
        .and_then(|()| sandbox::reserve_signal_stack())
        .and_then(|()| env::set_current_dir(folders.working.as_deref().unwrap_or("/".as_ref())))
        .map_err(|error| error.to_string())?;
    // The copies get descriptors above the driver's limit, so that the limit is the same however
    // many there are.
    Sandbox::reserve_descriptors(copies)?;
    let statics = platform::swappable_statics(library).filter(|_| copies > 1);
    let count = if statics.is_some() { 1 } else { copies };
    let images = Image::private_copies(name, library, data, count, sandbox::OPEN_FILES as i32);
    let images = images.map_err(|error| error.to_string())?;
    let (name, memory) = (name.to_owned(), memory.saturating_add((copies * library.len()) as u64));
    drop(message);

    CRASH_REPORT.get_or_init(|| channel.for_signal_handler());
    sandbox::on_death(report_death);
    Sandbox { data, scratch, memory }.enter()?;
    Ok((instance_server(name, images, statics), is_shared))
}

/// Tells the host what only the dying worker can know. It runs in a signal handler.
fn report_death(_cause: &'static str) {
    let out_of_memory = sandbox::take_out_of_memory();
    sandbox::forbid_core_dump();
    if let Some((header, frames)) = CRASH_REPORT.get() {
        header.out_of_memory.fetch_or(out_of_memory.into(), Relaxed);
        sandbox::library_frames(frames);
    }
}

/// With `statics`, the instances share the code of one image.
fn instance_server(
    name: String,
    mut images: Vec<Image>,
    statics: Option<Range<u64>>,
) -> InstanceServer {
    let (mut shared, mut code) = (None, None);
    let load_library = move || {
        if let Some(shared) = &shared {
            return Ok(Arc::clone(shared));
        }
        let mut image = || {
            images
                .pop()
                .ok_or_else(|| Fault::crashed("changes its flags from one load to the next"))
        };
        if let (Some(statics), None) = (&statics, &code) {
            code = Some(SharedCode::load(image()?, statics.clone())?);
        }
        let library = Arc::new(match &code {
            Some(code) => code.copy(&name)?,
            None => Library::load(image()?, &name, false)?,
        });
        shared = library.info().has(abi::SHARES_LIBRARY).then(|| library.clone());
        Ok(library)
    };
    InstanceServer::new(Box::new(load_library), Arc::default())
}

fn await_turn(channel: &Channel, backoff: &mut YieldBackoff) {
    backoff.yield_until(|| channel.is_my_turn());
    while !channel.is_my_turn() {
        channel.sleep(None);
    }
}

fn do_job(channel: &Channel, server: &mut InstanceServer) -> Reply {
    let message = channel.receive(usize::MAX).unwrap_or_default();
    let Ok(job) = postcard::from_bytes::<Job>(&message) else {
        sandbox::exit_saying(&["it overwrote the host's message"]);
    };
    drop(message);
    let instance = job.instance();
    channel.header().instance.store(instance as u32, Relaxed);
    let result = server.work(job);
    sandbox::flush_output();
    match result {
        Ok(answer) => Reply { answer, ..Reply::default() },
        Err(fault) => Reply { faults: vec![(instance, fault)], ..Reply::default() },
    }
}

/// Makes a tick's calls. They share the time taken evenly, since timing each would cost more than
/// many drivers do.
fn drive(channel: &mut Channel, server: &mut InstanceServer, clock: &mut Stopwatch) -> Reply {
    let (header, calls, controls) = channel.call_buffers();
    let mut faults: Vec<(usize, Fault)> = Vec::new();
    let (mut waiting, mut called, started) = (calls, [0; MAX_INSTANCES], Instant::now());
    for (controls, called) in controls.iter_mut().zip(&mut called) {
        let Some((instance, view, field)) = unpack_call(&mut waiting) else { break };
        header.instance.store(instance as u32, Relaxed);
        (*controls, *called) = (Controls::NONE, instance as u16);
        if let Err(fault) = server.drive(instance, view, field, controls) {
            faults.push((instance, fault));
        }
    }
    let share = clock.cpu_time_since(started) / controls.len() as f64;
    called[..controls.len()].iter().for_each(|&instance| server.charge(instance.into(), share));
    Reply { faults, ..Reply::default() }
}

/// Measures CPU time by the wall clock, which is cheap, unless that may include others' turns on
/// the core.
#[derive(Default)]
struct Stopwatch {
    /// The thread's CPU time when that was last read, s.
    read: f64,
}

impl Stopwatch {
    fn cpu_time_since(&mut self, started: Instant) -> f64 {
        let wall = started.elapsed().as_secs_f64();
        if wall < 20e-6 {
            return wall;
        }
        let before = std::mem::replace(&mut self.read, platform::thread_time());
        wall.min(self.read - before)
    }
}
