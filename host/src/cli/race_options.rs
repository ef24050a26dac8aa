//! The options of a race, which a single race, `compare` and `tune` all take.

use super::Usage;
use crate::output;
use anyhow::Result;
use race_formats::{car, track};
use race_run::RuleOptions;
use race_sim::{Physics, Rules};
use std::ffi::OsString;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct RaceOptions {
    /// The car that everybody drives
    #[arg(long, value_name = "NAME|PATH", default_value = "cinder")]
    car: OsString,
    /// A car setup for one driver
    #[arg(long = "setup", value_name = "DRIVER=FILE", value_parser = setup)]
    pub setups: Vec<(String, PathBuf)>,
    /// The source of all that is random, the track `random` of a single race included
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    /// The factor on every length of a centre-line CSV track
    #[arg(long, value_name = "FACTOR", default_value_t = 1.0)]
    scale: f64,
    /// RARS's friction law: 0 loose, 1 hard, 2 racing tyres
    #[arg(long, value_name = "0|1|2", default_value_t = 1, value_parser = clap::value_parser!(u32).range(0..=2))]
    surface: u32,
    /// No random variation of grip
    #[arg(long)]
    no_noise: bool,
    /// Everybody starts with this load, whatever the driver asks for
    #[arg(long, value_name = "KG")]
    fuel: Option<f64>,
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

impl RaceOptions {
    pub fn rules(&self, laps: u32) -> Result<Rules, Usage> {
        let options = RuleOptions {
            laps: laps.into(),
            surface: self.surface.into(),
            noise: !self.no_noise,
            fuel: self.fuel,
            boost: self.boost,
            rubber_band: self.rubber_band,
            visibility: self.visibility,
            physics: self.physics.map(|physics| physics.number().into()),
        };
        options.rules().map_err(|bad| Usage(format!("--{} {}", bad.option, bad.rule)))
    }

    /// Loads the car, and prints its warnings.
    pub fn load_car(&self) -> Result<car::Loaded> {
        let car = car::load(&self.car)?;
        car.warnings.iter().for_each(output::warn);
        Ok(car)
    }

    /// How to load a track. `seed` is that of the one called `random`.
    pub fn track_options(&self, seed: u64) -> track::Options {
        track::Options { scale: self.scale, seed }
    }
}
