//! What the page reports of a person who drives a car.

use serde::Deserialize;

/// What a person is doing with the keys or the gamepad.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct HumanInput {
    /// From -1 to 1, positive to the left. A key gives the whole of it at once.
    pub steer: f64,
    /// From 0 to 1; it counts only with `manual`.
    pub throttle: f64,
    /// From 0 to 1. Held at a standstill, it reverses an engine car.
    pub brake: f64,
    /// Whether they work the throttle themselves.
    pub manual: bool,
    /// With `manual`, the forward gear that they chose; 0 leaves it to the gearbox.
    pub gear: i32,
    /// Whether they spend boost.
    pub boost: bool,
    /// Whether they want to stop for a full tank and repairs.
    pub pit: bool,
    /// Whether they ask to be driven back to the road. It overrides the steering and the pedals.
    pub rescue: bool,
}
