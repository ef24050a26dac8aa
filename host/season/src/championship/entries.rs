//! From the entries of a season file to its competitors.

use super::source::{Source, is_file};
use super::{Competitor, Settings};
use crate::Error;
use race_formats::{FileError, file};
use race_plugins::{Argument, Catalogue, Entry, Options, is_library_path};
use race_run::unusable_in;
use serde::{Deserialize, Serialize};
use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf, is_separator};

const MAX_ENTRIES: usize = 1000;

/// What the key `entries` names.
pub(super) struct Entries {
    pub competitors: Vec<Competitor>,
    /// The name of each file in its folders that cannot be entered, and why.
    pub unusable: Vec<(String, String)>,
    /// How each competitor was entered, by its name.
    pub arguments: BTreeMap<String, Written>,
}

/// A driver's settings as the file gives them, from which a copy of it can be entered again.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Written {
    /// The item of `entries`.
    pub word: String,
    /// The file that each value of a file parameter stands for.
    pub files: BTreeMap<String, PathBuf>,
}

/// An item of `entries`. In a season file a colon at the very end has never been part of a value.
pub(super) fn argument_of(word: &str) -> Result<Argument, race_plugins::Error> {
    Argument::parse(word.strip_suffix(':').unwrap_or(word))
}

pub(super) fn entries(
    source: &Source,
    settings: &Settings,
    options: Options,
) -> Result<Entries, Error> {
    let usual = Catalogue::new(options.clone()).folders().into_iter().map(|(folder, _)| folder);
    let folders = [source.folder().join("drivers")].into_iter().chain(usual).collect();
    let catalogue = Catalogue::new(Options { folders: Some(folders), ..options });
    let (mut listed, mut unusable) = (Vec::new(), Vec::new());
    for (item, word) in settings.entries.iter().enumerate() {
        let mistake = |cause: &str| source.mistake("entries", Some(item), cause);
        let drivers =
            drivers_of(source, word, &mut unusable).map_err(|cause| mistake(&cause.to_string()))?;
        listed.extend(drivers.into_iter().map(|driver| (item, driver)));
        if listed.len() > MAX_ENTRIES {
            return Err(mistake("a season may have 1,000 entries at most").into());
        }
    }
    // A folder within a folder of entries may be entered by itself.
    unusable.retain(|(path, _)| !listed.iter().any(|(_, it)| it.path.starts_with(path)));
    if let ([], [(_, cause), ..]) = (&listed[..], &unusable[..]) {
        let cause = format_args!("there is nobody to race: {cause}");
        return Err(source.mistake("entries", None, cause).into());
    }
    let (mut taken, mut arguments) = (BTreeSet::new(), BTreeMap::new());
    let enter = |(item, listed): (usize, ListedDriver)| {
        use race_plugins::Error::{Confinement, Host, Parameter, Unknown};
        let files = RefCell::default();
        let driver = match listed.enter(source, &catalogue, &files) {
            Err(error @ (Confinement(_) | Host(_))) => return Err(error.into()),
            Err(error @ (Unknown(_) | Parameter(_))) => {
                return Err(source.mistake("entries", Some(item), error).into());
            }
            driver => driver.map_err(|error| error.to_string()),
        };
        let (name, word) = (unique_name(&listed.name, &mut taken), settings.entries[item].clone());
        arguments.insert(name.clone(), Written { word, files: files.into_inner() });
        Ok(Competitor { name, driver })
    };
    let mut competitors = listed.into_iter().map(enter).collect::<Result<Vec<_>, Error>>()?;
    assign_setups(source, settings, &mut competitors)?;
    let mut seen = BTreeSet::new();
    unusable.retain(|(path, _)| seen.insert(path.clone()));
    let named = |(path, cause): (PathBuf, _)| (unique_name(&stem(&path), &mut taken), cause);
    Ok(Entries { competitors, unusable: unusable.into_iter().map(named).collect(), arguments })
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into()
}

/// The name, with a number after it if it is taken.
fn unique_name(name: &str, taken: &mut BTreeSet<String>) -> String {
    let numbered = (2..).map(|number| format!("{name} ({number})"));
    [name.into()]
        .into_iter()
        .chain(numbered)
        .find(|it| taken.insert(it.clone()))
        .unwrap_or_default()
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
    /// Notes in `files` where the values of its file parameters lead.
    fn enter(
        &self,
        source: &Source,
        catalogue: &Catalogue,
        files: &RefCell<BTreeMap<String, PathBuf>>,
    ) -> Result<Entry, race_plugins::Error> {
        let entry = match is_file(&self.path)? {
            true => catalogue.open(&self.path)?,
            false => catalogue.driver(&self.path.to_string_lossy())?,
        };
        let failure = OnceCell::new();
        let entry = self.argument.apply(entry, |file| {
            let path = source.beside(file).map_err(|error| failure.set(error)).unwrap_or_default();
            files.borrow_mut().insert(file.into(), path.clone().into());
            path
        });
        failure.into_inner().map_or(entry, |error| Err(error.into()))
    }
}

/// The driver that a word names, or every library in the folder that it names. What else in that
/// folder was meant as an entry is added to `unusable`.
fn drivers_of(
    source: &Source,
    word: &str,
    unusable: &mut Vec<(PathBuf, String)>,
) -> Result<Vec<ListedDriver>, Error> {
    let argument = argument_of(word)?;
    let driver = argument.driver.as_str();
    let settings = word.split_once(driver).map_or("", |(_, settings)| settings);
    let settings = if settings == ":" { "" } else { settings };
    let listed = |path: &Path| {
        let name = format!("{}{settings}", stem(path));
        ListedDriver { name, path: path.into(), argument: argument.clone() }
    };
    let path = source.folder().join(driver);
    let libraries = race_plugins::libraries_in(&path)?;
    if libraries.is_empty() && !driver.contains(is_separator) && !is_library_path(&path) {
        return Ok(vec![listed(Path::new(driver))]);
    }
    if is_file(&path)? {
        return Ok(vec![listed(&path)]);
    }
    let others = unusable_in(&path, &libraries)?;
    if libraries.is_empty() && others.is_empty() {
        return Err(Error::Request(format!("there is no library at `{}`", path.display())));
    }
    unusable.extend(others);
    Ok(libraries.iter().map(|library| listed(library)).collect())
}
