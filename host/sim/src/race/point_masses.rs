//! The point mass's part in a tick.

use super::Race;
use crate::Stage;
use crate::block::Block;
use crate::lanes::{LANES, Lane, Width, for_each_width, lanes_of};
use crate::point_mass::{Ground, accept, advance};
use race_api::Controls;
use race_api::math::Mask;
use race_api::units::FOOT;

/// After the flag, a car that is faster than this, m/s, is slowed down.
const SPEED_AFTER_FLAG: f64 = 80.0 * FOOT;
/// Its tread then runs at this share of its speed.
const TREAD_SHARE_AFTER_FLAG: f64 = 0.95;

impl Race {
    #[inline(always)]
    pub(super) fn control_point_masses<W: Width>(&mut self, whole: Option<W>) {
        for index in self.block_indices::<W>() {
            let block = &mut self.blocks[index];
            let (replies, mut slow) = (&self.controls[index], block.needs_slow_path);
            for_each_width!(whole, block.active, |w| slow |= control_fast_path(w, block, replies));
            for lane in lanes_of(slow) {
                self.control_slow_path(index * LANES + lane);
            }
        }
    }

    #[inline(always)]
    pub(super) fn advance_point_masses<W: Width>(&mut self, whole: Option<W>) {
        let rules = &self.spec.rules;
        let ground = Ground {
            physics: rules.physics,
            surface: rules.surface,
            noise: rules.noise,
            damaging: rules.stage != Stage::Practice,
        };
        for index in self.block_indices::<W>() {
            let block = &mut self.blocks[index];
            let mut draw = |lane: usize| {
                self.sub_races[self.cars[index * LANES + lane].sub_race].noise.slip_scale()
            };
            for_each_width!(whole, block.active, |w| advance(w, block, ground, &mut draw));
        }
    }
}

/// Copies the drivers' replies into a block. Returns a bit for each car that needs the slow path too.
#[inline(always)]
fn control_fast_path<W: Width>(w: W, block: &mut Block, replies: &[Controls; LANES]) -> u32 {
    let mut requests = 0;
    for lane in w.lanes() {
        let reply = &replies[lane];
        (block.alpha[lane], block.vc[lane]) = (reply.alpha, reply.vc);
        block.side_vision[lane] |= reply.side_vision;
        requests |= reply.request_pit | reply.gesture | reply.range_finders;
    }
    let in_trouble = accept(w, block).bits();
    // If any of these cars made a request, all of them take the slow path. That is cheaper than
    // finding out which one it was, and the slow path changes nothing for the others.
    let all_lanes = (1 << w.lanes().len()) - 1;
    (if requests == 0 { in_trouble } else { all_lanes }) << w.lanes().start
}

/// Gives a parked car zero controls, so that its nose straightens while it waits.
pub(super) fn hold_parked(block: &mut Block, lane: usize) {
    (block.alpha[lane], block.vc[lane]) = (0.0, 0.0);
    accept(Lane(lane), block);
}

pub(super) fn slow_after_flag(block: &mut Block, lane: usize) {
    if block.speed[lane] > SPEED_AFTER_FLAG {
        block.vc[lane] = TREAD_SHARE_AFTER_FLAG * block.speed[lane];
    }
}
