//! What object files and libraries define and need.

use crate::disk;
use object::{BinaryFormat, File, Object, ObjectKind, ObjectSection, ObjectSymbol};
use object::{SectionFlags, SectionKind, Symbol, SymbolKind, pe};
use race_formats::FileError;
use race_plugins::System;
use std::collections::BTreeSet;
use std::path::PathBuf;

/// The symbol that a driver exports.
pub const ENTRY: &str = "race_driver_entry";

/// The symbols of object files that are to be linked together.
#[derive(Default)]
pub struct Symbols {
    /// The global names that they define.
    pub defined: BTreeSet<String>,
    /// The global functions that they define, except inline ones.
    pub functions: BTreeSet<String>,
    /// What they refer to and none of them defines.
    pub undefined: BTreeSet<String>,
    /// The texts among their constants.
    pub texts: BTreeSet<String>,
}

impl Symbols {
    pub fn of(objects: &[PathBuf]) -> Result<Symbols, FileError> {
        let mut symbols = Symbols::default();
        for path in objects {
            let bytes = disk::read(path)?;
            let file = File::parse(&*bytes).ok().filter(is_own_object);
            let file = file.ok_or_else(|| {
                let (system, remedy) = (System::HERE, "build the driver from its source");
                FileError::new(path, format_args!("is no object file for {system}; {remedy}"))
            })?;
            for symbol in file.symbols().filter(ObjectSymbol::is_global) {
                let name = System::HERE.name_in_c(symbol.name().unwrap_or_default()).to_owned();
                if symbol.is_undefined() {
                    symbols.undefined.insert(name);
                    continue;
                }
                if symbol.kind() == SymbolKind::Text && !is_inline(&file, &symbol) {
                    symbols.functions.insert(name.clone());
                }
                symbols.defined.insert(name);
            }
            symbols.texts.extend(texts(&file));
        }
        Ok(Symbols { undefined: &symbols.undefined - &symbols.defined, ..symbols })
    }

    /// Whether they need the C++ library.
    pub fn need_cpp(&self) -> bool {
        let is_cpp = |name: &String| ["_Z", "__gxx", "__cxa"].iter().any(|it| name.starts_with(it));
        self.undefined.iter().any(is_cpp)
    }
}

fn is_own_object(file: &File) -> bool {
    let format = match System::HERE {
        System::Linux => BinaryFormat::Elf,
        System::MacOs => BinaryFormat::MachO,
        System::Windows => BinaryFormat::Coff,
    };
    file.format() == format && file.kind() == ObjectKind::Relocatable
}

/// Whether several object files may define a function. Windows marks its section, not its symbol.
fn is_inline(file: &File, symbol: &Symbol) -> bool {
    let section = symbol.section_index().and_then(|index| file.section_by_index(index).ok());
    match section.map(|section| section.flags()) {
        Some(SectionFlags::Coff { characteristics }) => {
            characteristics.contains(pe::IMAGE_SCN_LNK_COMDAT)
        }
        _ => symbol.is_weak(),
    }
}

fn texts<'a>(file: &'a File) -> impl Iterator<Item = String> + 'a {
    use SectionKind::{Data, ReadOnlyData, ReadOnlyString};
    let constants =
        file.sections().filter(|it| matches!(it.kind(), Data | ReadOnlyData | ReadOnlyString));
    let runs =
        constants.flat_map(|section| section.data().unwrap_or_default().split(|&byte| byte == 0));
    let is_text = |run: &&[u8]| run.len() > 2 && run.iter().all(u8::is_ascii_graphic);
    runs.filter(is_text).map(|run| String::from_utf8_lossy(run).into())
}

/// Whether a shared library exports the entry.
pub fn exports_entry(library: &[u8]) -> bool {
    let Ok(file) = File::parse(library) else { return false };
    let mut exports = file.exports().into_iter().flatten().map_while(Result::ok);
    exports.any(|export| {
        let name = export.name().into_name().and_then(|name| str::from_utf8(name).ok());
        name.is_some_and(|name| System::HERE.name_in_c(name) == ENTRY)
    })
}
