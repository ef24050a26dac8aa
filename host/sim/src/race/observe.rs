//! The first stage of a tick: where each car is, and what its driver sees.

use super::Race;
use crate::block::{ALL_ACTIVE, Block, pair};
use crate::lanes::{LANES, Lane, Width};
use crate::traffic::{Mark, Observer};
use race_api::math::Mask;
use race_api::units::FOOT;
use race_api::{Nearby, Situation};

impl Race {
    #[inline(always)]
    pub(super) fn observe<W: Width>(&mut self, whole: Option<W>) {
        if !self.crossings.is_empty() {
            self.follow_up_crossings();
        }
        let lap_length = self.spec.track.length;
        for index in 0..self.blocks.len() {
            let block = &mut self.blocks[index];
            let mut unusual = 0;
            match whole {
                Some(whole) if block.active == ALL_ACTIVE => {
                    unusual = block.locate(whole, lap_length).bits()
                }
                _ => {
                    for lane in lanes_of(block.active) {
                        unusual |= block.locate(Lane(lane), lap_length).bits() << lane;
                    }
                }
            }
            for lane in lanes_of(unusual) {
                self.relocate(index * LANES + lane);
            }
        }
        if !self.crossings.is_empty() {
            self.time_crossings();
        }
        self.show_motion();
        if self.has_extras {
            (0..self.cars.len()).for_each(|car| self.show_extras(car));
        }
        if self.ring.is_some() {
            self.survey_traffic();
        }
    }

    /// Observes a car that has been put down between ticks.
    pub(super) fn observe_one(&mut self, car: usize) {
        self.blocks[car / LANES].locate(Lane(car % LANES), self.spec.track.length);
        self.relocate(car);
        let (block, lane) = (&self.blocks[car / LANES], car % LANES);
        show(block, lane, &mut self.cockpits[car].situation);
        self.show_extras(car);
    }

    #[inline(never)]
    fn show_extras(&mut self, car: usize) {
        self.show_instruments(car);
        if self.is_driven(car) {
            self.sense(car);
        }
    }

    #[inline(always)]
    fn show_motion(&mut self) {
        let groups = self.cars.chunks(LANES).zip(self.cockpits.chunks_mut(LANES));
        for (block, (cars, cockpits)) in self.blocks.iter().zip(groups) {
            for (lane, (car, cockpit)) in (0..LANES).zip(cars.iter().zip(cockpits)) {
                let heat = &self.heats[car.heat];
                (cockpit.situation.tick, cockpit.situation.time) = (heat.tick, heat.time);
                show(block, lane, &mut cockpit.situation);
            }
        }
    }

    /// Sorts the ring, and reads each car's slipstream and neighbours from it.
    #[inline(always)]
    pub(super) fn survey_traffic(&mut self) {
        let Some(ring) = &mut self.ring else { return };
        if std::mem::take(&mut self.ring_is_stale) {
            let on_track =
                (0..).zip(&self.cars).filter(|(_, car)| car.presence == super::Presence::OnTrack);
            ring.marks.clear();
            ring.marks.extend(on_track.map(|(car, _)| Mark {
                seen: Nearby { car, ..Nearby::default() },
                ..Mark::default()
            }));
        }
        for mark in &mut ring.marks {
            let index = mark.seen.car as usize;
            let (car, block, lane) =
                (&self.cars[index], &self.blocks[index / LANES], index % LANES);
            let (in_lane, rejoining) = car.pit_marks();
            (mark.position, mark.velocity) = (block.position(lane), block.velocity(lane));
            (mark.offset, mark.route, mark.hidden) =
                (block.offset[lane], car.place.route, in_lane && !rejoining);
            let seen = &mut mark.seen;
            (seen.speed, seen.lateral_speed) = (block.speed[lane], block.lateral_speed[lane]);
            (seen.to_left, seen.to_right) = (block.to_left[lane], block.to_right[lane]);
            (seen.alpha, seen.distance) = (block.alpha[lane], block.distance[lane]);
            (seen.laps_done, seen.rejoining) = (car.timing.laps, rejoining.into());
            seen.braking = (block.forward_acceleration[lane] < -5.0 * FOOT).into();
        }
        ring.sort();
        for (place, mark) in ring.marks.iter().enumerate() {
            let index = mark.seen.car as usize;
            let (car, block, lane) =
                (&self.cars[index], &mut self.blocks[index / LANES], index % LANES);
            block.draft[lane] = ring.draft(place);
            if car.watches_traffic {
                let (travel, nose) = (pair(&block.travel, lane), pair(&block.nose, lane));
                ring.look(
                    place,
                    &Observer { travel, nose, side_vision: car.side_vision },
                    &mut self.cockpits[index],
                );
            }
        }
    }
}

/// The lanes whose bits are set.
#[inline(always)]
pub(super) fn lanes_of(mut bits: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (bits != 0).then_some(bits.trailing_zeros() as usize % LANES);
        bits &= bits.wrapping_sub(1);
        lane
    })
}

/// Writes the fields that change every tick. The others are written when they change.
#[inline(always)]
fn show(block: &Block, lane: usize, situation: &mut Situation) {
    macro_rules! copy {
        ($($field:ident),*) => { $(situation.$field = block.$field[lane];)* };
    }
    copy!(
        x,
        y,
        vx,
        vy,
        heading,
        speed,
        lateral_speed,
        forward_speed,
        offset,
        to_left,
        to_right,
        to_end
    );
    copy!(
        distance,
        alpha,
        vc,
        forward_acceleration,
        lateral_acceleration,
        power_request,
        power,
        fuel,
        damage
    );
}
