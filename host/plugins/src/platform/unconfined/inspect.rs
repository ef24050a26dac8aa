//! Reading a library of Windows or macOS without loading it.

use crate::System;
use crate::system::Defect;
use object::{Architecture, File, FileKind, Object, ObjectKind, ObjectSegment};

/// Checks a file that is in this system's format.
pub(crate) fn check_library(bytes: &[u8]) -> Result<(), Defect> {
    // A universal library of macOS holds one for each of several processors, and the loader chooses.
    if FileKind::parse(bytes) == Ok(FileKind::MachOFat32) {
        return Ok(());
    }
    let file = File::parse(bytes).map_err(|_| Defect::Damaged)?;
    let own =
        if cfg!(target_arch = "aarch64") { Architecture::Aarch64 } else { Architecture::X86_64 };
    if file.architecture() != own {
        return Err(Defect::OtherProcessor);
    }
    // A bundle of macOS, which is of no kind that is known here, can be loaded too.
    if matches!(file.kind(), ObjectKind::Relocatable | ObjectKind::Executable) {
        return Err(Defect::NoLibrary);
    }
    let is_whole = file.segments().all(|segment| segment.data().is_ok());
    if is_whole { Ok(()) } else { Err(Defect::Damaged) }
}

/// The names of the symbols that a library takes from other libraries.
pub(crate) fn imported_functions(bytes: &[u8]) -> Vec<String> {
    let Ok(file) = File::parse(bytes) else { return Vec::new() };
    let imports = file.imports().into_iter().flatten().map_while(Result::ok);
    let names = imports.filter_map(|import| str::from_utf8(import.name().into_name()?).ok());
    names.map(|name| System::HERE.name_in_c(name).into()).collect()
}
