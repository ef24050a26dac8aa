//! Finding the function and the line of a crash in a library's symbols and debugging information.

use crate::platform::imported_functions;
use crate::platform::linux::dynamic::{ENDIAN, Header};
use addr2line::gimli::{self, EndianSlice};
use object::elf;
use object::read::elf::{FileHeader, SectionHeader, SectionTable, Sym};

/// How the names of functions start that belong to a language's own library and not to the driver.
const RUNTIME_PREFIXES: [&str; 9] =
    ["_", "std::", "core::", "alloc::", "panic_", "rust_", "race_api::", "fpc_", "SYSTEM_"];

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
    let function: String = function.chars().take(120).collect();
    Some(format!("in `{function}`{}", line.map(|line| format!(" at {line}")).unwrap_or_default()))
}

fn is_runtime(function: &str) -> bool {
    // A template's name starts with its return type, and a trait's method with `<`.
    let path = function.split('(').next().unwrap_or_default().split('<').find(|it| !it.is_empty());
    let path = path.unwrap_or_default();
    let path =
        if function.starts_with('<') { path } else { path.rsplit(' ').next().unwrap_or(path) };
    RUNTIME_PREFIXES.iter().any(|prefix| path.starts_with(prefix))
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
        let name = String::from_utf8_lossy(&name[..name.len().min(1024)]);
        // A compiler marks a part or a special form of a function with a suffix such as `.cold`.
        let is_rust = name.contains("17h") || name.starts_with("_R");
        let name = if is_rust { &name } else { name.split('.').next().unwrap_or_default() };
        // A plain C name such as `f` would also pass for the mangled name of a type.
        let mangled = name.starts_with('_');
        Some(if mangled { addr2line::demangle_auto(name.into(), None).into() } else { name.into() })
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn functions_of_a_languages_own_library_are_told_from_the_authors() {
        let of_runtime = [
            "std::vector<double, std::allocator<double> >::at(unsigned long)",
            "void std::sort<int*>(int*, int*)",
            "<alloc::vec::Vec<T> as core::ops::Index<I>>::index",
        ];
        let of_author =
            ["drive", "plan(std::vector<double>)", "<mine::Mine as race_api::Driver>::drive"];
        assert_eq!(
            (of_runtime.map(is_runtime), of_author.map(is_runtime)),
            ([true; 3], [false; 3])
        );
    }
}
