//! Who races where and when. Any fixture can be worked out from its number alone.

use super::settings::GridOrder;
use super::{Competitor, Season, Settings};
use crate::{Error, RaceConditions};
use race_api::math::Random;
use race_plugins::{Budgets, Entry};
use race_sim::track::Layout;
use race_sim::{Model, Rulebook, Track};
use serde::Serialize;
use sha2::{Digest, Sha256};

/// A race of the calendar.
#[derive(Clone, Debug)]
pub(super) struct Fixture {
    pub track: usize,
    /// Which of the rounds on this track it belongs to, and which heat of that it is, from 0.
    pub repeat: usize,
    pub heat: usize,
    pub seed: u64,
    /// The competitor in each grid slot, before any qualifying. Broken ones are left out.
    pub grid: Vec<usize>,
    pub recorded: bool,
    /// A digest of all that decides the result.
    pub key: String,
}

/// Digests of the parts of a season, in hexadecimal.
#[derive(Debug)]
pub(super) struct Digests {
    rules: String,
    /// All that decides the draw and the times of a whole round, if a race depends on other heats.
    field: Option<String>,
    tracks: Vec<String>,
    competitors: Vec<String>,
}

/// Stored seasons are found by these digests, so a field that is added to what goes into one must be
/// left out of its JSON while it has its default value.
fn digest(value: &impl Serialize) -> String {
    let json = serde_json::to_vec(value).expect("plain data can be written as JSON");
    hexadecimal(Sha256::new_with_prefix(json))
}

/// The first 128 bits of a digest.
pub(super) fn hexadecimal(digest: Sha256) -> String {
    digest.finalize()[..16].iter().map(|byte| format!("{byte:02x}")).collect()
}

impl Digests {
    pub fn new(
        settings: &Settings,
        conditions: &RaceConditions,
        competitors: &[Competitor],
        budgets: Budgets,
    ) -> Result<Digests, Error> {
        // A driver that runs out of time or memory may not under other budgets, or when trusted.
        let driver = |entry: &Entry| {
            entry.content_hash().map(|hash| (hash, entry.is_confined().then_some(budgets)))
        };
        let competitor = |it: &Competitor| {
            Ok(digest(&(&it.name, it.driver.as_ref().ok().map(driver).transpose()?)))
        };
        let competitors = competitors.iter().map(competitor).collect::<Result<Vec<_>, Error>>()?;
        let spans_heats = settings.cutoff_spans_heats(competitors.len());
        Ok(Digests {
            rules: rules_digest(settings, conditions),
            field: spans_heats.then(|| digest(&(&competitors, settings.cars, settings.seed))),
            tracks: conditions.tracks.iter().map(|track| track_digest(track, conditions)).collect(),
            competitors,
        })
    }

    pub fn update_rules(&mut self, settings: &Settings, conditions: &RaceConditions) {
        self.rules = rules_digest(settings, conditions);
    }
}

/// What lies beside a TORCS track's road, and its grid, count only in the races that use them.
fn track_digest(track: &Track, conditions: &RaceConditions) -> String {
    let uses_all = match conditions.car.car.model() {
        Model::PointMass | Model::Engine => conditions.rules.rulebook == Rulebook::Torcs,
        Model::FourWheel => true,
    };
    if uses_all { digest(track) } else { digest(&Layout { torcs: None, ..track.layout().clone() }) }
}

fn rules_digest(settings: &Settings, conditions: &RaceConditions) -> String {
    let sessions = (settings.practice, settings.qualifying(), settings.grid());
    let RaceConditions { rules, car, .. } = conditions;
    digest(&(rules.physics.number(), rules, &car.name, &car.car, sessions))
}

fn shuffle(order: &mut [usize], seed: u64) {
    let mut random = Random::new(seed);
    for last in (1..order.len()).rev() {
        order.swap(last, (random.bits() % (last as u64 + 1)) as usize);
    }
}

impl Season {
    /// The number of races.
    pub fn race_count(&self) -> usize {
        self.conditions.tracks.len() * self.settings.repeats * self.heats()
    }

    /// The races in a round, in which every competitor races once.
    pub(super) fn heats(&self) -> usize {
        self.settings.heats(self.competitors.len())
    }

    pub(super) fn cutoff_spans_heats(&self) -> bool {
        self.settings.cutoff_spans_heats(self.competitors.len())
    }

    /// Which of `shards` runs a race, from 0. Heats that depend on each other stay together.
    pub fn shard_of(&self, race: usize, shards: usize) -> usize {
        (if self.cutoff_spans_heats() { race / self.heats() } else { race }) % shards
    }

    /// Whether each car is alone on the track, so that a round is ranked by time.
    pub(super) fn is_time_trial(&self) -> bool {
        self.settings.cars == Some(1)
    }

    fn is_recorded(&self, race: usize) -> bool {
        race / self.heats() % self.settings.repeats < self.settings.replays
    }

    pub(super) fn fixture(&self, race: usize) -> Fixture {
        let (round, heat) = (race / self.heats(), race % self.heats());
        let (track, repeat) = (round / self.settings.repeats, round % self.settings.repeats);
        // The heats of a round share their seed, so that a time trial is fair.
        let seed = self.conditions.seed_for(track, &[repeat as u64]);
        let mut grid = self.draw(track, repeat, heat);
        grid.retain(|&competitor| self.competitors[competitor].driver.is_ok());
        let drivers: Vec<_> =
            grid.iter().map(|&competitor| &self.digests.competitors[competitor]).collect();
        let key = digest(&(&self.digests.rules, &self.digests.tracks[track], seed, drivers));
        let key = self.digests.field.as_ref().map(|field| digest(&(&key, field))).unwrap_or(key);
        Fixture { track, repeat, heat, seed, grid, recorded: self.is_recorded(race), key }
    }

    /// The competitors of a heat in grid order. A broken one keeps its place in the draw, so that
    /// mending it changes no other heat.
    fn draw(&self, track: usize, repeat: usize, heat: usize) -> Vec<usize> {
        let (count, rule) = (self.competitors.len(), self.settings.grid());
        let mut order: Vec<usize> =
            (0..self.settings.cars.unwrap_or(0).max(count)).map(|car| car % count).collect();
        if rule == GridOrder::Shuffle || self.heats() > 1 {
            shuffle(&mut order, self.conditions.seed_for(track, &[(repeat / 2) as u64, 0]));
        }
        let mut grid: Vec<usize> = order.into_iter().skip(heat).step_by(self.heats()).collect();
        if rule != GridOrder::Shuffle && self.heats() > 1 {
            grid.sort_unstable();
        }
        let turns = repeat % grid.len();
        match rule {
            GridOrder::Shuffle if repeat % 2 == 1 => grid.reverse(),
            GridOrder::Rotate => grid.rotate_left(turns),
            _ => {}
        }
        grid
    }
}
