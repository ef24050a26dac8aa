//! The options of a race, which a single race, `compare` and `tune` all take.

use super::Usage;
use super::track_options::TrackOptions;
use crate::output;
use anyhow::Result;
use race_formats::{car, track};
use race_run::{BadOption, RuleOptions};
use race_sim::{Physics, Rulebook, Rules, Skill};
use std::ffi::OsString;
use std::path::PathBuf;

/// The car when none is named.
const DEFAULT_CAR: &str = "cinder";
/// The car that SCR clients expect, and the stock one that stands in where TORCS is not installed.
const SCR_CAR: &str = "car1-trb1";
const STOCK_SCR_CAR: &str = "gt";

#[derive(Clone, clap::Args)]
pub struct RaceOptions {
    /// The car that everybody drives [default: cinder; car1-trb1 or gt with an SCR client]
    #[arg(long, value_name = "NAME|PATH")]
    car: Option<OsString>,
    /// The chassis of a car with an engine [default: single-track; four-wheel with an SCR client]
    #[arg(long, value_name = "MODEL", value_parser = ["single-track", "four-wheel"])]
    model: Option<String>,
    /// Whose grid, start, lap timing and retiring apply [default: rars; torcs with an SCR client]
    #[arg(long, value_name = "RULES", value_parser = Rulebook::NAMED.map(|(name, _)| name))]
    rules: Option<String>,
    /// A car setup for one driver
    #[arg(long = "setup", value_name = "DRIVER=FILE", value_parser = setup)]
    pub setups: Vec<(String, PathBuf)>,
    /// The source of all that is random, the track `random` of a single race included
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    #[command(flatten)]
    track_options: TrackOptions,
    /// RARS's friction law: 0 loose, 1 hard, 2 racing tyres
    #[arg(long, value_name = "0|1|2", default_value_t = 1, value_parser = clap::value_parser!(u32).range(0..=2))]
    surface: u32,
    /// No random variation of grip
    #[arg(long)]
    no_noise: bool,
    /// Everybody starts with this load, whatever the driver asks for
    #[arg(long, value_name = "KG")]
    fuel: Option<f64>,
    /// The size of everybody's tank
    #[arg(long, value_name = "KG")]
    tank: Option<f64>,
    /// Four-wheel cars wear their tyres, at the usual rate or that many times as fast
    #[arg(long, value_name = "FACTOR", num_args = 0..=1, require_equals = true, default_missing_value = "1")]
    tyre_wear: Option<f64>,
    /// TORCS's skill level, for four-wheel cars [default: semi-pro]
    #[arg(long, value_name = "LEVEL", value_parser = Skill::NAMED.map(|(name, _)| name))]
    skill: Option<String>,
    /// Under TORCS's rules: damage is counted, but has no effect
    #[arg(long)]
    no_damage: bool,
    /// Under TORCS's rules: no fuel is burnt
    #[arg(long)]
    no_fuel: bool,
    /// Under TORCS's rules: a lap may last any time
    #[arg(long)]
    no_lap_limit: bool,
    /// Range finders, and an SCR client's other distances, have random errors
    #[arg(long)]
    noisy_sensors: bool,
    /// Give each car a small reserve of extra power that recharges
    #[arg(long)]
    boost: bool,
    /// Lightly keep the field together
    #[arg(long)]
    rubber_band: bool,
    /// Reveal only this much road ahead to the drivers
    #[arg(long, value_name = "M")]
    visibility: Option<f64>,
    /// The revision of the physics [default: the latest]
    #[arg(long, value_name = "N", value_parser = physics)]
    physics: Option<Physics>,
}

fn setup(text: &str) -> Result<(String, PathBuf), String> {
    let parts = text.split_once('=').map(|(driver, file)| (driver.into(), file.into()));
    parts.ok_or_else(|| "say whose setup it is, as in --setup ace=FILE".into())
}

/// Parses the value of `--physics`.
pub fn physics(text: &str) -> Result<Physics, String> {
    let number: u32 = text.parse().map_err(|_| "give the number of a revision, from 1")?;
    Physics::try_from(number).map_err(|unknown| unknown.to_string())
}

fn usage(bad: BadOption) -> Usage {
    Usage(format!("--{} {}", bad.option.replace('_', "-"), bad.rule))
}

impl RaceOptions {
    /// These options with the defaults of a race that has an SCR client.
    pub fn with_scr_defaults(&self) -> Result<RaceOptions, Usage> {
        let mut options = self.clone();
        let car = options.car.get_or_insert_with(|| {
            if car::is_known(SCR_CAR.as_ref()) {
                return SCR_CAR.into();
            }
            output::note(format_args!(
                "TORCS's `{SCR_CAR}` is not installed, so the car is `{STOCK_SCR_CAR}`."
            ));
            STOCK_SCR_CAR.into()
        });
        if car.eq_ignore_ascii_case(DEFAULT_CAR) {
            let cause =
                format!("an SCR client needs a car with an engine, such as `{STOCK_SCR_CAR}`");
            return Err(Usage(cause));
        }
        options.model.get_or_insert_with(|| "four-wheel".into());
        options.rules.get_or_insert_with(|| "torcs".into());
        Ok(options)
    }

    /// The car and the rules of a race of this many laps. It prints the car's warnings.
    pub fn car_and_rules(&self, laps: u32) -> Result<(car::Loaded, Rules)> {
        let options = self.rule_options(laps);
        let rules = options.rules().map_err(usage)?;
        let car = options
            .fit(car::load(self.car.as_deref().unwrap_or(DEFAULT_CAR.as_ref()))?)
            .map_err(usage)?;
        car.warnings.iter().for_each(output::warn);
        Ok((car, rules))
    }

    fn rule_options(&self, laps: u32) -> RuleOptions<'_> {
        RuleOptions {
            laps: laps.into(),
            surface: self.surface.into(),
            noise: !self.no_noise,
            fuel: self.fuel,
            boost: self.boost,
            rubber_band: self.rubber_band,
            visibility: self.visibility,
            physics: self.physics.map(|physics| physics.number().into()),
            model: self.model.as_deref(),
            rules: self.rules.as_deref(),
            skill: self.skill.as_deref(),
            no_damage: self.no_damage,
            no_fuel: self.no_fuel,
            no_lap_limit: self.no_lap_limit,
            noisy_sensors: self.noisy_sensors,
            tank: self.tank,
            tyre_wear: self.tyre_wear.unwrap_or(0.0),
        }
    }

    /// How to load a track. `seed` is that of the one called `random`.
    pub fn track_options(&self, seed: u64) -> track::Options {
        self.track_options.with_seed(seed)
    }
}
