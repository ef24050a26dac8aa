//! A race as plain data.

use crate::engine_car::{self, EngineCar};
use crate::{MAX_CARS, Model, Physics, Track, grid_capacity, point_mass};
use race_api::tyre::Surface;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// The longest race, laps.
pub const MAX_LAPS: u32 = 100_000;

/// Everything that decides a race, except what the drivers do.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RaceSpec {
    /// The track.
    pub track: Arc<Track>,
    /// The cars in grid order, all of one model.
    pub entrants: Vec<Entrant>,
    /// The rules.
    pub rules: Rules,
    /// The source of all that is random.
    pub seed: u64,
}

/// A car on the grid.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entrant {
    /// The name of its driver.
    pub name: String,
    /// 0xRRGGBB.
    pub colour: u32,
    /// The car, with the driver's setup merged in.
    pub car: CarSpec,
}

impl Entrant {
    /// A white point-mass car.
    pub fn named(name: &str) -> Entrant {
        Entrant { name: name.into(), colour: 0xff_ff_ff, car: CarSpec::PointMass }
    }
}

/// A kind of car.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CarSpec {
    /// RARS's car, `cinder`.
    PointMass,
    /// A car with an engine, a gearbox and tyres.
    Engine(Arc<EngineCar>),
}

impl CarSpec {
    /// How it is simulated.
    #[inline]
    pub fn model(&self) -> Model {
        match self {
            CarSpec::PointMass => Model::PointMass,
            CarSpec::Engine(_) => Model::Engine,
        }
    }

    /// The name of the car.
    pub fn name(&self) -> &str {
        match self {
            CarSpec::PointMass => "cinder",
            CarSpec::Engine(car) => &car.name,
        }
    }

    /// What drivers are told about it.
    pub fn constants(&self, surface: Surface) -> race_api::Car {
        match self {
            CarSpec::PointMass => point_mass::constants(surface),
            CarSpec::Engine(car) => car.constants(),
        }
    }

    /// The time from one call of its driver to the next, s.
    pub fn tick_length(&self) -> f64 {
        match self {
            CarSpec::PointMass => point_mass::TICK,
            CarSpec::Engine(_) => engine_car::TICK,
        }
    }

    fn check(&self) -> Result<(), SpecError> {
        match self {
            CarSpec::PointMass => Ok(()),
            CarSpec::Engine(car) => car.check().map_err(|error| {
                SpecError(format!("the car `{}` is impossible: {error}", car.name))
            }),
        }
    }
}

/// The kind of session.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    /// A race.
    #[default]
    Race,
    /// Like a race, but nothing damages a car.
    Practice,
    /// One car, which starts from the beginning of the first segment.
    Qualifying,
}

/// The rules of a race.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rules {
    /// The race distance.
    pub laps: u32,
    /// The kind of session.
    pub stage: Stage,
    /// The friction law of the point-mass car.
    pub surface: Surface,
    /// Whether the point-mass car's grip varies at random from tick to tick.
    pub noise: bool,
    /// The fuel that everybody starts with, kg, in place of what the drivers ask for.
    pub fuel: Option<f64>,
    /// Whether each car has a reserve of extra power that recharges.
    pub boost: bool,
    /// Whether cars that trail get more power and the leaders less.
    pub rubber_band: bool,
    /// How much road ahead the drivers see, m, in place of the whole track.
    pub visibility: Option<f64>,
    /// The revision of the physics. Revision 1 is left out of JSON, because stored seasons are found
    /// by digests of the JSON that the first release wrote.
    #[serde(default = "Physics::first", skip_serializing_if = "Physics::is_first")]
    pub physics: Physics,
}

impl Default for Rules {
    fn default() -> Rules {
        Rules {
            laps: 4,
            stage: Stage::Race,
            surface: Surface::Hard,
            noise: true,
            fuel: None,
            boost: false,
            rubber_band: false,
            visibility: None,
            physics: Physics::LATEST,
        }
    }
}

/// Why a race cannot be run as specified.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct SpecError(pub String);

impl RaceSpec {
    /// Checks the limits, for races of `cars` of the entrants each.
    pub(crate) fn check(&self, cars: usize) -> Result<(), SpecError> {
        let require = |rule: bool, cause: String| if rule { Ok(()) } else { Err(SpecError(cause)) };
        let Rules { laps, stage, fuel, visibility, .. } = self.rules;
        require(
            (1..=MAX_CARS).contains(&cars) && !self.entrants.is_empty(),
            format!("a race takes from 1 to {MAX_CARS} cars, not {cars}"),
        )?;
        require(
            (1..=MAX_LAPS).contains(&laps),
            format!("a race is from 1 to 100,000 laps, not {laps}"),
        )?;
        require(stage != Stage::Qualifying || cars == 1, "cars qualify one at a time".into())?;
        require(
            visibility.is_none_or(|metres| (10.0..=2000.0).contains(&metres)),
            "visibility must be from 10 to 2,000 m".into(),
        )?;
        for Entrant { car, .. } in &self.entrants {
            car.check()?;
            let same_model = car.model() == self.entrants[0].car.model();
            require(same_model, "all cars in a race must be of one model".into())?;
            let tank = car.constants(self.rules.surface).tank;
            // The extra 0.1% allows for a full tank that was rounded up to two decimals.
            require(
                fuel.is_none_or(|fuel| fuel > 0.0 && fuel <= tank * 1.001),
                format!("the fuel load must be above 0 and within the tank of {tank:.2} kg"),
            )?;
        }
        let room =
            grid_capacity(&self.track, self.entrants[0].car.constants(self.rules.surface).width);
        require(
            cars <= room,
            format!("the grid of `{}` has room for {room} cars, not {cars}", self.track.name),
        )
    }
}
