//! A line that was learnt from driving, not planned.

use super::corridor::Corridor;
use super::envelope::Envelope;
use super::gate::Gate;
use super::lines::Way;
use super::path::Line;
use super::plan::Taste;
use race_api::Track;
use race_api::math::hypot;
use std::ops::Range;

/// The share of the grip that a learnt line is driven with, since no planner has checked it.
const GRIP: f64 = 0.985;
/// The share of its grip with which a novice first drives the centre line.
const NOVICE: f64 = 0.6;
/// How far inside the corridor an eased line keeps, m.
const INSET: f64 = 0.1;

/// A place that a car passed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Waypoint {
    /// Lap distance, m.
    pub distance: f64,
    /// x and y, m.
    pub position: [f64; 2],
    /// m/s.
    pub speed: f64,
}

/// One lap as it was driven.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Trace {
    /// The alternative routes that it took, numbered as in [`race_api::Segment::route`].
    pub routes: Vec<u32>,
    /// At least four, in the order of driving and of their lap distances, which span under a lap.
    pub waypoints: Vec<Waypoint>,
}

impl Trace {
    /// The offset at which the lap passed through a gate, m, and its speed there, m/s.
    pub fn through(&self, gate: &Gate, lap: f64) -> (f64, f64) {
        const FURTHEST_WALK: usize = 60;
        let (count, start) = (self.waypoints.len(), self.waypoints[0].distance);
        let distance = start + (gate.distance - start).rem_euclid(lap);
        let seen = |index: usize| gate.relative(self.waypoints[index % count].position);
        // The waypoint before the gate, counted a lap on so that it can step back.
        let mut index = count + self.waypoints.partition_point(|w| w.distance <= distance) - 1;
        for _ in 0..FURTHEST_WALK.min(count / 4) {
            match (seen(index)[0] > 0.0, seen(index + 1)[0] < 0.0) {
                (true, _) => index -= 1,
                (_, true) => index += 1,
                _ => break,
            }
        }
        let points = [index - 1, index, index + 1, index + 2].map(seen);
        let share = (points[1][0] / (points[1][0] - points[2][0]).min(-1e-9)).clamp(0.0, 1.0);
        let [from, to] = [index, index + 1].map(|i| self.waypoints[i % count].speed);
        (crossing(points, share), from + (to - from) * share)
    }
}

/// Where the curve through four points crosses the y axis, about a `share` of the way from the
/// second to the third. A chord would add a kink at every waypoint.
fn crossing(points: [[f64; 2]; 4], share: f64) -> f64 {
    let chords = [0, 1, 2].map(|i| [0, 1].map(|axis| points[i + 1][axis] - points[i][axis]));
    let lengths = chords.map(|[x, y]| hypot(x, y).max(1e-9));
    let [before, after] = [0, 1].map(|i| {
        let cross = chords[i][0] * chords[i + 1][1] - chords[i][1] * chords[i + 1][0];
        2.0 * cross / (lengths[i] * lengths[i + 1] * (lengths[i] + lengths[i + 1]))
    });
    let bend = before * (2.0 - share) + after * (1.0 + share);
    let bulge = bend * lengths[1] * lengths[1] * share * (1.0 - share) / 6.0;
    points[1][1] + chords[1][1] * share - bulge / (chords[1][0] / lengths[1]).max(0.2)
}

/// A line, and the speeds at which it has been driven.
#[derive(Clone, Debug)]
pub struct Habit {
    corridor: Corridor,
    envelope: Envelope,
    offsets: Vec<f64>,
    speeds: Vec<f64>,
}

impl Habit {
    /// The middle of the road by some routes, driven with care.
    pub fn of_novice(track: &Track, routes: &[u32], envelope: &Envelope) -> Habit {
        let corridor = Corridor::new(track, routes, envelope, envelope.least_margin());
        let middle = corridor.lane([0.45, 0.55]).smoothest();
        let line = Line::through(&corridor, &middle, &envelope.with_grip(NOVICE));
        let speeds = line.points().iter().map(|point| point.speed).collect();
        Habit { corridor, envelope: envelope.with_grip(GRIP), offsets: middle, speeds }
    }

    /// The line and the speeds of a lap, moved on to the road where it left that. It passes each
    /// obstacle on the side that the lap did.
    pub fn of_trace(track: &Track, trace: &Trace, envelope: &Envelope) -> Habit {
        let through = |gate: &Gate| trace.through(gate, track.length);
        let wish = |open: &Corridor| open.gates.iter().map(|gate| through(gate).0).collect();
        let corridor =
            Corridor::near(track, &trace.routes, envelope, envelope.least_margin(), wish);
        let (offsets, speeds) = (corridor.gates.iter())
            .map(|gate| (through(gate), gate.span))
            .map(|((offset, speed), [right, left])| (offset.clamp(right, left), speed))
            .unzip();
        Habit { corridor, envelope: envelope.with_grip(GRIP), offsets, speeds }
    }

    /// A waypoint at each gate.
    pub fn trace(&self) -> Trace {
        let gates = self.corridor.gates.iter().zip(&self.offsets).zip(&self.speeds);
        let waypoints = gates.map(|((gate, &offset), &speed)| Waypoint {
            distance: gate.distance,
            position: gate.point(offset),
            speed,
        });
        Trace { routes: self.corridor.routes.clone(), waypoints: waypoints.collect() }
    }

    /// Where the car may go.
    pub fn corridor(&self) -> &Corridor {
        &self.corridor
    }

    /// The way that drives it at `haste` times its speeds, or as near that as the car can.
    pub fn way(&self, haste: f64) -> Way {
        let caps: Vec<f64> = self.speeds.iter().map(|speed| (speed * haste).max(2.0)).collect();
        let line = Line::capped(&self.corridor, &self.offsets, &self.envelope, &caps);
        Way::learnt(self.corridor.clone(), self.envelope.clone(), line)
    }

    /// Takes over the speeds of a lap that was driven on it.
    pub fn adopt_speeds(&mut self, lap: &Trace) {
        let Corridor { gates, lap: length, .. } = &self.corridor;
        self.speeds = gates.iter().map(|gate| lap.through(gate, *length).1).collect();
    }

    /// Moves the line a `share` of the way to the smoothest between two gates, which are counted
    /// on past the end of the lap and must be less than a lap apart.
    pub fn ease(&mut self, gates: Range<usize>, taste: Taste, share: f64) {
        const HELD: usize = 2;
        let count = self.offsets.len();
        let held = |index: usize| index < gates.start + HELD || index + HELD >= gates.end;
        let stretch = gates.clone().map(|index| {
            let mut gate = self.corridor.gates[index % count];
            let offset = self.offsets[index % count];
            let inset = [gate.span[0] + INSET, gate.span[1] - INSET];
            gate.narrow([inset[0].min(offset), inset[1].max(offset)]);
            (if held(index) { gate.pinned(offset) } else { gate }, offset)
        });
        let (stretch, known): (Vec<_>, Vec<_>) = stretch.unzip();
        let smooth = taste.smoothest_stretch(&stretch, &known);
        for (index, smooth) in gates.clone().zip(smooth).filter(|&(index, _)| !held(index)) {
            let offset = &mut self.offsets[index % count];
            *offset += (smooth - *offset) * share;
        }
    }
}
