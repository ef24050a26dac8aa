//! What a Rust driver learns before the start.
#![allow(unsafe_code)]

use crate::list::text;
use crate::tyre::Surface;
use crate::{Car, Host, Items, Track, abi};
use std::ops::Deref;

/// The race that a car is entered for. It has the plain fields of [`abi::Setup`] as its own.
pub struct Setup<'a>(&'a abi::Setup);

impl<'a> Setup<'a> {
    /// # Safety
    /// `setup` must keep the promises of the ABI for `'a`, which must lie within a call by the host.
    pub(crate) unsafe fn from_raw(setup: &'a abi::Setup) -> Setup<'a> {
        Setup(setup)
    }

    /// A copy of the track. It has no segments when visibility is limited, or in a dragster race.
    pub fn track(&self) -> Track {
        // SAFETY: the host keeps the track, its texts and its arrays valid, as `from_raw` demands.
        unsafe {
            self.0.track.as_ref().map_or_else(Track::default, |track| Track {
                name: text(track.name).into(),
                length: track.length,
                main_count: track.main_count as usize,
                segments: Items::of(track.segments).copied().collect(),
                routes: Items::of(track.routes).copied().collect(),
                obstacles: Items::of(track.obstacles).copied().collect(),
                pits: Some(track.pits).filter(|pits| pits.speed > 0.0),
            })
        }
    }

    /// The car's constants.
    pub fn car(&self) -> Car {
        // SAFETY: the pointer is null or valid, as `from_raw` demands.
        unsafe { self.0.car.as_ref() }.copied().unwrap_or_default()
    }

    /// The name of the car.
    pub fn car_name(&self) -> &'a str {
        // SAFETY: the text is valid, as `from_raw` demands.
        unsafe { text(self.0.car_name) }
    }

    /// The friction law of the point-mass car.
    pub fn surface(&self) -> Surface {
        Surface::from_number(self.0.surface).unwrap_or_default()
    }

    /// The value of a number that the driver declares.
    ///
    /// # Panics
    /// If it declares none of that name.
    pub fn number(&self, name: &str) -> f64 {
        self.private_number(name).unwrap_or_else(|| panic!("no parameter `{name}` is declared"))
    }

    /// A private value from the driver's car setup, if that has one of this name.
    pub fn private_number(&self, name: &str) -> Option<f64> {
        self.value(name).map(|value| value.number)
    }

    /// The value of a text parameter or the name of a file parameter; empty if none was given.
    pub fn text(&self, name: &str) -> &'a str {
        // SAFETY: the text is valid, as `from_raw` demands.
        self.value(name).map_or("", |value| unsafe { text(value.text) })
    }

    /// The log, debug drawing, data files and stored data.
    pub fn host(&self) -> Host<'a> {
        // SAFETY: the table is the host's, as `from_raw` demands.
        unsafe { Host::from_raw(self.0.host) }
    }

    fn value(&self, name: &str) -> Option<&'a abi::Value> {
        // SAFETY: the values and their names are valid, as `from_raw` demands.
        unsafe { Items::<abi::Value>::of(self.0.values).find(|value| text(value.name) == name) }
    }
}

impl Deref for Setup<'_> {
    type Target = abi::Setup;

    fn deref(&self) -> &abi::Setup {
        self.0
    }
}
