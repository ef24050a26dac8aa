//! From the values of `-d` to entries, each with the name that it races under.

use crate::{Error, Warn, unusable_in};
use race_formats::text::printable;
use race_plugins::Error::{Confinement, Host};
use race_plugins::{Argument, Catalogue, Entry, libraries_in, split_list};
use race_sim::{CarSpec, Rules};
use std::path::{Path, PathBuf};

/// The entries that were named, in order. A word that is no driver but a folder of them stands for
/// all of those; one of them that cannot race is only a warning. With them come the files that
/// were found in that way.
pub(crate) fn named(
    lists: &[String],
    car: &CarSpec,
    rules: &Rules,
    catalogue: &Catalogue,
    warn: Warn,
) -> Result<(Vec<Entry>, Vec<PathBuf>), Error> {
    let (mut entries, mut found) = (Vec::new(), Vec::new());
    let fitting = |entry: Entry| entry.check_fit(car, rules).map(|()| entry);
    for word in lists.iter().flat_map(|list| split_list(list)) {
        let error = match catalogue.entry(&word) {
            Ok(entry) => {
                entries.push(fitting(entry)?);
                continue;
            }
            Err(error) => error,
        };
        let argument = Argument::parse(&word)?;
        let folder = Path::new(&argument.driver);
        let (libraries, before) = (libraries_in(folder)?, entries.len());
        if libraries.is_empty() {
            return Err(error.into());
        }
        for library in &libraries {
            let entry = catalogue.open(library).and_then(|it| argument.apply(it, str::to_owned));
            match entry.and_then(fitting) {
                Ok(entry) => entries.push(entry),
                Err(error @ (Host(_) | Confinement(_))) => return Err(error.into()),
                Err(error) => warn(&cannot_race(library, &error.to_string())),
            }
        }
        for (path, cause) in unusable_in(folder, &libraries)? {
            warn(&cannot_race(&path, &cause));
        }
        if entries.len() == before {
            return Err(Error::Request(format!("no driver in `{}` can race", folder.display())));
        }
        found.extend(libraries);
    }
    Ok((entries, found))
}

fn cannot_race(file: &Path, cause: &str) -> String {
    printable(&format!("`{}` cannot race: {cause}", file.file_stem().unwrap_or_default().display()))
}

/// The name of each entry. It is the one that the driver gives itself, unless the driver was `found`
/// in a folder or a driver in another file has that name too. Then it is the name of its file, and if
/// even that is shared, its path.
pub(crate) fn names(entries: &[Entry], found: &[PathBuf]) -> Vec<String> {
    let own = |entry: &Entry| match entry.path() {
        Some(path) if found.iter().any(|it| it == path) => printable(entry.stem()),
        _ => entry.name().into(),
    };
    let mut names: Vec<String> = entries.iter().map(own).collect();
    let fallbacks: [fn(&Entry) -> String; 2] = [
        |entry| entry.stem().into(),
        |entry| entry.path().map_or(entry.stem().into(), |path| path.display().to_string()),
    ];
    for fallback in fallbacks {
        let all = || entries.iter().zip(&names);
        let distinct = |(entry, name): (&Entry, &String)| {
            let is_shared = all().any(|(other, its)| its == name && other.path() != entry.path());
            if is_shared { printable(&fallback(entry)) } else { name.clone() }
        };
        names = all().map(distinct).collect();
    }
    names
}
