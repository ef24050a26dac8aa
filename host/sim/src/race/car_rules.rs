//! What the rules of a race change about its cars: the tank, the limit of damage, pit stops and wear.

use super::torcs_rules;
use crate::pit_stop::{REFUEL_RATE, REPAIR_TIME};
use crate::{CarSpec, Rulebook, Rules, SpecError, four_wheel};
use race_api::Car;
use race_api::abi::CHASSIS_FOUR_WHEEL;

/// The largest tank, kg.
const MAX_TANK: f64 = 2000.0;
/// The time that a pit stop takes to change the tyres, s.
const TYRE_CHANGE_TIME: f64 = 6.0;

impl Rules {
    /// The time that a pit stop takes to change the tyres, s; 0 if they do not wear.
    pub(crate) fn tyre_change_time(&self) -> f64 {
        if self.tyre_wear > 0.0 { TYRE_CHANGE_TIME } else { 0.0 }
    }

    /// The constants of a car that races under these rules.
    pub fn constants_of(&self, car: &CarSpec) -> Car {
        let own = match car {
            CarSpec::PointMass | CarSpec::Engine(_) => car.constants(self.surface),
            CarSpec::FourWheel(car) => four_wheel::constants(car, self.skill),
        };
        Car {
            tank: self.tank.unwrap_or(own.tank),
            max_damage: match self.rulebook {
                Rulebook::Rars => own.max_damage,
                Rulebook::Torcs => torcs_rules::MAX_DAMAGE,
            },
            fuel_per_joule: if self.no_fuel { 0.0 } else { own.fuel_per_joule },
            damage_drag: if self.no_damage { 0.0 } else { own.damage_drag },
            refuel_rate: REFUEL_RATE,
            repair_time: REPAIR_TIME,
            tyre_change_time: self.tyre_change_time(),
            wear_per_joule: four_wheel::wear_per_joule(self.tyre_wear, own.mass),
            worn_grip_loss: if self.tyre_wear > 0.0 { four_wheel::WORN_GRIP_LOSS } else { 0.0 },
            ..own
        }
    }

    /// Checks that the tank, the fuel load and the tyre wear suit a car. The error comes with the name
    /// of the option that is at fault.
    pub fn check_for(&self, car: &CarSpec) -> Result<(), (&'static str, SpecError)> {
        let Car { tank, chassis, .. } = self.constants_of(car);
        let (option, cause) = if !(tank > 0.0 && tank <= MAX_TANK) {
            ("tank", format!("the tank must be above 0 and at most {MAX_TANK} kg"))
        // The extra 0.1% allows for a full tank that was rounded up to two decimals.
        } else if self.fuel.is_some_and(|fuel| !(fuel > 0.0 && fuel <= tank * 1.001)) {
            ("fuel", format!("the fuel load must be above 0 and within the tank of {tank:.2} kg"))
        } else if !(0.0..f64::INFINITY).contains(&self.tyre_wear) {
            ("tyre_wear", "the rate of tyre wear must be a number from 0 up".into())
        } else if self.tyre_wear > 0.0 && chassis != CHASSIS_FOUR_WHEEL {
            ("tyre_wear", "tyres wear only in a car with the model `four-wheel`".into())
        } else {
            return Ok(());
        };
        Err((option, SpecError(cause)))
    }
}
