//! The ways in which a process crashes.

use std::io;
use std::os::windows::io::AsRawHandle;
use std::ptr::null_mut;
use std::sync::OnceLock;
use windows_sys::Win32::Foundation::{
    EXCEPTION_ACCESS_VIOLATION, EXCEPTION_BREAKPOINT, EXCEPTION_ILLEGAL_INSTRUCTION,
    EXCEPTION_INT_DIVIDE_BY_ZERO, EXCEPTION_STACK_OVERFLOW, NTSTATUS,
};
use windows_sys::Win32::Storage::FileSystem::WriteFile;
use windows_sys::Win32::System::Diagnostics::Debug::{
    EXCEPTION_CONTINUE_SEARCH, EXCEPTION_POINTERS, LPTOP_LEVEL_EXCEPTION_FILTER,
    SetUnhandledExceptionFilter,
};
use windows_sys::Win32::System::Threading::{GetCurrentProcess, TerminateProcess};

static HANDLER: OnceLock<fn(&'static str)> = OnceLock::new();
static EARLIER_FILTER: OnceLock<LPTOP_LEVEL_EXCEPTION_FILTER> = OnceLock::new();

/// Calls `handler` with the cause when nothing deals with an exception. If that returns, the process
/// goes on to die as it would have. Only the first call counts. `exit` and `abort` raise no exception.
pub(in crate::platform) fn on_death(handler: fn(&'static str)) {
    if HANDLER.set(handler).is_ok() {
        // SAFETY: the filter lasts as long as the process.
        EARLIER_FILTER.get_or_init(|| unsafe { SetUnhandledExceptionFilter(Some(crashing)) });
    }
}

unsafe extern "system" fn crashing(exception: *const EXCEPTION_POINTERS) -> i32 {
    // SAFETY: the system passes a valid record.
    let code = unsafe { (*(*exception).ExceptionRecord).ExceptionCode };
    HANDLER.get().inspect(|handler| handler(describe_exception(code)));
    match EARLIER_FILTER.get().copied().flatten() {
        // SAFETY: the system's own call is passed on.
        Some(earlier) => unsafe { earlier(exception) },
        None => EXCEPTION_CONTINUE_SEARCH,
    }
}

fn describe_exception(code: NTSTATUS) -> &'static str {
    match code {
        EXCEPTION_ACCESS_VIOLATION => "access violation (a bad pointer)",
        EXCEPTION_STACK_OVERFLOW => "stack overflow",
        EXCEPTION_ILLEGAL_INSTRUCTION | EXCEPTION_BREAKPOINT => "illegal instruction or trap",
        EXCEPTION_INT_DIVIDE_BY_ZERO => "a whole number divided by zero",
        _ => "an exception that it did not catch",
    }
}

/// Writes to standard error and ends the process with status 1. It neither waits nor allocates.
pub(in crate::platform) fn exit_saying(parts: &[&str]) -> ! {
    let error = io::stderr().as_raw_handle();
    // SAFETY: each write reads only its text, and writes only its count.
    unsafe {
        for part in parts {
            WriteFile(error, part.as_ptr(), part.len() as u32, &mut 0, null_mut());
        }
        TerminateProcess(GetCurrentProcess(), 1);
    }
    std::process::abort()
}
