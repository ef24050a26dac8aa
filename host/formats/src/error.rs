//! An error in a user's file.

use crate::text::printable;
use std::fmt::{self, Display};
use std::io;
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
    /// The system's number for the error, if a call to it failed.
    pub os_error: Option<i32>,
}

impl FileError {
    /// An error of the file as a whole.
    pub fn new(path: impl AsRef<Path>, cause: impl Display) -> FileError {
        FileError {
            path: path.as_ref().into(),
            line: None,
            cause: cause.to_string(),
            os_error: None,
        }
    }

    /// An error on a line, counted from 1.
    pub fn at(path: impl AsRef<Path>, line: usize, cause: impl Display) -> FileError {
        FileError { line: Some(line), ..FileError::new(path, cause) }
    }

    /// The system's error, if the machine is at fault: the disk is full or failing, or a limit has
    /// been reached. A file that is missing, forbidden or of the wrong kind is no such fault.
    pub fn machine_failure(&self) -> Option<io::Error> {
        use io::ErrorKind::*;
        let error = io::Error::from_raw_os_error(self.os_error?);
        let of_the_file =
            [NotFound, PermissionDenied, IsADirectory, NotADirectory, InvalidFilename];
        (!of_the_file.contains(&error.kind())).then_some(error)
    }
}

impl Display for FileError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let line = self.line.map(|line| format!(":{line}")).unwrap_or_default();
        f.write_str(&printable(&format!("{}{line}: {}", self.path.display(), self.cause)))
    }
}

impl std::error::Error for FileError {}
