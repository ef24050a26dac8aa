//! From the entries of a season file to its competitors.

use super::source::Source;
use super::{Competitor, Settings};
use crate::Error;
use race_plugins::{Catalogue, Entry, Options, ParameterKind};
use std::collections::BTreeSet;
use std::path::Path;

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
        let arguments = arguments(source, word).map_err(|cause| mistake(&cause))?;
        listed.extend(arguments.into_iter().map(|argument| (item, argument)));
        if listed.len() > MAX_ENTRIES {
            return Err(mistake("a season may have 1,000 entries at most").into());
        }
    }
    let mut taken = BTreeSet::new();
    let enter = |(item, argument): (usize, Argument)| {
        use race_plugins::Error::{Confinement, Parameter, Unknown};
        let driver = match argument.enter(source, &catalogue) {
            Err(error @ Confinement(_)) => return Err(error.into()),
            Err(error @ (Unknown(_) | Parameter(_))) => {
                return Err(source.mistake("entries", Some(item), error).into());
            }
            driver => driver.map_err(|error| error.to_string()),
        };
        let numbered = (2..).map(|number| format!("{} ({number})", argument.name));
        let mut names = [argument.name.clone()].into_iter().chain(numbered);
        let name = names.find(|name| taken.insert(name.clone())).unwrap_or_default();
        Ok(Competitor { name, driver })
    };
    listed.into_iter().map(enter).collect()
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
    let libraries = race_plugins::libraries_in(&path);
    match (driver.contains('/') || driver.ends_with(".so"), path.is_file()) {
        _ if !libraries.is_empty() => {
            Ok(libraries.iter().map(|library| argument(library)).collect())
        }
        (true, true) => Ok(vec![argument(&path)]),
        (true, false) => Err(format!("there is no library at `{}`", path.display())),
        (false, _) => Ok(vec![argument(Path::new(driver))]),
    }
}
