//! Checking a library's format, and making its copies independent of each other.

use super::libc_overrides::replacement;
use object::elf::{self, FileHeader64};
use object::read::elf::{FileHeader, ProgramHeader, Sym};
use object::{LittleEndian, pod};

type Header = FileHeader64<LittleEndian>;
const ENDIAN: LittleEndian = LittleEndian;

/// Says why the bytes are no library for this machine, as the end of a sentence about their file.
pub(crate) fn check_format(bytes: &[u8]) -> Result<(), String> {
    let build = "`race drivers build` makes one from a source or object file";
    let foreign = |system: &str| {
        let here = std::env::consts::ARCH;
        Err(format!("is built for {system}; ask its author for a build for Linux on {here}"))
    };
    match bytes {
        [b'M', b'Z', ..] => return foreign("Windows"),
        [0xcf, 0xfa, 0xed, 0xfe, ..] | [0xca, 0xfe, 0xba, 0xbe, ..] => return foreign("macOS"),
        [0x7f, b'E', b'L', b'F', 2, 1, ..] => {}
        [0x7f, b'E', b'L', b'F', _, _, ..] => return foreign("another processor"),
        _ => return Err(format!("is not a shared library; {build}")),
    }
    let damaged = || "is cut short or damaged; copy or build it again".to_owned();
    let header = Header::parse(bytes).map_err(|_| damaged())?;
    let machine = if cfg!(target_arch = "aarch64") { elf::EM_AARCH64 } else { elf::EM_X86_64 };
    if header.e_machine(ENDIAN) != machine {
        return foreign("another processor");
    }
    if header.e_type(ENDIAN) != elf::ET_DYN {
        return Err(format!("is an object file or a program, not a shared library; {build}"));
    }
    // The loader would map what is missing, and crash on touching it.
    let segments = header.program_headers(ENDIAN, bytes).map_err(|_| damaged())?;
    let whole = segments.iter().all(|segment| segment.data(ENDIAN, bytes).is_ok());
    if whole { Ok(()) } else { Err(damaged()) }
}

/// The library with its symbols changed so that copies of it share no state. It is good only for
/// this process.
pub(super) fn made_private(bytes: &[u8]) -> Vec<u8> {
    let mut copy = bytes.to_vec();
    let table = Header::parse(bytes).and_then(|header| header.sections(ENDIAN, bytes));
    let Ok(table) = table.and_then(|table| table.symbols(ENDIAN, bytes, elf::SHT_DYNSYM)) else {
        return copy;
    };
    for original in table.iter() {
        let mut symbol = *original;
        let name = table.symbol_name(ENDIAN, original).unwrap_or_default();
        let replacement = replacement(name);
        if symbol.st_bind() == elf::STB_GNU_UNIQUE {
            // C++ marks the statics of inline functions so, to have one in the whole process.
            symbol.set_st_info(elf::STB_WEAK, symbol.st_type());
        } else if let Some(address) = replacement.filter(|_| symbol.is_undefined(ENDIAN)) {
            // The loader takes a local, absolute symbol as it stands.
            symbol.set_st_info(elf::STB_LOCAL, elf::STT_FUNC);
            symbol.st_shndx.set(ENDIAN, elf::SHN_ABS);
            symbol.st_value.set(ENDIAN, address as u64);
        } else {
            continue;
        }
        let offset = std::ptr::from_ref(original).addr() - bytes.as_ptr().addr();
        copy[offset..][..size_of_val(&symbol)].copy_from_slice(pod::bytes_of(&symbol));
    }
    copy
}
