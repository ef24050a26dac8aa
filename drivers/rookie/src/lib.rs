//! The driver to read first. It follows the middle of the road and slows for the turns that it sees.

use race_api::abi::{DRIVES_ENGINE_CAR, DRIVES_ON_SIGHT, DRIVES_POINT_MASS, SHARES_LIBRARY};
use race_api::{Controls, Driver, Info, Parameter, Refusal, Setup, View};
use race_kit::craft::{Basics, Demand};

struct Rookie {
    /// The hardest that it corners and brakes, m/s².
    cornering: f64,
    braking: f64,
    /// Works the controls, recovers from spins and stops for fuel.
    basics: Basics,
}

impl Driver for Rookie {
    const INFO: Info = Info::new("rookie", "Follows the middle of the road; the one to read first")
        .colour(0x7b_d8_5a)
        .flags(DRIVES_POINT_MASS | DRIVES_ENGINE_CAR | DRIVES_ON_SIGHT | SHARES_LIBRARY)
        .parameters(&[
            Parameter::number(
                "cornering",
                0.7,
                [0.3, 1.1],
                "The share of its grip that it turns with",
            ),
            Parameter::number(
                "braking",
                0.5,
                [0.2, 1.1],
                "The share of its grip that it brakes with",
            ),
        ]);

    fn new(setup: &Setup) -> Result<Self, Refusal> {
        let grip = setup.car().grip * setup.car().gravity;
        let [cornering, braking] = ["cornering", "braking"].map(|name| grip * setup.number(name));
        Ok(Rookie { cornering, braking, basics: Basics::of(setup) })
    }

    fn drive(&mut self, view: &View) -> Controls {
        // Turn as the road does, and steer back towards its middle.
        let bend = view.speed * view.speed * view.ahead[0].curvature;
        let lateral =
            bend + (view.to_left - view.to_right).clamp(-4.0, 4.0) - 2.5 * view.lateral_speed;

        // Go no faster than lets it slow for each turn in sight, and for a hairpin beyond them.
        let (mut squared, mut distance) = (f64::INFINITY, -0.3 * view.speed);
        for (index, stretch) in view.ahead.iter().enumerate() {
            let in_turn = self.cornering / stretch.curvature.abs();
            squared = squared.min(in_turn + 2.0 * self.braking * distance.max(0.0));
            distance += if index == 0 { view.to_end } else { stretch.length };
        }
        let speed = squared.min(100.0 + 2.0 * self.braking * distance.max(0.0)).sqrt();
        let forward = if view.dead_ahead == 0 { 4.0 * (speed - view.speed) } else { -self.braking };
        self.basics.controls(view, Demand { forward, lateral, friction: 1.0 })
    }
}

race_api::export_driver!(Rookie);
