//! Reading a season file, and finding every mistake in it before any race starts.

use super::entries::{Entries, entries};
use super::source::Source;
use super::{Competitor, Contest, Season, Settings};
use crate::Error;
use race_formats::{FileError, car, file, text, toml_file, track};
use race_plugins::{Budgets, Entry, Options};
use race_run::{Field, Warn};
use race_sim::{Entrant, Race, RaceSpec, Rules, Track};
use std::collections::BTreeSet;
use std::fmt::Display;
use std::path::Path;
use std::sync::Arc;

/// A commented season file that runs as it is.
pub const TEMPLATE: &str = include_str!("season.toml");

const MAX_TRACKS: usize = 10_000;
const MAX_RACES: usize = 10_000_000;

/// What a season file describes.
#[derive(Debug)]
pub enum Championship {
    /// One series of races, whose whole folder is public.
    Season(Box<Season>),
    /// Rounds, with a public site and private feedback.
    Contest(Box<Contest>),
}

impl Championship {
    /// Reads a season file. All that a season names is loaded now, and what a round of a contest
    /// names when its turn comes. `warn` is told what is doubtful.
    pub fn open(path: &Path, options: Options, warn: Warn) -> Result<Championship, Error> {
        let source = Source { path, text: &file::read_settings(path)?, round: None };
        let settings: Settings = toml_file::parse(path, source.text)?;
        if let Some(key) = settings.contest_key() {
            if settings.format == 1 {
                let cause = format!("`{key}` needs the line `format = 2` at the top of the file");
                return Err(source.mistake(key, None, cause).into());
            }
            return Ok(Championship::Contest(Contest::new(source, settings, options)?.into()));
        }
        source.check(&settings)?;
        if let Some(key) = settings.key_that_needs_standings() {
            let cause = format!("this `{key}` goes by the standings, so it needs [[rounds]]");
            return Err(source.mistake(key, None, cause).into());
        }
        let budgets = options.budgets;
        let entries = entries(&source, &settings, options)?;
        Ok(Championship::Season(Season::load(&source, settings, entries, budgets, warn)?.into()))
    }
}

impl Season {
    /// As [`Championship::open`], for a caller that cannot run a contest.
    pub fn open(path: &Path, options: Options, warn: Warn) -> Result<Season, Error> {
        match Championship::open(path, options, warn)? {
            Championship::Season(season) => Ok(*season),
            Championship::Contest(_) => {
                let remedy = "run it with `race season`, and on several machines with --shard";
                Err(FileError::new(path, format!("is a contest, with rounds; {remedy}")).into())
            }
        }
    }

    /// Loads the car and the tracks that the settings name, and checks the entries against them.
    pub(super) fn load(
        source: &Source,
        settings: Settings,
        Entries { mut competitors, unusable, .. }: Entries,
        budgets: Budgets,
        warn: Warn,
    ) -> Result<Season, Error> {
        let rules = source.check(&settings)?;
        let car = load_car(source, &settings, rules, warn)?;
        check_size(source, &settings, competitors.len())?;
        let cars = settings.cars.unwrap_or(competitors.len());
        let grid = vec![Entrant { car: car.car.clone(), ..Entrant::named("") }; cars];
        let tracks = load_tracks(source, &settings, &grid, rules, warn)?;
        for Competitor { driver, .. } in &mut competitors {
            if let Ok(entry) = driver
                && let Err(error) = check_fit(entry, &car, rules, &tracks)
            {
                if error.is_host_failure() {
                    return Err(error);
                }
                *driver = Err(error.to_string());
            }
        }
        let broken =
            competitors.iter().filter_map(|it| Some((&it.name, it.driver.as_ref().err()?)));
        for (name, cause) in broken.chain(unusable.iter().map(|(name, cause)| (name, cause))) {
            warn(&text::printable(&format!("`{name}` cannot race: {cause}")));
        }
        let mut season = Season::new(settings, tracks, car, competitors, budgets)?;
        season.calendar.unusable = unusable;
        Ok(season)
    }
}

/// Applies the limits before any track is made, which takes time.
fn check_size(source: &Source, settings: &Settings, entries: usize) -> Result<(), FileError> {
    let tracks: usize = settings.tracks.iter().map(|word| track::count_in_list(word)).sum();
    if tracks > MAX_TRACKS {
        return Err(source.mistake("tracks", None, "a season may have 10,000 tracks at most"));
    }
    if tracks * settings.repeats * settings.heats(entries) > MAX_RACES {
        return Err(source.mistake("repeats", None, "a season may have 10,000,000 races at most"));
    }
    Ok(())
}

fn load_car(
    source: &Source,
    settings: &Settings,
    rules: Rules,
    warn: Warn,
) -> Result<car::Loaded, FileError> {
    let car = car::load(source.beside(&settings.car)?);
    let car = car.map_err(|error| source.mistake("car", None, error))?;
    let car = settings.rule_options().fit(car);
    let car = car.map_err(|bad| source.mistake(bad.option, None, &bad))?;
    car.warnings.iter().for_each(|warning| warn(warning));
    let tank = car.car.constants(rules.surface).tank;
    if settings.fuel.is_some_and(|fuel| !(fuel > 0.0 && fuel <= tank * 1.001)) {
        let cause = format!("`fuel` must be above 0 and at most {tank:.2} kg");
        return Err(source.mistake("fuel", None, cause));
    }
    Ok(car)
}

/// The tracks, each with a name of its own and room for the `grid`.
fn load_tracks(
    source: &Source,
    settings: &Settings,
    grid: &[Entrant],
    rules: Rules,
    warn: Warn,
) -> Result<Vec<Arc<Track>>, FileError> {
    let (mut tracks, mut names) = (Vec::new(), BTreeSet::new());
    let options = settings.track_options();
    for (item, word) in settings.tracks.iter().enumerate() {
        let mistake = |cause: &dyn Display| source.mistake("tracks", Some(item), cause);
        let list = track::load_list(word, source.folder(), &options);
        for loaded in list.map_err(|error| mistake(&error))? {
            loaded.warnings.iter().for_each(|warning| warn(warning));
            let track = Arc::new(loaded.track);
            if !names.insert(track.name.clone()) {
                let remedy = "use `repeats` to race on it again";
                return Err(mistake(&format!(
                    "there is a track `{}` already; {remedy}",
                    track.name
                )));
            }
            Race::new(RaceSpec { track: track.clone(), entrants: grid.into(), rules, seed: 0 })
                .map_err(|error| mistake(&format!("{error}; set `cars` to race in heats")))?;
            tracks.push(track);
        }
    }
    Ok(tracks)
}

/// Whether a driver can drive this car under these rules, with its setup for each track.
fn check_fit(
    entry: &Entry,
    car: &car::Loaded,
    rules: Rules,
    tracks: &[Arc<Track>],
) -> Result<(), Error> {
    entry.check_fit(&car.car, &rules)?;
    let field = Field::of(car.clone(), rules, [entry.clone()]);
    tracks.iter().try_for_each(|track| field.grid(track, 0).map(drop))
}
