//! What the adapter needs of each system's linker: that some of a robot's calls reach it, and that the
//! robot's static initialisers wait for it.

use crate::build::Job;
use crate::build::symbols::Symbols;
use crate::disk;
use object::{File, Object, ObjectSection};
use race_formats::FileError;
use race_plugins::System;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// Keeps the names in C++ code private to the library, and stops the C library's headers from
/// replacing calls with checked forms, which the adapter does not wrap. To a robot `WIN32` means the
/// program of RARS for Windows, with its graphics.
pub const CODE_OPTIONS: &[&str] = &["-fvisibility=hidden", "-U_FORTIFY_SOURCE", "-UWIN32"];

/// Gathers the initialisers into an array between two symbols that the adapter knows.
const LINUX_SCRIPT: &str = "SECTIONS { .race_rars_initialisers : ALIGN(8) {
    HIDDEN(race_rars_initialisers = .);
    KEEP(*(SORT_BY_INIT_PRIORITY(.init_array.*)))
    KEEP(*(EXCLUDE_FILE(*crtbegin*.o) .init_array))
    HIDDEN(race_rars_initialisers_end = .);
} } INSERT AFTER .data;\n";

/// The object files to link in place of the robot's own, and the linker's options.
pub fn prepare(
    job: &Job,
    objects: &[PathBuf],
    adapter: &Path,
) -> Result<(Vec<PathBuf>, Vec<OsString>), FileError> {
    if System::HERE == System::Linux {
        let script = job.path("script");
        disk::write(&script, LINUX_SCRIPT)?;
        let functions = Symbols::of(&[adapter.into()])?.functions;
        let wrapped = functions.iter().filter_map(|function| function.strip_prefix("__wrap_"));
        let wraps = wrapped.map(|original| format!("-Wl,--wrap={original}").into());
        return Ok((objects.into(), wraps.chain(["-T".into(), script.into()]).collect()));
    }
    // Here the headers redirect the calls, and no linker takes a script.
    let mut copies = Vec::new();
    for (index, object) in objects.iter().enumerate() {
        let copy = copies.push_mut(job.path(&format!("deferred-{index}.o")));
        disk::write(copy, with_deferred_initialisers(&disk::read(object)?))?;
    }
    // This stands in for the adapter's weak definitions.
    let first_wins = (System::HERE == System::Windows).then_some("-Wl,--allow-multiple-definition");
    Ok((copies, first_wins.into_iter().map(OsString::from).collect()))
}

/// An object file of Windows or macOS in which the section of initialisers is plain data, under the
/// name that the adapter looks for.
fn with_deferred_initialisers(object: &[u8]) -> Vec<u8> {
    /// Where a section of macOS has its type and attributes, bytes from its name.
    const FLAGS: usize = 64;
    const PLAIN_AND_KEPT: u32 = 0x1000_0000;
    let mut copy = object.to_vec();
    let Ok(file) = File::parse(object) else { return copy };
    for name in file.sections().filter_map(|section| section.name_bytes().ok()) {
        // These names are short enough to be in the section's header, and are its first field.
        let header = &mut copy[name.as_ptr().addr().saturating_sub(object.as_ptr().addr())..];
        match name {
            b".ctors" => header[..8].copy_from_slice(b".data$01"),
            b"__mod_init_func" => {
                header[..16].copy_from_slice(b"__rars_init\0\0\0\0\0");
                header[FLAGS..][..4].copy_from_slice(&PLAIN_AND_KEPT.to_le_bytes());
            }
            _ => {}
        }
    }
    copy
}
