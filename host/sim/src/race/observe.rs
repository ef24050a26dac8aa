//! The first stage of a tick: where each car is, and what its driver sees.

use super::Race;
use super::car::{CarMut, Presence};
use crate::block::Block;
use crate::lanes::{LANES, Lane, Width, for_each_width, lanes_of};
use crate::nearby::Lookout;
use crate::traffic::RingEntry;
use race_api::math::Mask;
use race_api::units::FOOT;
use race_api::{Cockpit, Nearby};

impl Race {
    #[inline(always)]
    pub(super) fn observe<W: Width>(&mut self, whole: Option<W>) {
        if !self.crossings.is_empty() {
            self.follow_up_crossings();
        }
        let (lap_length, clock) = (self.spec.track.length, (self.steps, self.tick_length));
        for index in self.block_indices::<W>() {
            let (block, cockpits) = (&mut self.blocks[index], &mut self.cockpits[index]);
            let mut slow = 0;
            for_each_width!(whole, block.active, |w| {
                slow |= block.locate(w, lap_length).bits() << w.lanes().start;
                show(w, block, clock, cockpits);
            });
            for lane in lanes_of(slow) {
                self.observe_slow_path(index * LANES + lane);
            }
        }
        if !self.crossings.is_empty() {
            self.time_crossings();
        }
        if self.has_extras {
            (0..self.cars.len()).for_each(|car| self.show_extras(car));
        }
        if self.has_traffic::<W>() {
            self.observe_traffic();
        }
    }

    #[inline(never)]
    fn observe_slow_path(&mut self, car: usize) {
        self.relocate(car);
        let (index, clock) = (car / LANES, (self.steps, self.tick_length));
        show(Lane(car % LANES), &self.blocks[index], clock, &mut self.cockpits[index]);
    }

    /// Observes a car that has been put on the track between ticks.
    pub(super) fn observe_one(&mut self, car: usize) {
        self.observe_slow_path(car);
        self.show_extras(car);
    }

    #[inline(never)]
    fn show_extras(&mut self, car: usize) {
        if self.has_torcs_rules() {
            self.cockpits[car / LANES][car % LANES].situation.time = self.time_of(car);
        }
        let CarMut { state, block, lane, cockpit, model_state, .. } = self.car_mut(car);
        model_state.show_instruments(car, block, lane, &mut cockpit.situation);
        if state.presence == Presence::OnTrack {
            self.sense(car);
        }
    }

    /// Sorts the ring, and reads each car's slipstream and neighbours from it.
    #[inline(always)]
    pub(super) fn observe_traffic(&mut self) {
        let Some(ring) = &mut self.ring else { return };
        if std::mem::take(&mut self.ring_is_stale) {
            let on_track =
                (0..).zip(&self.cars).filter(|(_, car)| car.presence == Presence::OnTrack);
            ring.entries.clear();
            ring.entries.extend(on_track.map(|(car, state)| {
                let [length, width] = state.half_size.map(|half| 2.0 * half);
                let seen = Nearby { car, length, width, ..Nearby::default() };
                RingEntry { seen, ..RingEntry::default() }
            }));
        }
        let (cars, blocks) = (self.cars.as_slice(), self.blocks.as_mut_slice());
        ring.update(
            #[inline(always)]
            |entry| {
                let index = entry.seen.car as usize;
                let (car, block, lane) = (&cars[index], &blocks[index / LANES], index % LANES);
                let (in_lane, rejoining) = car.pit_lane_status();
                (entry.position, entry.velocity) = (block.position(lane), block.velocity(lane));
                (entry.offset, entry.route, entry.hidden) =
                    (block.offset[lane], car.place.route, in_lane && !rejoining);
                let seen = &mut entry.seen;
                (seen.speed, seen.lateral_speed) = (block.speed[lane], block.lateral_speed[lane]);
                (seen.to_left, seen.to_right) = (block.to_left[lane], block.to_right[lane]);
                (seen.alpha, seen.distance) = (block.alpha[lane], block.distance[lane]);
                seen.yaw = block.heading[lane] + block.alpha[lane];
                (seen.laps_done, seen.rejoining) = (car.timing.laps, rejoining.into());
                seen.braking = (block.forward_acceleration[lane] < -5.0 * FOOT).into();
            },
        );
        let Some(first) = ring.entries.first() else { return };
        let (mut lookout, cockpits) =
            (Lookout::new(first, ring.fastest()), self.cockpits.as_flattened_mut());
        for place in ring.places() {
            let index = place.own.seen.car as usize;
            let (block, lane, cockpit) =
                (&mut blocks[index / LANES], index % LANES, &mut cockpits[index]);
            block.draft[lane] = match cars[index].watches_traffic {
                true => lookout.look(place, block, lane, cockpit),
                false => place.draft(ring.fastest()),
            };
            cockpit.situation.slipstream = 1.0 - block.draft[lane];
        }
        self.model_state.observe_traffic(ring, &mut self.blocks, self.cockpits.as_flattened_mut());
    }
}

/// Writes the fields of the situations that change every tick; the others are written when they
/// change. The fields are written in groups of four neighbours, so that each group is one vector store.
#[inline(always)]
fn show<W: Width>(
    w: W,
    block: &Block,
    (steps, tick_length): (u64, f64),
    cockpits: &mut [Cockpit; LANES],
) {
    macro_rules! copy {
        ($([$($field:ident),*])*) => {$(
            for (lane, row) in w.lanes().zip(w.rows([$(&block.$field),*])) {
                let situation = &mut cockpits[lane].situation;
                [$(situation.$field),*] = row;
            }
        )*};
    }
    copy! {
        [x, y, vx, vy]
        [heading, speed, lateral_speed, forward_speed]
        [offset, to_left, to_right, to_end]
        [distance, alpha, vc, forward_acceleration]
        [lateral_acceleration, power_request, power, fuel]
    }
    for lane in w.lanes() {
        let (situation, tick) = (&mut cockpits[lane].situation, steps - block.first_step[lane]);
        (situation.tick, situation.time) = (tick, tick as i64 as f64 * tick_length);
        situation.damage = block.damage[lane];
    }
}
