//! The list of all cars in a race, for drivers that declare `WATCHES_FIELD`.

use super::packing::{Plain, pack_into};
use race_api::abi::{self, List};
use race_sim::Race;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// The packed rivals of each race in which a backend has such a driver. There are several if races
/// run side by side.
#[derive(Default)]
pub(super) struct RivalLists(Vec<RivalList>);

pub(super) struct RivalList {
    cars: Range<usize>,
    packed: Vec<u64>,
    /// In place of those, for instances in this process.
    pub shared: SharedRivals,
}

impl RivalLists {
    /// Returns the index of the list for a car, which starts as `packed`. Cars must come in order.
    pub fn add(&mut self, race: &Race, car: usize, packed: &[u64]) -> usize {
        let cars = race.field_of(car);
        if self.0.last().is_none_or(|list| list.cars != cars) {
            let shared = SharedRivals::of(packed, 0);
            self.0.push(RivalList { cars, packed: Vec::new(), shared });
        }
        self.0.len() - 1
    }

    /// The packed rivals of a list; none for a driver that does not watch the field.
    #[inline]
    pub fn packed(&self, list: Option<usize>) -> &[u64] {
        list.map_or(&[], |list| &self.0[list].packed)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[inline]
    pub fn get(&self, index: usize) -> &RivalList {
        &self.0[index]
    }

    /// Brings the packed rivals of every list up to this tick.
    #[inline]
    pub fn update(&mut self, race: &Race) {
        for RivalList { cars, packed, .. } in &mut self.0 {
            packed.resize(cars.len() * abi::Rival::WORDS, 0);
            for (car, words) in cars.clone().zip(packed.chunks_exact_mut(abi::Rival::WORDS)) {
                pack_into(words, &race.rival(car));
            }
        }
    }

    /// The same for the rivals that instances in this process see.
    #[inline]
    pub fn update_shared(&self, race: &Race) {
        for RivalList { cars, shared, .. } in &self.0 {
            let places = shared.words.as_chunks::<{ abi::Rival::WORDS }>().0;
            for (car, place) in cars.clone().zip(places) {
                let mut words = [0; abi::Rival::WORDS];
                pack_into(&mut words, &race.rival(car));
                (0..abi::Rival::WORDS).for_each(|word| place[word].store(words[word], Relaxed));
            }
        }
    }
}

/// The setup's `field`, which the host rewrites between calls while instances point at it.
#[derive(Clone, Default)]
pub(crate) struct SharedRivals {
    words: Arc<[AtomicU64]>,
    growth: usize,
}

impl SharedRivals {
    pub fn of(packed: &[u64], growth: usize) -> SharedRivals {
        SharedRivals { words: packed.iter().copied().map(AtomicU64::new).collect(), growth }
    }

    /// Replaces the rivals with these packed ones.
    #[inline]
    pub fn update(&self, packed: &[u64]) {
        self.words.iter().zip(packed).for_each(|(word, new)| word.store(*new, Relaxed));
    }

    pub(super) fn list(&self) -> List {
        let stride = abi::Rival::WORDS + self.growth;
        let count = (self.words.len() / stride) as u32;
        List { items: self.words.as_ptr().cast(), count, stride: 8 * stride as u32 }
    }
}
