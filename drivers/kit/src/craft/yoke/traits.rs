//! What sets one character apart from another.

use race_api::{Parameter, Setup};

/// A character's traits. All but `pace` run from 0, never, to 1, at every chance.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Traits {
    /// Its speed as a multiple of the racing line's.
    pub pace: f64,
    /// How readily it rams a car that is level with it or just ahead.
    pub aggression: f64,
    /// How readily it gives way to a car that is closing on it.
    pub courtesy: f64,
    /// How readily it blocks a car that is just behind.
    pub defence: f64,
    /// How readily it pulls out to overtake.
    pub daring: f64,
    /// How strongly it turns against a car that hit it.
    pub temper: f64,
    /// How freely it spends boost with no car to attack or to hold off.
    pub boost: f64,
}

impl Traits {
    /// Parameters for all the traits, with these as their defaults.
    pub const fn parameters(&self) -> [Parameter; 7] {
        const SHARE: [f64; 2] = [0.0, 1.0];
        [
            Parameter::number("pace", self.pace, [0.5, 1.06], "Its speed over the racing line's"),
            Parameter::number("aggression", self.aggression, SHARE, "How readily it rams"),
            Parameter::number("courtesy", self.courtesy, SHARE, "How readily it gives way"),
            Parameter::number("defence", self.defence, SHARE, "How readily it blocks"),
            Parameter::number("daring", self.daring, SHARE, "How readily it pulls out to pass"),
            Parameter::number("temper", self.temper, SHARE, "Its grudge against a car that hit it"),
            Parameter::number("boost", self.boost, SHARE, "How freely it spends boost"),
        ]
    }

    /// The traits that a driver is entered with.
    ///
    /// # Panics
    /// If it does not declare [`Traits::parameters`].
    pub fn of(setup: &Setup) -> Traits {
        Traits {
            pace: setup.number("pace"),
            aggression: setup.number("aggression"),
            courtesy: setup.number("courtesy"),
            defence: setup.number("defence"),
            daring: setup.number("daring"),
            temper: setup.number("temper"),
            boost: setup.number("boost"),
        }
    }
}

/// Makes a library a driver on the virtual yoke, given its name, a line about it, its colour as
/// 0xRRGGBB and its [`Traits`], which become its parameters. The crate must depend on `race-api`.
#[macro_export]
macro_rules! export_character {
    ($name:expr, $description:expr, $colour:expr, $traits:expr $(,)?) => {
        $crate::define_character!(Character, $name, $description, $colour, $traits);
        race_api::export_driver!(Character);
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! define_character {
    ($driver:ident, $name:expr, $description:expr, $colour:expr, $traits:expr) => {
        struct $driver($crate::craft::yoke::YokeDriver);

        impl race_api::Driver for $driver {
            const INFO: race_api::Info = race_api::Info::new($name, $description)
                .colour($colour)
                .flags($crate::craft::yoke::FLAGS)
                .parameters(&$traits.parameters());

            fn new(setup: &race_api::Setup) -> Result<Self, race_api::Refusal> {
                Ok($driver($crate::craft::yoke::YokeDriver::character(setup)))
            }

            fn drive(&mut self, view: &race_api::View) -> race_api::Controls {
                self.0.drive(view)
            }
        }
    };
}
