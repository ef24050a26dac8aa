//! A driver for `race` that follows the centre line and slows for the turns.
//!
//! Units are SI, and whatever is sideways is positive to the left. `cargo doc --open` in the folder
//! that `race drivers new` made describes all that a driver sees, and the toolbox `race_kit`.

use race_api::{Controls, Driver, Info, Parameter, Refusal, Setup, Track, View};

/// What one car remembers.
struct Racer {
    track: Track,
    /// The acceleration that it corners and brakes with, m/s².
    grip: f64,
}

impl Racer {
    /// The highest speed from which it can slow for every turn ahead, m/s.
    fn safe_speed(&self, view: &View) -> f64 {
        let mut segment = &self.track.segments[view.segment as usize];
        let mut limit = self.grip / segment.curvature.abs().max(1e-4); // a speed squared
        let mut distance = view.to_end;
        while 2.0 * self.grip * distance < limit {
            segment = &self.track.segments[segment.next as usize];
            let in_turn = self.grip / segment.curvature.abs().max(1e-4);
            limit = limit.min(in_turn + 2.0 * self.grip * distance);
            distance += segment.length;
        }
        limit.sqrt()
    }
}

impl Driver for Racer {
    const INFO: Info = Info::new("example", "Follows the centre line and slows for the turns")
        .parameters(&[Parameter::number("grip", 0.55, [0.1, 1.0], "The share of the grip to use")]);

    /// Called once for each car before the start.
    fn new(setup: &Setup) -> Result<Self, Refusal> {
        let car = setup.car();
        Ok(Racer { track: setup.track(), grip: setup.number("grip") * car.grip * car.gravity })
    }

    /// Called every tick.
    fn drive(&mut self, view: &View) -> Controls {
        if view.forward_speed < 0.0 {
            return Controls::point_mass(0.0, -5.0); // going the wrong way: reverse
        }
        // The sideways acceleration that follows the turn and returns to the centre line, m/s².
        let turning = view.speed * view.speed * view.ahead[0].curvature;
        let sideways = turning - view.offset.clamp(-5.0, 5.0) - 2.0 * view.lateral_speed;

        // The tyres push the way that they slip: `alpha` points the nose off the path to make them
        // slip sideways, and `vc` turns the tread faster or slower than the ground.
        let alpha = (sideways / 10.0).clamp(-1.5, 1.5) / view.speed.max(5.0);
        let vc = view.speed + (self.safe_speed(view) - view.speed).clamp(-1.0, 0.5);
        Controls::point_mass(alpha, vc)
    }
}

race_api::export_driver!(Racer);
