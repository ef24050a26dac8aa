//! What the loader reads of a library: its dynamic segment. A library needs no section headers.

use object::elf::{self, Dyn64, FileHeader64, ProgramHeader64, Rela64, Sym64};
use object::read::elf::{Dyn, FileHeader, ProgramHeader};
use object::{LittleEndian, pod};
use std::collections::BTreeSet;

pub(super) type Header = FileHeader64<LittleEndian>;
pub(super) const ENDIAN: LittleEndian = LittleEndian;
/// Longer names, such as some of C++'s templates, are cut off, bytes.
const MAX_NAME: usize = 1024;

/// A library's dynamic segment. Whatever is damaged in it reads as missing.
pub(super) struct Dynamic<'a> {
    bytes: &'a [u8],
    segments: &'a [ProgramHeader64<LittleEndian>],
    entries: &'a [Dyn64<LittleEndian>],
    strings: &'a [u8],
}

impl<'a> Dynamic<'a> {
    pub fn of(bytes: &'a [u8]) -> Dynamic<'a> {
        let segments = Header::parse(bytes).and_then(|it| it.program_headers(ENDIAN, bytes));
        let segments = segments.unwrap_or_default();
        let entries = segments.iter().find_map(|it| it.dynamic(ENDIAN, bytes).ok()?);
        let entries = entries.unwrap_or_default();
        let used = entries.iter().take_while(|entry| entry.tag(ENDIAN) != elf::DT_NULL).count();
        let dynamic = Dynamic { bytes, segments, entries: &entries[..used], strings: &[] };
        Dynamic { strings: dynamic.table(elf::DT_STRTAB).unwrap_or_default(), ..dynamic }
    }

    /// The entry and the name of each library that it needs.
    pub fn needed(&self) -> impl Iterator<Item = (&'a Dyn64<LittleEndian>, &'a [u8])> {
        let needed = self.entries.iter().filter(|entry| entry.tag(ENDIAN) == elf::DT_NEEDED);
        needed.map(|entry| (entry, self.string(entry.val(ENDIAN))))
    }

    /// The name by which other libraries ask for it, if it gives one.
    pub fn soname(&self) -> Option<&'a [u8]> {
        self.value(elf::DT_SONAME).map(|offset| self.string(offset))
    }

    /// Each symbol that the loader looks up for it, with its name.
    pub fn used_symbols(&self) -> impl Iterator<Item = (&'a Sym64<LittleEndian>, &'a [u8])> {
        let relocations = |table, size| {
            let table = self.table(table)?.get(..self.value(size)? as usize)?;
            pod::slice_from_all_bytes::<Rela64<LittleEndian>>(table).ok()
        };
        let tables = [(elf::DT_RELA, elf::DT_RELASZ), (elf::DT_JMPREL, elf::DT_PLTRELSZ)];
        let all = tables.into_iter().filter_map(|(table, size)| relocations(table, size)).flatten();
        let indices: BTreeSet<_> = all.map(|it| it.r_sym(ENDIAN, false) as usize).collect();
        let symbols = self.table(elf::DT_SYMTAB).unwrap_or_default();
        indices.into_iter().filter(|&index| index != 0).filter_map(move |index| {
            let bytes = symbols.get(index * size_of::<Sym64<LittleEndian>>()..)?;
            let (symbol, _) = pod::from_bytes::<Sym64<LittleEndian>>(bytes).ok()?;
            Some((symbol, self.string(symbol.st_name.get(ENDIAN).into())))
        })
    }

    /// The address space that it takes when it is loaded, bytes.
    pub fn loaded_size(&self) -> u64 {
        let end = |it: &ProgramHeader64<_>| it.p_vaddr(ENDIAN).saturating_add(it.p_memsz(ENDIAN));
        self.segments.iter().map(end).max().unwrap_or(0)
    }

    pub fn segments(&self) -> &'a [ProgramHeader64<LittleEndian>] {
        self.segments
    }

    pub fn value(&self, tag: elf::DynamicTag) -> Option<u64> {
        self.entries.iter().find(|entry| entry.tag(ENDIAN) == tag).map(|entry| entry.val(ENDIAN))
    }

    /// The bytes from the address that an entry gives to the end of their segment.
    fn table(&self, tag: elf::DynamicTag) -> Option<&'a [u8]> {
        let address = self.value(tag)?;
        let mut loaded = self.segments.iter().filter(|it| it.p_type(ENDIAN) == elf::PT_LOAD);
        loaded.find_map(|segment| {
            let start = address.checked_sub(segment.p_vaddr(ENDIAN))? as usize;
            segment.data(ENDIAN, self.bytes).ok()?.get(start..).filter(|rest| !rest.is_empty())
        })
    }

    fn string(&self, offset: u64) -> &'a [u8] {
        let rest = self.strings.get(offset as usize..).unwrap_or_default();
        rest[..rest.len().min(MAX_NAME)].split(|&byte| byte == 0).next().unwrap_or_default()
    }
}
