//! Tyres: from the slip of each wheel and its load to its force.

use super::{ChassisSpec, STEP, Tyre, WHEELS, decayed, transpose, unpack};
use crate::Skill;
use crate::engine_car::EngineCar;
use crate::lanes::{Column, Width};
use race_api::math::{Real, atan, exp, hypot, ln, sin};
use std::array::from_fn;
use std::sync::Arc;

/// Beyond this slip a tyre's force stays as it is.
pub(super) const MAX_SLIP: f64 = 1.5;
/// The entries of a table. A power of two, so that an index needs no check.
const ENTRIES: usize = 256;
/// The slip from one entry to the next.
const SPACING: f64 = MAX_SLIP / (ENTRIES - 1) as f64;
/// Adding this rounds a small number to a whole one, which is then the low bits of the sum.
const ROUNDER: f64 = (3u64 << 51) as f64;
/// What a slip is measured against in a TORCS car whose hub stands still, m/s.
const TORCS_FLOOR: f64 = 1e-6;
/// The same in other cars for side slip, and for a wheel that its brake holds.
const STEADY_FLOOR: f64 = 1.0;

/// The share of its grip that a car's tyres gain with each unit of slip. Oddity: at the usual level a
/// sliding tyre of TORCS's loses no grip, and a locked wheel pulls harder than one at the curve's peak.
pub(super) fn sliding_gain(car: &EngineCar, skill: Skill) -> f64 {
    match skill {
        _ if car.torcs.is_none() => 0.0,
        Skill::Rookie => 0.4,
        Skill::Amateur => 0.35,
        Skill::SemiPro => 0.3,
        Skill::Pro => 0.0,
    }
}

impl Tyre {
    /// The force at this slip, as a share of the curve's peak.
    pub(super) fn curve(&self, slip: f64, sliding_gain: f64) -> f64 {
        let scaled = slip * self.stiffness / self.shape;
        let bent = scaled - self.curvature * (scaled - atan(scaled));
        sin(self.shape * atan(bent)) * (1.0 + sliding_gain * slip)
    }

    /// The rate at which the load factor falls with the load, 1/N.
    fn load_decay(&self) -> f64 {
        let [least, most] = self.load_factors;
        ln((most - least) / (1.0 - least)) / self.operating_load
    }

    /// The peak of the curve over the load, under this load, N.
    pub(super) fn grip_under(&self, load: f64) -> f64 {
        let [least, most] = self.load_factors;
        self.grip * (least + (most - least) * exp(-self.load_decay() * load))
    }
}

/// The curve over the slip, as a cubic around each entry, lowest power first. Looking it up takes a
/// quarter of the time of its two arc tangents and its sine.
#[derive(Debug)]
#[repr(align(32))]
struct Table([[f64; 4]; ENTRIES]);

fn tabulate(tyre: &Tyre, sliding_gain: f64) -> Table {
    Table(from_fn(|entry| {
        // Through four evenly spaced points, of which the outer two are shared with the neighbours.
        let [a, b, c, d] = [-3.0, -1.0, 1.0, 3.0].map(|sixths| {
            let slip = (entry as f64 + sixths / 6.0) * SPACING;
            tyre.curve(slip, sliding_gain) / slip
        });
        let (outer, inner) = ([(d + a) / 2.0, d - a], [(c + b) / 2.0, 3.0 * (c - b)]);
        let [square, cube] = [0, 1].map(|odd| 4.5 * (outer[odd] - inner[odd]));
        [outer[0] - square / 4.0, outer[1] - cube / 4.0, square, cube]
    }))
}

/// What never changes about a car's tyres.
#[derive(Clone, Debug)]
#[repr(C, align(32))]
pub(super) struct Tyres {
    pub radius: Column,
    /// The grip under an endless load, what no load adds to it, and [`Tyre::load_decay`].
    grip: [Column; 3],
    traction_ratio: Column,
    slip_ratio: Column,
    /// The least speed that slip along a turning wheel is measured against, m/s.
    rolling_floor: Column,
    /// The same for a wheel that stands, and for side slip.
    floor: f64,
    /// Wheels with the same curve share its table.
    tables: [Arc<Table>; WHEELS],
}

/// What the tyres do in a step.
pub(super) struct Grip<R> {
    /// Along and across each wheel, N, before smoothing.
    pub force: [R; 2],
    /// The slip in both directions together, up to [`MAX_SLIP`].
    pub slip: R,
}

impl Tyres {
    pub fn new(car: &EngineCar, chassis: &ChassisSpec, skill: Skill) -> Tyres {
        let (wheels, loads) = (chassis.wheels(), chassis.static_loads(car));
        let tyres = wheels.map(|wheel| wheel.tyre);
        let mut known: Vec<([f64; 3], Arc<Table>)> = Vec::new();
        let tables = tyres.map(|tyre| {
            let shape = [tyre.stiffness, tyre.shape, tyre.curvature];
            let index = known.iter().position(|(other, _)| *other == shape).unwrap_or_else(|| {
                known.push((shape, Arc::new(tabulate(&tyre, sliding_gain(car, skill)))));
                known.len() - 1
            });
            Arc::clone(&known[index].1)
        });
        // Oddity: TORCS has no rule for low speed. Below about 30 km/h a wheel's spin is unstable
        // at this step, and a standing car trembles. Other cars measure slip against at least the
        // speed at which their wheels are stable.
        let stable_speed = |index: usize| {
            let (wheel, tyre) = (wheels[index], &tyres[index]);
            let slope = tyre.stiffness * tyre.slip_ratio * tyre.grip * tyre.traction_ratio;
            let speed = STEP * slope * loads[index] * wheel.radius * wheel.radius / wheel.inertia;
            (0.75 * speed).max(STEADY_FLOOR)
        };
        let is_torcs = car.torcs.is_some();
        Tyres {
            radius: wheels.map(|wheel| wheel.radius),
            grip: [
                tyres.map(|tyre| tyre.grip * tyre.load_factors[0]),
                tyres.map(|tyre| tyre.grip * (tyre.load_factors[1] - tyre.load_factors[0])),
                tyres.map(|tyre| tyre.load_decay()),
            ],
            traction_ratio: tyres.map(|tyre| tyre.traction_ratio),
            slip_ratio: tyres.map(|tyre| tyre.slip_ratio),
            rolling_floor: if is_torcs { [TORCS_FLOOR; WHEELS] } else { from_fn(stable_speed) },
            floor: if is_torcs { TORCS_FLOOR } else { STEADY_FLOOR },
            tables,
        }
    }

    /// The forces under these loads, N, given each hub's velocity along and across its wheel, m/s,
    /// the wheel's spin, rad/s, and the factor on its grip.
    ///
    /// Oddity: nothing asks whether a wheel touches the ground. One that is still falling grips with
    /// the force of its spring.
    #[inline(always)]
    pub fn grip<W: Width>(
        &self,
        w: W,
        [along, across]: [W::Real; 2],
        spin: W::Real,
        load: W::Real,
        friction: W::Real,
    ) -> Grip<W::Real> {
        let (floor, max_slip) = (load.like(self.floor), load.like(MAX_SLIP));
        let turning = spin.abs().above(load.like(0.0));
        let reference =
            along.abs().at_least(Real::select(turning, w.get(&self.rolling_floor), floor));
        let slip_along = (spin * w.get(&self.radius) - along) * w.get(&self.slip_ratio) / reference;
        let slip_across = -across / hypot(along, across).at_least(floor);
        let whole_slip = hypot(slip_along, slip_across);
        let slip = whole_slip.at_most(max_slip);

        let [least, extra, decay] = &self.grip;
        let peak = load * friction * (w.get(least) + w.get(extra) * decayed(w.get(decay) * load));
        let per_slip = self.look_up(w, slip) * (max_slip / whole_slip.at_least(max_slip)) * peak;
        Grip {
            force: [per_slip * (slip_along * w.get(&self.traction_ratio)), per_slip * slip_across],
            slip,
        }
    }

    /// Each tyre's curve over its slip.
    #[inline(always)]
    fn look_up<W: Width>(&self, w: W, slip: W::Real) -> W::Real {
        let place = slip * (1.0 / SPACING);
        let rounded = place + ROUNDER;
        let (rest, entries) = (place - (rounded - ROUNDER), unpack(w, rounded));
        let cubic =
            |wheel: usize| &self.tables[wheel].0[entries[wheel].to_bits() as usize % ENTRIES];
        let [constant, linear, square, cube] =
            transpose(w, [cubic(0), cubic(1), cubic(2), cubic(3)]);
        (constant + linear * rest) + (square + cube * rest) * (rest * rest)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_follows_the_curve() {
        for (stiffness, error) in [(20.0, 1e-5), (150.0, 2e-3)] {
            let tyre = Tyre {
                grip: 1.0,
                stiffness,
                shape: 1.41,
                curvature: 0.7,
                traction_ratio: 1.0,
                slip_ratio: 1.0,
                load_factors: [0.8, 1.6],
                operating_load: 1.0,
            };
            let table = tabulate(&tyre, 0.3);
            for slip in (0..=1500).map(|step| f64::from(step) / 1000.0) {
                let entry = (slip / SPACING).round();
                let powers = table.0[entry as usize].iter().rev();
                let found = powers.fold(0.0, |sum, part| sum * (slip / SPACING - entry) + part);
                assert!((found * slip - tyre.curve(slip, 0.3)).abs() < error, "{stiffness} {slip}");
            }
        }
    }
}
