//! The options of a race, as users give them.

use race_api::tyre::Surface;
use race_formats::{car, text};
use race_sim::{MAX_LAPS, Model, Physics, Rulebook, Rules, Skill};

/// The fastest that tyres may wear, as a factor on the usual rate.
const MAX_TYRE_WEAR: f64 = 100.0;

/// The options that become a race's [`Rules`], and the model of its car.
///
/// The command line, season files and Python each fill in every field by name. It has no `Default`
/// on purpose: a new option does not compile until all of them offer it.
#[derive(Clone, Copy, Debug)]
pub struct RuleOptions<'a> {
    /// The race distance.
    pub laps: i64,
    /// The number of the friction law.
    pub surface: i64,
    /// Whether grip varies at random.
    pub noise: bool,
    /// The fuel that everybody starts with, kg.
    pub fuel: Option<f64>,
    /// Whether cars have a reserve of extra power.
    pub boost: bool,
    /// Whether the field is kept together.
    pub rubber_band: bool,
    /// How much road ahead the drivers see, m.
    pub visibility: Option<f64>,
    /// The revision of the physics; by default the latest.
    pub physics: Option<i64>,
    /// The chassis of a car with an engine; by default `single-track`.
    pub model: Option<&'a str>,
    /// The name of the [`Rulebook`]; by default `rars`.
    pub rules: Option<&'a str>,
    /// The name of the [`Skill`]; by default `semi-pro`.
    pub skill: Option<&'a str>,
    /// Whether damage has no effect.
    pub no_damage: bool,
    /// Whether no fuel is burnt.
    pub no_fuel: bool,
    /// Whether a lap may last any time.
    pub no_lap_limit: bool,
    /// Whether sensors have random errors.
    pub noisy_sensors: bool,
    /// The size of everybody's tank, kg.
    pub tank: Option<f64>,
    /// How fast tyres wear: 0 not at all, and 1 at the usual rate.
    pub tyre_wear: f64,
}

/// An option whose value is impossible.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("`{option}` {rule}")]
pub struct BadOption {
    /// Its name in a season file and in Python.
    pub option: &'static str,
    /// The rest of the sentence.
    pub rule: String,
}

impl RuleOptions<'_> {
    /// The rules. Whether the fuel fits into the tank is checked when a race starts.
    pub fn rules(self) -> Result<Rules, BadOption> {
        let RuleOptions { laps, surface, fuel, visibility, physics, tank, tyre_wear, .. } = self;
        let bad = |option, rule| BadOption { option, rule };
        let small = |number: i64| u32::try_from(number).ok();
        let laps = small(laps)
            .filter(|laps| (1..=MAX_LAPS).contains(laps))
            .ok_or_else(|| bad("laps", format!("must be from 1 to 100,000 laps, not {laps}")))?;
        let surface = small(surface)
            .and_then(Surface::from_number)
            .ok_or_else(|| bad("surface", format!("must be 0, 1 or 2, not {surface}")))?;
        if visibility.is_some_and(|metres| !(10.0..=2000.0).contains(&metres)) {
            return Err(bad("visibility", "must be from 10 to 2,000 m".into()));
        }
        let physics = physics.map_or(Ok(Physics::LATEST), revision)?;
        if tank.is_some_and(|kg| !(kg > 0.0 && kg.is_finite())) {
            return Err(bad("tank", "must be above 0 kg".into()));
        }
        if !(0.0..=MAX_TYRE_WEAR).contains(&tyre_wear) {
            return Err(bad("tyre_wear", format!("must be from 0 to {MAX_TYRE_WEAR}")));
        }
        Ok(Rules {
            laps,
            stage: Default::default(),
            surface,
            noise: self.noise,
            fuel,
            boost: self.boost,
            rubber_band: self.rubber_band,
            visibility,
            physics,
            rulebook: self.rulebook()?,
            skill: named("skill", self.skill, &Skill::NAMED)?.unwrap_or_default(),
            no_damage: self.no_damage,
            no_fuel: self.no_fuel,
            no_lap_limit: self.no_lap_limit,
            noisy_sensors: self.noisy_sensors,
            tank,
            tyre_wear,
        })
    }

    /// The car on the chassis that was asked for, if the rules suit it.
    pub fn fit(self, car: car::Loaded) -> Result<car::Loaded, BadOption> {
        let models = [("single-track", false), ("four-wheel", true)];
        let four_wheel = named("model", self.model, &models)?;
        let needs_engine = |option| {
            let rule = format!("needs a car with an engine, such as `gt`, and not `{}`", car.name);
            Err(BadOption { option, rule })
        };
        if car.car.model() == Model::PointMass {
            if four_wheel.is_some() {
                return needs_engine("model");
            }
            if self.rulebook()? == Rulebook::Torcs {
                return needs_engine("rules");
            }
        }
        match four_wheel {
            Some(true) => match car.car.with_model(Model::FourWheel) {
                Ok(fitted) => Ok(car::Loaded { car: fitted, ..car }),
                Err(error) => Err(BadOption {
                    option: "model",
                    rule: format!("cannot be `four-wheel`: {error}"),
                }),
            },
            _ if self.skill.is_some() => {
                Err(BadOption { option: "skill", rule: "needs the model `four-wheel`".into() })
            }
            _ => Ok(car),
        }
    }

    fn rulebook(self) -> Result<Rulebook, BadOption> {
        let rulebook = named("rules", self.rules, &Rulebook::NAMED)?.unwrap_or_default();
        let of_torcs = [
            ("no_damage", self.no_damage),
            ("no_fuel", self.no_fuel),
            ("no_lap_limit", self.no_lap_limit),
        ];
        match of_torcs.into_iter().find(|(_, is_on)| *is_on && rulebook != Rulebook::Torcs) {
            Some((option, _)) => Err(BadOption { option, rule: "needs the rules `torcs`".into() }),
            None => Ok(rulebook),
        }
    }
}

/// The choice that has this name, if a name is given.
fn named<T: Copy>(
    option: &'static str,
    name: Option<&str>,
    choices: &[(&str, T)],
) -> Result<Option<T>, BadOption> {
    let Some(name) = name else { return Ok(None) };
    let found = choices.iter().find(|(known, _)| *known == name);
    found.map(|&(_, choice)| Some(choice)).ok_or_else(|| {
        let known: Vec<_> = choices.iter().map(|(known, _)| format!("`{known}`")).collect();
        let rule = format!("must be {}, not `{}`", known.join(" or "), text::printable(name));
        BadOption { option, rule }
    })
}

fn revision(number: i64) -> Result<Physics, BadOption> {
    let known = u32::try_from(number).ok().and_then(|number| Physics::try_from(number).ok());
    known.ok_or_else(|| {
        let latest = Physics::LATEST.number();
        let remedy = if number > 0 { "; a later one needs a newer race" } else { "" };
        let rule =
            format!("must be a revision up to {latest}, counted from 1, not {number}{remedy}");
        BadOption { option: "physics", rule }
    })
}
