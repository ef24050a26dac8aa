//! Checking a module, and rewriting it so that it counts its own fuel and stack.
//!
//! Both runtimes can count fuel, but not to the same number, and their stacks overflow at different
//! depths. With the counts in the module's own code, a failure falls on the same tick everywhere.
//! The rewritten module also notes which function it is in, and exports all of its state.
//!
//! Everything is added at the end of its index space, so no index in the module's code changes.

mod code;
mod metering;
mod outline;
mod sections;

use code::Globals;
use outline::Outline;

/// The export of the module's memory.
pub(super) const MEMORY: &str = "memory";
/// The export of its table of functions.
pub(super) const TABLE: &str = "table";
/// The slots that are added to the table, for the host's services.
pub(super) const SERVICE_SLOTS: u32 = 6;
/// The most stack that a call may use, bytes, by the count in [`metering`].
pub(super) const MAX_STACK: u32 = 1 << 20;

/// The ways into a prepared module. Each is exported under its [`name`](Gate::name), with the type
/// `(fuel: i64, function: i32, a: i32, b: i32, c: i32) -> (result: i32, fuel_left: i64)`, and ignores
/// the arguments that it does not need. So a call needs no other exchange with the runtime.
#[derive(Clone, Copy, Debug)]
pub(super) enum Gate {
    /// Runs the module's start function and its `_initialize`, if it has them.
    Initialise,
    /// `race_driver_entry()`.
    Entry,
    /// `race_allocate(a)`, if the module exports that.
    Allocate,
    /// `function(a, b)`.
    Create,
    /// `function(a, b, c)`.
    Drive,
    /// `function(a)`, which returns nothing.
    Destroy,
    /// `function(a)`.
    GetExtension,
}

impl Gate {
    pub const ALL: [Gate; 7] = {
        use Gate::*;
        [Initialise, Entry, Allocate, Create, Drive, Destroy, GetExtension]
    };

    pub fn name(self) -> &'static str {
        ["initialise", "entry", "allocate", "create", "drive", "destroy", "extension"]
            [self as usize]
    }
}

/// What the host must know of a prepared module.
pub(super) struct Facts {
    /// The indices of its globals that can change. Each is exported under its index in decimal.
    pub mutable_globals: Vec<u32>,
    pub globals: Globals,
    /// The first of the [`SERVICE_SLOTS`].
    pub first_service_slot: u32,
    pub has_allocator: bool,
    /// The names of the author's own functions, by their indices.
    pub names: std::collections::BTreeMap<u32, String>,
}

/// The rewritten module. An error is the end of a sentence about the module's file.
pub(super) fn prepare(module: &[u8]) -> Result<(Vec<u8>, Facts), String> {
    let outline = Outline::read(module)?;
    let globals = Globals::after(outline.globals.len() as u32);
    let own = (0..).zip(&outline.globals).filter(|(_, mutable)| **mutable).map(|(index, _)| index);
    let mutable_globals: Vec<_> = own.chain(globals.all()).collect();
    let rewritten = sections::rewrite(module, &outline, globals, &mutable_globals)?;
    let facts = Facts {
        mutable_globals,
        globals,
        first_service_slot: outline.table_size,
        has_allocator: outline.allocate.is_some(),
        names: outline.names,
    };
    Ok((rewritten, facts))
}

/// The cause for a module that the parser or the validator rejects.
fn invalid(error: wasmparser::BinaryReaderError) -> String {
    format!(
        "is damaged, or uses more than WebAssembly 2.0 without SIMD: {} at byte {}; build it again \
         with `race drivers build --wasm`",
        error.message().lines().next().unwrap_or_default(),
        error.offset()
    )
}
