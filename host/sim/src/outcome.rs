//! The result of a race, in the form in which `--json` prints it.

use crate::rulebook::is_default;
use crate::{IncidentList, Physics, Rulebook, Skill};
use serde::{Deserialize, Serialize};

/// The result of a race.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    /// The version of this format: 1.
    pub format: u32,
    /// The revision of the physics. A stored result that has none is of revision 1.
    #[serde(default = "Physics::first")]
    pub physics: Physics,
    /// The track.
    pub track: TrackSummary,
    /// The name of the car.
    pub car: String,
    /// The race distance.
    pub laps: u32,
    /// The options that change the racing.
    pub options: RaceOptions,
    /// The seed.
    pub seed: u64,
    /// How many ticks the race took.
    pub ticks: u64,
    /// A digest of the course and outcome of the race, in hexadecimal.
    pub hash: String,
    /// The cars in finishing order.
    pub cars: Vec<CarResult>,
    /// Its incidents, if an [`IncidentLog`](crate::IncidentLog) followed it. They are no part of
    /// the hash.
    #[serde(flatten)]
    pub incidents: Option<IncidentList>,
}

impl Outcome {
    /// The name of each car, by its index.
    pub fn drivers_by_slot(&self) -> Vec<&str> {
        let mut cars: Vec<_> = self.cars.iter().collect();
        cars.sort_by_key(|car| car.grid);
        cars.into_iter().map(|car| car.driver.as_str()).collect()
    }
}

/// The track of a result.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TrackSummary {
    /// Its name.
    pub name: String,
    /// The length of a lap.
    pub length_m: f64,
}

/// The options that a race was run with. Those after `visibility_m` are left out of JSON at their
/// defaults.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RaceOptions {
    /// The friction law: 0, 1 or 2.
    pub surface: u32,
    /// Whether grip varied at random.
    pub noise: bool,
    /// The fuel that everybody had to start with.
    pub fuel_kg: Option<f64>,
    /// Whether cars had boost.
    pub boost: bool,
    /// Whether the field was kept together.
    pub rubber_band: bool,
    /// How far the drivers could see, if that was limited.
    pub visibility_m: Option<f64>,
    /// Whether the cars were on the four-wheel chassis.
    #[serde(default, skip_serializing_if = "is_default")]
    pub four_wheel: bool,
    /// Whose grid, start, lap timing and retiring applied.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rules: Rulebook,
    /// The skill level of four-wheel cars.
    #[serde(default, skip_serializing_if = "is_default")]
    pub skill: Skill,
    /// Whether damage had no effect.
    #[serde(default, skip_serializing_if = "is_default")]
    pub no_damage: bool,
    /// Whether no fuel was burnt.
    #[serde(default, skip_serializing_if = "is_default")]
    pub no_fuel: bool,
    /// Whether a lap could last any time.
    #[serde(default, skip_serializing_if = "is_default")]
    pub no_lap_limit: bool,
    /// Whether sensors had random errors.
    #[serde(default, skip_serializing_if = "is_default")]
    pub noisy_sensors: bool,
    /// The size of everybody's tank, if it was not the car's own.
    #[serde(default, skip_serializing_if = "is_default")]
    pub tank_kg: Option<f64>,
    /// How fast tyres wore; 1 is the usual rate.
    #[serde(default, skip_serializing_if = "is_default")]
    pub tyre_wear: f64,
}

impl RaceOptions {
    /// Those that are not at their defaults, each in a few words.
    pub fn unusual(&self) -> Vec<String> {
        let parts = [
            (self.surface != 1).then(|| format!("surface {}", self.surface)),
            (!self.noise).then(|| "no noise".into()),
            self.fuel_kg.map(|fuel| format!("{fuel} kg of fuel")),
            self.boost.then(|| "boost".into()),
            self.rubber_band.then(|| "rubber band".into()),
            self.visibility_m.map(|metres| format!("visibility {metres} m")),
            self.four_wheel.then(|| "four wheels".into()),
            (self.rules == Rulebook::Torcs).then(|| "TORCS's rules".into()),
            (self.skill != Skill::default()).then(|| format!("skill {}", self.skill.name())),
            self.no_damage.then(|| "no damage".into()),
            self.no_fuel.then(|| "no fuel burnt".into()),
            self.no_lap_limit.then(|| "no lap limit".into()),
            self.noisy_sensors.then(|| "noisy sensors".into()),
            self.tank_kg.map(|tank| format!("tank of {tank} kg")),
            (self.tyre_wear != 0.0).then(|| format!("tyre wear {}", self.tyre_wear)),
        ];
        parts.into_iter().flatten().collect()
    }
}

/// How one car fared.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CarResult {
    /// Its place, from 1.
    pub position: u32,
    /// Its grid slot, from 1.
    pub grid: u32,
    /// The name of its driver.
    pub driver: String,
    /// Whether it was still running at the end.
    pub status: Status,
    /// Why it retired.
    pub reason: Option<Reason>,
    /// More about why it retired.
    pub detail: Option<String>,
    /// Laps completed.
    pub laps: u32,
    /// The time of each.
    pub lap_times_s: Vec<f64>,
    /// The least of those.
    pub best_lap_s: Option<f64>,
    /// From the start to the end of its last complete lap; 0 if it has none.
    pub total_time_s: f64,
    /// Laps that it completed in the lead.
    pub laps_led: u32,
    /// Damage points at the end.
    pub damage: u32,
    /// Fuel left at the end.
    pub fuel_kg: f64,
    /// Pit stops made.
    pub pit_stops: u32,
    /// Ticks in which its driver had it off the road.
    pub off_road_ticks: u64,
    /// Contacts with cars, obstacles and barriers. One that lasts counts in each tick in which the
    /// two are closing.
    pub contacts: u32,
    /// The same, with each continuous contact counted once. It is no part of the hash, and a result
    /// that the first release stored has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub incidents: Option<u32>,
    /// The CPU time that its driver used. The host fills it in, and it is no part of the hash.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cpu_s: Option<f64>,
}

/// Whether a car was still running at the end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    /// It was, though perhaps laps behind.
    Finished,
    /// It was not.
    Retired,
}

/// Why a car retired.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    /// It had too much damage.
    Damage,
    /// It ran dry.
    Fuel,
    /// Its engine died and could not be restarted.
    Engine,
    /// It made no progress.
    Stalled,
    /// Its driver died of a signal, panicked, exited or gave up.
    Crashed,
    /// Its driver used too much time.
    Timeout,
    /// Its driver used too much memory.
    Memory,
    /// Its driver's reply made no sense.
    BadOutput,
}

impl std::fmt::Display for Reason {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(match self {
            Reason::Damage => "damage",
            Reason::Fuel => "fuel",
            Reason::Engine => "engine",
            Reason::Stalled => "stalled",
            Reason::Crashed => "crashed",
            Reason::Timeout => "timeout",
            Reason::Memory => "memory",
            Reason::BadOutput => "bad_output",
        })
    }
}
