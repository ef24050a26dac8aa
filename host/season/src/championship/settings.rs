//! What a season file says.

use super::points::Points;
use race_formats::track;
use race_run::{BadOption, RuleOptions};
use race_sim::{MAX_CARS, MAX_LAPS, Rules};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The keys of a season file, which `season.toml` beside this file explains.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub(super) format: u32,
    pub(super) name: String,
    pub(super) entries: Vec<String>,
    pub(super) tracks: Vec<String>,
    pub(super) car: String,
    pub(super) cars: Option<usize>,
    pub(super) laps: u32,
    pub(super) repeats: usize,
    pub(super) seed: u64,
    pub(super) grid: Option<GridOrder>,
    pub(super) practice: u32,
    pub(super) points: Points,
    pub(super) replays: usize,
    surface: u32,
    noise: bool,
    pub(super) fuel: Option<f64>,
    boost: bool,
    rubber_band: bool,
    visibility: Option<f64>,
    pub(super) physics: Option<u32>,
    model: Option<String>,
    rules: Option<String>,
    skill: Option<String>,
    no_damage: bool,
    no_fuel: bool,
    no_lap_limit: bool,
    noisy_sensors: bool,
    tank: Option<f64>,
    tyre_wear: TyreWear,
    scale: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    width: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    columns: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    part: Option<String>,
    pub(super) setups: BTreeMap<String, String>,
    pub(super) qualifying: Option<Qualifying>,
    pub(super) heats: Heats,
    pub(super) secret: bool,
    pub(super) top: Option<usize>,
    pub(super) drop_worst: usize,
    pub(super) feedback: Option<bool>,
    /// Only whether there are any. Each round is read as settings of its own.
    #[serde(skip_serializing)]
    rounds: Option<IgnoredAny>,
}

/// How the entries are divided into heats.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Heats {
    /// At random.
    Drawn,
    /// Into heats of even strength, by the standings.
    Seeded,
}

/// Whether tyres wear, or how many times as fast as usual.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "`tyre_wear` must be true, false or a factor such as 2.0")]
enum TyreWear {
    Switch(bool),
    Factor(f64),
}

/// How the grid is ordered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum GridOrder {
    Entry,
    /// At random, with every second race the reverse of the one before.
    Shuffle,
    /// Everybody moves up a slot from one race to the next.
    Rotate,
    Qualifying,
    /// The slowest qualifier first.
    Reverse,
    /// The leader of the standings first.
    Standings,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Qualifying {
    pub laps: u32,
    pub sessions: u32,
    pub by: Measure,
    /// A car that takes more than this times the pole time does not start.
    pub cutoff: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Measure {
    BestLap,
    Average,
}

/// The cutoff of a file of format 1 that sets none.
const FORMAT_1_CUTOFF: f64 = 1.2;

impl Default for Qualifying {
    fn default() -> Qualifying {
        Qualifying { laps: 7, sessions: 1, by: Measure::BestLap, cutoff: None }
    }
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            format: 1,
            name: "Season".into(),
            entries: Vec::new(),
            tracks: Vec::new(),
            car: "cinder".into(),
            cars: None,
            laps: Rules::default().laps,
            repeats: 1,
            seed: 0,
            grid: None,
            practice: 0,
            points: Points::default(),
            replays: 1,
            surface: 1,
            noise: true,
            fuel: None,
            boost: false,
            rubber_band: false,
            visibility: None,
            physics: None,
            model: None,
            rules: None,
            skill: None,
            no_damage: false,
            no_fuel: false,
            no_lap_limit: false,
            noisy_sensors: false,
            tank: None,
            tyre_wear: TyreWear::Switch(false),
            scale: 1.0,
            width: None,
            columns: None,
            part: None,
            setups: BTreeMap::new(),
            qualifying: None,
            heats: Heats::Drawn,
            secret: false,
            top: None,
            drop_worst: 0,
            feedback: None,
            rounds: None,
        }
    }
}

impl Settings {
    pub(super) fn rules(&self) -> Result<Rules, BadOption> {
        self.rule_options().rules()
    }

    pub(super) fn rule_options(&self) -> RuleOptions<'_> {
        RuleOptions {
            laps: self.laps.into(),
            surface: self.surface.into(),
            noise: self.noise,
            fuel: self.fuel,
            boost: self.boost,
            rubber_band: self.rubber_band,
            visibility: self.visibility,
            physics: self.physics.map(i64::from),
            model: self.model.as_deref(),
            rules: self.rules.as_deref(),
            skill: self.skill.as_deref(),
            no_damage: self.no_damage,
            no_fuel: self.no_fuel,
            no_lap_limit: self.no_lap_limit,
            noisy_sensors: self.noisy_sensors,
            tank: self.tank,
            tyre_wear: match self.tyre_wear {
                TyreWear::Switch(is_on) => f64::from(u8::from(is_on)),
                TyreWear::Factor(factor) => factor,
            },
        }
    }

    pub(super) fn track_options(&self) -> track::Options {
        let (columns, part) = (self.columns.clone(), self.part.clone());
        track::Options { scale: self.scale, width: self.width, columns, part, seed: 0 }
    }

    /// The races that it takes for this many entries to race once.
    pub(super) fn heats(&self, entries: usize) -> usize {
        self.cars.map_or(1, |cars| entries.div_ceil(cars))
    }

    pub(super) fn grid(&self) -> GridOrder {
        self.grid.unwrap_or(if self.qualifying.is_some() {
            GridOrder::Qualifying
        } else {
            GridOrder::Shuffle
        })
    }

    /// The key that makes it a contest, whose folder has a private part, if any does.
    pub(super) fn contest_key(&self) -> Option<&'static str> {
        let keys = [
            ("rounds", self.rounds.is_some()),
            ("feedback", self.feedback == Some(true)),
            ("secret", self.secret),
            ("top", self.top.is_some()),
            ("drop_worst", self.drop_worst > 0),
        ];
        keys.into_iter().find(|(_, is_set)| *is_set).map(|(key, _)| key)
    }

    /// The key whose value has a meaning only after an earlier round, if any has.
    pub(super) fn key_that_needs_standings(&self) -> Option<&'static str> {
        let grid = (self.grid == Some(GridOrder::Standings)).then_some("grid");
        grid.or((self.heats == Heats::Seeded).then_some("heats"))
    }

    /// Whether cars without a lap score nothing, and a cutoff is only there if it is asked for, and
    /// then is against the whole field.
    pub(super) fn has_fair_defaults(&self) -> bool {
        self.format >= 2
    }

    /// The qualifying, which a grid that needs one implies, with its format's default cutoff.
    pub(super) fn qualifying(&self) -> Option<Qualifying> {
        let is_implied = matches!(self.grid(), GridOrder::Qualifying | GridOrder::Reverse);
        let rules = self.qualifying.or(is_implied.then(Qualifying::default))?;
        let cutoff = rules.cutoff.or((!self.has_fair_defaults()).then_some(FORMAT_1_CUTOFF));
        Some(Qualifying { cutoff, ..rules })
    }

    /// Whether the qualifying of one heat can decide who starts in another.
    pub(super) fn cutoff_spans_heats(&self, entries: usize) -> bool {
        let has_cutoff = self.qualifying().is_some_and(|rules| rules.cutoff.is_some());
        self.has_fair_defaults() && has_cutoff && self.heats(entries) > 1
    }

    /// The first key whose value is impossible, and what it must be. [`Settings::rules`] checks the
    /// options of a single race.
    pub(super) fn fault(&self) -> Option<(&'static str, &'static str)> {
        let Qualifying { laps, sessions, cutoff, .. } = self.qualifying.unwrap_or_default();
        let rules = [
            (
                (1..=2).contains(&self.format),
                "format",
                "must be 1 or 2; a later format needs a newer race",
            ),
            (
                !self.entries.is_empty(),
                "entries",
                "must list the drivers, as in entries = [\"ace\", \"drivers/\"]",
            ),
            (
                !self.tracks.is_empty(),
                "tracks",
                "must list the tracks, as in tracks = [\"oval\", \"road:1-5\"]",
            ),
            (
                self.cars.is_none_or(|cars| (1..=MAX_CARS).contains(&cars)),
                "cars",
                "must be from 1 to 256",
            ),
            ((1..=1_000_000).contains(&self.repeats), "repeats", "must be from 1 to 1,000,000"),
            (self.top != Some(0), "top", "must be 1 or more"),
            (self.practice <= MAX_LAPS, "practice", "must be from 0 to 100,000 laps"),
            ((1..=MAX_LAPS).contains(&laps), "qualifying.laps", "must be from 1 to 100,000"),
            ((1..=100).contains(&sessions), "qualifying.sessions", "must be from 1 to 100"),
            (
                cutoff.is_none_or(|cutoff| (1.0..=1000.0).contains(&cutoff)),
                "qualifying.cutoff",
                "must be from 1 to 1,000",
            ),
        ];
        rules.into_iter().find(|(holds, ..)| !holds).map(|(_, key, rule)| (key, rule))
    }
}
