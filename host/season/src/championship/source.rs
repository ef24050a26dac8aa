//! The text of a season file, for placing its mistakes, and its folder, for finding what it names.

use race_formats::{FileError, file, text};
use std::fmt::Display;
use std::path::Path;
use toml::de::DeTable;

pub(super) struct Source<'a> {
    pub path: &'a Path,
    pub text: String,
}

impl Source<'_> {
    /// A mistake in the value of a dotted key, or in one item of its list.
    pub fn mistake(&self, key: &str, item: Option<usize>, cause: impl Display) -> FileError {
        let line = DeTable::parse(&self.text).ok().and_then(|table| {
            let mut parts = key.split('.');
            let first = table.get_ref().get(parts.next()?)?;
            let value = parts.try_fold(first, |value, part| value.get_ref().get(part))?;
            let value = item.and_then(|item| value.get_ref().get(item)).unwrap_or(value);
            Some(text::line_of(&self.text, value.span().start))
        });
        FileError { line, ..FileError::new(self.path, cause) }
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
