//! The end of the first stage of a tick: each car's slipstream and nearby cars.

use super::Race;
use super::car::{Car, Presence};
use crate::block::Block;
use crate::lanes::{Job, LANES, Plain, Width, for_each_width, lanes_of, unpack};
use crate::nearby::list_nearby;
use crate::traffic::RingEntry;
use race_api::Nearby;
use race_api::math::{Mask, Real};
use race_api::units::FOOT;

/// A car counts as braking below this acceleration, m/s².
const BRAKING: f64 = -5.0 * FOOT;

impl Race {
    /// Sorts the ring, and reads each car's slipstream and neighbours from it. It is not inlined in the
    /// tick, where its loops would be short of registers.
    #[inline(never)]
    pub(super) fn observe_traffic(&mut self) {
        self.vectors.run(LANES, ObserveTraffic(self));
    }
}

struct ObserveTraffic<'a>(&'a mut Race);

impl Job for ObserveTraffic<'_> {
    #[inline(always)]
    fn run<W: Width>(self, whole: Option<W>) {
        match whole {
            Some(w) if !W::IS_ALONE => self.run_with(whole, w),
            _ => self.run_with(whole, Plain),
        }
    }
}

impl ObserveTraffic<'_> {
    /// `all` must cover all lanes.
    #[inline(always)]
    fn run_with<W: Width>(self, whole: Option<W>, all: impl Width) {
        let Race { ring: Some(ring), ring_is_stale, cars, blocks, cockpits, model_state, .. } =
            self.0
        else {
            return;
        };
        if std::mem::take(ring_is_stale) {
            let on_track = (0..).zip(&*cars).filter(|(_, car)| car.presence == Presence::OnTrack);
            ring.rebuild(on_track.map(|(car, state)| {
                let [length, width] = state.half_size.map(|half| 2.0 * half);
                Nearby { car, length, width, ..Nearby::default() }
            }));
        }
        let entries = ring.entries.as_mut_slice();
        for ((block, cars), indices) in blocks.iter().zip(cars.chunks(LANES)).zip(&ring.indices) {
            for_each_width!(whole, block.active, |w| {
                update_entries(w, block, cars, indices, entries)
            });
        }
        ring.sort();
        let sorted = ring.sorted();
        for ((block, cockpits), indices) in blocks.iter_mut().zip(&mut *cockpits).zip(&ring.indices)
        {
            for lane in lanes_of(block.active) {
                let (place, cockpit) = (sorted.place(indices[lane]), &mut cockpits[lane]);
                block.draft[lane] = match block.ignores_traffic[lane] {
                    false => list_nearby(all, (sorted, place), (block, lane), cockpit),
                    true => place.draft(sorted.fastest),
                };
                cockpit.situation.slipstream = 1.0 - block.draft[lane];
            }
        }
        model_state.observe_traffic(ring, blocks, cockpits.as_flattened_mut());
    }
}

/// Copies some of a block's `cars` into their entries in the ring, which are at these `indices`.
#[inline(always)]
fn update_entries<W: Width>(
    w: W,
    block: &Block,
    cars: &[Car],
    indices: &[usize; LANES],
    entries: &mut [RingEntry],
) {
    let acceleration = w.get(&block.forward_acceleration);
    let yaw = unpack(w, w.get(&block.heading) + w.get(&block.alpha));
    let braking = acceleration.below(acceleration.like(BRAKING)).bits() << w.lanes().start;
    let rows = (w.rows([&block.x, &block.y, &block.vx, &block.vy]).into_iter())
        .zip(w.rows([&block.speed, &block.lateral_speed, &block.to_left, &block.to_right]))
        .zip(w.rows([&block.alpha, &block.distance, &yaw, &block.offset]));
    for (lane, (([x, y, vx, vy], on_road), others)) in w.lanes().zip(rows) {
        let (car, entry) = (&cars[lane], &mut entries[indices[lane]]);
        let ((in_lane, rejoining), seen) = (car.pit_lane_status(), &mut entry.seen);
        (entry.position, entry.velocity) = ([x, y], [vx, vy]);
        [seen.speed, seen.lateral_speed, seen.to_left, seen.to_right] = on_road;
        [seen.alpha, seen.distance, entry.yaw, entry.offset] = others;
        (entry.route, entry.hidden) = (car.place.route, in_lane && !rejoining);
        (seen.laps_done, seen.rejoining) = (car.timing.laps, rejoining.into());
        seen.braking = braking >> lane & 1;
    }
}
