//! A driver for `race` that takes a car with pedals along the centre line and slows for the turns.
//!
//! Units are SI, and whatever is sideways is positive to the left. `cargo doc --open` in the folder
//! that `race drivers new` made describes all that a driver sees, and the toolbox `race_kit`.

use race_api::{Car, Controls, Driver, Info, Parameter, Refusal, Setup, Track, View, abi};

/// What one car remembers.
struct Racer {
    track: Track,
    car: Car,
    /// The acceleration that it corners and brakes with, m/s².
    grip: f64,
}

impl Racer {
    /// The highest speed from which it can slow for every turn in the next 600 m, m/s.
    fn safe_speed(&self, view: &View) -> f64 {
        let mut segment = &self.track.segments[view.segment as usize];
        let mut start = view.to_end - segment.length - 0.3 * view.speed;
        let mut limit: f64 = 1e6; // a speed squared
        while start < 600.0 {
            let radius = 1.0 / segment.curvature.abs().max(1e-4);
            limit = limit.min(self.grip * segment.friction * (radius + 2.0 * start.max(0.0)));
            start += segment.length;
            segment = &self.track.segments[segment.next as usize];
        }
        limit.sqrt()
    }
}

impl Driver for Racer {
    const INFO: Info = Info::new("example", "Takes a car with pedals along the centre line")
        .flags(abi::DRIVES_ENGINE_CAR)
        .parameters(&[Parameter::number("grip", 0.55, [0.1, 1.0], "The share of the grip to use")]);

    /// Called once for each car before the start.
    fn new(setup: &Setup) -> Result<Self, Refusal> {
        let car = setup.car();
        Ok(Racer { track: setup.track(), car, grip: setup.number("grip") * car.grip * car.gravity })
    }

    /// Called every tick.
    fn drive(&mut self, view: &View) -> Controls {
        // The curvature that follows the turn and returns to the centre line, 1/m.
        let speed = view.speed.max(8.0);
        let back = view.offset.clamp(-2.0, 2.0) + 2.0 * view.lateral_speed;
        let curvature = view.ahead[0].curvature - back / (speed * speed);

        // Point the wheels along it, and further while the nose turns too slowly. That also steers
        // into a slide.
        let wheelbase = self.car.axle_distance[0] + self.car.axle_distance[1];
        let angle = wheelbase * curvature + 0.3 * (view.speed * curvature - view.yaw_rate);

        // There is no traction control or anti-lock, so ease the pedals while a wheel slips.
        let [front, rear] = view.wheel_speed.map(|tread| (tread - view.speed).abs());
        let pedal = (0.5 * (self.safe_speed(view) - view.speed)).clamp(-1.0, 1.0)
            * (1.2 - front.max(rear) / (0.5 + 0.04 * speed)).clamp(0.2, 1.0);

        // The car works its own clutch and gears.
        Controls::pedals(angle / self.car.steer_lock, pedal.max(0.0), (-pedal).max(0.0))
    }
}

race_api::export_driver!(Racer);
