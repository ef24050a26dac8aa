//! From the entries of a season file to its competitors.

use super::source::Source;
use super::{Competitor, Settings};
use crate::Error;
use race_formats::{FileError, file};
use race_plugins::{Argument, Catalogue, Entry, Options, is_library_path};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf, is_separator};

const MAX_ENTRIES: usize = 1000;

pub(super) fn competitors(
    source: &Source,
    settings: &Settings,
    options: Options,
) -> Result<Vec<Competitor>, Error> {
    let usual = Catalogue::new(options.clone()).folders().into_iter().map(|(folder, _)| folder);
    let folders = [source.folder().join("drivers")].into_iter().chain(usual).collect();
    let catalogue = Catalogue::new(Options { folders: Some(folders), ..options });
    let mut listed = Vec::new();
    for (item, word) in settings.entries.iter().enumerate() {
        let mistake = |cause: &str| source.mistake("entries", Some(item), cause);
        let drivers = drivers_of(source, word).map_err(|cause| mistake(&cause))?;
        listed.extend(drivers.into_iter().map(|driver| (item, driver)));
        if listed.len() > MAX_ENTRIES {
            return Err(mistake("a season may have 1,000 entries at most").into());
        }
    }
    let mut taken = BTreeSet::new();
    let enter = |(item, listed): (usize, ListedDriver)| {
        use race_plugins::Error::{Confinement, Host, Parameter, Unknown};
        let driver = match listed.enter(source, &catalogue) {
            Err(error @ (Confinement(_) | Host(_))) => return Err(error.into()),
            Err(error @ (Unknown(_) | Parameter(_))) => {
                return Err(source.mistake("entries", Some(item), error).into());
            }
            driver => driver.map_err(|error| error.to_string()),
        };
        let numbered = (2..).map(|number| format!("{} ({number})", listed.name));
        let mut names = [listed.name.clone()].into_iter().chain(numbered);
        let name = names.find(|name| taken.insert(name.clone())).unwrap_or_default();
        Ok(Competitor { name, driver })
    };
    let mut competitors = listed.into_iter().map(enter).collect::<Result<Vec<_>, Error>>()?;
    assign_setups(source, settings, &mut competitors)?;
    Ok(competitors)
}

/// Gives the drivers the files of the key `setups`.
fn assign_setups(
    source: &Source,
    settings: &Settings,
    competitors: &mut [Competitor],
) -> Result<(), FileError> {
    let mistake = |cause: &dyn std::fmt::Display| source.mistake("setups", None, cause);
    let mut setups = Vec::new();
    for (name, file) in &settings.setups {
        let path = source.folder().join(file);
        file::read_settings(&path).map_err(|error| mistake(&error))?;
        // A broken entry must not stop the season, just as it does not when it has no setup.
        let is_broken = |it: &Competitor| {
            it.driver.is_err() && it.name.split(':').next().is_some_and(|stem| stem == name)
        };
        if !competitors.iter().any(is_broken) {
            setups.push((name.clone(), path));
        }
    }
    let entries = competitors.iter_mut().filter_map(|it| it.driver.as_mut().ok());
    race_run::assign_setups(entries, &setups).map_err(|error| mistake(&error))
}

/// One driver of the list of entries.
struct ListedDriver {
    /// Its file's name and its settings: unlike the name that it gives itself, the organiser's choice.
    name: String,
    /// Its file, or a name to look for.
    path: PathBuf,
    argument: Argument,
}

impl ListedDriver {
    fn enter(&self, source: &Source, catalogue: &Catalogue) -> Result<Entry, race_plugins::Error> {
        let entry = match self.path.is_file() {
            true => catalogue.open(&self.path)?,
            false => catalogue.driver(&self.path.to_string_lossy())?,
        };
        self.argument.apply(entry, |file| source.beside(file))
    }
}

/// The driver that a word names, or every library in the folder that it names.
fn drivers_of(source: &Source, word: &str) -> Result<Vec<ListedDriver>, String> {
    // In a season file a colon at the very end has never been part of a value.
    let argument = Argument::parse(word.strip_suffix(':').unwrap_or(word));
    let argument = argument.map_err(|error| error.to_string())?;
    let driver = argument.driver.as_str();
    let settings = word.split_once(driver).map_or("", |(_, settings)| settings);
    let settings = if settings == ":" { "" } else { settings };
    let listed = |path: &Path| {
        let stem = path.file_stem().unwrap_or_default();
        let name = format!("{}{settings}", stem.to_string_lossy());
        ListedDriver { name, path: path.into(), argument: argument.clone() }
    };
    let path = source.folder().join(driver);
    let libraries = race_plugins::libraries_in(&path).map_err(|error| error.to_string())?;
    match (driver.contains(is_separator) || is_library_path(&path), path.is_file()) {
        _ if !libraries.is_empty() => Ok(libraries.iter().map(|library| listed(library)).collect()),
        (true, true) => Ok(vec![listed(&path)]),
        (true, false) => Err(format!("there is no library at `{}`", path.display())),
        (false, _) => Ok(vec![listed(Path::new(driver))]),
    }
}
