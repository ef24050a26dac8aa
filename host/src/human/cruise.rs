//! The automatic throttle.

use race_api::{Segment, Situation, Track};
use race_kit::line::{Envelope, Ground};

/// The share of the highest speed on the centre line at which it corners, leaving the rest for mistakes.
const CORNERING: f64 = 0.9;
/// The share of the car's braking that it counts on.
const BRAKING: f64 = 0.6;
/// It is down to a turn's speed this long before the turn, s.
const REACTION_TIME: f64 = 0.4;
/// Its speed off the road or the wrong way round, m/s.
const RECOVERY_SPEED: f64 = 12.0;
/// The pedal for each m/s that the car is too slow.
const GAIN: f64 = 0.5;

/// From -1, full brake, to 1, full throttle.
pub(super) fn pedal(track: &Track, envelope: &Envelope, now: &Situation) -> f64 {
    let lost = now.to_left.min(now.to_right) < -2.0 || now.forward_speed < 0.5 * now.speed;
    let limit = speed_limit(track, envelope, now);
    (GAIN * (if lost { limit.min(RECOVERY_SPEED) } else { limit } - now.speed)).clamp(-1.0, 1.0)
}

/// The speed from which the car can slow for every turn ahead, m/s.
fn speed_limit(track: &Track, envelope: &Envelope, now: &Situation) -> f64 {
    let ground = |segment: &Segment| Ground { friction: segment.friction, ..Ground::FLAT };
    let corner = |segment: &Segment| match segment.curvature {
        0.0 => f64::INFINITY,
        curvature => CORNERING * envelope.corner_speed(&ground(segment), curvature),
    };
    let mut segment = &track.segments[now.segment as usize];
    let braking = BRAKING * envelope.braking(&ground(segment), 0.0, 0.0).max(1.0);
    let (mut limit, mut distance) = (corner(segment), now.to_end - REACTION_TIME * now.speed);
    while 2.0 * braking * distance < now.speed * now.speed + 100.0 && distance < track.length {
        segment = &track.segments[segment.next as usize];
        limit = limit.min(corner(segment).hypot((2.0 * braking * distance.max(0.0)).sqrt()));
        distance += segment.length;
    }
    limit
}
