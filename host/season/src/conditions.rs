//! Where and under what rules races are run.

use crate::Error;
use race_api::math::Random;
use race_formats::car;
use race_plugins::Entry;
use race_run::{Field, Grid};
use race_sim::{Rules, Track};
use std::sync::Arc;

/// The tracks, the car and the rules of many races.
#[derive(Clone, Debug)]
pub struct RaceConditions {
    /// The tracks.
    pub tracks: Vec<Arc<Track>>,
    /// The car that everybody drives, each with its own setup.
    pub car: car::Loaded,
    /// The rules.
    pub rules: Rules,
    /// The source of every race's seed.
    pub seed: u64,
}

impl RaceConditions {
    /// The seed of a race on a track. It does not depend on which other tracks there are.
    pub(crate) fn seed_for(&self, track: usize, numbers: &[u64]) -> u64 {
        let words = self.tracks[track].name.bytes().map(u64::from).chain(numbers.iter().copied());
        // 53 bits, so that a reader of JSON that uses doubles loses none.
        words.fold(Random::new(self.seed).bits(), |seed, word| Random::new(seed ^ word).bits())
            >> 11
    }

    /// A race of these entries, in grid order.
    pub(crate) fn grid<'a>(
        &self,
        track: usize,
        entries: impl IntoIterator<Item = &'a Entry>,
        seed: u64,
    ) -> Result<Grid, Error> {
        let field = Field::of(self.car.clone(), self.rules, entries.into_iter().cloned());
        field.grid(&self.tracks[track], seed)
    }
}
