//! Writing the few WebAssembly instructions that are added to a module.

pub(super) const UNREACHABLE: u8 = 0x00;
pub(super) const END: u8 = 0x0b;
pub(super) const CALL: u8 = 0x10;
pub(super) const CALL_INDIRECT: u8 = 0x11;
pub(super) const LOCAL_GET: u8 = 0x20;
pub(super) const LOCAL_SET: u8 = 0x21;
pub(super) const LOCAL_TEE: u8 = 0x22;
pub(super) const GLOBAL_GET: u8 = 0x23;
pub(super) const GLOBAL_SET: u8 = 0x24;
pub(super) const MEMORY_SIZE: u8 = 0x3f;
pub(super) const I32_NE: u8 = 0x47;
pub(super) const I32_GT_U: u8 = 0x4b;
pub(super) const I64_GT_S: u8 = 0x55;
pub(super) const I32_ADD: u8 = 0x6a;
pub(super) const I32_SHR_U: u8 = 0x76;
pub(super) const I64_ADD: u8 = 0x7c;
pub(super) const I64_SUB: u8 = 0x7d;
pub(super) const I64_EXTEND_I32_U: u8 = 0xad;
/// The two types of value that the added code uses.
pub(super) const I32: u8 = 0x7f;
pub(super) const I64: u8 = 0x7e;

/// The indices of the globals that are added.
#[derive(Clone, Copy)]
pub(in crate::backend::wasm) struct Globals {
    /// i64: the fuel that is left. It is below zero once it has run out.
    pub fuel: u32,
    /// i32: the stack that the callers of the next function use, bytes.
    pub stack: u32,
    /// i32: the index of the innermost of the author's named functions that is running, or -1.
    pub function: u32,
    /// i32: the size of the memory when the module itself last grew it, pages. It stands in for
    /// `memory.size`, so that the module's allocator does not claim the pages that the host adds.
    pub own_pages: u32,
}

impl Globals {
    pub(super) fn after(count: u32) -> Globals {
        Globals { fuel: count, stack: count + 1, function: count + 2, own_pages: count + 3 }
    }

    pub(super) fn all(self) -> [u32; 4] {
        [self.fuel, self.stack, self.function, self.own_pages]
    }
}

/// Bytes in WebAssembly's binary format.
#[derive(Default)]
pub(super) struct Code(pub Vec<u8>);

impl Code {
    pub fn bytes(&mut self, bytes: &[u8]) -> &mut Code {
        self.0.extend_from_slice(bytes);
        self
    }

    /// An instruction that has no immediate argument.
    pub fn op(&mut self, opcode: u8) -> &mut Code {
        self.bytes(&[opcode])
    }

    /// An instruction with an index.
    pub fn op_at(&mut self, opcode: u8, index: u32) -> &mut Code {
        self.op(opcode).number(index)
    }

    /// A count, a length or an index.
    pub fn number(&mut self, number: u32) -> &mut Code {
        let (bytes, length) = leb128fmt::encode_u32(number).expect("it fits");
        self.bytes(&bytes[..length])
    }

    /// Bytes, after their length.
    pub fn sized(&mut self, bytes: &[u8]) -> &mut Code {
        self.number(bytes.len() as u32).bytes(bytes)
    }

    pub fn i32_const(&mut self, value: i32) -> &mut Code {
        self.op(0x41).signed(value.into())
    }

    pub fn i64_const(&mut self, value: i64) -> &mut Code {
        self.op(0x42).signed(value)
    }

    /// An `if` with no result.
    pub fn begin_if(&mut self) -> &mut Code {
        self.bytes(&[0x04, 0x40])
    }

    fn signed(&mut self, value: i64) -> &mut Code {
        let (bytes, length) = leb128fmt::encode_s64(value).expect("it fits");
        self.bytes(&bytes[..length])
    }
}
