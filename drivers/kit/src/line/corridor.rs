//! The road as a row of gates that a line must pass through.

use super::envelope::Envelope;
use super::gate::Gate;
use super::survey::Surveyor;
use race_api::math::hypot;
use race_api::{Obstacle, Segment, Track};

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
    pub(crate) fn near(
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
    pub(crate) fn lane(&self, shares: [f64; 2]) -> Corridor {
        let mut lane = self.clone();
        for gate in &mut lane.gates {
            let [right, left] = gate.span;
            gate.narrow(shares.map(|share| right + (left - right) * share));
        }
        lane
    }

    /// The corridor that leaves `room` metres free on its right (0) or its left (1), or as much as
    /// it can spare.
    pub(crate) fn leaving(&self, side: usize, room: f64) -> Corridor {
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
