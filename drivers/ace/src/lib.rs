//! `ace` plans the lap of least time, and drives it at the limit of the tyres.

use race_api::{Controls, Driver, Info, Parameter, Refusal, Setup, View, abi};
use race_kit::craft::Basics;
use race_kit::line::{self, Demand, Envelope, Navigator};

/// The least power that a rubber band leaves an engine, as a share of its own.
const MIN_BAND_POWER: f64 = 0.85;
/// The most power that it gives one.
const MAX_BAND_POWER: f64 = 1.15;
/// The further room that an engine car needs, which holds its course less exactly, m.
const ENGINE_CAR_ROOM: f64 = 0.3;

struct Ace {
    navigator: Navigator,
    basics: Basics,
    alone: bool,
    boost_gain: f64,
    /// In a race with a rubber band, the share of its power that the engine seems to have.
    band: Option<f64>,
}

impl Driver for Ace {
    const INFO: Info = Info::new("ace", "Plans the lap of least time, and drives it at the limit")
        .colour(0xff_c8_1e)
        .flags(
            abi::DRIVES_POINT_MASS
                | abi::DRIVES_ENGINE_CAR
                | abi::SHARES_LIBRARY
                | abi::WATCHES_FIELD,
        )
        .parameters(&[
            Parameter::number("grip", 1.0, [0.3, 1.0], "The share of the tyres' grip that it uses"),
            Parameter::number("margin", 0.0, [0.0, 5.0], "Room to keep from the road's edges, m"),
            Parameter::number("elbow_room", 0.1, [0.0, 3.0], "Room to leave beside other cars, m"),
        ]);

    fn new(setup: &Setup) -> Result<Ace, Refusal> {
        let envelope = Envelope::of(setup).with_grip(setup.number("grip"));
        let margin = envelope.least_margin() + setup.number("margin");
        let mut navigator = Navigator::of(setup, line::shared(&setup.track(), &envelope, margin));
        navigator.elbow_room = setup.number("elbow_room")
            + if envelope.is_point_mass() { 0.0 } else { ENGINE_CAR_ROOM };
        let mut basics = Basics::of(setup);
        basics.pits.expect(navigator.lines().quickest());
        Ok(Ace {
            navigator,
            basics,
            alone: setup.car_count == 1,
            boost_gain: setup.boost_gain,
            band: (setup.rubber_band != 0 && envelope.is_point_mass()).then_some(1.0),
        })
    }

    fn drive(&mut self, view: &View) -> Controls {
        if view.tick == 0 && self.alone {
            self.navigator.plan_opening(view);
        }
        self.navigator.side = self.basics.pits.side(view);
        let demand = self.navigator.demand(view);
        self.navigator.draw(view, view.host());

        let boost = wants_boost(view, demand);
        self.basics.power = self.estimate_band(view) + f64::from(boost) * self.boost_gain;
        Controls { boost: boost.into(), ..self.basics.controls(view, demand) }
    }
}

impl Ace {
    /// Nobody tells a driver what the band does, so it asks for more until it is cut back.
    fn estimate_band(&mut self, view: &View) -> f64 {
        if let Some(band) = self.band.as_mut().filter(|_| view.power_request > 0.85) {
            *band =
                (*band + 0.3 * (0.999 - view.power_request)).clamp(MIN_BAND_POWER, MAX_BAND_POWER);
        }
        self.band.unwrap_or(1.0)
    }
}

/// Boost helps when the engine's power is the limit and the car need not brake soon.
fn wants_boost(view: &View, demand: Demand) -> bool {
    view.boost > 0.1 && view.power > 0.8 && demand.forward > 30.0
}

race_api::export_driver!(Ace);
