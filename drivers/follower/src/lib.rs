//! The reference driver: it keeps to the centre line, remembers nothing and never stops. The same formula
//! drove RARS for the reference data, so it must not be improved.

use race_api::abi::{DRIVES_ON_SIGHT, DRIVES_POINT_MASS, IGNORES_TRAFFIC, SHARES_LIBRARY};
use race_api::math::{Real, atan2, hypot};
use race_api::units::FOOT;
use race_api::{Controls, Driver, Info, Refusal, Setup, View};

/// The acceleration that it corners with, m/s².
const CORNERING: f64 = 18.0 * FOOT;
/// The deceleration that it brakes with, m/s².
const BRAKING: f64 = 16.0 * FOOT;
/// How far before a segment it starts to steer for it, m.
const BLEND: f64 = 20.0 * FOOT;

struct Follower;

impl Driver for Follower {
    const INFO: Info =
        Info::new("follower", "Keeps to the centre line; the yardstick against RARS")
            .colour(0x9a_a5_b1)
            .flags(DRIVES_POINT_MASS | DRIVES_ON_SIGHT | IGNORES_TRAFFIC | SHARES_LIBRARY);

    fn new(_: &Setup) -> Result<Self, Refusal> {
        Ok(Follower)
    }

    fn drive(&mut self, view: &View) -> Controls {
        let [here, next, ..] = view.ahead;
        let weight = (view.to_end / BLEND).at_most(1.0);
        let curvature = weight * here.curvature + (1.0 - weight) * next.curvature;
        let to_middle = (view.to_left - view.to_right) / 2.0;
        let lateral = view.speed * view.speed * curvature + to_middle - 2.0 * view.lateral_speed;

        let across = (lateral / 12.0).at_least(-4.0 * FOOT).at_most(4.0 * FOOT);
        let push =
            ((target_speed(view) - view.speed) / 2.0).at_least(-2.5 * FOOT).at_most(1.5 * FOOT);
        let along = view.speed + push;
        Controls::point_mass(atan2(across, along), hypot(across, along))
    }
}

/// The speed from which it can slow for each turn in sight, and for the tightest possible beyond them.
fn target_speed(view: &View) -> f64 {
    let (mut distance, mut speed_squared) = (0.0, f64::INFINITY);
    for (index, stretch) in view.ahead.iter().enumerate() {
        // A straight's radius is infinite, and sets no limit.
        speed_squared =
            speed_squared.at_most(CORNERING / stretch.curvature.abs() + 2.0 * BRAKING * distance);
        distance += if index == 0 { view.to_end } else { stretch.length };
    }
    let half_width = (view.to_left + view.to_right) / 2.0;
    speed_squared.at_most(CORNERING * half_width + 2.0 * BRAKING * distance).at_least(0.0).sqrt()
}

race_api::export_driver!(Follower);
