//! Sets out gates along the road.

use super::envelope::{Envelope, Ground};
use super::gate::Gate;
use race_api::math::{hypot, sin, sin_cos};
use race_api::{Segment, Side};

/// The closest usual spacing of gates, m.
const MIN_SPACING: f64 = 3.0;
/// The widest usual spacing, m.
const MAX_SPACING: f64 = 14.0;
/// The number of gates that a long lap's spacing aims at.
const GATES: f64 = 3500.0;
/// The most that the road turns from gate to gate at the closest spacing, rad.
const FINE_TURN: f64 = 0.08;
/// The same at the widest spacing.
const COARSE_TURN: f64 = 0.16;
/// The share of a helpful banking that is counted on. A car sways as it runs on and off one.
const TRUSTED_BANKING: f64 = 0.5;
/// The angle that the body may make with the road when it passes something solid, rad.
const YAW: f64 = 0.3;

pub(super) struct Surveyor {
    /// The furthest that gates are apart, m.
    pub spacing: f64,
    /// The most that the road turns from one to the next, rad.
    pub turn: f64,
    margin: f64,
    /// From the car's centre to anything solid beside it, m.
    pub clearance: f64,
    envelope: Envelope,
}

impl Surveyor {
    /// For a lap of that length, m, and a car whose centre keeps `margin` metres inside the edges.
    pub fn new(length: f64, envelope: &Envelope, margin: f64) -> Surveyor {
        // An engine car changes its turn too slowly to gain from close gates.
        let closest = if envelope.is_point_mass() { MIN_SPACING } else { 1.6 * MIN_SPACING };
        let spacing = (length / GATES).clamp(closest, MAX_SPACING).min(length / 40.0);
        let coarseness = ((spacing - closest) / (MAX_SPACING - closest)).max(0.0);
        let [body_length, body_width] = envelope.size();
        Surveyor {
            spacing: spacing.max(length / (10.0 * GATES)),
            turn: FINE_TURN + (COARSE_TURN - FINE_TURN) * coarseness,
            // A car keeps less well to a coarse line.
            margin: margin + 0.4 * coarseness,
            clearance: (body_width + body_length * YAW) / 2.0 + 0.3 + margin,
            envelope: envelope.clone(),
        }
    }

    /// Gates at the end of each segment and evenly within it, without those that would be too close
    /// together.
    pub fn gates(&self, segments: &[&Segment]) -> Vec<Gate> {
        let mut gates: Vec<Gate> = Vec::new();
        // Steps since the last gate, and the gates left out since then.
        let (mut since, mut skipped) = (0.0, Vec::new());
        for (index, segment) in segments.iter().enumerate() {
            let steps = segment.length / self.step(segment);
            let count = steps.ceil().max(1.0);
            for i in 1..=count as usize {
                let along = segment.length * i as f64 / count;
                let mut gate = self.gate(segment, along);
                gate.ground.crest = self.crest(segments, index, along);
                let next = segments.get(index + 1);
                if let Some(next) = next.filter(|_| i == count as usize) {
                    restrict(&mut gate, &self.gate(next, 0.0));
                }
                since += steps / count;
                if since < 0.45 && next.is_some() {
                    if let Some(last) = gates.last_mut() {
                        restrict(last, &gate);
                    }
                    skipped.push(gate);
                    continue;
                }
                skipped.drain(..).for_each(|other| restrict(&mut gate, &other));
                gates.push(gate);
                since = 0.0;
            }
        }
        self.join_ends(&mut gates, segments);
        gates
    }

    /// The longest step from gate to gate in a segment, m.
    fn step(&self, segment: &Segment) -> f64 {
        self.spacing.min(self.turn / segment.curvature.abs())
    }

    fn gate(&self, segment: &Segment, along: f64) -> Gate {
        let pose = segment.pose_at(along, 0.0);
        let (sine, cosine) = sin_cos(pose.heading);
        let reach = |side: &Side, inward: f64| {
            let mut reach = segment.value_at(side.width, along) - self.margin;
            if side.has_barrier() {
                reach = reach.min(segment.value_at(side.barrier, along) - self.clearance);
            }
            if inward > 0.0 {
                // Gates meet at the centre of the turn.
                reach = reach.min(0.995 / inward - 0.1);
            }
            reach - self.sag(segment, reach, inward)
        };
        let mut gate = Gate {
            centre: pose.point(),
            left: [-sine, cosine],
            span: [f64::MIN, f64::MAX],
            distance: segment.distance_at(along),
            ground: self.ground(segment, along),
        };
        let curvature = segment.curvature;
        gate.narrow([-reach(&segment.right, -curvature), reach(&segment.left, curvature)]);
        gate
    }

    /// How much nearer to an edge a car may come between two gates than its line does at them, m.
    fn sag(&self, segment: &Segment, reach: f64, inward: f64) -> f64 {
        let step = self.step(segment) * (1.0 - reach * inward);
        // Inside a turn, the edge bulges towards the line. Elsewhere the line bulges, but where it
        // touches an edge it is turning gently.
        let bend = if inward > 0.0 { inward / (1.0 - reach * inward) } else { 0.0 };
        // A car keeps to its line less well round a hairpin.
        step * step * bend.max(1.0 / 120.0) / 8.0 + (0.12 * bend).min(0.1)
    }

    fn ground(&self, segment: &Segment, along: f64) -> Ground {
        if self.envelope.is_point_mass() {
            return Ground { friction: segment.friction, ..Ground::FLAT };
        }
        let banking = sin(segment.value_at(segment.banking, along));
        let helps = banking * segment.curvature < 0.0;
        let rise = segment.height[1] - segment.height[0];
        Ground {
            friction: segment.friction,
            slope: rise / hypot(rise, segment.length),
            banking: if helps { TRUSTED_BANKING * banking } else { banking },
            rolling_resistance: segment.rolling_resistance,
            crest: 0.0,
        }
    }

    /// The sharpest crest near the gate that is `along` a segment.
    fn crest(&self, segments: &[&Segment], index: usize, along: f64) -> f64 {
        let at = |along: f64| self.envelope.crest(|ahead| edges(segments, index, along + ahead));
        [-0.3, 0.0, 0.3]
            .map(|share| at(along + share * self.spacing))
            .into_iter()
            .fold(0.0, f64::max)
    }

    /// Joins the end of the lap to its start, which it may miss. A car counts as being on the first
    /// segment from the last gate on, so that gate must lie within both roads.
    fn join_ends(&self, gates: &mut Vec<Gate>, segments: &[&Segment]) {
        let Some(mut seam) = gates.pop() else { return };
        let ends = seam.span.map(|offset| under(segments, seam.point(offset)));
        let [right, left] = [0, 1].map(|side| {
            let (segment, along, offset) = ends[side];
            seam.span[side] + self.gate(segment, along).span[side] - offset
        });
        seam.narrow([right, left]);
        seam.ground.friction = seam.ground.friction.min(segments[0].friction);

        let short = -segments[0].start().relative(seam.centre)[0];
        let bridge = (short / self.spacing).ceil().clamp(0.0, GATES) as usize;
        let extension =
            (0..bridge).rev().map(|i| self.gate(segments[0], -(i as f64) * self.spacing));
        gates.splice(0..0, extension);
        let clear = |gate: &Gate| {
            let [right, left] = gate.span.map(|offset| seam.relative(gate.point(offset))[0]);
            right.min(left) > 0.0 && right.max(left) > 0.4 * self.spacing
        };
        let overlapped = gates.iter().take(gates.len() / 4).position(clear).unwrap_or(0);
        gates.drain(..overlapped);
        // The seam goes first. Its lap distance is the start's, unless the roads overlap or part.
        let step = seam.relative(gates[0].centre)[0].abs().max(0.01);
        gates.insert(0, Gate { distance: gates[0].distance - step, ..seam });
        let end = gates[0].distance + segments.iter().map(|segment| segment.span).sum::<f64>();
        squeeze_before(gates, end);
    }
}

/// The heights of the road's edges at any distance from the start of one of a lap's segments, m.
fn edges(segments: &[&Segment], mut index: usize, mut along: f64) -> [f64; 2] {
    while along < 0.0 {
        index = (index + segments.len() - 1) % segments.len();
        along += segments[index].length;
    }
    while along > segments[index].length {
        along -= segments[index].length;
        index = (index + 1) % segments.len();
    }
    let segment = segments[index];
    let here = |pair| segment.value_at(pair, along);
    [here(segment.left.width), -here(segment.right.width)]
        .map(|offset| here(segment.height) + offset * here(segment.banking))
}

/// Lowers the last gates' lap distances as far as keeps them rising and below `end`.
fn squeeze_before(gates: &mut [Gate], mut end: f64) {
    for gate in gates.iter_mut().rev() {
        gate.distance = gate.distance.min(end - 1e-3);
        end = gate.distance;
    }
}

/// Makes a gate as narrow and as slippery as another that it replaces.
fn restrict(gate: &mut Gate, other: &Gate) {
    gate.narrow(other.span);
    gate.ground.friction = gate.ground.friction.min(other.ground.friction);
    gate.ground.crest = gate.ground.crest.max(other.ground.crest);
}

/// The first segment that a point near the start is not beyond, and its place along and across it.
fn under<'a>(segments: &[&'a Segment], point: [f64; 2]) -> (&'a Segment, f64, f64) {
    let place = |&segment: &&'a Segment| {
        let [along, offset] = segment.project(point, 0.0);
        (segment, along, offset)
    };
    let mut places = segments.iter().map(place);
    places.find(|(segment, along, _)| *along <= segment.length).unwrap_or(place(&segments[0]))
}
