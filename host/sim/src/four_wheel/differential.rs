//! Differentials, and how a shaft's spin advances through a step.

use race_api::math::{Real, exp};
use serde::{Deserialize, Serialize};

/// How a differential shares its torque. The first side is the right wheel, or the front axle.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case", deny_unknown_fields)]
pub enum Differential {
    /// It passes no torque.
    None,
    /// Both sides turn as one.
    Spool,
    /// Each side gets half.
    Free,
    /// Like a free one, but the sides' speeds may differ only so much.
    LimitedSlip {
        /// That difference with no torque, as a share of the sum of the speeds.
        allowance: f64,
        /// The torque at which the allowance has shrunk to nothing, N m.
        locking: f64,
        /// The same when the engine brakes, N m, positive.
        braking_locking: f64,
    },
    /// The first side gets more as the second outruns it.
    Viscous {
        /// The first side's share while it is not the slower.
        least: f64,
        /// Its share when it is far slower.
        most: f64,
        /// How soon that is reached, s/rad.
        viscosity: f64,
    },
    /// Each side gets half, and friction between them resists any difference in their speeds. TORCS
    /// has none such. The sides' torques may differ by the sum of three parts.
    Plated {
        /// The part that is always there, N m.
        preload: f64,
        /// The part that grows with the torque going in, as a share of it, when that drives.
        power_lock: f64,
        /// The same when the engine brakes.
        coast_lock: f64,
        /// The part that grows with the difference in speed, N m s/rad.
        viscosity: f64,
    },
}

/// A wheel, or an axle as the central differential sees it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Shaft {
    /// rad/s.
    pub spin: f64,
    /// The spin that 1 N m adds in a step, rad/s.
    pub response: f64,
    /// The road's torque against the spin, N m.
    pub road_torque: f64,
    /// N m, never negative.
    pub brake_torque: f64,
}

impl Shaft {
    /// The spin after a step under this driving torque, N m. The brake never reverses it.
    #[inline(always)]
    pub fn advanced(&self, torque: f64) -> f64 {
        let free = self.spin + (torque - self.road_torque) * self.response;
        let braking = self.brake_torque * self.response;
        free - free.at_most(braking).at_least(-braking)
    }
}

impl Differential {
    /// The spins of both sides after a step with this torque going in, N m.
    #[inline(always)]
    pub(super) fn turn(&self, torque: f64, [mut first, mut second]: [Shaft; 2]) -> [f64; 2] {
        // Oddity: a free differential would give each side half. This term doubles the way in which
        // unequal road torques pull the two spins together.
        let unequal = (second.road_torque - first.road_torque) / 2.0;
        // What the first side gets beyond half of the torque.
        let extra = match *self {
            Differential::None => return [first.advanced(0.0), second.advanced(0.0)],
            Differential::Spool => return as_one(torque, first, second),
            _ if first.spin == 0.0 && second.spin == 0.0 => 0.0,
            Differential::Free => unequal,
            Differential::LimitedSlip { allowance, locking, braking_locking } => {
                let limit = if torque < 0.0 { braking_locking } else { locking };
                if torque.abs() >= limit {
                    return as_one(torque, first, second);
                }
                let (sum, lead) = (first.spin.abs() + second.spin.abs(), first.spin - second.spin);
                let allowed = sum * allowance * (1.0 - torque.abs() / limit);
                let excess = (lead - lead.at_most(allowed).at_least(-allowed)) / 2.0;
                (first.spin, second.spin) = (first.spin - excess, second.spin + excess);
                unequal - excess / sum * torque.abs()
            }
            Differential::Viscous { least, most, viscosity } => {
                let lag = (second.spin - first.spin).at_least(0.0);
                let coupled = 1.0 - exp(-(viscosity * lag).abs());
                (least + (most - least).at_least(0.0) * coupled - 0.5) * torque
            }
            Differential::Plated { preload, power_lock, coast_lock, viscosity } => {
                let drives = torque * (first.spin + second.spin) > 0.0;
                let lock = if drives { power_lock } else { coast_lock };
                // Solved for the end of the step, so that no friction can overshoot.
                let lag = second.advanced(torque / 2.0) - first.advanced(torque / 2.0);
                let response = first.response + second.response;
                let most = (preload + lock * torque.abs()) / 2.0
                    + viscosity * lag.abs() / (2.0 + viscosity * response);
                (lag / response).at_most(most).at_least(-most)
            }
        };
        [first.advanced(torque / 2.0 + extra), second.advanced(torque / 2.0 - extra)]
    }
}

/// Both sides locked together. As in TORCS, they go on from the first side's spin.
#[inline(always)]
fn as_one(torque: f64, first: Shaft, second: Shaft) -> [f64; 2] {
    let both = Shaft {
        spin: first.spin,
        response: first.response * second.response / (first.response + second.response),
        road_torque: first.road_torque + second.road_torque,
        brake_torque: first.brake_torque + second.brake_torque,
    };
    [both.advanced(torque); 2]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sides(spins: [f64; 2]) -> [Shaft; 2] {
        spins.map(|spin| Shaft { spin, response: 0.001, road_torque: 0.0, brake_torque: 0.0 })
    }

    #[test]
    fn a_brake_stops_a_wheel_and_never_reverses_it() {
        let [forward, backward] = sides([1.0, -3.0]).map(|it| Shaft { brake_torque: 2000.0, ..it });
        assert_eq!([forward.advanced(0.0), backward.advanced(0.0)], [0.0, -1.0]);
    }

    #[test]
    fn limited_slip_leaves_only_its_allowance_and_locks_under_torque() {
        let limited =
            Differential::LimitedSlip { allowance: 0.1, locking: 500.0, braking_locking: 100.0 };
        assert_eq!(limited.turn(0.0, sides([52.0, 48.0])), [52.0, 48.0]);
        assert_eq!(limited.turn(0.0, sides([70.0, 30.0])), [55.0, 45.0]);
        for torque in [600.0, -200.0] {
            let [first, second] = limited.turn(torque, sides([52.0, 48.0]));
            assert_eq!(first, second);
        }
    }

    #[test]
    fn plates_give_the_slower_side_more_torque_until_both_turn_as_one() {
        let plated = |viscosity| Differential::Plated {
            preload: 100.0,
            power_lock: 0.4,
            coast_lock: 0.1,
            viscosity,
        };
        for (torque, more) in [(1000.0, 500.0), (-1000.0, 200.0), (0.0, 100.0)] {
            let [first, second] = plated(0.0).turn(torque, sides([40.0, 60.0]));
            assert!((first + second - 100.0 - torque * 0.001).abs() < 1e-9);
            assert!((first - second + 20.0 - more * 0.001).abs() < 1e-9, "{torque}");
        }
        for (viscosity, spins) in [(0.0, [50.0, 50.2]), (1e6, [40.0, 60.0])] {
            let [first, second] = plated(viscosity).turn(1000.0, sides(spins));
            assert!((first - second).abs() < 1e-9, "{viscosity}");
        }
    }

    #[test]
    fn a_viscous_coupler_sends_torque_to_the_first_side_as_the_second_spins() {
        let coupler = Differential::Viscous { least: 0.1, most: 0.8, viscosity: 1.0 };
        for (spins, share) in [([50.0, 40.0], 0.1), ([50.0, 90.0], 0.8)] {
            let [first, second] = coupler.turn(1000.0, sides(spins));
            assert!((first - spins[0] - share).abs() < 1e-9);
            assert!((second - spins[1] - (1.0 - share)).abs() < 1e-9);
        }
    }
}
