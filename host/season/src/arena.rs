//! Where and under what rules races are run.

use crate::Error;
use crate::runner::Start;
use race_api::math::Random;
use race_formats::car;
use race_plugins::Entry;
use race_sim::{RaceSpec, Rules, Track};
use std::sync::Arc;

/// The tracks, the car and the rules of many races.
#[derive(Clone, Debug)]
pub struct Arena {
    /// The tracks.
    pub tracks: Vec<Arc<Track>>,
    /// The car that everybody drives, each with its own setup.
    pub car: car::Loaded,
    /// The rules.
    pub rules: Rules,
    /// The source of every race's seed.
    pub seed: u64,
}

impl Arena {
    /// The seed of a race on a track. It does not depend on which other tracks there are.
    pub(crate) fn seed_for(&self, track: usize, numbers: &[u64]) -> u64 {
        let words = self.tracks[track].name.bytes().map(u64::from).chain(numbers.iter().copied());
        // Short enough for any reader of JSON to keep it whole.
        words.fold(Random::new(self.seed).bits(), |seed, word| Random::new(seed ^ word).bits())
            >> 11
    }

    /// A race of these entries, in grid order.
    pub(crate) fn start<'a>(
        &self,
        track: usize,
        entries: impl IntoIterator<Item = &'a Entry>,
        seed: u64,
    ) -> Result<Start, Error> {
        let track = Arc::clone(&self.tracks[track]);
        let (mut entrants, mut fitted) = (Vec::new(), Vec::new());
        for entry in entries {
            let (entrant, entry) = crate::entrants::fitted(entry, &self.car, &track.name, None)?;
            entrants.push(entrant);
            fitted.push(entry);
        }
        Ok(Start {
            spec: RaceSpec { track, entrants, rules: self.rules, seed },
            entries: fitted,
            replay: None,
        })
    }
}
