//! The options that change an engine's power during a race: boost and the rubber band.

use super::Race;
use super::car::Presence;
use crate::lanes::LANES;

/// The share by which boost raises the power.
pub(super) const BOOST_GAIN: f64 = 0.3;
/// How long a full reserve lasts, s.
pub(super) const BOOST_RESERVE: f64 = 4.0;
/// Seconds of reserve regained in a second in which the driver does not ask for boost.
const BOOST_RECHARGE: f64 = 0.1;
/// The most that the rubber band adds to the power or takes from it, as a share.
const BAND_STRENGTH: f64 = 0.15;
/// How far a car must be from the field's mean progress for that full effect, m.
const BAND_LENGTH: f64 = 100.0;

impl Race {
    /// Sets each car's factor on its power for this tick, and spends or recharges its boost.
    pub(super) fn set_power_factors(&mut self) {
        let (rules, standings) = (self.spec.rules, self.standings.as_flattened());
        for sub_race in &self.sub_races {
            let racing = sub_race.cars.clone().filter(|&car| !self.cars[car].settled);
            let (sum, count) =
                racing.fold((0.0, 0.0), |(sum, count), car| (sum + standings[car], count + 1.0));
            for index in sub_race.cars.clone() {
                let (car, mut power_factor) = (&mut self.cars[index], 1.0);
                if rules.rubber_band && !car.settled {
                    power_factor += BAND_STRENGTH
                        * ((sum / count - standings[index]) / BAND_LENGTH).clamp(-1.0, 1.0);
                }
                if rules.boost {
                    if self.controls[index / LANES][index % LANES].boost == 0
                        || car.presence != Presence::OnTrack
                    {
                        car.boost =
                            (car.boost + BOOST_RECHARGE * self.tick_length).min(BOOST_RESERVE);
                    } else if car.boost >= self.tick_length {
                        car.boost -= self.tick_length;
                        power_factor += BOOST_GAIN;
                    }
                    self.cockpits[index / LANES][index % LANES].situation.boost = car.boost;
                }
                self.blocks[index / LANES].power_factor[index % LANES] = power_factor;
            }
        }
    }
}
