//! The host's services, for Rust drivers.
#![allow(unsafe_code)]

use crate::abi::{self, Shape};
use crate::list::c_text;
use std::ffi::{CString, c_char, c_void};
use std::fmt::Display;

/// The log, debug drawing, data files and stored data of one car.
#[derive(Clone, Copy)]
pub struct Host<'a>(Option<&'a abi::Host>);

type Fetch = unsafe extern "C" fn(*mut c_void, *const c_char, *mut u64) -> *const u8;

impl<'a> Host<'a> {
    /// For use where there is no host: it shows, finds and stores nothing.
    pub const ABSENT: Host<'static> = Host(None);

    /// # Safety
    /// `table` must be the host's own, and `'a` must lie within a call by the host.
    #[inline]
    pub(crate) unsafe fn from_raw(table: *const abi::Host) -> Host<'a> {
        // SAFETY: the caller guarantees that the table is valid.
        Host(unsafe { table.as_ref() })
    }

    /// The table, or null.
    pub(crate) fn as_ptr(self) -> *const abi::Host {
        self.0.map_or(std::ptr::null(), std::ptr::from_ref)
    }

    /// Shows a line with the driver's name and the tick.
    pub fn log(self, line: impl Display) {
        if let Some(host) = self.0 {
            // SAFETY: the table is the host's, and the text outlives the call.
            unsafe { (host.log)(host.context, c_text(&line.to_string()).as_ptr()) }
        }
    }

    pub(crate) fn explain(self, reason: &str) {
        if let Some(host) = self.0 {
            // SAFETY: the table is the host's, and the text outlives the call.
            unsafe { (host.explain)(host.context, c_text(reason).as_ptr()) }
        }
    }

    /// A layer to draw on, if somebody watches or records. `colour` is 0xRRGGBB, or 0 for the car's.
    #[inline]
    pub fn layer(self, name: &str, colour: u32) -> Option<Layer<'a>> {
        let host = self.0.filter(|host| host.watching != 0)?;
        Some(Layer { host, name: c_text(name), colour, lasting: false })
    }

    /// The contents of a data file that travels with the driver, or of a file parameter.
    pub fn data(self, name: &str) -> Option<&'a [u8]> {
        self.fetch(self.0?.read_data, name)
    }

    /// What the driver stored under `key` in an earlier race.
    pub fn recall(self, key: &str) -> Option<&'a [u8]> {
        self.fetch(self.0?.recall, key)
    }

    /// Keeps `bytes` for later races, and tells whether the host agreed to. It does only if the user
    /// named a folder for that.
    pub fn store(self, key: &str, bytes: &[u8]) -> bool {
        self.0.is_some_and(|host| {
            let (key, length) = (c_text(key), bytes.len() as u64);
            // SAFETY: the table is the host's, and key and bytes outlive the call.
            unsafe { (host.store)(host.context, key.as_ptr(), bytes.as_ptr(), length) == abi::OK }
        })
    }

    fn fetch(self, service: Fetch, name: &str) -> Option<&'a [u8]> {
        let mut length = 0;
        // SAFETY: the service is the host's, and both arguments outlive the call.
        let bytes = unsafe { service(self.0?.context, c_text(name).as_ptr(), &mut length) };
        // SAFETY: the host keeps `length` bytes there until the driver is destroyed.
        (!bytes.is_null()).then(|| unsafe { std::slice::from_raw_parts(bytes, length as usize) })
    }
}

/// A named layer of debug drawing. Points are world coordinates, m.
pub struct Layer<'a> {
    host: &'a abi::Host,
    name: CString,
    colour: u32,
    lasting: bool,
}

impl Layer<'_> {
    /// The same layer, but what is drawn on it stays for the rest of the race, not for one tick.
    pub fn lasting(self) -> Self {
        Layer { lasting: true, ..self }
    }

    /// Changes the colour of what is drawn next.
    pub fn set_colour(&mut self, colour: u32) {
        self.colour = colour;
    }

    /// Draws a line.
    pub fn line(&self, from: [f64; 2], to: [f64; 2]) {
        self.draw(abi::SHAPE_LINE, from, to, 0.0, "");
    }

    /// Draws a circle.
    pub fn circle(&self, centre: [f64; 2], radius: f64) {
        self.draw(abi::SHAPE_CIRCLE, centre, centre, radius, "");
    }

    /// Writes text on the track.
    pub fn text(&self, at: [f64; 2], text: &str) {
        self.draw(abi::SHAPE_TEXT, at, at, 0.0, text);
    }

    /// Gives this tick's value of a quantity, for a chart.
    pub fn plot(&self, name: &str, value: f64) {
        self.draw(abi::SHAPE_PLOT, [0.0; 2], [0.0; 2], value, name);
    }

    fn draw(&self, kind: u32, [x, y]: [f64; 2], [x2, y2]: [f64; 2], value: f64, text: &str) {
        let text = c_text(text);
        let shape = Shape {
            size: size_of::<Shape>() as u32,
            kind,
            layer: self.name.as_ptr(),
            text: text.as_ptr(),
            x,
            y,
            x2,
            y2,
            value,
            colour: self.colour,
            lasting: self.lasting.into(),
        };
        // SAFETY: the table is the host's, and the shape and its texts outlive the call.
        unsafe { (self.host.draw)(self.host.context, &shape) }
    }
}
