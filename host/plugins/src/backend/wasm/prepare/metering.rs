//! Rewriting a function so that it counts its fuel and its stack.
//!
//! A local variable adds up the cost of the instructions that have run, which a compiler keeps in a
//! register. It is taken from the fuel before each call and on return. The fuel is checked wherever
//! work can repeat: on entering a function, and at the top of a loop. A simple function, such as
//! `fmax`, counts nothing itself: its caller adds the cost of all its instructions.
//!
//! The costs are part of what decides a race, so they must never change.

use super::code::*;
use super::outline::{Outline, count_locals};
use super::{MAX_STACK, invalid};
use wasmparser::{BinaryReaderError, FunctionBody, Operator};

/// Any instruction that is not free and not listed here costs 1.
const CALL_COST: i64 = 5;
const GROWTH_COST: i64 = 1000;
/// Copying or filling memory costs 1 for each 2 to the power of this many bytes, too.
const BULK_SHIFT: i32 = 3;
/// The most that a simple function's instructions cost. A call through the table costs this much more,
/// as it may lead to one.
const MAX_SIMPLE_COST: i64 = 40;
/// A call counts as using this much stack, and 8 bytes more for each of its variables.
const FRAME_BYTES: u32 = 64;

/// A function with its counts.
pub(super) struct Metered {
    pub body: Code,
    /// Its variables times its branches. The time to compile it grows with that.
    pub complexity: u64,
}

struct Meter<'a> {
    code: Code,
    simple_costs: &'a [Option<i64>],
    globals: Globals,
    /// The function's index, if its name is to be given when it fails.
    named: Option<u32>,
    /// The added variables: the cost that has not been taken from the fuel, the stack in use, and
    /// room for an operand.
    cost: u32,
    stack: u32,
    spare: u32,
    /// The cost of the instructions since the last that may be jumped to or from.
    pending: i64,
    /// The blocks that are open within the function.
    depth: u32,
    branches: u64,
}

/// The cost of all a function's instructions, if it is simple: short, with no loop and no call.
pub(super) fn simple_cost(body: &FunctionBody) -> Option<i64> {
    use Operator::*;
    // Its variables are set to zero, and take stack.
    let mut total = count_locals(body).ok()? as i64;
    for operator in body.get_operators_reader().ok()? {
        let operator = operator.ok()?;
        let is_counted =
            matches!(operator, Loop { .. } | MemorySize { .. }) || cost_of(&operator) > 1;
        total += cost_of(&operator);
        if is_counted || is_forbidden(&operator) || total > MAX_SIMPLE_COST {
            return None;
        }
    }
    Some(total)
}

/// `simple_costs` has the [`simple_cost`] of every function of the module, by its index.
pub(super) fn meter(
    body: &FunctionBody,
    index: u32,
    outline: &Outline,
    simple_costs: &[Option<i64>],
    globals: Globals,
) -> Result<Metered, String> {
    let parameters = outline.type_of(index).params().len() as u32;
    let named = outline.names.contains_key(&index).then_some(index);
    let variables = parameters + count_locals(body)? as u32;
    let (cost, stack, spare) = (variables, variables + 1, variables + 2);
    let mut meter = Meter {
        code: Code::default(),
        simple_costs,
        globals,
        named,
        cost,
        stack,
        spare,
        pending: 0,
        depth: 0,
        branches: 0,
    };
    let groups = body.get_locals_reader().map_err(invalid)?;
    let mut operators = body.get_operators_reader().map_err(invalid)?;
    let between = |from: usize, to: usize| {
        &body.as_bytes()[from - body.range().start..to - body.range().start]
    };
    if simple_costs[index as usize].is_some() {
        meter.code.bytes(between(body.range().start, operators.original_position()));
        meter.note_function();
        meter.code.bytes(between(operators.original_position(), body.range().end));
        return Ok(Metered { body: meter.code, complexity: 0 });
    }
    meter.code.number(groups.get_count() + 2);
    meter.code.bytes(between(groups.original_position(), operators.original_position()));
    meter.code.bytes(&[1, I64, 2, I32]);
    meter.enter(FRAME_BYTES + 8 * variables);
    while !operators.eof() {
        let (operator, start) = operators.read_with_offset().map_err(invalid)?;
        meter.add(&operator, between(start, operators.original_position()))?;
    }
    Ok(Metered { body: meter.code, complexity: u64::from(variables + 3) * meter.branches })
}

impl Meter<'_> {
    /// Adds an instruction, whose encoding is `bytes`, with what must come before and after it.
    fn add(&mut self, operator: &Operator, bytes: &[u8]) -> Result<(), String> {
        use Operator::*;
        self.pending += cost_of(operator);
        match operator {
            Block { .. } => {
                self.depth += 1;
                self.code.bytes(bytes);
            }
            If { .. } | Loop { .. } => {
                self.depth += 1;
                self.jump(bytes, false);
                if matches!(operator, Loop { .. }) {
                    self.check_fuel();
                }
            }
            Else | Unreachable => self.jump(bytes, false),
            End => {
                self.jump(bytes, self.depth == 0);
                self.depth = self.depth.saturating_sub(1);
            }
            Return => self.jump(bytes, true),
            Br { relative_depth } | BrIf { relative_depth } => {
                self.jump(bytes, *relative_depth == self.depth);
            }
            BrTable { targets } => {
                let all = targets.targets().chain([Ok(targets.default())]);
                let outermost =
                    all.collect::<Result<Vec<_>, BinaryReaderError>>().map_err(invalid)?;
                self.branches += u64::from(targets.len());
                self.jump(bytes, outermost.contains(&self.depth));
            }
            Call { function_index } => match self.simple_costs[*function_index as usize] {
                Some(cost) => {
                    self.pending += cost;
                    self.code.bytes(bytes);
                    self.note_function();
                }
                None => self.call(bytes),
            },
            CallIndirect { .. } => self.call(bytes),
            MemorySize { .. } => _ = self.code.op_at(GLOBAL_GET, self.globals.own_pages),
            MemoryGrow { .. } => self.grow(bytes),
            MemoryCopy { .. } | MemoryFill { .. } | MemoryInit { .. } => self.bulk(bytes),
            _ if is_forbidden(operator) => {
                return Err("changes its table or drops a segment, which a driver may not".into());
            }
            _ => _ = self.code.bytes(bytes),
        }
        Ok(())
    }

    fn enter(&mut self, frame_bytes: u32) {
        let (own, callers) = (self.stack, self.globals.stack);
        self.note_function();
        self.code.op_at(GLOBAL_GET, callers).i32_const(frame_bytes as i32).op(I32_ADD);
        self.code.op_at(LOCAL_TEE, own).i32_const(MAX_STACK as i32).op(I32_GT_U).begin_if();
        self.code.op_at(LOCAL_GET, own).op_at(GLOBAL_SET, callers).op(UNREACHABLE).op(END);
        self.check_fuel();
    }

    /// An instruction that may be jumped from or to. With `may_return` it may leave the function.
    fn jump(&mut self, bytes: &[u8], may_return: bool) {
        self.add_pending();
        if may_return {
            self.pay();
        }
        self.code.bytes(bytes);
        self.branches += 1;
    }

    fn call(&mut self, bytes: &[u8]) {
        self.add_pending();
        self.pay();
        self.code.op_at(LOCAL_GET, self.stack).op_at(GLOBAL_SET, self.globals.stack).bytes(bytes);
        self.note_function();
    }

    fn grow(&mut self, bytes: &[u8]) {
        self.code.bytes(bytes).op_at(LOCAL_TEE, self.spare).i32_const(-1).op(I32_NE).begin_if();
        self.code.op_at(MEMORY_SIZE, 0).op_at(GLOBAL_SET, self.globals.own_pages).op(END);
        self.code.op_at(LOCAL_GET, self.spare);
        self.branches += 2;
    }

    /// An instruction whose last operand is a number of bytes. They are paid for afterwards, so that
    /// a length beyond the memory is a crash and not a timeout.
    fn bulk(&mut self, bytes: &[u8]) {
        self.code.op_at(LOCAL_TEE, self.spare).bytes(bytes);
        self.code
            .op_at(LOCAL_GET, self.spare)
            .i32_const(BULK_SHIFT)
            .op(I32_SHR_U)
            .op(I64_EXTEND_I32_U);
        self.code.op_at(LOCAL_GET, self.cost).op(I64_ADD).op_at(LOCAL_SET, self.cost);
        self.check_fuel();
    }

    fn add_pending(&mut self) {
        if self.pending > 0 {
            self.code.op_at(LOCAL_GET, self.cost).i64_const(self.pending).op(I64_ADD);
            self.code.op_at(LOCAL_SET, self.cost);
            self.pending = 0;
        }
    }

    /// Takes the cost so far from the fuel.
    fn pay(&mut self) {
        let (fuel, cost) = (self.globals.fuel, self.cost);
        self.code
            .op_at(GLOBAL_GET, fuel)
            .op_at(LOCAL_GET, cost)
            .op(I64_SUB)
            .op_at(GLOBAL_SET, fuel);
        self.code.i64_const(0).op_at(LOCAL_SET, cost);
    }

    /// Traps, with the fuel below zero, if the cost so far is more than the fuel.
    fn check_fuel(&mut self) {
        let fuel = self.globals.fuel;
        self.code.op_at(LOCAL_GET, self.cost).op_at(GLOBAL_GET, fuel).op(I64_GT_S).begin_if();
        self.code.i64_const(-1).op_at(GLOBAL_SET, fuel).op(UNREACHABLE).op(END);
        self.branches += 2;
    }

    fn note_function(&mut self) {
        if let Some(index) = self.named {
            self.code.i32_const(index as i32).op_at(GLOBAL_SET, self.globals.function);
        }
    }
}

/// A snapshot holds a module's memory and globals, so nothing else of it may change.
fn is_forbidden(operator: &Operator) -> bool {
    use Operator::*;
    matches!(
        operator,
        DataDrop { .. }
            | ElemDrop { .. }
            | RefFunc { .. }
            | TableCopy { .. }
            | TableFill { .. }
            | TableGrow { .. }
            | TableInit { .. }
            | TableSet { .. }
    )
}

/// What only names a value or marks a block is free, as it takes no instruction of a processor.
fn cost_of(operator: &Operator) -> i64 {
    use Operator::*;
    match operator {
        LocalGet { .. } | LocalSet { .. } | LocalTee { .. } | Drop | Nop => 0,
        I32Const { .. } | I64Const { .. } | F32Const { .. } | F64Const { .. } => 0,
        Block { .. } | Loop { .. } | Else | End => 0,
        CallIndirect { .. } => CALL_COST + MAX_SIMPLE_COST,
        Call { .. } | MemoryCopy { .. } | MemoryFill { .. } | MemoryInit { .. } => CALL_COST,
        MemoryGrow { .. } => GROWTH_COST,
        _ => 1,
    }
}
