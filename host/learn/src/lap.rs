//! Laps as they were driven, in replays or in time trials.

use race_api::abi::PIT_NONE;
use race_api::{Situation, Track};
use race_kit::line::{Trace, Waypoint};

/// The least lap distance from one waypoint to the next, m.
const SPACING: f64 = 0.5;
/// The length over which the end of a lap is bent to meet its start, m.
const CLOSING: f64 = 200.0;

/// One whole lap.
#[derive(Clone, Debug, Default)]
pub struct Lap {
    /// Where the car went, and how fast.
    pub trace: Trace,
    /// s.
    pub time: f64,
    /// Whether the car kept to the road and touched nothing.
    pub clean: bool,
    /// Whether it made a pit stop.
    pub pitted: bool,
}

/// Cuts what a car sees into laps.
#[derive(Clone, Default)]
pub(crate) struct LapRecorder {
    lap: Option<Lap>,
    contacts: u32,
}

impl LapRecorder {
    /// Takes in a tick, and gives the lap that has ended with it.
    pub fn observe(&mut self, now: &Situation, track: &Track) -> Option<Lap> {
        let fresh = || Lap { clean: true, ..Lap::default() };
        let ended = if now.new_lap != 0 { self.lap.replace(fresh()) } else { None };
        let touched = std::mem::replace(&mut self.contacts, now.contacts) != now.contacts;
        let lap = self.lap.as_mut()?;
        lap.clean &= !touched && now.to_left.min(now.to_right) >= 0.0;
        lap.pitted |= now.pit_phase != PIT_NONE;

        let Trace { routes, waypoints } = &mut lap.trace;
        let here = Waypoint { distance: now.distance, position: [now.x, now.y], speed: now.speed };
        // What a car drives twice, after a spin or backwards over the line, counts once.
        let gone = waypoints.last().map_or(SPACING, |last| now.distance - last.distance);
        if (SPACING..track.length / 2.0).contains(&gone) {
            waypoints.push(here);
            note_route(routes, track, now);
        }
        let mut ended = ended.filter(|lap| lap.trace.waypoints.len() >= 4)?;
        ended.time = now.last_lap;
        close(&mut ended.trace.waypoints, track, now.offset);
        Some(ended)
    }
}

/// A car counts as having taken the route that it is on half-way along it.
fn note_route(routes: &mut Vec<u32>, track: &Track, now: &Situation) {
    let route = track.segments[now.segment as usize].route;
    if route != 0 && !routes.contains(&route) {
        let segments = track.segments_of(&track.routes[route as usize - 1]);
        let (first, last) = (&segments[0], &segments[segments.len() - 1]);
        let middle = (first.distance + last.distance + last.span) / 2.0;
        routes.extend((now.distance..now.distance + 20.0).contains(&middle).then_some(route));
    }
}

/// Bends the end of a lap, which crossed the line at `last_offset`, to where it began.
fn close(waypoints: &mut [Waypoint], track: &Track, last_offset: f64) {
    let line = track.pose_at(waypoints[0].distance, 0.0);
    let miss = line.relative(waypoints[0].position)[1] - last_offset;
    // A smaller gap comes only from the car moving sideways between two ticks.
    if miss.abs() < 1.0 {
        return;
    }
    let length = CLOSING.min(track.length / 4.0);
    for Waypoint { distance, position, .. } in waypoints {
        let share = (1.0 - (track.length - *distance) / length).max(0.0);
        let road = track.pose_at(*distance, 0.0);
        let moved = road.shifted(0.0, miss * share * share * (3.0 - 2.0 * share));
        *position = [position[0] + moved.x - road.x, position[1] + moved.y - road.y];
    }
}
