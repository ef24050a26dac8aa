//! The third stage of a tick: each car moves by its own model.

use super::Race;
use crate::lanes::{LANES, Width};

impl Race {
    #[inline(always)]
    pub(super) fn move_cars<W: Width>(&mut self, whole: Option<W>) {
        if !self.spec.track.walls().is_empty() {
            for (index, car) in self.cars.iter_mut().enumerate() {
                car.moved_from = self.blocks[index / LANES].position(index % LANES);
            }
        }
        // Written so that the models' kernels are inlined only once.
        let has_torcs_rules = self.has_torcs_rules();
        if has_torcs_rules {
            self.overrule_controls();
        }
        self.advance_cars(whole);
        if has_torcs_rules {
            self.end_overruling();
        }
    }
}
