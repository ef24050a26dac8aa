//! The options of a race, as users give them.

use race_api::tyre::Surface;
use race_sim::{MAX_LAPS, Physics, Rules};

/// The options that become a race's [`Rules`].
///
/// The command line, season files and Python each fill in every field by name. It has no `Default`
/// on purpose: a new option does not compile until all of them offer it.
#[derive(Clone, Copy, Debug)]
pub struct RuleOptions {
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

impl RuleOptions {
    /// The rules. Whether the fuel fits into the tank is checked when a race starts.
    pub fn rules(self) -> Result<Rules, BadOption> {
        let RuleOptions { laps, surface, noise, fuel, boost, rubber_band, visibility, physics } =
            self;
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
        let stage = Default::default();
        Ok(Rules { laps, stage, surface, noise, fuel, boost, rubber_band, visibility, physics })
    }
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
