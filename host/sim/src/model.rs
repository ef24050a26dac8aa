//! The car models.

/// How a car is simulated. All cars in a race are of one model.
///
/// Always `match` on it, with an arm for each model and no `_`. Then the compiler shows every place
/// that a new model must fill in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Model {
    /// RARS's car: one tyre, driven by a slip angle and a wheel speed.
    PointMass,
    /// A car with an engine, a gearbox and two axles, driven by pedals and a steering wheel.
    Engine,
}
