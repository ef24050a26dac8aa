//! What a driver sees in a tick.

use super::{Span, WHEELS};

/// The most cars in `nearby`.
pub const MAX_NEARBY: usize = 5;
/// The number of range finders.
pub const RANGE_FINDERS: usize = 19;
/// The furthest that a range finder sees, m.
pub const RANGE_LIMIT: f64 = 200.0;
/// The number of points in `road`.
pub const ROAD_POINTS: usize = 49;

/// Pit phase: the driver is in control.
pub const PIT_NONE: u32 = 0;
/// Pit phase: the host is driving the car to its box, or it stands there.
pub const PIT_IN: u32 = 1;
/// Pit phase: the host is driving the car back to the road.
pub const PIT_OUT: u32 = 2;

/// The shape of a segment's centre line.
#[repr(C)]
#[cfg_attr(feature = "layout", derive(abi_stable::StableAbi))]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Stretch {
    /// Its whole length, m; with limited visibility, only up to where the view ends.
    pub length: f64,
    /// One over its radius, 1/m: positive turning left, 0 on a straight or out of sight.
    pub curvature: f64,
}

/// Another car close ahead or, with side vision, alongside. "Ahead" is the direction in which the
/// observer moves.
#[repr(C)]
#[cfg_attr(feature = "layout", derive(abi_stable::StableAbi))]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Nearby {
    /// How far its centre is ahead of the observer's, m.
    pub ahead: f64,
    /// How far its centre is to the left of the observer's, m.
    pub left: f64,
    /// Its velocity less the observer's, ahead, m/s: negative when the observer is catching up.
    pub ahead_speed: f64,
    /// Its velocity less the observer's, to the left, m/s.
    pub left_speed: f64,
    /// Its speed, m/s.
    pub speed: f64,
    /// Its speed across the road, m/s, positive to the left.
    pub lateral_speed: f64,
    /// From its centre to the left edge of the road, m; negative beyond it.
    pub to_left: f64,
    /// From its centre to the right edge of the road, m; negative beyond it.
    pub to_right: f64,
    /// The angle from its velocity to its nose, rad, positive to the left.
    pub alpha: f64,
    /// Its lap distance, m, from 0 up to the track's length.
    pub distance: f64,
    /// Its index.
    pub car: u32,
    /// Its laps completed. It races the observer for position unless this is below the observer's.
    pub laps_done: i32,
    /// 1 if it is slowing by more than 1.524 m/s², else 0.
    pub braking: u32,
    /// 1 if it is about to rejoin from the pits, else 0.
    pub rejoining: u32,
    /// The angle from "ahead" to its nose, rad, positive to the left, within ±π.
    pub yaw: f64,
    /// The length of its body, m.
    pub length: f64,
    /// The width of its body, m.
    pub width: f64,
}

/// A point of the centre line within sight.
#[repr(C)]
#[cfg_attr(feature = "layout", derive(abi_stable::StableAbi))]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct RoadPoint {
    /// How far along the centre line it is ahead of the car, m.
    pub ahead: f64,
    /// Position, m.
    pub x: f64,
    /// Position, m.
    pub y: f64,
    /// Height, m.
    pub z: f64,
    /// The direction of the road, rad, anticlockwise from x; not kept within ±π.
    pub heading: f64,
    /// The sharpest curvature from here to the next point, 1/m, positive turning left.
    pub curvature: f64,
    /// Banking, rad, positive where the left edge is the higher.
    pub banking: f64,
    /// The factor on grip on the road.
    pub friction: f64,
    /// To the left edge of the road, m, positive.
    pub to_left: f64,
    /// To the right edge of the road, m, positive.
    pub to_right: f64,
    /// The width of the verge, m: left, then right.
    pub verge: [f64; 2],
    /// The factor on grip on the verge: left, then right.
    pub verge_friction: [f64; 2],
    /// The stretch across the road that obstacles block from here to the next point, m from the centre
    /// line, positive to the left: its right end, then its left. Both 0 if the road is clear.
    pub blocked: [f64; 2],
    /// The widest clear stretch within `blocked`, as in a gate, given likewise. Both 0 if there is none.
    pub opening: [f64; 2],
}

/// The car at the start of a tick. Every driver sees the same moment. Only the car's centre counts
/// as being on or off the road.
#[repr(C)]
#[cfg_attr(feature = "layout", derive(abi_stable::StableAbi))]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Situation {
    /// The size of this struct, bytes.
    pub size: u32,
    /// Index of the segment that the car is in.
    pub segment: u32,
    /// Ticks since the start; 0 in the first call.
    pub tick: u64,
    /// Time since the start, s; negative in the countdown of TORCS's rules.
    pub time: f64,
    /// Position of the car's centre, m.
    pub x: f64,
    /// Position of the car's centre, m.
    pub y: f64,
    /// Velocity along x, m/s.
    pub vx: f64,
    /// Velocity along y, m/s.
    pub vy: f64,
    /// The direction of travel, rad, anticlockwise from x, within ±π. The nose points at
    /// `heading + alpha`.
    pub heading: f64,
    /// Speed, m/s, never negative.
    pub speed: f64,
    /// Speed across the road, m/s, positive to the left.
    pub lateral_speed: f64,
    /// Speed along the road, m/s, negative when going the wrong way.
    pub forward_speed: f64,
    /// From the centre line, m, positive to the left.
    pub offset: f64,
    /// To the left edge of the road, m; negative beyond it.
    pub to_left: f64,
    /// To the right edge of the road, m; negative beyond it.
    pub to_right: f64,
    /// To the end of the segment, m along its centre line.
    pub to_end: f64,
    /// Lap distance, m, from 0 up to the track's length.
    pub distance: f64,
    /// The angle from the velocity to the nose, rad, positive to the left. For the point mass it is
    /// what the last tick applied, after all limits.
    pub alpha: f64,
    /// Point mass: the speed of the tread that the last tick applied, after all limits, m/s.
    pub vc: f64,
    /// The last tick's acceleration along the path, m/s², negative when slowing.
    pub forward_acceleration: f64,
    /// The last tick's acceleration across the path, m/s², positive to the left.
    pub lateral_acceleration: f64,
    /// Point mass: the power that the last tick asked for, as a share of the engine's. Above 1 it
    /// was cut back; negative is braking.
    pub power_request: f64,
    /// The power that the last tick delivered, as a share of the engine's; negative is braking.
    pub power: f64,
    /// Fuel on board, kg.
    pub fuel: f64,
    /// Damage points, a whole number. They add drag, and beyond the car's `max_damage` it retires.
    pub damage: f64,
    /// The segment that the car is in, and the three after it.
    pub ahead: [Stretch; 4],
    /// The latest lap time, s; 0 before the first.
    pub last_lap: f64,
    /// The best lap time, s; 0 before the first.
    pub best_lap: f64,
    /// When the car first crossed the line, s. This and the next two change a tick after a crossing.
    pub start_time: f64,
    /// Distance covered on a unit of fuel over the last three laps, m/kg; 0 before the first lap.
    pub fuel_mileage: f64,
    /// At the latest crossing, the time since the leader completed that lap, s; or, if negative, the
    /// car's laps less the leader's.
    pub behind_leader: f64,
    /// How long boost would last from now, s; 0 in a race without it.
    pub boost: f64,
    /// Laps completed; -1 until the car first crosses the line.
    pub laps_done: i32,
    /// The race distance less `laps_done`.
    pub laps_to_go: i32,
    /// 1 in the tick in which a crossing of the line is counted, else 0.
    pub new_lap: u32,
    /// Rank after the last tick; 0 leads.
    pub position: u32,
    /// One of the `PIT_` phases.
    pub pit_phase: u32,
    /// 1 if a nearby car is straight ahead and within braking distance, else 0.
    pub dead_ahead: u32,
    /// Contacts so far, with cars, obstacles and barriers.
    pub contacts: u32,
    /// The car of the latest contact; -1 for an obstacle or barrier, or if there has been none.
    pub contact_with: i32,
    /// 1 if in the latest contact the other car was the faster, else 0.
    pub was_hit: u32,
    /// Engine car: the gear engaged, or being shifted to: -1 is reverse, 0 neutral and 1 first.
    pub gear: i32,
    /// Engine car: 1 while the engine speed is in the warning range, else 0.
    pub shift_warning: u32,
    /// Engine car: 1 while the engine is not running, else 0.
    pub stalled: u32,
    /// Engine car: engine speed, rpm.
    pub rpm: f64,
    /// Engine car: the speed of the tread at the front and at the rear, m/s, negative in reverse.
    pub wheel_speed: [f64; 2],
    /// Engine car: how fast the nose turns, rad/s, positive to the left.
    pub yaw_rate: f64,
    /// The `Nearby` cars within braking distance and 30.48 m more, nearest first.
    pub nearby: Span,
    /// Doubles, once asked for: the distance to the edge of the road, m, in directions 10° apart from
    /// 90° right of the nose to 90° left of it. At most `RANGE_LIMIT`, or the visibility; 0 off the road.
    pub ranges: Span,
    /// With limited visibility, `RoadPoint`s at even steps from the car to the end of the view.
    pub road: Span,
    /// The share of the drag that other cars' slipstreams take away, from 0 to 1.
    pub slipstream: f64,
    /// Four wheels: the body's roll, rad, positive when the left side rises.
    pub roll: f64,
    /// Four wheels: the body's pitch, rad, positive when the nose dips.
    pub pitch: f64,
    /// Four wheels: the speed of each tread, m/s, negative in reverse, by `WHEEL_` index.
    pub wheel_speeds: [f64; WHEELS],
    /// Four wheels: the force with which each tyre presses on the ground, N.
    pub wheel_loads: [f64; WHEELS],
    /// Four wheels: each tyre's wear, from 0 when new to 1, where it stops growing.
    pub tyre_wear: [f64; WHEELS],
}
