//! A driver that is built from the toolbox, and uses the host's services.

use race_api::{Controls, Driver, Info, Parameter, Refusal, Setup, View, abi};
use race_kit::craft::Basics;
use race_kit::line::{self, Envelope, Navigator};

struct Racer {
    navigator: Navigator,
    basics: Basics,
}

impl Driver for Racer {
    const INFO: Info = Info::new("toolbox", "Drives a planned line")
        .colour(0x7f_d6_c2)
        .flags(abi::DRIVES_POINT_MASS | abi::DRIVES_ENGINE_CAR | abi::WATCHES_FIELD)
        .parameters(&[Parameter::number("grip", 0.9, [0.1, 1.0], "The share of the grip to use")]);

    fn new(setup: &Setup) -> Result<Racer, Refusal> {
        let envelope = Envelope::of(setup).with_grip(setup.number("grip"));
        let lines = line::shared(&setup.track(), &envelope, 0.5);
        Ok(Racer { navigator: Navigator::of(setup, lines), basics: Basics::of(setup) })
    }

    fn drive(&mut self, view: &View) -> Controls {
        self.navigator.side = self.basics.pits.side(view);
        let demand = self.navigator.demand(view);
        self.navigator.draw(view, view.host());
        self.basics.controls(view, demand)
    }
}

race_api::export_driver!(Racer);
