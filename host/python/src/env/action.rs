//! From an agent's numbers to a car's controls.

use race_api::{Car, Controls, Situation, abi};

/// The slip that a full action asks of the point mass, m/s: enough for 99% of its grip.
const FULL_SLIP: f64 = 3.0;
/// Below this speed, m/s, full steering asks for no more `alpha`.
const SLOW: f64 = 6.0;

#[derive(Clone, Copy)]
pub enum Actions {
    /// Point mass: slip to the side and ahead, each from -1 to 1.
    Slip,
    /// Point mass: `alpha` and `vc`.
    AlphaVc,
    /// Engine car: steering, and one pedal that brakes below 0.
    OnePedal,
    /// Engine car: steering, throttle and brake.
    TwoPedals,
}

impl Actions {
    pub fn new(car: &Car, raw: bool) -> Actions {
        match (car.model == abi::MODEL_ENGINE_CAR, raw) {
            (false, false) => Actions::Slip,
            (false, true) => Actions::AlphaVc,
            (true, false) => Actions::OnePedal,
            (true, true) => Actions::TwoPedals,
        }
    }

    pub fn len(self) -> usize {
        if matches!(self, Actions::TwoPedals) { 3 } else { 2 }
    }

    pub fn controls(self, action: &[f64], now: &Situation) -> Controls {
        let slip = |share: f64| FULL_SLIP * share.clamp(-1.0, 1.0);
        let controls = match self {
            Actions::Slip => Controls::point_mass(
                slip(action[0]) / now.speed.max(SLOW),
                (now.speed + slip(action[1])).max(0.0),
            ),
            Actions::AlphaVc => Controls::point_mass(action[0], action[1]),
            Actions::OnePedal => Controls::pedals(action[0], action[1], -action[1]),
            Actions::TwoPedals => Controls::pedals(action[0], action[1], action[2]),
        };
        Controls { side_vision: 1, ..controls }
    }
}
