//! An error in a user's file.

use crate::text::printable;
use std::fmt::{self, Display};
use std::path::{Path, PathBuf};

/// An error in a file, or a warning about one. It shows as `file:line: cause`, safe for a terminal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileError {
    /// The file, as the user named it.
    pub path: PathBuf,
    /// The line, from 1, if the error has one.
    pub line: Option<usize>,
    /// What is wrong, and the remedy.
    pub cause: String,
}

impl FileError {
    /// An error of the file as a whole.
    pub fn new(path: impl AsRef<Path>, cause: impl Display) -> FileError {
        FileError { path: path.as_ref().into(), line: None, cause: cause.to_string() }
    }

    /// An error on a line, counted from 1.
    pub fn at(path: impl AsRef<Path>, line: usize, cause: impl Display) -> FileError {
        FileError { line: Some(line), ..FileError::new(path, cause) }
    }
}

impl Display for FileError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let line = self.line.map(|line| format!(":{line}")).unwrap_or_default();
        f.write_str(&printable(&format!("{}{line}: {}", self.path.display(), self.cause)))
    }
}

impl std::error::Error for FileError {}
