//! Where the other cars will be in the next seconds.

use super::lines::Way;
use super::path::Place;
use race_api::Rival;
use race_api::abi::PIT_IN;
use race_api::math::hypot;

/// The time from one moment of a forecast to the next, s.
pub(super) const STEP: f64 = 0.4;
pub(super) const MOMENTS: usize = 11;
/// How long a car is expected to go on braking, and drifting across its lane, s.
const EXTRAPOLATION_TIME: f64 = 0.8;

/// A rival's expected position and speed at even steps of time.
#[derive(Clone, Copy, Debug)]
pub(super) struct Forecast {
    /// x and y, m, and the speed, m/s.
    pub moments: [[f64; 3]; MOMENTS],
}

impl Forecast {
    /// Expects a rival to keep to the lane that best fits its present place and direction.
    pub fn new(way: &Way, rival: &Rival) -> Forecast {
        let velocity = [rival.vx, rival.vy];
        let misfit =
            |place: &Place| place.left.abs() + 2.0 * place.point.resolve(velocity)[1].abs();
        let (lane, Place { mut point, mut left }) = (0..Way::LANES)
            .map(|lane| (way.lane(lane), way.lane(lane).locate([rival.x, rival.y], rival.distance)))
            .min_by(|a, b| misfit(&a.1).total_cmp(&misfit(&b.1)))
            .expect("there are lanes");
        let [forward, drift] = point.resolve(velocity);
        let (mut speed, outside) = (forward.max(0.0), Place { point, left }.outside().max(0.0));
        let known = if rival.best_lap > 0.0 { lane.lap_time() / rival.best_lap } else { 0.9 };
        let pace = (hypot(forward, drift) / point.limit).max(known.clamp(0.6, 1.0));

        let mut moments = [[rival.x, rival.y, speed]; MOMENTS];
        for (step, moment) in moments.iter_mut().enumerate().skip(1) {
            let extrapolating = step as f64 * STEP <= EXTRAPOLATION_TIME;
            let most = way.envelope().acceleration(&point.ground, speed, 0.0);
            let acceleration = if extrapolating || rival.pit_phase == PIT_IN {
                rival.forward_acceleration.min(most)
            } else {
                rival.forward_acceleration.clamp(0.0, most.max(0.0))
            };
            let next = (speed + acceleration * STEP).max(0.0);
            let stretch = (1.0 - point.curvature * left).max(0.5);
            point = lane.at(point.along + (speed + next) / 2.0 * STEP / stretch);
            speed = next.min(pace * point.limit);
            left += if extrapolating { drift * STEP } else { 0.0 };
            left = left.min(point.room[1] + outside).max(-point.room[0] - outside);
            let [x, y] = point.beside(left);
            *moment = [x, y, speed];
        }
        Forecast { moments }
    }

    /// The position, the velocity and the speed after `time` seconds. Beyond its end the forecast
    /// goes straight on.
    #[inline]
    pub fn at(&self, time: f64) -> ([f64; 2], [f64; 2], f64) {
        let steps = time * (1.0 / STEP);
        let index = (steps as usize).min(MOMENTS - 2);
        let (from, to, share) =
            (self.moments[index], self.moments[index + 1], steps - index as f64);
        let mix = |part: usize, share: f64| from[part] + (to[part] - from[part]) * share;
        let velocity = [0, 1].map(|part| (to[part] - from[part]) * (1.0 / STEP));
        ([mix(0, share), mix(1, share)], velocity, mix(2, share.min(1.0)))
    }
}
