//! From the arguments of a race to its grid.

use super::Args;
use super::externals::Named;
use super::words::Words;
use crate::cli::{self, Usage};
use crate::output;
use anyhow::{Result, anyhow};
use race_formats::track;
use race_plugins::Catalogue;
use race_run::{Driver, Field, Grid, Selection};
use race_sim::{Rules, Track};
use race_viewer::Pace;

/// The driver that is a person at the browser viewer.
pub(super) const HUMAN: &str = "human";

pub(super) fn build(args: &Args, words: &Words, catalogue: &Catalogue) -> Result<Grid> {
    words.warnings(catalogue).for_each(output::warn);
    let named = Named::sort(&args.drivers, catalogue)?;
    let (options, track) = (&args.options, load_track(args, words)?);
    let laps = words.laps.unwrap_or(Rules::default().laps);
    let (car, rules) = match named.has_clients() {
        true => options.with_scr_defaults()?.car_and_rules(laps)?,
        false => options.car_and_rules(laps)?,
    };
    let selection = Selection {
        cars: words.cars.map(|cars| cars as i64),
        drivers: &named.plugins,
        externals: named.externals,
        setups: &options.setups,
    };
    let field = Field::select(car, rules, selection, catalogue, &mut |it| output::warn(it))?;
    Ok(field.grid(&track.into(), options.seed)?)
}

/// How fast a race may run in the browser.
pub(super) fn pace(grid: &Grid, fast: bool) -> Pace {
    let human = grid.drivers.iter().position(|driver| matches!(driver, Driver::External));
    human.map_or(if fast { Pace::Fast } else { Pace::RealTime }, Pace::Human)
}

/// Refuses a race in which the person could not drive.
pub(super) fn check_human(grid: &Grid, fast: bool, in_browser: bool) -> Result<(), Usage> {
    let cause = match pace(grid, fast) {
        Pace::Human(_) if fast => "drives in real time, in the browser: drop `fast` and give --web",
        Pace::Human(_) if !in_browser => "steers in the browser viewer: add --web",
        _ => return Ok(()),
    };
    Err(Usage(format!("`{HUMAN}` is a person, who {cause}")))
}

fn load_track(args: &Args, words: &Words) -> Result<Track> {
    let name = words.track.clone().unwrap_or_else(|| track::default_name().into());
    let loaded = track::load_with(&name, &args.options.track_options(args.options.seed));
    let loaded = loaded.map_err(|error| match cli::command_like(&name.to_string_lossy()) {
        Some(command) if !name.exists() => {
            anyhow!("{error}\nor did you mean the command `race {command}`?")
        }
        _ if race_replay::REPLAY.is_at(&name) == Ok(true) => {
            anyhow!("{0}: is a replay; play it with `race replay {0}`", name.display())
        }
        _ => error.into(),
    })?;
    loaded.warnings.iter().for_each(output::warn);
    Ok(loaded.track)
}
