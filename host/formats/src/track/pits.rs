//! Where a pit lane can run, and the best place for one on a track whose file gives none.

use super::ground::{Ground, Patch};
use race_api::{Pits, Track};
use race_sim::track::RARS_LANE_OFFSET;

/// The speed in the lane, m/s: 60 ft/s, as on most of RARS's tracks.
pub(super) const SPEED: f64 = 18.288;
pub(super) const EITHER_SIDE: [f64; 2] = [-1.0, 1.0];
/// The road that a car needs after the exit to rejoin, and then to get ready for a bend, m.
const REJOIN: f64 = 100.0;
/// Half the width of the lane, m.
const HALF_WIDTH: f64 = 2.0;
/// The spacing of the places that are tried for the entry, m.
const STEP: f64 = 5.0;
/// How far from the finish line they go, m.
const SEARCH: f64 = 3000.0;

/// What is in the way of a pit lane.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Obstruction {
    /// The road itself, at the segment of this index.
    Road(usize),
    /// A bend, of this index, whose centre is nearer than the lane.
    Bend(usize),
}

/// What is in the way of a lane on the side and at the offset of `pits`, at a lap distance.
pub(super) fn obstruction(ground: &Ground, pits: &Pits, distance: f64) -> Option<Obstruction> {
    let (index, along, offset) = lane_at(ground.track, pits, distance);
    let segment = &ground.track.segments[index];
    if offset * segment.curvature >= 1.0 {
        return Some(Obstruction::Bend(index));
    }
    let beside = Patch::at(ground.track, index, along);
    let lane = Patch { pose: segment.pose_at(along, offset), radius: HALF_WIDTH, ..beside };
    let route = |patch: &Patch| ground.track.segments[patch.segment].route;
    let mut under = ground.under(lane);
    let road = under.find(|road| route(road) != 0 || !ground.belong_together(road, &lane));
    road.map(|road| Obstruction::Road(road.segment))
}

/// The pits of a track that says nothing about them.
pub(super) fn default_for(track: &race_sim::Track) -> Pits {
    automatic(track, &EITHER_SIDE, RARS_LANE_OFFSET)
}

/// Pits on the straightest free ground near the finish line, on one of `sides` (1 left, -1 right).
pub(super) fn automatic(track: &Track, sides: &[f64], lane_offset: f64) -> Pits {
    let ground = Ground::new(track);
    let length = (track.length / 6.0).clamp(120.0, 360.0).min(track.length / 2.0);
    let from_entry = |entry: f64, side| {
        let [lane_start, lane_end, exit] = [0.5, 0.9, 1.0].map(|it| (entry + it * length).round());
        Pits { entry, lane_start, lane_end, exit, speed: SPEED, side, lane_offset }
    };
    let reach = (SEARCH.min(track.length / 2.0) / STEP) as usize;
    let span = ((length + REJOIN) / STEP) as usize;
    let place = |step: usize| (step as f64 - reach as f64) * STEP;
    let mut best = (f64::INFINITY, from_entry(0.0, sides[0]));
    for &side in sides {
        let cost_at = |step| cost(&ground, &from_entry(0.0, side), place(step));
        let costs: Vec<f64> = (0..2 * reach + span).map(cost_at).collect();
        for (step, stretch) in costs.windows(span).enumerate() {
            let pits = from_entry(place(step), side);
            // A kilometre between the boxes and the line costs as much as half a radian of bends.
            let remoteness = (pits.lane_start + pits.lane_end).abs() / 4000.0;
            let total = stretch.iter().sum::<f64>() + remoteness;
            if total < best.0 {
                best = (total, pits);
            }
        }
    }
    best.1
}

/// How bad one step of lane is, in radians of bend.
fn cost(ground: &Ground, pits: &Pits, distance: f64) -> f64 {
    if obstruction(ground, pits, distance).is_some() {
        return 100.0;
    }
    // The lane is tighter than the road on the inside of a bend, and gentler on the outside.
    let (index, _, offset) = lane_at(ground.track, pits, distance);
    let curvature = ground.track.segments[index].curvature;
    STEP * curvature.abs() / (1.0 - offset * curvature)
}

/// The index of the segment at a lap distance, how far along it that is, and how far to the left
/// of its centre line the lane runs, m.
fn lane_at(track: &Track, pits: &Pits, distance: f64) -> (usize, f64, f64) {
    let (index, along) = track.find(distance);
    let segment = &track.segments[index];
    let side = if pits.side > 0.0 { segment.left } else { segment.right };
    (index, along, pits.side * (segment.value_at(side.width, along) + pits.lane_offset))
}
