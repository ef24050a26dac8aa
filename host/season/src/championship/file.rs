//! Reading a season file, and finding every mistake in it before any race starts.

use super::{Competitor, Season, Settings};
use crate::entrants::fitted;
use crate::{Error, circuits};
use race_formats::{FileError, car, file, text, toml_file};
use race_plugins::{Catalogue, Entry, Options, ParameterKind};
use race_sim::{Entrant, Race, RaceSpec, Track};
use std::fmt::Display;
use std::path::Path;
use std::sync::Arc;
use toml::de::DeTable;

/// A commented season file that runs as it is.
pub const TEMPLATE: &str = include_str!("season.toml");

/// The most entries and races in a season.
const MAX_ENTRIES: usize = 1000;
const MAX_RACES: usize = 10_000_000;

struct Source<'a> {
    path: &'a Path,
    text: String,
}

impl Source<'_> {
    /// A mistake in the value of a dotted key, or in one item of its list.
    fn mistake(&self, key: &str, item: Option<usize>, cause: impl Display) -> FileError {
        let line = DeTable::parse(&self.text).ok().and_then(|table| {
            let mut parts = key.split('.');
            let first = table.get_ref().get(parts.next()?)?;
            let value = parts.try_fold(first, |value, part| value.get_ref().get(part))?;
            let value = item.and_then(|item| value.get_ref().get(item)).unwrap_or(value);
            Some(text::line_of(&self.text, value.span().start))
        });
        FileError { line, ..FileError::new(self.path, cause) }
    }

    fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }

    /// A name from the file, as a path beside the file if there is one.
    fn beside(&self, name: &str) -> String {
        let path = self.folder().join(name);
        if path.exists() { path.to_string_lossy().into() } else { name.into() }
    }
}

impl Season {
    /// Reads a season file, and loads all that it names. `warn` is told what is doubtful.
    pub fn open(
        path: &Path,
        options: Options,
        warn: &mut dyn FnMut(&dyn Display),
    ) -> Result<Season, Error> {
        let source = Source { path, text: file::read_text(path)? };
        let settings: Settings = toml_file::parse(path, &source.text)?;
        if let Some((key, rule)) = settings.fault() {
            return Err(source.mistake(key, None, format_args!("`{key}` {rule}")).into());
        }
        let car = car::load(source.beside(&settings.car))
            .map_err(|error| source.mistake("car", None, error))?;
        car.warnings.iter().for_each(|warning| warn(warning));
        let tank = car.car.constants(settings.rules().surface).tank;
        if settings.fuel.is_some_and(|fuel| !(fuel > 0.0 && fuel <= tank * 1.001)) {
            return Err(source
                .mistake(
                    "fuel",
                    None,
                    format_args!("`fuel` must be above 0 and at most {tank:.2} kg"),
                )
                .into());
        }

        let budgets = options.budgets;
        let mut competitors = competitors(&source, &settings, options)?;
        let cars = settings.cars.unwrap_or(competitors.len());
        let entrants = vec![Entrant { car: car.car.clone(), ..Entrant::named("") }; cars];
        let mut tracks: Vec<Arc<Track>> = Vec::new();
        for (item, word) in settings.tracks.iter().enumerate() {
            let mistake = |cause: &dyn Display| source.mistake("tracks", Some(item), cause);
            for loaded in circuits::load(word, source.folder()).map_err(|error| mistake(&error))? {
                loaded.warnings.iter().for_each(|warning| warn(warning));
                let track = Arc::new(loaded.track);
                if tracks.iter().any(|other| other.name == track.name) {
                    return Err(mistake(&format_args!(
                        "there is a track `{}` already; use `repeats` to race on it again",
                        track.name
                    ))
                    .into());
                }
                let spec = RaceSpec {
                    track: track.clone(),
                    entrants: entrants.clone(),
                    rules: settings.rules(),
                    seed: 0,
                };
                Race::new(spec).map_err(|error| {
                    mistake(&format_args!("{error}; set `cars` to race in heats"))
                })?;
                tracks.push(track);
            }
        }

        for Competitor { name, driver } in &mut competitors {
            *driver = driver.clone().and_then(|entry| {
                let fits = entry.check_fit(&car.car, &settings.rules());
                let set_up = fits.and_then(|()| {
                    tracks.iter().try_for_each(|track| {
                        Ok(fitted(&entry, &car, &track.name, None).map(drop)?)
                    })
                });
                set_up.map(|()| entry).map_err(|error| error.to_string())
            });
            driver
                .as_ref()
                .inspect_err(|cause| {
                    warn(&text::printable(&format!("`{name}` cannot race: {cause}")))
                })
                .ok();
        }
        let season = Season::new(settings, tracks, car, competitors, budgets);
        if season.race_count() > MAX_RACES {
            return Err(source
                .mistake("repeats", None, "a season may have 10,000,000 races at most")
                .into());
        }
        Ok(season)
    }
}

fn competitors(
    source: &Source,
    settings: &Settings,
    options: Options,
) -> Result<Vec<Competitor>, Error> {
    let usual = Catalogue::new(options.clone()).folders().into_iter().map(|(folder, _)| folder);
    let folders = [source.folder().join("drivers")].into_iter().chain(usual).collect();
    let catalogue = Catalogue::new(Options { folders: Some(folders), ..options });
    let mut competitors: Vec<Competitor> = Vec::new();
    for (item, word) in settings.entries.iter().enumerate() {
        let mistake = |cause: &dyn Display| source.mistake("entries", Some(item), cause);
        for argument in arguments(source, word).map_err(|cause| mistake(&cause))? {
            if competitors.len() == MAX_ENTRIES {
                return Err(mistake(&"a season may have 1,000 entries at most").into());
            }
            let driver = match argument.enter(source, &catalogue) {
                Err(error @ race_plugins::Error::Confinement(_)) => return Err(error.into()),
                Err(
                    error @ (race_plugins::Error::Unknown(_) | race_plugins::Error::Parameter(_)),
                ) => return Err(mistake(&error).into()),
                driver => driver.map_err(|error| error.to_string()),
            };
            let numbered = (2..).map(|number| format!("{} ({number})", argument.name));
            let mut names = [argument.name.clone()].into_iter().chain(numbered);
            let name = names
                .find(|name| competitors.iter().all(|other| other.name != *name))
                .unwrap_or_default();
            competitors.push(Competitor { name, driver });
        }
    }
    Ok(competitors)
}

/// One driver of the list of entries.
struct Argument<'a> {
    /// Its file's name and its settings: unlike the name that it gives itself, the organiser's choice.
    name: String,
    driver: String,
    settings: Vec<(&'a str, &'a str)>,
}

impl Argument<'_> {
    fn enter(&self, source: &Source, catalogue: &Catalogue) -> Result<Entry, race_plugins::Error> {
        let path = Path::new(&self.driver);
        let entry =
            if path.is_file() { catalogue.open(path)? } else { catalogue.entry(&self.driver)? };
        self.settings.iter().try_fold(entry, |entry, &(key, value)| {
            let is_file = entry
                .info()
                .parameters
                .iter()
                .any(|it| it.name == key && it.kind == ParameterKind::File);
            entry.with(key, if is_file { source.beside(value) } else { value.into() })
        })
    }
}

/// The driver that a word names, or every library in the folder that it names.
fn arguments<'a>(source: &Source, word: &'a str) -> Result<Vec<Argument<'a>>, String> {
    let (driver, settings) = word.split_once(':').unwrap_or((word, ""));
    let pairs = settings.split_terminator(':').map(|setting| setting.split_once('='));
    let pairs: Vec<_> = pairs
        .collect::<Option<_>>()
        .ok_or(format!("a setting needs a value, as in `{driver}:grip=0.9`"))?;
    let argument = |path: &Path| {
        let (stem, colon) = (
            path.file_stem().unwrap_or_default().to_string_lossy(),
            if pairs.is_empty() { "" } else { ":" },
        );
        Argument {
            name: format!("{stem}{colon}{settings}"),
            driver: path.to_string_lossy().into(),
            settings: pairs.clone(),
        }
    };
    let path = source.folder().join(driver);
    let mut libraries: Vec<_> =
        path.read_dir().into_iter().flatten().flatten().map(|child| child.path()).collect();
    libraries.retain(|path| {
        path.is_file()
            && path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("so"))
    });
    libraries.sort();
    match (driver.contains('/') || driver.ends_with(".so"), path.is_file()) {
        _ if !libraries.is_empty() => {
            Ok(libraries.iter().map(|library| argument(library)).collect())
        }
        (true, true) => Ok(vec![argument(&path)]),
        (true, false) => Err(format!("there is no library at `{}`", path.display())),
        (false, _) => Ok(vec![argument(Path::new(driver))]),
    }
}
