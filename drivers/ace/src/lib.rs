//! `ace` plans the lap of least time, and drives it at the limit of the tyres.

use race_api::{Controls, Driver, Info, Refusal, Setup, View, abi};
use race_kit::line::{self, Envelope, Navigator, Tread};

struct Ace {
    navigator: Navigator,
    tread: Tread,
    alone: bool,
}

impl Driver for Ace {
    const INFO: Info = Info::new("ace", "Plans the lap of least time, and drives it at the limit")
        .colour(0xff_c8_1e)
        .flags(
            abi::DRIVES_POINT_MASS
                | abi::SHARES_LIBRARY
                | abi::WATCHES_FIELD
                | abi::IGNORES_TRAFFIC,
        );

    fn new(setup: &Setup) -> Result<Ace, Refusal> {
        let lines = line::shared(&setup.track(), &Envelope::of(setup), 0.04);
        let navigator = Navigator::new(lines, setup.car_index as usize);
        Ok(Ace { navigator, tread: Tread::of(setup), alone: setup.car_count == 1 })
    }

    fn drive(&mut self, view: &View) -> Controls {
        if view.tick == 0 && self.alone {
            self.navigator.plan_opening(view);
        }
        let demand = self.navigator.demand(view);
        self.navigator.draw(view, view.host());
        self.tread.controls(view, demand, 1.0)
    }
}

race_api::export_driver!(Ace);
