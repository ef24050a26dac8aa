//! The first stage of a tick: where each car is, and what its driver sees.

use super::Race;
use super::car::{CarMut, Presence};
use crate::block::Block;
use crate::lanes::{LANES, Lane, Width, for_each_width, lanes_of};
use race_api::Cockpit;
use race_api::math::Mask;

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
        let CarMut { state, block, lane, cockpit, model_state, spec, .. } = self.car_mut(car);
        model_state.show_instruments(car, block, lane, &mut cockpit.situation);
        let has_sensors = state.range_finders || spec.rules.visibility.is_some();
        if has_sensors && state.presence == Presence::OnTrack {
            self.sense(car);
        }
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
