//! Ctrl-C, the console's modes, and standard output.

use libloading::os::windows::Library;
use std::ffi::c_int;
use std::fs::File;
use std::io::{self, Write};
use std::os::windows::io::{AsHandle, AsRawHandle};
use std::sync::{Mutex, PoisonError};
use windows_sys::Win32::Foundation::{
    HANDLE_FLAG_PROTECT_FROM_CLOSE, STATUS_CONTROL_C_EXIT, SetHandleInformation,
};
use windows_sys::Win32::System::Console::{
    CONSOLE_MODE, GetConsoleMode, STD_OUTPUT_HANDLE, SetConsoleMode, SetStdHandle,
};

/// The number of the signal that Ctrl-C is on other systems.
const INTERRUPT: i32 = 2;

/// Calls `handler`, on a thread of its own, at Ctrl-C or Ctrl-Break or when the console is closed. If
/// those cannot be caught, they keep their usual effect.
pub fn on_termination(handler: fn(i32)) {
    ctrlc::set_handler(move || handler(INTERRUPT)).ok();
}

/// Ends the process as Ctrl-C would have, so that a script stops too.
pub fn die_of(_signal: i32) -> ! {
    std::process::exit(STATUS_CONTROL_C_EXIT)
}

/// The console's input with its mode, and its screen.
static SAVED: Mutex<Option<(File, CONSOLE_MODE, File)>> = Mutex::new(None);

/// Turn this on just before taking over the console, and off after giving it back. Meanwhile a
/// trusted driver's crash restores its mode, its main screen and its cursor.
pub fn guard_terminal(on: bool) {
    let open = |name| File::options().read(true).write(true).open(name).ok();
    let save = || {
        let (input, screen, mut mode) = (open("CONIN$")?, open("CONOUT$")?, 0);
        // SAFETY: the handle is open, and the call writes only to `mode`.
        let is_known = unsafe { GetConsoleMode(input.as_raw_handle(), &mut mode) } != 0;
        is_known.then_some((input, mode, screen))
    };
    *SAVED.lock().unwrap_or_else(PoisonError::into_inner) = on.then(save).flatten();
}

/// Restores a guarded console. It neither waits nor allocates, so it may be called after a crash.
pub fn restore_terminal() {
    if let Ok(Some((input, mode, screen))) = SAVED.try_lock().as_deref_mut() {
        // SAFETY: the handle is open.
        unsafe { SetConsoleMode(input.as_raw_handle(), *mode) };
        screen.write_all(crate::platform::NORMAL_SCREEN).ok();
    }
}

/// Returns the real standard output, and sends what is written there from now on to standard error.
/// That keeps what trusted drivers print out of a program's results.
pub fn reserve_stdout() -> io::Result<File> {
    let real = io::stdout().as_handle().try_clone_to_owned()?;
    // Each C runtime takes the handle when it is loaded. So those that are loaded already must be
    // told of the change, and then each of them would close that same handle.
    let protect = HANDLE_FLAG_PROTECT_FROM_CLOSE;
    // SAFETY: the handle stays open.
    checked(unsafe { SetHandleInformation(io::stdout().as_raw_handle(), protect, protect) })?;
    for runtime in ["msvcrt.dll", "ucrtbase.dll"].into_iter().flat_map(Library::open_already_loaded)
    {
        // SAFETY: that is the type of `_dup2`. Descriptor 1 stays open, and only leads elsewhere.
        let status = unsafe {
            let redirect = runtime.get::<unsafe extern "C" fn(c_int, c_int) -> c_int>(c"_dup2");
            redirect.map_err(io::Error::other)?(2, 1)
        };
        if status != 0 {
            return Err(io::Error::other("standard output cannot be sent to standard error"));
        }
    }
    // SAFETY: standard error stays open for as long as the process runs.
    checked(unsafe { SetStdHandle(STD_OUTPUT_HANDLE, io::stderr().as_raw_handle()) })?;
    Ok(real.into())
}

/// The result of a call that returns 0 for an error.
fn checked(result: i32) -> io::Result<()> {
    if result == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}
