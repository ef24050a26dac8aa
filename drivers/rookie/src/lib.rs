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
            Parameter::number("cornering", 0.7, [0.3, 1.3], "Share of grip for turns"),
            Parameter::number("braking", 0.5, [0.2, 1.3], "Share of grip for braking"),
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

        // Go slowly enough to brake in time for each turn in sight, for a car in its way, and for a
        // hairpin where its sight ends. `from` gives the speed before braking over a gap.
        let from = |squared: f64, gap: f64| (squared + 2.0 * self.braking * gap.max(0.0)).sqrt();
        let (mut speed, mut distance) = (f64::INFINITY, -0.3 * view.speed);
        for (index, stretch) in view.ahead.iter().enumerate() {
            speed = speed.min(from(self.cornering / stretch.curvature.abs(), distance));
            distance += if index == 0 { view.to_end } else { stretch.length };
        }
        let in_lane = view.nearby().filter(|car| (car.to_left - view.to_left).abs() < 3.5);
        for car in in_lane.filter(|car| car.ahead > 0.0) {
            speed = speed.min(from(0.9 * car.speed * car.speed, car.ahead - 12.0));
        }
        let forward = 4.0 * (speed.min(from(100.0, distance)) - view.speed);
        self.basics.controls(view, Demand { forward, lateral, friction: 1.0 })
    }
}

race_api::export_driver!(Rookie);
