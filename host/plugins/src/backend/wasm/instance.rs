//! One car's instance of a module.

use super::guest::{Exports, GateFunction, Guest, Limiter, NULL_BYTES, Own, PAGE, State};
use super::prepare::{Gate, MEMORY, TABLE};
use super::runtime::{self, AsContextMut, Global, Store, Val};
use super::table::{self, TableError};
use super::wasi::{self, WasiState};
use super::{FUEL_PER_SECOND, Program, layout, services};
use crate::backend::budget::{self, BudgetTracker};
use crate::backend::{InstanceResult, InstanceSetup, Phase};
use crate::note_buffer::NoteBuffer;
use crate::{Error, Failure, Fault, Info, platform};
use race_api::abi;
use std::sync::Arc;

pub(super) struct Instance {
    store: Store<State>,
    /// In the order of [`Gate::ALL`].
    gates: Vec<GateFunction>,
    /// All that can change.
    globals: Vec<Global>,
}

/// What [`Instance::tick`] is to do.
pub(super) struct Tick<'a> {
    pub is_dragster: bool,
    /// The race time, s.
    pub time: f64,
    /// The words of the controls, and of those with the situation.
    pub reply_words: usize,
    pub words: usize,
    /// The packed field, if the driver watches it.
    pub rivals: &'a [u64],
}

/// The whole state of an instance between two calls.
#[derive(Clone)]
pub(super) struct SavedInstance {
    memory: Arc<[u8]>,
    globals: Vec<Val>,
    own: Own,
}

impl Instance {
    /// Instantiates a module and runs its constructors. What it notes goes into `notes` as that of
    /// `car`.
    pub fn load(
        program: &Arc<Program>,
        setup: InstanceSetup,
        notes: &Arc<NoteBuffer>,
        car: usize,
    ) -> Result<Instance, Fault> {
        let own = Own {
            wasi: WasiState::new(setup.numbers.seed),
            setup: Arc::new(setup),
            functions: Default::default(),
            driver_state: 0,
            budget: BudgetTracker::new(program.budgets),
            cpu_time: 0.0,
            clock: 0.0,
            has_driven: false,
            has_trapped: false,
            rivals: 0..0,
            call_buffer: 0..0,
            free: 0..0,
            services: Default::default(),
        };
        let mut instance = Instance::instantiate(program, own, notes, car)?;
        instance.run(|guest, gates| guest.call(&gates[Gate::Initialise as usize], 0, [0; 3]))?;
        Ok(instance)
    }

    /// Reads the driver's table. The inner error is the end of a sentence about the module's file.
    pub fn read_table(&mut self) -> Result<Result<Info, String>, Fault> {
        self.run(|guest, gates| {
            let address = guest.call(&gates[Gate::Entry as usize], 0, [0; 3])? as u32;
            match table::read(guest, address, &gates[Gate::GetExtension as usize]) {
                Ok((info, functions)) => {
                    guest.own().functions = functions;
                    Ok(Ok(info))
                }
                Err(TableError::Invalid(cause)) => Ok(Err(cause)),
                Err(TableError::Failed(fault)) => Err(fault),
            }
        })
    }

    /// Loads a module and calls the driver's `create`.
    pub fn create(
        program: &Arc<Program>,
        setup: InstanceSetup,
        notes: &Arc<NoteBuffer>,
        car: usize,
    ) -> Result<Instance, Fault> {
        let mut instance = Instance::load(program, setup, notes, car)?;
        instance.read_table()?.map_err(|cause| Fault::crashed(format!("its module {cause}")))?;
        instance.run(|guest, gates| {
            let (setup, state) = (layout::write_setup(guest)?, guest.keep(&[0; 4])?);
            let status = match guest.own().functions.create {
                0 => abi::OK,
                create => guest.call(&gates[Gate::Create as usize], create, [setup, state, 0])?,
            };
            guest.own().driver_state = guest.read_u32(state)?;
            match status {
                abi::OK => Ok(()),
                abi::REFUSED => Err(Fault { failure: Failure::Refused, ..failure(guest, status) }),
                _ => Err(failure(guest, status)),
            }
        })?;
        Ok(instance)
    }

    /// Calls `drive`, or the dragster's `step`. `fill` gets the call's words in the module's memory: it
    /// clears the controls, and packs the situation after them.
    #[inline]
    pub fn tick(
        &mut self,
        Tick { is_dragster, time, reply_words, words, rivals }: Tick,
        fill: impl FnOnce(&mut [u64]),
    ) -> Result<(), Fault> {
        if self.store.data().own.call_buffer.len() < 8 * words {
            self.grow_call_buffer(8 * words)?;
        }
        let guest = &mut Guest(self.store.as_context_mut());
        let own = guest.own();
        let function = if is_dragster { own.functions.step } else { own.functions.drive };
        let (controls, driver_state, field) =
            (own.call_buffer.start, own.driver_state, own.rivals.clone());
        let phase = if own.has_driven { Phase::Racing } else { Phase::FirstTick };
        (own.has_driven, own.clock) = (true, time);
        let fuel = begin(guest, phase);
        let work = || {
            let rivals: &[u8] = bytemuck::cast_slice(rivals);
            guest.write(field.start, &rivals[..rivals.len().min(field.len())])?;
            fill(guest.words(controls, words)?);
            let arguments = [driver_state, controls + 8 * reply_words as u32, controls];
            let (status, left) =
                guest.call_with(fuel, &self.gates[Gate::Drive as usize], function, arguments)?;
            if status == abi::OK { Ok(left) } else { Err(failure(guest, status)) }
        };
        match work() {
            Ok(left) => charge(guest, fuel, left),
            Err(fault) => Err(fail(guest, fuel, fault)),
        }
    }

    /// The controls, of that many words, that a successful [`tick`](Self::tick) has left.
    #[inline]
    pub fn reply(&mut self, words: usize) -> Result<&[u64], Fault> {
        let start = self.store.data().own.call_buffer.start as usize;
        let memory = self.store.data().exports().memory.data(&self.store);
        check_null_bytes(memory).map(|()| bytemuck::cast_slice(&memory[start..start + 8 * words]))
    }

    /// Calls the driver's `destroy`. A driver that has trapped gets no call, and stores nothing.
    pub fn destroy(&mut self) -> Result<InstanceResult, Fault> {
        if self.store.data().own.has_trapped {
            return Ok(InstanceResult { cpu_time: self.cpu_time(), ..InstanceResult::default() });
        }
        self.run_in(Phase::Leaving, |guest, gates| {
            let (destroy, state) = (guest.own().functions.destroy, guest.own().driver_state);
            (destroy != 0)
                .then(|| guest.call(&gates[Gate::Destroy as usize], destroy, [state, 0, 0]))
                .transpose()
        })?;
        wasi::flush(self.store.data_mut());
        let stored = std::mem::take(&mut self.store.data_mut().own.services.stored);
        Ok(InstanceResult { stored, cpu_time: self.cpu_time() })
    }

    /// The fuel that it has used, as a time, s.
    pub fn cpu_time(&self) -> f64 {
        self.store.data().own.cpu_time
    }

    pub fn save(&mut self) -> SavedInstance {
        let globals = self.globals.iter().map(|global| global.get(&mut self.store)).collect();
        let guest = &mut Guest(self.store.as_context_mut());
        SavedInstance { memory: Arc::from(&*guest.memory()), globals, own: guest.own().clone() }
    }

    /// An instance that goes on exactly as the saved one would have.
    pub fn restore(
        program: &Arc<Program>,
        saved: &SavedInstance,
        notes: &Arc<NoteBuffer>,
        car: usize,
    ) -> Result<Instance, Fault> {
        let mut instance = Instance::instantiate(program, saved.own.clone(), notes, car)?;
        for (global, value) in instance.globals.iter().zip(saved.globals.iter().cloned()) {
            global.set(&mut instance.store, value).expect("it was saved from the same module");
        }
        let guest = &mut Guest(instance.store.as_context_mut());
        let (memory, missing) = (guest.exports().memory, saved.memory.len() - guest.memory().len());
        memory.grow(&mut guest.0, (missing / PAGE) as u64).map_err(|_| guest.out_of_memory())?;
        guest.memory().copy_from_slice(&saved.memory);
        Ok(instance)
    }

    /// Makes an instance, none of whose code has run.
    fn instantiate(
        program: &Arc<Program>,
        own: Own,
        notes: &Arc<NoteBuffer>,
        car: usize,
    ) -> Result<Instance, Fault> {
        let Program { engine, module, linker, facts, budgets, .. } = &**program;
        let limiter =
            Limiter { budget: budgets.memory.saturating_mul(1 << 20), ..Limiter::default() };
        let (program, notes) = (program.clone(), notes.clone());
        let state = State {
            program,
            notes,
            car,
            limiter,
            exports: None,
            fault: None,
            is_allocating: false,
            own,
        };
        let mut store = Store::new(engine, state);
        store.limiter(|state| &mut state.limiter);
        let instance =
            runtime::instantiate(linker, &mut store, module).map_err(|error| {
                match (store.data().limiter.has_refused, runtime::is_modules_fault(&error)) {
                    (true, _) => budget::out_of_memory(budgets),
                    (false, true) => Fault::crashed("its data or its table's contents do not fit"),
                    (false, false) => {
                        let what = format_args!("a module cannot be started ({error:#})");
                        Error::host(what, &platform::no_memory()).into()
                    }
                }
            })?;

        const EXPORTED: &str = "a prepared module exports it";
        let table = instance.get_table(&mut store, TABLE).expect(EXPORTED);
        for (slot, function) in (facts.first_service_slot..).zip(services::functions(&mut store)) {
            table
                .set(&mut store, slot.into(), runtime::table_entry(function))
                .expect("it has the slot");
        }
        let gates: Vec<GateFunction> = Gate::ALL
            .map(|gate| instance.get_typed_func(&mut store, gate.name()).expect(EXPORTED))
            .into();
        let memory = instance.get_memory(&mut store, MEMORY).expect(EXPORTED);
        let mut global =
            |index: u32| instance.get_global(&mut store, &index.to_string()).expect(EXPORTED);
        let globals = facts.mutable_globals.iter().map(|&index| global(index)).collect();
        let [fuel, stack, function] =
            [facts.globals.fuel, facts.globals.stack, facts.globals.function].map(global);
        let allocate = gates.get(Gate::Allocate as usize).filter(|_| facts.has_allocator).cloned();
        store.data_mut().exports = Some(Exports { memory, fuel, stack, function, allocate });
        Ok(Instance { store, gates, globals })
    }

    #[cold]
    fn grow_call_buffer(&mut self, bytes: usize) -> Result<(), Fault> {
        let length = bytes.max(size_of::<race_api::Cockpit>() + size_of::<abi::Controls>()) as u32;
        // At the same address in every car's memory, they would compete for a few lines of the cache.
        let gap = (self.store.data().car % 5) as u32 * 832;
        let start = self.run(|guest, _| guest.allocate((gap + length).into()))?.saturating_add(gap);
        self.store.data_mut().own.call_buffer = start..start.saturating_add(length);
        Ok(())
    }

    /// Does `work` within the budget for planning.
    fn run<T>(
        &mut self,
        work: impl FnOnce(&mut Guest, &[GateFunction]) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        self.run_in(Phase::Planning, work)
    }

    fn run_in<T>(
        &mut self,
        phase: Phase,
        work: impl FnOnce(&mut Guest, &[GateFunction]) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let guest = &mut Guest(self.store.as_context_mut());
        let fuel = begin(guest, phase);
        guest.set_fuel(fuel);
        let result = work(guest, &self.gates).map_err(|fault| fail(guest, fuel, fault))?;
        let left = guest.fuel();
        charge(guest, fuel, left)?;
        check_null_bytes(guest.memory()).map(|()| result)
    }
}

/// Begins a call, and returns the fuel for it.
#[inline]
fn begin(guest: &mut Guest, phase: Phase) -> i64 {
    let State { limiter, own, .. } = guest.state();
    limiter.has_refused = false;
    own.wasi.begin_call();
    own.budget.begin(phase, 1);
    (own.budget.available() * FUEL_PER_SECOND) as i64
}

/// Ends a call that has returned with some of its `fuel` left.
#[inline(always)]
fn charge(guest: &mut Guest, fuel: i64, left: i64) -> Result<(), Fault> {
    let time = use_fuel(guest, fuel, left);
    guest.own().budget.charge(time)
}

/// WebAssembly lets a module write at address 0, where a native driver would crash.
#[inline]
fn check_null_bytes(memory: &[u8]) -> Result<(), Fault> {
    let start = memory.first_chunk().unwrap_or(&[0; NULL_BYTES]);
    match start.iter().fold(0, |all, byte| all | byte) {
        0 => Ok(()),
        _ => Err(Fault::crashed("it wrote through a null pointer")),
    }
}

/// Ends a call that has failed. After a refusal of memory, that is taken for the cause.
#[cold]
fn fail(guest: &mut Guest, fuel: i64, fault: Fault) -> Fault {
    let left = guest.fuel();
    use_fuel(guest, fuel, left.max(0));
    wasi::flush(guest.state());
    let lacked_memory = guest.state().limiter.has_refused && fault.failure != Failure::Host;
    if lacked_memory { guest.out_of_memory() } else { fault }
}

/// Counts the fuel that a call has used, and returns it as a time, s.
#[inline]
fn use_fuel(guest: &mut Guest, fuel: i64, left: i64) -> f64 {
    let used = fuel.saturating_sub(left).max(0);
    runtime::count_fuel(used as u64);
    let time = used as f64 * (1.0 / FUEL_PER_SECOND);
    guest.own().cpu_time += time;
    time
}

/// The fault that a status other than `OK` means.
#[cold]
fn failure(guest: &mut Guest, status: i32) -> Fault {
    let explanation = guest.own().services.explanation.take();
    Fault::crashed(explanation.unwrap_or(format!("it returned the status {status}")))
}
