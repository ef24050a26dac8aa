//! The functions behind the host's table.

use super::Brief;
use super::table::text;
use crate::notes::Journal;
use crate::store::Shelf;
use crate::{Drawing, Shape, data};
use race_api::abi;
use std::collections::BTreeMap;
use std::ffi::{c_char, c_void};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// What a car's `context` points at.
pub(super) struct Services {
    pub brief: Brief,
    /// The car's number in the journal.
    car: usize,
    journal: Arc<Journal>,
    /// Locked, since a trusted driver may have threads of its own.
    desk: Mutex<Desk>,
}

#[derive(Default)]
pub(super) struct Desk {
    pub explanation: Option<String>,
    /// What it has stored in this race.
    pub stored: Shelf,
    /// What it has been handed, each with a zero byte at its end.
    lent: BTreeMap<(Lender, String), Vec<u8>>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Lender {
    Data,
    Store,
}

impl Services {
    pub fn new(brief: Brief, car: usize, journal: Arc<Journal>) -> Services {
        Services { brief, car, journal, desk: Mutex::default() }
    }

    pub fn desk(&self) -> MutexGuard<'_, Desk> {
        self.desk.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The table, which is good for as long as the services stay where they are.
    pub fn table(&self, size: u32) -> abi::Host {
        let context = std::ptr::from_ref(self).cast_mut().cast();
        let watching = self.brief.watching.into();
        abi::Host { size, watching, context, log, explain, draw, read_data, recall, store }
    }

    fn fetch(&self, lender: Lender, name: &str) -> Option<Vec<u8>> {
        let brief = &self.brief;
        if lender == Lender::Store {
            return brief.shelf.as_ref()?.get(name).map(Vec::from);
        }
        let parameter = brief.values.iter().find(|value| value.name == name);
        match parameter.and_then(|value| value.file.as_ref()) {
            Some(bytes) => Some(bytes.to_vec()),
            None => data::read_within(brief.folders.data.as_ref()?, name),
        }
    }

    fn lend(&self, lender: Lender, name: String) -> (*const u8, u64) {
        let (key, mut desk) = ((lender, name), self.desk());
        if !desk.lent.contains_key(&key) {
            let Some(mut bytes) = self.fetch(lender, &key.1) else { return (std::ptr::null(), 0) };
            bytes.reserve_exact(1);
            bytes.push(0);
            desk.lent.insert(key.clone(), bytes);
        }
        let bytes = &desk.lent[&key];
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
    // SAFETY: the ABI demands these arguments of the driver.
    let (services, text) = unsafe { received(context, words) };
    services.journal.log(services.car, &text);
}

unsafe extern "C" fn explain(context: *mut c_void, words: *const c_char) {
    // SAFETY: the ABI demands these arguments of the driver.
    let (services, text) = unsafe { received(context, words) };
    services.desk().explanation = Some(text);
}

unsafe extern "C" fn draw(context: *mut c_void, shape: *const abi::Shape) {
    // SAFETY: the ABI demands the context, and a shape that starts with its size.
    let (services, shape, layer, text) = unsafe {
        let services = &*context.cast::<Services>();
        let size = shape.cast::<u32>().as_ref().map_or(0, |size| *size as usize);
        if !services.brief.watching || size < size_of::<abi::Shape>() {
            return;
        }
        (services, *shape, text((*shape).layer), text((*shape).text))
    };
    let abi::Shape { x, y, x2, y2, value, colour, lasting, .. } = shape;
    let shape = match shape.kind {
        abi::SHAPE_LINE => Shape::Line { from: [x, y], to: [x2, y2] },
        abi::SHAPE_CIRCLE => Shape::Circle { centre: [x, y], radius: value },
        abi::SHAPE_TEXT => Shape::Text { at: [x, y], text },
        abi::SHAPE_PLOT => Shape::Plot { name: text, value },
        _ => return,
    };
    let (car, lasting) = (services.car, lasting != 0);
    services.journal.draw(Drawing { car, layer, colour, lasting, shape });
}

/// # Safety
/// As for `received`, and `length` must be null or writable.
unsafe fn lend(
    lender: Lender,
    context: *mut c_void,
    name: *const c_char,
    length: *mut u64,
) -> *const u8 {
    // SAFETY: the caller vouches for the arguments.
    let ((services, name), length) = unsafe { (received(context, name), length.as_mut()) };
    let (bytes, count) = services.lend(lender, name);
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
    // SAFETY: the ABI demands these arguments of the driver.
    unsafe { lend(Lender::Data, context, name, length) }
}

unsafe extern "C" fn recall(
    context: *mut c_void,
    key: *const c_char,
    length: *mut u64,
) -> *const u8 {
    // SAFETY: the ABI demands these arguments of the driver.
    unsafe { lend(Lender::Store, context, key, length) }
}

unsafe extern "C" fn store(
    context: *mut c_void,
    key: *const c_char,
    bytes: *const u8,
    length: u64,
) -> i32 {
    // SAFETY: the ABI demands these arguments of the driver.
    let (services, key) = unsafe { received(context, key) };
    let (length, mut desk) = (length as usize, services.desk());
    let earlier = services.brief.shelf.as_ref();
    let fits = earlier.is_some_and(|shelf| shelf.accepts_beside(&desk.stored, &key, length));
    if !fits || (bytes.is_null() && length > 0) {
        return abi::FAILED;
    }
    let bytes = match length {
        0 => &[],
        // SAFETY: the ABI demands that many bytes.
        _ => unsafe { std::slice::from_raw_parts(bytes, length) },
    };
    desk.stored.insert(&key, bytes.into());
    abi::OK
}
