//! Drag and damage off the road.
//!
//! RARS's drag does not vanish at rest, and far from the road it exceeds the tyres' grip. In
//! revision 1 it therefore throws a slow car back and forth until the car is wrecked. Revision 2 is
//! the same up to the tick in which a car would be reversed. It stops the car there, and lets it crawl.

use super::{CRAWL, Ground, TICK};
use crate::Physics;
use crate::block::{Block, STANDSTILL};
use crate::lanes::Width;
use race_api::math::{Mask, Real};
use race_api::units::{FOOT, RARS_GRAVITY as GRAVITY};

/// Below this speed, m/s, a car that the grass has stopped takes no damage, and its drag is in
/// proportion to its speed. Far from the road, that drag equals the grip at 4 to 8 m/s.
const FULL_DRAG_SPEED: f64 = 2.0 * CRAWL;

/// Applies the grass to the cars that are on it. Takes and returns the accelerations along and
/// across the path.
#[inline(always)]
pub(super) fn resist<W: Width>(
    w: W,
    block: &mut Block,
    ground: Ground,
    forward: W::Real,
    lateral: W::Real,
) -> (W::Real, W::Real) {
    let (speed, rough) = (w.get(&block.speed), w.get(&block.rough));
    let zero = speed.like(0.0);
    let off_road = rough.above(zero);
    let crawling =
        w.get(&block.stopped_by_grass).above(zero) & speed.below(speed.like(FULL_DRAG_SPEED));
    let full_drag = (speed * (0.008 / FOOT) + 0.6 + (rough - 1.0) * 1.7) * GRAVITY;
    let drag = Real::select(crawling, full_drag * speed * (1.0 / FULL_DRAG_SPEED), full_drag);
    let (mut forward, mut lateral) = (Real::select(off_road, forward - drag, forward), lateral);

    if ground.physics >= Physics::Revision2 {
        let turns_back = next_speed(w, block, forward).below(zero);
        let in_reverse_gear = w.get(&block.vc).below(zero);
        let at_rest = speed.below(speed.like(STANDSTILL));
        let stops =
            off_road & ((!crawling & (turns_back | at_rest)) | (turns_back & !in_reverse_gear));
        if stops.any() {
            stop(w, block, stops);
            forward = Real::select(stops, zero, forward);
            lateral = Real::select(stops, zero, lateral);
        }
    }
    if ground.damaging {
        let damage = w.get(&block.damage);
        let new_damage = ((forward * forward + lateral * lateral) / (50.0 * FOOT * FOOT)).floor();
        w.set(&mut block.damage, Real::select(off_road & !crawling, damage + new_damage, damage));
    }
    (forward, lateral)
}

/// The velocity that the integrator would give, measured along the present direction of travel.
#[inline(always)]
fn next_speed<W: Width>(w: W, block: &Block, forward: W::Real) -> W::Real {
    let last_forward = w.get(&block.last_acceleration[0]) * w.get(&block.travel[0])
        + w.get(&block.last_acceleration[1]) * w.get(&block.travel[1]);
    w.get(&block.speed) + (forward * 1.5 - last_forward * 0.5) * TICK
}

/// Brings cars to rest, and leaves the integrator nothing to extrapolate from.
#[inline(always)]
fn stop<W: Width>(w: W, block: &mut Block, cars: <W::Real as Real>::Mask) {
    let Block { vx, vy, last_velocity, last_acceleration, stopped_by_grass, .. } = block;
    for column in [vx, vy].into_iter().chain(last_velocity).chain(last_acceleration) {
        let value = w.get(column);
        w.set(column, Real::select(cars, value.like(0.0), value));
    }
    let stopped = w.get(stopped_by_grass);
    w.set(stopped_by_grass, Real::select(cars, stopped.like(1.0), stopped));
}
