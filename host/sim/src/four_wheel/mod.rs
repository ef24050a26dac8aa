//! The four-wheel chassis, which any engine car can take. It moves as the car of TORCS 1.3.7 does.
//!
//! It is not a rigid body in three dimensions. The car moves in the horizontal plane, and height,
//! roll and pitch are three more coordinates. Springs push vertically and tyres horizontally,
//! whatever the slope, so a car cannot turn over. Where TORCS departs from mechanics and lap times
//! depend on it, this does too, and a comment marks the *oddity*.
//!
//! A car's x points forward, y left and z up. Positive roll lifts the left side, and positive pitch
//! lowers the nose. Wheels are in the order front right, front left, rear right, rear left, and each
//! has one vector lane.

mod air;
mod body;
mod chassis;
mod check;
mod constants;
mod contact;
mod differential;
mod dyno;
mod footing;
mod options;
mod power_train;
mod racer_train;
mod readings;
mod spec;
mod steering;
mod step;
mod suspension;
mod torcs_train;
mod tyres;
mod usual;
mod walls;
mod wear;

pub use air::ground_effect;
pub use check::check;
pub use constants::constants;
pub use differential::Differential;
pub use dyno::performance;
pub use options::{AxleOptions, ChassisOptions, DifferentialOptions};
pub use readings::Readings;
pub use spec::{AxleSpec, ChassisSpec, Damper, Spring, TorcsDrive, TorcsParts, Tyre, WheelSpec};

pub(crate) use air::Wake;
pub(crate) use chassis::{Chassis, Conditions};
pub(crate) use contact::{collide, damage_factor};
pub(crate) use step::step_together;
pub(crate) use wear::{WORN_GRIP_LOSS, wear_per_joule};

use crate::lanes::{Column, Width, unpack};
use race_api::math::Real;

/// The number of wheels.
pub const WHEELS: usize = 4;
/// The length of a step, s.
pub const STEP: f64 = 0.002;

/// The four rows of four columns. `w` must cover all lanes, here and in all this module.
#[inline(always)]
fn transpose<W: Width>(w: W, columns: [&Column; 4]) -> [W::Real; 4] {
    let mut rows = [w.get(columns[0]); 4];
    for (index, row) in w.rows(columns).into_iter().enumerate() {
        rows[index] = w.get(&row);
    }
    rows
}

/// The sum over the wheels of each of four values. Right and left are added first, so that forces
/// which mirror each other cancel exactly.
#[inline(always)]
fn sums<W: Width>(w: W, [a, b, c, d]: [W::Real; 4]) -> W::Real {
    let rows = transpose(w, [&unpack(w, a), &unpack(w, b), &unpack(w, c), &unpack(w, d)]);
    (rows[0] + rows[1]) + (rows[2] + rows[3])
}

/// e to the power −x for x ≥ 0, within 10⁻⁴, in half the time of `exp`. It is the 16th power of the
/// start of the series for a 16th of x.
#[inline(always)]
fn decayed<R: Real>(x: R) -> R {
    let series = ((x * (-1.0 / 24_576.0) + 1.0 / 512.0) * x - 1.0 / 16.0) * x + 1.0;
    let mut power = series.at_least(x.like(0.0));
    for _ in 0..4 {
        power = power * power;
    }
    power
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_cheap_decay_is_exponential() {
        for x in (0..10_000).map(|step| f64::from(step) / 100.0) {
            assert!((super::decayed(x) - (-x).exp()).abs() < 1e-4, "{x}");
        }
    }
}
