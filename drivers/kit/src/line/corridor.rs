//! The road as a row of gates that a line must pass through.

use super::envelope::{Envelope, Ground};
use super::survey::Surveyor;
use race_api::math::hypot;
use race_api::{Obstacle, Segment, Track};

/// The least width of a gate, m.
pub(super) const NARROWEST: f64 = 0.02;

/// A line across the road.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gate {
    /// Where it meets the centre line, m.
    pub centre: [f64; 2],
    /// The unit vector along it, to the left.
    pub left: [f64; 2],
    /// The least and the greatest offset at which a car may pass, m, positive to the left.
    pub span: [f64; 2],
    /// Its lap distance, m, rising from gate to gate; zero or negative for the first.
    pub distance: f64,
    /// The road there.
    pub ground: Ground,
}

impl Gate {
    /// The point at an offset, m.
    pub fn point(&self, offset: f64) -> [f64; 2] {
        [self.centre[0] + self.left[0] * offset, self.centre[1] + self.left[1] * offset]
    }

    /// How far a point is beyond the gate, and its offset along it, m.
    pub fn relative(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        let (dx, dy) = (x - self.centre[0], y - self.centre[1]);
        [dx * self.left[1] - dy * self.left[0], dx * self.left[0] + dy * self.left[1]]
    }

    /// The gate that all but holds a line to one offset.
    pub(super) fn pinned(self, offset: f64) -> Gate {
        Gate { span: [offset - 1e-4, offset + 1e-4], ..self }
    }

    /// Shrinks the span to what it shares with another, but never to nothing.
    pub(super) fn narrow(&mut self, [right, left]: [f64; 2]) {
        let (right, left) = (self.span[0].max(right), self.span[1].min(left));
        let middle = (right + left) / 2.0;
        self.span = [right.min(middle - NARROWEST / 2.0), left.max(middle + NARROWEST / 2.0)];
    }
}

/// One way round a track, clear of its edges, barriers and obstacles.
#[derive(Clone, Debug, PartialEq)]
pub struct Corridor {
    /// The gates, in order.
    pub gates: Vec<Gate>,
    /// The alternative routes that it takes, numbered as in [`Segment::route`].
    pub routes: Vec<u32>,
    /// The length of the track's lap, m.
    pub lap: f64,
    /// The obstacles that it avoids.
    pub obstacles: Vec<Obstacle>,
}

impl Corridor {
    /// The corridor for a car's centre by the given `routes`, `margin` metres inside the road's
    /// edges. Of two routes that replace the same road, the one that forks first is taken.
    pub fn new(track: &Track, routes: &[u32], envelope: &Envelope, margin: f64) -> Corridor {
        Corridor::near(track, routes, envelope, margin, Corridor::smoothest)
    }

    /// The same, but past obstacles it takes the gaps nearest to the offsets that `wish` gives for
    /// the open road.
    pub fn near(
        track: &Track,
        routes: &[u32],
        envelope: &Envelope,
        margin: f64,
        wish: impl Fn(&Corridor) -> Vec<f64>,
    ) -> Corridor {
        let segments = segments_by(track, routes);
        let length: f64 = segments.iter().map(|segment| segment.length).sum();
        let surveyor = Surveyor::new(length, envelope, margin);
        let [body_length, body_width] = envelope.size();
        let mut routes: Vec<u32> = segments.iter().map(|s| s.route).filter(|&r| r != 0).collect();
        routes.dedup();
        let mut corridor = Corridor {
            gates: surveyor.gates(&segments),
            routes,
            lap: track.length,
            obstacles: track.obstacles.clone(),
        };
        let reach = hypot(body_length, body_width) / 2.0 + surveyor.spacing;
        corridor.avoid(&track.obstacles, [reach, surveyor.clearance], wish);
        corridor.refine(&surveyor);
        corridor
    }

    /// The part of the corridor between two shares of its width, counted from the right.
    pub fn lane(&self, shares: [f64; 2]) -> Corridor {
        let mut lane = self.clone();
        for gate in &mut lane.gates {
            let [right, left] = gate.span;
            gate.narrow(shares.map(|share| right + (left - right) * share));
        }
        lane
    }

    /// The corridor that leaves `room` metres free on its right (0) or its left (1), or as much as
    /// it can spare.
    pub fn leaving(&self, side: usize, room: f64) -> Corridor {
        let mut rest = self.clone();
        for gate in &mut rest.gates {
            let given = room.min(0.8 * (gate.span[1] - gate.span[0]));
            gate.span[side] += [given, -given][side];
        }
        rest
    }

    /// The index of the last gate at or before a lap distance.
    pub fn gate_at(&self, distance: f64) -> usize {
        let start = self.gates[0].distance;
        let distance = start + (distance - start).rem_euclid(self.lap);
        self.gates.partition_point(|gate| gate.distance <= distance).max(1) - 1
    }
}

/// The segments of a lap that takes the given routes.
fn segments_by<'a>(track: &'a Track, routes: &[u32]) -> Vec<&'a Segment> {
    let taken = routes.iter().filter_map(|&route| track.routes.get(route.checked_sub(1)? as usize));
    let (mut segments, mut index) = (Vec::new(), 0);
    while index < track.main_count {
        if let Some(route) = taken.clone().find(|route| route.fork as usize == index) {
            segments.extend(track.segments_of(route));
            index = if route.rejoin > route.fork { route.rejoin as usize } else { usize::MAX };
        } else {
            segments.push(&track.segments[index]);
            index += 1;
        }
    }
    segments
}
