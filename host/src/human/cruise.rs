//! The automatic throttle.

use race_api::math::sin_cos;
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
/// Its speed while it turns round off the road, m/s.
const TURNING_SPEED: f64 = 5.0;
/// A car whose centre is this far beyond the edge has left the road, m.
const OFF_ROAD: f64 = 2.0;
/// A person who has not steered for this long, s, is not counted on to avoid the edge.
const IDLE_TIME: f64 = 1.0;
/// It then brakes this long before the car would cross the edge, s.
const EDGE_TIME: f64 = 1.5;
/// A car that nears the edge more slowly is left alone, m/s.
const DRIFT_SPEED: f64 = 2.0;
/// The pedal for each m/s that the car is too slow.
const GAIN: f64 = 0.5;

/// From -1, full brake, to 1, full throttle. It never drives a car further from the road, unless the
/// person is steering. `idle` is the time since they last did, s.
pub(super) fn pedal(track: &Track, envelope: &Envelope, now: &Situation, idle: f64) -> f64 {
    let (drift, room) =
        (now.lateral_speed.abs(), if now.lateral_speed > 0.0 { now.to_left } else { now.to_right });
    let runs_off = idle > IDLE_TIME && drift > DRIFT_SPEED && room < EDGE_TIME * drift;
    let off_road = now.to_left.min(now.to_right) < -OFF_ROAD;
    let (sin, cos) = sin_cos(nose_to_road(track, now));
    let faces_road = if now.to_left < now.to_right { sin < -0.1 } else { sin > 0.1 };
    let wanted = match off_road {
        true if faces_road => RECOVERY_SPEED,
        true if idle == 0.0 => TURNING_SPEED,
        true => return -1.0,
        false if runs_off => return -1.0,
        false if cos < 0.5 || now.forward_speed < 0.5 * now.speed => RECOVERY_SPEED,
        false => f64::INFINITY,
    };
    (GAIN * (wanted.min(speed_limit(track, envelope, now)) - now.speed)).clamp(-1.0, 1.0)
}

/// The angle from the road's direction to the car's nose, rad, positive to the left.
fn nose_to_road(track: &Track, now: &Situation) -> f64 {
    let segment = &track.segments[now.segment as usize];
    now.heading + now.alpha - segment.pose_at(segment.length - now.to_end, 0.0).heading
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
