//! All that differs between the two runtimes: wasmi, an interpreter, and Wasmtime, a compiler.

use super::guest::Limiter;
use super::trap::Trap;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

#[cfg(feature = "jit")]
use {compiler as chosen, wasmtime as library};
#[cfg(not(feature = "jit"))]
use {interpreter as chosen, wasmi as library};

pub(super) use chosen::{engine, instantiate, is_modules_fault, stop, table_entry, trap_of};
pub(super) use library::{
    AsContextMut, Caller, Engine, Error, ExternType, Func, Global, Instance, Linker, Memory,
    Module, Store, StoreContextMut, TypedFunc, Val,
};

/// The name of the runtime that runs WebAssembly modules in this build.
pub const WASM_RUNTIME: &str = chosen::NAME;

/// Modules that have used this much fuel have kept the interpreter busy for several seconds.
const MUCH_FUEL: u64 = 3_000_000_000;

static ON_SLOW_MODULES: OnceLock<fn()> = OnceLock::new();

/// Has `notify` called once, if modules take a long time that the Cargo feature `jit` would save.
pub fn on_slow_modules(notify: fn()) {
    ON_SLOW_MODULES.get_or_init(|| notify);
}

/// Counts fuel that a module has used, for [`on_slow_modules`].
#[inline]
pub(super) fn count_fuel(fuel: u64) {
    static TOTAL: AtomicU64 = AtomicU64::new(0);
    if !cfg!(feature = "jit") && TOTAL.load(Relaxed) < MUCH_FUEL {
        let before = TOTAL.fetch_add(fuel, Relaxed);
        if (before + 1..=before + fuel).contains(&MUCH_FUEL) {
            ON_SLOW_MODULES.get().inspect(|notify| notify());
        }
    }
}

#[cfg(not(feature = "jit"))]
mod interpreter {
    use super::*;
    use wasmi::errors::{LimiterError, MemoryError};
    use wasmi::{CompilationMode, Config, Nullable, Ref, ResourceLimiter, TrapCode};

    pub const NAME: &str = "wasmi";

    /// An engine keeps the code of every module that it has compiled, so each gets its own.
    pub fn engine() -> Result<Engine, Error> {
        let mut config = Config::default();
        // Beyond what the module's own count of its stack allows.
        config.set_max_recursion_depth(1 << 16).set_max_stack_height(64 << 20);
        Ok(Engine::new(config.compilation_mode(CompilationMode::Eager)))
    }

    pub fn instantiate<T>(
        linker: &Linker<T>,
        store: &mut Store<T>,
        module: &Module,
    ) -> Result<Instance, Error> {
        linker.instantiate_and_start(store, module)
    }

    /// Whether it is the module's fault, and not the machine's, that it could not be instantiated.
    pub fn is_modules_fault(error: &Error) -> bool {
        use wasmi::errors::{ErrorKind, InstantiationError::ElementSegmentDoesNotFit};
        trap_of(error).is_some()
            || matches!(error.kind(), ErrorKind::Instantiation(ElementSegmentDoesNotFit { .. }))
    }

    pub fn table_entry(function: Func) -> Ref {
        Nullable::Val(function).into()
    }

    /// The error with which a function of the host ends the module's call.
    pub fn stop() -> Error {
        Error::new("stopped by the host")
    }

    pub fn trap_of(error: &Error) -> Option<Trap> {
        use TrapCode::*;
        Some(match error.as_trap_code()? {
            UnreachableCodeReached => Trap::Unreachable,
            MemoryOutOfBounds => Trap::Memory,
            TableOutOfBounds | IndirectCallToNull | BadSignature => Trap::BadCall,
            IntegerDivisionByZero | IntegerOverflow | BadConversionToInteger => Trap::Arithmetic,
            StackOverflow => Trap::StackOverflow,
            OutOfFuel | GrowthOperationLimited | OutOfSystemMemory => return None,
        })
    }

    impl ResourceLimiter for Limiter {
        fn memory_growing(
            &mut self,
            _: usize,
            wanted: usize,
            most: Option<usize>,
        ) -> Result<bool, LimiterError> {
            Ok(self.allows(wanted, most))
        }

        fn memory_grow_failed(&mut self, _: &MemoryError) -> Result<(), LimiterError> {
            self.machine_failed = true;
            Err(LimiterError::ResourceLimiterDeniedAllocation)
        }

        fn table_growing(
            &mut self,
            _: usize,
            _: usize,
            _: Option<usize>,
        ) -> Result<bool, LimiterError> {
            Ok(true)
        }

        fn instances(&self) -> usize {
            1
        }

        fn tables(&self) -> usize {
            1
        }

        fn memories(&self) -> usize {
            1
        }
    }
}

#[cfg(feature = "jit")]
mod compiler {
    use super::*;
    use wasmtime::{Config, Inlining, Ref, ResourceLimiter};

    pub const NAME: &str = "Wasmtime";

    pub fn engine() -> Result<Engine, Error> {
        let mut config = Config::new();
        // Beyond what the module's own count of its stack allows, and within any thread's 2 MiB.
        config.max_wasm_stack(3 << 19);
        config.wasm_backtrace_max_frames(None).generate_address_map(false);
        // C and Rust call a function for `fmin` and `fmax`, which drivers use all the time.
        config.compiler_inlining(Inlining::Yes);
        // Copying a driver's few pages of data is quicker than mapping them.
        Engine::new(config.memory_init_cow(false))
    }

    pub fn instantiate<T>(
        linker: &Linker<T>,
        store: &mut Store<T>,
        module: &Module,
    ) -> Result<Instance, Error> {
        linker.instantiate(store, module)
    }

    /// Whether it is the module's fault, and not the machine's, that it could not be instantiated.
    pub fn is_modules_fault(error: &Error) -> bool {
        trap_of(error).is_some()
    }

    pub fn table_entry(function: Func) -> Ref {
        function.into()
    }

    /// The error with which a function of the host ends the module's call.
    pub fn stop() -> Error {
        Error::msg("stopped by the host")
    }

    pub fn trap_of(error: &Error) -> Option<Trap> {
        use wasmtime::Trap::*;
        Some(match error.downcast_ref()? {
            UnreachableCodeReached => Trap::Unreachable,
            MemoryOutOfBounds => Trap::Memory,
            TableOutOfBounds | IndirectCallToNull | BadSignature => Trap::BadCall,
            IntegerDivisionByZero | IntegerOverflow | BadConversionToInteger => Trap::Arithmetic,
            StackOverflow => Trap::StackOverflow,
            _ => return None,
        })
    }

    impl ResourceLimiter for Limiter {
        fn memory_growing(
            &mut self,
            _: usize,
            wanted: usize,
            most: Option<usize>,
        ) -> Result<bool, Error> {
            Ok(self.allows(wanted, most))
        }

        fn memory_grow_failed(&mut self, error: Error) -> Result<(), Error> {
            self.machine_failed = true;
            Err(error)
        }

        fn table_growing(&mut self, _: usize, _: usize, _: Option<usize>) -> Result<bool, Error> {
            Ok(true)
        }
    }
}
