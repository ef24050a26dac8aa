//! Writing the sections of a prepared module.

use super::code::*;
use super::metering::{meter, simple_cost};
use super::outline::{Outline, limit};
use super::{Gate, MEMORY, SERVICE_SLOTS, TABLE, invalid};
use wasmparser::BinaryReader;

const TYPE_SECTION: u8 = 1;
const FUNCTION_SECTION: u8 = 3;
const TABLE_SECTION: u8 = 4;
const GLOBAL_SECTION: u8 = 6;
const EXPORT_SECTION: u8 = 7;
const START_SECTION: u8 = 8;
const CODE_SECTION: u8 = 10;

/// The most that the [`complexity`](super::metering::Metered::complexity) of all functions may be.
const MAX_COMPLEXITY: u64 = 30_000_000;

/// The types that are added, as parameters and results: that of every gate, and then those of the
/// functions that the gates call through the table.
const TYPES: [(&[u8], &[u8]); 5] = [
    (&[I64, I32, I32, I32, I32], &[I32, I64]),
    (&[I32; 2], &[I32]),
    (&[I32; 3], &[I32]),
    (&[I32], &[]),
    (&[I32], &[I32]),
];

pub(super) fn rewrite(
    module: &[u8],
    outline: &Outline,
    globals: Globals,
    mutable_globals: &[u32],
) -> Result<Vec<u8>, String> {
    // The magic number and the version.
    let mut out = Code(module[..8].into());
    let mut own_globals: &[u8] = &[0];
    for &(id, contents) in &outline.sections {
        let contents = match id {
            TYPE_SECTION => appended(contents, TYPES.len(), &types())?,
            FUNCTION_SECTION => appended(contents, Gate::ALL.len(), &gate_types(outline))?,
            TABLE_SECTION => table(outline),
            // A module may have none, so they are written before the exports, which it must have.
            GLOBAL_SECTION => {
                own_globals = contents;
                continue;
            }
            EXPORT_SECTION => {
                let all = appended(own_globals, globals.all().len(), &added_globals(outline))?;
                out.op(GLOBAL_SECTION).sized(&all.0);
                exports(outline, mutable_globals)
            }
            // The start function needs fuel, so a gate calls it.
            START_SECTION => continue,
            CODE_SECTION => code(outline, globals)?,
            _ => Code(contents.into()),
        };
        out.op(id).sized(&contents.0);
    }
    Ok(out.0)
}

/// A section that is a list, with `count` more items.
fn appended(contents: &[u8], count: usize, items: &Code) -> Result<Code, String> {
    let mut reader = BinaryReader::new(contents, 0);
    let (mut section, own) = (Code::default(), reader.read_var_u32().map_err(invalid)?);
    section
        .number(own + count as u32)
        .bytes(&contents[reader.current_position()..])
        .bytes(&items.0);
    Ok(section)
}

fn types() -> Code {
    const FUNCTION_TYPE: u8 = 0x60;
    let mut types = Code::default();
    for (parameters, results) in TYPES {
        types.op(FUNCTION_TYPE).sized(parameters).sized(results);
    }
    types
}

fn gate_types(outline: &Outline) -> Code {
    let mut types = Code::default();
    for _ in Gate::ALL {
        types.number(outline.types.len() as u32);
    }
    types
}

fn table(outline: &Outline) -> Code {
    const OF_FUNCTIONS: u8 = 0x70;
    const NO_MAXIMUM: u8 = 0;
    let mut section = Code::default();
    section.number(1).bytes(&[OF_FUNCTIONS, NO_MAXIMUM]).number(outline.table_size + SERVICE_SLOTS);
    section
}

/// In the order of [`Globals::all`].
fn added_globals(outline: &Outline) -> Code {
    const MUTABLE: u8 = 1;
    let mut globals = Code::default();
    globals.bytes(&[I64, MUTABLE]).i64_const(0).op(END);
    for value in [0, -1, outline.memory_pages as i32] {
        globals.bytes(&[I32, MUTABLE]).i32_const(value).op(END);
    }
    globals
}

/// The host's exports, in place of the module's own.
fn exports(outline: &Outline, mutable_globals: &[u32]) -> Code {
    let [of_function, of_table, of_memory, of_global] = [0, 1, 2, 3];
    let mut section = Code::default();
    section.number((2 + Gate::ALL.len() + mutable_globals.len()) as u32);
    section.sized(MEMORY.as_bytes()).op_at(of_memory, 0).sized(TABLE.as_bytes()).op_at(of_table, 0);
    for (index, gate) in (outline.functions.len() as u32..).zip(Gate::ALL) {
        section.sized(gate.name().as_bytes()).op_at(of_function, index);
    }
    for &index in mutable_globals {
        section.sized(index.to_string().as_bytes()).op_at(of_global, index);
    }
    section
}

fn code(outline: &Outline, globals: Globals) -> Result<Code, String> {
    let (mut section, mut complexity) = (Code::default(), 0);
    section.number((outline.bodies.len() + Gate::ALL.len()) as u32);
    let first = (outline.functions.len() - outline.bodies.len()) as u32;
    let imported = (0..first).map(|_| None);
    let simple_costs: Vec<_> = imported.chain(outline.bodies.iter().map(simple_cost)).collect();
    for (index, body) in (first..).zip(&outline.bodies) {
        let metered = meter(body, index, outline, &simple_costs, globals)?;
        complexity += metered.complexity;
        section.sized(&metered.body.0);
    }
    limit("variables times branches, summed over its functions", complexity, MAX_COMPLEXITY)?;
    for gate in Gate::ALL {
        section.sized(&gate_body(gate, outline, globals).0);
    }
    Ok(section)
}

fn gate_body(gate: Gate, outline: &Outline, globals: Globals) -> Code {
    let [fuel, function, first_argument] = [0, 1, 2];
    let mut body = Code::default();
    // It has no local variables.
    body.number(0).op_at(LOCAL_GET, fuel).op_at(GLOBAL_SET, globals.fuel);
    body.i32_const(0).op_at(GLOBAL_SET, globals.stack);
    body.i32_const(-1).op_at(GLOBAL_SET, globals.function);
    let through_table = |body: &mut Code, added_type: usize| {
        let (parameters, results) = TYPES[added_type];
        for argument in (first_argument..).take(parameters.len()) {
            body.op_at(LOCAL_GET, argument);
        }
        let kind = (outline.types.len() + added_type) as u32;
        body.op_at(LOCAL_GET, function).op_at(CALL_INDIRECT, kind).number(0);
        if results.is_empty() {
            body.i32_const(0);
        }
    };
    match (gate, outline.allocate) {
        (Gate::Initialise, _) => {
            outline.initialisers.iter().for_each(|&index| _ = body.op_at(CALL, index));
            body.i32_const(0);
        }
        (Gate::Entry, _) => _ = body.op_at(CALL, outline.entry),
        (Gate::Allocate, Some(index)) => {
            _ = body.op_at(LOCAL_GET, first_argument).op_at(CALL, index)
        }
        (Gate::Allocate, None) => _ = body.op(UNREACHABLE),
        (Gate::Create, _) => through_table(&mut body, 1),
        (Gate::Drive, _) => through_table(&mut body, 2),
        (Gate::Destroy, _) => through_table(&mut body, 3),
        (Gate::GetExtension, _) => through_table(&mut body, 4),
    }
    body.op_at(GLOBAL_GET, globals.fuel).op(END);
    body
}
