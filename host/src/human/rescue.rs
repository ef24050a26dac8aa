//! Driving a person's car back to the road, while they ask for that.

use race_api::math::{atan2, wrap_angle};
use race_api::{Situation, Track};
use race_sim::{Model, Race};
use race_viewer::HumanInput;

/// The speed at which it drives, m/s.
const SPEED: f64 = 8.0;
/// How far along the road it aims, m.
const LOOK_AHEAD: f64 = 12.0;
/// A car is blocked once it has been slower than `BLOCKED_SPEED`, m/s, for `BLOCKED_TIME`, s.
const BLOCKED_SPEED: f64 = 1.0;
const BLOCKED_TIME: f64 = 1.5;
/// How long a blocked car backs away, s.
const BACKING_TIME: f64 = 2.0;
/// The lanes that it tries in turn, as shares of the road's half width to the left of the middle.
const LANES: [f64; 3] = [0.0, 0.6, -0.6];

#[derive(Default)]
pub(super) struct Rescue {
    /// How long the car has been too slow, s.
    slow_for: f64,
    /// How much longer it backs away, s.
    backing_for: f64,
    /// How often it has been blocked.
    blocks: usize,
}

impl Rescue {
    /// The person's own input, or what they would have to do if they ask for the rescue.
    pub fn assist(&mut self, race: &Race, car: usize, input: HumanInput) -> HumanInput {
        if !input.rescue {
            *self = Rescue::default();
            return input;
        }
        let (now, tick) = (&race.cockpit(car).situation, race.tick_length());
        self.backing_for -= tick;
        let is_slow = now.speed < BLOCKED_SPEED && self.backing_for <= 0.0;
        self.slow_for = if is_slow { self.slow_for + tick } else { 0.0 };
        if self.slow_for > BLOCKED_TIME {
            (self.backing_for, self.blocks) = (BACKING_TIME, self.blocks + 1);
        }
        let bearing = bearing(&race.spec().track, now, LANES[self.blocks % LANES.len()]);
        let pedal = (0.5 * (SPEED - now.speed)).clamp(-0.5, 1.0);
        let (steer, pedal) = match (self.backing_for > 0.0, race.model()) {
            (false, _) => (3.0 * bearing, pedal),
            // It cannot reverse, but turns on the spot.
            (true, Model::PointMass) => (bearing.signum(), 1.0),
            (true, _) => (-bearing.signum(), -1.0),
        };
        HumanInput { steer, throttle: pedal, brake: -pedal, manual: true, gear: 0, ..input }
    }
}

/// The angle from the car's nose to a lane of the road ahead, rad, positive to the left.
fn bearing(track: &Track, now: &Situation, lane: f64) -> f64 {
    let mut segment = &track.segments[now.segment as usize];
    let mut along = segment.length - now.to_end + LOOK_AHEAD;
    while along > segment.length {
        along -= segment.length;
        segment = &track.segments[segment.next as usize];
    }
    let side = if lane > 0.0 { segment.left } else { segment.right };
    let aim = segment.pose_at(along, lane * segment.value_at(side.width, along));
    wrap_angle(atan2(aim.y - now.y, aim.x - now.x) - now.heading - now.alpha)
}
