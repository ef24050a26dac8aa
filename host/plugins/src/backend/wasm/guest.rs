//! An instance as the host's code reaches it. Every address and length from it is checked here.

use super::layout::Functions;
use super::runtime::{self, AsContextMut, Caller, Global, Memory, StoreContextMut, TypedFunc, Val};
use super::services::ServiceState;
use super::wasi::WasiState;
use super::{Program, trap};
use crate::backend::budget::{self, BudgetTracker};
use crate::backend::{InstanceSetup, MAX_TEXT, Plain, unpack};
use crate::note_buffer::NoteBuffer;
use crate::{Error, Fault};
use std::ops::Range;
use std::sync::Arc;

pub(super) const PAGE: usize = 64 << 10;
/// Addresses below this count as null pointers.
pub(super) const NULL_BYTES: usize = 64;
/// The fuel for any call to the host, and for each byte of text that the host reads.
const HOST_CALL_COST: u64 = 200;
const TEXT_COST: u64 = 8;
/// The fuel for looking up a file or a key, beyond that for the bytes.
pub(super) const LOOKUP_COST: u64 = 20_000;

/// Takes the fuel, a function and three arguments, and gives a result and the fuel that is left.
pub(super) type GateFunction = TypedFunc<(i64, u32, u32, u32, u32), (i32, i64)>;

/// What the runtime keeps for an instance, and hands to the host's functions.
pub(super) struct State {
    pub program: Arc<Program>,
    pub notes: Arc<NoteBuffer>,
    /// The car's number in the notes.
    pub car: usize,
    pub limiter: Limiter,
    /// Nothing while the module is being instantiated, when none of its code runs.
    pub exports: Option<Exports>,
    /// Why a function of the host has ended the present call.
    pub fault: Option<Fault>,
    pub is_allocating: bool,
    pub own: Own,
}

impl State {
    #[inline]
    pub fn exports(&self) -> &Exports {
        self.exports.as_ref().expect("no code runs before the exports are known")
    }
}

pub(super) struct Exports {
    pub memory: Memory,
    pub fuel: Global,
    pub stack: Global,
    pub function: Global,
    /// The gate to the module's allocator, if it has one.
    pub allocate: Option<GateFunction>,
}

/// The host's side of an instance's state. With the memory and the globals it makes a snapshot.
#[derive(Clone)]
pub(super) struct Own {
    pub setup: Arc<InstanceSetup>,
    pub functions: Functions,
    /// What the driver's `create` returned.
    pub driver_state: u32,
    pub budget: BudgetTracker,
    /// The fuel that it has used, as a time, s.
    pub cpu_time: f64,
    /// The race time, s.
    pub clock: f64,
    pub has_driven: bool,
    /// Whether a call has been cut short, after which its memory may be in any state.
    pub has_trapped: bool,
    /// The addresses of the setup's `field`, and of the room for a call's structs.
    pub rivals: Range<u32>,
    pub call_buffer: Range<u32>,
    /// The part of the host's pages that is not in use yet.
    pub free: Range<u64>,
    pub services: ServiceState,
    pub wasi: WasiState,
}

/// Holds a module's memory to its budget.
#[derive(Default)]
pub(super) struct Limiter {
    /// Bytes.
    pub budget: u64,
    /// Whether it has been refused memory in the present call.
    pub has_refused: bool,
    /// Whether the machine could not give memory that the budget allows.
    pub machine_failed: bool,
}

impl Limiter {
    /// Whether the memory may grow to `wanted` bytes. `most` is the module's own maximum.
    pub fn allows(&mut self, wanted: usize, most: Option<usize>) -> bool {
        // One page below 4 GiB, so that the end of every object is an address too.
        let within = wanted as u64 <= self.budget.min((1 << 32) - PAGE as u64);
        let allowed = within && most.is_none_or(|most| wanted <= most);
        self.has_refused |= !allowed;
        allowed
    }
}

pub(super) struct Guest<'a>(pub StoreContextMut<'a, State>);

/// Runs a function of the host for a module. A fault ends the module's call.
pub(super) fn host_call<T>(
    mut caller: Caller<'_, State>,
    work: impl FnOnce(&mut Guest) -> Result<T, Fault>,
) -> Result<T, runtime::Error> {
    let guest = &mut Guest(caller.as_context_mut());
    guest.charge(HOST_CALL_COST).and_then(|()| work(guest)).map_err(|fault| {
        guest.state().fault = Some(fault);
        runtime::stop()
    })
}

impl Guest<'_> {
    #[inline]
    pub fn state(&mut self) -> &mut State {
        self.0.data_mut()
    }

    #[inline]
    pub fn own(&mut self) -> &mut Own {
        &mut self.state().own
    }

    #[inline]
    pub fn exports(&self) -> &Exports {
        self.0.data().exports()
    }

    /// All of its memory.
    #[inline]
    pub fn memory(&mut self) -> &mut [u8] {
        let memory = self.exports().memory;
        memory.data_mut(&mut self.0)
    }

    /// The bytes at an address that the module gave.
    #[inline]
    pub fn bytes(&mut self, address: u32, length: u64) -> Result<&mut [u8], Fault> {
        if length == 0 {
            return Ok(&mut []);
        }
        let end = usize::try_from(length).ok().and_then(|it| it.checked_add(address as usize));
        let range = end.map(|end| address as usize..end).filter(|it| it.start >= NULL_BYTES);
        range.and_then(|range| self.memory().get_mut(range)).ok_or_else(trap::bad_pointer)
    }

    /// The words at an address that [`allocate`](Self::allocate) gave.
    #[inline(always)]
    pub fn words(&mut self, address: u32, count: usize) -> Result<&mut [u64], Fault> {
        bytemuck::try_cast_slice_mut(self.bytes(address, 8 * count as u64)?).map_err(|_| {
            Fault::crashed("its `race_allocate` gave an address that is no multiple of 8")
        })
    }

    #[inline]
    pub fn write(&mut self, address: u32, bytes: &[u8]) -> Result<(), Fault> {
        self.bytes(address, bytes.len() as u64).map(|place| place.copy_from_slice(bytes))
    }

    pub fn read_u32(&mut self, address: u32) -> Result<u32, Fault> {
        self.bytes(address, 4).map(|bytes| bytemuck::pod_read_unaligned(bytes))
    }

    /// A copy of a struct of the ABI.
    #[inline]
    pub fn read<T: Plain>(&mut self, address: u32) -> Result<T, Fault> {
        let (mut words, size) = ([0u64; 32], size_of::<T>());
        bytemuck::cast_slice_mut(&mut words)[..size]
            .copy_from_slice(self.bytes(address, size as u64)?);
        Ok(unpack(&words).expect("the structs that a driver fills in are small"))
    }

    /// A copy of a text that ends in a zero byte; empty for null.
    pub fn text(&mut self, address: u32) -> Result<String, Fault> {
        if address == 0 {
            return Ok(String::new());
        }
        let rest = (self.memory().len() as u64).saturating_sub(address.into());
        let bytes = self.bytes(address, rest.clamp(1, MAX_TEXT as u64))?;
        let length = bytes.iter().position(|&byte| byte == 0);
        let length = length.or((bytes.len() == MAX_TEXT).then_some(MAX_TEXT));
        let text =
            String::from_utf8_lossy(&bytes[..length.ok_or_else(trap::bad_pointer)?]).into_owned();
        self.charge(TEXT_COST * text.len() as u64).map(|()| text)
    }

    pub fn fuel(&mut self) -> i64 {
        let fuel = self.exports().fuel;
        fuel.get(&mut self.0).i64().expect("the fuel is an i64")
    }

    pub fn set_fuel(&mut self, amount: i64) {
        let fuel = self.exports().fuel;
        fuel.set(&mut self.0, Val::I64(amount)).expect("the fuel is a mutable i64");
    }

    /// Takes fuel for work that the host does for the module.
    pub fn charge(&mut self, cost: u64) -> Result<(), Fault> {
        let left = self.fuel().saturating_sub_unsigned(cost);
        self.set_fuel(left);
        if left < 0 { Err(self.own().budget.timeout()) } else { Ok(()) }
    }

    /// Copies bytes into its memory for good, with a zero byte after them, and returns their address.
    pub fn keep(&mut self, bytes: &[u8]) -> Result<u32, Fault> {
        let address = self.allocate(bytes.len() as u64 + 1)?;
        let place = self.bytes(address, bytes.len() as u64 + 1)?;
        place[..bytes.len()].copy_from_slice(bytes);
        place[bytes.len()] = 0;
        Ok(address)
    }

    /// The address of that many bytes, aligned to 8, which the module will not use for anything else.
    pub fn allocate(&mut self, length: u64) -> Result<u32, Fault> {
        let length = length.next_multiple_of(8);
        if let Some(gate) = Option::clone(&self.exports().allocate) {
            return self.ask_allocator(&gate, length);
        }
        if self.own().free.end - self.own().free.start < length {
            let (memory, pages) = (self.exports().memory, length.div_ceil(PAGE as u64));
            let first = memory.grow(&mut self.0, pages).map_err(|_| self.out_of_memory())?;
            // A module with no pages of its own must not be given the null pointer.
            let start = first * PAGE as u64;
            self.own().free = start.max(NULL_BYTES as u64)..start + pages * PAGE as u64;
        }
        let address = self.own().free.start;
        self.own().free.start = (address + length).min(self.own().free.end);
        Ok(address as u32)
    }

    fn ask_allocator(&mut self, gate: &GateFunction, length: u64) -> Result<u32, Fault> {
        if std::mem::replace(&mut self.state().is_allocating, true) {
            return Err(Fault::crashed("its `race_allocate` asks the host for data"));
        }
        let address = self.call(gate, 0, [length as u32, 0, 0]);
        self.state().is_allocating = false;
        match address? {
            0 => Err(self.out_of_memory()),
            address => Ok(address as u32),
        }
    }

    /// Calls through a gate with the fuel that is left.
    pub fn call(
        &mut self,
        gate: &GateFunction,
        function: u32,
        arguments: [u32; 3],
    ) -> Result<i32, Fault> {
        let fuel = self.fuel();
        self.call_with(fuel, gate, function, arguments).map(|(result, _)| result)
    }

    /// Calls through a gate with this much fuel, and returns the result and the fuel that is left.
    #[inline]
    pub fn call_with(
        &mut self,
        fuel: i64,
        gate: &GateFunction,
        function: u32,
        [a, b, c]: [u32; 3],
    ) -> Result<(i32, i64), Fault> {
        gate.call(&mut self.0, (fuel, function, a, b, c))
            .map_err(|error| trap::explain(self, &error))
    }

    /// The fault of not getting memory: the machine's, or else the driver's.
    pub fn out_of_memory(&mut self) -> Fault {
        match self.state().limiter.machine_failed {
            true => {
                Error::host("a module cannot have its memory", &crate::platform::no_memory()).into()
            }
            false => budget::out_of_memory(&self.state().program.budgets),
        }
    }
}
