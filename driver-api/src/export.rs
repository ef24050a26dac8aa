//! The glue between the safe traits and the C ABI. Only the export macros use it.
#![allow(unsafe_code)]

use crate::abi::{self, List};
use crate::list::{c_text, text};
use crate::{DragsterDriver, Driver, Host, Info, Items, Refusal, Setup, View};
use std::cell::Cell;
use std::ffi::{CString, c_char, c_void};
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

/// Makes the crate a driver's library, whose driver is the given implementation of [`Driver`].
#[macro_export]
macro_rules! export_driver {
    ($driver:ty) => {
        $crate::export_table!($crate::export::Table::circuit::<$driver>);
    };
}

/// Makes the crate a driver's library, whose driver is the given implementation of [`DragsterDriver`].
#[macro_export]
macro_rules! export_dragster {
    ($driver:ty) => {
        $crate::export_table!($crate::export::Table::dragster::<$driver>);
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! export_table {
    ($table:expr) => {
        $crate::export_table!("race_driver_entry", $table);
    };
    ($symbol:expr, $table:expr) => {
        const _: () = {
            #[unsafe(export_name = $symbol)]
            extern "C" fn race_driver_entry() -> *const $crate::abi::Driver {
                static TABLE: ::std::sync::LazyLock<$crate::export::Table> =
                    ::std::sync::LazyLock::new($table);
                TABLE.as_ptr()
            }
        };
    };
}

/// A driver's table with the texts and parameters that it points at.
pub struct Table {
    driver: abi::Driver,
    _parameters: Vec<abi::Parameter>,
    _texts: Vec<CString>,
}

// SAFETY: its pointers lead only into its own heap buffers, which nothing changes.
unsafe impl Send for Table {}
// SAFETY: as for `Send`.
unsafe impl Sync for Table {}

impl Table {
    pub fn circuit<D: Driver>() -> Table {
        let mut table = Table::describing(D::INFO);
        table.driver.create = Some(create_circuit::<D>);
        table.driver.drive = Some(drive::<D>);
        table.driver.destroy = Some(destroy_circuit::<D>);
        table
    }

    pub fn dragster<D: DragsterDriver>() -> Table {
        let mut table = Table::describing(D::INFO);
        table.driver.flags &= abi::SHARES_LIBRARY;
        table.driver.create = Some(create_dragster::<D>);
        table.driver.destroy = Some(destroy_dragster::<D>);
        table.driver.get_extension = Some(dragster_extension::<D>);
        table
    }

    pub fn as_ptr(&self) -> *const abi::Driver {
        &self.driver
    }

    fn describing(info: Info) -> Table {
        let mut texts = Vec::new();
        let mut keep = |text: &str| texts.push_mut(c_text(text)).as_ptr();
        let declare = |parameter: &crate::Parameter| abi::Parameter {
            name: keep(parameter.name),
            help: keep(parameter.help),
            preset: parameter.preset,
            min: parameter.range[0],
            max: parameter.range[1],
            kind: parameter.kind,
            reserved: 0,
        };
        let parameters: Vec<_> = info.parameters.iter().map(declare).collect();
        let driver = abi::Driver {
            size: size_of::<abi::Driver>() as u32,
            abi_version: abi::ABI_VERSION,
            name: keep(info.name),
            author: keep(info.author),
            description: keep(info.description),
            flags: info.flags,
            colour: info.colour,
            parameters: List::of(&parameters),
            create: None,
            drive: None,
            destroy: None,
            get_extension: None,
        };
        Table { driver, _parameters: parameters, _texts: texts }
    }
}

/// What the host's `state` points at.
struct Instance<D> {
    driver: D,
    host: *const abi::Host,
    field: List,
}

thread_local! {
    // The text is leaked, because a thread-local with a destructor would keep the library loaded.
    static LAST_PANIC: Cell<&'static str> = const { Cell::new("panicked") };
    // The host of the call under way, if `PANIC_TRAPS`.
    static CALLER: Cell<*const abi::Host> = const { Cell::new(std::ptr::null()) };
}

/// In WebAssembly a panic cannot be caught, so it must be explained before it ends the call.
const PANIC_TRAPS: bool = cfg!(target_family = "wasm");

/// Runs a driver's code, and turns a panic into an explained failure.
#[inline]
fn guarded(host: Host, call: impl FnOnce() -> i32) -> i32 {
    if PANIC_TRAPS {
        CALLER.set(host.as_ptr());
    }
    panic::catch_unwind(AssertUnwindSafe(call)).unwrap_or_else(|payload| {
        // Dropping the payload could panic again.
        std::mem::forget(payload);
        host.explain(LAST_PANIC.get());
        abi::FAILED
    })
}

/// The library has its own copy of the standard library, so this hook is not the host's.
fn capture_panics() {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        panic::set_hook(Box::new(|panic| {
            LAST_PANIC.set(panic.to_string().replace('\n', " ").leak());
            if PANIC_TRAPS {
                // SAFETY: a module has one thread, and a driver's code runs only within `guarded`.
                unsafe { Host::from_raw(CALLER.get()) }.explain(LAST_PANIC.get());
            }
        }));
    });
}

/// # Safety
/// The pointers must be those of the host's call of `create`.
unsafe fn create<D>(
    setup: *const abi::Setup,
    state: *mut *mut c_void,
    new: fn(&Setup) -> Result<D, Refusal>,
) -> i32 {
    capture_panics();
    // SAFETY: the host keeps the setup valid during the call.
    let setup = unsafe { Setup::from_raw(&*setup) };
    guarded(setup.host(), || match new(&setup) {
        Ok(driver) => {
            let instance = Box::new(Instance { driver, host: setup.host, field: setup.field });
            // SAFETY: `state` is the host's place for this pointer.
            unsafe { state.write(Box::into_raw(instance).cast()) };
            abi::OK
        }
        Err(refusal) => {
            setup.host().explain(&refusal.to_string());
            abi::REFUSED
        }
    })
}

/// # Safety
/// `state` must come from `create::<D>`, and is never used again.
unsafe fn destroy<D>(state: *mut c_void, finish: fn(&mut D, Host)) {
    // SAFETY: `create` made the pointer from such a box, and the host's table lasts until we return.
    let (mut instance, host) = unsafe {
        let instance = Box::from_raw(state.cast::<Instance<D>>());
        let host = Host::from_raw(instance.host);
        (instance, host)
    };
    guarded(host, move || {
        finish(&mut instance.driver, host);
        drop(instance);
        abi::OK
    });
}

unsafe extern "C" fn create_circuit<D: Driver>(
    setup: *const abi::Setup,
    state: *mut *mut c_void,
) -> i32 {
    // SAFETY: this is the table's `create`.
    unsafe { create(setup, state, D::new) }
}

unsafe extern "C" fn destroy_circuit<D: Driver>(state: *mut c_void) {
    // SAFETY: the host passes each state from `create_circuit` once.
    unsafe { destroy(state, D::finish) }
}

unsafe extern "C" fn drive<D: Driver>(
    state: *mut c_void,
    situation: *const abi::Situation,
    controls: *mut abi::Controls,
) -> i32 {
    // SAFETY: the state is from `create_circuit` and no other call is using it. The host keeps the
    // situation, its arrays, the field and the controls valid and to ourselves during the call.
    let (instance, view, controls) = unsafe {
        let instance = &mut *state.cast::<Instance<D>>();
        let view = View {
            situation: &*situation,
            nearby: Items::following(situation, (*situation).nearby),
            ranges: Items::following(situation, (*situation).ranges),
            road: Items::following(situation, (*situation).road),
            field: Items::of(instance.field),
            host: Host::from_raw(instance.host),
        };
        (instance, view, &mut *controls)
    };
    guarded(view.host, || {
        *controls = instance.driver.drive(&view);
        abi::OK
    })
}

unsafe extern "C" fn create_dragster<D: DragsterDriver>(
    setup: *const abi::Setup,
    state: *mut *mut c_void,
) -> i32 {
    // SAFETY: this is the table's `create`.
    unsafe { create(setup, state, D::new) }
}

unsafe extern "C" fn destroy_dragster<D: DragsterDriver>(state: *mut c_void) {
    // SAFETY: the host passes each state from `create_dragster` once.
    unsafe { destroy::<D>(state, |_, _| {}) }
}

unsafe extern "C" fn dragster_extension<D: DragsterDriver>(id: *const c_char) -> *const c_void {
    let table: &'static abi::Dragster = const {
        &abi::Dragster {
            size: size_of::<abi::Dragster>() as u32,
            reserved: 0,
            step: Some(step::<D>),
        }
    };
    // SAFETY: the host passes valid text.
    let wanted = unsafe { text(id) }.as_bytes() == abi::Dragster::ID.to_bytes();
    if wanted { std::ptr::from_ref(table).cast() } else { std::ptr::null() }
}

unsafe extern "C" fn step<D: DragsterDriver>(
    state: *mut c_void,
    situation: *const abi::DragsterSituation,
    controls: *mut abi::DragsterControls,
) -> i32 {
    // SAFETY: the state is from `create_dragster` and no other call is using it. The host keeps its
    // table, the situation and the controls valid during the call.
    let (instance, host, situation, controls) = unsafe {
        let instance = &mut *state.cast::<Instance<D>>();
        let host = Host::from_raw(instance.host);
        (instance, host, &*situation, &mut *controls)
    };
    guarded(host, || {
        *controls = instance.driver.step(situation, host);
        abi::OK
    })
}
