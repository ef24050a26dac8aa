//! The options of compilers and linkers that depend on the operating system. These are for Linux, with
//! GCC or Clang and a linker that takes GNU's options.

use super::symbols::ENTRY;
use crate::disk;
use race_formats::FileError;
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
pub fn wrap_option(function: &str) -> Option<String> {
    function.strip_prefix("__wrap_").map(|original| format!("-Wl,--wrap={original}"))
}
