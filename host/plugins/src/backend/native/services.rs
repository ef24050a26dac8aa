//! The functions behind the host's table.

use super::table::text;
use crate::backend::InstanceSetup;
use crate::note_buffer::{NoteBuffer, shape_of};
use crate::store::StoredData;
use crate::{Error, data};
use race_api::abi;
use race_sim::Drawing;
use std::collections::BTreeMap;
use std::ffi::{c_char, c_void};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// What a car's `context` points at.
pub(super) struct Services {
    pub setup: InstanceSetup,
    /// The car's number in the notes.
    car: usize,
    notes: Arc<NoteBuffer>,
    /// Locked, since a trusted driver may have threads of its own.
    state: Mutex<ServiceState>,
}

#[derive(Default)]
pub(super) struct ServiceState {
    pub explanation: Option<String>,
    /// Why the host could not do what the driver asked for. The race then has no result.
    pub host_failure: Option<Error>,
    /// What it has stored in this race.
    pub stored: StoredData,
    /// What it has been handed, each with a zero byte at its end.
    handed_out: BTreeMap<(Source, String), Vec<u8>>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Source {
    Data,
    Store,
}

impl Services {
    pub fn new(setup: InstanceSetup, car: usize, notes: Arc<NoteBuffer>) -> Services {
        Services { setup, car, notes, state: Mutex::default() }
    }

    pub fn state(&self) -> MutexGuard<'_, ServiceState> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The table, which is good for as long as the services stay where they are.
    pub fn table(&self, size: u32) -> abi::Host {
        let context = std::ptr::from_ref(self).cast_mut().cast();
        let watching = self.setup.watching.into();
        abi::Host { size, watching, context, log, explain, draw, read_data, recall, store }
    }

    fn fetch(&self, source: Source, name: &str) -> Result<Option<Vec<u8>>, Error> {
        let setup = &self.setup;
        if source == Source::Store {
            return Ok(setup.recall(name).map(Vec::from));
        }
        Ok(match (setup.file_parameter(name), &setup.folders.data) {
            (Some(bytes), _) => Some(bytes.to_vec()),
            (None, Some(folder)) => data::read_within(folder, name)?,
            (None, None) => None,
        })
    }

    fn hand_out(&self, source: Source, name: String) -> (*const u8, u64) {
        let (key, mut state) = ((source, name), self.state());
        if !state.handed_out.contains_key(&key) {
            let fetched = self.fetch(source, &key.1).unwrap_or_else(|error| {
                state.host_failure = Some(error);
                None
            });
            let Some(mut bytes) = fetched else { return (std::ptr::null(), 0) };
            bytes.reserve_exact(1);
            bytes.push(0);
            state.handed_out.insert(key.clone(), bytes);
        }
        let bytes = &state.handed_out[&key];
        (bytes.as_ptr(), bytes.len() as u64 - 1)
    }
}

/// # Safety
/// The arguments must be the `context` of a live instance, and text or null.
unsafe fn received<'a>(context: *mut c_void, words: *const c_char) -> (&'a Services, String) {
    // SAFETY: the caller vouches for both.
    unsafe { (&*context.cast(), text(words)) }
}

unsafe extern "C" fn log(context: *mut c_void, words: *const c_char) {
    // SAFETY: the ABI conditions these arguments of the driver.
    let (services, text) = unsafe { received(context, words) };
    services.notes.log(services.car, &text);
}

unsafe extern "C" fn explain(context: *mut c_void, words: *const c_char) {
    // SAFETY: the ABI conditions these arguments of the driver.
    let (services, text) = unsafe { received(context, words) };
    services.state().explanation = Some(text);
}

unsafe extern "C" fn draw(context: *mut c_void, shape: *const abi::Shape) {
    // SAFETY: the ABI conditions the context, and a shape that starts with its size.
    let (services, shape, layer, text) = unsafe {
        let services = &*context.cast::<Services>();
        let size = shape.cast::<u32>().as_ref().map_or(0, |size| *size as usize);
        if !services.setup.watching || size < size_of::<abi::Shape>() {
            return;
        }
        (services, *shape, text((*shape).layer), text((*shape).text))
    };
    let abi::Shape { x, y, x2, y2, value, colour, lasting, .. } = shape;
    if let Some(shape) = shape_of(shape.kind, [x, y], [x2, y2], value, text) {
        let (car, lasting) = (services.car, lasting != 0);
        services.notes.draw(Drawing { car, layer, colour, lasting, shape });
    }
}

/// # Safety
/// As for `received`, and `length` must be null or writable.
unsafe fn hand_out(
    source: Source,
    context: *mut c_void,
    name: *const c_char,
    length: *mut u64,
) -> *const u8 {
    // SAFETY: the caller vouches for the arguments.
    let ((services, name), length) = unsafe { (received(context, name), length.as_mut()) };
    let (bytes, count) = services.hand_out(source, name);
    if let Some(length) = length {
        *length = count;
    }
    bytes
}

unsafe extern "C" fn read_data(
    context: *mut c_void,
    name: *const c_char,
    length: *mut u64,
) -> *const u8 {
    // SAFETY: the ABI conditions these arguments of the driver.
    unsafe { hand_out(Source::Data, context, name, length) }
}

unsafe extern "C" fn recall(
    context: *mut c_void,
    key: *const c_char,
    length: *mut u64,
) -> *const u8 {
    // SAFETY: the ABI conditions these arguments of the driver.
    unsafe { hand_out(Source::Store, context, key, length) }
}

unsafe extern "C" fn store(
    context: *mut c_void,
    key: *const c_char,
    bytes: *const u8,
    length: u64,
) -> i32 {
    // SAFETY: the ABI conditions these arguments of the driver.
    let (services, key) = unsafe { received(context, key) };
    let (length, mut state) = (length as usize, services.state());
    let fits = services.setup.may_store(&state.stored, &key, length);
    if !fits || (bytes.is_null() && length > 0) {
        return abi::FAILED;
    }
    let bytes = match length {
        0 => &[],
        // SAFETY: the ABI conditions that many bytes.
        _ => unsafe { std::slice::from_raw_parts(bytes, length) },
    };
    state.stored.insert(&key, bytes.into());
    abi::OK
}
