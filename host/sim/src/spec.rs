//! A race as plain data.

use crate::engine_car::{self, EngineCar};
use crate::four_wheel::ChassisOptions;
use crate::grid::TorcsGrid;
use crate::rulebook::is_default;
use crate::{
    MAX_CARS, Model, Physics, Rulebook, Skill, Track, four_wheel, grid_capacity, point_mass,
};
use race_api::tyre::Surface;
use serde::{Deserialize, Serialize, Serializer};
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
    #[serde(serialize_with = "without_four_wheel_parts")]
    Engine(Arc<EngineCar>),
    /// Such a car on the four-wheel chassis.
    FourWheel(Arc<EngineCar>),
}

/// Stored seasons are found by a digest of the car's JSON, which must not hold what only four wheels use.
fn without_four_wheel_parts<S: Serializer>(car: &EngineCar, to: S) -> Result<S::Ok, S::Error> {
    let mut car = EngineCar { torcs: None, chassis: ChassisOptions::default(), ..car.clone() };
    car.tunable.retain(|key, _| !ChassisOptions::has_key(key));
    car.serialize(to)
}

impl CarSpec {
    /// How it is simulated.
    #[inline]
    pub fn model(&self) -> Model {
        match self {
            CarSpec::PointMass => Model::PointMass,
            CarSpec::Engine(_) => Model::Engine,
            CarSpec::FourWheel(_) => Model::FourWheel,
        }
    }

    /// The same car in another model. An engine car can take either chassis.
    pub fn with_model(&self, model: Model) -> Result<CarSpec, SpecError> {
        let changed = match (self, model) {
            (CarSpec::PointMass, Model::PointMass) => CarSpec::PointMass,
            (CarSpec::Engine(car) | CarSpec::FourWheel(car), Model::Engine) => {
                CarSpec::Engine(Arc::clone(car))
            }
            (CarSpec::Engine(car) | CarSpec::FourWheel(car), Model::FourWheel) => {
                CarSpec::FourWheel(Arc::clone(car))
            }
            (CarSpec::PointMass, Model::Engine | Model::FourWheel)
            | (CarSpec::Engine(_) | CarSpec::FourWheel(_), Model::PointMass) => {
                return Err(SpecError("a point mass and an engine car share no chassis".into()));
            }
        };
        changed.check().map(|()| changed)
    }

    /// The fuel that a car of TORCS's starts with there, kg, unless its tank holds less.
    pub fn initial_fuel(&self) -> Option<f64> {
        match self {
            CarSpec::PointMass | CarSpec::Engine(_) => None,
            CarSpec::FourWheel(car) => car.torcs.as_ref().map(|torcs| torcs.initial_fuel),
        }
    }

    /// The name of the car.
    pub fn name(&self) -> &str {
        match self {
            CarSpec::PointMass => "cinder",
            CarSpec::Engine(car) | CarSpec::FourWheel(car) => &car.name,
        }
    }

    /// Its own constants. Drivers are told those of [`Rules::constants_of`].
    pub fn constants(&self, surface: Surface) -> race_api::Car {
        match self {
            CarSpec::PointMass => point_mass::constants(surface),
            CarSpec::Engine(car) => car.constants(),
            CarSpec::FourWheel(car) => four_wheel::constants(car, Skill::default()),
        }
    }

    /// The time from one call of its driver to the next, s.
    pub fn tick_length(&self) -> f64 {
        match self {
            CarSpec::PointMass => point_mass::TICK,
            CarSpec::Engine(_) | CarSpec::FourWheel(_) => engine_car::TICK,
        }
    }

    fn check(&self) -> Result<(), SpecError> {
        let verdict = match self {
            CarSpec::PointMass => Ok(()),
            CarSpec::Engine(car) => car.check(),
            CarSpec::FourWheel(car) => car.check().and_then(|()| four_wheel::check(car)),
        };
        verdict
            .map_err(|error| SpecError(format!("the car `{}` is impossible: {error}", self.name())))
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

/// The rules of a race. Those that came after the first release are left out of JSON at their
/// defaults, because stored seasons are found by digests of the JSON that it wrote.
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
    /// The revision of the physics. Revision 1 is left out of JSON.
    #[serde(default = "Physics::first", skip_serializing_if = "Physics::is_first")]
    pub physics: Physics,
    /// Whose grid, start, lap timing and retiring apply.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rulebook: Rulebook,
    /// The skill level of every four-wheel car.
    #[serde(default, skip_serializing_if = "is_default")]
    pub skill: Skill,
    /// Under TORCS's rules: damage is counted, but neither adds drag nor retires a car.
    #[serde(default, skip_serializing_if = "is_default")]
    pub no_damage: bool,
    /// Under TORCS's rules: no fuel is burnt.
    #[serde(default, skip_serializing_if = "is_default")]
    pub no_fuel: bool,
    /// Under TORCS's rules: a lap may last any time.
    #[serde(default, skip_serializing_if = "is_default")]
    pub no_lap_limit: bool,
    /// Whether range finders, and an SCR client's other distances, have random errors.
    #[serde(default, skip_serializing_if = "is_default")]
    pub noisy_sensors: bool,
    /// The size of everybody's tank, kg, in place of the car's own.
    #[serde(default, skip_serializing_if = "is_default")]
    pub tank: Option<f64>,
    /// How fast tyres wear: 0 not at all, and 1 at the usual rate.
    #[serde(default, skip_serializing_if = "is_default")]
    pub tyre_wear: f64,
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
            rulebook: Rulebook::Rars,
            skill: Skill::SemiPro,
            no_damage: false,
            no_fuel: false,
            no_lap_limit: false,
            noisy_sensors: false,
            tank: None,
            tyre_wear: 0.0,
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
        let Rules { laps, stage, visibility, .. } = self.rules;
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
            self.rules.check_for(car).map_err(|(_, error)| error)?;
        }
        let car = &self.entrants[0].car;
        require(
            self.rules.rulebook == Rulebook::Rars || car.model() != Model::PointMass,
            "TORCS's rules need a car with an engine, such as `gt`".into(),
        )?;
        let room = match self.rules.rulebook {
            Rulebook::Rars => grid_capacity(&self.track, car.constants(self.rules.surface).width),
            Rulebook::Torcs => TorcsGrid::of(&self.track).capacity(),
        };
        require(
            cars <= room,
            format!("the grid of `{}` has room for {room} cars, not {cars}", self.track.name),
        )
    }
}
