//! Checking a library's format, and making its copies independent of each other.

use super::dynamic::{Dynamic, ENDIAN, Header};
use super::libc_overrides::replacement;
use crate::system::Defect;
use object::read::elf::{FileHeader, ProgramHeader, Sym};
use object::{Pod, elf, pod};

/// Checks a file that is in this system's format.
pub(crate) fn check_library(bytes: &[u8]) -> Result<(), Defect> {
    // After the magic number come the width of a word and the order of its bytes.
    if matches!(bytes.get(4..6), Some(&[width, order]) if (width, order) != (2, 1)) {
        return Err(Defect::OtherProcessor);
    }
    let header = Header::parse(bytes).map_err(|_| Defect::Damaged)?;
    let machine = if cfg!(target_arch = "aarch64") { elf::EM_AARCH64 } else { elf::EM_X86_64 };
    if header.e_machine(ENDIAN) != machine {
        return Err(Defect::OtherProcessor);
    }
    if header.e_type(ENDIAN) != elf::ET_DYN {
        return Err(Defect::NoLibrary);
    }
    // The loader would map what is missing, and crash on touching it.
    let segments = header.program_headers(ENDIAN, bytes).map_err(|_| Defect::Damaged)?;
    let whole = segments.iter().all(|segment| segment.data(ENDIAN, bytes).is_ok());
    if whole { Ok(()) } else { Err(Defect::Damaged) }
}

/// The names of the symbols that a library takes from other libraries.
pub(crate) fn imported_functions(bytes: &[u8]) -> Vec<String> {
    let dynamic = Dynamic::of(bytes);
    let imported = dynamic.used_symbols().filter(|(symbol, _)| symbol.is_undefined(ENDIAN));
    imported.map(|(_, name)| String::from_utf8_lossy(name).into()).collect()
}

/// The library with its symbols changed so that copies of it share no state. It is good only for
/// this process. It no longer asks the loader for the libraries whose names `is_supplied` accepts.
pub(super) fn made_private(bytes: &[u8], is_supplied: impl Fn(&[u8]) -> bool) -> Vec<u8> {
    let (dynamic, mut copy) = (Dynamic::of(bytes), bytes.to_vec());
    for (original, name) in dynamic.used_symbols() {
        let mut symbol = *original;
        if symbol.st_bind() == elf::STB_GNU_UNIQUE {
            // C++ marks the statics of inline functions so, to have one in the whole process.
            symbol.set_st_info(elf::STB_WEAK, symbol.st_type());
        } else if let Some(address) = replacement(name).filter(|_| symbol.is_undefined(ENDIAN)) {
            // The loader takes a local, absolute symbol as it stands.
            symbol.set_st_info(elf::STB_LOCAL, elf::STT_FUNC);
            symbol.st_shndx.set(ENDIAN, elf::SHN_ABS);
            symbol.st_value.set(ENDIAN, address as u64);
        }
        overwrite(&mut copy, bytes, original, symbol);
    }
    for (original, _) in dynamic.needed().filter(|(_, name)| is_supplied(name)) {
        // The loader ignores this tag in a library.
        let mut entry = *original;
        entry.d_tag.set(ENDIAN, elf::DT_DEBUG);
        overwrite(&mut copy, bytes, original, entry);
    }
    copy
}

/// Writes `new` into `copy`, at the place that `original` has within `bytes`.
fn overwrite<T: Pod>(copy: &mut [u8], bytes: &[u8], original: &T, new: T) {
    let offset = std::ptr::from_ref(original).addr() - bytes.as_ptr().addr();
    copy[offset..][..size_of::<T>()].copy_from_slice(pod::bytes_of(&new));
}
