//! Reading a module's declarations, and holding it to the limits before any real work is done.

use super::invalid;
use crate::function_names::{is_runtime, readable};
use std::collections::BTreeMap;
use wasmparser::{
    ExternalKind, FuncType, FunctionBody, KnownCustom, Name, Parser, Payload, TypeRef, ValType,
    Validator, WasmFeatures,
};

/// The only module from which a driver may import.
const WASI: &str = "wasi_snapshot_preview1";

/// The most code in all and in one function, bytes. Compiling takes more than linear time.
const MAX_CODE: usize = 4 << 20;
const MAX_FUNCTION: usize = 256 << 10;
/// The most functions, and the most of each other kind of declaration.
const MAX_ITEMS: u32 = 50_000;
const MAX_GLOBALS: u32 = 1000;
const MAX_LOCALS: u64 = 10_000;
/// The most parameters and results of a function together.
const MAX_SIGNATURE: usize = 100;

/// The C library's functions in which a driver's own mistake most often comes to light.
#[rustfmt::skip]
const OF_THE_C_LIBRARY: [&str; 16] = [
    "abort", "calloc", "dlfree", "dlmalloc", "exit", "free", "fprintf", "fwrite", "malloc", "memcpy",
    "memmove", "memset", "printf", "strcmp", "strlen", "vfprintf",
];

/// A valid module that is within the limits.
#[derive(Default)]
pub(super) struct Outline<'a> {
    pub types: Vec<FuncType>,
    /// The index of each function's type. The imported ones come first.
    pub functions: Vec<u32>,
    pub bodies: Vec<FunctionBody<'a>>,
    /// Whether each is mutable.
    pub globals: Vec<bool>,
    pub table_size: u32,
    pub memory_pages: u32,
    /// The functions that set the module up, in order.
    pub initialisers: Vec<u32>,
    pub entry: u32,
    pub allocate: Option<u32>,
    /// The names of the author's own functions.
    pub names: BTreeMap<u32, String>,
    /// The identifier and the contents of each section but the custom ones.
    pub sections: Vec<(u8, &'a [u8])>,
    imports: Vec<&'a str>,
    exports: BTreeMap<&'a str, u32>,
    tables: usize,
    memories: usize,
}

impl<'a> Outline<'a> {
    pub fn read(module: &'a [u8]) -> Result<Outline<'a>, String> {
        if Parser::is_component(module) {
            return Err(
                "is a WebAssembly component; a driver is a core module, for wasm32-wasip1".into()
            );
        }
        let mut outline = Outline::default();
        for payload in Parser::new(0).parse_all(module) {
            let payload = payload.map_err(invalid)?;
            if let Some((id @ 1.., range)) = payload.as_section() {
                let contents = module.get(range).ok_or("is cut short; copy or build it again")?;
                outline.sections.push((id, contents));
            }
            outline.add(payload)?;
        }
        let features = (WasmFeatures::WASM2 | WasmFeatures::EXTENDED_CONST)
            - (WasmFeatures::SIMD | WasmFeatures::GC_TYPES);
        Validator::new_with_features(features).validate_all(module).map_err(invalid)?;
        outline.check_imports()?;
        outline.find_entry_points().map(|()| outline)
    }

    fn add(&mut self, payload: Payload<'a>) -> Result<(), String> {
        match payload {
            Payload::TypeSection(types) => {
                limit("types", types.count(), MAX_ITEMS)?;
                for kind in types.into_iter_err_on_gc_types() {
                    let kind = kind.map_err(invalid)?;
                    limit(
                        "values in a signature",
                        kind.params().len() + kind.results().len(),
                        MAX_SIGNATURE,
                    )?;
                    self.types.push(kind);
                }
            }
            Payload::ImportSection(imports) => {
                limit("imports", imports.count(), MAX_GLOBALS)?;
                for import in imports {
                    let import = import.map_err(invalid)?;
                    let (WASI, TypeRef::Func(kind)) = (import.module, import.ty) else {
                        return Err(format!(
                            "imports `{:.80}` from `{:.80}`, but a driver gets only WASI's functions; \
                             define it, or link what does",
                            import.name, import.module
                        ));
                    };
                    self.imports.push(import.name);
                    self.functions.push(kind);
                }
            }
            Payload::FunctionSection(kinds) => {
                limit("functions", kinds.count(), MAX_ITEMS)?;
                kinds
                    .into_iter()
                    .try_for_each(|kind| kind.map(|it| self.functions.push(it)))
                    .map_err(invalid)?;
            }
            Payload::TableSection(tables) => {
                self.tables = tables.count() as usize;
                if let Some(table) = tables.into_iter().next() {
                    let size = table.map_err(invalid)?.ty.initial;
                    self.table_size = limit("slots in its table", size, MAX_ITEMS.into())? as u32;
                }
            }
            Payload::MemorySection(memories) => {
                self.memories = memories.count() as usize;
                if let Some(memory) = memories.into_iter().next() {
                    self.memory_pages = memory.map_err(invalid)?.initial as u32;
                }
            }
            Payload::GlobalSection(globals) => {
                limit("globals", globals.count(), MAX_GLOBALS)?;
                for global in globals {
                    let kind = global.map_err(invalid)?.ty;
                    if kind.content_type.is_reference_type() {
                        return Err(
                            "has a global that holds a reference, which a driver may not".into()
                        );
                    }
                    self.globals.push(kind.mutable);
                }
            }
            Payload::ExportSection(exports) => {
                limit("exports", exports.count(), MAX_ITEMS)?;
                for export in exports {
                    let export = export.map_err(invalid)?;
                    if export.kind == ExternalKind::Func {
                        self.exports.insert(export.name, export.index);
                    }
                }
            }
            Payload::StartSection { func, .. } => self.initialisers.push(func),
            Payload::ElementSection(elements) => {
                limit("bytes of its table's contents", elements.range().len(), MAX_FUNCTION)?;
            }
            Payload::DataSection(segments) => {
                _ = limit("data segments", segments.count(), MAX_ITEMS)?
            }
            Payload::CodeSectionStart { count, range, .. } => {
                limit("functions", count, MAX_ITEMS)?;
                limit("bytes of code", range.len(), MAX_CODE)?;
            }
            Payload::CodeSectionEntry(body) => {
                limit("bytes in one function", body.range().len(), MAX_FUNCTION)?;
                limit("local variables in one function", count_locals(&body)?, MAX_LOCALS)?;
                self.bodies.push(body);
            }
            Payload::CustomSection(section) => {
                if let KnownCustom::Name(names) = section.as_known() {
                    self.add_names(names.into_iter().map_while(Result::ok));
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// Names are only a help, so damaged ones are left out.
    fn add_names(&mut self, subsections: impl Iterator<Item = Name<'a>>) {
        for subsection in subsections {
            let Name::Function(names) = subsection else { continue };
            for naming in names.into_iter().map_while(Result::ok) {
                let is_new = naming.index < MAX_ITEMS && !self.names.contains_key(&naming.index);
                if is_new && naming.name.len() <= 1024 {
                    let name = readable(naming.name);
                    if !is_runtime(&name) && !OF_THE_C_LIBRARY.contains(&&*name) {
                        self.names.insert(naming.index, name);
                    }
                }
            }
        }
    }

    /// A function of WASI takes whole numbers and returns at most an error's number.
    fn check_imports(&self) -> Result<(), String> {
        for (index, name) in (0..).zip(&self.imports) {
            let first = self.imports.iter().position(|other| other == name).unwrap_or_default();
            let kind = self.type_of(index);
            let takes_numbers =
                kind.params().iter().all(|it| matches!(it, ValType::I32 | ValType::I64));
            let returns_errno = matches!(kind.results(), [] | [ValType::I32]);
            if !takes_numbers || !returns_errno || kind != self.type_of(first as u32) {
                return Err(format!("imports `{name:.80}` with the wrong type, {kind:?}"));
            }
        }
        Ok(())
    }

    fn find_entry_points(&mut self) -> Result<(), String> {
        let entry = self.export("race_driver_entry", &[], &[ValType::I32])?;
        self.entry = entry.ok_or("is a module but no driver: it exports no `race_driver_entry`")?;
        self.initialisers.extend(self.export("_initialize", &[], &[])?);
        self.allocate = self.export("race_allocate", &[ValType::I32], &[ValType::I32])?;
        match (self.memories, self.tables) {
            (1, 1) => Ok(()),
            _ => Err("must define exactly one memory and one table of functions".into()),
        }
    }

    /// The index of an exported function, which must have this type.
    fn export(
        &self,
        name: &str,
        parameters: &[ValType],
        results: &[ValType],
    ) -> Result<Option<u32>, String> {
        let Some(&index) = self.exports.get(name) else { return Ok(None) };
        let kind = self.type_of(index);
        match (kind.params(), kind.results()) == (parameters, results) {
            true => Ok(Some(index)),
            false => Err(format!("exports `{name}` with the wrong type, {kind:?}")),
        }
    }

    pub fn type_of(&self, function: u32) -> &FuncType {
        &self.types[self.functions[function as usize] as usize]
    }
}

pub(super) fn count_locals(body: &FunctionBody) -> Result<u64, String> {
    let groups = body.get_locals_reader().map_err(invalid)?;
    groups.into_iter().map(|group| group.map(|(count, _)| u64::from(count)).map_err(invalid)).sum()
}

/// Returns the count, if it is at most `most`.
pub(super) fn limit<T: PartialOrd + std::fmt::Display>(
    what: &str,
    count: T,
    most: T,
) -> Result<T, String> {
    match count <= most {
        true => Ok(count),
        false => Err(format!(
            "has {count} {what}, and the limit is {most}; build it with optimisation, or make it smaller"
        )),
    }
}
