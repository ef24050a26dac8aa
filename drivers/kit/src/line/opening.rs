//! The quickest way from the grid on to the racing line.

use super::corridor::Corridor;
use super::envelope::Envelope;
use super::gate::Gate;
use super::path::Line;
use race_api::Situation;

/// How far an opening runs, m: far enough that the start no longer affects the best line.
const LENGTH: f64 = 1200.0;
/// How far before its end a car leaves it, m.
const HANDOVER: f64 = 15.0;
/// The search starts from a path that has joined the racing line after this distance, m.
const JOINING: f64 = 100.0;

/// A line that starts where a car is and ends on the racing line.
#[derive(Clone, Debug)]
pub(super) struct Opening {
    pub line: Line,
    /// Where along it the car should change to the racing line, m.
    pub end: f64,
}

impl Opening {
    /// `None` if the car is too slow to have a direction, or no opening is within its limits.
    pub fn plan(
        corridor: &Corridor,
        racing: &Line,
        envelope: &Envelope,
        now: &Situation,
    ) -> Option<Opening> {
        if now.speed < 1.0 {
            return None;
        }
        let (count, first) = (corridor.gates.len(), corridor.gate_at(now.distance));
        let [cos, sin] = [now.vx / now.speed, now.vy / now.speed];
        let start = |back: f64| Gate {
            centre: [now.x - cos * back, now.y - sin * back],
            left: [-sin, cos],
            distance: now.distance - back,
            ..corridor.gates[first].pinned(0.0)
        };
        let mut gates = vec![start(1.0), start(0.0)];
        let mut last = &racing.points()[first];
        for index in (first + 1..first + count * 9 / 10).map(|index| index % count) {
            let gate = corridor.gates[index];
            let ahead = (gate.distance - now.distance).rem_euclid(corridor.lap);
            if ahead > LENGTH {
                break;
            }
            if gates.len() > 2 || gate.relative([now.x, now.y])[0] < -1.5 {
                gates.push(Gate { distance: now.distance + ahead, ..gate });
                last = &racing.points()[index];
            }
        }
        for gate in gates.iter_mut().skip(2).rev().take(8) {
            *gate = gate.pinned(racing.at_distance(gate.distance).offset);
        }
        let astray = now.offset - racing.at_distance(now.distance).offset;
        let joining = |gate: &Gate| {
            let left = (1.0 - (gate.distance - now.distance) / JOINING).max(0.0);
            racing.at_distance(gate.distance).offset + astray * left * left
        };
        let known: Vec<f64> = gates.iter().map(joining).collect();
        let stretch =
            Corridor { gates, routes: Vec::new(), lap: corridor.lap, obstacles: Vec::new() };
        let line = stretch.quickest_stretch(envelope, &known, [now.speed, last.speed])?;
        Some(Opening { end: line.points().last()?.along - HANDOVER, line })
    }
}
