//! A driver's model of an engine car's tyres.

use crate::line::whole;
use race_api::Car;
use race_api::math::{Real, atan, hypot, sin};

/// The intervals in the table of a tyre's curve.
const INTERVALS: usize = 64;
/// The scaled slip at which the table ends.
const TABLE_END: f64 = 12.0;
const INTERVAL: f64 = TABLE_END / INTERVALS as f64;
/// The share of its peak at which a tyre counts as being at its limit.
const LIMIT_SHARE: f64 = 0.97;
/// The widest slip angle that counts as under control, rad.
const WIDEST_SLIP: f64 = 0.28;
/// Slip is measured against at least this speed, m/s.
const CRAWL: f64 = 2.0;

/// An axle's tyres. Pairs are lengthways, then sideways. Slip is scaled so that the curve of force
/// over its peak starts with a slope of 1.
#[derive(Clone, Debug)]
pub(super) struct Axle {
    curve: [f64; INTERVALS + 1],
    /// The scaled slip at the limit.
    pub limit: f64,
    /// The force there over the peak.
    pub most: f64,
    /// Scaled slip for a unit of slip.
    pub sharpness: [f64; 2],
    grip: [f64; 2],
    sensitivity: [f64; 2],
    /// The share of the car's weight that it carries.
    pub weight_share: f64,
    /// One over its load at rest, 1/N.
    per_static_load: f64,
}

impl Axle {
    /// The front (0) or the rear (1) axle.
    pub fn new(car: &Car, end: usize) -> Axle {
        let weight_share = car.axle_distance[1 - end] / car.axle_distance.iter().sum::<f64>();
        let static_load = weight_share * car.mass * car.gravity;
        let grip = [car.axle_traction[end], car.axle_grip[end]];
        let stiffness = [car.slip_stiffness[end], car.cornering_stiffness[end]];
        let sharpness = [0, 1].map(|way| stiffness[way] / (grip[way] * static_load));
        let (shape, curvature) = (car.tyre_shape[end], car.tyre_curvature[end]);
        let curve: [f64; INTERVALS + 1] = std::array::from_fn(|index| {
            let slip = index as f64 * INTERVAL / shape;
            sin(shape * atan(slip - curvature * (slip - atan(slip))))
        });
        let widest = ((WIDEST_SLIP * sharpness[1] / INTERVAL) as usize).clamp(1, INTERVALS);
        let peak = curve.iter().copied().fold(0.0, f64::max);
        let limit = (1..widest).find(|&i| curve[i] >= LIMIT_SHARE * peak).unwrap_or(widest);
        Axle {
            limit: limit as f64 * INTERVAL,
            most: curve[limit],
            curve,
            sharpness,
            grip,
            sensitivity: [car.traction_sensitivity[end], car.load_sensitivity[end]],
            weight_share,
            per_static_load: 1.0 / static_load,
        }
    }

    /// The greatest forces under a load, N.
    #[inline(always)]
    pub fn peak(&self, load: f64, friction: f64) -> [f64; 2] {
        let (load, excess) = (load.at_least(1.0), load * self.per_static_load - 1.0);
        let kept = self.sensitivity.map(|sensitivity| (1.0 - sensitivity * excess).at_least(0.5));
        [0, 1].map(|way| kept[way] * self.grip[way] * friction * load)
    }

    /// The scaled slip, given the speeds of the tread and of the hub, along and to the left, m/s.
    #[inline(always)]
    pub fn slip(&self, tread: f64, [along, across]: [f64; 2]) -> [f64; 2] {
        let per_speed = 1.0 / along.abs().at_least(CRAWL);
        [(tread - along) * self.sharpness[0] * per_speed, -across * self.sharpness[1] * per_speed]
    }

    /// The forces over their peaks at a scaled slip.
    #[inline(always)]
    pub fn shares(&self, slip: [f64; 2]) -> [f64; 2] {
        let length = hypot(slip[0], slip[1]).at_least(1e-9);
        let place = (length * (1.0 / INTERVAL)).at_most(INTERVALS as f64);
        let index = whole(place).min(INTERVALS - 1);
        let [low, high] = [self.curve[index], self.curve[index + 1]];
        let secant = (low + (high - low) * (place - f64::from(index as u32))) * (1.0 / length);
        slip.map(|part| part * secant)
    }

    /// The slip angle, rad, at which the forces are these shares of their peaks, or come closest.
    pub fn angle_for(&self, [push, side]: [f64; 2]) -> f64 {
        let total = hypot(push, side).at_least(1e-9);
        let slip = if total < self.most {
            let index = self.curve.iter().position(|&share| share > total).unwrap_or(1);
            let [low, high] = [self.curve[index - 1], self.curve[index]];
            (index as f64 - (high - total) / (high - low)) * INTERVAL
        } else {
            self.limit
        };
        slip * (side / (total * self.sharpness[1]))
    }
}
