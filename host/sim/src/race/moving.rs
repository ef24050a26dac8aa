//! The third stage of a tick: each car moves by its own model.

use super::Race;
use super::observe::lanes_of;
use crate::Stage;
use crate::block::ALL_ACTIVE;
use crate::lanes::{LANES, Lane, Width};
use crate::point_mass::{Ground, advance};

impl Race {
    #[inline(always)]
    pub(super) fn move_cars<W: Width>(&mut self, whole: Option<W>) {
        if !self.spec.track.walls().is_empty() {
            for (index, car) in self.cars.iter_mut().enumerate() {
                car.moved_from = self.blocks[index / LANES].position(index % LANES);
            }
        }
        if self.has_engines {
            return self.move_engine_cars();
        }
        let rules = &self.spec.rules;
        let ground = Ground {
            surface: rules.surface,
            noise: rules.noise,
            damaging: rules.stage != Stage::Practice,
        };
        for (index, block) in self.blocks.iter_mut().enumerate() {
            let mut draw =
                |lane: usize| self.heats[self.cars[index * LANES + lane].heat].noise.slip_scale();
            match whole {
                Some(whole) if block.active == ALL_ACTIVE => advance(whole, block, ground, draw),
                _ => {
                    for lane in lanes_of(block.active) {
                        advance(Lane(lane), block, ground, &mut draw);
                    }
                }
            }
        }
    }
}
