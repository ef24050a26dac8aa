//! Finding the function and the line of a crash in a library's symbols and debugging information.

use crate::function_names::{is_runtime, readable};
use crate::platform::imported_functions;
use crate::platform::linux::dynamic::{ENDIAN, Header};
use addr2line::gimli::{self, EndianSlice};
use object::elf;
use object::read::elf::{FileHeader, SectionHeader, SectionTable, Sym};

/// The innermost of these places in a library that is in the author's own code, in words such as
/// "in `drive` at mine.c:12". Nothing if the library has no names for them.
pub(crate) fn crash_site(library: &[u8], offsets: &[u64]) -> Option<String> {
    let sections = Header::parse(library).ok()?.sections(ENDIAN, library).ok()?;
    let named = offsets
        .iter()
        .filter_map(|&offset| Some((offset, function_at(&sections, library, offset)?)));
    let named: Vec<_> = named.collect();
    let (offset, function) = named.iter().find(|(_, name)| !is_runtime(name)).or(named.first())?;
    // The parser reads a stranger's data. If it ever panics, only the line is lost.
    let line = std::panic::catch_unwind(|| line_at(&sections, library, *offset)).ok().flatten();
    Some(format!("in `{function}`{}", line.map(|line| format!(" at {line}")).unwrap_or_default()))
}

fn function_at(sections: &SectionTable<Header>, library: &[u8], offset: u64) -> Option<String> {
    [elf::SHT_SYMTAB, elf::SHT_DYNSYM].into_iter().find_map(|kind| {
        let table = sections.symbols(ENDIAN, library, kind).ok()?;
        let symbol = table.iter().find(|symbol| {
            let within = offset.checked_sub(symbol.st_value(ENDIAN));
            symbol.st_type() == elf::STT_FUNC
                && within.is_some_and(|it| it < symbol.st_size(ENDIAN))
        })?;
        let name = table.symbol_name(ENDIAN, symbol).ok()?;
        Some(readable(&String::from_utf8_lossy(&name[..name.len().min(1024)])))
    })
}

fn line_at(sections: &SectionTable<Header>, library: &[u8], offset: u64) -> Option<String> {
    let section = |id: gimli::SectionId| {
        let found = sections.section_by_name(ENDIAN, id.name().as_bytes());
        let bytes = found.and_then(|(_, section)| section.data(ENDIAN, library).ok());
        Ok::<_, ()>(EndianSlice::new(bytes.unwrap_or_default(), gimli::LittleEndian))
    };
    let context = addr2line::Context::from_dwarf(gimli::Dwarf::load(section).ok()?).ok()?;
    let location = context.find_location(offset).ok()??;
    // Only the file's name: its folder is the author's private matter, and a season's site is public.
    Some(format!("{}:{}", location.file?.rsplit(['/', '\\']).next()?, location.line?))
}

/// Whether a library calls a function that starts a thread.
pub(crate) fn starts_threads(library: &[u8]) -> bool {
    let starters = ["pthread_create", "thrd_create", "_ZNSt6thread15_M_start", "GOMP_parallel"];
    let imported = imported_functions(library);
    imported.iter().any(|name| starters.iter().any(|starter| name.starts_with(starter)))
}
