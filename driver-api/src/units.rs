//! RARS's units in SI, for what was defined in them: `20.0 * FOOT` is metres, `metres / FOOT` feet.

/// One foot, m.
pub const FOOT: f64 = 0.3048;
/// One slug, kg.
pub const SLUG: f64 = 14.593_902_937_206_364;
/// One pound of force, N.
pub const POUND_FORCE: f64 = SLUG * FOOT;
/// The mass of a pound of fuel, kg. It is 0.453227, since RARS's gravity is not the standard one.
pub const POUND_OF_FUEL: f64 = SLUG / 32.2;
/// RARS's gravity, m/s².
pub const RARS_GRAVITY: f64 = 32.2 * FOOT;
