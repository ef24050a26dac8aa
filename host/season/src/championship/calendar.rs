//! Who races where and when. Any fixture can be worked out from its number alone.

use super::settings::{GridOrder, Heats};
use super::{Competitor, Settings};
use crate::{Error, RaceConditions};
use race_api::math::Random;
use race_formats::{FileError, car};
use race_plugins::{Budgets, Entry};
use race_sim::track::Layout;
use race_sim::{CarSpec, Model, Physics, Rulebook, Rules, Track};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

/// All of a season or a round but its drivers. That is enough to find its records, add them up and
/// publish them. A closed round stores it as JSON, so a new field needs a default.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Calendar {
    pub settings: Settings,
    #[serde(with = "StoredConditions")]
    pub conditions: RaceConditions,
    /// The entries that have a place in the draw. For a round that depends on the standings, they
    /// are in that order.
    pub members: Vec<Member>,
    /// The name of each file that was meant as an entry but is none, and why. These get a row in the
    /// standings, but no place in the draw.
    pub unusable: Vec<(String, String)>,
    digests: Digests,
    #[serde(skip)]
    pub role: Role,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Member {
    pub name: String,
    /// Why it cannot race.
    pub problem: Option<String>,
}

/// What a calendar is the calendar of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Role {
    /// A season without rounds, whose whole folder is public.
    #[default]
    Season,
    /// A round of a contest, counted from 1. Its folder is private.
    Round { number: usize, is_closed: bool },
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "RaceConditions")]
struct StoredConditions {
    tracks: Vec<Arc<Track>>,
    #[serde(with = "StoredCar")]
    car: car::Loaded,
    rules: Rules,
    seed: u64,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "car::Loaded")]
struct StoredCar {
    name: String,
    car: CarSpec,
    #[serde(skip)]
    warnings: Vec<FileError>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    torcs_file: Option<PathBuf>,
}

/// A race of the calendar.
#[derive(Clone, Debug)]
pub(super) struct Fixture {
    pub track: usize,
    /// Which of the repeats on this track it belongs to, and which heat of that it is, from 0.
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
#[derive(Debug, Serialize, Deserialize)]
struct Digests {
    rules: String,
    /// All that decides the draw and the times of all heats, if a race depends on other heats.
    field: Option<String>,
    tracks: Vec<String>,
    competitors: Vec<String>,
}

/// Stored seasons are found by these digests, so a field that is added to what goes into one must be
/// left out of its JSON while it has its default value.
pub(super) fn digest(value: &impl Serialize) -> String {
    let json = serde_json::to_vec(value).expect("plain data can be written as JSON");
    hexadecimal(Sha256::new_with_prefix(json))
}

/// The first 128 bits of a digest.
pub(super) fn hexadecimal(digest: Sha256) -> String {
    digest.finalize()[..16].iter().map(|byte| format!("{byte:02x}")).collect()
}

impl Digests {
    fn new(
        settings: &Settings,
        conditions: &RaceConditions,
        competitors: &[Competitor],
        budgets: Budgets,
    ) -> Result<Digests, Error> {
        // A driver that runs out of time or memory may not under other budgets, or when trusted.
        let driver = |entry: &Entry| {
            // Folders of format 1 are found by the hash that the first release had.
            let hash =
                if settings.format >= 2 { entry.portable_hash() } else { entry.content_hash() };
            hash.map(|hash| (hash, entry.is_confined().then_some(budgets)))
        };
        let competitor = |it: &Competitor| {
            Ok(digest(&(&it.name, it.driver.as_ref().ok().map(driver).transpose()?)))
        };
        let competitors = competitors.iter().map(competitor).collect::<Result<Vec<_>, Error>>()?;
        let spans_heats = settings.cutoff_spans_heats(competitors.len());
        let field = || match settings.heats {
            Heats::Drawn => digest(&(&competitors, settings.cars, settings.seed)),
            Heats::Seeded => digest(&(&competitors, settings.cars)),
        };
        Ok(Digests {
            rules: rules_digest(settings, conditions),
            field: spans_heats.then(field),
            tracks: conditions.tracks.iter().map(|track| track_digest(track, conditions)).collect(),
            competitors,
        })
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

impl Calendar {
    /// `budgets` are those that the competitors were entered under.
    pub fn new(
        settings: Settings,
        conditions: RaceConditions,
        competitors: &[Competitor],
        budgets: Budgets,
    ) -> Result<Calendar, Error> {
        let member =
            |it: &Competitor| Member { name: it.name.clone(), problem: it.driver.clone().err() };
        Ok(Calendar {
            digests: Digests::new(&settings, &conditions, competitors, budgets)?,
            settings,
            conditions,
            members: competitors.iter().map(member).collect(),
            unusable: Vec::new(),
            role: Role::Season,
        })
    }

    /// Whether its parts fit together, as they may not in one that was read from a damaged file.
    pub fn is_sound(&self) -> bool {
        let Digests { tracks, competitors, .. } = &self.digests;
        self.settings.fault().is_none()
            && !(tracks.is_empty() || competitors.is_empty())
            && tracks.len() == self.conditions.tracks.len()
            && competitors.len() == self.members.len()
    }

    pub fn set_physics(&mut self, physics: Physics) {
        self.settings.physics = Some(physics.number());
        self.conditions.rules.physics = physics;
        self.digests.rules = rules_digest(&self.settings, &self.conditions);
    }

    pub fn is_round(&self) -> bool {
        self.role != Role::Season
    }

    /// The number of its round, from 1. A season is one round.
    pub fn number(&self) -> usize {
        match self.role {
            Role::Season => 1,
            Role::Round { number, .. } => number,
        }
    }

    pub fn is_closed(&self) -> bool {
        matches!(self.role, Role::Round { is_closed: true, .. })
    }

    /// The number of races.
    pub fn race_count(&self) -> usize {
        self.conditions.tracks.len() * self.settings.repeats * self.heats()
    }

    /// The races in a repeat on a track, in which every competitor races once.
    pub fn heats(&self) -> usize {
        self.settings.heats(self.members.len())
    }

    pub fn cutoff_spans_heats(&self) -> bool {
        self.settings.cutoff_spans_heats(self.members.len())
    }

    /// Whether each car is alone on the track, so that the heats are ranked together by time.
    pub fn is_time_trial(&self) -> bool {
        self.settings.cars == Some(1)
    }

    /// How many races are classified together: the heats of a time trial, or else one.
    pub fn races_classified_together(&self) -> usize {
        if self.is_time_trial() { self.heats() } else { 1 }
    }

    /// The races of each classification on a track.
    pub fn classifications(&self, track: usize) -> impl Iterator<Item = Range<usize>> + use<> {
        let (races, size) =
            (self.settings.repeats * self.heats(), self.races_classified_together());
        (track * races..(track + 1) * races).step_by(size).map(move |first| first..first + size)
    }

    /// The races on a track that have a replay.
    pub fn recorded_races(&self, track: usize) -> Range<usize> {
        let first = track * self.settings.repeats * self.heats();
        first..first + self.settings.replays.min(self.settings.repeats) * self.heats()
    }

    fn is_recorded(&self, race: usize) -> bool {
        race / self.heats() % self.settings.repeats < self.settings.replays
    }

    pub fn fixture(&self, race: usize) -> Fixture {
        let (repeats, heat) = (race / self.heats(), race % self.heats());
        let (track, repeat) = (repeats / self.settings.repeats, repeats % self.settings.repeats);
        // The heats of a repeat share their seed, so that a time trial is fair.
        let seed = self.conditions.seed_for(track, &[repeat as u64]);
        let mut grid = self.draw(track, repeat, heat);
        grid.retain(|&competitor| self.members[competitor].problem.is_none());
        let drivers: Vec<_> =
            grid.iter().map(|&competitor| &self.digests.competitors[competitor]).collect();
        let key = digest(&(&self.digests.rules, &self.digests.tracks[track], seed, drivers));
        let key = self.digests.field.as_ref().map(|field| digest(&(&key, field))).unwrap_or(key);
        Fixture { track, repeat, heat, seed, grid, recorded: self.is_recorded(race), key }
    }

    /// The competitors of a heat in grid order. A broken one keeps its place in the draw, so that
    /// mending it changes no other heat.
    fn draw(&self, track: usize, repeat: usize, heat: usize) -> Vec<usize> {
        let (count, rule) = (self.members.len(), self.settings.grid());
        let mut order: Vec<usize> =
            (0..self.settings.cars.unwrap_or(0).max(count)).map(|car| car % count).collect();
        let (heats, seed) =
            (self.heats(), self.conditions.seed_for(track, &[(repeat / 2) as u64, 0]));
        let mut grid: Vec<usize> = if self.settings.heats == Heats::Seeded && heats > 1 {
            // They are dealt out to the heats forwards, then backwards, and so on.
            let rows = (0..count.div_ceil(heats))
                .map(|row| row * heats + if row % 2 == 0 { heat } else { heats - 1 - heat });
            let mut grid: Vec<usize> = rows.filter(|&rank| rank < count).collect();
            shuffle(&mut grid, seed);
            grid
        } else {
            if rule == GridOrder::Shuffle || heats > 1 {
                shuffle(&mut order, seed);
            }
            order.into_iter().skip(heat).step_by(heats).collect()
        };
        if rule != GridOrder::Shuffle && heats > 1 {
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
