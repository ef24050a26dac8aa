//! The options of compilers and linkers that depend on the operating system. These are for Linux, with
//! GCC or Clang and a linker that takes GNU's options.

use super::symbols::ENTRY;
use crate::disk;
use race_formats::FileError;
use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

/// The extension of a shared library, without the dot.
pub const LIBRARY_SUFFIX: &str = std::env::consts::DLL_EXTENSION;

/// Makes C or C++ code that can go into a shared library.
pub const C_LIBRARY_CODE: &[&str] = &["-fPIC"];
/// The same for Free Pascal.
pub const PASCAL_LIBRARY_CODE: &[&str] = &["-Cg"];
/// Keeps the names in C++ code private to the library, and stops the C library's headers from
/// replacing calls with checked forms, which the RARS adapter does not wrap.
pub const RARS_CODE: &[&str] = &["-fvisibility=hidden", "-U_FORTIFY_SOURCE"];
/// The system's libraries that every driver is linked with. They go after the object files.
pub const LIBRARIES: &[&str] = &["-lm"];

/// Adds the options that link a shared library with no undefined names. It exports only the entry, so
/// that no other name can clash with one in the host or in another copy of the driver. The list of
/// exports is written to `exports`.
pub fn link_library(linker: &mut Command, exports: &Path, strip: bool) -> Result<(), FileError> {
    disk::write(exports, format!("{{ global: {ENTRY}; local: *; }};\n"))?;
    linker.args(["-shared", "-Wl,-z,defs"]);
    linker.args(["-Xlinker", "--version-script", "-Xlinker"]).arg(exports);
    linker.args(strip.then_some("-s"));
    Ok(())
}

/// If `function` is a wrapper such as `__wrap_fopen`, the linker's option that sends every call of the
/// original to it.
pub fn wrap_option(function: &str) -> Option<OsString> {
    function.strip_prefix("__wrap_").map(|original| format!("-Wl,--wrap={original}").into())
}

/// The linker's options that keep the loader from running a library's static initialisers. They go
/// into an array from the symbol `NAME` to `NAME_end` instead. The linker's script is written to
/// `script`.
pub fn hide_initialisers(script: &Path, name: &str) -> Result<[OsString; 2], FileError> {
    let text = format!(
        "SECTIONS {{ .{name} : ALIGN(8) {{
            HIDDEN({name} = .);
            KEEP(*(SORT_BY_INIT_PRIORITY(.init_array.*)))
            KEEP(*(EXCLUDE_FILE(*crtbegin*.o) .init_array))
            HIDDEN({name}_end = .);
        }} }} INSERT AFTER .data;\n"
    );
    disk::write(script, text).map(|()| ["-T".into(), script.into()])
}

/// The option that lets the linker find, in `folder`, the libraries that other libraries need.
pub fn indirect_search_option(folder: &Path) -> OsString {
    OsString::from_iter(["-rpath-link=".as_ref(), folder.as_os_str()])
}
