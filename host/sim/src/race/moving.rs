//! The third stage of a tick: each car moves by its own model.

use super::Race;

use crate::Stage;

use crate::lanes::{LANES, Width, for_each_width};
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
            for_each_width!(whole, block.active, |w| advance(w, block, ground, &mut draw));
        }
    }
}
