//! Who races what, and where.

use super::words::Words;
use super::{Args, RuleArgs};
use crate::cli::{self, Usage};
use crate::output;
use anyhow::{Result, anyhow};
use race_api::tyre::Surface;
use race_formats::{car, text, track};
use race_plugins::{Catalogue, Entry, Origin, split_list};
use race_season::entrants::{fitted, paint};
use race_sim::{CarSpec, Entrant, RaceSpec, Rules, Track};
use race_viewer::Pace;
use std::path::Path;

/// The number of cars when neither that nor the drivers are given.
const DEFAULT_CARS: usize = 6;
/// The driver that is a person at the browser viewer.
const HUMAN: &str = "human";

pub(super) struct Lineup {
    pub spec: RaceSpec,
    /// One for each entrant; nothing for the person who drives as `human`.
    pub entries: Vec<Option<Entry>>,
}

impl Lineup {
    pub fn new(args: &Args, words: &Words, catalogue: &Catalogue) -> Result<Lineup> {
        let (track, rules) = (load_track(args, words)?, args.rules.with_laps(words.laps));
        let car = car::load(&args.car)?;
        car.warnings.iter().for_each(output::warn);
        let (named, human) = without_human(&args.drivers)?;
        let cars = match named.len() + human.iter().len() {
            0 => words.cars.unwrap_or(DEFAULT_CARS),
            drivers => words.cars.unwrap_or(drivers),
        };
        let robots = cars.saturating_sub(human.iter().len());
        let field = field(&named, robots, catalogue, &car.car, &rules)?;
        let setups = named_setups(&args.setups, &field)?;

        let mut tuned = Vec::new();
        for entry in &field {
            let file =
                setups.iter().find(|(driver, _)| entry.is_called(driver)).map(|&(_, file)| file);
            let (entrant, entry) = fitted(entry, &car, &track.name, file)?;
            tuned.push((entrant, Some(entry)));
        }
        let mut grid: Vec<_> = tuned.into_iter().cycle().take(robots).collect();
        if let Some(slot) = human {
            let entrant = Entrant { car: car.car.clone(), ..Entrant::named(HUMAN) };
            grid.insert(slot.min(grid.len()), (entrant, None));
        }
        let (mut entrants, entries): (Vec<_>, Vec<_>) = grid.into_iter().unzip();
        paint(&mut entrants);
        Ok(Lineup {
            spec: RaceSpec { track: track.into(), entrants, rules, seed: args.seed },
            entries,
        })
    }

    /// How fast the race may run in the browser.
    pub fn pace(&self, fast: bool) -> Pace {
        let human = self.entries.iter().position(Option::is_none);
        human.map_or(if fast { Pace::Fast } else { Pace::RealTime }, Pace::Human)
    }

    /// Refuses a race in which the person could not drive.
    pub fn check_human(&self, fast: bool, in_browser: bool) -> Result<(), Usage> {
        let cause = match self.pace(fast) {
            Pace::Human(_) if fast => {
                "drives in real time, in the browser: drop `fast` and give --web"
            }
            Pace::Human(_) if !in_browser => "steers in the browser viewer: add --web",
            _ => return Ok(()),
        };
        Err(Usage(format!("`{HUMAN}` is a person, who {cause}")))
    }
}

/// The drivers that were named but for `human`, and its place among them. It is never cycled.
fn without_human(lists: &[String]) -> Result<(Vec<String>, Option<usize>), Usage> {
    let mut named: Vec<String> = lists.iter().flat_map(|list| split_list(list)).collect();
    let is_human = |name: &String| name.eq_ignore_ascii_case(HUMAN);
    let human = named.iter().position(is_human).inspect(|&slot| drop(named.remove(slot)));
    if named.iter().any(is_human) {
        return Err(Usage(format!("only one car can be driven by `{HUMAN}`")));
    }
    Ok((named, human))
}

impl RuleArgs {
    fn with_laps(&self, laps: Option<u32>) -> Rules {
        let usual = Rules::default();
        Rules {
            laps: laps.unwrap_or(usual.laps),
            surface: Surface::from_number(self.surface).unwrap_or_default(),
            noise: !self.no_noise,
            fuel: self.fuel,
            boost: self.boost,
            rubber_band: self.rubber_band,
            visibility: self.visibility,
            ..usual
        }
    }
}

fn load_track(args: &Args, words: &Words) -> Result<Track> {
    let name = words.track.clone().unwrap_or_else(|| track::default_name().into());
    let loaded = track::load_with(&name, &track::Options { scale: args.scale, seed: args.seed });
    let loaded = loaded.map_err(|error| match cli::command_like(&name.to_string_lossy()) {
        Some(command) if !name.exists() => {
            anyhow!("{error}\nor did you mean the command `race {command}`?")
        }
        _ if race_replay::refuse_if_replay(&name).is_err() => {
            anyhow!("{0}: is a replay; play it with `race replay {0}`", name.display())
        }
        _ => error.into(),
    })?;
    loaded.warnings.iter().for_each(output::warn);
    Ok(loaded.track)
}

/// The drivers that were named, or else those that were found.
fn field(
    names: &[String],
    room: usize,
    catalogue: &Catalogue,
    car: &CarSpec,
    rules: &Rules,
) -> Result<Vec<Entry>> {
    let named = !names.is_empty();
    let mut field = if named {
        let entries = catalogue.entries(names)?;
        entries.iter().try_for_each(|entry| entry.check_fit(car, rules))?;
        entries
    } else if room == 0 {
        return Ok(Vec::new());
    } else {
        let found = catalogue.default_field(car, rules);
        found.warnings.iter().for_each(output::warn);
        found.entries
    };
    if field.is_empty() {
        return Err(Usage("there is nobody to race: name a driver with -d".into()).into());
    }
    for entry in field
        .drain(room.min(field.len())..)
        .filter(|entry| named || entry.origin() != Origin::Stock)
    {
        output::warn(format_args!("there is no car for `{}`; ask for more cars", entry.name()));
    }
    Ok(field)
}

/// The driver and the file of each `--setup`.
fn named_setups<'a>(
    setups: &'a [String],
    field: &[Entry],
) -> Result<Vec<(&'a str, &'a Path)>, Usage> {
    let split = |setup: &'a String| match setup.split_once('=') {
        Some((driver, file)) if field.iter().any(|entry| entry.is_called(driver)) => {
            Ok((driver, Path::new(file)))
        }
        Some((driver, _)) => {
            let hint = text::suggestion(driver, field.iter().map(Entry::name));
            Err(Usage(format!("--setup names `{driver}`, who is not in the race{hint}")))
        }
        None => {
            let driver = field.first().map_or("ace", Entry::name);
            Err(Usage(format!("say whose setup it is, as in --setup {driver}={setup}")))
        }
    };
    setups.iter().map(split).collect()
}
