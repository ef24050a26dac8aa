//! The traits that Rust drivers implement.

use crate::{Controls, DragsterControls, DragsterSituation, Host, Setup, View, abi};

/// A driver of circuit cars. Each car has its own instance.
pub trait Driver: Sized + Send {
    /// Its name, abilities and parameters.
    const INFO: Info;

    /// Prepares for a race; the place to plan. A refusal stops the race from starting.
    fn new(setup: &Setup) -> Result<Self, Refusal>;

    /// Chooses the controls for one tick.
    fn drive(&mut self, view: &View) -> Controls;

    /// Called after the race; the place to store what was learnt.
    fn finish(&mut self, _host: Host) {}
}

/// A driver for the dragster game. Each run has its own instance.
pub trait DragsterDriver: Sized + Send {
    /// Its name and parameters.
    const INFO: Info;

    /// Prepares for a run.
    fn new(setup: &Setup) -> Result<Self, Refusal>;

    /// Chooses the buttons for one step.
    fn step(&mut self, situation: &DragsterSituation, host: Host) -> DragsterControls;
}

/// Why a driver will not take part, in words for the user. Any text or error converts to it.
pub type Refusal = Box<dyn std::error::Error>;

/// What a driver says about itself.
#[derive(Clone, Copy, Debug)]
pub struct Info {
    pub(crate) name: &'static str,
    pub(crate) description: &'static str,
    pub(crate) author: &'static str,
    pub(crate) colour: u32,
    pub(crate) flags: u32,
    pub(crate) parameters: &'static [Parameter],
}

impl Info {
    /// A driver of the point-mass car, with no parameters.
    pub const fn new(name: &'static str, description: &'static str) -> Info {
        let flags = abi::DRIVES_POINT_MASS;
        Info { name, description, author: "", colour: 0, flags, parameters: &[] }
    }

    /// Names the author.
    pub const fn author(self, author: &'static str) -> Info {
        Info { author, ..self }
    }

    /// Sets the car's colour, 0xRRGGBB.
    pub const fn colour(self, colour: u32) -> Info {
        Info { colour, ..self }
    }

    /// Replaces the flags, as in `abi::DRIVES_POINT_MASS | abi::DRIVES_ENGINE_CAR`.
    pub const fn flags(self, flags: u32) -> Info {
        Info { flags, ..self }
    }

    /// Declares what the user may set with `-d driver:name=value`.
    pub const fn parameters(self, parameters: &'static [Parameter]) -> Info {
        Info { parameters, ..self }
    }
}

/// A setting that the user may give as `-d driver:name=value`.
#[derive(Clone, Copy, Debug)]
pub struct Parameter {
    pub(crate) name: &'static str,
    pub(crate) help: &'static str,
    pub(crate) kind: u32,
    pub(crate) preset: f64,
    pub(crate) range: [f64; 2],
}

impl Parameter {
    /// A number with its default, and its least and greatest value. Read it with [`Setup::number`].
    pub const fn number(
        name: &'static str,
        preset: f64,
        range: [f64; 2],
        help: &'static str,
    ) -> Self {
        Parameter { name, help, kind: abi::PARAMETER_NUMBER, preset, range }
    }

    /// A text. Read it with [`Setup::text`].
    pub const fn text(name: &'static str, help: &'static str) -> Self {
        Parameter { name, help, kind: abi::PARAMETER_TEXT, preset: 0.0, range: [0.0; 2] }
    }

    /// A file that the user names. Read it with [`Host::data`], under the name of the parameter.
    pub const fn file(name: &'static str, help: &'static str) -> Self {
        Parameter { kind: abi::PARAMETER_FILE, ..Parameter::text(name, help) }
    }
}
