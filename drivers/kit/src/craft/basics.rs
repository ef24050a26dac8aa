//! What every driver needs, whatever line it takes.

use super::{Demand, Handling, PitPlan, Recovery};
use race_api::{Controls, Setup, View};

/// How firmly a car is held to the speed that saves fuel, 1/s.
const FUEL_SAVING_GAIN: f64 = 0.5;

/// Works the controls of either car model, recovers from spins, and looks after fuel and repairs.
#[derive(Clone, Debug)]
pub struct Basics {
    /// Turns accelerations into controls.
    pub handling: Handling,
    /// Takes over when the car has spun or is stranded.
    pub recovery: Recovery,
    /// Decides on fuel and repairs.
    pub pits: PitPlan,
    /// The engine's power as a multiple of its own, for a driver that spends boost.
    pub power: f64,
}

impl Basics {
    /// For the car and the race that a driver is entered with.
    pub fn of(setup: &Setup) -> Basics {
        Basics {
            handling: Handling::of(setup),
            recovery: Recovery::of(setup),
            pits: PitPlan::of(setup),
            power: 1.0,
        }
    }

    /// The controls for this tick, with side vision on. Call it in every tick.
    pub fn controls(&mut self, view: &View, demand: Demand) -> Controls {
        let saving_fuel = (FUEL_SAVING_GAIN * (self.pits.speed_cap(view) - view.speed)).max(-0.5);
        let demand = Demand { forward: demand.forward.min(saving_fuel), ..demand };
        let rescue = self.recovery.controls(view, &mut self.handling);
        let mut controls =
            rescue.unwrap_or_else(|| self.handling.controls(view, demand, self.power));
        self.pits.serve(view, &mut controls);
        Controls { side_vision: 1, ..controls }
    }
}
