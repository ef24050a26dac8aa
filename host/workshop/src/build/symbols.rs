//! What object files and libraries define and need.

use crate::disk;
use object::{File, Object, ObjectKind, ObjectSection, ObjectSymbol, SectionKind, SymbolKind};
use race_formats::FileError;
use std::collections::BTreeSet;
use std::path::PathBuf;

/// The symbol that a driver exports.
pub const ENTRY: &str = "race_driver_entry";

/// The symbols of object files that are to be linked together.
#[derive(Default)]
pub struct Symbols {
    /// The global functions that they define, except inline ones.
    pub functions: BTreeSet<String>,
    /// What they refer to and none of them defines.
    pub undefined: BTreeSet<String>,
    /// The texts among their constants.
    pub texts: BTreeSet<String>,
}

impl Symbols {
    pub fn of(objects: &[PathBuf]) -> Result<Symbols, FileError> {
        let (mut symbols, mut defined) = (Symbols::default(), BTreeSet::new());
        for path in objects {
            let bytes = disk::read(path)?;
            let file = File::parse(&*bytes).ok().filter(|it| it.kind() == ObjectKind::Relocatable);
            let file = file.ok_or_else(|| {
                let remedy = "one from DOS or Windows must be compiled again, with `cc -c -fPIC`";
                FileError::new(path, format_args!("is no object file for Linux; {remedy}"))
            })?;
            for symbol in file.symbols().filter(ObjectSymbol::is_global) {
                let name = symbol.name().unwrap_or_default().to_owned();
                if symbol.is_undefined() {
                    symbols.undefined.insert(name);
                    continue;
                }
                if symbol.kind() == SymbolKind::Text && !symbol.is_weak() {
                    symbols.functions.insert(name.clone());
                }
                defined.insert(name);
            }
            symbols.texts.extend(texts(&file));
        }
        Ok(Symbols { undefined: &symbols.undefined - &defined, ..symbols })
    }

    /// Whether they need the C++ library.
    pub fn need_cpp(&self) -> bool {
        let is_cpp = |name: &String| ["_Z", "__gxx", "__cxa"].iter().any(|it| name.starts_with(it));
        self.undefined.iter().any(is_cpp)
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
    File::parse(library).is_ok_and(|file| {
        file.dynamic_symbols().any(|symbol| !symbol.is_undefined() && symbol.name() == Ok(ENTRY))
    })
}
