//! The little of WASI that a driver gets: printing, reading its data files, the race's clock, and
//! random bytes from its seed. Every other function of WASI returns "not implemented".

mod files;
mod output;

pub(super) use output::flush;

use super::guest::{Guest, State, host_call};
use super::runtime::{Engine, ExternType, Linker, Module, Val};
use super::{FUEL_PER_SECOND, trap};
use crate::Fault;
use race_api::math::Random;

/// WASI's numbers for the errors that are returned.
mod errno {
    pub const SUCCESS: i32 = 0;
    pub const BAD_DESCRIPTOR: i32 = 8;
    pub const INVALID: i32 = 28;
    pub const TOO_MANY_FILES: i32 = 33;
    pub const NO_SUCH_FILE: i32 = 44;
    pub const NOT_IMPLEMENTED: i32 = 52;
    pub const READ_ONLY: i32 = 69;
}

/// The most arguments that a function of WASI has.
type Arguments = [u64; 9];
/// Returns one of the [`errno`]s.
type Function = fn(&mut Guest, Arguments) -> Result<i32, Fault>;

#[derive(Clone)]
pub(super) struct WasiState {
    random: Random,
    output: output::Output,
    files: files::OpenFiles,
}

impl WasiState {
    pub fn new(seed: u64) -> WasiState {
        WasiState {
            random: Random::new(seed),
            output: Default::default(),
            files: Default::default(),
        }
    }
}

/// Supplies every import of a module. An error is the end of a sentence about the module's file.
pub(super) fn linker(engine: &Engine, module: &Module) -> Result<Linker<State>, String> {
    let mut linker = Linker::new(engine);
    // A module may import a function twice.
    linker.allow_shadowing(true);
    for import in module.imports() {
        let (name, wrong_type) =
            (import.name(), || format!("imports `{:.80}` with the wrong type", import.name()));
        let ExternType::Func(kind) = import.ty() else { return Err(wrong_type()) };
        let function = function(name);
        let defined =
            linker.func_new(import.module(), name, kind.clone(), move |module, values, results| {
                host_call(module, |guest| call(guest, function, values, results))
            });
        defined.map_err(|_| wrong_type())?;
    }
    Ok(linker)
}

fn call(
    guest: &mut Guest,
    function: Function,
    values: &[Val],
    results: &mut [Val],
) -> Result<(), Fault> {
    let mut arguments = Arguments::default();
    for (argument, value) in arguments.iter_mut().zip(values) {
        *argument = value
            .i32()
            .map(|it| u64::from(it as u32))
            .or(value.i64().map(|it| it as u64))
            .unwrap_or(0);
    }
    let errno = function(guest, arguments)?;
    results.fill(Val::I32(errno));
    Ok(())
}

fn function(name: &str) -> Function {
    match name {
        "args_get" | "environ_get" | "sched_yield" => |_, _| Ok(errno::SUCCESS),
        "args_sizes_get" | "environ_sizes_get" => |guest, [count, size, ..]| {
            put(guest, count, &[0; 4]).and_then(|_| put(guest, size, &[0; 4]))
        },
        "clock_res_get" => |guest, [_, result, ..]| put(guest, result, &1u64.to_le_bytes()),
        "clock_time_get" => |guest, [_, _, result, ..]| {
            let nanoseconds = (guest.own().clock * 1e9) as u64;
            put(guest, result, &nanoseconds.to_le_bytes())
        },
        "poll_oneoff" => sleep,
        "proc_exit" => |guest, [status, ..]| {
            Err(trap::crashed(guest, &format!("it exited with status {}", status as i32)))
        },
        "random_get" => random_bytes,
        "fd_write" => output::write,
        "fd_close" => files::close,
        "fd_fdstat_get" => files::descriptor_status,
        "fd_filestat_get" => files::file_status,
        "fd_pread" => files::read_at,
        "fd_prestat_dir_name" => files::folder_name,
        "fd_prestat_get" => files::folder_status,
        "fd_read" => files::read,
        "fd_seek" => files::seek,
        "fd_tell" => {
            |guest, [file, result, ..]| files::seek(guest, [file, 0, 1, result, 0, 0, 0, 0, 0])
        }
        "path_filestat_get" => files::path_status,
        "path_open" => files::open,
        _ => |_, _| Ok(errno::NOT_IMPLEMENTED),
    }
}

/// Writes a function's result at the address that the module gave for it.
fn put(guest: &mut Guest, address: u64, bytes: &[u8]) -> Result<i32, Fault> {
    guest.write(address as u32, bytes).map(|()| errno::SUCCESS)
}

/// The address and the length of each buffer in a list of them.
fn buffers(guest: &mut Guest, list: u64, count: u64) -> Result<Vec<(u32, u64)>, Fault> {
    const MAX_BUFFERS: u64 = 1024;
    let count = count.min(MAX_BUFFERS);
    guest.charge(20 * count)?;
    let pairs = guest.bytes(list as u32, 8 * count)?.chunks(8).map(bytemuck::pod_read_unaligned);
    Ok(pairs.map(|[address, length]: [u32; 2]| (address, length.into())).collect())
}

fn random_bytes(guest: &mut Guest, [address, length, ..]: Arguments) -> Result<i32, Fault> {
    let mut random = guest.own().wasi.random.clone();
    for chunk in guest.bytes(address as u32, length)?.chunks_mut(8) {
        chunk.copy_from_slice(&random.bits().to_le_bytes()[..chunk.len()]);
    }
    guest.own().wasi.random = random;
    guest.charge(length).map(|()| errno::SUCCESS)
}

/// Returns at once from waiting for one clock, and charges the time as a native driver's sleep is.
fn sleep(
    guest: &mut Guest,
    [request, event, count, event_count, ..]: Arguments,
) -> Result<i32, Fault> {
    const CLOCK: u8 = 0;
    if count != 1 {
        return Ok(errno::NOT_IMPLEMENTED);
    }
    let [user_data, kind, _, nanoseconds, _, flags]: [u64; 6] =
        bytemuck::pod_read_unaligned(guest.bytes(request as u32, 48)?);
    if kind as u8 != CLOCK {
        return Ok(errno::NOT_IMPLEMENTED);
    }
    let since = if flags & 1 == 1 { guest.own().clock } else { 0.0 };
    guest.charge(((nanoseconds as f64 * 1e-9 - since) * FUEL_PER_SECOND) as u64)?;
    put(guest, event, bytemuck::cast_slice(&[user_data, 0, 0, 0]))?;
    put(guest, event_count, &1u32.to_le_bytes())
}
