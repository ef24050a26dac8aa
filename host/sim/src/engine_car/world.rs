//! What the race and a chassis hand each other.

use race_api::Controls;

/// Where a car is and how it moves, in the world's frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Motion {
    /// The position of the centre of gravity, m.
    pub x: f64,
    /// The position of the centre of gravity, m.
    pub y: f64,
    /// Velocity, m/s.
    pub vx: f64,
    /// Velocity, m/s.
    pub vy: f64,
    /// Where the nose points, rad, anticlockwise from x. A tick leaves it within ±π.
    pub yaw: f64,
}

/// What the road and the race do to a car for a tick.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Conditions {
    /// The road's factor on grip.
    pub friction: f64,
    /// The road's rolling resistance as a share of the load, added to the car's own.
    pub rolling_resistance: f64,
    /// The height lost for each metre along x and along y, through slope and banking.
    pub downhill: [f64; 2],
    /// Whether the car is on rough ground, which slows it.
    pub off_road: bool,
    /// The factor on the body's drag, below 1 in a slipstream.
    pub draft: f64,
    /// Damage points, which add drag.
    pub damage: f64,
    /// Fuel on board, kg. With none, the engine does not fire.
    pub fuel: f64,
    /// The factor on the engine's torque, above 1 with boost.
    pub power: f64,
}

impl Conditions {
    /// A level road of friction 1 in clear air, for an undamaged car with this much fuel.
    pub fn level(fuel: f64) -> Conditions {
        Conditions {
            friction: 1.0,
            rolling_resistance: 0.0,
            downhill: [0.0; 2],
            off_road: false,
            draft: 1.0,
            damage: 0.0,
            fuel,
            power: 1.0,
        }
    }

    /// The factor on the engine's torque, which is 0 with no fuel.
    #[inline(always)]
    pub(super) fn available_power(&self) -> f64 {
        if self.fuel > 0.0 { self.power } else { 0.0 }
    }
}

/// What a chassis is given for a tick, and what it gives back.
#[derive(Clone, Debug)]
pub(crate) struct Exchange {
    /// They must be finite and within their ranges.
    pub controls: Controls,
    pub conditions: Conditions,
    /// It is given, and given back moved.
    pub motion: Motion,
    /// The direction of the nose after the tick, as a unit vector.
    pub nose: [f64; 2],
    /// The fuel that the tick burnt, kg.
    pub burnt: f64,
}

impl Default for Exchange {
    fn default() -> Exchange {
        Exchange {
            controls: Controls::NONE,
            conditions: Conditions::level(0.0),
            motion: Motion::default(),
            nose: [1.0, 0.0],
            burnt: 0.0,
        }
    }
}
