//! The text of a season file, for placing its mistakes, and its folder, for finding what it names.

use super::Settings;
use race_formats::{FileError, file, text};
use race_sim::Rules;
use std::fmt::Display;
use std::path::Path;
use toml::de::{DeTable, DeValue};

#[derive(Clone, Copy)]
pub(super) struct Source<'a> {
    pub path: &'a Path,
    pub text: &'a str,
    /// The index of the round that is being read, whose keys go over the season's.
    pub round: Option<usize>,
}

impl Source<'_> {
    /// A mistake in the value of a dotted key, or in one item of its list.
    pub fn mistake(&self, key: &str, item: Option<usize>, cause: impl Display) -> FileError {
        let line = DeTable::parse(self.text).ok().and_then(|table| {
            let season = table.get_ref();
            let round = self.round.and_then(|round| season.get("rounds")?.get_ref().get(round));
            let offset_in = |table: &DeTable| {
                let mut parts = key.split('.');
                let first = table.get(parts.next()?)?;
                let value = parts.try_fold(first, |value, part| value.get_ref().get(part))?;
                Some(item.and_then(|item| value.get_ref().get(item)).unwrap_or(value).span().start)
            };
            let own =
                round.and_then(|round| DeValue::as_table(round.get_ref())).and_then(offset_in);
            let offset = own.or_else(|| offset_in(season)).or(round.map(|it| it.span().start))?;
            Some(text::line_of(self.text, offset))
        });
        FileError { line, ..FileError::new(self.path, cause) }
    }

    /// The rules of a race under these settings, or the first impossible value among them.
    pub fn check(&self, settings: &Settings) -> Result<Rules, FileError> {
        if let Some((key, rule)) = settings.fault() {
            return Err(self.mistake(key, None, format_args!("`{key}` {rule}")));
        }
        settings.rules().map_err(|bad| self.mistake(bad.option, None, &bad))
    }

    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }

    /// A name from the file, as a path beside the file if there is one.
    pub fn beside(&self, name: &str) -> Result<String, FileError> {
        let path = self.folder().join(name);
        Ok(if metadata(&path)?.is_some() { path.to_string_lossy().into() } else { name.into() })
    }
}

/// Whether a path leads to a file. A failure of the machine is an error.
pub(super) fn is_file(path: &Path) -> Result<bool, FileError> {
    Ok(metadata(path)?.is_some_and(|metadata| metadata.is_file()))
}

fn metadata(path: &Path) -> Result<Option<std::fs::Metadata>, FileError> {
    match path.metadata().map_err(file::cannot_be("read", path)) {
        Err(error) if error.machine_failure().is_some() => Err(error),
        metadata => Ok(metadata.ok()),
    }
}
